import cv2
import pytest

from foureyes.engine.wording import phrase
from foureyes.profiles import store
from tests.home_made import BOARD, PLAY, is_turn_of, lessons
from tests.real_table import real_table


@pytest.fixture
def table():
    with real_table() as table:
        yield table


def test_three_photos_teach_a_set_while_the_referee_keeps_quiet(table, run):
    table.post("/teach/begin", name="Collars", game="quarto").raise_for_status()
    assert table.post("/teach/photo", photo=1).json() == {"error": "there is no picture yet"}
    assert table.post("/teach/save").json() == {"error": "take the photos first"}
    for number, (image, _) in enumerate(lessons(), 1):
        table.put(image)
        table.post("/teach/photo", photo=number).raise_for_status()
    table.post("/teach/rename", ours="dark", theirs="Black").raise_for_status()
    assert "of 48 cells right" in table.state["profile"]["teaching"]["report"][0]
    assert (table.events, store.names()) == ([], [])
    table.put(cv2.imread(PLAY))
    assert run("calibrate", "collars", "--rename", "hollow=taped").status == 0
    table.post("/teach/save").raise_for_status()
    assert store.stored("collars").words == {"dark": "black", "hollow": "taped"}
    assert is_turn_of(table.watcher.table.referee.board, BOARD)
    assert any("black" in cell["words"] for cell in table.state["cells"])
    table.watcher.remark("unclear", phrase("four {kind} pieces", kind=phrase("dark")))
    assert table.state["announcements"][-1]["message"] == "four black pieces"


def test_cancelling_keeps_nothing_and_the_referee_goes_on(table):
    table.post("/teach/begin", name="big", game="uno-quatro", tray="8x7")
    table.post("/teach/put", cell="h1", piece="g9")
    assert table.state["profile"]["teaching"]["cells"][-1]["piece"] == "g9"
    table.post("/teach/cancel")
    assert (table.watcher.profile, table.watcher.refereeing, store.names()) == (None, True, [])
    table.put(cv2.imread(PLAY))
    assert table.state["game"] == "quarto"


def test_a_correction_is_kept_only_when_the_player_agrees(table, collars):
    table.post("/profile", name=collars).raise_for_status()
    table.put(cv2.imread(PLAY))
    cell = next(cell for cell in table.state["cells"] if cell["piece"] != ".")
    unused = next(f"{piece:x}" for piece in range(16) if piece + 1 not in BOARD)
    table.tell("correct", cell=cell["name"], piece=unused).raise_for_status()
    assert len(store.stored(collars).lessons) == 3
    game = table.watcher.table
    assert "collars" in table.post("/teach/correction", cell=cell["name"]).json()["message"]
    lesson = store.stored(collars).lessons[-1]
    assert lesson.correction
    assert unused in lesson.cells
    assert table.watcher.table is game


def test_a_correction_keeps_what_calibrate_saved_meanwhile(table, collars, run):
    table.post("/profile", name=collars).raise_for_status()
    table.put(cv2.imread(PLAY))
    assert run("calibrate", collars, "--rename", "hollow=taped").status == 0
    table.post("/teach/correction", cell="a1").raise_for_status()
    kept = store.stored(collars)
    assert (kept.words["hollow"], len(kept.lessons)) == ("taped", 4)

import json
import shutil
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from foureyes.calibration.profile import Profile
from foureyes.games.registry import GAMES
from foureyes.profiles import store
from foureyes.recordings import keeper
from foureyes.testing import assert_replays
from foureyes.vision.sources.pictures import decode_picture
from tests.app.api.test_referee import GAME
from tests.app.painted import save

FIXTURES = Path(__file__).parents[3] / "fixtures"
SEQUENCE = FIXTURES / "sequences/quarto-fault"
WATCH = ("watch", "--no-browser", "--port", "0", "--json", "--camera")


@pytest.fixture(autouse=True)
def apart(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("foureyes.live.voice.speech_program", lambda: None)
    monkeypatch.setattr("foureyes.live.feeds.Playback._wait_for", lambda self, frame: 0)
    records = tmp_path / "data/records"
    monkeypatch.setattr("foureyes.recordings.folders.records_folder", lambda: records)


@pytest.fixture
def play(painted, run, tmp_path, monkeypatch):
    # A painted picture names its game in a corner, far from the table.
    monkeypatch.setattr(keeper, "only_the_table", lambda image, view: image)

    def play(boards, *flags):
        shutil.rmtree(tmp_path / "photos", ignore_errors=True)
        for number, board in enumerate(boards):
            save(tmp_path / f"photos/{number}.png", board)
        assert run(*WATCH, tmp_path / "photos", *flags).status == 0

    return play


def test_a_report_of_a_rendered_game_replays_and_holds_no_path(run, tmp_path):
    live = run(*WATCH, SEQUENCE).lines
    outcome = run("report")
    (path,) = tmp_path.glob("foureyes-report-*-quarto.zip")
    assert (outcome.status, "7 photos" in outcome.out, path.name in outcome.out) == (0, True, True)
    assert [said["event"] for said in assert_replays(path)] == [said["event"] for said in live]
    with zipfile.ZipFile(path) as report:
        everything = b"".join(map(report.read, report.namelist()))
        about, photo = json.loads(report.read("report.json")), report.read("0000.jpg")
    assert not any(str(where).encode() in everything for where in (tmp_path, FIXTURES))
    assert (about["settings"]["rules"], about["versions"]["numpy"]) == ("standard", np.__version__)
    assert decode_picture(photo).image.shape == cv2.imread(str(SEQUENCE / "00.jpg")).shape


@pytest.mark.parametrize("game", ["quarto", "uno-quatro"])
def test_a_kept_photo_is_grey_far_from_the_board_and_reads_the_same_with_its_spares(game):
    reader = GAMES.reader(game)
    picture = cv2.imread(str(GAMES.folder(game) / "demo/03.jpg"))
    wide = cv2.copyMakeBorder(picture, 0, 0, 300, 300, cv2.BORDER_CONSTANT, value=(90, 110, 120))
    view = reader.read(wide, spares=True)
    kept = keeper.only_the_table(wide, view)
    again = reader.read(kept, after=view, spares=True)
    assert (kept[:, :4] == 128).all()
    assert again.board == view.board
    assert not view.spares or len(again.spares.points) == len(view.spares.points)


def test_the_last_game_is_not_the_empty_board_after_it(play, run):
    second = [f"..../..../..../{row}" for row in ("....", "1...", "13..", "135.", "1357")]
    play([*GAME, *second, GAME[0], GAME[0]])
    assert assert_replays(run("report", "--json").lines[0]["path"])[-1]["board"] == second[-1]
    first = min(Path("data/records").glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
    run("report", first.stem, "-o", "first")
    assert assert_replays("first.zip")[-1]["winner"] == 2


def test_with_photos_turned_off_a_report_holds_the_record(play, run):
    play(GAME, "--no-photos")
    assert not Path("data/photos").exists()
    made = run("report", "--json").lines[0]
    assert made["files"] == ["report.json", "record.jsonl", "expected.jsonl"]
    assert foureyes.replay(made["path"])[-1]["winner"] == 2


def test_photos_keep_to_their_limit_and_the_newest_stay(play, run, monkeypatch):
    monkeypatch.setattr(keeper, "MOST_BYTES", 100_000)
    monkeypatch.setattr(keeper, "MOST_BYTES_A_GAME", 40_000)
    for _ in range(4):
        play(GAME)
    kept = [path.stat().st_size for path in Path("data/photos").glob("*/*")]
    assert 40_000 < sum(kept) <= 100_000
    assert "0000.jpg" in run("report", "--json").lines[0]["files"]


def test_a_record_resumed_from_elsewhere_leaves_its_neighbours_alone(play, monkeypatch):
    play(GAME[:3])
    Path("home/games").mkdir(parents=True)
    record = shutil.move(next(Path("data/records").glob("*.jsonl")), "home/games")
    mine = [save(Path(root, "photos/holiday/0.png"), GAME[0]) for root in ("home", "data")]
    monkeypatch.setattr(keeper, "MOST_BYTES", 0)
    play(GAME[2:], "--resume", record)
    assert all(photo.exists() for photo in mine)
    assert [folder.name for folder in Path("home/photos").iterdir()] == ["holiday"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["report"], "no game to report"),
        (["report", "gone"], "no record called gone"),
        (["replay", "gone.zip"], "no such file"),
        (["replay", "other.zip"], "not a foureyes report"),
        (["replay", "newer.zip"], "newer foureyes"),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, cause):
    with zipfile.ZipFile("other.zip", "w") as other, zipfile.ZipFile("newer.zip", "w") as newer:
        other.writestr("holiday.txt", "sun")
        newer.writestr("report.json", '{"format": "foureyes-report", "version": 3}')
    outcome = run(*arguments)
    assert (outcome.status, outcome.err.count("\n"), cause in outcome.err) == (2, 1, True)


def test_the_sample_of_a_report_opens():
    assert assert_replays(FIXTURES / "formats/report-1.zip")[-1]["winner"]


def test_a_folder_with_no_script_replays_as_it_was_announced_and_can_be_added_to(tmp_path):
    folder = shutil.copytree(FIXTURES / "formats/recording-0", tmp_path / "old")
    announced = [*map(json.loads, (folder / "events.jsonl").read_text().splitlines())]
    events = foureyes.replay(folder)
    assert [(e["event"], e["frame"], e.get("cell")) for e in events[:-1]] == [
        (e["event"], e["frame"], e.get("cell")) for e in announced
    ]
    foureyes.Referee(record=folder).see(folder / "0000.jpg")
    assert foureyes.replay(folder)[: len(events)] == events


def test_a_recording_brings_its_profile_to_another_computer(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "folder", lambda: tmp_path / "profiles")
    store.save("mine", Profile(game="quarto", words={"dark": "red"}))
    referee = foureyes.Referee(profile="mine", record=tmp_path / "game")
    for name in ("00.jpg", "01.jpg"):
        referee.see(FIXTURES / "sequences/quarto-fault" / name)
    store.delete("mine")
    assert "short red square hollow" in assert_replays(tmp_path / "game")[1]["message"]

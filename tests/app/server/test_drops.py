import io
import socket
import tempfile
from contextlib import ExitStack

import cv2
import pytest
from PIL import Image

from foureyes.games.registry import GAMES
from foureyes.referee.protocol import Settings
from foureyes.server.uploads import Upload
from tests.app.conftest import Live
from tests.app.painted import CORNERS, GAME, paint, save_video


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    """Lists what has been uploaded and not removed."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: [*tmp_path.glob("foureyes-upload*")]


@pytest.fixture
def table(live):
    return live()


def photo(board, game="quarto", minute=0, **options):
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8769)[0x9003] = f"2026:05:01 19:{minute:02}:00"
    picture = Image.fromarray(cv2.cvtColor(paint(board, game, **options), cv2.COLOR_BGR2RGB))
    picture.save(file, "JPEG", quality=95, exif=exif)
    return file.getvalue()


def shown(table, files, **how):
    assert table.drop(files, **how).json() == {"taken": True}
    table.until(lambda: table.watcher.feed.finished)


def test_photos_whose_counter_wraps_are_one_game_as_in_replay(table):
    numbers = 9997, 9998, 9999, 1, 2
    shown(table, {f"IMG_{n:04}.JPG": photo(GAME[i], minute=i) for i, n in enumerate(numbers)})
    assert [said.name for said in table.events] == ["reordered", "started", *["placed"] * 4, "won"]


def test_where_no_game_is_stored_a_video_is_played_and_then_deleted(table, tmp_path, copies):
    video = save_video(tmp_path / "a.mp4", [paint(GAME[1])] * 8 + [paint(GAME[2])])
    shown(table, {"../my game.mp4": video.read_bytes()})
    table.until(lambda: table.named("placed"))
    assert (table.state["board"], table.state["feed"]["name"]) == (GAME[2], "_my game.mp4")
    table.post("/camera", sender="me")
    assert not copies()


def test_bad_and_oversized_drops_are_refused_and_the_game_is_kept(table, copies):
    for board in GAME[:2]:
        table.show(board)
    assert "room for only" in table.post("/drop/begin", bytes=2**60, files=1).json()["error"]
    assert "at most 2000" in table.post("/drop/begin", bytes=9, files=2001).json()["error"]
    for content in (bytes(3000), iter([bytes(1500)] * 2)):
        drop = table.post("/drop/begin", bytes=2048, files=1).json()
        assert table.page.post("/drop/file", params=drop, content=content).status_code == 413
        assert "drop them again" in table.post("/drop/finish", **drop).json()["error"]
    assert table.drop({"a.mp4": b"moves"}).json()["error"].startswith("a.mp4: not a video")
    assert (table.state["moves"], copies()) == (1, [])


def test_a_photo_that_does_not_follow_the_game_in_play_is_asked_about(table):
    for board in GAME[:3]:
        shown(table, {"a.jpg": photo(board)})
    for other in (photo("0.../..../..../...."), photo(GAME[2], findable=False)):
        assert table.drop({"a.jpg": other}).json() == {"taken": False}
    assert (table.state["moves"], table.named("ended")) == (2, [])


def test_what_a_killed_foureyes_had_uploaded_is_removed_by_the_next(live, tmp_path, copies):
    in_use = Upload()
    (tmp_path / "foureyes-upload-ab").mkdir()
    for left in ("foureyes-upload-ab.lock", "foureyes-upload-ab/a.mov"):
        (tmp_path / left).touch()
    live()
    assert in_use.folder.exists()
    in_use.discard()
    assert not copies()


def test_stopping_in_the_middle_of_an_upload_logs_no_error(painted, copies, caplog):
    with socket.socket() as page, ExitStack() as running:
        table = Live(running, Settings())
        drop = table.post("/drop/begin", bytes=9, files=1).json()["drop"]
        page.connect(table.server.doors[0].listener.getsockname())
        page.sendall(f"POST /drop/file?drop={drop} HTTP/1.1\r\nHost: 127.0.0.1\r\n".encode())
        page.sendall(f"Authorization: Bearer {table.server.token}\r\n".encode())
        page.sendall(b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n")
        assert b" 100 " in page.recv(99)
    assert (caplog.records, copies()) == ([], [])


def test_dropped_photos_keep_the_players_the_people_and_the_score(table):
    for board in GAME:
        table.show(board)
    table.tell("new_game", game="uno-quatro", players=3)
    table.tell("rename", names=["Ann", "Bob", "Cy"])
    shown(table, {"a.jpg": photo(GAMES.grid("uno-quatro").empty_board, "uno-quatro")})
    assert (table.state["players"], table.state["names"]) == (3, ["Bob", "Cy", "Ann"])
    assert table.state["wins"] == [0, 1, 0, 0]


def test_corners_need_their_game_and_are_kept_for_their_camera(table):
    board = GAMES.grid("quadroplace").empty_board
    table.show(board, "quadroplace", findable=False)
    assert "which game" in table.post("/corners", corners=CORNERS.tolist()).json()["error"]
    table.post("/corners", corners=CORNERS.tolist(), game="quadroplace")
    assert table.state["game"] == "quadroplace"
    shown(table, {"a.jpg": photo(GAME[0])})
    assert (table.state["game"], table.watcher.corners) == ("quarto", None)
    table.watcher.use(table.hands)
    table.show(board, "quadroplace", findable=False)
    assert (table.state["game"], table.state["view"]["pinned"]) == ("quadroplace", True)
    # A game from files is still in play when the camera is chosen again.
    shown(table, {"a.jpg": photo(GAME[1])})
    table.watcher.use(table.hands)
    assert table.watcher.corners is None
    table.tell("new_game", game="quadroplace")
    assert table.watcher.corners == pytest.approx(CORNERS)


def test_corners_are_not_put_on_a_picture_that_they_do_not_fit(table):
    shown(table, {"a.jpg": photo(GAME[0], findable=False)})
    table.post("/corners", corners=CORNERS.tolist(), game="quarto")
    shown(table, {"a.jpg": photo(GAME[3], size=(400, 225))})
    assert (table.state["board"], table.watcher.corners) == (GAME[3], None)

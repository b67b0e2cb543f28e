import json
import socket
import tempfile
import threading
from contextlib import ExitStack
from random import Random

import cv2
import pytest

from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.games.advice import Advice
from foureyes.games.registry import GAMES
from foureyes.referee.protocol import Settings
from foureyes.server.uploads import Upload
from foureyes.vision.sources.pictures import decode_picture, encode_jpeg
from tests.app.conftest import Live
from tests.app.painted import CORNERS, GAME, paint, save_video

EMPTY, ONE, TWO = "..../..../..../....", "..../..../..../2...", "..../..../.7../2..."


@pytest.fixture
def table(live):
    table = live()
    table.page = table.client()
    return table


def state(table):
    return table.page.get("/state").json()


def test_the_picture_is_sent_once_and_the_grid_turns_with_the_board(table):
    table.show(TWO)
    first = table.page.get("/picture")
    assert decode_picture(first.content).image.shape == (360, 640, 3)
    assert table.page.get("/picture", params={"after": first.headers["X-Frame"]}).status_code == 204
    before = state(table)["view"]["outlines"]
    table.show("...2/..7./..../....")
    assert state(table)["board"] == TWO
    assert state(table)["view"]["outlines"] == before[::-1]


def test_a_bad_choice_of_rules_does_not_end_the_game(table):
    for board in (EMPTY, ONE):
        table.show(board)
    assert "no rules called" in table.page.post("/new-game", json={"rules": "hard"}).json()["error"]
    refusal = table.page.post("/new-game", json={"game": "quadroplace", "rules": "anti"})
    assert refusal.status_code == 400
    assert not table.named("ended")
    table.page.post("/new-game", json={"rules": "squares", "strict": True})
    assert (state(table)["rules"], state(table)["strict"]) == ("squares", True)
    assert table.page.post("/advice").json() == {"error": "hints are off in strict mode"}


def test_another_game_can_be_chosen_with_its_time_limit(table):
    table.show(ONE)
    table.page.post("/new-game", json={"game": "quadroplace", "rules": "hard", "minutes": 3})
    table.show(QUADROPLACE.empty_board, "quadroplace")
    assert (state(table)["rules"], state(table)["details"]["time_limit"]) == ("hard", 180)


def test_moves_are_followed_while_a_search_runs(table, monkeypatch):
    searching, done = threading.Event(), threading.Event()

    class Slow:
        def advise(self, position, hints):
            searching.set()
            done.wait(60)
            return Advice("draw", True, "Anywhere.", "")

    monkeypatch.setattr(GAMES, "adviser", lambda game: Slow())
    table.show(ONE)
    asking = threading.Thread(target=table.page.post, args=("/advice",))
    asking.start()
    assert searching.wait(60)
    table.show(TWO)
    assert (state(table)["board"], asking.is_alive()) == (TWO, True)
    done.set()
    asking.join()


def test_a_dropped_video_is_refereed_to_its_last_frame_then_deleted(table, tmp_path, monkeypatch):
    video = save_video(tmp_path / "a.mp4", [paint(ONE)] * 8 + [paint(TWO)]).read_bytes()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert table.page.post("/upload?name=../my game.mp4", content=video).status_code == 200
    table.until(lambda: table.named("placed"))
    assert state(table)["board"] == TWO
    table.page.post("/camera", json={"sender": "me"})
    assert not list(tmp_path.glob("foureyes-*"))


def test_bad_and_oversized_uploads_are_refused_and_the_game_is_kept(table, tmp_path, monkeypatch):
    monkeypatch.setattr("foureyes.server.cameras.MAX_UPLOAD_BYTES", 2048)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    table.show(ONE)
    for content, status in [(bytes(3000), 413), (iter([bytes(1500)] * 2), 413), (b"moves", 400)]:
        answer = table.page.post("/upload?name=a.mp4", content=content)
        assert answer.status_code == status
    assert answer.json()["error"].startswith("a.mp4: not a video")
    assert state(table)["board"] == ONE
    assert not list(tmp_path.glob("foureyes-*"))


def test_what_a_killed_foureyes_had_uploaded_is_removed_by_the_next(live, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    in_use = Upload(".mp4")
    for left in ("foureyes-upload-ab.lock", "foureyes-upload-ab-file.mov"):
        (tmp_path / left).touch()
    live()
    assert in_use.path.exists()
    in_use.discard()
    assert not list(tmp_path.glob("foureyes-*"))


def test_stopping_in_the_middle_of_an_upload_logs_no_error(painted, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with socket.socket() as page, ExitStack() as running:
        server = Live(running, Settings()).server
        page.connect(server.doors[0].listener.getsockname())
        page.sendall(b"POST /upload HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n")
        page.sendall(f"Authorization: Bearer {server.token}\r\n".encode())
        page.sendall(b"Expect: 100-continue\r\n\r\n")
        assert b" 100 " in page.recv(99)
    assert not caplog.records
    assert not list(tmp_path.glob("foureyes-*"))


def test_a_frozen_picture_is_not_in_view_and_teaches_nothing(table):
    table.show(ONE)
    table.hands.trouble = "It has stalled."
    assert state(table)["view"]["outlines"] == []
    assert "frozen" in table.page.post("/teach/correction", json={"cell": "a1"}).json()["error"]


def test_only_the_chosen_browser_may_send_frames(table):
    frame = encode_jpeg(paint(ONE))
    table.page.post("/camera", json={"sender": "me"})
    assert table.page.post("/frame?sender=other", content=frame).status_code == 409
    assert table.page.post("/frame?sender=me", content=frame[:500]).status_code == 400
    assert table.page.post("/frame?sender=me", content=frame).status_code == 200
    table.until(lambda: table.watcher.frame)


def test_any_message_is_carried_out_or_refused_with_a_reason(table):
    random, statuses = Random(3), set()
    fields = {
        "/press": ["label"],
        "/hand": ["piece"],
        "/correct": ["cell", "piece"],
        "/names": ["names"],
        "/new-game": ["rules", "strict", "mode", "players", "minutes"],
        "/starter": ["seat"],
        "/sides": ["sides"],
        "/language": ["language"],
        "/review/retry": ["game", "step", "moves"],
        "/computer": ["strength"],
        "/camera": ["number"],
        "/corners": ["corners"],
        "/undo": [],
        "/accept": [],
    }
    values = [None, True, -1, 3, 10**400, 1.5, float("nan"), "", ".", "a1", "f", "\ud800", "x" * 99]
    values += [
        [],
        {},
        ["\x1b", "é"],
        [[1, 2]] * 4,
        [[None, {}]] * 4,
        [[9, 9], [99, 9], [99, 99], [9, 99]],
    ]
    table.show(TWO)
    for _ in range(300):
        path = random.choice(list(fields))
        message = json.dumps({name: random.choice(values) for name in fields[path]})
        answer = table.page.post(
            path, content=random.choice([message] * 8 + ["[", "[" * 9999, "1"])
        )
        assert answer.status_code == 200 or answer.json()["error"], (path, message)
        statuses.add(answer.status_code)
    assert statuses == {200, 400}
    table.show(TWO)


def upload(table, board, kind="quarto", **query):
    photo = cv2.imencode(".png", paint(board, kind))[1]
    return table.page.post("/upload", params={"name": "a.png", **query}, content=photo.tobytes())


def test_dropped_photos_keep_the_players_the_people_and_the_score(table):
    tray = GAMES.grid("uno-quatro").empty_board
    for board in GAME:
        table.show(board)
    table.page.post("/new-game", json={"game": "uno-quatro", "players": 3})
    table.page.post("/names", json={"names": ["Ann", "Bob", "Cy"]})
    upload(table, tray, "uno-quatro")
    assert (state(table)["players"], state(table)["names"]) == (3, ["Bob", "Cy", "Ann"])
    assert state(table)["wins"] == [0, 1, 0, 0]


def test_the_files_of_two_drops_do_not_mix(table):
    upload(table, EMPTY, drop="first")
    upload(table, EMPTY, drop="second")
    assert upload(table, ONE, drop="first", game="same", later=1).status_code == 409
    assert upload(table, ONE, drop="second", game="same", later=1).status_code == 200


def test_corners_need_their_game_and_are_kept_for_their_camera(table):
    board = GAMES.grid("quadroplace").empty_board
    table.show(board, "quadroplace", findable=False)
    taps = {"corners": CORNERS.tolist()}
    assert "which game" in table.page.post("/corners", json=taps).json()["error"]
    table.page.post("/corners", json={**taps, "game": "quadroplace"})
    assert state(table)["game"] == "quadroplace"
    upload(table, EMPTY)
    assert (state(table)["game"], table.watcher.corners) == ("quarto", None)
    table.watcher.use(table.hands)
    table.show(board, "quadroplace", findable=False)
    assert (state(table)["game"], state(table)["view"]["pinned"]) == ("quadroplace", True)
    # A game from files is still in play when the camera is chosen again.
    upload(table, ONE)
    table.watcher.use(table.hands)
    assert table.watcher.corners is None
    table.page.post("/new-game", json={"game": "quadroplace"})
    assert table.watcher.corners == pytest.approx(CORNERS)


def test_a_button_pressed_on_two_phones_at_once_counts_once(table):
    table.show(GAMES.grid("uno-quatro").empty_board, "uno-quatro")
    presses = [table.page.post("/press", json={"label": "Pass", "turn": 1}) for _ in range(2)]
    assert ([press.status_code for press in presses], len(table.named("passed"))) == ([200, 400], 1)


def test_a_game_with_no_solver_is_gone_over_as_it_was_played_after_the_board_is_cleared(table):
    board = [*GAMES.grid("quadroplace").empty_board]
    for cell, side in ((0, 0), (0, 1), (63, 2)):
        board[cell] = side
        table.show(tuple(board), "quadroplace")
    table.page.post("/new-game", json={"game": "quarto"})
    assert [move["message"] for move in table.page.post("/review").json()["steps"]] == [
        "A new game of QuadroPlace.",
        "Player 1 places a dark piece in the far left corner.",
        "Player 2 places a light piece in the near right corner.",
    ]

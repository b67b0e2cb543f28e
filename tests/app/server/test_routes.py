import json
import threading
from random import Random

import pytest

from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.games.advice import Advice
from foureyes.games.registry import GAMES
from foureyes.server.inputs import INPUTS
from foureyes.vision.sources.pictures import decode_picture, encode_jpeg
from tests.app.painted import paint

EMPTY, ONE, TWO = "..../..../..../....", "..../..../..../2...", "..../..../.7../2..."


@pytest.fixture
def table(live):
    return live()


def test_the_picture_is_sent_once_and_the_grid_turns_with_the_board(table):
    table.show(TWO)
    first = table.page.get("/picture")
    assert decode_picture(first.content).image.shape == (360, 640, 3)
    assert table.page.get("/picture", params={"after": first.headers["X-Frame"]}).status_code == 204
    before = table.state["view"]["outlines"]
    table.show("...2/..7./..../....")
    assert table.state["board"] == TWO
    assert table.state["view"]["outlines"] == before[::-1]


def test_a_bad_choice_of_rules_does_not_end_the_game(table):
    for board in (EMPTY, ONE):
        table.show(board)
    assert "no rules called" in table.tell("new_game", rules="hard").json()["error"]
    refusal = table.tell("new_game", game="quadroplace", rules="anti")
    assert refusal.status_code == 400
    assert not table.named("ended")
    table.tell("new_game", rules="squares", mode="strict")
    assert (table.state["rules"], table.state["strict"]) == ("squares", True)
    assert table.page.post("/advice").json() == {"error": "hints are off in strict mode"}


def test_another_game_can_be_chosen_with_its_time_limit(table):
    table.show(ONE)
    table.tell("new_game", game="quadroplace", rules="hard", minutes=3)
    table.show(QUADROPLACE.empty_board, "quadroplace")
    assert (table.state["rules"], table.state["details"]["time_limit"]) == ("hard", 180)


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
    assert (table.state["board"], asking.is_alive()) == (TWO, True)
    done.set()
    asking.join()


def test_a_frozen_picture_is_not_in_view_and_teaches_nothing(table):
    table.show(ONE)
    table.hands.trouble = "It has stalled."
    assert table.state["view"]["outlines"] == []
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
        "/language": ["language"],
        "/review/retry": ["game", "step", "moves"],
        "/camera": ["number"],
        "/corners": ["corners"],
        "/typed-hand": ["hand"],
        "/drop/begin": ["bytes", "files"],
        "/drop/finish": ["drop", "same"],
        "/teach/retake": ["photo"],
        **{name: kind.__struct_fields__ for name, kind in INPUTS.items()},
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
        given = {name: random.choice(values) for name in fields[path]}
        path, given = ("/api/inputs", given | {"do": path}) if path in INPUTS else (path, given)
        message = json.dumps(given)
        answer = table.page.post(
            path, content=random.choice([message] * 8 + ["[", "[" * 9999, "1"])
        )
        assert answer.status_code == 200 or answer.json()["error"], (path, message)
        statuses.add(answer.status_code)
    assert statuses == {200, 400}
    table.show(TWO)


def test_a_game_with_no_solver_is_gone_over_as_it_was_played_after_the_board_is_cleared(table):
    board = [*GAMES.grid("quadroplace").empty_board]
    for cell, side in ((0, 0), (0, 1), (63, 2)):
        board[cell] = side
        table.show(tuple(board), "quadroplace")
    table.tell("new_game", game="quarto")
    assert [move["message"] for move in table.page.post("/review").json()["steps"]] == [
        "A new game of QuadroPlace.",
        "Player 1 places a dark piece in the far left corner.",
        "Player 2 places a light piece in the near right corner.",
    ]

"""The routes for stored games, beside a table that is in play."""

import base64
from contextlib import ExitStack

import pytest

from foureyes.referee.protocol import Settings
from tests.app.conftest import Live
from tests.app.painted import GAME
from tests.app.shelf import TALL_DIAGONAL, WON, play


@pytest.fixture
def table(library):
    with ExitStack() as stack:
        live = Live(stack, Settings(names=("Ann", "Bob")), library=library)
        live.page = live.client()
        yield live


def test_the_score_follows_a_game_that_is_put_right_after_the_board_was_cleared(table, library):
    for board in (*GAME, GAME[0], GAME[1]):
        table.show(board)
    id = library.games()[0].id

    def score_after(path, **fields):
        assert table.page.post(path, json={"game": id, **fields}).json() == {}
        return {seat: wins for seat, wins in table.watcher.table.evening.wins.items() if wins}

    (credit,) = table.page.post("/review", json={"game": id}).json()["steps"][-1]["amendments"]
    before = dict(table.watcher.table.evening.wins)
    assert score_after("/past/amend", input=credit["input"]) not in (before, {})
    assert library.get(id).game.winner == 1
    assert score_after("/past/amend", input={"do": "revert"}) == before
    assert score_after("/past/delete") == {}


def test_a_call_that_went_to_the_wrong_player_is_taken_back_and_made_again(table, library):
    stored = play(library, f"{TALL_DIAGONAL} call=1", names=("Ann", "Bob"), strict=True)
    written = stored.path.read_bytes()

    def send(given):
        return table.page.post("/past/amend", json={"game": stored.id, "input": given})

    for label in ("Take back that call", "Bob called it"):
        last = table.page.post("/review", json={"game": stored.id}).json()["steps"][-1]
        send(next(each["input"] for each in last["amendments"] if each["label"] == label))
    game = library.get(stored.id).game
    assert (game.winner, game.missed_calls) == (2, ())
    assert [send({"do": "revert"}).status_code for _ in range(3)] == [200, 200, 400]
    assert stored.path.read_bytes() == written


def test_a_wrong_request_is_refused_and_changes_nothing(table, library):
    stored = play(library, WON["uno-quatro"], "uno-quatro")
    written, path = stored.path.read_bytes(), str(stored.path)
    inputs = (3, {}, {"do": "new_game"}, {"do": "credit", "player": 3}, {"do": "correct"})
    inputs += ({"do": "answer", "question": 1, "option": "Yes"},)
    for route, fields in (
        *(("/past/amend", {"game": stored.id, "input": given}) for given in inputs),
        *((route, {"game": path}) for route in ("/past/delete", "/review", "/report")),
        ("/past/delete", {}),
        ("/share", {"games": [path], "kind": "html"}),
        ("/share", {"kind": "pdf"}),
        ("/share", {"games": [stored.id] * 101, "kind": "html"}),
    ):
        answer = table.page.post(route, json=fields)
        assert (answer.status_code, [*answer.json()]) == (400, ["error"]), fields
    assert stored.path.read_bytes() == written


def test_the_game_just_won_is_shared_though_nothing_is_stored(live):
    table = live(names=("Ann", "Bob"))
    for board in GAME:
        table.show(board)
    made = table.client().post("/share", json={"kind": "html"}).json()
    assert "Bob wins" in base64.b64decode(made["data"]).decode()

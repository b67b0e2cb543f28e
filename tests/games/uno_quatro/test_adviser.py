import json
from random import Random

import pytest

from foureyes.engine.errors import InputError
from foureyes.engine.wording import in_english
from foureyes.games.advice import Question
from foureyes.games.registry import GAMES
from tests.engine.uno_quatro.trays import spelt

ADVISER = GAMES.adviser("uno-quatro")


def seat(rows, hand=None, **details):
    return ADVISER.position(Question(spelt(rows), hand, details=details))


def advice(rows, hand=None, **details):
    return json.loads(
        json.dumps(ADVISER.advise(seat(rows, hand, **details), 0.05).as_json(), default=in_english)
    )


def test_a_win_by_swapping_is_proven_and_spelt_out():
    answer = advice("g3/r0 r2 r4 . . r5", "y2 g1s")
    assert (answer["value"], answer["proven"], answer["chance"]) == ("win", True, 1)
    assert (answer["tile"], answer["swap"]) == ("g1s", ["d", "f"])
    assert "by colour, red" in answer["reason"]


def test_any_other_move_is_an_estimate_with_its_reason():
    answer = advice("r0/r2/r4", "b0 y5 g2")
    assert (answer["value"], answer["proven"]) == ("unknown", False)
    assert (answer["tile"], answer["column"], answer["cell"]) == ("b0", "a", "a4")
    assert 0 < answer["chance"] < 1
    assert "It stops" in answer["reason"]


def test_without_a_hand_it_says_which_tiles_would_win_where():
    answer = advice("r3s g3 b3")
    assert answer["move"].startswith("Any 3 tile wins in column d.")
    assert answer["openings"][0]["tiles"] == ["r3p", "y3", "y3m", "g3p", "b3s"]
    assert advice("r1")["openings"] == []


def test_without_a_hand_a_winning_swap_is_said_once():
    said = advice("g3/r0 r2 r4 . . r5")["move"]
    assert said.count("Swapping column d and column f wins, with any of 12 tiles.") == 1


def test_a_hand_that_cannot_be_played_returns_its_plainest_tile():
    answer = advice("r1 r2 g2 g1 r1 r2 g2", "y5s b5 y4p")
    assert (answer["tile"], answer["exchange"]) == (None, "b5")


def test_tiles_missing_from_the_list_are_advised_on_with_a_warning():
    assert "differs from the tile list" in advice("r7 r8", "g8 b9p", players="3")["reason"]


def test_another_tray_size_is_a_detail():
    question = Question("...../...../...../r1 r2 r3 . .", "r9", details={"tray": "5x4"})
    assert ADVISER.advise(ADVISER.position(question)).fields["cell"] == "d1"


def test_the_computer_says_why_it_does_not_play():
    with pytest.raises(InputError, match="cannot draw tiles"):
        ADVISER.computer_move(seat("r0 r2 r4", ""), "hard", Random(0))


@pytest.mark.parametrize(
    ("rows", "hand", "details", "cause"),
    [
        ("r3/.", "r1", {}, "red 3 at a2 is floating"),
        ("r3", "r1 q7", {}, "unknown tile 'q7'"),
        ("r3", "r1 r2 r4 r5", {}, "at most three"),
        ("r1 r2 r3 r4", "g1", {}, "game is over: four in a row by colour"),
        ("r3", "r1", {"players": 5}, "players"),
        ("r3", "r1", {"players": "many"}, "players"),
    ],
)
def test_bad_input_names_its_cause(rows, hand, details, cause):
    with pytest.raises(InputError, match=cause):
        advice(rows, hand, **details)

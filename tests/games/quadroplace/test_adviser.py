from random import Random

import pytest

from foureyes.engine.errors import InputError
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.games.advice import STRENGTHS, Question
from foureyes.games.registry import GAMES
from tests.engine.quadroplace.boards import DARK_HOME, LIGHT_HOME, board_of

ADVISER = GAMES.adviser("quadroplace")
THREATENED = ("c3 c4 d3", "h8 h1")


def position(dark, light, hand=None, rules=None, **details):
    text = QUADROPLACE.format_board(board_of(dark, light))
    return ADVISER.position(Question(text, hand, rules, details))


def test_a_win_is_proven_and_explained():
    advice = ADVISER.advise(position("c3 c4 d3", "h8 h1 a8")).as_json()
    assert (advice["value"], advice["proven"], advice["cell"], advice["from"]) == (
        "win",
        True,
        "d4",
        None,
    )
    assert "3 points" in str(advice["reason"])


def test_a_block_is_an_estimate_that_names_the_target():
    advice = ADVISER.advise(position(*THREATENED), 0.02)
    assert (advice.value, advice.proven) == ("unknown", False)
    assert str(advice.move) == "Place a light piece on d4."
    assert "stops your opponent filling c3-d4" in str(advice.reason) and "estimate" in str(
        advice.reason
    )


def test_the_side_and_the_unplaced_pieces_can_be_stated_on_hard():
    asked = position("c4 e4 d5 d2", "d4 a8 b8 c8", "dark", "Hard", unplaced=0)
    advice = ADVISER.advise(asked)
    assert (
        str(advice.move)
        == "Take the dark piece on d2 and put it on d3, and capture the piece on d4."
    )
    assert advice.board_after == board_of("c4 e4 d5 d3", "a8 b8 c8")


@pytest.mark.parametrize(
    ("arguments", "details", "cause"),
    [
        ((f"{DARK_HOME} a4", LIGHT_HOME), {}, "13 dark pieces"),
        ((*THREATENED, "x"), {}, "not dark's turn"),
        ((*THREATENED, "green"), {}, "not a side"),
        ((*THREATENED, None, "squares"), {}, "easy, medium, hard"),
        (THREATENED, {"unplaced": "soon"}, "such as 3:2"),
        (THREATENED, {"unplaced": "0"}, "3 pieces in all"),
        ((*THREATENED, None, "hard"), {"unplaced": "2:9"}, "place in turn"),
        (("a1 a2 b1 b2", "h8 h1 a8"), {}, "round is over"),
    ],
)
def test_a_bad_question_gets_its_cause(arguments, details, cause):
    with pytest.raises(InputError, match=cause):
        ADVISER.advise(position(*arguments, **details))


@pytest.mark.parametrize("strength", STRENGTHS)
def test_the_computer_always_takes_a_win(strength):
    for seed in range(5):
        move = ADVISER.computer_move(position("c3 c4 d3", "h8 h1 a8"), strength, Random(seed))
        assert str(move.move) == "My move. Place a dark piece on d4."


def test_only_the_easy_computer_overlooks_threats():
    def replies(strength):
        moves = (
            ADVISER.computer_move(position(*THREATENED), strength, Random(n)) for n in range(10)
        )
        return {move.fields["cell"] for move in moves}

    assert replies("medium") == {"d4"} < replies("easy")

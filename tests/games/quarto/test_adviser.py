from random import Random

import pytest

from foureyes.engine.errors import InputError
from foureyes.engine.quarto.players import greedy_move
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import RULES
from foureyes.games.advice import Question
from foureyes.games.quarto.adviser import ADVISER
from tests.engine.quarto.boards import at

SCORED = "27be/0c5./9f../418."


def advise(board, hand=None, rules=None, hints=False, **details):
    return ADVISER.advise(ADVISER.position(Question(board, hand, rules, details)), hints=hints)


def test_a_win_at_once_names_the_line_and_gives_nothing():
    advice = advise("27b./..../..../....", "e")
    assert (advice.value, advice.proven) == ("win", True)
    assert advice.fields == {"cell": "d4", "give": None, "ends_in": 1}
    assert "four tall pieces in row 4" in str(advice.reason)


def test_with_no_hand_it_says_what_to_give_and_what_not_to():
    advice = advise(".2../.7.0/.b../5..c", hints=True)
    assert advice.fields["cell"] is None
    assert "Don't give a tall piece: column b needs one more." in str(advice.reason)
    assert advice.fields["deadly"] == ["3", "6", "a", "e", "f"]
    assert {advice.fields["gifts"][piece] for piece in advice.fields["deadly"]} == {"loss"}
    assert advice.fields["gifts"][advice.fields["give"]] == advice.value


def test_under_the_anti_rules_it_says_where_not_to_go():
    advice = advise("27b./0d../..5./9..4", "e", "anti")
    assert str(advice.reason).startswith("Do not place it on d4,")


def test_points_are_counted_from_the_score_if_one_is_given():
    level = advise(SCORED, "3", "points")
    ahead = advise(SCORED, "3", "points", score="2.5:0")
    assert "no score was given" in str(level.reason)
    assert ahead.fields["margin"] == level.fields["margin"] + 2.5


@pytest.mark.parametrize(
    ("rules", "score", "cause"),
    [("points", "4:0", "scored 2.5"), ("points", "a lot", "as 2.5:1"), ("anti", "0:0", "no score")],
)
def test_a_bad_score_names_the_cause(rules, score, cause):
    board = SCORED if rules == "points" else "0.../..../..../...."
    with pytest.raises(InputError, match=cause):
        advise(board, "3", rules, score=score)


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_every_position_of_a_game_gets_a_legal_move_and_whole_sentences(rules):
    random, position = Random(5), Position(rules=rules)
    while not position.outcome():
        advice = ADVISER.advise(position, seconds=0.001)
        assert advice.fields["cell"] is None or position.board[advice.cells[0]] == 0
        assert str(advice.reason)[0].isupper() and str(advice.reason)[-1] in ".!"
        assert advice.value != "unknown" or not advice.proven
        position = position.play(greedy_move(position, random))


def test_the_computer_says_its_move_and_its_gift():
    position = at("..../..fd/..1./9c.4", "b")
    advice = ADVISER.computer_move(position, "medium", Random(1))
    assert str(advice.move).startswith(
        f"Place my piece on {advice.fields['cell']}, and I give you the"
    )
    assert advice.board_after == position.place(advice.cells[0]).board

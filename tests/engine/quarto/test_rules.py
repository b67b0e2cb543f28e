import pytest

from foureyes.engine.errors import IllegalMoveError, IllegalPositionError
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import RULES, problems, quartos
from tests.engine.quarto.boards import at, cell, move

BLOCK = "23../6.../..../...."


def test_a_quarto_names_its_cells_and_all_that_they_share():
    (quarto,) = quartos(parse_board("...f/..b./.7../3..."))
    assert [*map(QUARTO.cell_name, quarto.cells)] == ["a1", "b2", "c3", "d4"]
    assert str(quarto.describe()) == "four tall and dark pieces in the diagonal from a1 to d4"


def test_the_lack_of_an_attribute_is_shared_too():
    assert quartos(parse_board("0617/..../..../...."))[0].shared == ("solid",)


def test_a_full_line_with_nothing_in_common_is_no_quarto():
    assert not quartos(parse_board("0f12/..../..../...."))


@pytest.mark.parametrize(("rules", "winner"), [("standard", None), ("squares", 2), ("anti", 1)])
def test_a_block_counts_as_the_rules_say(rules, winner):
    outcome = at(BLOCK, "e", rules).place(cell("b3")).outcome()
    assert (outcome and outcome.winner) == winner


def test_points_count_each_shared_attribute_and_only_the_first_score_gets_the_half():
    first = at("237./b.../f.../....", "6", "points").place(cell("d4"))
    assert (first.scores, first.outcome()) == ((0, 2.5), None)
    assert first.give(10).place(cell("a1")).scores == (1, 2.5)


def test_one_piece_scores_every_group_that_it_completes():
    position = at("23../6f../..../....", None, "points-squares")
    assert position.give(0).place(cell("d1")).scores == (0, 0)
    assert at(".37b/2.../6.../a...", "e", "points").place(cell("a4")).scores == (3.5, 0)


def test_a_full_board_with_no_quarto_is_a_draw():
    assert at("5e1b/96f4/0d8a/23c.", "7").place(cell("d1")).outcome().winner is None


def test_play_goes_on_after_a_quarto_lapses():
    position = at("27be/..../..../....")
    assert position.outcome().winner == 2
    assert position.lapse().give(0).place(cell("a1")).outcome() is None


def test_move_counts_from_the_start():
    firsts = [Position().play(first) for first in Position().legal_moves()]
    assert len(firsts) == 16
    assert sum(len(position.legal_moves()) for position in firsts) == 16 * 16 * 15


def test_only_a_piece_used_twice_makes_a_board_unreachable():
    assert not problems(parse_board("27be/..../0145/...."))
    (problem,) = problems(parse_board("3.../..../..3./...."))
    assert "a4 and c2" in str(problem)


def test_the_hand_cannot_be_on_the_board():
    with pytest.raises(IllegalPositionError, match="already on the board, on b4"):
        at(BLOCK, "3")


@pytest.mark.parametrize(
    ("position", "attempt", "kind"),
    [
        (at(BLOCK, "0"), move("a4", "1"), "occupied"),
        (at(BLOCK, "0"), move("d1", "0"), "duplicate"),
        (at(BLOCK, "0"), move(None, "1"), "out_of_turn"),
        (at(BLOCK), move("d1", "1"), "out_of_turn"),
        (at("27b./..../..../....", "e"), move("d4", "1"), "game_over"),
    ],
)
def test_an_illegal_move_names_its_rule(position, attempt, kind):
    with pytest.raises(IllegalMoveError) as refusal:
        position.play(attempt)
    assert refusal.value.kind == kind


def test_the_rule_sets_have_ten_lines_and_nine_blocks():
    assert [len(rules.groups) for rules in RULES.values()] == [10, 19, 19, 10, 19]

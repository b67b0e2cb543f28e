import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks.quarto_agreement import agrees, scores_one_step_on
from benchmarks.quarto_positions import any_position, quiet_position
from foureyes.engine.quarto.reference import move_scores
from foureyes.engine.quarto.rules import RULES, STANDARD
from foureyes.engine.quarto.search import probe
from foureyes.engine.quarto.solver import evaluate, evaluate_gifts, gift_values, solve
from tests.engine.quarto.boards import at, move

SOLVED_ELSEWHERE = Path(__file__).parents[4] / "shared" / "positions" / "quarto.jsonl"
every_rule_set = pytest.mark.parametrize("rules", RULES.values(), ids=RULES)


@every_rule_set
def test_it_agrees_with_the_reference(rules):
    random = Random(7)
    for placed in [11, *[12] * 12, *[13, 14, 15] * 8]:
        position = (quiet_position if placed < 13 else any_position)(placed, rules, random)
        if placed > 12 and random.random() < 0.3:
            position = replace(position, hand=None)
        assert agrees(position, move_scores(position)), position


@every_rule_set
def test_an_earlier_position_is_worth_what_its_best_move_is(rules):
    random = Random(8)
    for placed in (8, 9, 9, 10):
        position = quiet_position(placed, rules, random)
        assert agrees(position, scores_one_step_on(position)), position


@every_rule_set
def test_knowing_one_gift_changes_neither_the_score_nor_the_worth_of_the_best(rules):
    random = Random(9)
    for placed in (9, 10, 10, 11, 12, 14):
        position = replace(quiet_position(placed, rules, random), hand=None)
        after = {gift: evaluate(position.give(gift)) for gift in position.spare_pieces()}
        for gift in after:
            found = evaluate_gifts(position, gift, after[gift], float("inf"))
            assert found.exact
            assert found.least == evaluate(position).least == -after[found.move.give].least


@pytest.mark.skipif(not SOLVED_ELSEWHERE.exists(), reason="../shared/positions is not there")
def test_it_agrees_with_an_independent_solver():
    for known in map(json.loads, SOLVED_ELSEWHERE.read_text().splitlines()):
        solution = solve(at(known["board"], known["hand"], known["rules"]))
        assert solution.value == known["value"], known
        if "best" in known:
            assert solution.move in [move(best[:2], best[2:] or None) for best in known["best"]]


@pytest.mark.parametrize(("placed", "patient"), [(8, False), (10, False), (7, True)])
def test_a_draw_leaves_the_opponent_most_ways_to_go_wrong(placed, patient):
    random = Random(placed)
    positions = (quiet_position(placed, STANDARD, random) for _ in range(200))
    position = next(position for position in positions if evaluate(position).value == "draw")
    losing = {
        drawing: sum(score < 0 for score in scores_one_step_on(position.play(drawing)).values())
        for drawing, score in scores_one_step_on(position).items()
        if score == 0
    }
    solution = solve(position, patient=patient)
    assert solution.losing_replies == losing[solution.move] == max(losing.values())


def test_a_lapsed_quarto_plays_no_further_part():
    position = at("27be/0c5./9f../418.", "3").lapse()
    assert agrees(position, move_scores(position))


def test_the_score_so_far_decides_a_points_game():
    position = at("27be/0c5./9f../418.", "3", "points")
    values = [evaluate(replace(position, scores=scores)).value for scores in [(9.5, 0), (0, 9.5)]]
    assert values == ["win", "loss"]


@pytest.mark.parametrize("rules", ["squares", "anti", "points", "points-squares"])
def test_out_of_time_it_gives_a_legal_move_and_claims_nothing(rules):
    position = at("0.../..../..../....", "7", rules)
    solution = solve(position, seconds=0)
    assert solution.value == "unknown"
    assert solution.move in position.legal_moves()


@pytest.mark.parametrize("rules", ["squares", "points"])
def test_out_of_time_it_still_gives_nothing_away(rules):
    position = at("237./..../..../....", None, rules)
    gift = solve(position, seconds=0).move.give
    assert gift in (8, 9, 12, 13)


def test_a_search_that_is_cut_into_slices_gets_the_same_answers(monkeypatch):
    random = Random(3)
    positions = [quiet_position(7, rules, random) for rules in RULES.values()]
    with monkeypatch.context() as patch:
        patch.setattr(probe, "_SLICE_NODES", 400)
        sliced = [evaluate(position).least for position in positions]
    # Swapping light and dark changes no score, but makes the table's entries useless.
    for position, score in zip(positions, sliced, strict=True):
        board = tuple(held and (held - 1 ^ 1) + 1 for held in position.board)
        assert evaluate(replace(position, board=board, hand=position.hand ^ 1)).least == score


def test_threads_do_not_disturb_each_other():
    random = Random(4)
    positions = [quiet_position(8, rules, random) for rules in [*RULES.values()] * 3]
    with ThreadPoolExecutor(3) as pool:
        together = [solution.least for solution in pool.map(solve, positions)]
    assert together == [evaluate(position).least for position in positions]


def test_each_gift_is_rated_for_the_giver():
    position = at("2e9c/1.0./ba84/fd..")
    names = {1: "win", 0: "draw", -1: "loss"}
    expected = {m.give: names[(s > 0) - (s < 0)] for m, s in move_scores(position).items()}
    assert gift_values(position) == expected

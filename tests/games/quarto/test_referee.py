"""Wins, calls and points, under each rule set and in both modes."""

import random
from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import RULES
from tests.referee.play import DRAWN, TALL_ROW, Players, content, names, only

ROW = ["a4", "b4", "c4", "d4"]
# The short piece 0xc on d4, misread as the tall one that would win.
MISREAD = {"d4": ({"e": 0.97, "c": 0.03}, 0.5)}


def before_the_win(**settings):
    players = Players(**settings)
    players.play(*TALL_ROW[:-1])
    return players


def uncalled(**settings):
    players = before_the_win(strict=True, **settings)
    assert names(players.play(TALL_ROW[-1])) == ["placed"]
    return players


@pytest.mark.parametrize("rules", RULES)
def test_the_referee_agrees_with_the_engine_on_random_games(rules):
    chance = random.Random(rules)
    for _ in range(2):
        players, position = Players(rules=rules), Position(rules=RULES[rules])
        while not position.outcome():
            piece = chance.choice(position.spare_pieces())
            cell = chance.choice(position.empty_cells())
            assert not players.table.referee.over
            position = position.give(piece).place(cell)
            players.play(f"{QUARTO.cell_name(cell)}={piece:x}")
        assert players.table.referee.over
        assert players.table.referee.winner == position.outcome().winner
        assert players.table.positions()[-1].scores == position.scores


def test_a_quarto_is_announced_at_once_with_what_it_shares():
    won = only(before_the_win().play("d4=e"), "won")
    assert won == {"player": 1, "cells": ROW, "shared": ["tall"]}


def test_a_full_board_with_no_quarto_is_drawn():
    assert names(Players().play(*DRAWN))[-2:] == ["placed", "drawn"]


def test_a_call_settles_a_doubtful_quarto():
    players = before_the_win()
    players.photo("d4=e", reads=MISREAD)
    assert only(players.table.call(1), "won")["player"] == 1


def test_in_strict_mode_the_page_cannot_tell_a_live_quarto_from_none():
    live, none = uncalled(), before_the_win(strict=True)
    none.play("d4=c")
    states = [players.table.state() for players in (live, none)]
    different = {key for key in states[0] if states[0][key] != states[1][key]}
    assert different == {"board", "cells", "events", "details", "acts"}
    (*earlier, last), (*same, other) = (state["acts"] for state in states)
    assert earlier == same
    assert {key for key in last if last[key] != other[key]} <= {"piece", "board", "text", "message"}
    assert states[0]["details"] | {"left": None} == states[1]["details"] | {"left": None}
    assert live.table.referee.position.outcome() is None


def test_in_strict_mode_a_full_board_waits_whether_or_not_it_holds_a_quarto():
    players = Players(strict=True)
    assert set(names(players.play(*DRAWN))) == {"placed"}
    assert names(players.table.press("End the game")) == ["drawn"]


@pytest.mark.parametrize("caller", [1, None])
def test_the_maker_who_calls_wins(caller):
    events = uncalled().table.call(caller)
    assert names(events) == ["won"]
    assert only(events, "won")["player"] == 1


def test_the_opponent_can_claim_a_missed_call():
    events = uncalled().table.call(2)
    assert only(events, "missed_call") == {"player": 1, "cells": ROW}
    assert only(events, "won")["player"] == 2


def test_after_handing_a_piece_over_only_the_opponent_can_call():
    table = uncalled().table
    table.hand(content("1"))
    assert only(table.call(1), "unclear")["kind"] == "false_call"
    assert "Who called" in table.call(None)[0].message
    assert only(table.call(2), "won")["player"] == 2


def test_a_line_lapses_when_the_next_piece_is_placed():
    players = uncalled()
    events = players.play("b2=1")
    assert names(events) == ["placed", "missed_call", "lapsed"]
    assert only(events, "lapsed")["cells"] == ROW
    assert only(players.table.call(2), "unclear")["kind"] == "false_call"
    assert only(players.table.finish(), "ended")["winner"] is None


def test_an_uncalled_quarto_on_the_last_piece_is_a_draw_unless_someone_calls():
    called, ended = (Players("4a1e/fc5b/93d8/076.", strict=True) for _ in range(2))
    assert names(called.play("d1=2") + ended.play("d1=2")) == ["placed", "placed"]
    assert only(called.table.call(2), "won")["player"] == 2
    assert names(ended.table.finish()) == ["missed_call", "lapsed", "drawn", "ended"]


def test_under_anti_rules_either_call_makes_the_maker_lose():
    for caller in (1, 2):
        assert only(uncalled(rules="anti").table.call(caller), "won")["player"] == 2


def test_for_points_a_claimed_line_scores_for_the_caller_and_play_goes_on():
    players = uncalled(rules="points")
    assert only(players.table.call(2), "scored")["scores"] == [0, 1.5]
    assert names(players.play("b2=1")) == ["placed"]


def test_a_doubtful_quarto_is_asked_about_and_a_better_view_drops_it():
    players = before_the_win()
    events = players.photo("d4=c", reads=MISREAD)
    asked = {"options": ["Yes", "No"], "cells": ROW, "question": players.table.game.question.id}
    assert only(events, "question") == asked
    assert (
        events[-1].message
        == "Are the pieces in the row along the far edge (a4, b4, c4, d4) all tall?"
    )
    assert names(players.photo()) == ["corrected"]
    assert players.table.state()["question"] is None
    assert only(players.table.finish(), "ended")["winner"] is None


@pytest.mark.parametrize(("answer", "winner"), [("Yes", 1), ("No", None)])
def test_one_answer_settles_a_doubtful_quarto(answer, winner):
    players = before_the_win()
    players.photo("d4=e", reads=MISREAD)
    players.table.answer(answer)
    players.film(1, reads=MISREAD)
    assert (players.table.state()["winner"], players.table.state()["question"]) == (winner, None)


def test_an_unanswered_question_holds_up_nothing_but_the_result():
    players = before_the_win()
    players.photo("d4=c", reads=MISREAD)
    assert only(players.photo("b2=1", reads=MISREAD), "placed")["player"] == 2


def test_a_doubtful_quarto_is_never_a_fact_but_stands_as_a_guess_at_the_end():
    players = before_the_win()
    assert "won" not in names(players.film(60, "d4=e", reads=MISREAD))
    won, ended = players.table.finish()
    assert (won.fields["player"], won.fields["guessed"], ended.fields["guessed"]) == (1, True, True)
    assert won.message.startswith("My best guess")


def test_a_piece_is_named_by_elimination():
    players = Players()
    players.play("a4=2", "b4=7", "a1=c", "c4=b")
    events = players.photo("d4=e", reads={"d4": ({"e": 0.5, "c": 0.5}, 1.0)})
    assert only(events, "placed")["piece"] == "e"


def test_in_strict_mode_no_question_gives_a_doubtful_line_away_before_a_call():
    players = before_the_win(strict=True)
    even = {"d4": ({"e": 0.5, "c": 0.5}, 1.0)}
    assert names(players.photo("d4=e", reads=even)) == ["placed"]
    assert names(players.table.call(1))[-1] == "question"
    assert only(players.table.answer("Yes"), "won")["player"] == 1


def test_a_call_made_with_the_hand_still_on_the_piece_counts():
    players = before_the_win(strict=True)
    players.table.wait(9, 1.0)
    assert not players.table.call(1)
    assert names(players.film(0.5, "d4=e")) == ["placed", "won"]


def test_placing_another_piece_than_the_one_handed_over_is_a_fault():
    players = before_the_win()
    players.table.hand(content("1"))
    assert only(players.film(1, "d4=e"), "illegal") == {"kind": "wrong_piece", "cells": ["d4"]}
    assert names(players.film(1, "d4=1")) == ["restored", "placed"]


def test_the_piece_handed_over_names_one_that_is_hard_to_see():
    players = before_the_win()
    players.table.hand(content("e"))
    assert names(players.film(1, "d4=e", reads={"d4": ({"c": 0.6, "e": 0.4}, 0.5)}))[0] == "placed"
    assert players.accepted.startswith("27be")


@pytest.mark.parametrize(
    ("arrived", "still_there", "event"),
    [(True, True, "illegal"), (True, False, "placed"), (False, True, "placed")],
)
def test_a_piece_binds_only_if_it_was_seen_set_apart_and_still_stands_there(
    arrived, still_there, event
):
    players = Players()
    apart = replace(players.reading(), handed=content("1"), taken=np.zeros(17) if arrived else None)
    assert only(players.table.see(apart, 1), "handed") == {"player": 1, "piece": "1"}
    players.change("b2=9")
    placed = replace(
        players.reading(before=QUARTO.empty_board), handed=apart.handed if still_there else None
    )
    assert names(players.table.see(placed, 2)) == [event]


def test_a_piece_misread_as_it_was_set_apart_makes_no_false_quarto_later():
    players, short = Players(), {"c4": ({"c": 0.95, "e": 0.05}, 1.0)}
    players.play("a4=2", "b4=7", "a1=1")
    apart = replace(players.reading(), handed=content("e"), taken=np.zeros(17))
    players.table.see(apart, 4)
    players.change("c4=c")
    players.filmed = list(players.board)
    players.table.see(replace(players.reading(reads=short), handed=apart.handed), 5)
    said = [e for move in ("b1=4", "c2=9", "d4=b") for e in players.film(1, move, reads=short)]
    assert "won" not in names(said)
    assert "tall" in str(players.table.question.message)

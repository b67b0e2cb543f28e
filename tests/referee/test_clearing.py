"""A board that is cleared, at once or by handfuls, begins the next game or round."""

from random import Random

import numpy as np
import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import TALL_ROW, moves, names, only
from training.films.scripts import script_for
from training.films.scripts.quadroplace_rounds import opening, random_turns


def next_game(camera, first_moves):
    return camera.lift() + camera.show() + camera.show() + camera.play(first_moves)


@both_ways
@pytest.mark.parametrize(
    ("game", "played", "unseen", "then"),
    [
        ("uno-quatro", "b1=r2 c1=r5 d1=r0", ("e1", "r1"), "b1=r2 c1=r5"),
        ("uno-quatro", "b1=r2 c1=r5 d1=r0", ("e1", "b0"), "b1=r2 c1=r5"),
        ("quadroplace", "c4=x e5=o d3=x", ("f2", "o"), "c4=x e5=o"),
        ("quarto", "a4=2 b4=7 c4=b", ("d4", "e"), "a4=2 b3=5"),
        ("quarto", "a4=2 b4=7 c4=b", ("a1", "0"), "a4=2 b3=5"),
    ],
)
def test_a_piece_that_only_a_person_saw_is_cleared_with_the_rest(game, played, unseen, then, video):
    camera = Camera(game, video=video)
    camera.play(played)
    camera.correct(*unseen)
    said = next_game(camera, then)
    assert [name for name in names(said) if name != "unclear"] == [
        *("ended", "started", "placed", "placed")
    ]
    assert moves(said) == [(n, *move.split("=")) for n, move in enumerate(then.split(), 1)]


@both_ways
@pytest.mark.parametrize("played", ["a1=r2 c1=y5 e1=b3s", "a1=r2 a2=r5 b1=r0 d1=g3 f1=b3s"])
def test_a_tray_that_is_emptied_while_a_swap_is_awaited_begins_a_new_game(played, video):
    camera = Camera("uno-quatro", video=video)
    camera.play(played)
    said = next_game(camera, "b1=r2 c1=r5")
    assert names(said)[-4:] == ["ended", "started", "placed", "placed"]


@pytest.mark.parametrize("seed", range(6))
def test_a_finished_round_that_is_cleared_by_handfuls_is_followed_by_the_next(seed):
    camera, position = Camera("quadroplace", video=bool(seed % 2)), opening(seed)
    for move in random_turns(seed):
        position = position.play(move)
        camera.board = list(position.board)
        camera.show()
    scores, said, chance = camera.table.state()["details"]["scores"], [], Random(seed)
    while filled := np.flatnonzero(camera.board).tolist():
        said += camera.lift(chance.sample(filled, min(len(filled), chance.randint(3, 9))))
    assert names(said + camera.show()) == ["round_started"]
    assert camera.table.state()["details"]["scores"] == scores != [0, 0]
    starter = "ox"[seed % 2]
    assert only(camera.show(f"c3={starter}"), "placed")["player"] == 2


@both_ways
@pytest.mark.parametrize("order", ["d4 c4 b4 a4", "a4 d4 b4 c4", ""])
@pytest.mark.parametrize("chance", [0.2, 0.5, 0.8])
def test_clearing_over_an_open_question_blames_nobody_wrongly_for_a_missed_call(
    chance, order, video
):
    camera, faint = (
        Camera("quarto", video=video, strict=True),
        {"a1": {".": 1 - chance, "0": chance}},
    )
    camera.play("a4=2 b4=7 c4=b")
    camera.show("a1=0", reads=faint, changed=None)
    camera.show("d4=e", reads=faint)
    for where in order.split():
        camera.show(f"{where}=.", reads=faint)
    next_game(camera, "b2=3")
    missed = only(camera.said, "missed_call")
    assert missed["player"] == 1 or missed.get("guessed")


@both_ways
@pytest.mark.parametrize("order", ["d4 c4 a1 b4 a4", "a4 d4 b4 c4", ""])
def test_a_missed_call_that_is_in_no_doubt_is_a_fact_in_any_order_of_clearing(order, video):
    camera = Camera("quarto", video=video, strict=True)
    camera.play(" ".join([*TALL_ROW, *(f"{where}=." for where in order.split())]))
    next_game(camera, "b2=3")
    assert only(camera.said, "missed_call") == {"player": 1, "cells": ["a4", "b4", "c4", "d4"]}


def test_a_long_game_whose_arms_kept_to_their_sides_is_followed_by_the_next():
    """All that evidence for the old game must not count against a new one."""
    script, camera = script_for("uno-quatro", 20_004), Camera("uno-quatro", video=True)
    for player, board in script.moves:
        camera.board = list(board)
        camera.show(side=player * np.pi)
    assert "won" in names(camera.said)
    assert names(next_game(camera, "b1=r2"))[-3:] == ["ended", "started", "placed"]

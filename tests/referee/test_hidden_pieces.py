"""A piece that is placed wholly behind others, as a low camera sees the board."""

import numpy as np
import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import content, moves, names, only

# The reader takes a cell that it cannot see for empty, as most are.
BEHIND = {
    "reads": {"a1": {".": 0.9, **dict.fromkeys("0123456789abcdef", 0.1 / 16)}},
    "hidden": ["a1"],
}


def gone(piece):
    return 0.9 * (np.arange(17) == content(piece))


def after_three_moves(video):
    camera = Camera("quarto", video=video)
    for move in ("a4=2", "b4=7", "c4=b"):
        camera.show(move, taken=gone(move[-1]), **BEHIND)
    assert "question" not in names(camera.said)
    return camera


@both_ways
def test_a_spare_that_has_gone_with_no_piece_to_show_for_it_is_asked_about_at_once(video):
    camera = after_three_moves(video)
    assert only(camera.show("a1=0", taken=gone("0"), **BEHIND), "question")["cells"] == ["a1"]
    assert moves(camera.table.answer("Yes")) == [(2, "a1", "0")]
    assert only(camera.show("d4=e", taken=gone("e"), **BEHIND), "won")["player"] == 1


def test_so_is_a_spare_that_was_handed_over_before_the_visit():
    camera = after_three_moves(video=True)
    assert not camera.show(taken=gone("0"), hand=False, **BEHIND)
    assert only(camera.show("a1=0", side=0.0, **BEHIND), "question")["cells"] == ["a1"]


@both_ways
def test_unanswered_the_next_spare_and_piece_put_it_on_the_hidden_cell(video):
    camera = after_three_moves(video)
    camera.show("a1=0", taken=gone("0"), **BEHIND)
    camera.show("d4=e", taken=gone("e"), **BEHIND)
    assert moves(camera.said)[3:] == [(2, "a1", "0"), (1, "d4", "e")]
    assert only(camera.table.finish(), "ended")["winner"] == 1


@pytest.mark.parametrize("how", [{}, {"hand": False, **BEHIND}], ids=["in view", "no hand"])
def test_a_spare_that_is_only_handed_over_is_no_move(how):
    assert not after_three_moves(video=True).show(taken=gone("0"), **how)

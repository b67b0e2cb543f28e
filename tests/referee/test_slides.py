"""A piece that is slid to another cell, and a board that is turned under it."""

import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import names, only


@both_ways
@pytest.mark.parametrize(
    ("played", "slide"),
    [
        ("b3=5", ("b3=.", "c3=5")),  # A quarter turn of the board would look the same.
        ("a4=2 b3=5", ("b3=.", "c3=5")),
        ("a4=2 b3=5 d2=8 b1=f", ("b1=.", "c1=f")),
    ],
)
def test_sliding_the_newest_piece_to_the_next_cell_is_a_fault(played, slide, video):
    camera = Camera("quarto", video=video)
    camera.play(played)
    cells = [change[:2] for change in slide]
    assert only(camera.show(*slide), "illegal") == {"kind": "moved", "cells": cells}
    assert names(camera.show(f"{cells[1]}=.", played.split()[-1])) == ["restored"]


@both_ways
def test_a_board_with_one_piece_may_be_turned_by_hand(video):
    """No hand puts a board back exactly where it lay."""
    camera = Camera("quarto", video=video)
    camera.show("b3=5")
    assert not camera.show("b3=.", "c3=5", slipped=0.04, drift=0.04)

import math
from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.rules import LINES, SQUARES
from foureyes.games.registry import GAMES
from foureyes.referee.announcing.places import Places, seen_from
from tests.referee.play import Players, cell

FACING = {"Ann": math.pi, "Bob": 0.0}


def at(places, name):
    return str(places.at([places.grid.parse_cell(name)]))


def test_with_nobody_known_places_are_as_in_the_picture():
    places = Places(QUARTO)
    assert at(places, "a1") == "in the near left corner"
    assert at(places, "c4") == "on the far edge, beside the far right corner"
    assert at(places, "b3") == "in the middle, towards the far left corner"
    assert at(Places.turned(QUARTO, 2), "a1") == "in the far left corner"
    assert at(Places.turned(QUARTO, 7), "a1") == "in the near corner"


def test_places_are_told_from_whoever_sits_nearest():
    # Ann is on the left of the picture and faces right, so its near side is on her right.
    places = Places(QUARTO, people=FACING)
    assert at(places, "a1") == "in the corner on Ann's right"
    assert at(places, "d1") == "in the corner on Bob's left"
    assert at(places, "a3") == "on the edge nearest Ann, beside the corner on Ann's left"
    assert at(replace(Places.turned(QUARTO, 1), people=FACING), "a1") == "in the corner nearest Ann"


def test_a_big_board_and_a_tray_are_counted_from_their_edges():
    board, tray = Places(GAMES.grid("quadroplace")), Places(GAMES.grid("uno-quatro"))
    assert at(board, "f2") == "in row 2 from the near edge, cell 3 from the right edge"
    assert at(tray, "c2") == "in column 3 from the left, row 2"


@pytest.mark.parametrize("people", [{}, {"Ann": 2.0}, FACING, {"Ann": 0.4, "Bob": 1.5}])
def test_no_two_cells_or_lines_have_the_same_words(each_game, people):
    grid = each_game.grid
    for eighths in range(8):
        places = replace(Places.turned(grid, eighths), people=people)
        assert len({str(places.at([each])) for each in range(grid.size)}) == grid.size
        assert not any(
            "Ann" in str(said) and "Bob" in str(said)
            for said in map(places.at, zip(range(grid.size)))
        )
        if grid == QUARTO:
            assert len({places.group(group.cells) for group in LINES + SQUARES} - {None}) == 19


def test_the_view_is_read_from_the_corners_through_perspective():
    diamond = [(320, 100), (520, 200), (320, 340), (120, 200)]
    places = seen_from(QUARTO, QUARTO.turns()[0], diamond)
    assert (places.turn, at(places, "a4"), at(places, "a1")) == (
        1,
        "in the far corner",
        "in the left corner",
    )


def test_the_words_turn_with_the_board_and_the_cell_keeps_its_name():
    players = Players()
    players.play("a1=2", "b1=7", "b3=4")
    (said,) = players.photo("d4=9", quarters=2)
    assert said.message.endswith("in the near left corner (d4).")
    state = players.table.state()
    assert (state["eighths"], np.argmin(state["turn"])) == (4, cell("d1"))

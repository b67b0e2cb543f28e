"""Views of a tray that show only part of what happened, or less than a tile says."""

import pytest

from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from tests.engine.uno_quatro.trays import board
from tests.games.uno_quatro.test_referee import Game
from tests.referee.sight import photo_of


def past_a_hand(game, rows, *hidden):
    cells = [UNO_QUATRO.parse_cell(cell) for cell in hidden]
    seen = photo_of(UNO_QUATRO, board(rows), before=game.before, hidden=cells, hand=True)
    game.before = [
        was if cell in cells else now
        for cell, (was, now) in enumerate(zip(game.before, board(rows), strict=True))
    ]
    game.said += game.table.see(seen, len(game.said), photo=True)


def disc(colour):
    return {f"{colour}{number}": 0.1 for number in range(10)}


def test_a_swap_and_the_next_move_that_a_hand_shows_in_parts_are_told_whole():
    game = Game("g3/g2 g4 . . . . b0/g1 b3 . . . . y3")
    swapped = "y5s . . . . . g3/b0 g4 . . . . g2/y3 b3 . . . . g1"
    past_a_hand(game, swapped.replace("y5s", "b5s"), "a2", "a3")
    past_a_hand(game, swapped.replace("y5s", "b5s"), "g3")
    game.show("b5s r0 . . . . g3/b0 g4 . . . . g2/y3 b3 . . . . g1")
    told = [said.name for said in game.said if said.name != "unclear"]
    assert told == ["started", "placed", "swapped", "placed"]


@pytest.mark.parametrize(("chance", "named"), [(0.7, "r3"), (0.9999, "r8")])
def test_a_number_that_the_box_lacks_must_be_clearly_read(chance, named):
    game = Game("")
    game.show("r8", a1={"r8": chance, "r3": 1 - chance})
    assert game.fields("placed", "piece") == (named,)


def test_plain_discs_of_two_colours_make_no_line_by_number():
    game, discs = Game(""), {}
    for count, (cell, colour) in enumerate(zip(["a1", "b1", "c1", "d1"], "ryry", strict=True), 1):
        discs[cell] = disc(colour)
        game.show(" ".join(["r0", "y0", "r0", "y0"][:count]), **discs)
    game.finish()
    assert [said.name for said in game.said if said.name in ("placed", "won")] == ["placed"] * 4


def test_plain_discs_of_one_colour_win_by_it():
    game, discs = Game(""), {}
    for count, cell in enumerate(["a1", "b1", "c1", "d1"], 1):
        discs[cell] = disc("r")
        game.show(" ".join(["r0"] * count), **discs)
    assert game.fields("won", "shared") == (["red"],)


def test_a_push_tile_that_stands_on_a_column_does_not_push_itself_again_and_again():
    game = Game("g1/r1")
    game.show("g3p/g1/r1")
    assert game.show("g3p/g1") == ["placed", "pushed"]
    assert game.show("g3p/g1") == []

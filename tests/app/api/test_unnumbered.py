"""Plain discs in a tray, as in Connect Four."""

from pathlib import Path

import pytest

import foureyes
from foureyes.engine.uno_quatro.game import UnoQuatro
from foureyes.engine.uno_quatro.grid import UNO_QUATRO

PICTURES = Path(__file__).parents[3] / "fixtures/pictures"
GAME = UnoQuatro(UNO_QUATRO)


def bottom_rows(*rows):
    return (0,) * (42 - 7 * len(rows)) + tuple(
        map(UNO_QUATRO.contents.index, " ".join(rows).split())
    )


def test_plain_discs_are_listed_sure_of_their_colour_and_win_by_it_alone():
    verdict = foureyes.read(PICTURES / "tray-discs.jpg")
    assert " ".join(sorted(verdict.unnumbered)) == "a1 a2 b1 b2 c1 c2 d1 e1 f1 g1"
    assert verdict.wins == [foureyes.WinningGroup(["a1", "b1", "c1", "d1"], ["blue"])]
    assert verdict.problems == []
    # The blue discs are so like the purple frame that one with none above it stays in doubt.
    assert set(verdict.unsure) <= {"d1", "f1"}
    assert sum(map(bool, GAME.parse_board(verdict.board))) == 10


def test_printed_tiles_are_not_listed():
    assert foureyes.read(PICTURES / "uno-quatro.jpg").unnumbered == []


def test_the_terminal_shows_a_plain_disc_by_its_colour(run):
    out = run("read", PICTURES / "tray-discs.jpg").out
    assert "2  y    y    y    .    .    .    .\n" in out
    assert "No number shows on a1, a2," in out


@pytest.mark.parametrize(
    ("row", "plain", "shared"),
    [
        ("r0 y0 g0 b0", [], [("0",)]),
        ("r0 y0 g0 b0", ["a1"], []),
        ("r0 y0 g0 b0", ["e1"], [("0",)]),
        ("r0 r0 r0 r0", ["c1"], [("red",)]),
    ],
)
def test_no_line_wins_by_number_through_a_plain_disc(row, plain, shared):
    game = GAME.without_numbers([UNO_QUATRO.parse_cell(cell) for cell in plain])
    assert [win.shared for win in game.wins(bottom_rows(f"{row} y1 . ."), "standard")] == shared


def test_a_floating_disc_is_named_by_its_colour():
    board = bottom_rows("r0 . . . . . .", ". . . . . . .")
    assert [*map(str, GAME.without_numbers([28]).problems(board, "standard"))] == [
        "the red tile at a2 is floating: a1 under it is empty"
    ]

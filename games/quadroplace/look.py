"""How QuadroPlace is drawn: as the printed board, with its targets and their points."""

from foureyes.engine.grid import Grid
from foureyes.engine.quadroplace.patterns import TARGETS
from foureyes.games.shapes import CELL, Box, Ellipse, Label, Paint, Shape, corner_of, slab

_PAPER = "#f7f2e6"
_COUNTERS = {"x": Paint("#24211c", "#6a6357", 1.5), "o": Paint("#ffd45e", "#8a6a14", 1.5)}


def board(grid: Grid) -> list[Shape]:
    shapes: list[Shape] = [slab(grid, Paint(_PAPER))]
    for cell in range(grid.size):
        shapes.append(Box(corner_of(grid, cell), (CELL, CELL), Paint(None, "#c9c0ad")))
    for target in TARGETS:
        middle = corner_of(grid, target.cells[-1])
        shapes += [
            Box(
                corner_of(grid, target.cells[0]), (2 * CELL, 2 * CELL), Paint(None, "#3b362e", 2.4)
            ),
            Ellipse(middle, (9, 9), Paint(_PAPER)),
            Label(middle, str(target.points), 13, "#6a6357"),
        ]
    return shapes


def piece(notation: str) -> list[Shape]:
    return [Ellipse((24, 24), (radius, radius), _COUNTERS[notation]) for radius in (18, 10.5)]


def outline(paint: Paint) -> Shape:
    return Ellipse((24, 24), (21.5, 21.5), paint)

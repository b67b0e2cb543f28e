"""The shapes from which each game's `look.py` draws its board and pieces.

A cell is `CELL` units wide, and y runs downwards. Colours are as in CSS: "#rrggbb".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from foureyes.engine.grid import Grid

CELL = 48

Point = tuple[float, float]


@dataclass(frozen=True)
class Paint:
    fill: str | None = None
    stroke: str | None = None
    width: float = 1.0
    """Of the stroke, which is centred on the outline."""


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    paint: Paint


@dataclass(frozen=True)
class Ellipse:
    centre: Point
    radii: Point
    paint: Paint


@dataclass(frozen=True)
class Box:
    corner: Point
    """The top left."""
    size: Point
    paint: Paint
    radius: float = 0.0
    """Of its corners."""


@dataclass(frozen=True)
class Label:
    centre: Point
    text: str
    size: float
    colour: str


Shape = Polygon | Ellipse | Box | Label


class Look(Protocol):
    """A game's `look.py`."""

    def board(self, grid: Grid) -> Sequence[Shape]:
        """The empty board. Its first cell begins at (0, 0), and its rim may reach 6 beyond."""

    def piece(self, notation: str) -> Sequence[Shape]:
        """Within one cell that begins at (0, 0)."""

    def outline(self, paint: Paint) -> Shape:
        """Round that cell, to point it out."""


def corner_of(grid: Grid, cell: int) -> Point:
    """The top left of a cell."""
    row, column = divmod(cell, grid.columns)
    return column * CELL, row * CELL


def slab(grid: Grid, paint: Paint) -> Box:
    """Under all the cells, with a rim."""
    return Box((-5, -5), (grid.columns * CELL + 10, grid.rows * CELL + 10), paint, 9)

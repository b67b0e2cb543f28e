"""Words for a real board, which has no letters on it: "in the corner nearest Ann"."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from foureyes.engine.grid import Grid
from foureyes.engine.wording import Text, listed, marked, phrase

_EIGHTH = math.tau / 8
# Each is in eighths of a turn round the board, to the left from whoever is looking.
_CORNERS = (
    marked("the near corner"),
    marked("the near left corner"),
    marked("the left corner"),
    marked("the far left corner"),
    marked("the far corner"),
    marked("the far right corner"),
    marked("the right corner"),
    marked("the near right corner"),
)
_EDGES = (
    marked("the near edge"),
    marked("the near left edge"),
    marked("the left edge"),
    marked("the far left edge"),
    marked("the far edge"),
    marked("the far right edge"),
    marked("the right edge"),
    marked("the near right edge"),
)
_THEIR_CORNERS = (
    marked("the corner nearest {person}"),
    *[marked("the corner on {person}'s left")] * 2,
    marked("the far left corner from {person}"),
    marked("the corner furthest from {person}"),
    marked("the far right corner from {person}"),
    *[marked("the corner on {person}'s right")] * 2,
)
_THEIR_EDGES = (
    marked("the edge nearest {person}"),
    *[marked("the edge on {person}'s left")] * 2,
    marked("the far left edge from {person}"),
    marked("the edge furthest from {person}"),
    marked("the far right edge from {person}"),
    *[marked("the edge on {person}'s right")] * 2,
)
# A longer list cannot be followed by ear.
_MOST_NAMED = 2


@dataclass(frozen=True)
class Places:
    """Directions are complex numbers, with x to the right and y downwards."""

    grid: Grid
    across: complex = 1
    """In the picture: along a row of the game's board, from column a."""
    down: complex = 1j
    """And along a column, towards row 1."""
    people: Mapping[str, float] = field(default_factory=dict)
    """By name: the direction in the picture, in radians, in which each is known to sit."""

    @classmethod
    def turned(cls, grid: Grid, eighths: int) -> "Places":
        """As in a diagram that is turned so far, clockwise."""
        across = cmath.rect(1, eighths % 8 * _EIGHTH)
        return cls(grid, across, across * 1j)

    @property
    def turn(self) -> int:
        """In eighths, clockwise: how the camera sees the board turned."""
        return 0 if self.grid.upright else (2 - self._eighths(1j)) % 8

    def at(self, cells: Sequence[int]) -> Text:
        if group := self.group(cells):
            return phrase("in {group}", group=group)
        if len(cells) > _MOST_NAMED:
            return phrase("on the marked cells")
        return listed(map(self._cell, cells))

    def column(self, column: int) -> Text:
        return phrase("column {number} from the left", number=column + 1)

    def group(self, cells: Sequence[int]) -> Text | None:
        """A whole row or diagonal of a flat board, or a 2x2 block at a place that has a name."""
        spots, side = [self._spot(cell) for cell in cells], self.grid.columns
        if self.grid.upright or len(spots) < 4:
            return None
        middle = sum(spots) / len(spots)
        if middle and len(self.people) > 1:
            return self._for_the_nearest(middle).group(cells)
        near = max(spots, key=lambda spot: -self._seen(spot)[1])
        if all(abs(spot - middle) < 1 for spot in spots):
            if not middle:
                return phrase("the central block")
            if abs(middle.real) == abs(middle.imag):
                if abs(middle.real) == side / 2 - 1:
                    return phrase("the block in {corner}", corner=self._corner(middle))
                return phrase("the inner block towards {corner}", corner=self._corner(middle))
            edge = self._edge(max(complex(middle.real), complex(0, middle.imag), key=abs))
            if not (middle.real and middle.imag):
                return phrase("the middle block along {edge}", edge=edge)
            return phrase(
                "the block along {edge}, next to {corner}", edge=edge, corner=self._corner(middle)
            )
        elif len(spots) == side and not middle:
            return phrase("the diagonal from {corner}", corner=self._corner(near))
        elif len(spots) == side and 1 in map(len, _axes(spots)):
            if (depth := self._depth(abs(middle))) == 1:
                return phrase("the row along {edge}", edge=self._edge(middle))
            return phrase("row {number} from {edge}", number=depth, edge=self._edge(middle))
        return None

    def _cell(self, cell: int) -> Text:
        if self.grid.upright:
            row, column = divmod(cell, self.grid.columns)
            level = self.grid.rows - row
            return phrase("in {column}, row {level}", column=self.column(column), level=level)
        spot = self._spot(cell)
        if len(self.people) > 1:
            return self._for_the_nearest(spot)._cell(cell)
        # From the nearer edge first.
        axes = sorted((complex(0, spot.imag), complex(spot.real)), key=abs, reverse=True)
        depths, corner = [self._depth(abs(axis)) for axis in axes], self._corner(spot)
        if depths == [1, 1]:
            return phrase("in {corner}", corner=corner)
        if depths == [1, 2]:
            return phrase("on {edge}, beside {corner}", edge=self._edge(axes[0]), corner=corner)
        if abs(spot) < 1:
            return phrase("in the middle, towards {corner}", corner=corner)
        return phrase(
            "in row {row} from {edge}, cell {cell} from {other}",
            row=depths[0],
            edge=self._edge(axes[0]),
            cell=depths[1],
            other=self._edge(axes[1]),
        )

    def _for_the_nearest(self, spot: complex) -> "Places":
        """One place is told from one person's side, or left and right would mean two things."""
        person = self._seen(spot)[2]
        return replace(self, people={person: self.people[person]})

    def _spot(self, cell: int) -> complex:
        """On the board, in cells from its middle."""
        row, column = divmod(cell, self.grid.columns)
        return complex(column - (self.grid.columns - 1) / 2, row - (self.grid.rows - 1) / 2)

    def _depth(self, from_the_middle: float) -> int:
        return round((self.grid.columns + 1) / 2 - from_the_middle)

    def _corner(self, spot: complex) -> Text:
        corner = complex(math.copysign(1, spot.real), math.copysign(1, spot.imag))
        return self._named(corner, _CORNERS, _THEIR_CORNERS)

    def _edge(self, spot: complex) -> Text:
        return self._named(spot, _EDGES, _THEIR_EDGES)

    def _named(self, spot: complex, pictured: Sequence[str], theirs: Sequence[str]) -> Text:
        eighths, _, person = self._seen(spot)
        return phrase(theirs[eighths], person=person) if person else phrase(pictured[eighths])

    def _seen(self, spot: complex) -> tuple[int, int, str]:
        """By whoever sits nearest, or else by the camera: eighths to the left, and either way."""
        viewers = {name: cmath.rect(1, side) for name, side in self.people.items()} or {"": 1j}
        bearing, views = round(cmath.phase(spot) / _EIGHTH), []
        for name, direction in viewers.items():
            eighths = (bearing - self._eighths(direction)) % 8
            views.append((eighths, min(eighths, 8 - eighths), name))
        return min(views, key=lambda view: view[1])

    def _eighths(self, pictured: complex) -> int:
        """A direction in the picture, as one on the board."""
        x, y = (pictured.conjugate() * self.down).imag, (self.across.conjugate() * pictured).imag
        handed = math.copysign(1, (self.across.conjugate() * self.down).imag)
        return round(cmath.phase(handed * complex(x, y)) / _EIGHTH)


def _axes(spots: Sequence[complex]) -> tuple[set[float], set[float]]:
    return {spot.real for spot in spots}, {spot.imag for spot in spots}


def seen_from(grid: Grid, turn: Sequence[int], corners: Sequence[Sequence[float]] | None) -> Places:
    """`corners` are a reading's, and `turn` gives its cell for each of the game's."""
    last, columns = grid.size - 1, grid.columns
    cells = (0, columns - 1, last, last - columns + 1)
    points = [0, 1, 1 + 1j, 1j] if corners is None else [complex(x, y) for x, y in corners]
    a, b, c, d = (points[cells.index(turn[cell])] for cell in cells)
    return Places(grid, b - a + c - d, d - a + c - b)

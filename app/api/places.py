"""Where the cells and the spare pieces are, in a picture and on the board, as a robot needs it.

Board coordinates are in cells and follow the cells' names: a1 is (0, 0), and c2 is (2, 1).
"""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foureyes.calibration.lens import SeenPose
from foureyes.calibration.pose import Points, cell_centres, transform
from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board
from foureyes.vision.reading.view import View

Point = tuple[float, float]


@dataclass(frozen=True)
class Spare:
    """A Quarto piece that stands beside the board."""

    piece: str | None
    """In notation. None if it cannot be named for sure."""
    centre: Point
    """The middle of its foot, in pixels of the full upright picture."""
    point: Point
    """Where the line of sight to its foot meets the board's plane, in board coordinates."""


class Places:
    """The geometry of one view.

    `scale` is the pixels of the full picture to one of the view's. `turn[cell]` is the cell of the
    view that shows that cell of the game, if the board has been turned since the game began.
    """

    def __init__(self, view: View, scale: float, turn: Sequence[int] | None = None) -> None:
        self._pose, self._grid, self._scale = view.pose, view.reading.grid, scale
        rows, columns = self._grid.rows, self._grid.columns
        self._nodes = cell_centres(rows, columns)[slice(None) if turn is None else list(turn)]
        a1 = self._grid.size - columns
        origin, b1, a2 = self._nodes[[a1, a1 + 1, a1 - columns]]
        self._to_pose = np.vstack([np.column_stack([b1 - origin, a2 - origin, origin]), [0, 0, 1]])

    @property
    def centres(self) -> dict[str, Point]:
        pixels = self._to_full(self._pose.project(self._nodes)).round(1).tolist()
        return {self._grid.cell_name(cell): (x, y) for cell, (x, y) in enumerate(pixels)}

    def to_picture(self, x: float, y: float, height: float = 0) -> Point:
        _check_numbers(x, y, height)
        point = np.append(transform(self._to_pose, (x, y)), height)
        return _point(self._to_full(self._pose.project(point)))

    def to_board(self, x: float, y: float, height: float = 0) -> Point:
        _check_numbers(x, y, height)
        pose, pixel = self._pose, (np.array([[x, y]], float) + 0.5) / self._scale - 0.5
        if isinstance(pose, SeenPose):
            pixel, pose = pose.optics.to_straight(pixel), pose.straight
        across, down, up, origin = pose.projection.T
        plane = np.column_stack([across, down, origin + height * up]) @ self._to_pose
        return _point(transform(np.linalg.inv(plane), pixel[0]))

    def spares(self, view: View, board: Board) -> list[Spare]:
        """Those of a view of the same picture, from left to right. None is a piece on `board`."""
        found = []
        for point, content in view.spares.named(board) if view.spares else ():
            centre = _point(self._to_full(view.pose.project(point[None])[0]).round(1))
            piece = None if content is None else self._grid.contents[content]
            found.append(Spare(piece, centre, _point(np.round(self.to_board(*centre), 3))))
        return sorted(found, key=lambda spare: spare.centre)

    def _to_full(self, pixels: Points) -> Points:
        return (pixels + 0.5) * self._scale - 0.5


def _point(values: Points) -> Point:
    x, y = values.tolist()
    return x, y


def _check_numbers(*values: object) -> None:
    for value in values:
        if not (isinstance(value, numbers.Real) and math.isfinite(value)):
            raise InputError(f"a coordinate must be a number, not {value!r}")

"""Finds the pieces that stand on the table round a board."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foureyes.calibration.pose import BoardPose, Points, cell_centres, transform
from foureyes.engine.grid import Board
from foureyes.models.loader import load
from foureyes.vision.reading.cells import Cells, read_cells
from foureyes.vision.reading.networks import (
    FINDER_STRIDE,
    SPARE_CELL_PIXELS,
    SPARE_FINDER,
    CellNetwork,
)
from foureyes.vision.sources.frames import Image

# In cells from the middle of the board: how far away a spare is looked for.
_REACH = 6.5
CLEAR = 0.75
"""The chance of one particular piece from which a spare is read clearly."""
ALONE = 1.5
"""In cells: a piece that is set apart stands at least this far from the next."""
# The odds that a piece which was read on the board is not there, and so may be a spare.
_BOARD_MISREAD = 0.05
# A lower peak is no piece. The comparer was trained on what passes this.
_LEAST_HEAT = 0.1


@dataclass(frozen=True, eq=False)
class Spares:
    """Each array has a row for each thing that may be a piece."""

    points: Points
    """Shape (n, 2): where the line of sight to its foot meets the plane of the board."""
    chances: Points
    """Shape (n, contents - 1): that it is each piece of the set. A mug is none of them."""

    def named(self, board: Board) -> list[tuple[Points, int | None]]:
        """The point of each that is a piece, and its content if that is clear.

        The set has each piece once, so a spare is none of those on the board.
        """
        there, contents = self.chances.sum(axis=1), np.arange(self.chances.shape[1]) + 1
        chances = self.chances * np.where(np.isin(contents, board), _BOARD_MISREAD, 1)
        chances *= (there / (chances.sum(axis=1) + 1e-12))[:, None]
        best = contents[chances.argmax(axis=1)]
        clear = (chances.max(axis=1) > CLEAR) & ~np.isin(best, board)
        clear &= (best[:, None] == best[clear]).sum(axis=1) == 1
        return [
            (self.points[row], int(best[row]) if clear[row] else None)
            for row in np.argsort(-there - clear)[: len(contents) - np.count_nonzero(board)]
            if there[row] > 0.5
        ]

    def handed(self, board: Board) -> int | None:
        """The content of the only piece that stands alone, if there is one and it is clear."""
        pieces = self.named(board)
        points = np.reshape([point for point, _ in pieces], (-1, 2))
        gaps = np.linalg.norm(points[:, None] - self.points, axis=2)
        company = ((gaps > 0) & (gaps < ALONE)) @ self.chances.sum(axis=1)
        alone = np.flatnonzero(company < 1 - CLEAR)
        return pieces[alone[0]][1] if len(alone) == 1 else None

    def set_apart(self, board: Board) -> list[tuple[int, int]]:
        """The row and the content of each that is clear, stands alone, and is not on the board."""
        near = np.linalg.norm(self.points[:, None] - self.points, axis=2) < ALONE
        company = (near & ~np.eye(len(near), dtype=bool)) @ self.chances.sum(axis=1)
        rows, pieces = np.nonzero((self.chances > CLEAR) & (company < 1 - CLEAR)[:, None])
        pairs = zip(rows.tolist(), (pieces + 1).tolist(), strict=True)
        return [(row, content) for row, content in pairs if content not in board]


def read_spares(image: Image, pose: BoardPose, network: CellNetwork) -> tuple[Points, Cells] | None:
    """`Spares.points`, and the reader's opinion of what stands there. None if nothing does."""
    points, heat = _feet(image, pose)
    if not len(points):
        return None
    return points, replace(read_cells(image, pose, network, points), marked=heat)


def searched_box(pose: BoardPose) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """In picture pixels: the top left and bottom right of where spares are looked for."""
    middle, size = pose.project(pose.middle), np.array(pose.picture_size)
    # Pieces rise above their feet, so a low camera needs more than the table's squashed depth.
    reach = _REACH * pose.cell_pixels
    ground = pose.project(pose.middle + (cell_centres(3, 3) - 1) * _REACH / 2) - middle
    reach = np.minimum(reach, 2 * np.abs(ground).max(axis=0) + 2 * pose.cell_pixels)
    low = np.clip(middle - reach, 0, size - 1).astype(int)
    return low, np.clip(middle + reach, low + 1, size).astype(int)


def _feet(image: Image, pose: BoardPose) -> tuple[Points, Points]:
    scale, (low, high) = SPARE_CELL_PIXELS / pose.cell_pixels, searched_box(pose)
    shape = np.maximum(1, np.rint((high - low) * scale / 8)).astype(int) * 8
    part = image[low[1] : high[1], low[0] : high[0]]
    part = np.asarray(cv2.resize(part, tuple(shape), interpolation=cv2.INTER_AREA))
    (logits,) = load(SPARE_FINDER).run(None, {"pixels": part[None]})
    peaks, heat = _peaks((1 + np.tanh(logits[0, 0] / 2)) / 2)
    pixels = (peaks + 0.5) * FINDER_STRIDE * (high - low) / shape + low - 0.5
    points = transform(np.linalg.inv(pose.homography), pixels)
    away = np.abs(points - pose.middle)
    beside = (away > pose.middle + 0.6).any(axis=1) & (np.linalg.norm(away, axis=1) < _REACH)
    clearest = np.argsort(-heat * beside)[: min(beside.sum(), pose.rows * pose.columns + 4)]
    return points[clearest], heat[clearest]


def _peaks(heat: Points) -> tuple[Points, Points]:
    """Each local maximum, to a fraction of a pixel, and its height."""
    y, x = np.nonzero((heat == cv2.dilate(heat, np.ones((3, 3)))) & (heat > _LEAST_HEAT))
    steps = cell_centres(3, 3).astype(int)
    near = np.pad(heat, 1)[y[:, None] + steps[:, 1], x[:, None] + steps[:, 0]] ** 2
    return np.column_stack([x, y]) + near @ (steps - 1) / near.sum(axis=1)[:, None], heat[y, x]

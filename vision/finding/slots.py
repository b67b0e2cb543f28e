"""What fixes the grid of a tray: its foot, and the tiles that rest on it.

An empty slot need show no rows, and the reader then agrees with any that it is given. A tile in
the air, or in a channel that has been lifted, lies on no row.
"""

from dataclasses import replace

import numpy as np

from foureyes.calibration.pose import BoardPose, Points, transform
from foureyes.vision.reading.cells import Cells

# Against a resting tile's, the say of any other cell, and of one at the foot: across, and down.
_UNMARKED, _FOOT = (0.1, 0.02), (0.5, 0.15)
# The reader reports about this share of a tile's distance from the middle of its crop.
_REPORTED = 0.75


def resting(pose: BoardPose, cells: Cells) -> Points:
    """Shape (cells,): the chance that each holds a tile, with no gap beneath it."""
    upwards = cells.occupied.reshape(pose.rows, pose.columns)[::-1]
    return np.minimum.accumulate(upwards)[::-1].ravel()


def recentred(pose: BoardPose, cells: Cells) -> Cells:
    """With each tile's centre as far from its crop's as it really is."""
    further = (cells.centres - pose.centres) * cells.occupied[:, None] * (1 / _REPORTED - 1)
    return replace(cells, centres=cells.centres + further)


def say(pose: BoardPose, cells: Cells) -> Points:
    """Shape (cells, 2), as `refined` takes it."""
    least = np.where(_at_foot(pose)[:, None], _FOOT, _UNMARKED)
    return np.maximum(resting(pose, cells)[:, None], least)


def gap(pose: BoardPose, other: BoardPose, cells: Cells) -> float:
    """In cells: how far two grids lie apart at worst, at the foot and at the tiles of the first."""
    fixed = _at_foot(pose) | (resting(pose, cells) > 0.5)
    gaps = np.linalg.norm(pose.centres - other.centres, axis=1)
    return float(gaps[fixed].max()) / pose.cell_pixels


def has_a_stack(pose: BoardPose, cells: Cells) -> bool:
    """Whether a tile shows above one at the foot. Nothing else tells how far apart the rows are."""
    *above, foot = cells.occupied.reshape(pose.rows, pose.columns) > 0.5
    return bool((above & foot).any())


def off_their_rows(pose: BoardPose, cells: Cells) -> float:
    """In rows: how far above or below its place a resting tile lies, at worst."""
    down = transform(np.linalg.inv(pose.homography), cells.centres)[:, 1]
    off = np.abs(down - np.arange(len(down)) // pose.columns)
    return float((off * resting(pose, cells) * (1 - cells.under_hand)).max())


def spread(pose: BoardPose) -> BoardPose:
    """On the same foot, with two rows where there were three."""
    rows = np.array([[1, 0, 0], [0, 1.5, (1 - pose.rows) / 2], [0, 0, 1]])
    return replace(pose, homography=pose.homography @ rows)


def _at_foot(pose: BoardPose) -> Points:
    return np.arange(pose.rows * pose.columns) >= (pose.rows - 1) * pose.columns

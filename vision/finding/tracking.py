"""Holds on to a board from one picture to the next.

Where it was is strong evidence. A hand, glare, a lifted column or a person behind a clear tray
makes some cells look strange, and misleads a fresh search more than it does the grid that is held.
"""

from dataclasses import replace

import numpy as np

from foureyes.calibration.pose import BoardPose
from foureyes.vision.finding import finder, slots
from foureyes.vision.finding.detection import UNMOVED, Detection, sight
from foureyes.vision.reading.camera_advice import hand_over_board
from foureyes.vision.reading.cells import share_of_cells
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.networks import Pattern
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image

# A grid is beyond challenge if the reader supports it this well, and moves it no further than this.
_STILL_THERE, _NUDGED = 0.9, 0.25
# It is given up when less than this share of it looks like cells. Two lifted columns leave more.
_LOST = 0.65
# A grid with cells under this share of the size shows each piece several times. The reader likes
# it as well as the true one, so it cannot judge between them.
_FINER = 2 / 3


def follow(image: Image, kind: BoardKind, earlier: BoardPose) -> Detection | None:
    """The board, if it is still about where it was."""
    if earlier.picture_size != (image.shape[1], image.shape[0]):
        return None
    held = sight(image, kind, earlier)
    if held.shift < UNMOVED:
        held = replace(held, pose=earlier, unmoved=True)
    elif held.shift >= _NUDGED and share_of_cells(held.cells) > _LOST:
        held = sight(image, kind, held.pose)
    if held.shift >= _NUDGED or share_of_cells(held.cells) <= _LOST:
        return None
    return held if held.support > _STILL_THERE else _challenger(image, held) or held


def keeps_its_way_up(before: View, held: Detection) -> bool:
    """Tiles have shown which way is down, or none at the top says otherwise.

    A hand may be holding those that do.
    """
    rows = np.reshape(before.board, (before.pose.rows, -1))
    top, *_, foot = np.count_nonzero(rows, axis=1)
    hanging = held.cells.occupied[: before.pose.columns].max() > 0.5
    return foot > top + 1 or not hanging or hand_over_board(held.cells)


def _challenger(image: Image, held: Detection) -> Detection | None:
    """The finder's first choice, if it lies elsewhere and the reader likes it better."""
    first = finder.near(image, held.kind, held.pose)
    if first is None or first.pose.cell_pixels < _FINER * held.pose.cell_pixels:
        return None
    # The finder lays a tray as the picture has it, which may be upside down.
    ways = map(first.pose.turned, (0, 2) if held.kind.grid.upright else (0,))
    pose = min(ways, key=lambda way: _gap(held, way))
    if _gap(held, pose) < 2 * _NUDGED:
        return None
    fresh = sight(image, held.kind, pose)
    wins = fresh.support > (1 + held.support) / 2 and _gap(held, fresh.pose) > _NUDGED
    return replace(fresh, measured=first.measured) if wins else None


def _gap(held: Detection, other: BoardPose) -> float:
    if held.kind.pattern == Pattern.TRAY:
        return slots.gap(held.pose, other, held.cells)
    return held.pose.distance_to(other)

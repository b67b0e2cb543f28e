"""Runs the change reader, which compares two crops of a cell."""

import numpy as np
from numpy.typing import NDArray

from foureyes.calibration.pose import BoardPose, Points, cell_centres
from foureyes.models.loader import load
from foureyes.vision.reading import crops
from foureyes.vision.reading.cells import softmax
from foureyes.vision.reading.networks import CHANGE_CROP, CHANGES, Change
from foureyes.vision.sources.frames import Image

Looks = NDArray[np.uint8]
"""Shape (cells, height, width, 3): crops, as the change reader takes them."""


def looks_of(image: Image, pose: BoardPose) -> Looks:
    return crops.cut(image, pose, cell_centres(pose.rows, pose.columns), CHANGE_CROP).pixels


def compare(before: Looks, after: Looks) -> Points:
    """Shape (cells, changes): the chance of each `Change` from one crop to the other."""
    if not len(before):
        return np.zeros((0, len(Change)))
    pairs = {"before": before[None], "after": after[None]}
    return softmax(load(CHANGES).run(None, pairs)[0][0].astype(float))


def unchanged(changes: Points) -> Points:
    """Shape (cells,): the chance that both crops hold the same, be it a piece or nothing."""
    return changes[:, Change.EMPTY] + changes[:, Change.SAME]

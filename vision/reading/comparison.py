"""Judges each standing piece against all the others of its set that the picture shows."""

import numpy as np

from foureyes.calibration.pose import Points
from foureyes.models.loader import load
from foureyes.vision.reading.cells import Cells
from foureyes.vision.reading.networks import COMPARER

INPUTS = "features", "opinion", "swatches", "to_camera", "there"


def inputs(cells: Cells) -> dict[str, Points]:
    """Each of `INPUTS`, with a row for each cell or spare."""
    beside = cells.marked > 0
    odds = np.hstack([cells.state, cells.traits[:, 1::2] - cells.traits[:, ::2]])
    opinion = np.column_stack([odds, cells.measures, cells.marked, beside])
    there = np.where(beside, cells.marked, cells.occupied)
    values = cells.features, opinion, cells.swatches, cells.to_camera, there
    return {name: value.astype(np.float32) for name, value in zip(INPUTS, values, strict=True)}


def compared(cells: Cells) -> tuple[Points, Points]:
    """Log-odds that a spare is a piece of this set at all, and of each trait: (n,) and (n, 4)."""
    (odds,) = load(COMPARER).run(None, {name: rows[None] for name, rows in inputs(cells).items()})
    return odds[0, :, 0].astype(float), odds[0, :, 1:].astype(float)

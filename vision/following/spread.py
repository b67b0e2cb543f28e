"""Tells a piece from a passer-by: a piece changes one cell, and a passer-by several."""

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.grid import Grid
from foureyes.vision.reading.changes import Looks

# The odds of a piece's coming or going beside a change that is none; and of a tile's coming to
# where it would rest, if that place alone has changed. Both are beside the odds in training.
_IN_A_CROWD, _ALONE = 0.02, 30.0
# Between these chances of a change, a cell goes from quiet to stirred.
_CHANGED = 0.15, 0.85
# A colour that differs by less than the first share is as it was, and by the second it is not.
_RECOLOURED = 0.12, 0.3


def strays(grid: Grid, bare: Points, changed: Points) -> Points:
    """For each cell, from 0 to 1: whether another beside it has `changed`, and is `bare` still."""
    centres = cell_centres(grid.rows, grid.columns)
    beside = np.abs(centres[:, None] - centres).max(axis=2) == 1
    return (np.interp(changed, _CHANGED, (0, 1)) * bare * beside).max(axis=1)


def odds_in_a_crowd(crowd: Points) -> Points:
    """The prior odds of a change in each cell, given its `strays`."""
    return np.asarray(_IN_A_CROWD**crowd)


def odds_of_a_drop(grid: Grid, held: Points, before: Looks, now: Looks) -> Points:
    """The prior odds of a change in each cell of a tray, whose `held` cells were filled `before`.

    The readers know no disc of the backing's own hue. But little else recolours one window alone.
    """
    ratios = np.log(_middles(now) / _middles(before))
    recoloured = np.interp(np.abs(ratios - np.median(ratios, 0)).max(axis=1), _RECOLOURED, (0, 1))
    resting = np.append(held[grid.columns :], [True] * grid.columns) & ~held & grid.upright
    return np.asarray(_ALONE ** (resting * recoloured * (1 - strays(grid, ~held, recoloured))))


def afloat(grid: Grid, held: Points) -> Points:
    """The cells of a tray that seem to hold a piece over a gap: it falls, or is somebody behind."""
    resting = np.minimum.accumulate(held.reshape(grid.rows, grid.columns)[::-1])[::-1].ravel()
    return held & ~resting & grid.upright


def _middles(looks: Looks) -> Points:
    """Shape (cells, 3). A little is added, so that the noise in black is no colour."""
    edge = looks.shape[1] * 2 // 5
    return looks[:, edge:-edge, edge:-edge].mean(axis=(1, 2)) + 20


def discounted(shares: Points, crowd: Points) -> Points:
    """As `Observation.changed`, where a cell in a crowd stands out no more than most cells do."""
    excess = (shares - np.quantile(shares, 0.6, axis=0)).clip(0)
    return shares - excess * (1 - (1 - crowd[:, None]) ** 2)

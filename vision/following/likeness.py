"""Judges a cell by the others of its board: a piece looks like a piece, and glare like no piece."""

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.reading import Reading
from foureyes.vision.reading.changes import Looks, compare, unchanged

# A cell is compared with this many of the nearest examples of each side, and of empty cells.
_EXAMPLES = 2
# The chance that a cell is like none of the examples of its kind; and that a piece is, once play
# has shown every kind of piece.
_ODD, _THIRD_SIDE = 0.1, 0.002


def like_the_others(
    looks: Looks, reading: Reading, odds: Points, arrived: Points, settled: float
) -> Points:
    """Shape (cells,): further log-odds of a piece.

    `odds` are those so far, and a cell whose odds are beyond `settled` can be an example. So can a
    piece that was seen to arrive, and it is the better one.
    """
    sides = _sides(reading)
    proven = [arrived & (sides == side) for side in np.unique(sides[arrived])]
    # Tiles differ by their print, so no few of them show what all look like. Counters do.
    known = len(proven) == len(reading.grid.contents) - 1
    sure = [(odds > settled) & (sides == side) for side in np.unique(sides[odds > settled])]
    judged = np.flatnonzero((odds > -settled) & (odds != 0) & ~arrived & (known | (odds < settled)))
    centres = cell_centres(reading.grid.rows, reading.grid.columns)
    apart = np.linalg.norm(centres[judged, None] - centres, axis=2)
    # Diagonal neighbours first: on a chequered board they have the cell's own colour.
    apart += (centres[judged, None] - centres).sum(axis=2) % 2 * (not reading.grid.upright)
    piece, empty = (
        _likest(looks, judged, apart, groups)
        for groups in (proven if known else sure, [odds < -settled])
    )
    more = np.zeros(len(looks))
    more[judged] = np.log((piece + (_THIRD_SIDE if known else _ODD)) / (empty + _ODD))
    return more


def _likest(looks: Looks, judged: Points, apart: Points, groups: list[Points]) -> Points:
    """For each judged cell: the greatest chance that it holds what one of the examples does."""
    nearest = [
        np.flatnonzero(group)[apart[:, group].argsort(axis=1)[:, :_EXAMPLES]] for group in groups
    ]
    examples = np.hstack([np.zeros((len(judged), 0), int), *nearest])
    changes = compare(looks[examples.ravel()], looks[judged.repeat(examples.shape[1])])
    return unchanged(changes).reshape(examples.shape).max(axis=1, initial=0)


def _sides(reading: Reading) -> Points:
    """Shape (cells,): the first letter of each cell's likeliest piece, which is its colour."""
    names = np.array([name[0] for name in reading.grid.contents[1:]])
    return names[reading.probabilities[:, 1:].argmax(axis=1)]

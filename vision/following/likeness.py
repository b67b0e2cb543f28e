"""Judges a cell by the others of its board: a piece looks like a piece, and glare like no piece."""

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.reading import Reading
from foureyes.vision.reading.changes import Looks, compare, unchanged

SETTLED = 2.3
"""In log-odds: from a chance of 90%, a cell's content is taken as known."""
# A cell is compared with this many of the nearest examples of each side, and of empty cells.
_EXAMPLES = 2
# The chance that a cell is like none of the examples of its kind. It is greater for a piece while
# they are all of one side, and less once play has shown every kind of piece.
_ODD, _OTHER_SIDE, _ODD_IF_KNOWN = 0.1, 0.5, 0.02
# Then likeness has the first of these as its say, and the still reader's word for a piece only the
# second. A real counter is far more like a piece than like a cell: by the last log-odds at least.
_LIKENESS_SAY, _READER_SAY, _LEAST_LIKENESS = 1.5, 0.2, 1.0


def like_the_others(looks: Looks, reading: Reading, odds: Points, arrived: Points) -> Points:
    """Shape (cells,): further log-odds of a piece.

    `odds` are those so far, and 0 for a cell that cannot be seen. The best example of a piece is
    one that was seen to arrive.
    """
    side_of = sides(reading)
    proven = [arrived & (side_of == side) for side in np.unique(side_of[arrived])]
    # Tiles differ by their print, so no few of them show what all look like. Counters do.
    known = len(proven) == len(reading.grid.contents) - 1
    sure = [(odds > SETTLED) & (side_of == side) for side in np.unique(side_of[odds > SETTLED])]
    judged = np.flatnonzero((odds > -SETTLED) & (odds != 0) & ~arrived & (known | (odds < SETTLED)))
    centres = cell_centres(reading.grid.rows, reading.grid.columns)
    apart = np.linalg.norm(centres[judged, None] - centres, axis=2)
    # Diagonal neighbours first: on a chequered board they have the cell's own colour.
    apart += (centres[judged, None] - centres).sum(axis=2) % 2 * (not reading.grid.upright)
    piece, empty = (
        _likest(looks, judged, apart, groups)
        for groups in (proven if known else sure, [odds < -SETTLED])
    )
    more = np.zeros(len(looks))
    if known:
        likelier = np.log((piece + _ODD_IF_KNOWN) / (empty + _ODD_IF_KNOWN)) - _LEAST_LIKENESS
        more[judged] = _LIKENESS_SAY * likelier - (1 - _READER_SAY) * odds[judged].clip(0)
    else:
        more[judged] = np.log((piece + (_OTHER_SIDE if len(sure) == 1 else _ODD)) / (empty + _ODD))
    return more


def _likest(looks: Looks, judged: Points, apart: Points, groups: list[Points]) -> Points:
    """For each judged cell: the greatest chance that it holds what one of the examples does."""
    nearest = [
        np.flatnonzero(group)[apart[:, group].argsort(axis=1)[:, :_EXAMPLES]] for group in groups
    ]
    examples = np.hstack([np.zeros((len(judged), 0), int), *nearest])
    changes = compare(looks[examples.ravel()], looks[judged.repeat(examples.shape[1])])
    return unchanged(changes).reshape(examples.shape).max(axis=1, initial=0)


def sides(reading: Reading) -> Points:
    """Shape (cells,): the first letter of each cell's likeliest piece, which is its colour."""
    names = np.array([name[0] for name in reading.grid.contents[1:]])
    return names[reading.probabilities[:, 1:].argmax(axis=1)]

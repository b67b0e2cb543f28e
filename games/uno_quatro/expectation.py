"""What a tile is likely to be, beside what it looks like."""

from functools import cache

import numpy as np

from foureyes.engine.uno_quatro.tiles import EVERY_TILE, Box, colour_of, number_of
from foureyes.referee.priors import TAKE_BACK
from foureyes.referee.protocol import Floats

# No number of a plain disc is likelier than this.
_BY_CHANCE = 0.3
_NUMBERS = np.array([-1, *map(number_of, EVERY_TILE)])
_OWN_NUMBER = [-2, *map(colour_of, EVERY_TILE)] == _NUMBERS
_BY_NUMBER = _NUMBERS[:, None] == np.unique(_NUMBERS)


def expected(box: Box, scores: Floats) -> Floats:
    """`scores` has shape (cells, contents), in nats.

    A plain disc is named with a number for each colour, so that names alone make no line of them.
    """
    numbers = np.exp(scores) @ _BY_NUMBER
    plain = numbers.max(axis=1) < _BY_CHANCE * numbers.sum(axis=1)
    return scores + _listed(box) + np.outer(plain, np.where(_OWN_NUMBER, 0.5, -0.5))


@cache
def _listed(box: Box) -> Floats:
    """The list of tiles may be wrong, so a clear 8 is still an 8."""
    return np.where(np.isin(_NUMBERS, [-1, *map(number_of, box.tiles)]), 0, -TAKE_BACK)

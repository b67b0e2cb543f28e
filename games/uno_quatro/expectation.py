"""What a tile is likely to be, beside what it looks like. In nats, by content."""

from functools import cache

import numpy as np

from foureyes.engine.uno_quatro.tiles import EVERY_TILE, Box, colour_of, make_tile, number_of
from foureyes.referee.priors import TAKE_BACK
from foureyes.referee.protocol import Floats

_COLOURS = np.array([-1, *map(colour_of, EVERY_TILE)])
# With a number for each colour, discs match by number only where they do by colour.
_DISCS = [0, *(make_tile(colour, number=colour) for colour in np.unique(_COLOURS[1:]))]


def as_discs(scores: Floats) -> Floats:
    """Of shape (cells, contents), for a set whose pieces show nothing but their colour."""
    by_colour = np.exp(scores) @ (_COLOURS[:, None] == np.unique(_COLOURS))
    discs = np.full_like(scores, -np.inf)
    with np.errstate(divide="ignore"):
        discs[:, _DISCS] = np.log(by_colour)
    return discs


@cache
def listed(box: Box) -> Floats:
    """The list of tiles may be wrong, so a clear 8 is still an 8."""
    numbers = set(map(number_of, box.tiles))
    return np.array([0, *(0 if number_of(t) in numbers else -TAKE_BACK for t in EVERY_TILE)])

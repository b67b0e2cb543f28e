"""What a tile is likely to be, beside what it looks like. In nats, by content."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_COLOURS, TILE_NUMBERS
from foureyes.engine.uno_quatro.tiles import (
    EVERY_TILE,
    Box,
    Tile,
    colour_of,
    face_of,
    make_tile,
    number_of,
)
from foureyes.referee.priors import TAKE_BACK
from foureyes.referee.protocol import Floats, Mask

_COLOURS = np.array([-1, *map(colour_of, EVERY_TILE)])
_NUMBERS = np.array([-1, *map(number_of, EVERY_TILE)])
# The chance that a number in doubt was read at random. It leaves a line of four likely enough to be
# asked about, and far too unlikely to be announced.
_AT_RANDOM = 0.1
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


def outnumbers(box: Box, tiles: Iterable[Tile]) -> bool:
    """Whether some colour and number comes more often than any does in the box.

    The list may have the wrong tiles twice, but then it is the artwork that is being misread.
    """
    return max(_faces(tiles).values(), default=0) > max(_faces(box.tiles).values())


def with_doubted_numbers(box: Box, tiles: Iterable[Tile]) -> Mask:
    """Shape (contents,): those whose number cannot be trusted, given all the tiles as read."""
    tiles = [*tiles]
    if outnumbers(box, tiles):
        return _NUMBERS >= 0
    copies = _faces(box.tiles)
    surplus = [face for face in _faces(tiles) - copies if face in copies]
    return np.isin(_NUMBERS, [*map(number_of, surplus)])


def distrusted(box: Box, chances: Floats) -> Floats:
    """Of shape (cells, contents), with a share of each doubted number spread over all numbers."""
    doubted = with_doubted_numbers(box, chances.argmax(axis=1).tolist())
    if not doubted.any():
        return chances
    share = _AT_RANDOM * chances * doubted
    by_number = share[:, 1:].reshape(-1, len(TILE_COLOURS), len(TILE_NUMBERS), len(TILE_ACTIONS))
    by_number -= by_number.mean(axis=2, keepdims=True)
    return chances - np.column_stack([share[:, 0], by_number.reshape(len(chances), -1)])


def _faces(tiles: Iterable[Tile]) -> Counter[Tile]:
    return Counter(map(face_of, filter(None, tiles)))

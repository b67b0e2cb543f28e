"""Tiles, and the box that they come in."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Grid
from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_COLOURS, TILE_NUMBERS, UNO_QUATRO
from foureyes.engine.wording import Text, joined, marked, phrase

Tile = int
"""An index into the grid's contents, so a board holds tiles as they are."""

COLOUR_NAMES = (marked("red"), marked("yellow"), marked("green"), marked("blue"))
ACTION_NAMES = ("", marked("Swap"), marked("Push"), marked("Minus 2"))
EVERY_TILE = range(1, len(UNO_QUATRO.contents))
HAND_SIZE = 3
MINUS_2_LOSS = 2
LINE_LENGTH = 4
LONGEST_SIDE = 12
"""Of a tray. It bounds the work on a mistyped size."""


class Action(IntEnum):
    NONE = 0
    SWAP = 1
    PUSH = 2
    MINUS_2 = 3


def make_tile(colour: int, number: int, action: int = Action.NONE) -> Tile:
    return 1 + (colour * len(TILE_NUMBERS) + number) * len(TILE_ACTIONS) + action


def colour_of(tile: Tile) -> int:
    return (tile - 1) // (len(TILE_NUMBERS) * len(TILE_ACTIONS))


def number_of(tile: Tile) -> int:
    return (tile - 1) // len(TILE_ACTIONS) % len(TILE_NUMBERS)


def action_of(tile: Tile) -> int:
    return (tile - 1) % len(TILE_ACTIONS)


def with_action(tile: Tile, action: int) -> Tile:
    return tile - action_of(tile) + action


def matches(tile: Tile, other: Tile) -> bool:
    return colour_of(tile) == colour_of(other) or number_of(tile) == number_of(other)


def may_touch(tile: Tile, neighbours: Collection[Tile]) -> bool:
    return not neighbours or any(matches(tile, other) for other in neighbours)


def face_of(tile: Tile) -> Tile:
    """The tile without its action symbol."""
    return with_action(tile, Action.NONE)


def format_tile(tile: Tile) -> str:
    return UNO_QUATRO.contents[tile]


@cache
def describe_tile(tile: Tile, *, numbered: bool = True) -> Text:
    """As a player says it: "blue 1 Push", or "blue tile" if it shows no number."""
    if not numbered:
        return phrase("{colour} tile", colour=phrase(COLOUR_NAMES[colour_of(tile)]))
    colour, action = phrase(COLOUR_NAMES[colour_of(tile)]), ACTION_NAMES[action_of(tile)]
    return joined(
        [
            phrase("{colour} {number}", colour=colour, number=number_of(tile)),
            action and phrase(action),
        ]
    )


def the_tile(tile: Tile, *, numbered: bool = True) -> Text:
    return phrase("the {tile}", tile=describe_tile(tile, numbered=numbered))


@dataclass(frozen=True)
class Box:
    """What one physical set is made of: the size of its tray and the list of its tiles."""

    rows: int
    columns: int
    tiles: tuple[Tile, ...]

    def __post_init__(self) -> None:
        if not all(LINE_LENGTH <= side <= LONGEST_SIDE for side in (self.rows, self.columns)):
            raise InputError(
                phrase(
                    "a tray has {least} to {most} columns and rows,"
                    " not {columns} columns of {rows}",
                    least=LINE_LENGTH,
                    most=LONGEST_SIDE,
                    columns=self.columns,
                    rows=self.rows,
                )
            )
        if not self.tiles:
            raise InputError("the tile list is empty")

    @property
    def grid(self) -> Grid:
        return replace(UNO_QUATRO, rows=self.rows, columns=self.columns)

    def lists(self, seen: Iterable[Tile]) -> bool:
        """Whether the list accounts for all these tiles. If not, it is the list that is wrong."""
        return Counter(seen) <= Counter(self.tiles)

    def unseen(self, seen: Iterable[Tile]) -> tuple[Tile, ...]:
        """Our best guess at the tiles in the bag and in other hands.

        A tile that the list lacks stands in for a listed one of its colour and number. A number
        that the list lacks is taken to come once in each colour.
        """
        shown, listed = Counter(seen), Counter(self.tiles)
        numbers = {number_of(tile) for tile in shown} - {number_of(tile) for tile in listed}
        colours = range(len(TILE_COLOURS))
        listed.update(make_tile(colour, number) for colour in colours for number in numbers)
        left = sorted((listed - shown).elements())
        for stranger in (shown - listed).elements():
            twins = [tile for tile in left if face_of(tile) == face_of(stranger)]
            if twins:
                left.remove(twins[0])
        return tuple(left)


# The rule sheet lists no tiles. These are the ones that a fan's computer version of the game
# deals; nobody has checked them against a box, so no tile is ever refused for missing here.
_STOCK_TILES = """
    r0  r1s r1p r2  r2m r3s r3p r4  r4s r5  r5m
    y0s y1  y1m y2  y2p y3  y3m y4s y4p y5  y5s
    g0m g1  g1s g2  g2s g3  g3p g4  g4m g5s g5p
    b0  b1  b1m b2s b2p b3  b3s b4s b4p b5  b5m
"""

STOCK = Box(
    UNO_QUATRO.rows,
    UNO_QUATRO.columns,
    tuple(UNO_QUATRO.contents.index(name) for name in _STOCK_TILES.split()),
)

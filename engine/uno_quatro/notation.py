"""Tiles, hands, trays and boxes as people type them."""

import re
from collections.abc import Iterator, Mapping

from foureyes.engine.errors import IllegalPositionError, NotationError
from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.engine.typed import EMPTY_MARKS, ROW_BREAK, tidy
from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_COLOURS
from foureyes.engine.uno_quatro.tiles import COLOUR_NAMES, HAND_SIZE, STOCK, Box, Tile, make_tile
from foureyes.engine.wording import counted, phrase

# The largest tray, full of tiles in words, takes about 2,600 characters.
LONGEST_TEXT = 4000

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_COLOUR = "|".join((*COLOUR_NAMES, *TILE_COLOURS))
_NUMBER = "|".join((*_NUMBER_WORDS, "[0-9]"))
_GAP = r"(?:\s*|[-_])"
_TILE = re.compile(
    rf"""
    (?: (?P<colour>{_COLOUR}) {_GAP} (?P<number>{_NUMBER})
      | (?P<number_first>{_NUMBER}) {_GAP} (?P<colour_last>{_COLOUR}) )
    (?: {_GAP} (?P<action> swap | push | minus (?:{_GAP}(?:2|two))? | -2 | m2 | [spm] ) )?
    (?= \W | _ | $ | (?:{_COLOUR})[0-9] )
    """,
    re.VERBOSE,
)
_GAPS = re.compile(r"(?:[\s,;/+&]|and\b)*")
_EMPTY = re.compile(rf"[{re.escape(EMPTY_MARKS)}]|empty\b")


def _contents(text: str) -> Iterator[int]:
    """The tiles and empty cells of tidy text."""
    while text := _GAPS.sub("", text, count=1):
        if found := _TILE.match(text):
            colour = found["colour"] or found["colour_last"]
            number = found["number"] or found["number_first"]
            action = (found["action"] or "").replace("-2", "m")[:1]
            yield make_tile(
                TILE_COLOURS.index(colour[0]),
                int(number) if number.isdigit() else _NUMBER_WORDS.index(number),
                TILE_ACTIONS.index(action),
            )
        elif found := _EMPTY.match(text):
            yield EMPTY
        else:
            unknown = re.split(r"[,;/\n]|\s(?!\d)", text)[0][:20]
            raise NotationError(
                phrase(
                    "unknown tile {tile}: write a colour (r, y, g, b), one digit, and s, p or m"
                    " for Swap, Push or Minus 2, as in r3, b1p or 'blue 1 push'",
                    tile=repr(unknown),
                )
            )
        text = text[found.end() :]


def parse_tiles(text: str) -> tuple[Tile, ...]:
    return tuple(tile for tile in _contents(tidy(text, LONGEST_TEXT)) if tile != EMPTY)


def parse_tile(text: str) -> Tile:
    tiles = parse_tiles(text)
    if len(tiles) != 1:
        raise NotationError(f"name one tile, such as r3, not {len(tiles)}")
    return tiles[0]


def parse_hand(text: str) -> tuple[Tile, ...]:
    tiles = parse_tiles(text)
    if len(tiles) > HAND_SIZE:
        raise IllegalPositionError(
            phrase("a hand holds at most three tiles, and this has {number}", number=len(tiles))
        )
    return tiles


def parse_board(text: str, grid: Grid) -> Board:
    """A tray from its rows, top to bottom. Its tiles may float: `Tray.from_board` checks that."""
    plain = tidy(text, LONGEST_TEXT)
    if plain == "empty":
        return grid.empty_board
    rows = [cells for row in ROW_BREAK.split(plain) if (cells := list(_contents(row)))]
    board = tuple(content for row in rows for content in row)
    shape = f"the tray has {grid.rows} rows of {grid.columns}, top first, with a dot for no tile"
    for number, row in enumerate(rows, 1):
        if len(row) % grid.columns:
            cells_found = counted(len(row), "cell")
            raise NotationError(f"wrong length: row {number} has {cells_found}, but {shape}")
    if len(board) != grid.size:
        rows_found = counted(len(board) // grid.columns, "row")
        raise NotationError(f"wrong length: this has {rows_found}, but {shape}")
    return board


def parse_box(options: Mapping[str, object], grid: Grid = STOCK.grid) -> Box:
    """The stock box on `grid`, but for the options `tray` ("8x7", columns first) and `tiles`."""
    columns, rows, tiles = grid.columns, grid.rows, STOCK.tiles
    if (size := options.get("tray")) is not None:
        sides = re.fullmatch(r"(\d{1,3})\s*(?:x|\u00d7|by)\s*(\d{1,3})", _tidy_option(size))
        if not sides:
            raise NotationError(phrase("give the tray's size as columns by rows, such as 7x6"))
        columns, rows = int(sides[1]), int(sides[2])
    if (listed := options.get("tiles")) is not None:
        tiles = parse_tiles(_tidy_option(listed))
    return Box(rows, columns, tiles)


def _tidy_option(value: object) -> str:
    """A JSON list of names reads like the names, as its brackets and quotes are dropped."""
    return tidy(str(value), LONGEST_TEXT)

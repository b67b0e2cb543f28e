"""The tray: gravity, matching, Swap, Push and lines. All of the game that a camera can see."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, dropwhile

from foureyes.engine.errors import IllegalMoveError, IllegalPositionError
from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.engine.uno_quatro.tiles import (
    COLOUR_NAMES,
    LINE_LENGTH,
    Action,
    Tile,
    action_of,
    colour_of,
    describe_tile,
    may_touch,
    number_of,
)
from foureyes.engine.wording import Text, listed, phrase, place

Column = tuple[Tile, ...]
"""From the bottom up."""


@dataclass(frozen=True)
class Move:
    tile: Tile
    column: int
    swap: tuple[int, int] | None = None
    """The columns that a Swap tile exchanges. None if the tile itself completes a line."""


@dataclass(frozen=True)
class Line:
    cells: tuple[int, ...]
    colour: int | None
    number: int | None

    @property
    def shared(self) -> tuple[str, ...]:
        """What the four tiles have in common: ("red",), ("3",) or both."""
        colour = () if self.colour is None else (COLOUR_NAMES[self.colour],)
        return colour if self.number is None else (*colour, str(self.number))

    def describe(self, grid: Grid) -> Text:
        """As in "four in a row by colour, red, from a1 to d4"."""
        ways = []
        if self.colour is not None:
            ways.append(phrase("by colour, {colour}", colour=phrase(COLOUR_NAMES[self.colour])))
        if self.number is not None:
            ways.append(phrase("by number, {number}", number=self.number))
        names = [grid.cell_name(cell) for cell in self.cells]
        where = place("at", names, phrase("from {first} to {last}", first=names[0], last=names[-1]))
        return phrase("four in a row {how}, {where}", how=listed(ways), where=where)


def column_name(column: int) -> str:
    return chr(ord("a") + column)


def the_column(column: int) -> Text:
    """ "column c", which a table puts in the words of the real tray."""
    name = column_name(column)
    return place("column", [name], phrase("column {letter}", letter=name))


def other_side(column: int, swap: Sequence[int]) -> int:
    """Where a swap takes a column."""
    return sum(swap) - column if column in swap else column


def floating_tiles(grid: Grid, board: Board, unnumbered: Collection[int] = ()) -> dict[int, Text]:
    """The cells whose tile has a gap right under it, each with a sentence that says so."""
    return {
        cell: phrase(
            "the {tile} at {cell} is floating: {below} under it is empty",
            tile=describe_tile(board[cell], numbered=cell not in unnumbered),
            cell=grid.cell_name(cell),
            below=grid.cell_name(cell + grid.columns),
        )
        for cell in range(grid.size - grid.columns)
        if board[cell] != EMPTY and board[cell + grid.columns] == EMPTY
    }


@cache
def runs_of_four(rows: int, columns: int) -> tuple[tuple[int, ...], ...]:
    reach = LINE_LENGTH - 1
    return tuple(
        tuple((row + down * step) * columns + column + right * step for step in range(LINE_LENGTH))
        for row in reversed(range(rows))
        for column in range(columns)
        for down, right in ((0, 1), (-1, 0), (-1, 1), (1, 1))
        if 0 <= row + down * reach < rows and column + right * reach < columns
    )


def lines_on(grid: Grid, board: Board) -> tuple[Line, ...]:
    """Every four in a row of one colour or one number."""
    found = []
    for cells in runs_of_four(grid.rows, grid.columns):
        if board[cells[0]] == EMPTY or board[cells[-1]] == EMPTY:
            continue
        if line := line_of(cells, [board[cell] for cell in cells]):
            found.append(line)
    return tuple(found)


def line_of(cells: tuple[int, ...], tiles: Sequence[Tile]) -> Line | None:
    """The line on `cells`, if these tiles share a colour or a number."""
    colours, numbers = set(map(colour_of, tiles)), set(map(number_of, tiles))
    if EMPTY in tiles or (len(colours) > 1 and len(numbers) > 1):
        return None
    return Line(
        cells, *(values.pop() if len(values) == 1 else None for values in (colours, numbers))
    )


@dataclass(frozen=True)
class Tray:
    grid: Grid
    columns: tuple[Column, ...]

    @classmethod
    def empty(cls, grid: Grid) -> "Tray":
        return cls(grid, ((),) * grid.columns)

    @classmethod
    def from_board(cls, grid: Grid, board: Board) -> "Tray":
        if floating := floating_tiles(grid, board):
            raise IllegalPositionError(next(iter(floating.values())))
        return cls.as_seen(grid, board)

    @classmethod
    def as_seen(cls, grid: Grid, board: Board) -> "Tray":
        """Any board at all. Under a floating tile, its column holds `EMPTY`."""
        downwards = (board[column :: grid.columns] for column in range(grid.columns))
        from_top_tile = (tuple(dropwhile(lambda t: t == EMPTY, cells)) for cells in downwards)
        return cls(grid, tuple(tiles[::-1] for tiles in from_top_tile))

    @cached_property
    def board(self) -> Board:
        return tuple(
            column[level] if level < len(column) else EMPTY
            for level in reversed(range(self.grid.rows))
            for column in self.columns
        )

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return tuple(tile for column in self.columns for tile in column if tile != EMPTY)

    def cell(self, column: int, level: int) -> int:
        """Levels count from 0 at the bottom."""
        return (self.grid.rows - 1 - level) * self.grid.columns + column

    def top_cell(self, column: int) -> int:
        return self.cell(column, len(self.columns[column]) - 1)

    def is_full(self, column: int) -> bool:
        return len(self.columns[column]) == self.grid.rows

    def with_column(self, column: int, tiles: Column) -> "Tray":
        return Tray(self.grid, (*self.columns[:column], tiles, *self.columns[column + 1 :]))

    def swapped(self, first: int, second: int) -> "Tray":
        moved = self.with_column(first, self.columns[second])
        return moved.with_column(second, self.columns[first])

    def pushed_out(self, tile: Tile, column: int) -> Tile | None:
        """The tile that goes back to the bag when this one is played there."""
        stack = self.columns[column]
        return stack[0] if stack and action_of(tile) == Action.PUSH else None

    def landed(self, tile: Tile, column: int) -> "Tray":
        """The tray once the tile is at rest, pushed down if it is a Push. No rule is checked."""
        kept = self.columns[column][0 if self.pushed_out(tile, column) is None else 1 :]
        return self.with_column(column, (*kept, tile))

    def neighbours(self, column: int) -> dict[int, Tile]:
        """The tiles that touch the top tile of a column, by cell."""
        top = len(self.columns[column]) - 1
        return {
            self.cell(side, level): self.columns[side][level]
            for side in range(max(column - 1, 0), min(column + 2, self.grid.columns))
            for level in range(max(top - 1, 0), min(top + 2, len(self.columns[side])))
            if (side, level) != (column, top) and self.columns[side][level] != EMPTY
        }

    def top_matches(self, column: int) -> bool:
        return may_touch(self.columns[column][-1], self.neighbours(column).values())

    def has_room(self, tile: Tile, column: int) -> bool:
        return action_of(tile) == Action.PUSH or not self.is_full(column)

    def accepts(self, tile: Tile, column: int) -> bool:
        return self.has_room(tile, column) and self.landed(tile, column).top_matches(column)

    def accepts_any(self, tiles: Iterable[Tile]) -> bool:
        return any(self.accepts(t, column) for t in tiles for column in range(self.grid.columns))

    def legal_moves(self, hand: Iterable[Tile]) -> Iterator[Move]:
        columns = range(self.grid.columns)
        for tile in dict.fromkeys(hand):
            for column in columns:
                if not self.accepts(tile, column):
                    continue
                if self._calls_for_swap(tile, column):
                    yield from (Move(tile, column, pair) for pair in combinations(columns, 2))
                else:
                    yield Move(tile, column)

    def play(self, move: Move) -> "Tray":
        columns = range(self.grid.columns)
        if any(column not in columns for column in (move.column, *(move.swap or ()))):
            last = column_name(columns[-1])
            raise IllegalMoveError("no_column", f"the columns run from a to {last}")
        name = describe_tile(move.tile)
        if not self.has_room(move.tile, move.column):
            raise IllegalMoveError("full", f"column {column_name(move.column)} is full")
        tray = self.landed(move.tile, move.column)
        if not tray.top_matches(move.column):
            cell = self.grid.cell_name(tray.top_cell(move.column))
            raise IllegalMoveError(
                "no_match", f"the {name} at {cell} matches no neighbour in colour or number"
            )
        if not self._calls_for_swap(move.tile, move.column):
            if move.swap is not None:
                raise IllegalMoveError("swapped", f"no swap follows the {name} there")
            return tray
        if move.swap is None or move.swap[0] == move.swap[1]:
            raise IllegalMoveError("no_swap", f"the {name} must exchange two columns")
        return tray.swapped(*move.swap)

    def _calls_for_swap(self, tile: Tile, column: int) -> bool:
        return action_of(tile) == Action.SWAP and not self.landed(tile, column).lines

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return lines_on(self.grid, self.board)

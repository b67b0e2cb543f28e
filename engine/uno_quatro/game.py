"""UNO Quatro behind the interface that all games share."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

from foureyes.engine.game import Win
from foureyes.engine.grid import Board, Grid
from foureyes.engine.uno_quatro import notation
from foureyes.engine.uno_quatro.position import PLAYER_COUNTS, Position
from foureyes.engine.uno_quatro.tiles import Action, action_of, describe_tile, the_tile
from foureyes.engine.uno_quatro.tray import Tray, floating_tiles, lines_on
from foureyes.engine.wording import Text, phrase


@dataclass(frozen=True)
class UnoQuatro:
    grid: Grid
    unnumbered: frozenset[int] = frozenset()
    """Cells whose tiles count by their colour alone."""
    title = "UNO Quatro"
    call, win = phrase("Four in a row!"), phrase("four in a row")
    rule_sets = ("standard",)
    player_counts = PLAYER_COUNTS

    def parse_board(self, text: str) -> Board:
        return notation.parse_board(text, self.grid)

    def parse_piece(self, text: str) -> int:
        return notation.parse_tile(text)

    @property
    def is_plain(self) -> bool:
        """It is played with discs, none of which shows a number."""
        return len(self.unnumbered) == self.grid.size

    def describe(self, content: int) -> Text:
        return describe_tile(content, numbered=not self.is_plain)

    def without_numbers(self, cells: Collection[int]) -> Self:
        return replace(self, unnumbered=frozenset(cells))

    def refer(self, content: int) -> Text:
        return the_tile(content, numbered=not self.is_plain)

    def wins(self, board: Board, rules: str) -> list[Win]:
        lines = (
            line if self.unnumbered.isdisjoint(line.cells) else replace(line, number=None)
            for line in lines_on(self.grid, board)
        )
        return [Win(line.cells, line.shared) for line in lines if line.shared]

    def problems(self, board: Board, rules: str) -> list[Text]:
        if floating := floating_tiles(self.grid, board, self.unnumbered):
            return list(floating.values())
        if self.unnumbered:  # A number that does not show may be the one that matched.
            return []
        tray = Tray.from_board(self.grid, board)
        # After a swap or a push, tiles may have any neighbours, and several lines may appear.
        if any(action_of(tile) in (Action.SWAP, Action.PUSH) for tile in tray.tiles):
            return []
        return list(_problems_of_plain_drops(tray))

    def start(self, rules: str, players: int) -> Position:
        return Position.deal(0, players, notation.parse_box({}, self.grid))


def _problems_of_plain_drops(tray: Tray) -> Iterator[Text]:
    for column, tiles in enumerate(tray.columns):
        # A tile in the bottom row may have come before all its neighbours.
        for level in range(1, len(tiles)):
            if not tray.with_column(column, tiles[: level + 1]).top_matches(column):
                cell = tray.grid.cell_name(tray.cell(column, level))
                yield phrase(
                    "the {tile} at {cell} matches none of its neighbours",
                    tile=describe_tile(tiles[level]),
                    cell=cell,
                )
    last_tiles = (tray.top_cell(column) for column, tiles in enumerate(tray.columns) if tiles)
    if tray.lines and not any(all(c in line.cells for line in tray.lines) for c in last_tiles):
        yield phrase("play went on after four in a row was made")

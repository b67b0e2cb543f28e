"""A board as a few lines of text, for people."""

from collections.abc import Sequence
from string import ascii_lowercase

from foureyes.engine.grid import Board, Grid


def diagram(grid: Grid, board: Board, marks: Sequence[str] | None = None) -> list[str]:
    """Its rows with their numbers, and then the columns' letters.

    `marks` are shown in place of the cells' notation, such as "f?" for a piece in doubt.
    """
    marks = marks or [grid.contents[content] for content in board]
    rows = [marks[start : start + grid.columns] for start in range(0, grid.size, grid.columns)]
    return _lines(rows, max(map(len, grid.contents)) + 2)


def diagram_of_notation(board: str) -> list[str]:
    """The same for a board as events give it, and no wider than its pieces need."""
    rows = [row.split() if " " in row else list(row) for row in board.split("/")]
    return _lines(rows, max(len(mark) for row in rows for mark in row) + 1)


def _lines(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    numbered = [(str(len(rows) - index), row) for index, row in enumerate(rows)]
    return [
        f"{number:>3}  {''.join(mark.ljust(width) for mark in cells)}".rstrip()
        for number, cells in [*numbered, ("", ascii_lowercase[: len(rows[0])])]
    ]

"""A board as a few lines of text, for people."""

from collections.abc import Sequence

from foureyes.engine.grid import Board, Grid


def diagram(grid: Grid, board: Board, marks: Sequence[str] | None = None) -> list[str]:
    """Its rows with their numbers, and then the columns' letters.

    `marks` are shown in place of the cells' notation, such as "f?" for a piece in doubt.
    """
    marks = marks or [grid.contents[content] for content in board]
    width = max(map(len, grid.contents)) + 2
    rows = [
        (grid.rows - row, marks[row * grid.columns : (row + 1) * grid.columns])
        for row in range(grid.rows)
    ]
    letters = [grid.cell_name(column)[0] for column in range(grid.columns)]
    return [
        f"{number:>3}  {''.join(mark.ljust(width) for mark in cells)}".rstrip()
        for number, cells in [*rows, ("", letters)]
    ]

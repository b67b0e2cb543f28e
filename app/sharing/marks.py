"""Which cells of a step are pointed out, on the diagram and on the photo alike."""

from foureyes.engine.grid import Grid
from foureyes.games.registry import GAMES
from foureyes.games.shapes import Paint, Shape
from foureyes.sharing.steps import Step

COLOURS = {"played": "#3d9bff", "mistake": "#ff5a45", "better": "#2fe0a4", "line": "#ffc83d"}
EDGE = "#14130f"
"""Under each mark, so that it shows on any board, and round a piece of its own colour."""


def marks_of(grid: Grid, step: Step) -> dict[int, str]:
    """By cell, a key of `COLOURS`."""
    names = (*step.move.cells, step.move.cell) if step.move else ()
    marks = {grid.parse_cell(name): "played" for name in names if name}
    marks |= {cell: "line" for cells in step.line for cell in cells}
    for mistake in step.mistakes:
        if mistake.cell is not None and mistake.better is not None:
            marks |= {mistake.cell: "mistake", mistake.better: "better"}
    return marks


def ring(grid: Grid, kind: str) -> list[Shape]:
    """A mark on the diagram, round the cell at (0, 0)."""
    outline, width = GAMES.look(grid.game).outline, grid.columns / 4 + 1.6
    return [outline(Paint(None, EDGE, width * 1.8)), outline(Paint(None, COLOURS[kind], width))]

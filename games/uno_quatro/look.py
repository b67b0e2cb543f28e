"""How UNO Quatro is drawn: coloured tiles in a dark tray."""

from foureyes.engine.grid import Grid
from foureyes.games.shapes import Box, Label, Paint, Polygon, Shape, corner_of, slab

_COLOURS = {"r": "#cf2a27", "y": "#f7c81e", "g": "#1d8441", "b": "#1f63d0"}
_SWAP = [(31, 38), (35, 34), (35, 37), (39, 37), (39, 34), (43, 38), (39, 42), (39, 39), (35, 39)]
_ARROWS = {
    "s": [*_SWAP, (35, 42)],
    "p": [(37, 33), (39, 33), (39, 38), (42, 38), (38, 43), (34, 38), (37, 38)],
}


def board(grid: Grid) -> list[Shape]:
    corners = (corner_of(grid, cell) for cell in range(grid.size))
    slots = [Box((x + 3, y + 3), (42, 42), Paint("#43434c"), 9) for x, y in corners]
    return [slab(grid, Paint("#26262c")), *slots]


def piece(notation: str) -> list[Shape]:
    colour, number, action = notation[0], notation[1], notation[2:]
    ink = "#24211c" if colour == "y" else "#ffffff"
    shapes: list[Shape] = [
        Box((2.5, 2.5), (43, 43), Paint(_COLOURS[colour]), 9),
        Label((24, 24), number, 24, ink),
        # For people who cannot tell the colours apart.
        Label((10, 11), colour.upper(), 10, ink),
    ]
    if action in _ARROWS:
        shapes.append(Polygon(_ARROWS[action], Paint(ink)))
    elif action:
        shapes.append(Label((37, 39), "-2", 10, ink))
    return shapes


def outline(paint: Paint) -> Shape:
    return Box((1, 1), (46, 46), paint, 10)

"""How Quarto is drawn: wooden pieces, seen from a little above, on a dark board."""

from foureyes.engine.grid import Grid
from foureyes.engine.quarto.pieces import shared_attributes
from foureyes.games.shapes import Box, Ellipse, Paint, Polygon, Shape, corner_of, slab

_EDGE = "#2a1a10"
_FOOT = 35


def board(grid: Grid) -> list[Shape]:
    corners = (corner_of(grid, cell) for cell in range(grid.size))
    spots = [Ellipse((x + 24, y + 24), (20.5, 20.5), Paint(None, "#b08d4f")) for x, y in corners]
    return [slab(grid, Paint("#33261f")), *spots]


def piece(notation: str) -> list[Shape]:
    words = shared_attributes([int(notation, 16)])
    side, face = ("#5d2c1a", "#96543a") if "dark" in words else ("#f0c982", "#fde9bd")
    wood, lid = Paint(side, _EDGE, 0.7), Paint(face, _EDGE, 0.7)
    top = 12 if "tall" in words else 25
    body: list[Shape]
    if "round" in words:
        body = [
            Ellipse((24, _FOOT), (9.5, 5), wood),
            Box((14.5, top), (19, _FOOT - top), Paint(side)),
            *(Box((x - 0.35, top), (0.7, _FOOT - top), Paint(_EDGE)) for x in (14.5, 33.5)),
            Ellipse((24, top), (9.5, 5), lid),
        ]
    else:
        walls = ([(x, top), (x, _FOOT), (24, _FOOT + 5.5), (24, top)] for x in (13, 35))
        body = [
            *(Polygon(wall, wood) for wall in walls),
            Polygon([(13, top), (24, top - 5.5), (35, top), (24, top + 5.5)], lid),
        ]
    hole = [Ellipse((24, top), (4.8, 2.5), Paint("#120a06"))] * ("hollow" in words)
    return [Ellipse((24, 24), (21.2, 21.2), Paint("#cdbfa6")), *body, *hole]


def outline(paint: Paint) -> Shape:
    return Ellipse((24, 24), (22, 22), paint)

"""Shapes as SVG, and as pixels."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from markupsafe import Markup
from PIL import Image, ImageDraw, ImageFont

from foureyes.engine.grid import Grid
from foureyes.games.shapes import CELL, Box, Ellipse, Label, Paint, Point, Polygon, Shape

_FONTS = files("reportlab") / "fonts"
# Typographers' marks that the font lacks.
_PLAIN = str.maketrans({"\u202f": "\u00a0"})


def rim_of(grid: Grid) -> float:
    """The room round a board for its coordinates, so that they are one size on any board."""
    return 6 + grid.columns * CELL / 22


def coordinates(grid: Grid, colour: str) -> list[Shape]:
    size = grid.columns * CELL / 28
    beyond, middles = 6 + size * 0.7, range(CELL // 2, max(grid.rows, grid.columns) * CELL, CELL)
    columns = (grid.cell_name(column)[0] for column in range(grid.columns))
    rows = (grid.cell_name(row * grid.columns)[1:] for row in range(grid.rows))
    bottom = grid.rows * CELL + beyond
    return [
        *(
            Label((x, bottom), name, size, colour)
            for x, name in zip(middles, columns, strict=False)
        ),
        *(Label((-beyond, y), name, size, colour) for y, name in zip(middles, rows, strict=False)),
    ]


def as_svg(shapes: Iterable[Shape]) -> Markup:
    return Markup().join(map(_element, shapes))


def draw(image: Image.Image, shapes: Iterable[Shape], origin: Point, scale: float) -> None:
    """`origin` is the pixel of the shapes' (0, 0), and `scale` is in pixels a unit."""
    pen = ImageDraw.Draw(image)

    def at(x: float, y: float) -> Point:
        return origin[0] + x * scale, origin[1] + y * scale

    for shape in shapes:
        if isinstance(shape, Label):
            letters = font(round(shape.size * scale), bold=True)
            pen.text(at(*shape.centre), shape.text, shape.colour, letters, anchor="mm")
            continue
        fill, stroke = shape.paint.fill, shape.paint.stroke
        # Pillow strokes the inside of a box, where SVG centres the stroke.
        width, out = max(1, round(shape.paint.width * scale)), shape.paint.width / 2 * bool(stroke)
        match shape:
            case Polygon(points):
                corners = [at(*point) for point in points]
                if fill:
                    pen.polygon(corners, fill)
                if stroke:
                    pen.line([*corners, *corners[:2]], stroke, width, joint="curve")
            case Ellipse((x, y), (across, down)):
                box = at(x - across - out, y - down - out), at(x + across + out, y + down + out)
                pen.ellipse(box, fill, stroke, width)
            case Box((x, y), (across, down), _, radius):
                box = at(x - out, y - out), at(x + across + out, y + down + out)
                pen.rounded_rectangle(box, radius * scale, fill, stroke, width)


@cache
def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Bitstream Vera, which comes with ReportLab. Pillow's own font has no accents."""
    return ImageFont.truetype(str(_FONTS / ("VeraBd.ttf" if bold else "Vera.ttf")), size)


def in_the_font(text: str) -> str:
    """Without the accents that the font lacks, and then without the letters that it lacks."""
    letters = unicodedata.normalize("NFC", text).translate(_PLAIN)
    parts = (c if ord(c) in _known() else unicodedata.normalize("NFKD", c) for c in letters)
    return "".join(letter for letter in "".join(parts) if ord(letter) in _known())


@cache
def _known() -> frozenset[int]:
    from reportlab.pdfbase.ttfonts import TTFontFile

    return frozenset(TTFontFile(str(_FONTS / "Vera.ttf")).charToGlyph)


def _element(shape: Shape) -> Markup:
    match shape:
        case Polygon(points, paint):
            corners = " ".join(f"{x:g},{y:g}" for x, y in points)
            return Markup('<polygon points="{}"{}/>').format(corners, _painted(paint))
        case Ellipse(centre, radii, paint):
            tag = Markup('<ellipse cx="{:g}" cy="{:g}" rx="{:g}" ry="{:g}"{}/>')
            return tag.format(*centre, *radii, _painted(paint))
        case Box(corner, size, paint, radius):
            tag = Markup('<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" rx="{:g}"{}/>')
            return tag.format(*corner, *size, radius, _painted(paint))
        case Label(centre, text, size, colour):
            tag = Markup('<text x="{:g}" y="{:g}" font-size="{:g}" fill="{}">{}</text>')
            return tag.format(*centre, size, colour, text)


def _painted(paint: Paint) -> Markup:
    stroke = Markup(' stroke="{}" stroke-width="{:g}"').format(paint.stroke, paint.width)
    return Markup(' fill="{}"').format(paint.fill or "none") + (stroke if paint.stroke else "")

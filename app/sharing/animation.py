"""One game as a GIF: the photo and the diagram of each move, and what the referee says of it."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from PIL import Image, ImageColor, ImageDraw

from foureyes.engine.wording import joined
from foureyes.games.registry import GAMES
from foureyes.games.shapes import CELL
from foureyes.referee.announcing.naming import Naming
from foureyes.sharing.drawing import coordinates, draw, font, in_the_font, rim_of
from foureyes.sharing.marks import COLOURS, marks_of, ring
from foureyes.sharing.photos import marked_photo
from foureyes.sharing.steps import Step
from foureyes.sharing.summary import Summary

_PAPER, _CARD, _TINT = "#f5f1e8", "#fffdf8", "#e1efe8"
_INK, _MUTED, _ACCENT = "#24211c", "#6a6357", "#17594a"
_MARGIN, _HEAD, _BOARD, _CAPTION = 14, 40, 300, 92
_PHOTO_WIDTH, _NARROW = 400, 440
_FINER = 3
# A full tray. Each photo adds about 50 kB, so a longer game gets the diagram alone.
_MOST_PHOTOS = 43
_MOVE_MILLISECONDS, _KEY_MILLISECONDS, _END_MILLISECONDS = 1400, 3000, 5000
# Of a GIF's 256 colours, those that are kept for the diagram and the text, and of those the
# ones that are kept exactly.
_DRAWN_COLOURS, _FLAT_COLOURS = 96, 20


def gif(summary: Summary, *, photos: bool = True) -> bytes:
    summary = _with_names_in_the_font(summary)
    steps, grid = summary.steps, summary.game.grid
    folder = summary.stored.photos if photos and len(steps) <= _MOST_PHOTOS else None
    pictures = [marked_photo(grid, step, folder, (_PHOTO_WIDTH, _BOARD)) for step in steps]
    width = 3 * _MARGIN + _PHOTO_WIDTH + _BOARD if any(pictures) else _NARROW
    palette = _palette(_frame(summary, steps[-1], width, None), [*filter(None, pictures)])
    first, *rest = (
        _frame(summary, step, width, picture).quantize(palette=palette, dither=Image.Dither.NONE)
        for step, picture in zip(steps, pictures, strict=True)
    )
    shown_for = [_KEY_MILLISECONDS if step.is_key else _MOVE_MILLISECONDS for step in steps[:-1]]
    file = io.BytesIO()
    durations = [*shown_for, _END_MILLISECONDS] if rest else _END_MILLISECONDS
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _with_names_in_the_font(summary: Summary) -> Summary:
    """One whose name would lose a letter is "Player 1"."""
    names = [summary.say(name) for name in summary.naming.names]
    letters = (sum(map(str.isalpha, name)) for name in names)
    kept = [
        name if sum(map(str.isalpha, in_the_font(name))) >= max(count, 1) else ""
        for name, count in zip(names, letters, strict=True)
    ]
    return replace(summary, naming=Naming(kept))


def _frame(summary: Summary, step: Step, width: int, photo: Image.Image | None) -> Image.Image:
    frame = Image.new("RGB", (width, _HEAD + _BOARD + _CAPTION + 2 * _MARGIN), _PAPER)
    pen, inner = ImageDraw.Draw(frame), width - 2 * _MARGIN
    last = step is summary.steps[-1]
    label = in_the_font(summary.say(summary.result if last else summary.label(step)))
    label = _cut(label, inner / 2, 14, bold=last)
    room = inner - font(14, bold=last).getlength(label) - _MARGIN
    heading = _cut(in_the_font(summary.say(summary.heading)), room, 15, bold=True)
    pen.text((_MARGIN, 26), heading, _INK, font(15, bold=True), anchor="ls")
    pen.text((width - _MARGIN, 26), label, _ACCENT if last else _MUTED, font(14, bold=last), "rs")

    diagram = _diagram(summary, step)
    middle = width // 2 if width == _NARROW else width - _MARGIN - _BOARD // 2
    frame.paste(diagram, (middle - diagram.width // 2, _HEAD + (_BOARD - diagram.height) // 2))
    if photo:
        corner = _MARGIN + (_PHOTO_WIDTH - photo.width) // 2, _HEAD + (_BOARD - photo.height) // 2
        frame.paste(photo, corner)

    top = _HEAD + _BOARD + _MARGIN
    box = _MARGIN, top, width - _MARGIN, top + _CAPTION
    pen.rounded_rectangle(box, 10, _TINT if step.is_key else _CARD)
    text = in_the_font(summary.say(joined([*step.said, *(what for _, what in step.remarks())])))
    for size in range(17, 8, -1):
        lines = list(_wrapped(text, inner - 2 * _MARGIN, size))
        if len(lines) * (size + 4) <= _CAPTION - 8:
            break
    centre = width / 2, top + _CAPTION / 2
    pen.multiline_text(centre, "\n".join(lines), _INK, font(size), "mm", align="center")
    return frame


def _diagram(summary: Summary, step: Step) -> Image.Image:
    grid, look = summary.game.grid, GAMES.look(summary.game.grid.game)
    rim = rim_of(grid)
    size = grid.columns * CELL + rim + 6, grid.rows * CELL + rim + 6
    scale = _FINER * _BOARD / max(size)
    image = Image.new("RGB", (round(size[0] * scale), round(size[1] * scale)), _PAPER)
    draw(image, [*look.board(grid), *coordinates(grid, _MUTED)], (rim * scale, 6 * scale), scale)
    marks = marks_of(grid, step)
    for cell, held in enumerate(step.board):
        row, column = divmod(cell, grid.columns)
        shapes = summary.piece(held) if held else []
        shapes += ring(grid, marks[cell]) if cell in marks else []
        draw(image, shapes, ((rim + column * CELL) * scale, (6 + row * CELL) * scale), scale)
    return image.reduce(_FINER)


def _palette(drawn: Image.Image, photos: list[Image.Image]) -> Image.Image:
    """One for all frames, so that what stays the same does not flicker, and is stored once."""
    counted = sorted(drawn.getcolors(drawn.width * drawn.height) or [], reverse=True)
    flat: list[Any] = [colour for _, colour in counted[:_FLAT_COLOURS]]
    flat += map(ImageColor.getrgb, [*COLOURS.values(), _CARD, _TINT])
    count = (_DRAWN_COLOURS if photos else 256) - len(flat)
    colours = [*chain(*flat), *_colours_of(drawn, count, Image.Quantize.MAXCOVERAGE)]
    if photos:
        fullest = max(photos[::-1], key=lambda photo: photo.entropy())
        colours += _colours_of(fullest, 256 - _DRAWN_COLOURS, Image.Quantize.MEDIANCUT)
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    return palette


def _colours_of(image: Image.Image, count: int, method: Image.Quantize) -> list[int]:
    return (image.quantize(count, method).getpalette() or [])[: 3 * count]


def _wrapped(text: str, width: float, size: int) -> Iterator[str]:
    line = ""
    for word in text.split(" "):
        if line and font(size).getlength(f"{line} {word}") > width:
            yield line
            line = word
        else:
            line = f"{line} {word}".lstrip()
    yield line


def _cut(text: str, width: float, size: int, *, bold: bool) -> str:
    while len(text) > 1 and font(size, bold=bold).getlength(text) > width:
        text = text[:-2] + "…"
    return text

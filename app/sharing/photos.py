"""A step's photo, cropped to the board, with its line and its marks drawn on it."""

import io
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Grid
from foureyes.games.registry import GAMES
from foureyes.games.shapes import Paint, Polygon
from foureyes.sharing.drawing import draw
from foureyes.sharing.marks import COLOURS, marks_of
from foureyes.sharing.steps import Step
from foureyes.vision.sources.pictures import read_picture

# In cells beyond the outer cells' centres: the board's rim. People sit right behind a tray.
_RIM = 0.8
_RING = 0.43
# Under each mark, so that it shows on any board.
_EDGE = "#14130fb0"
_CIRCLE = np.array([[np.cos(angle), np.sin(angle)] for angle in np.linspace(0, 2 * np.pi, 33)])
# Pillow draws jagged edges, so the marks are drawn this many times too large and then reduced.
_FINER = 2


def marked_photo(
    grid: Grid, step: Step, folder: Path | None, most: tuple[int, int]
) -> Image.Image | None:
    """It fits within `most` pixels. None if there is no photo, or it can no longer be read."""
    if not (step.photo and folder):
        return None
    try:
        pixels = read_picture(folder / step.photo.name).image
    except InputError:
        return None
    right, bottom = grid.columns - 1, grid.rows - 1
    cells = np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], np.float32)
    corners = np.array(step.photo.corners) * pixels.shape[1] / max(step.photo.size[0], 1)
    to_pixels = np.asarray(cv2.getPerspectiveTransform(cells, corners.astype(np.float32)), float)
    rim = _project(to_pixels, cells + _RIM * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))
    cell_pixels = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max() / right
    height = (GAMES.piece_sizes(grid.game) or (0, 0, 0))[2] * cell_pixels
    bounds = np.nan_to_num([*rim, *(corners - [0, height])]).clip(0, pixels.shape[1::-1])
    (left, top), (end, foot) = bounds.min(axis=0).astype(int), bounds.max(axis=0).astype(int)
    if min(end - left, foot - top) < grid.columns:
        return None
    scale = min(most[0] / (end - left), most[1] / (foot - top))
    size = max(1, round((end - left) * scale)), max(1, round((foot - top) * scale))
    cropped = Image.fromarray(pixels[top:foot, left:end, ::-1])
    photo = cropped.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    layer = Image.new("RGBA", (size[0] * _FINER, size[1] * _FINER))
    origin = -left * scale * _FINER, -top * scale * _FINER
    draw(layer, _marks(grid, step, to_pixels, cell_pixels / 13), origin, scale * _FINER)
    layer = layer.reduce(_FINER)
    photo.paste(layer, mask=layer)
    return photo


def as_jpeg(photo: Image.Image) -> bytes:
    file = io.BytesIO()
    photo.save(file, "JPEG", quality=78, optimize=True)
    return file.getvalue()


def _marks(grid: Grid, step: Step, to_pixels: NDArray[np.float64], width: float) -> list[Polygon]:
    """Rings lie on the board, and those of a line are joined, so that no piece is covered."""

    def stroke(points: ArrayLike, kind: str) -> Polygon:
        return Polygon(_project(to_pixels, points).tolist(), Paint(None, COLOURS[kind], width))

    def centre(cell: int) -> NDArray[np.int64]:
        return np.array(divmod(cell, grid.columns)[::-1])

    marks = marks_of(grid, step).items()
    shapes = [stroke(centre(cell) + _RING * _CIRCLE, kind) for cell, kind in marks]
    for cells in step.line:
        pairs = [(centre(one), centre(other)) for one, other in combinations(cells, 2)]
        lengths = [np.linalg.norm(end - start) for start, end in pairs]
        for (start, end), length in zip(pairs, lengths, strict=True):
            if length == min(lengths):
                inset = (end - start) * _RING / length
                shapes.append(stroke([start + inset, end - inset], "line"))
    edge = Paint(None, _EDGE, width * 1.7)
    return [*(replace(shape, paint=edge) for shape in shapes), *shapes]


def _project(to_pixels: NDArray[np.float64], points: ArrayLike) -> NDArray[np.float64]:
    """From (column, row) to pixels. Both have shape (n, 2)."""
    return np.asarray(cv2.perspectiveTransform(np.array([points], float), to_pixels)[0], float)

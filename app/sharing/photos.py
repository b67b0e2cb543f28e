"""A step's photo, cropped to the board, with its line and its marks drawn on it."""

import io
import math
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageColor

from foureyes.engine.grid import Grid
from foureyes.games.registry import GAMES
from foureyes.sharing.marks import COLOURS, EDGE, marks_of
from foureyes.sharing.steps import Step
from foureyes.vision.sources.pictures import MAX_MEGAPIXELS

Points = NDArray[np.float64]
"""Shape (n, 2)."""

# In cells beyond the outer cells' centres: the board's rim. People sit right behind a tray.
_RIM = 0.8
_RING = 0.43
_CIRCLE = np.array([[np.cos(angle), np.sin(angle)] for angle in np.linspace(0, 2 * np.pi, 33)])
_OUTWARDS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_SUBPIXEL_BITS = 4


def marked_photo(
    grid: Grid, step: Step, folder: Path | None, most: tuple[int, int]
) -> Image.Image | None:
    """It fits within `most` pixels. None if there is no photo, or it can no longer be read."""
    if not (step.photo and folder):
        return None
    corners, last = np.array(step.photo.corners), (grid.columns - 1, grid.rows - 1)
    cells = (_OUTWARDS.clip(0) * last).astype(np.float32)
    to_pixels = cv2.getPerspectiveTransform(cells, corners.astype(np.float32))
    cell_pixels = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max() / max(last)
    tops = corners - [0, (GAMES.piece_sizes(grid.game) or (0, 0, 0))[2] * cell_pixels]
    rim = _projected(to_pixels, cells + _RIM * _OUTWARDS)
    bounds = np.nan_to_num([*rim, *tops]).clip(0, step.photo.size)
    origin, extent = bounds.min(axis=0), np.ptp(bounds, axis=0)
    if extent.min() < grid.columns:
        return None
    scale = float((most / extent).min())
    pixels = _cropped(folder / step.photo.name, step.photo.size, origin, extent, scale)
    if pixels is None:
        return None
    strokes = [
        (((_projected(to_pixels, points) - origin) * scale * 2**_SUBPIXEL_BITS).round(), kind)
        for points, kind in _strokes(grid, step)
    ]
    width = min(max(2, round(cell_pixels * scale / 14)), max(most) // 50)
    edges = [(points, ImageColor.getrgb(EDGE), width + 2) for points, _ in strokes]
    marks = [(points, ImageColor.getrgb(COLOURS[kind]), width) for points, kind in strokes]
    for points, colour, thickness in (*edges, *marks):
        line = [points.astype(np.int32)]
        cv2.polylines(pixels, line, False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    return Image.fromarray(pixels)


def as_jpeg(photo: Image.Image) -> bytes:
    file = io.BytesIO()
    photo.save(file, "JPEG", quality=78)
    return file.getvalue()


def _cropped(
    path: Path, size: tuple[int, int], origin: Points, extent: Points, scale: float
) -> NDArray[np.uint8] | None:
    """In RGB. `origin` and `extent` are in the pixels of a picture of that `size`."""
    try:
        with Image.open(path, formats=["JPEG"]) as opened:
            if opened.width * opened.height > MAX_MEGAPIXELS * 1e6:
                return None
            # Decoding at half the size is faster, and worth a little sharpness.
            wanted = [math.ceil(side * scale * 0.75) for side in size]
            opened.draft("RGB", (wanted[0], wanted[1]))
            box = np.concatenate([origin, origin + extent]) / np.tile(size, 2) * (opened.size * 2)
            width, height = np.maximum(extent * scale, 1).round().astype(int).tolist()
            cropped = opened.resize((width, height), Image.Resampling.BICUBIC, tuple(box))
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return np.array(cropped.convert("RGB"))


def _strokes(grid: Grid, step: Step) -> Iterator[tuple[Points, str]]:
    """In cells. Rings lie on the board, and those of a line are joined, so no piece is covered."""

    def centre(cell: int) -> Points:
        return np.array(divmod(cell, grid.columns)[::-1], float)

    for cell, kind in marks_of(grid, step).items():
        yield centre(cell) + _RING * _CIRCLE, kind
    for cells in step.line:
        pairs = [(centre(one), centre(other)) for one, other in combinations(cells, 2)]
        lengths = [np.linalg.norm(end - start) for start, end in pairs]
        for (start, end), length in zip(pairs, lengths, strict=True):
            if length == min(lengths):
                inset = (end - start) * _RING / length
                yield np.array([start + inset, end - inset]), "line"


def _projected(to_pixels: ArrayLike, points: ArrayLike) -> Points:
    """From (column, row) to pixels."""
    matrix = np.asarray(to_pixels, float)
    return np.asarray(cv2.perspectiveTransform(np.array([points], float), matrix)[0], float)

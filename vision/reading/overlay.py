"""Draws what was read onto the picture that it was read from."""

from collections.abc import Iterable

import cv2
import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.grid import EMPTY
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image

# Blue, green, red. An unsure cell also gets a question mark, so colour is never the only sign.
_GRID, _SURE, _UNSURE, _HIGHLIGHT = (255, 210, 90), (255, 255, 255), (60, 190, 255), (90, 255, 90)
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


def draw_overlay(image: Image, view: View, highlight: Iterable[int] = ()) -> Image:
    """A copy with the grid, each cell's name and content, and the `highlight` cells boxed."""
    canvas, pose, grid = image.copy(), view.pose, view.reading.grid
    centres, unit = cell_centres(grid.rows, grid.columns), pose.cell_pixels
    pen = max(1, round(unit / 70))

    def outline(points: Points, colour: tuple[int, ...], width: int) -> None:
        pixels = np.rint(pose.project(points)).astype(np.int32)
        cv2.polylines(canvas, [pixels], True, colour, width, cv2.LINE_AA)

    for centre in centres:
        outline(centre + _SQUARE, _GRID, pen)
    for cell in highlight:
        outline(centres[cell] + _SQUARE * 0.9, _HIGHLIGHT, pen * 3)
    for cell, (x, y) in enumerate(np.rint(pose.centres).astype(int).tolist()):
        unsure = cell in view.unsure
        if view.board[cell] == EMPTY and not unsure:
            continue
        text = f"{grid.cell_name(cell)} {view.mark(cell)}"
        font = cv2.FONT_HERSHEY_SIMPLEX, max(0.3, unit / 190)
        (width, height), _ = cv2.getTextSize(text, *font, pen)
        left = x - width // 2
        cv2.rectangle(canvas, (left - 2, y - 2), (left + width + 2, y + height + 3), (0, 0, 0), -1)
        cv2.putText(
            canvas, text, (left, y + height), *font, _UNSURE if unsure else _SURE, pen, cv2.LINE_AA
        )
    return canvas

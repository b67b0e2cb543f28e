"""Tells a person how to give the camera a better view, in any game."""

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose
from foureyes.engine.grid import Grid
from foureyes.engine.wording import Text, joined, phrase
from foureyes.vision.reading.cells import Cells
from foureyes.vision.sources.frames import Image

# The brightest twentieth of a usable picture is above this level, of 255.
_DARK = 60
# Pixels to a cell, below which holes and digits blur away.
_DISTANT = 32


def hand_over_board(cells: Cells) -> bool:
    """Whether one cell is clearly under a hand, or several probably are."""
    return bool((cells.under_hand**2).sum() > 0.8)


def no_board(image: Image) -> str:
    if is_dark(image):
        return "No board found: the picture is very dark. Add light."
    return (
        "No board found. Show the whole grid, filling about half of the picture: "
        "from about 50 degrees above a flat board, or from in front of a tray. "
        "If it is still not found, set its corners."
    )


def about(
    image: Image, grid: Grid, pose: BoardPose, cells: Cells, unsure: tuple[int, ...]
) -> list[Text]:
    """The likely causes of the unsure cells."""
    if not unsure:
        return []
    if hand_over_board(cells):
        return ["A hand is over the board."]
    advice: list[Text] = []
    outside = [grid.cell_name(cell) for cell in unsure if not cells.in_frame[cell]]
    hidden = [
        grid.cell_name(cell)
        for cell in unsure
        if cells.in_frame[cell] and cells.visibility[cell] < 0.5
    ]
    if outside:
        advice.append(
            phrase(
                "The picture cuts off {cells}: move the camera back.", cells=joined(outside, ", ")
            )
        )
    if hidden:
        advice.append(
            phrase(
                "I can't see {cells} well: raise the camera or move it a little to one side.",
                cells=joined(hidden, ", "),
            )
        )
    if pose.cell_pixels < _DISTANT:
        advice.append("The board is small in the picture: move the camera closer.")
    if is_dark(image):
        advice.append("The picture is very dark: add light.")
    return advice


def is_dark(image: Image) -> bool:
    sample = cv2.resize(image, (48, 48), interpolation=cv2.INTER_NEAREST)
    return bool(np.percentile(sample.max(axis=2), 95) < _DARK)

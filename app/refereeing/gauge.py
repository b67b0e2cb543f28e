"""Before the first move: whether a view will do, what will be hidden, and what would help most."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from foureyes.calibration.pose import BoardPose, cell_centres
from foureyes.engine.wording import Text, phrase
from foureyes.games.registry import GAMES
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image

# Pixels to a cell. The reader's crops have 49, and at 32 holes and digits blur away.
_SMALL, _TOO_SMALL = 40, 28
# Of 255: the level of the board's brightest cells, and of a cell that a lamp has burnt out.
_DIM, _GLARE = 70, 252
# A hole's radius, as a share of its piece's.
_HOLE = 0.5


@dataclass(frozen=True)
class Gauge:
    level: Literal["good", "fair", "poor"]
    tip: Text = ""
    """The one thing that would help most."""
    hidden: tuple[int, ...] = ()
    """The reading's cells that are out of the picture, in glare, or that a piece can hide."""


def gauged(image: Image, view: View | NoBoard) -> Gauge:
    if isinstance(view, NoBoard):
        return Gauge("poor", view.advice)
    pose, size = view.pose, np.array(image.shape[1::-1])
    sizes = GAMES.piece_sizes(view.reading.grid.game)
    centres = cell_centres(pose.rows, pose.columns)
    tops = (
        pose.project(np.column_stack([centres, np.full(len(centres), sizes[2])]))
        if sizes
        else pose.centres
    )
    outside = ((pose.centres // size != 0) | (tops // size != 0)).any(axis=1)
    x, y = pose.centres.clip(0, size - 1).astype(int).T
    # Glare is white where most of the board is not, and a printed board is white all over.
    burnt = image[y, x].min(axis=1) >= _GLARE
    glare = (
        burnt & (np.median(image[y, x].min(axis=1)) < _GLARE * 0.8) & (np.array(view.board) == 0)
    )
    behind = _can_be_hidden(pose, *sizes) if sizes else outside & False
    left, top, right, bottom = x.min(), y.min(), x.max() + 1, y.max() + 1
    brightest = np.percentile(image[top:bottom:4, left:right:4].max(axis=2), 95)
    closer = phrase("The board is small in the picture: move the camera closer.")
    # The gravest first.
    findings: list[tuple[object, Literal["fair", "poor"], Text]] = [
        (outside.any(), "poor", phrase("Move the camera back: the marked cells are cut off.")),
        (pose.cell_pixels < _TOO_SMALL, "poor", closer),
        (brightest < _DIM, "poor", phrase("The picture is very dark: add light.")),
        (view.advice and not view.reading.hand_over_board, "poor", next(iter(view.advice), "")),
        (
            behind.any(),
            "fair",
            phrase("Raise the camera: a tall piece can hide a short one on the marked cells."),
        ),
        (
            glare.any(),
            "fair",
            phrase("Move the lamp or the camera: there is glare on the marked cells."),
        ),
        (pose.cell_pixels < _SMALL, "fair", closer),
    ]
    hidden = tuple(np.flatnonzero(outside | behind | glare).tolist())
    found = (Gauge(level, tip, hidden) for holds, level, tip in findings if holds)
    return next(found, Gauge("good"))


def _can_be_hidden(pose: BoardPose, radius: float, short: float, tall: float) -> np.ndarray:
    """Shape (cells,): whether a tall piece elsewhere would cover a short one's hole."""
    centres, camera = cell_centres(pose.rows, pose.columns), pose.camera
    # The line of sight from each cell, as far as where it rises above the tall pieces.
    reach = (camera[:2] - centres) * (tall - short) / max(camera[2] - short, 1e-6)
    others = centres[None] - centres[:, None]
    along = (others * reach[:, None]).sum(axis=2) / np.maximum((reach**2).sum(axis=1), 1e-9)[
        :, None
    ]
    misses = np.linalg.norm(others - along.clip(0, 1)[..., None] * reach[:, None], axis=2)
    return ((misses < radius * (1 + _HOLE)) & others.any(axis=2)).any(axis=1)

"""Ways to spoil a real picture."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from foureyes.calibration.pose import Points
from foureyes.vision.sources.frames import Image
from training.render.sensor import compress

Stress = Callable[[Image], tuple[Any, Points]]
"""Gives the spoilt picture, and the homography from its pixels back to the original's."""


def _in_place(change: Callable[[Image], Any]) -> Stress:
    return lambda image: (change(image), np.eye(3))


def _tilted(image: Image) -> tuple[Any, Points]:
    height, width = image.shape[:2]
    turn = np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), 12, 0.88), [0, 0, 1]])
    tilted = cv2.warpAffine(image, turn[:2], (width, height), flags=cv2.INTER_CUBIC)
    return tilted, np.linalg.inv(turn)


STRESSES: dict[str, Stress] = {
    "half size": lambda image: (
        cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        np.diag([2.0, 2, 1]),
    ),
    "blurred": _in_place(lambda image: cv2.GaussianBlur(image, (0, 0), max(image.shape) / 400)),
    "dim": _in_place(lambda image: cv2.convertScaleAbs(image, alpha=0.35)),
    "tinted": _in_place(lambda image: cv2.transform(image, np.diag([0.65, 0.9, 1.1]))),
    "recompressed": _in_place(lambda image: compress(image, 25)),
    "tilted": _tilted,
}

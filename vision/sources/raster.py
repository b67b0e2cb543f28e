"""A picture whose colours are worked out only where somebody looks.

Most frames of a video are only watched for motion, on a small copy. Turning each of them into a
full-size colour array would cost more than decoding it.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Shape (height, width, 3), upright, in OpenCV's blue-green-red order."""


class Raster:
    """This one is an array already. `DecodedRaster` makes its array when it is first asked for."""

    def __init__(self, image: Image) -> None:
        self._image = image

    @property
    def image(self) -> Image:
        return self._image

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._image.shape[1], self._image.shape[0]

    def sampled(self, warp: NDArray[Any], side: int) -> Image:
        """A square copy. `warp` is the homography from its pixels to the picture's."""
        return averaged_samples(self.image, warp, side)


def raster_of(pixels: Image | Raster) -> Raster:
    return pixels if isinstance(pixels, Raster) else Raster(pixels)


def samples(plane: NDArray[Any], warp: NDArray[Any], side: int) -> Any:
    """A fixed number of them costs the same for any size of picture."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    if not warp[2, :2].any():  # A camera that has not moved: this is twice as quick.
        affine = warp[:2] / warp[2, 2]
        return cv2.warpAffine(plane, affine, (side, side), None, flags, cv2.BORDER_REPLICATE)
    return cv2.warpPerspective(plane, warp, (side, side), None, flags, cv2.BORDER_REPLICATE)


def averaged_samples(plane: NDArray[Any], warp: NDArray[Any], side: int) -> Any:
    """Each is the mean of four, which halves the noise."""
    large = samples(plane, warp @ scaling(0.5, 0.5), 2 * side)
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)


def scaling(across: float, down: float) -> NDArray[Any]:
    """The homography from a picture's pixels to those of a copy that is so many times as large."""
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])

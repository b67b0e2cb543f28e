"""Cuts each cell out of a picture, squared up the way its reader was trained to see it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foureyes.calibration.pose import BoardPose, Points
from foureyes.vision.sources.frames import Image

# Bilinear sampling starts to alias when it skips more picture pixels than this.
_MOST_SHRINK = 1.7
# The tallest piece that a standing crop holds whole, and the room round it, in cells.
_TALLEST, _MARGIN = 1.6, 0.55
# A window starts at a multiple of this, and has this much to spare, so that halving it gives the
# same pixels as halving the whole picture.
_BLOCK = 32
_OUT_OF_FRAME = (128, 128, 128)


@dataclass(frozen=True)
class CropShape:
    width: int
    height: int
    half_width: float
    """In cells."""
    standing: bool = False
    """A standing crop faces the camera, with the cell's vertical axis up its middle.

    Otherwise it lies in the plane of the board, square on the cell.
    """


@dataclass(frozen=True, eq=False)
class Crops:
    pixels: NDArray[np.uint8]
    """Shape (n, height, width, 3)."""
    towards_camera: NDArray[np.float32]
    """Shape (n, 3): a unit vector, so that the reader knows the angle of view."""
    to_camera: NDArray[np.float32]
    """Shape (n, 3): from each anchor to the camera in board cells, which tells who hides whom."""
    planes: Points
    """Shape (n, 3, 3): from cells right of and below a crop's anchor to picture pixels."""

    def to_picture(self, offsets: NDArray[np.floating]) -> Points:
        """Picture pixels of one point in each crop, given in cells from its anchor."""
        mapped = (self.planes[:, :, :2] * offsets[:, None]).sum(axis=2) + self.planes[:, :, 2]
        return mapped[:, :2] / mapped[:, 2:]


def cut(image: Image, pose: BoardPose, anchors: Points, shape: CropShape) -> Crops:
    """`anchors` has shape (n, 2), board coordinates."""
    count = len(anchors)
    origins = np.column_stack([anchors, np.zeros(count)])
    to_camera = pose.camera - origins
    towards = to_camera / np.linalg.norm(to_camera, axis=1, keepdims=True)
    if shape.standing:
        level = np.hypot(towards[:, 0], towards[:, 1]) + 1e-9
        right = np.column_stack([towards[:, 1], -towards[:, 0], np.zeros(count)]) / level[:, None]
        down = np.cross(towards, right)
        top, bottom = -_MARGIN - _TALLEST * level * 0.9, _MARGIN
        towards = np.column_stack([np.zeros(count), level, towards[:, 2]])
    else:
        right, down = np.tile([1.0, 0, 0], (count, 1)), np.tile([0, 1.0, 0], (count, 1))
        top, bottom = np.full(count, -shape.half_width), shape.half_width
    planes = pose.projection[:, :3] @ np.stack([right, down, origins], axis=2)
    planes[:, :, 2] += pose.projection[:, 3]
    from_crop = np.tile(np.eye(3), (count, 1, 1))
    from_crop[:, 0, 0], from_crop[:, 0, 2] = (
        2 * shape.half_width / (shape.width - 1),
        -shape.half_width,
    )
    from_crop[:, 1, 1], from_crop[:, 1, 2] = (bottom - top) / (shape.height - 1), top
    warps = planes @ from_crop
    shrink = pose.cell_pixels * 2 * shape.half_width / shape.width
    if shrink > _MOST_SHRINK and count:
        image = _window(image, warps, shape)
    while shrink > _MOST_SHRINK:
        image, shrink = np.asarray(cv2.pyrDown(image), np.uint8), shrink / 2
        warps[:, :2] /= 2
    pixels = np.empty((count, shape.height, shape.width, 3), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for crop, warp in zip(pixels, warps, strict=True):
        cv2.warpPerspective(
            image, warp, (shape.width, shape.height), crop, flags, borderValue=_OUT_OF_FRAME
        )
    return Crops(pixels, towards.astype(np.float32), to_camera.astype(np.float32), planes)


def _window(image: Image, warps: Points, shape: CropShape) -> Image:
    """The part of the picture that the crops show, which is all that needs reducing.

    `warps` are changed to lead into it.
    """
    mapped = warps @ np.array([[0, shape.width] * 2, [0, 0, shape.height, shape.height], [1] * 4])
    if not (mapped[:, 2] > 0).all():
        return image
    pixels = mapped[:, :2] / mapped[:, 2:]
    limit = np.array(image.shape[1::-1])
    low = (pixels.min(axis=(0, 2)).clip(0, limit) // _BLOCK - 1).clip(0).astype(int) * _BLOCK
    high = pixels.max(axis=(0, 2)).clip(0, limit).astype(int) + _BLOCK
    warps[:, :2] -= low[:, None] * warps[:, 2:]
    return image[low[1] : high[1], low[0] : high[0]]

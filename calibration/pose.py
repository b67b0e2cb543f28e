"""Where a board lies in a picture, and where the camera stands over it.

Board coordinates are in cells: x is the column, y the row from the far side (the top of a
tray), and z the height above the board. The first cell's centre is the origin.
"""

from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[Any]
"""Any array of numbers. Whoever takes or gives one states its shape and frame."""

# Focal lengths over the picture's longer side, from a wide webcam to a product shot's long lens.
_FOCALS = np.geomspace(0.45, 8.0, 48)
_USUAL_FOCAL = 1.0
# How far a measured grid strays from square cells at right angles, as a ratio.
_SQUARENESS_NOISE = 0.025
# And one that a reader has refined.
_REFINED_NOISE = 0.016
# A cropped picture has the lens's axis off its middle. These offsets, in picture sizes, are tried,
# each with a chi-square for being cropped at all and one for how far.
_OFF_CENTRE = np.stack(np.meshgrid(*[np.arange(-6, 7) / 15] * 2), axis=-1).reshape(-1, 2)
_CROPPED = 7.0 * _OFF_CENTRE.any(axis=1) + (_OFF_CENTRE**2).sum(axis=1) / 0.15**2
# The sine of the lowest view, 8 degrees; and the most that one corner is further than another.
_FLATTEST, _DEEPEST = 0.14, 4.0


def cell_centres(rows: int, columns: int) -> Points:
    """Shape (cells, 2), board coordinates, row by row."""
    y, x = np.divmod(np.arange(rows * columns), columns)
    return np.stack([x, y], axis=1).astype(np.float64)


def corner_centres(rows: int, columns: int) -> Points:
    """Shape (4, 2), board coordinates, clockwise from the first cell."""
    return np.array([[0, 0], [columns - 1, 0], [columns - 1, rows - 1], [0, rows - 1]], float)


def upright(points: Points, height: float) -> Points:
    """Shape (4, n, 3): from the foot to the top of a piece at each board point."""
    return np.stack([np.insert(points, 2, z, axis=1) for z in np.linspace(0, height, 4)])


def transform(homography: Points, points: ArrayLike) -> Points:
    """Apply a 3x3 homography to points of shape (..., 2)."""
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def camera_misfits(
    homographies: Points, picture_size: tuple[int, int], noise: float = _SQUARENESS_NOISE
) -> Points:
    """For homographies of shape (..., 3, 3), a chi-square for each focal length that is tried.

    It is small where an ordinary camera with that lens could see square cells so.
    """
    depth = homographies[..., 2, :2]
    flat = homographies[..., :2, :2] - np.array(picture_size)[:, None] / 2 * depth[..., None, :]
    shrink = 1 / (_FOCALS * max(picture_size)) ** 2

    def dot(a: int, b: int) -> Points:
        within = (flat[..., a] * flat[..., b]).sum(axis=-1)
        return within[..., None] * shrink + (depth[..., a] * depth[..., b])[..., None]

    across, down = dot(0, 0), dot(1, 1)
    misshapen = dot(0, 1) ** 2 / (across * down) + (np.log(across / down) / 2) ** 2
    return misshapen / noise**2 + (np.log(_FOCALS / _USUAL_FOCAL) / 0.6) ** 2


def _likely_lens(homography: Points, picture_size: tuple[int, int]) -> Points:
    """Shape (3, 3): a camera matrix."""
    size = np.array(picture_size)
    centred = np.tile(homography, (len(_OFF_CENTRE), 1, 1))
    centred[:, :2] -= (_OFF_CENTRE * size)[:, :, None] * homography[2]
    misfits = camera_misfits(centred, picture_size, _REFINED_NOISE) + _CROPPED[:, None]
    weights = np.exp((misfits.min() - misfits) / 2)
    weights /= weights.sum()
    focal = np.exp(weights.sum(axis=0) @ np.log(_FOCALS)) * size.max()
    x, y = (0.5 + weights.sum(axis=1) @ _OFF_CENTRE) * size
    return np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class BoardPose:
    """A grid's place in a picture whose lens distortion, if any, has been taken out."""

    homography: Points
    """Shape (3, 3): board (x, y) to picture pixels."""
    rows: int
    columns: int
    picture_size: tuple[int, int]
    """Width and height, in pixels."""

    @classmethod
    def from_corners(
        cls, corners: ArrayLike, rows: int, columns: int, picture_size: tuple[int, int]
    ) -> "BoardPose":
        """`corners` has shape (4, 2), picture pixels, clockwise from the first cell."""
        homography = cv2.getPerspectiveTransform(
            corner_centres(rows, columns).astype(np.float32), np.asarray(corners, np.float32)
        )
        return cls(np.asarray(homography, float), rows, columns, picture_size)

    @cached_property
    def corners(self) -> Points:
        """Shape (4, 2), picture pixels."""
        return transform(self.homography, corner_centres(self.rows, self.columns))

    @property
    def centres(self) -> Points:
        """Shape (cells, 2), picture pixels."""
        return transform(self.homography, cell_centres(self.rows, self.columns))

    @property
    def middle(self) -> Points:
        """Shape (2,), board coordinates."""
        return np.array([self.columns - 1, self.rows - 1]) / 2

    def project(self, points: ArrayLike) -> Points:
        """Picture pixels of board points of shape (..., 2), or (..., 3) with their height."""
        points = np.asarray(points, float)
        if points.shape[-1] == 2:
            return transform(self.homography, points)
        mapped = points @ self.projection[:, :3].T + self.projection[:, 3]
        return mapped[..., :2] / mapped[..., 2:]

    @cached_property
    def cell_pixels(self) -> float:
        """The width of a cell in the middle of the board, where it is not foreshortened."""
        steps = self.project(self.middle + np.eye(2) / 2) - self.project(
            self.middle - np.eye(2) / 2
        )
        (a, b), (c, d) = steps.tolist()
        return (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2  # the larger singular value

    @property
    def is_plausible(self) -> bool:
        """Whether a camera could see a grid so: unmirrored, all in front of it, and not edge on."""
        depths = (
            corner_centres(self.rows, self.columns) @ self.homography[2, :2] + self.homography[2, 2]
        )
        if not np.isfinite(self.homography).all() or depths.min() * depths.max() <= 0:
            return False
        area = cv2.contourArea(self.corners.astype(np.float32), oriented=True)
        face_on = self.cell_pixels**2 * (self.rows - 1) * (self.columns - 1)
        return area > _FLATTEST * face_on > 0 and abs(depths).max() < _DEEPEST * abs(depths).min()

    def shifted(self, step: tuple[int, int]) -> "BoardPose":
        """The grid that lies `step` cells along."""
        move = np.array([[1, 0, step[0]], [0, 1, step[1]], [0, 0, 1]])
        return BoardPose(self.homography @ move, self.rows, self.columns, self.picture_size)

    def turned(self, quarters: int) -> "BoardPose":
        """The grid that starts so many corners further clockwise, with as many rows."""
        corners = np.roll(self.corners, -quarters, axis=0)
        return BoardPose.from_corners(corners, self.rows, self.columns, self.picture_size)

    def distance_to(self, other: "BoardPose") -> float:
        """How far the two grids' corners lie apart at worst, in cells, however they are turned."""
        gaps = np.linalg.norm(self.corners[:, None] - other.corners, axis=2)
        return float(gaps.min(axis=1).max()) / self.cell_pixels

    @cached_property
    def camera(self) -> Points:
        """Shape (3,), board coordinates."""
        return -np.linalg.solve(self.projection[:, :3], self.projection[:, 3])

    def elevations(self, points: ArrayLike) -> Points:
        """The camera's angle above the board, in degrees, at board points of shape (..., 2)."""
        distance = np.linalg.norm(self.camera[:2] - np.asarray(points, float), axis=-1)
        return np.degrees(np.arctan2(self.camera[2], distance))

    @property
    def elevation(self) -> float:
        """The camera's angle above the middle of the board, in degrees. 90 is face on."""
        return float(self.elevations(self.middle))

    @cached_property
    def projection(self) -> Points:
        """Shape (3, 4): board (x, y, z) to picture pixels.

        Its lens is the mean of those that make the cells nearly square.
        """
        homography = self.homography * np.sign(self.homography[2] @ [*self.middle, 1])
        lens = _likely_lens(homography, self.picture_size)
        across, down, _ = np.linalg.solve(lens, homography).T
        up = np.cross(down, across)
        up *= np.sqrt(np.linalg.norm(across) * np.linalg.norm(down)) / np.linalg.norm(up)
        return np.column_stack([homography[:, 0], homography[:, 1], lens @ up, homography[:, 2]])

"""Compares each frame with the last clear view, less noise, exposure and the camera's movement."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np

from foureyes.calibration.pose import (
    BoardPose,
    Points,
    cell_centres,
    corner_centres,
    transform,
    upright,
)
from foureyes.vision.sources.raster import Raster

SIDE = 128
"""Of a thumbnail, in pixels."""
TALLEST = 1.6
"""Of all pieces, in cells."""
# In cells from the middle of the board: far enough for the spares, and for an arm to come in.
_REACH = 5.8
# A thumbnail pixel averages away sensor noise. Skin on wood differs by more levels than this in
# good light, and by half as many in dim light.
_LEVELS = 10
# Fewer changed pixels than this are a glint or a codec's doing. A piece covers about forty.
_PIXELS = 6
# When the camera moves, at least this share of the landmarks move in step. Fewer are a passer-by's.
_IN_STEP = 1 / 3
# With less than this share of the light, a frame shows more noise than pieces. A camera makes up
# for an ordinary change of light within a second or two.
_LIGHTS_OUT = 0.2
NEIGHBOURS = np.ones((3, 3), np.uint8)

Mask = Any
"""Shape (SIDE, SIDE): not 0 on some pixels of a thumbnail."""


class Thumbnail:
    """The watched part of a frame, small enough to compare at every frame."""

    def __init__(self, pixels: Any) -> None:
        self.pixels = pixels

    def changes(self, later: "Thumbnail") -> Mask:
        low, high, levels = self._bounds
        beyond = cv2.max(cv2.subtract(low, later.pixels), cv2.subtract(later.pixels, high))
        return cv2.bitwise_not(cv2.inRange(beyond, (0,) * 3, (levels,) * 3))

    def light_against(self, other: "Thumbnail") -> Points:
        """Shape (3,): how many times brighter most of it is, in each colour."""
        ratios = (self.pixels[3::8, 3::8] + 1.0) / (other.pixels[3::8, 3::8] + 1.0)
        ordered = np.sort(ratios.reshape(-1, 3), axis=0)
        return ordered[len(ordered) // 2]

    def dimmed(self, light: Points) -> "Thumbnail":
        return Thumbnail(cv2.transform(self.pixels, np.diag(1 / light)))

    @cached_property
    def grey(self) -> Any:
        return cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)

    @cached_property
    def _bounds(self) -> tuple[Any, Any, int]:
        """Each pixel may take a neighbour's value: edges tremble even on a tripod."""
        levels = round(np.interp(self.grey.mean(), (0, 128), (_LEVELS / 2, _LEVELS)))
        return cv2.erode(self.pixels, NEIGHBOURS), cv2.dilate(self.pixels, NEIGHBOURS), levels


def any_in(mask: Mask, area: Mask) -> bool:
    return cv2.countNonZero(cv2.bitwise_and(mask, area)) >= _PIXELS


class Scene:
    """A clear view of a board and the table round it, with which later frames are lined up."""

    def __init__(self, raster: Raster, pose: BoardPose) -> None:
        self.raster, self.pose = raster, pose
        margin = max(_REACH - pose.middle.max(), 2)
        pixels, size = self._box(margin), np.array(pose.picture_size)
        low = np.clip(pixels.min(axis=0), 0, size - 8)
        step = (np.clip(pixels.max(axis=0), low + 8, size) - low) / SIDE
        self._first = np.array([[step[0], 0, low[0]], [0, step[1], low[1]], [0, 0, 1]])
        self._warp = self._first
        """From thumbnail pixels to those of the latest frame."""
        self._size = size
        self.clear = self.latest = self._sampled(raster, self._warp)
        self.board = self._hull(self._box(0.6))
        """Where a piece on the board may show."""
        self.in_frame = self._shown()
        """The part of the thumbnail that the latest frame shows."""
        self.camera_moved = False
        """Between the last two frames."""
        self.light = 1.0
        """How many times brighter the latest frame is than the clear view."""

    def watch_face_alone(self) -> None:
        """Nothing stands out of a tray's face, and what shows round it is people behind it."""
        self.board = self._hull(self._box(0.5)[:4])

    def follow(self, raster: Raster) -> None:
        """Make `latest` this frame, as it would look from the first viewpoint and in its light.

        In the dark, `latest` and the camera's place stay as they were.
        """
        sampled = self._sampled(raster, self._warp)
        light = sampled.light_against(self.clear)
        self.camera_moved, self.light = False, float(light.max())
        if self.is_dark:
            return
        still = sampled.dimmed(light)
        if cv2.countNonZero(self.latest.changes(still)) >= _PIXELS:
            warp = self._warp @ self._shake(still)
            steadied = self._sampled(raster, warp).dimmed(light)
            if self._misfit(steadied) < self._misfit(still):
                still, self._warp, self.camera_moved = steadied, warp, True
                self.in_frame = self._shown()
        self.latest = still

    @property
    def is_dark(self) -> bool:
        """Whether the light has gone out, or the lens is covered."""
        return self.light < _LIGHTS_OUT

    def accept(self, area: Mask) -> None:
        """That part of the latest frame has been read, so it is no longer a change."""
        self.clear = Thumbnail(cv2.copyTo(self.latest.pixels, area, self.clear.pixels.copy()))

    def _shown(self) -> Mask:
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self._size
        shown = self._filled(transform(np.linalg.inv(self._warp), corners))
        return cv2.erode(shown, NEIGHBOURS, borderValue=0)

    def cells_changed(self) -> float:
        """The area over the board that differs from the clear view, thin lines aside."""
        changes = cv2.bitwise_and(self.clear.changes(self.latest), self.board)
        changes = cv2.morphologyEx(changes, cv2.MORPH_OPEN, NEIGHBOURS)
        return cv2.countNonZero(changes) / self.cell_area

    def thumbnail_at(self, points: Points) -> Points:
        """Thumbnail pixels of board points of shape (..., 2) or (..., 3)."""
        return transform(np.linalg.inv(self._first), self.pose.project(points))

    def board_at(self, pixels: Points) -> Points:
        """The points of the board's plane that thumbnail pixels of shape (..., 2) show."""
        return transform(np.linalg.solve(self.pose.projection[:, [0, 1, 3]], self._first), pixels)

    def picture_at(self, pixels: Points) -> Points:
        """Where thumbnail pixels are in the latest frame."""
        return transform(self._warp, pixels)

    @property
    def tracked(self) -> BoardPose:
        """Where the board should be in the latest frame, if only the camera has moved."""
        pose = self.pose
        corners = self.picture_at(self.thumbnail_at(corner_centres(pose.rows, pose.columns)))
        return BoardPose.from_corners(corners, pose.rows, pose.columns, pose.picture_size)

    @cached_property
    def piece_pixels(self) -> Points:
        """Shape (heights, cells, 2): thumbnail pixels up a piece on each cell."""
        return self.thumbnail_at(upright(cell_centres(self.pose.rows, self.pose.columns), 1))

    @cached_property
    def cell_area(self) -> float:
        """Of a cell seen face on, in thumbnail pixels."""
        return float(self.pose.cell_pixels**2 / np.linalg.det(self._first))

    def _box(self, margin: float) -> Points:
        """Shape (8, 2), picture pixels: the space over the grid, and `margin` cells round it."""
        corners = corner_centres(self.pose.rows, self.pose.columns)
        rim = np.column_stack([corners + np.sign(corners - 0.5) * margin, np.zeros(4)])
        box = np.concatenate([rim, rim + np.array([0, 0, TALLEST])])
        # A corner that lies behind the camera has no place in the picture: draw it in.
        depth = self.pose.projection[2]
        middle = np.array([*self.pose.middle, 0])
        nearer = 1 - (box @ depth[:3] + depth[3]) / (middle @ depth[:3] + depth[3])
        return self.pose.project(middle + (box - middle) / np.maximum(2 * nearer, 1)[:, None])

    def _hull(self, pixels: Points) -> Mask:
        return self._filled(transform(np.linalg.inv(self._first), pixels))

    @staticmethod
    def _filled(points: Points) -> Mask:
        hull = cv2.convexHull(np.clip(points, -10 * SIDE, 10 * SIDE).astype(np.int32))
        return cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), hull, 255)

    @cached_property
    def _near(self) -> Mask:
        return cv2.dilate(self.board, NEIGHBOURS, iterations=SIDE // 16)

    @cached_property
    def _landmarks(self) -> Any:
        return cv2.goodFeaturesToTrack(self.clear.grey, 48, 0.01, SIDE / 20, mask=self._near)

    def _misfit(self, later: Thumbnail) -> float:
        """What has changed counts the same however much, or a warp could gain by hiding it."""
        apart = cv2.absdiff(self.clear.pixels, later.pixels)
        capped = cv2.threshold(apart, 2 * _LEVELS, 0, cv2.THRESH_TRUNC)[1]
        return cv2.norm(capped, cv2.NORM_L1, self._near)

    def _shake(self, later: Thumbnail) -> Points:
        """The homography from the clear thumbnail's pixels to a later one's."""
        if (landmarks := self._landmarks) is None or len(landmarks) < 8:
            return np.eye(3)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            self.clear.grey, later.grey, landmarks, None, winSize=(11, 11), maxLevel=2
        )
        shake, agreed = cv2.findHomography(landmarks, moved, cv2.RANSAC, 0.5, maxIters=60)
        return np.eye(3) if shake is None or agreed.mean() < _IN_STEP else shake

    @staticmethod
    def _sampled(raster: Raster, warp: Points) -> Thumbnail:
        return Thumbnail(cv2.GaussianBlur(raster.sampled(warp, SIDE), (3, 3), 0))

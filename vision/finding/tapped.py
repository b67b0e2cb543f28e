"""Keeps tapped corners on a board that is bumped, turned or filmed from a moving camera.

It goes by the board's own texture, and so works on boards that no network knows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, Points, corner_centres, transform
from foureyes.vision.finding import detection
from foureyes.vision.finding.detection import Detection
from foureyes.vision.reading.camera_advice import hand_over_board
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.sources.frames import Image

# The board is compared as if seen face on: so many pixels to a cell, and cells of margin.
_CELL, _MARGIN = 48, 0.8
_MOST_MARKS = 200
# A mark is followed if the way back ends within the first, and is on the board's plane if it
# lies within the second of where the others put it. In face-on pixels.
_ROUND_TRIP, _ON_PLANE = 0.7, 1.5
# A fit needs this many marks, and this share of them. Pieces and hands hide the rest.
_LEAST_MARKS, _LEAST_SHARE = 10, 0.2
# A move of less than this many cells is noise, and following it would let the corners drift.
_STILL = 0.02
# How alike the two face-on views must be, as a correlation. A grid that has slipped by a whole
# cell may pass this too, and so the better of the two ways to find it is taken, unless the near
# one reaches the second figure.
_ALIKE, _SAME = 0.35, 0.8
_SEARCH_SIDE = 960
# Lowe's ratio: a feature's best match must be this much nearer than its second.
_DISTINCT = 0.8
# With this much support the cell reader knows the board, and places it better than a finger does.
_RECOGNISED = 0.85


@dataclass(frozen=True, eq=False)
class Landmarks:
    """A board as it last looked."""

    grey: Any
    pose: BoardPose

    @classmethod
    def of(cls, image: Image, pose: BoardPose) -> "Landmarks":
        return cls(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), pose)

    def follow(self, image: Image) -> "Landmarks | None":
        """The board as it is now: these same landmarks while they serve; None if it is lost."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        before = _face_on(self.grey, self.pose)
        marks = cv2.goodFeaturesToTrack(before, _MOST_MARKS, 0.02, _CELL / 8)
        if grey.shape != self.grey.shape:
            return None
        if marks is None or len(marks) < _LEAST_MARKS:
            return self  # There is nothing to go by, so the taps stand.
        likeness, pose = _settled(before, marks, grey, self.pose)
        if likeness < _SAME and (guess := self._sought(grey)):
            likeness, pose = max(
                (likeness, pose), _settled(before, marks, grey, guess), key=lambda fit: fit[0]
            )
        if likeness < _ALIKE:
            return None
        moved = np.abs(pose.corners - self.pose.corners).max() / pose.cell_pixels
        if moved > _STILL:
            return Landmarks(grey, pose)
        return self if likeness > _SAME else Landmarks(grey, self.pose)

    def _sought(self, grey: Any) -> BoardPose | None:
        """A rough place anywhere in the picture, from features that survive a turn."""
        shrink = min(1.0, _SEARCH_SIDE / max(grey.shape))
        old, new = (
            cv2.resize(each, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
            for each in (self.grey, grey)
        )
        corners = corner_centres(self.pose.rows, self.pose.columns)
        rim = self.pose.project(corners + np.sign(corners - 0.5) * _MARGIN) * shrink
        board = cv2.fillConvexPoly(np.zeros_like(old), rim.astype(np.int32), 255)
        sift = cv2.SIFT.create(3000, contrastThreshold=0.01)
        (here, known), (there, seen) = (
            sift.detectAndCompute(*pair) for pair in ((old, board), (new, None))
        )
        if min(len(here), len(there)) < _LEAST_MARKS:
            return None
        pairs = [
            (here[best.queryIdx].pt, there[best.trainIdx].pt)
            for best, second in cv2.BFMatcher().knnMatch(known, seen, 2)
            if best.distance < _DISTINCT * second.distance
        ]
        ends = np.array(pairs).reshape(-1, 2, 2) / shrink
        move = _plane(ends[:, 0], ends[:, 1], self.pose.cell_pixels / 20, _LEAST_MARKS)
        if move is None:
            return None
        guess = replace(self.pose, homography=move @ self.pose.homography)
        return guess if guess.is_plausible else None


class TappedBoard:
    """The board of one camera, from the picture in which its corners were tapped onwards."""

    def __init__(self, kinds: Sequence[BoardKind]) -> None:
        self._kinds = kinds
        self._first: Landmarks | None = None
        self._latest: Landmarks | None = None

    def sight(self, image: Image, corners: Points) -> Detection | None:
        """`corners` are the taps, clockwise. They count only until the board has been seen."""
        if self._first is None or self._latest is None:
            return self._begin(image, corners)
        (kind,) = self._kinds
        # A board that has just been cleared looks more as it did at first than as it did last.
        now = self._latest.follow(image) or self._first.follow(image)
        if now:
            detected = detection.sight(image, kind, now.pose)
        elif found := detection.find(image, [kind]):
            detected, now = found, Landmarks.of(image, found.pose)
        else:
            return None
        if not hand_over_board(detected.cells):
            self._latest = now
            if detected.support > _RECOGNISED and not detected.well_placed:
                self._latest = replace(now, pose=detected.pose)
        return detected

    def _begin(self, image: Image, corners: Points) -> Detection:
        """Trust the corners, and take the kind whose cells fit between them best."""
        size, fits = (image.shape[1], image.shape[0]), []
        for kind in self._kinds:
            taps = _from_top_left(corners) if kind.grid.upright else corners
            pose = BoardPose.from_corners(taps, kind.grid.rows, kind.grid.columns, size)
            fit = detection.sight(image, kind, pose), pose
            if kind.grid.upright and fit[0].support < _RECOGNISED:  # The camera may be on its side.
                pose = pose.turned(1)
                other = detection.sight(image, kind, pose), pose
                fit = other if other[0].support > _RECOGNISED else fit
            fits.append(fit)
        detected, tapped = max(fits, key=lambda fit: fit[0].support)
        pose = tapped if detected.support < _RECOGNISED else detected.pose
        self._kinds, self._first = [detected.kind], Landmarks.of(image, pose)
        self._latest = self._first
        return detected


def _from_top_left(corners: Points) -> Points:
    """A tray has a top, whichever corner was tapped first."""
    sides = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int(np.argmax(sides[:, 0] / np.linalg.norm(sides, axis=1))), axis=0)


def _settled(before: Any, marks: Points, grey: Any, pose: BoardPose) -> tuple[float, BoardPose]:
    """The pose near this one under which the board looks most as it did, and how alike that is."""
    now = _face_on(grey, pose)
    flow: Any = cv2.calcOpticalFlowPyrLK
    moved, found, _ = flow(before, now, marks, None, winSize=(17, 17), maxLevel=2)
    back, returned, _ = flow(now, before, moved, None, winSize=(17, 17), maxLevel=2)
    kept = ((found & returned)[:, 0] > 0) & (np.abs(back - marks).max(axis=(1, 2)) < _ROUND_TRIP)
    least = max(_LEAST_MARKS, _LEAST_SHARE * len(marks))
    move = _plane(marks[kept, 0], moved[kept, 0], _ON_PLANE, least)
    if move is None:
        return -1.0, pose
    to_board = _face_on_to_board()
    better = replace(pose, homography=pose.homography @ to_board @ move @ np.linalg.inv(to_board))
    if not better.is_plausible:
        return -1.0, pose
    alike = cv2.matchTemplate(before, _face_on(grey, better), cv2.TM_CCOEFF_NORMED)
    return float(alike[0, 0]), better


def _plane(before: Points, after: Points, tolerance: float, least: float) -> Points | None:
    """The homography that at least so many pairs agree on."""
    if len(before) < least:
        return None
    move, _ = cv2.findHomography(before, after, cv2.USAC_ACCURATE, tolerance)
    if move is None:
        return None
    agreed = np.linalg.norm(transform(move, before) - after, axis=1) < tolerance
    return move if agreed.sum() >= least else None


def _face_on_to_board() -> Points:
    return np.array([[1 / _CELL, 0, -_MARGIN], [0, 1 / _CELL, -_MARGIN], [0, 0, 1]])


def _face_on(grey: Any, pose: BoardPose) -> Any:
    """With the light evened out, so that a lamp or a shadow is no movement."""
    size = [round((count - 1 + 2 * _MARGIN) * _CELL) for count in (pose.columns, pose.rows)]
    warp, shrink = pose.homography @ _face_on_to_board(), pose.cell_pixels / _CELL
    while shrink > 1.7:
        grey, shrink, warp = cv2.pyrDown(grey), shrink / 2, np.diag([0.5, 0.5, 1]) @ warp
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(grey, warp, size, None, flags, cv2.BORDER_REPLICATE)
    levels = np.log(cv2.GaussianBlur(flat, (3, 3), 0).astype(np.float32) + 16)
    detail = levels - cv2.blur(levels, (_CELL // 2 + 1,) * 2)
    return (128 + 127 * np.tanh(detail * 4)).astype(np.uint8)

"""Keeps count of the pieces beside the board: those that wait, are taken up, or are set apart."""

from dataclasses import replace

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, Points, transform, upright
from foureyes.engine.observation import Observation
from foureyes.vision.following.motion import SIDE, TALLEST, Scene
from foureyes.vision.reading.spares import ALONE, CLEAR, Spares
from foureyes.vision.reading.view import View

# In cells, as the picture shows them: two sightings this near are of one spare.
_SAME_PLACE = 0.35


class Sidelines:
    """Its points are in the board coordinates of the last clear view."""

    def __init__(self, view: View, *, searches: bool = False) -> None:
        """With `searches`, a piece that was set apart before we looked counts too."""
        self._spares = _spares_of(view)
        self._homes = np.full((self._spares.chances.shape[1], 2), np.nan)
        """Where each piece last stood clearly."""
        self._settle(self._spares)
        self.handed = view.piece_set_apart if searches else None
        self._handed_at = self._homes[[self.handed - 1] if self.handed else []]

    @property
    def waiting(self) -> Points:
        """As `Observation.spares`."""
        return np.append(0, self._spares.chances.max(axis=0, initial=0))

    def follow(self, scene: Scene, view: View, seen: Observation) -> Observation:
        """`seen`, with what has changed since the scene's view. The scene has followed `view`."""
        touched, now = _changed(scene, self._spares.points), _spares_of(view)
        onto = np.linalg.solve(view.pose.homography, scene.tracked.homography)
        before = replace(self._spares, points=transform(onto, self._spares.points))
        self._homes, self._handed_at = (transform(onto, p) for p in (self._homes, self._handed_at))
        stayed = (_gaps(view.pose, now.points, before.points) < _SAME_PLACE) & (touched == 0)
        taken = _taken(before.chances, now.chances[~stayed.any(axis=1)], touched)
        now = _steadied(now, before, stayed, touched == 0)
        # If it was misread, its namesake still waits elsewhere once it has gone.
        there = (_gaps(view.pose, self._handed_at, now.points) < ALONE / 2).any(axis=0)
        if self.handed and now.chances[there, self.handed - 1].max(initial=0) < 1 - CLEAR:
            self.handed = None
        for index, content in now.set_apart(view.board):
            place = now.points[index, None]
            stirred = _changed(scene, transform(np.linalg.inv(onto), place))[0] > 0
            if stirred and self._has_come(view.pose, place, content, before, touched):
                self.handed, self._handed_at = content, place
        self._settle(now)
        return replace(seen, spares=self.waiting, taken=taken)

    def _has_come(
        self, pose: BoardPose, place: Points, content: int, before: Spares, touched: Points
    ) -> bool:
        """It was put there, and has not just come out from behind an arm or another spare."""
        home = _gaps(pose, place, self._homes[content - 1, None])[0, 0]
        if not np.isnan(home):
            return bool(home > ALONE / 2)
        hidden = _gaps(pose, place, before.points)[0] < ALONE
        return not before.chances[hidden].sum() > 1 - CLEAR and _calm(touched) > 0.5

    def _settle(self, spares: Spares) -> None:
        self._spares = spares
        rows, pieces = np.nonzero(spares.chances > 0.5)
        self._homes[pieces] = spares.points[rows]


def _spares_of(view: View) -> Spares:
    pieces = len(view.kind.grid.contents) - 1
    return view.spares or Spares(np.zeros((0, 2)), np.zeros((0, pieces)))


def _steadied(now: Spares, before: Spares, same: Points, untouched: Points) -> Spares:
    """Where the pixels are as they were, so is the spare, and both looks at it count."""
    shares = same / np.maximum(same.sum(axis=1, keepdims=True), 1)
    twice = shares.sum(axis=1, keepdims=True)
    chances = now.chances + (shares @ before.chances - now.chances) / 2 * twice
    missed = untouched & ~same.any(axis=0) & (before.chances.sum(axis=1) > 1 - CLEAR)
    points = np.vstack([now.points, before.points[missed]])
    return Spares(points, np.vstack([chances, before.chances[missed] / 2]))


def _taken(before: Points, new: Points, touched: Points) -> Points | None:
    """One that is among the `new` was moved, and one whose pixels are as they were has stayed."""
    fewer = before[touched > 0].sum(axis=0) - new.sum(axis=0)
    gone = np.minimum(before, fewer).clip(0) * touched[:, None] * _calm(touched)
    return np.append(0, gone[gone.sum(axis=1).argmax()]) if gone.any() else None


def _calm(touched: Points) -> float:
    """From another viewpoint every spare changes, and then that says nothing."""
    return float(1 - np.sort(touched)[:-1].sum() / max(len(touched), 1))


def _gaps(pose: BoardPose, points: Points, others: Points) -> Points:
    """Shape (points, others): in cells, as the picture shows them."""
    pixels = pose.project(points)[:, None] - pose.project(others)
    return np.linalg.norm(pixels, axis=2) / pose.cell_pixels


def _changed(scene: Scene, points: Points) -> Points:
    """For each point, from 0 to 1: how surely the pixels of a piece there have changed."""
    changes = cv2.bitwise_and(scene.clear.changes(scene.latest), scene.in_frame)
    changes = cv2.morphologyEx(changes, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    column = np.clip(np.rint(scene.thumbnail_at(upright(points, TALLEST / 2))), 0, SIDE - 1)
    x, y = np.moveaxis(column.astype(int), -1, 0)
    return np.sqrt((changes[y, x] > 0).mean(axis=0))

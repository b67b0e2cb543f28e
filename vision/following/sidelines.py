"""Keeps count of the pieces beside the board: those that wait, are taken up, or are set apart."""

from dataclasses import replace

import cv2
import numpy as np

from foureyes.calibration.pose import Points, transform
from foureyes.engine.observation import Observation
from foureyes.vision.following.motion import SIDE, TALLEST, Scene
from foureyes.vision.following.spares import APART, Surroundings, distinct, upright

# Of the places whose pixels have changed, so many are searched after each move.
_SEARCHED = 24
# A smaller chance of a piece, or of bare table, is none.
_TRACE = 0.15
# In board widths: a board that has drifted less than this is seen from where it was.
_STILL = 0.02


class Sidelines:
    """Its points are in the board coordinates of the last clear view."""

    def __init__(self) -> None:
        self.handed: tuple[int, Points] | None = None
        """The content that is set apart, and where."""
        self._spares: tuple[Points, Points] | None = None
        """Where pieces stand, and what each may be. None until the table has been searched."""

    def search(self, table: Surroundings) -> None:
        points = table.search(table.places())
        self._spares = points, table.pieces_at(points)[0]

    def join(self, table: Surroundings) -> None:
        """Find also a piece that was set apart before we looked."""
        self.handed = table.only_piece_set_apart()

    def follow(
        self, scene: Scene, before: Surroundings, now: Surroundings, seen: Observation
    ) -> Observation:
        """`seen`, with what has changed since the scene's view. `now` has the scene's pose."""
        cleared = np.count_nonzero(before.view.board) - np.count_nonzero(now.view.board) > 1
        if self._spares is None or cleared:
            self.search(now if cleared else before)
        assert self._spares
        (known, was), places = self._spares, now.places()
        touched, old = _changed(scene, known), len(known)
        gaps = np.linalg.norm(places[:, None] - known, axis=2).min(axis=1, initial=APART)
        cover = _changed(scene, places) * (gaps > APART / 2)
        likely = np.sort(np.argsort(-cover)[: min(np.count_nonzero(cover > 0.25), 2 * _SEARCHED)])
        points = np.vstack([known, now.search(places[likely], _SEARCHED)])
        points = points[sorted({*range(len(known)), *distinct(points)})]
        stands = now.pieces_at(points)[0] * ~now.behind_a_piece(points)[:, None]
        stands[:old][touched == 0] = ((was + stands[:old]) / 2)[touched == 0]
        spares, clear = stands.max(axis=0, initial=0), stands.max(axis=1)
        # From another viewpoint every spare changes, and then that says nothing.
        calm = (1 - np.sort(touched)[:-1].sum() / max(old, 1)) ** 2

        # One that shows elsewhere was moved, and one whose pixels are as they were is misread.
        emptied = touched * calm * ~now.behind_a_piece(known)
        gone = np.maximum(was - spares, 0) * emptied[:, None]
        taken = np.append(0, gone[gone.max(axis=1).argmax()]) if gone.any() else None
        if self.handed:
            place = self.handed[1]
            if now.pieces_at(place[None])[0].max() < before.pieces_at(place[None])[0].max() / 2:
                self.handed = None
        # A spare that shows when another is taken from before it has not been set down.
        # Nor has one that shows because the camera has moved.
        bare = (before.pieces_at(points[old:])[1] > _TRACE) & ((seen.drift or 0) < _STILL)
        for place in points[old:][bare & (clear[old:] * calm > 0.5)]:
            self.handed = (content, place) if (content := now.set_apart(place)) else self.handed

        onto = np.linalg.solve(now.view.pose.projection[:, [0, 1, 3]], now.pose.homography)
        self.handed = self.handed and (self.handed[0], transform(onto, self.handed[1]))
        self._spares = transform(onto, points[clear > _TRACE]), stands[clear > _TRACE]
        return replace(seen, spares=np.append(0, spares), taken=taken)


def _changed(scene: Scene, points: Points) -> Points:
    """For each point, the share of a piece there whose pixels have changed."""
    changes = cv2.bitwise_and(scene.clear.changes(scene.latest), scene.in_frame())
    changes = cv2.morphologyEx(changes, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    column = np.clip(np.rint(scene.thumbnail_at(upright(points, TALLEST / 2))), 0, SIDE - 1)
    x, y = np.moveaxis(column.astype(int), -1, 0)
    return (changes[y, x] > 0).mean(axis=0)

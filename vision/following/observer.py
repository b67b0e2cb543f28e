"""Makes an observation of a clear view, by comparing it with the one before."""

from dataclasses import replace
from typing import Any

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.observation import Observation
from foureyes.vision.following.arms import GRASP, VisitLog, under_hand
from foureyes.vision.following.changes import cell_pixels, changed_shares
from foureyes.vision.following.motion import Scene
from foureyes.vision.following.sidelines import Sidelines
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image

# In board widths: two pictures whose boards lie this near can be compared pixel by pixel.
_LINED_UP = 0.03


class Observer:
    """Photos and video share it. With `searches`, a piece found set apart in a new scene counts."""

    def __init__(self, *, searches: bool = False) -> None:
        self.scene: Scene | None = None
        """Of the last view with no hand in it, as are `view` and `arms`."""
        self.view: View | None = None
        self.arms = VisitLog(0)
        self._searches = searches
        self._corners: Points | None = None
        """Of the last view of any kind, as are `_pixels`."""
        self._pixels: Any = None
        self._turns = 0
        """Quarter turns from the scene's order of cells to that view's."""
        self._sidelines: Sidelines | None = None

    def observe(
        self, image: Image, view: View, *, watched: bool, near: Points | None
    ) -> Observation:
        """The scene must have followed `image`. `near` marks its cells that an arm is by."""
        scene, pixels = self.scene, cell_pixels(image, view)
        covered = by_a_hand(image, view) if view.reading.hand_over_board else None
        if not (scene and self.view and self._is_of_this_board(view)):
            self.scene = self.view = self._sidelines = None
            seen = Observation(view.reading, covered=covered)
        else:
            turns, slipped = _turns(scene.tracked.corners, view)
            order = list(view.kind.grid.turns()[turns])
            if covered is not None:
                self.arms.note_hand(covered[np.argsort(order)])
            if near is not None:
                covered = near[order] | (False if covered is None else covered)
            turned = (turns - self._turns) % 4
            before = self._pixels[list(view.kind.grid.turns()[turned])]
            if not view.kind.network.crop.standing:
                before = np.rot90(before, turned, axes=(1, 2))
            seen = Observation(
                view.reading,
                watched,
                self.arms.visit(order),
                changed_shares(before, pixels),
                covered,
                turned,
                slipped,
                _gap(np.roll(np.asarray(self._corners), -turned, axis=0), view),
            )
            self._turns = turns
            if covered is not None:
                pixels[covered] = before[covered]
        self._pixels, self._corners = pixels, view.pose.corners
        if covered is None or not self.scene:
            if view.kind.network.crop.standing:
                seen = self._look_beside(view, seen)
            self.scene, self.view, self._turns = Scene(image, view.pose), view, 0
            self.arms = VisitLog(view.kind.grid.size)
        return replace(seen, handed=self._sidelines.handed if self._sidelines else None)

    def _is_of_this_board(self, view: View) -> bool:
        before = self.view
        return before is not None and (before.kind.grid, before.pose.picture_size) == (
            view.kind.grid,
            view.pose.picture_size,
        )

    def _look_beside(self, view: View, seen: Observation) -> Observation:
        if self.scene and self._sidelines and (seen.watched or (seen.slipped or 0) <= _LINED_UP):
            return self._sidelines.follow(self.scene, view, seen)
        self._sidelines = Sidelines(view, searches=self._searches)
        # With the spares' word, a piece that is found set apart would pass for one seen to arrive.
        return seen if self._sidelines.handed else replace(seen, spares=self._sidelines.waiting)


def by_a_hand(image: Image, view: View) -> Points:
    """Shape (cells,): whether each is under a hand, or beside a cell that is."""
    centres = cell_centres(view.pose.rows, view.pose.columns)
    under = under_hand(image, view.pose, view.kind.network, centres)
    hidden = centres[under >= min(0.5, under.max())]
    return (np.abs(centres[:, None] - hidden).max(axis=2) <= GRASP).any(axis=1)


def _turns(expected: Points, view: View) -> tuple[int, float]:
    """The quarter turns from expected corners to a view's, and how far off they then lie."""
    gaps = [_gap(np.roll(expected, -n, axis=0), view) for n in range(len(view.kind.grid.turns()))]
    return int(np.argmin(gaps)), min(gaps)


def _gap(corners: Points, view: View) -> float:
    """In board widths."""
    width = view.pose.cell_pixels * (view.pose.columns - 1)
    return float(np.linalg.norm(corners - view.pose.corners, axis=1).mean() / width)

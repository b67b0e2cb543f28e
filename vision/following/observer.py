"""Makes an observation of a clear view, by comparing it with the one before."""

from dataclasses import replace
from typing import Any

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.observation import Observation
from foureyes.engine.reading import Reading
from foureyes.vision.following.arms import GRASP, VisitLog, under_hand
from foureyes.vision.following.changes import cell_pixels, changed_shares
from foureyes.vision.following.memory import Memory
from foureyes.vision.following.motion import Scene
from foureyes.vision.following.sidelines import Sidelines
from foureyes.vision.following.spread import discounted
from foureyes.vision.reading.changes import looks_of
from foureyes.vision.reading.view import View
from foureyes.vision.sources.raster import Image, Raster

# In board widths: two pictures whose boards lie this near can be compared pixel by pixel.
_LINED_UP = 0.03
# And a board that lies further than this from where it was expected is seen from another place.
_ELSEWHERE = 0.15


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
        self._memory: Memory | None = None
        """In that view's order of cells, as is `_buried`."""
        self._buried: Points | None = None
        """The cells under a hand that has rested for so long that the game goes on round it."""

    def observe(
        self, raster: Raster, view: View, *, watched: bool, near: Points | None, rests: bool = False
    ) -> tuple[Observation, View]:
        """The observation, and the view as earlier ones correct it.

        The scene must have followed `raster`. `near` marks its cells that an arm is by. If a hand
        `rests`, it no longer holds the game up, and the cells by it stay as they were.
        """
        image = raster.image
        pixels = cell_pixels(image, view)
        hand = by_a_hand(image, view) if view.reading.hand_over_board else None
        if self.scene and self.view and self._is_of_this_board(view):
            seen = self._compared(
                self.scene, view, pixels, hand, near, watched=watched, rests=rests
            )
        else:
            self.scene = self.view = self._sidelines = self._memory = self._buried = None
            seen = Observation(view.reading, covered=hand)
        if not view.kind.network.crop.standing:
            seen = self._remembering(image, view, seen)
        if seen.reading is not view.reading:
            view = view.read_as(seen.reading)
        self._pixels, self._corners = pixels, view.pose.corners
        if seen.covered is None or not self.scene:
            if view.kind.network.crop.standing:
                seen = self._look_beside(view, seen)
            self.scene, self.view, self._turns = Scene(raster, view.pose), view, 0
            self.arms = VisitLog(view.kind.grid.size)
        return replace(seen, handed=self._sidelines.handed if self._sidelines else None), view

    @property
    def works_round_a_hand(self) -> bool:
        return self._buried is not None

    def forget(self) -> None:
        """Another reader takes over, so what the last one made of each cell no longer counts."""
        self._memory = None

    def _compared(
        self,
        scene: Scene,
        view: View,
        pixels: Any,
        hand: Points | None,
        near: Points | None,
        *,
        watched: bool,
        rests: bool,
    ) -> Observation:
        """Puts back in `pixels` the cells that a hand hides, as they were before it came."""
        grid, reading = view.kind.grid, view.reading
        turns, slipped = _turns(scene.tracked.corners, view)
        order, turned = list(grid.turns()[turns]), (turns - self._turns) % 4
        since = list(grid.turns()[turned])
        before = self._pixels[since]
        if not view.kind.network.crop.standing:
            before = np.rot90(before, turned, axes=(1, 2))
        self._memory = self._memory and self._memory.turned(since, turned)
        was_buried = None if self._buried is None else self._buried[since]
        for cells in (hand, was_buried):
            if cells is not None:
                self.arms.note_hand(cells[np.argsort(order)])
        covered = hand if near is None else near[order] | (False if hand is None else hand)
        self._buried = None
        if rests and hand is not None:
            self._buried, covered, reading = hand, None, _saying_nothing(reading, hand)
            pixels[hand] = before[hand]
        changed, moved_at = changed_shares(before, pixels), None
        if covered is not None:
            pixels[covered] = before[covered]
            moved_at = int(np.argmax(changed[:, 1] * ~covered))
        drift = _gap(np.roll(np.asarray(self._corners), -turned, axis=0), view)
        self._turns, visit = turns, self.arms.visit(order, moved_at)
        return Observation(reading, watched, visit, changed, covered, turned, slipped, drift)

    def _remembering(self, image: Image, view: View, seen: Observation) -> Observation:
        looks, hidden = looks_of(image, view.pose), np.zeros(view.kind.grid.size, bool)
        for cells in (seen.covered, self._buried):
            hidden |= False if cells is None else cells
        if not self._memory or (seen.slipped or 0) > _ELSEWHERE:
            self._memory = Memory.first(looks, seen.reading)
        reading, crowd, self._memory = self._memory.read(looks, seen.reading, hidden)
        changed = None if seen.changed is None else discounted(seen.changed, crowd)
        return replace(seen, reading=reading, changed=changed)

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


def _saying_nothing(reading: Reading, cells: Points) -> Reading:
    """With no hand in it, and nothing known of those cells."""
    chances = reading.probabilities.copy()
    chances[cells] = np.append(0.5, np.full(chances.shape[1] - 1, 0.5 / (chances.shape[1] - 1)))
    visibility = reading.visibility * ~cells
    return replace(reading, probabilities=chances, visibility=visibility, hand_over_board=False)


def _turns(expected: Points, view: View) -> tuple[int, float]:
    """The quarter turns from expected corners to a view's, and how far off they then lie."""
    gaps = [_gap(np.roll(expected, -n, axis=0), view) for n in range(len(view.kind.grid.turns()))]
    return int(np.argmin(gaps)), min(gaps)


def _gap(corners: Points, view: View) -> float:
    """In board widths."""
    width = view.pose.cell_pixels * (view.pose.columns - 1)
    return float(np.linalg.norm(corners - view.pose.corners, axis=1).mean() / width)

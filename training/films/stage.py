"""The clean frames of what the players do: hands slid over stills."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from training.films.distractions import PasserBy
from training.films.hands import Hand
from training.render.chance import Rng
from training.render.meshes import Array
from training.render.scene import Texture


@dataclass(frozen=True, eq=False)
class Take:
    """A frame, and the truth about it."""

    image: Texture
    backdrop: Texture
    """Not 0 where the wall or the floor shows."""
    beat: int
    centres: Array
    """Shape (cells, 2), picture pixels."""
    taken: int = 0
    """The content that has left the spares and is not on the board yet."""
    hand_near: bool = False
    """A hand or arm is inside the rectangle that holds the grid."""


@dataclass(frozen=True, eq=False)
class Stop:
    """Where a hand rests on its way, and what it leaves behind."""

    at: Array
    seconds: float = 0.15
    leaves: Take | None = None
    goes_on_as: Hand | None = None


class Stage:
    def __init__(self, rng: Rng, rate: int, scene: Take, passer_by: PasserBy | None) -> None:
        self._rng, self._rate, self.scene, self._passer_by = rng, rate, scene, passer_by

    def pause(self, seconds: tuple[float, float]) -> Iterator[Take]:
        for _ in self._shares(self._rng.uniform(*seconds)):
            yield self._frame()

    def visit(self, hand: Hand, stops: Sequence[Stop]) -> Iterator[Take]:
        rng, at = self._rng, self._out_of_sight(hand, stops[0].at)
        for stop in stops:
            yield from self._slide(hand, at, stop.at, rng.uniform(0.2, 0.4))
            yield from self._slide(hand, stop.at, stop.at, stop.seconds)
            at, hand, self.scene = stop.at, stop.goes_on_as or hand, stop.leaves or self.scene
        yield from self._slide(hand, at, at, rng.uniform(0.1, 0.3))
        yield from self._slide(hand, at, self._out_of_sight(hand, at), rng.uniform(0.3, 0.6))

    def turn(self, hand: Hand, scene: Take) -> Iterator[Take]:
        """The frames in between are a dissolve, which is no clearer than a board that spins."""
        before, corner = self.scene.image, scene.centres[0]
        yield from self._slide(hand, self._out_of_sight(hand, corner), corner, 0.3)
        for share in self._shares(0.6):
            image = np.asarray(cv2.addWeighted(before, 1 - share, scene.image, share, 0), np.uint8)
            self.scene = replace(scene, image=image)
            yield from self._slide(hand, corner, corner, 0)
        yield from self._slide(hand, corner, self._out_of_sight(hand, corner), 0.3)

    def _frame(self) -> Take:
        scene, person = self.scene, self._passer_by
        return replace(scene, image=person.behind(scene.image, scene.backdrop)) if person else scene

    def _slide(self, hand: Hand, start: Array, end: Array, seconds: float) -> Iterator[Take]:
        for share in self._shares(seconds):
            at = start + (end - start) * share**2 * (3 - 2 * share) + self._rng.normal(0, 0.5, 2)
            take = self._frame()
            box = take.centres.min(axis=0).astype(int), take.centres.max(axis=0).astype(int)
            image = hand.laid_over(take.image, at)
            yield replace(take, image=image, hand_near=hand.reaches(at, *box))

    def _out_of_sight(self, hand: Hand, at: Array) -> Array:
        size = np.array(self.scene.image.shape[1::-1])
        while hand.reaches(at, np.zeros(2, int), size):
            at = at + hand.towards_elbow * size[1] / 8
        return at

    def _shares(self, seconds: float) -> Array:
        count = max(1, round(seconds * self._rate))
        return np.arange(1, count + 1) / count

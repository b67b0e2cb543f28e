"""The cells that have changed for good with nothing said, so that no move is missed in silence.

It checks the tracker from outside: it knows only the views, and what the players have been told.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foureyes.engine.observation import Observation
from foureyes.referee.priors import ANOTHER_MOVE
from foureyes.referee.tracking.history import Layout, Time
from foureyes.referee.tracking.likelihood import Evidence

# Seconds of video. Glare and passers-by are mostly gone by then, and with the time that a scene
# takes to settle it is still within 3 s of the move.
_LASTING = 2.0
# In board widths: a board that has slipped further has changed the pixels of every cell.
_UNMOVED = 0.03


@dataclass(frozen=True)
class _Change:
    since: Time
    read: bool
    """The reader agrees that a piece has come or gone. Otherwise only the pixels say so."""


class Unexplained:
    """Cells are the game's own."""

    def __init__(self) -> None:
        self._changes: dict[int, _Change] = {}
        self._told: Layout | None = None
        self._covered: set[int] = set()
        self._shaded: set[int] = set()
        """Those that changed while a hand was about, and may only have changed back since."""

    def see(
        self, seen: Observation, turn: Sequence[int], told: Layout, time: Time, *, quiet: bool
    ) -> None:
        """`told` is the game as announced after this view, which `turn` lays on its board.

        It is `quiet` if nothing came of it: no word, and no move half done.
        """
        view, filled = Evidence.of(seen).framed(tuple(turn), None), np.array(told) > 0
        self.follow(told)
        against, changed = np.where(filled, -view.presence, view.presence), view.change > 0
        self._forget(lambda cell, change: changed[cell] or (change.read and against[cell] < 0))
        in_view, grid = seen.reading.visibility[list(turn)] > 0.5, seen.reading.grid
        # In a tray, a tile comes to rest on another or on the floor.
        supported = np.append(filled[grid.columns :], [True] * grid.columns) | (not grid.upright)
        possible = changed & in_view & supported
        for cell in np.flatnonzero(possible & (against > 0)).tolist():
            self._changes[cell] = _Change(time, read=True)
        marks = np.where(possible & ~filled, view.change, 0)
        marks[list(self._shaded)] = 0
        if quiet and _pixels_can_tell(seen) and marks.max() > ANOTHER_MOVE:
            self._changes.setdefault(int(marks.argmax()), _Change(time, read=False))
        self._covered = set(np.flatnonzero(view.covered).tolist())
        shaded = {*self._shaded, *np.flatnonzero(changed).tolist()}
        self._shaded = set() if seen.covered is None else shaded

    def follow(self, told: Layout) -> None:
        """A move or a correction explains its own cells."""
        before, self._told = self._told or told, told
        self._forget(lambda cell, _: before[cell] != told[cell])

    def excuse(self, cells: Collection[int]) -> None:
        """These have been spoken of, or are being moved."""
        self._forget(lambda cell, _: cell in cells)

    def due(self, time: Time, *, timed: bool) -> list[int]:
        """The cells to speak of now, each only once. In photos, a second one must bear it out."""

        def has_lasted(since: Time) -> bool:
            return time.clock - since.clock >= _LASTING if timed else time.spell > since.spell

        cells = {cell for cell, change in self._changes.items() if has_lasted(change.since)}
        cells -= self._covered
        self._forget(lambda cell, _: cell in cells)
        return sorted(cells)

    def _forget(self, is_done: Callable[[int, _Change], Any]) -> None:
        self._changes = {c: change for c, change in self._changes.items() if not is_done(c, change)}


def _pixels_can_tell(seen: Observation) -> bool:
    """A hand has come and gone, the board lies as it lay, and no spare shows behind its cells."""
    visited = seen.visit is not None and seen.visit.hand > 0.5 and seen.covered is None
    unmoved = seen.slipped is not None and seen.slipped < _UNMOVED
    return visited and unmoved and not seen.follows_the_spares

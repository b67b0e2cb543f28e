"""The cells that have changed for good with nothing said, so that no move is missed in silence.

It checks the tracker from outside: it knows only the views, and what the players have been told.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from foureyes.engine.observation import Observation
from foureyes.referee.history import Layout, Time
from foureyes.referee.likelihood import Evidence
from foureyes.referee.priors import ANOTHER_MOVE
from foureyes.referee.protocol import Mask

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
        self._told: Mask | None = None
        self._shaded: set[int] = set()
        """Those that changed while a hand was about, and may only have changed back since."""

    def see(self, seen: Observation, turn: Sequence[int], told: Layout, time: Time) -> None:
        """`told` is the game as announced after this view, which `turn` lays on its board."""
        view, filled = Evidence.of(seen).framed(tuple(turn), None), np.array(told) > 0
        quiet = self._told is not None and bool((filled == self._told).all())
        self.follow(told)
        against = np.where(filled, -view.presence, view.presence)
        changed = view.change > 0
        self._changes = {
            cell: change
            for cell, change in self._changes.items()
            if not (changed[cell] or (change.read and against[cell] < 0))
        }
        in_view, grid = seen.reading.visibility[list(turn)] > 0.5, seen.reading.grid
        # In a tray, a tile comes to rest on another or on the floor.
        supported = np.append(filled[grid.columns :], [True] * grid.columns) | (not grid.upright)
        possible = changed & in_view & supported
        for cell in np.flatnonzero(possible & (against > 0)).tolist():
            self._changes[cell] = _Change(time, read=True)
        cell = int(view.change.argmax())
        visited = seen.visit is not None and seen.visit.hand > 0.5 and seen.covered is None
        unmoved = seen.slipped is not None and seen.slipped < _UNMOVED
        marked = possible[cell] and view.change[cell] > ANOTHER_MOVE and cell not in self._shaded
        if quiet and visited and unmoved and marked and not filled[cell]:
            self._changes.setdefault(cell, _Change(time, read=False))
        shaded = {*self._shaded, *np.flatnonzero(changed).tolist()}
        self._shaded = set() if seen.covered is None else shaded

    def follow(self, told: Layout) -> None:
        """A move or a correction explains its own cells, and any pixels that changed near it."""
        before, self._told = self._told, np.array(told) > 0
        if before is not None and (moved := before != self._told).any():
            self._changes = {
                cell: change
                for cell, change in self._changes.items()
                if change.read and not moved[cell]
            }

    def excuse(self, cells: Collection[int]) -> None:
        """A question or a fault has been raised about these."""
        if cells:
            self._changes = {
                cell: change
                for cell, change in self._changes.items()
                if change.read and cell not in cells
            }

    def due(self, time: Time, *, timed: bool) -> list[int]:
        """The cells to speak of now, each only once. In photos, a second one must bear it out."""
        cells = [
            cell
            for cell, change in self._changes.items()
            if (
                time.clock - change.since.clock >= _LASTING
                if timed
                else time.spell > change.since.spell
            )
        ]
        self._changes = {c: change for c, change in self._changes.items() if c not in cells}
        return sorted(cells)

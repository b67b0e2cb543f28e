"""The cells that a person has spoken for. There, only a change in the camera's word counts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foureyes.referee.priors import TAKE_BACK
from foureyes.referee.protocol import Floats
from foureyes.referee.tracking.history import Layout
from foureyes.referee.tracking.likelihood import Evidence


class Pins:
    """Cells are the game's own."""

    def __init__(self, cells: Iterable[int] = ()) -> None:
        self._offsets = dict.fromkeys(cells, np.nan)
        """How far the camera's log-odds of a piece are off. Not a number until it has looked."""
        self._cleared = False
        """All that the camera could see has gone, and so has what only a person saw."""

    def __iter__(self) -> Iterator[int]:
        return iter(self._offsets)

    def add(self, cells: Iterable[int]) -> None:
        self._offsets |= dict.fromkeys(cells, np.nan)
        self._cleared = False

    def aim(self, view: Evidence, physical: Layout) -> None:
        """What the camera got wrong then counts for nothing, until it clearly has it right.

        It is not turned into evidence for the person's word: a piece may yet come to a hidden cell.
        """
        for cell, offset in self._offsets.items():
            seen, sign = view.presence[cell], 1 if physical[cell] else -1
            if np.isnan(offset):
                self._offsets[cell] = seen * (sign * seen < 0)
            elif sign * seen > TAKE_BACK:
                self._offsets[cell] = 0.0
        seen_before = any(piece and not self._offsets.get(c) for c, piece in enumerate(physical))
        bare = not view.covered.any() and (self._discounted(view) <= 0).all()
        self._cleared = bool(bare and (seen_before or self._cleared))

    def applied(self, view: Evidence) -> Evidence:
        presence = self._discounted(view)
        return replace(
            view, presence=np.minimum(presence, view.presence) if self._cleared else presence
        )

    def _discounted(self, view: Evidence) -> Floats:
        presence = view.presence.copy()
        presence[list(self)] -= (
            np.nan_to_num(list(self._offsets.values())) * ~view.covered[list(self)]
        )
        return presence

"""The cells that a person has spoken for. There, only a change in the camera's word counts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foureyes.referee.history import Layout
from foureyes.referee.likelihood import Evidence
from foureyes.referee.priors import TAKE_BACK


class Pins:
    """Cells are the game's own."""

    def __init__(self, cells: Iterable[int] = ()) -> None:
        self._offsets = dict.fromkeys(cells, np.nan)
        """How far the camera's log-odds of a piece are off. Not a number until it has looked."""

    def __iter__(self) -> Iterator[int]:
        return iter(self._offsets)

    def add(self, cells: Iterable[int]) -> None:
        self._offsets |= dict.fromkeys(cells, np.nan)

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

    def applied(self, view: Evidence) -> Evidence:
        presence = view.presence.copy()
        presence[list(self)] -= (
            np.nan_to_num(list(self._offsets.values())) * ~view.covered[list(self)]
        )
        return replace(view, presence=presence)

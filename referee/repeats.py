"""A look counts once: a cell that is read as it was last time gives no further evidence."""

from dataclasses import replace

import numpy as np

from foureyes.engine.grid import Grid
from foureyes.referee.likelihood import Evidence
from foureyes.referee.priors import SURPRISE

# In nats: two readings of a cell that differ by less are one look, and the camera's noise.
_SAME_LOOK = 0.5


class Repeats:
    """Remembers the look that was last counted for each cell, in the camera's order of cells."""

    def __init__(self, grid: Grid, first: Evidence) -> None:
        self._turns = grid.turns()
        self._presence = np.where(first.novelty > 0, first.presence, np.nan)
        self._looks = np.where(first.novelty[:, None] > 0, first.looks, np.nan)

    def discounted(self, view: Evidence, turned: int) -> Evidence:
        """The view less what it repeats, if its first corner has moved on by `turned`."""
        order = list(self._turns[turned % len(self._turns)])
        presence, looks = self._presence[order], self._looks[order]
        same_presence = view.covered | (np.abs(view.presence - presence) < _SAME_LOOK)
        # Among the pieces that a look all but rules out, its opinion is noise.
        gaps = np.abs(view.looks.clip(-SURPRISE) - looks.clip(-SURPRISE)).max(axis=1)
        same_piece = view.covered | (gaps < _SAME_LOOK)
        self._presence = np.where(same_presence, presence, view.presence)
        self._looks = np.where(same_piece[:, None], looks, view.looks)
        return replace(
            view,
            presence=np.where(view.covered, view.presence, self._presence),
            repeats=np.where(same_presence, 1, view.repeats),
            novelty=np.where(same_piece, 0, view.novelty),
        )

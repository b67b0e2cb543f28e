"""A look counts once: a cell that is read as it was last time gives no further evidence."""

from dataclasses import replace

import numpy as np

from foureyes.engine.observation import Observation
from foureyes.referee.priors import SURPRISE
from foureyes.referee.protocol import Floats
from foureyes.referee.tracking.likelihood import Evidence, camera_moved

# In nats: two readings of a cell that differ by less are one look, and the camera's noise.
_SAME_LOOK = 0.5


class Repeats:
    """Remembers the look that was last counted for each cell, in the camera's order of cells."""

    def __init__(self, first: Evidence) -> None:
        self._presence = np.where(first.novelty > 0, first.presence, np.nan)
        self._log_likelihoods = np.where(first.novelty[:, None] > 0, first.log_likelihoods, np.nan)

    def discounted(self, seen: Observation, view: Evidence) -> Evidence:
        """The view, less what it repeats from the same viewpoint and the same pixels."""
        order = list(seen.reading.grid.turns()[seen.turned])
        presence, log_likelihoods = self._presence[order], self._log_likelihoods[order]
        still = (view.change <= 0) & (camera_moved(seen) < 0.5) & (not seen.new_reader)
        same_presence = view.covered | still & (np.abs(view.presence - presence) < _SAME_LOOK)
        # Among the pieces that a look all but rules out, its opinion is noise.
        gaps = np.abs(view.log_likelihoods.clip(-SURPRISE) - log_likelihoods.clip(-SURPRISE)).max(
            axis=1
        )
        same_piece = view.covered | still & (gaps < _SAME_LOOK)
        self._presence = np.where(same_presence, presence, view.presence)
        self._log_likelihoods = np.where(same_piece[:, None], log_likelihoods, view.log_likelihoods)
        return replace(
            view,
            presence=np.where(view.covered, view.presence, self._presence),
            repeats=np.where(same_presence, 1, view.repeats),
            novelty=np.where(same_piece, 0, view.novelty),
        )


def clearness(log_likelihoods: Floats) -> Floats:
    """Shape (pieces,): about the share of contents that each row of log-likelihoods rules out."""
    return np.tanh(-log_likelihoods / 2).mean(axis=1)


def pooled(
    log_likelihoods: Floats, weights: Floats, more: Floats, counts: Floats
) -> tuple[Floats, Floats]:
    """Pieces' log-likelihoods and their weights, with one more look at those that `counts` marks.

    All looks at a piece share some mistakes, so they are averaged and not added. A clear look
    weighs more than a vague one, and their order does not matter.
    """
    added = clearness(more) * counts
    total = weights + added
    log_likelihoods = (
        log_likelihoods + (more - log_likelihoods) * (added / np.maximum(total, 1e-9))[:, None]
    )
    return log_likelihoods - log_likelihoods.max(axis=1, keepdims=True), total

"""Lets a history pass over views that may mislead, and take all that happened as a whole.

A hand shows a move in parts, and a grid that is laid one cell off shows another board. Histories
that follow such a view can crowd out the true one before the next view comes.
"""

from dataclasses import dataclass, replace

import numpy as np

from foureyes.referee.priors import REVISITED, SURPRISE, TAKE_BACK
from foureyes.referee.tracking.hypothesis import Hypothesis
from foureyes.referee.tracking.likelihood import Evidence


@dataclass(frozen=True, eq=False)
class Fallback:
    beam: list[Hypothesis]
    """The best few from before those views."""
    since: Evidence
    """The latest view, with what changed in all of them."""
    cost: float

    @classmethod
    def after(
        cls,
        standing: "Fallback | None",
        before: list[Hypothesis],
        now: list[Hypothesis],
        view: Evidence,
    ) -> "Fallback | None":
        """None once a view has had no hand in it, and has come as no surprise."""
        if view.covered.any():
            return standing or cls(before[:REVISITED], view, TAKE_BACK)
        surprising = now[0].score < before[0].score - SURPRISE
        return cls(before[:REVISITED], view, SURPRISE) if surprising else None

    def then(self, view: Evidence) -> "Fallback":
        since = replace(
            view,
            repeats=np.minimum(view.repeats, self.since.repeats),
            change=np.maximum(view.change, self.since.change),
            motion=max(view.motion, self.since.motion),
            another=0.0,
        )
        return replace(self, since=since)

    @property
    def whole(self) -> Evidence:
        """What is under the hand now cannot be judged, whatever was seen of it."""
        return self.since.hiding(self.since.covered)

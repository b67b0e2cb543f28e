"""What hands may have done to one hypothesis's board before a view. No rules are asked."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations

from foureyes.referee.priors import ANOTHER_MOVE, FAULT, WIDTH
from foureyes.referee.tracking.edits import Edit, likeliest_edits
from foureyes.referee.tracking.gains import Gains
from foureyes.referee.tracking.history import Layout, Time
from foureyes.referee.tracking.hypothesis import Hypothesis, Orientation
from foureyes.referee.tracking.likelihood import Evidence

# How many combinations of edits are proposed for one board.
_COMBINATIONS = 10
# In nats: what `Evidence.motion` allows for a visit's edit beyond its prior in `edits`.
_VISIT = 1.0

KnownEdits = dict[Hashable, list[Edit]]
"""For one view: hypotheses with the same pieces on the same cells share their edits."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """A board that may now stand, on which all new pieces have the same number."""

    layout: Layout
    score: float
    """In nats, with all the evidence and without its prior."""
    cost: float = 0.0
    """In nats: its prior, whatever the rules say."""
    edits: int = 0
    mended: int = 0
    """How many cells it fills or empties as the game has them."""

    @property
    def hope(self) -> float:
        """About the most that it can score."""
        return self.score - max(self.cost - FAULT * (1 + self.mended), 0)


class Prospect:
    """One hypothesis before one view, which lies on its board in one way, at some cost."""

    def __init__(
        self,
        parent: Hypothesis,
        evidence: Evidence,
        orientation: Orientation,
        cost: float,
        time: Time,
    ) -> None:
        self.parent, self.evidence, self.orientation = parent, evidence, orientation
        self.cost, self.time = cost, time
        self.gains = Gains(parent, evidence, time.spell)
        self.base = parent.score - cost
        self.promise = self.base + self.gains.most(parent.physical)
        """About the best score that can come of it."""

    def proposals(self, floor: float, known: KnownEdits) -> Iterator[Proposal]:
        """The board as it was, and unless none could score above `floor`, the likeliest others."""
        gains, physical, history = self.gains, self.parent.physical, self.parent.history
        yield Proposal(physical, self.base + gains.of(physical))
        if self.base + gains.most(physical, or_same=False) < floor:
            return
        if (key := (self.evidence, physical, gains.new)) not in known:
            grid = history.setup.game.grid
            known[key] = likeliest_edits(grid, physical, gains.table, _COMBINATIONS)
        found = {edit.applied(physical): edit for edit in reversed(known[key])}
        # A bare board and the latest few are always proposed, or hidden pieces would stay.
        wholes = (0,) * len(physical), *history.latest_layouts(WIDTH + 1), *self._crossed()
        for layout in dict.fromkeys((*wholes, *found)):
            score = self.base + gains.at_best(layout)
            if layout != physical and score > floor:
                yield self._proposal(layout, score, found.get(layout), whole=layout in wholes)

    def _crossed(self) -> Iterator[Layout]:
        """Two columns of a tray back in each other's places, if either has been disturbed.

        They come back whole, though a view may show only some of their tiles.
        """
        history, physical = self.parent.history, self.parent.physical
        grid, legal = history.setup.game.grid, history.layout
        width = grid.columns if grid.upright else 0
        disturbed = {c for c in range(width) if physical[c::width] != legal[c::width]}
        for one, other in combinations(range(width), 2):
            if disturbed & {one, other}:
                layout = list(legal)
                layout[one::width], layout[other::width] = legal[other::width], legal[one::width]
                yield tuple(layout)

    def _proposal(
        self, layout: Layout, score: float, edit: Edit | None, *, whole: bool
    ) -> Proposal:
        physical, legal = self.parent.physical, self.parent.history.layout
        changed = [cell for cell, piece in enumerate(layout) if piece != physical[cell]]
        mended = sum(bool(layout[c]) == bool(legal[c]) != bool(physical[c]) for c in changed)
        new = [cell for cell in changed if self.gains.is_new(layout[cell])]
        # Pieces are never dear to shift or lift, so that a clear view always wins.
        touches = len(changed) + sum(bool(physical[cell]) for cell in new)
        most = math.log(len(layout)) * max(len(new), 1) + ANOTHER_MOVE * touches
        cost = min(_VISIT - edit.log_prior, most) if edit else most
        edits = edit.count if edit else touches
        return Proposal(layout, score, cost, edits, len(changed) if whole else mended)

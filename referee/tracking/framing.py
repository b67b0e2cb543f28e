"""Lays one view on each history's board, in every way round that is worth a search."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foureyes.engine.observation import Observation
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, SURPRISE
from foureyes.referee.tracking.history import Time
from foureyes.referee.tracking.hypothesis import Hypothesis, Orientation
from foureyes.referee.tracking.likelihood import Evidence
from foureyes.referee.tracking.pins import Pins
from foureyes.referee.tracking.proposals import Prospect

# In board widths: a board that lies this far from where it was expected may have been turned.
_LOST = 0.2
# And how near to where it lay a hand can put it back. One that has not been touched lies nearer
# still: within 0.01 in path-traced photos.
_BY_HAND = 0.03

_Way = tuple[int, tuple[int, ...] | None]
"""Quarter turns beyond those that were expected, and a relabelling."""


def framed(view: Evidence, held: Hypothesis, turned: int = 0) -> Evidence:
    """As a history has the board, if the reading's first corner has moved on by `turned`."""
    turns = held.history.setup.game.grid.turns()
    return view.framed(
        turns[(held.orientation.quarters - turned) % len(turns)], held.orientation.relabelling
    )


class Framing:
    def __init__(self, seen: Observation, view: Evidence, pins: Pins, time: Time) -> None:
        """`view` is in the camera's order of cells."""
        self._seen, self._view, self._pins, self._time = seen, view, pins, time
        self._turns = seen.reading.grid.turns()
        self._lost = seen.slipped is None or seen.slipped > _LOST
        # The least cost only breaks a tie, for a board that looks the same each way round.
        self._surprise = 0.1 + (0 if self._lost else SURPRISE * (1 - (seen.slipped or 0) / _LOST))
        """Of a turn: the nearer that the board lies to where it was, the greater."""
        self._untouched = 0.0 if seen.slipped is None else max(0, 1 - seen.slipped / _BY_HAND)
        self._framed: dict[tuple[Orientation, bool], Evidence] = {}

    def prospects(self, beam: Iterable[Hypothesis], cost: float = 0) -> Iterator[Prospect]:
        plausible: set[_Way] | None = None
        for held in beam:
            ways = {
                way: Prospect(
                    held, self._in(orientation, way[0] > 0), orientation, cost + turning, self._time
                )
                for way, orientation, turning in self._ways(held)
                if plausible is None or way in plausible or way == (0, held.orientation.relabelling)
            }
            best = max(prospect.promise for prospect in ways.values())
            # The best history shows which ways round are worth trying for the rest.
            plausible = plausible or {way for way in ways if ways[way].promise > best - MARGIN}
            yield from ways.values()

    def _ways(self, held: Hypothesis) -> Iterator[tuple[_Way, Orientation, float]]:
        """Each way that the reading may lie on the board, with its frame and its cost."""
        seen, count = self._seen, len(self._turns)
        turnable = any(held.history.layout) and (self._lost or seen.visit or not seen.watched)
        quarters = [
            (held.orientation.quarters - seen.turned + turn) % count for turn in range(count)
        ]
        shown = [np.array(held.physical)[np.argsort(self._turns[each])] for each in quarters]
        for turn in range(count if turnable else 1):
            # A turn accounts for the hand, and for the pixels that change where it moves pieces.
            moved = shown[turn] != shown[0]
            accounted = max(self._view.change[moved].clip(-ANOTHER_MOVE).sum(), 0)
            accounted += self._view.motion * (moved.any() and not self._lost)
            # Any lone piece that is slid to the right cell looks like a turn. Several do not.
            slid = SURPRISE * self._untouched * (moved.sum() <= 2)
            cost = (self._surprise + slid - accounted) * bool(turn)
            for relabelling in (None, *held.referee.relabellings):
                orientation = Orientation(quarters[turn], relabelling)
                yield (turn, relabelling), orientation, cost + ANOTHER_MOVE * bool(relabelling)

    def _in(self, orientation: Orientation, turned: bool) -> Evidence:
        if (orientation, turned) not in self._framed:
            view = self._view.afresh() if turned else self._view
            if turned and not self._lost:
                view = replace(view, motion=0.0)  # The turn has had it.
            view = view.framed(self._turns[orientation.quarters], orientation.relabelling)
            self._framed[orientation, turned] = self._pins.applied(view)
        return self._framed[orientation, turned]

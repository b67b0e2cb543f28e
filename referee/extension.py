"""Extends a history by all that may have happened before an observation."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.referee.disturbance import rarity, rearranged
from foureyes.referee.faults import JUMBLED
from foureyes.referee.gains import Gains
from foureyes.referee.history import SET, START, Deed, History, Layout, Time
from foureyes.referee.hypothesis import LEFT_OVER, UNEXPLAINED, Frame, Hypothesis, fault_on
from foureyes.referee.likelihood import Evidence
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, SURPRISE, TAKE_BACK, WIDTH
from foureyes.referee.protocol import Action, Clues, Fault, Floats, Step


@dataclass(frozen=True, eq=False)
class Candidate:
    """What may have happened, before the rules have played it or its pieces have been weighed."""

    search: "Search"
    make: Callable[[], History]
    physical: Layout
    cost: float
    """In nats: its prior."""
    fault: Fault | None = None
    odds: dict[int, Floats] = field(default_factory=dict)
    """What the rules say of each piece that it plays."""
    naming: float = 0.0
    """In nats: about how well those pieces look the part."""

    @cached_property
    def history(self) -> History:
        return self.make()

    @property
    def is_legal(self) -> bool:
        """Steps are offered on what pieces may be, and the rules judge them by their names."""
        try:
            return bool(self.history)
        except InputError:
            return False

    @cached_property
    def gain(self) -> float:
        """In nats, over the hypothesis that it extends."""
        return self.search.gains.of(self.physical) - self.cost

    @cached_property
    def estimate(self) -> float:
        return self.search.base + self.gain + self.naming


class Search:
    """One hypothesis before one observation, which lies on its board in one way, at some cost."""

    def __init__(
        self, parent: Hypothesis, evidence: Evidence, frame: Frame, cost: float, time: Time
    ) -> None:
        self.parent, self.evidence, self.frame, self.cost, self.time = (
            parent,
            evidence,
            frame,
            cost,
            time,
        )
        self.gains = Gains(parent, evidence, time.spell)
        self.base = parent.score - cost
        self.promise = self.base + self.gains.most(parent.physical)
        """About the best score that can come of it."""

    def candidates(self, floor: float, *, widely: bool) -> Iterator[Candidate]:
        """Those whose estimates may lie above `floor`. Unless `widely`, only legal moves."""
        parent = self.parent
        nothing = Candidate(self, lambda: parent.history, parent.physical, 0.0, parent.fault)
        yield nothing
        floor = max(floor, nothing.estimate - MARGIN)
        for origin, plays_on, stands in self._origins(widely):
            if stands and origin.physical != parent.physical:
                yield origin
            for chain in self._chains(origin, floor) if plays_on else ():
                floor = max(floor, chain.estimate - MARGIN)
                # A move that was undone is not made again just by standing there.
                idle = parent.fault is LEFT_OVER and chain.physical == parent.physical
                # Nor is a piece played anew by being put back.
                mends = origin.physical == parent.physical != parent.history.layout and (
                    np.array_equal(np.sign(chain.physical), np.sign(parent.history.layout))
                )
                if not (idle or mends):
                    yield chain
        if widely and self._may_reach(nothing, floor + ANOTHER_MOVE * (not parent.referee.over)):
            yield from self._disturbances()

    def _may_reach(self, node: Candidate, floor: float) -> bool:
        cost = node.cost - node.naming + 1 - self.evidence.another * bool(node.odds)
        if self.base + self.gains.most(node.physical, or_same=False) - cost > floor:
            return True
        # One step may clear the board, however many pieces have gone already.
        astray = node.physical == self.parent.history.layout != self.parent.physical
        return astray and self.base + self.gains.most((0,) * len(node.physical)) - cost > floor

    def _origins(self, widely: bool) -> Iterator[tuple[Candidate, bool, bool]]:
        """Where play may have gone on from; whether it may have; and whether it may not have."""
        parent, time = self.parent, self.time
        history, fault, referee = parent.history, parent.fault, parent.referee
        # In video, putting a fault right takes a visit of its own.
        mending = -self.evidence.another * bool(fault and fault.kind)
        yield Candidate(self, lambda: history, history.layout, mending), True, False
        yield Candidate(self, lambda: history, history.layout, ANOTHER_MOVE), False, True
        layouts = {history.layout}
        for count, ply in enumerate(history.ancestors() if referee.takes_back and widely else ()):
            if ply.deed.layout not in layouts and (any(ply.deed.layout) or not parent.is_clearable):
                cost, back = (
                    TAKE_BACK + ANOTHER_MOVE * len(layouts),
                    partial(history.lifted, count, time),
                )
                layouts.add(ply.deed.layout)
                # Moving the newest piece with no view in between is a fault.
                yield (
                    Candidate(self, back, ply.deed.layout, cost),
                    fault is not None and len(layouts) <= 2 + (not fault.kind) * WIDTH,
                    True,
                )
            if len(layouts) > WIDTH:
                break
        # Between two rounds the rules have a step of their own for it, which keeps the score.
        if widely and parent.is_clearable and (referee.over or referee.takes_back):
            deed = Deed(Action(START), time, (0,) * len(history.layout))
            cost = ANOTHER_MOVE + (0 if referee.over else TAKE_BACK + ANOTHER_MOVE)
            yield Candidate(self, partial(history.then, deed), deed.layout, cost), True, True
        if fault and fault.kind:
            name = START if fault.kind == JUMBLED else SET
            deed = Deed(Action(name), time, parent.physical, follows=name == SET)
            yield Candidate(self, partial(history.then, deed), deed.layout, TAKE_BACK), True, False

    def _chains(self, origin: Candidate, floor: float) -> Iterator[Candidate]:
        level, best = [origin], origin.estimate
        while level := [node for node in level if self._may_reach(node, floor) and node.is_legal]:
            options: dict[Hashable, Candidate] = {}
            for node in level:
                for step in node.history.referee.steps(self._clues(node)):
                    child = self._stepped(node, step)
                    state = (
                        self.gains.anonymous(child.physical),
                        step.action,
                        round(child.naming, 3),
                    )
                    # A chain goes on through one move that cannot be seen, but not through many.
                    if child.estimate > best - MARGIN:
                        options.setdefault(state, child)
            level = sorted(options.values(), key=lambda child: -child.estimate)[:WIDTH]
            best = max([best, *(child.estimate for child in level)])
            floor = max(floor, best - MARGIN)
            yield from level

    def _stepped(self, node: Candidate, step: Step) -> Candidate:
        layout, piece, odds, naming = list(node.physical), 0, node.odds, node.naming
        for cell in (*step.removed, *step.moved):
            layout[cell] = 0
        for cell, to in step.moved.items():
            layout[to] = node.physical[cell]
        cost = math.log(step.choices) + ANOTHER_MOVE * (not step.finishes)
        if not step.finishes and any(map(self.gains.is_new, odds)):
            cost -= self.evidence.another
        # A piece that came and went between two views has left no trace at all.
        cost += TAKE_BACK * any(self.gains.is_new(node.physical[cell]) for cell in step.removed)
        if step.arrives is not None:
            cell = step.arrives
            piece, standing = len(node.history.names), self.parent.physical[cell]
            waiting = self._waiting_for(step, cell)
            # A piece is played once, or a Push tile could displace itself for ever.
            if waiting and waiting not in layout and waiting not in odds:
                piece, cost = waiting, SURPRISE * self._is_overtaken(waiting, odds)
            elif standing and standing not in layout:
                # Few sets hold a piece that looks just like the one that it has displaced.
                looks = self.gains.chances(piece, cell)
                cost += 2 * math.log1p(len(looks) * (looks @ self.parent.appearance[standing]))
            layout[cell] = piece
            odds = odds | {piece: self.gains.anything if step.odds is None else step.odds}
            naming += math.log(self.gains.chances(piece, cell) @ odds[piece] + 1e-300)
        make = partial(self._played, node, step, tuple(layout), piece, odds)
        return Candidate(self, make, tuple(layout), node.cost + cost, None, odds, naming)

    def _waiting_for(self, step: Step, cell: int) -> int:
        """The unplayed piece that a step to that cell would be the move of, or 0."""
        new, physical = len(self.parent.looks), self.parent.physical
        for place in (cell, step.waits_on):
            if place is not None and (piece := physical[place]) in self._unplayed:
                slack = 0 if place == cell else TAKE_BACK
                if self.gains.at(new, cell) < self.gains.at(piece, cell) + slack:
                    return piece
        return 0

    def _is_overtaken(self, piece: int, played: Collection[int]) -> bool:
        """Whether one of the pieces that a chain has `played` was seen to come after this one."""
        if any(map(self.gains.is_new, played)) and len(played) >= len(self._unplayed):
            return True
        return any(self._unplayed.get(other, 0) > self._unplayed[piece] for other in played)

    def _played(
        self, node: Candidate, step: Step, layout: Layout, piece: int, odds: dict[int, Floats]
    ) -> History:
        history, first = node.history, len(self.parent.history.plies)
        # A piece that has been played before keeps its name, which earlier plies rest on.
        if step.arrives is not None and not any(piece in ply.deed.layout for ply in history.plies):
            names = [*history.names, 0][: max(piece + 1, len(history.names))]
            names[piece] = int((self.gains.chances(piece, step.arrives) * odds[piece]).argmax())
            history = replace(history, names=tuple(names))
        # Only the last of several moves can be told by its arm, and their order is a guess.
        deeds = history.deeds(first)
        together = Counter(self._unplayed.get(each) for each in odds)
        many = max(together.values(), default=0) > 2
        if any(deed.side is not None for deed in deeds) or many:
            guessed = [replace(deed, side=None, guessed=many) for deed in deeds]
            history = history.rewritten(first, guessed)
        side = self.evidence.side if not piece or self.gains.is_new(piece) else None
        return history.then(
            Deed(step.action, self.time, layout, piece, side=side, follows=step.finishes)
        )

    @cached_property
    def _unplayed(self) -> dict[int, int]:
        """The pieces that stand on the board with no move to their name, and since which view."""
        parent = self.parent
        stale = parent.fault is LEFT_OVER and len(parent.history.plies) == 1
        return {
            piece: came.time.spell if came.time else 0
            for piece, came in zip(parent.physical, parent.arrivals, strict=True)
            if piece and not stale and piece not in parent.history.layout
        }

    def _clues(self, node: Candidate) -> Clues:
        may_differ = self.gains.hope(node.physical) > -SURPRISE
        return Clues(
            self.evidence.scores,
            self.gains.known(node.physical),
            may_differ.tolist(),
            any(map(self.gains.is_new, node.odds)),
        )

    def _disturbances(self) -> Iterator[Candidate]:
        """The boards that the view shows best, with no regard for the rules."""
        parent, found = self.parent, {self.parent.physical, self.parent.history.layout}
        hope = self.gains.hope(parent.physical)
        for cells in {
            tuple(np.flatnonzero(hope > worth).tolist()) for worth in (2 * ANOTHER_MOVE, 0)
        }:
            history, layout = rearranged(parent, self.gains, cells)
            if layout in found:
                continue
            changed = [cell for cell, piece in enumerate(layout) if piece != parent.physical[cell]]
            mending = all(layout[cell] == history.layout[cell] for cell in changed)
            fault = fault_on(history.referee, history.board(layout))
            if mending and parent.fault is LEFT_OVER:
                fault = LEFT_OVER
            # To lift the newest piece is to take it back, and no fault besides.
            earlier = (ply.deed.layout for ply in history.ancestors())
            last = next((each for each in earlier if each != history.layout), None)
            taken_back = fault.kind and layout == last and history.referee.takes_back
            if fault is not UNEXPLAINED and not taken_back:
                cost = (
                    ANOTHER_MOVE
                    if mending
                    else rarity(parent, fault, changed, layout, self.evidence.another)
                )
                yield Candidate(self, partial(replace, history), layout, cost, fault)

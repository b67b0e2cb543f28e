"""The legal ways to a proposed board: by moves, a take-back, a repair or a new game."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from foureyes.referee.faults import JUMBLED
from foureyes.referee.priors import (
    ALIKE,
    ANOTHER_MOVE,
    SURPRISE,
    TAKE_BACK,
    WIDTH,
)
from foureyes.referee.protocol import Action, Clues, Floats, Step
from foureyes.referee.tracking.candidate import Candidate
from foureyes.referee.tracking.history import BACK, SET, START, History, Layout, Occurrence, filled
from foureyes.referee.tracking.hypothesis import LEFT_OVER
from foureyes.referee.tracking.proposals import Prospect

# Of many moves that are seen together, every order is tried only for about the last this many.
_ORDERED = 3
# Asking the rules about a position takes about as long as trying this many steps.
_STEPS_A_POSITION = 5
# After this much work on one prospect, only the likeliest step is followed up.
_THOROUGH = 80


class LegalPlay:
    """Asks the rules about the proposals of one prospect."""

    def __init__(self, prospect: Prospect) -> None:
        self.prospect, self.parent, self.gains = prospect, prospect.parent, prospect.gains
        self.evidence, self.time = prospect.evidence, prospect.time
        self.work = 0
        """About the time that it has taken, counted in steps tried."""

    def ways_to(self, wanted: Layout, affordable: float) -> Iterator[Candidate]:
        """Those that cost no more than is `affordable`, in nats."""
        for origin, plays_on, stands in self._origins:
            if origin.cost + self._least_to(wanted, origin.physical) < affordable:
                differing = self._differing(origin.physical, wanted)
                if differing and plays_on:
                    chains = self._chains(origin, differing, wanted, affordable)
                    yield from (chain for chain in chains if self._is_play(origin, chain))
                elif stands and not differing and origin.physical != self.parent.physical:
                    yield origin

    def _least_to(self, wanted: Layout, layout: Layout) -> float:
        """In nats: each piece that has yet to come takes a move, and a choice of cell."""
        pieces = max(layout.count(0) - wanted.count(0) - len(self._unplayed), 0)
        return ANOTHER_MOVE * pieces + math.lgamma(pieces + 1)

    @cached_property
    def _origins(self) -> list[tuple[Candidate, bool, bool]]:
        """Where play may have gone on from; whether it may have; and whether it may not have."""
        parent, time, origin = self.parent, self.time, partial(Candidate, self.prospect)
        history, fault, referee = parent.history, parent.fault, parent.referee
        # Putting a fault right is one more thing done, and in video takes a visit of its own.
        mending = max(ANOTHER_MOVE, -self.evidence.another) * parent.is_faulty
        origins = [
            (origin(lambda: history, history.layout, mending), True, False),
            (origin(lambda: history, history.layout, ANOTHER_MOVE), False, True),
        ]
        _, *earlier = history.latest_layouts(1 + WIDTH * referee.takes_back).items()
        for moves, (layout, count) in enumerate(earlier, 1):
            if any(layout) or not parent.is_clearable:
                lifted, cost = (
                    partial(history.lifted, count, time),
                    TAKE_BACK + ANOTHER_MOVE * moves,
                )
                back = origin(lifted, layout, cost, actions=(Action(BACK),))
                # Moving the newest piece with no view in between is a fault.
                origins.append((back, fault is not None and (moves == 1 or not fault.kind), True))
        # Between two rounds the rules have a step of their own for it, which keeps the score.
        if parent.is_clearable and (referee.over or referee.takes_back):
            occurrence = Occurrence(Action(START), time, (0,) * len(history.layout))
            cost = ANOTHER_MOVE + (0 if referee.over else TAKE_BACK + ANOTHER_MOVE)
            cleared = origin(
                partial(history.then, occurrence),
                occurrence.layout,
                cost,
                actions=(occurrence.action,),
            )
            origins.append((cleared, True, True))
        if fault and fault.kind:
            name = START if fault.kind == JUMBLED else SET
            occurrence = Occurrence(Action(name), time, parent.physical, follows=name == SET)
            played_over = origin(
                partial(history.then, occurrence),
                occurrence.layout,
                TAKE_BACK,
                actions=(occurrence.action,),
            )
            origins.append((played_over, True, False))
        return origins

    def _differing(self, layout: Layout, wanted: Layout) -> set[int]:
        """The cells on which a layout is not the wanted one, unless their pieces look alike."""
        at, stood, is_new = self.gains.at, self.parent.physical, self.gains.is_new
        return {
            cell
            for cell, (piece, other) in enumerate(zip(layout, wanted, strict=True))
            if piece != other
            and (
                not (piece and other)
                or at(piece, cell) < at(other, cell) - ALIKE
                or (is_new(other) and piece == stood[cell])
            )
        }

    def _chains(
        self, origin: Candidate, differing: set[int], wanted: Layout, affordable: float
    ) -> Iterator[Candidate]:
        """The legal steps that lead to a layout. Each must bring it nearer."""
        level = [(origin, differing)]
        while level:
            options: dict[Hashable, tuple[Candidate, set[int]]] = {}
            for node, cells in level:
                for child in self._following(node, cells):
                    left = self._differing(child.physical, wanted)
                    further = self._least_to(wanted, child.physical)
                    if len(left) < len(cells) and child.cost - child.naming + further < affordable:
                        state = self.gains.anonymous(child.physical), child.actions[-1]
                        options.setdefault((state, round(child.naming, 3)), (child, left))
            ranked = sorted(options.values(), key=lambda pair: -pair[0].estimate)[:WIDTH]
            yield from (child for child, left in ranked if not left)
            level = [
                (child, left)
                for rank, (child, left) in enumerate(ranked)
                if left and (len(left) < _ORDERED or rank < 2)
            ][: WIDTH if self.work < _THOROUGH else 1]

    def _following(self, node: Candidate, cells: set[int]) -> Iterator[Candidate]:
        """The legal steps that touch any of some cells."""
        if not node.is_legal:
            return
        self.work += _STEPS_A_POSITION
        clues = Clues(
            self.evidence.scores,
            self.gains.known(node.physical),
            [cell in cells for cell in range(len(node.physical))],
            any(map(self.gains.is_new, node.odds)),
        )
        for step in node.history.referee.steps(clues):
            if not cells.isdisjoint(step.touched):
                self.work += 1
                yield self._stepped(node, step)

    def _is_play(self, origin: Candidate, chain: Candidate) -> bool:
        parent, layout = self.parent, self.parent.history.layout
        # A move that was undone is not made again just by standing there.
        idle = parent.fault is LEFT_OVER and chain.physical == parent.physical
        # Nor is a piece played anew by being put back.
        mends = origin.physical == parent.physical != layout
        return not (idle or (mends and filled(chain.physical) == filled(layout)))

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
                log_likelihoods = self.gains.chances(piece, cell)
                cost += 2 * math.log1p(
                    len(log_likelihoods) * (log_likelihoods @ self.parent.appearance[standing])
                )
            layout[cell] = piece
            odds = odds | {piece: self.gains.anything if step.odds is None else step.odds}
            naming += math.log(self.gains.chances(piece, cell) @ odds[piece] + 1e-300)
        make = partial(self._played, node, step, tuple(layout), piece, odds)
        cost, actions = node.cost + cost, (*node.actions, step.action)
        return Candidate(self.prospect, make, tuple(layout), cost, None, odds, naming, actions)

    def _waiting_for(self, step: Step, cell: int) -> int:
        """The unplayed piece that a step to that cell would be the move of, or 0."""
        new, physical = len(self.parent.log_likelihoods), self.parent.physical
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
        earlier = history.plies if piece < len(history.names) else ()
        if step.arrives is not None and not any(piece in ply.occurrence.layout for ply in earlier):
            names = [*history.names, 0][: max(piece + 1, len(history.names))]
            names[piece] = int((self.gains.chances(piece, step.arrives) * odds[piece]).argmax())
            history = replace(history, names=tuple(names))
        # Only the last of several moves can be told by its arm, and their order is a guess.
        occurrences = history.occurrences(first)
        together = Counter(self._unplayed.get(each) for each in odds)
        many = max(together.values(), default=0) > 2
        if any(occurrence.side is not None for occurrence in occurrences) or many:
            guessed = [replace(occurrence, side=None, guessed=many) for occurrence in occurrences]
            history = history.rewritten(first, guessed)
        side = self.evidence.side if not piece or self.gains.is_new(piece) else None
        return history.then(
            Occurrence(step.action, self.time, layout, piece, side=side, follows=step.finishes)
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

"""One history, with what it takes to stand on the table, and how well it explains the views."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.referee.priors import MARGIN, SURPRISE
from foureyes.referee.protocol import UNDER_WAY, Action, Claim, Fault, Floats, Mask, Referee
from foureyes.referee.tracking.history import History, Layout, Time

UNEXPLAINED = Fault("", one_act=False)
"""A board that differs from the game's, though the rules find nothing wrong with it."""
LEFT_OVER = Fault("", message="left over")
"""Pieces of moves that were undone, or of the game before, that have yet to be taken off."""
VERDICTS = "won", "not_won", "fault", "no_fault"
"""The answers that change no history, and only choose between them."""


@dataclass(frozen=True)
class Orientation:
    """How the camera's reading lies on the game's board."""

    quarters: int = 0
    relabelling: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Arrival:
    """When a piece that nobody saw arrive would most likely have come. No time is the start."""

    time: Time | None = None
    side: float | None = None


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Pieces are numbered from 1. What each one is stays a distribution, not a guess."""

    history: History
    physical: Layout
    """What stands on the table. It differs from the history's layout only with a `fault`."""
    log_likelihoods: Floats
    """Shape (pieces, contents - 1): log-likelihoods from all views, wherever each piece stood."""
    allowed: Floats
    """The same shape: what the rules and people's words add to them."""
    misfit: Floats
    """Shape (cells,): each one's log-likelihood in the last view."""
    presence: Floats
    """Shape (cells,): each one's log-odds of a piece in that view."""
    doubt: Floats
    """Shape (cells,): the log-odds, but for the last view, that an empty cell has held a piece
    since its `arrivals`, or that a piece never was there."""
    arrivals: tuple[Arrival, ...]
    orientation: Orientation = Orientation()
    fault: Fault | None = None
    faulted: tuple[tuple[Time, Fault | None], ...] = ()
    """Each view in which a fault stood, and the fault unless a hand was still at work."""
    expected: Floats | None = None
    """Shape (contents - 1,): log-likelihoods for the next piece, from the spare that has gone."""
    path: float = 0.0
    """In nats: the history's prior, and all evidence but for what the pieces are."""
    weights: tuple[float, ...] = ()
    """By piece: the weight of the looks that it has had. Those past the end have had one."""

    @property
    def referee(self) -> Referee:
        return self.history.referee

    @property
    def board(self) -> Board:
        return self.history.board(self.physical)

    @cached_property
    def alarm(self) -> Hashable:
        """None unless a fault stands. Then, where pieces have come to since the start."""
        joined = {0, *self.history.plies[0].occurrence.layout}
        return tuple(piece not in joined for piece in self.physical) if self.is_faulty else None

    @property
    def is_faulty(self) -> bool:
        """Something stands that is worth an alarm."""
        return bool(self.fault and self.fault.kind)

    @property
    def is_spent(self) -> bool:
        """What stands on the table is a finished game or round, and no position to play from.

        Nor is a board with a line on it that a game begun there would let someone call.
        """
        stale, setup = self.fault is LEFT_OVER and len(self.history.plies) == 1, self.history.setup
        joined = setup.referee.begin(setup.game, setup.settings, self.board, 0.0)
        return stale or self.referee.over or not self.referee.takes_back or joined.callable

    @property
    def is_clearable(self) -> bool:
        """A bare board would end this game or round. A piece or two would only be taken back."""
        finished = self.referee.over or not self.referee.takes_back
        return finished or sum(map(bool, self.history.layout)) > 2

    @cached_property
    def appearance(self) -> Floats:
        """Shape (pieces, contents): what each looks like, whatever it is known to be."""
        weights = np.exp(self.log_likelihoods)
        chances = np.column_stack([np.zeros(len(weights)), weights / weights.sum(axis=1)[:, None]])
        chances[0] = np.arange(chances.shape[1]) == EMPTY
        return chances

    @property
    def chances(self) -> Floats:
        """Shape (pieces, contents): what each is."""
        return self._identified[0]

    @cached_property
    def score(self) -> float:
        limbo = SURPRISE * (self.fault is UNEXPLAINED)
        return self.path + self._identified[2] + self.history.last.seating - limbo

    @cached_property
    def state(self) -> Hashable:
        """Histories that agree on this have the same future, and are merged."""
        history, referee = self.history, self.referee
        moves = (ply.tally.key for ply in reversed(history.plies) if ply.mover)
        turn = referee.player, referee.hand, next(moves, None), history.outcome
        return self.orientation, self.board, referee.board, self.fault, turn

    def named(self) -> "Hypothesis | None":
        """With each piece taken for what it likeliest is. None if the rules then refuse a move."""
        chances, names, _ = self._identified
        history = self.history
        # A name stays until another is twice as likely, or it would change with every view.
        outdone = 2 * chances[np.arange(len(names)), history.names] < chances.max(axis=1)
        # A piece that has left keeps the name that it had among the others.
        in_play = np.isin(np.arange(len(names)), (*history.layout, *self.physical))
        if (outdone & in_play).any():
            try:
                history = history.renamed(tuple(np.where(in_play, names, history.names).tolist()))
            except InputError:
                return None
        return self.with_history(history).judged()

    def with_history(self, history: History, **changes: object) -> "Hypothesis":
        """Saves weighing the pieces again, where they stand as they did."""
        other = replace(self, history=history, **changes)  # type: ignore[arg-type]
        if history.layout == self.history.layout and "_identified" in self.__dict__:
            other.__dict__["_identified"] = self._identified
        return other

    def judged(self) -> "Hypothesis":
        """With its fault as the rules now see it."""
        fault: Fault | None
        if self.physical == self.history.layout:
            fault = None
        elif self.fault is LEFT_OVER:
            return self
        else:
            fault = fault_on(self.referee, self.board)
        return self if fault == self.fault else self.with_history(self.history, fault=fault)

    def restricted(self, cell: int, contents: Mask, firmness: float = MARGIN) -> "Hypothesis":
        """With the piece on a cell known to be one of some contents."""
        allowed, piece = self.allowed.copy(), self.physical[cell] or self.history.layout[cell]
        allowed[piece] = np.where(
            contents[1:], allowed[piece], np.minimum(allowed[piece], -firmness)
        )
        return replace(self, allowed=allowed)

    def bears_out(self, verdict: Action) -> bool:
        """For one of `VERDICTS`."""
        if verdict.name in ("won", "not_won"):
            return (self.referee.winner == verdict.player) == (verdict.name == "won")
        stands = self.fault is not None and self.fault.cells == verdict.cells
        return stands == (verdict.name == "fault")

    def chance(self, claim: Claim) -> float:
        pieces = [self.physical[cell] for cell in claim.cells]
        chance = float((self.chances[pieces] @ claim.contents).prod())
        return chance if claim.holds else 1 - chance

    def split(self, floor: float) -> "list[Hypothesis] | None":
        """One hypothesis in which a doubtful line stands, and one for each piece that may spoil it.

        So within each, the result is certain. None if no line is in doubt.
        """
        if (line := self.doubtful_line) is None:
            return None
        parts, holding, score = [], self, self.score
        for chance, cell in sorted(
            (self.chance(Claim((c,), line.contents)), c) for c in line.cells
        ):
            if score + math.log(max(1 - chance, 1e-300)) > floor:
                parts.append(holding.restricted(cell, ~line.contents, 2 * MARGIN))
            holding, score = (
                holding.restricted(cell, line.contents, 2 * MARGIN),
                score + math.log(chance),
            )
        return [named for part in (*parts, holding) if (named := part.named())]

    @cached_property
    def doubtful_line(self) -> Claim | None:
        layout = self.history.layout
        lines = [
            line
            for line in self.referee.lines()
            if all(self.physical[c] == layout[c] for c in line)
        ]
        traits = _winning_traits(type(self.referee))
        if not lines or not len(traits):
            return None
        pieces = np.array(layout)[np.array(lines)]
        having = (self.chances @ traits.T)[pieces].prod(axis=1)
        # One that nearly surely stands is worth splitting, and one that nearly surely fails is not,
        # unless the pieces' names happen to make it.
        named = traits.T[np.array(self.history.names)[pieces]].all(axis=1)
        having *= (having < 1 - np.exp(-MARGIN)) & (named | (having > np.exp(-SURPRISE / 2)))
        line, trait = np.unravel_index(having.argmax(), having.shape)
        return Claim(tuple(lines[line]), traits[trait]) if having.any() else None

    def owed_by_leavers(self, layout: Layout) -> float:
        """In nats: what it took to fit in the pieces that a later layout lacks.

        That stays paid, or a duplicate would pass for a move as soon as it was lifted again.
        """
        staying = tuple(piece * (piece in layout) for piece in self.history.layout)
        if staying == self.history.layout:
            return 0.0
        return self._identify(staying)[2] - self._identified[2]

    @cached_property
    def _identified(self) -> tuple[Floats, tuple[int, ...], float]:
        return self._identify(self.history.layout)

    def _identify(self, together_in: Layout) -> tuple[Floats, tuple[int, ...], float]:
        """Each piece's chances and name, and the log-likelihood that all are as they must be."""
        layout, appearance = list(together_in), self.appearance.copy()
        appearance[layout] = self.referee.credible(appearance[layout])
        with np.errstate(divide="ignore"):
            scores = np.log(appearance)
        scores[1:, 1:] += self.allowed[1:]
        chances = np.exp(scores)
        totals = chances.sum(axis=1)
        chances /= totals[:, None]
        totals[layout] = 1
        names = chances.argmax(axis=1)
        chances[layout], names[layout], together = self.referee.identify(scores[layout])
        return chances, tuple(names.tolist()), together + float(np.log(totals).sum())


def fault_on(referee: Referee, board: Board) -> Fault:
    """A finished game is cleared away in any order."""
    return UNDER_WAY if referee.over else referee.fault(board) or UNEXPLAINED


def resting(presence: Floats, rows: int, upright: bool) -> Mask:
    """The likeliest cells to hold pieces. In an upright board they rest on one another."""
    if not upright:
        return presence > 0
    upwards = presence.reshape(rows, -1)[::-1]
    heights = np.vstack([np.zeros(upwards.shape[1]), upwards.cumsum(axis=0)]).argmax(axis=0)
    return (np.arange(rows)[::-1, None] < heights).ravel()


@cache
def _winning_traits(referee: type[Referee]) -> Mask:
    return np.array([trait.contents for trait in referee.traits if trait.wins])

"""The search for the legal play that best explains a view.

Everything is weighed in nats. A story's cost is how unlikely it was before the view, and its
misfit how much of the evidence, old and new, it has to call a misreading.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.referee.evidence import only
from foureyes.referee.protocol import Referee, Scores, Step

T = TypeVar("T")

# A new piece must be seen with odds of about 7 to 1. Waiting costs little, because the next
# view finds the move.
STEP_COST = 2.0
# Enough to try every order of three missed moves, under each turn of the board that fits.
_BEAM = 8
_MOST_STEPS = 16
# A step that fits this much worse than the best story is no stage on the way to a better one.
_SLACK = 8.0
# A cell that misfits by more than this may hold another piece, which a step has brought there.
_MISREAD = 3.0
# A step has put no piece on a cell that looks as empty as this. Or else a swap or a push with no
# tile to call for it would be explained by a tile that nobody can see.
_PLAINLY_EMPTY = 5.0
# The share of an earlier glimpse that counts towards the order of moves seen together. It
# only breaks ties.
_ORDER_WEIGHT = 0.1
# The log-odds that both moves came after the glimpse. Below it, cells are all equally empty.
_NOT_YET_PLAYED = -2.0


class Start(Enum):
    """Where a story begins."""

    HERE = auto()
    TAKEN_BACK = auto()
    NEVER_THERE = auto()
    """A piece that was only glimpsed was a trick of the light."""
    OVER_THE_FAULT = auto()
    """The players left a fault standing and played on."""
    NEW_GAME = auto()


@dataclass(frozen=True, eq=False)
class Origin:
    """A position from which legal steps may have been made."""

    start: Start
    referee: Referee
    known: Scores
    """What earlier views allow on each cell."""
    cost: float = 0.0
    back: int = 0
    """How many moments earlier in the game it is."""
    steps: range = range(_MOST_STEPS + 1)
    """How many steps may follow."""


@dataclass(frozen=True, eq=False)
class Story:
    """One legal account of how the board came to look as it does."""

    origin: Origin
    quarters: int
    """How the board is turned in the picture: an index into `Grid.turns()`."""
    seen: Scores
    known: Scores
    referee: Referee
    cost: float
    steps: tuple[Step, ...] = ()
    first_board: Board = ()
    """The board on which the first step was made."""
    disorder: float = 0.0
    """How much the order of the steps goes against earlier glimpses."""

    @cached_property
    def scores(self) -> Scores:
        return self.known + self.seen

    @cached_property
    def fits(self) -> NDArray[np.float64]:
        """Shape (cells,). The negated misfit of each cell taken alone."""
        return self.scores.max(axis=1)

    @cached_property
    def bound(self) -> float:
        """`total`, if any piece could be anything."""
        return self.cost - float(self.fits.sum())

    @cached_property
    def board(self) -> Board:
        return self.referee.identify(self.scores - self.fits[:, None])

    @cached_property
    def misfits(self) -> NDArray[np.float64]:
        """Shape (cells,)."""
        return -self.scores[np.arange(len(self.board)), self.board]

    @property
    def total(self) -> float:
        return self.cost + float(self.misfits.sum())

    @property
    def invents_a_piece(self) -> bool:
        """Whether a piece that the steps have brought stands where there plainly is none."""
        brought: set[int] = set()
        for step in self.steps:
            brought = brought.difference(step.removed, step.moved).union(step.reached)
        return any(self.seen[c, EMPTY] - self.seen[c, 1:].max() > _PLAINLY_EMPTY for c in brought)


def best_story(
    beam: Sequence[Story], glimpses: NDArray[np.float64], seconds: float, best: Story | None = None
) -> Story:
    """Extend stories that have no steps yet, and return the likeliest of them and `best`.

    `glimpses`, shape (cells,), has the log-odds of a piece in the views since the last move.
    """
    while beam:
        beam = sorted(beam, key=lambda story: story.bound + story.disorder)
        for story in beam:
            if best and story.bound >= best.total + 1e-9:
                continue
            whole = len(story.steps) in story.origin.steps and not story.invents_a_piece
            if whole and (not best or _beats(story, best)):
                best = story
        limit = best.total if best else np.inf
        hopeful = [
            story
            for story in beam
            if story.cost + STEP_COST < limit and len(story.steps) + 1 < story.origin.steps.stop
        ]
        beam = list(_extended(hopeful[:_BEAM], limit, glimpses, seconds))
    assert best, "some origin needs no steps"
    return best


def after(step: Step, cells: Sequence[T] | NDArray[Any], empty: T, arrival: T) -> dict[int, T]:
    """What a step leaves on each cell that it changes, given what was on every cell."""
    changes = dict.fromkeys((*step.removed, *step.moved), empty)
    changes.update({to: cells[cell] for cell, to in step.moved.items()})
    if step.arrives is not None:
        changes[step.arrives] = arrival
    return changes


def _beats(story: Story, best: Story) -> bool:
    if len(story.steps) == len(best.steps):
        return story.total + story.disorder < best.total + best.disorder
    return story.total < best.total


def _extended(
    beam: Iterable[Story], limit: float, glimpses: NDArray[np.float64], seconds: float
) -> Iterator[Story]:
    """The best stories that are one step longer."""
    options = [option for story in beam for option in _options(story, limit, glimpses)]
    options.sort(key=lambda option: option[0])
    reached = set()
    for _, story, step, disorder in options:
        known = story.known.copy()
        for cell, row in _known_after(story, step).items():
            known[cell] = row
        if step.arrives is not None:
            piece = int((known[step.arrives] + story.seen[step.arrives]).argmax())
            step = replace(step, action=replace(step.action, piece=piece))
        try:
            referee, _ = story.referee.play(step.action, seconds)
        except InputError:
            continue
        cost = story.cost + STEP_COST + step.cost
        # The same board by another order of moves is kept only if it came cheaper.
        key = (story.origin, story.quarters, referee.board, referee.player, step.cost)
        if key not in reached:
            reached.add(key)
            steps = (*story.steps, step)
            yield replace(
                story, known=known, referee=referee, cost=cost, steps=steps, disorder=disorder
            )
            if len(reached) == _BEAM:
                return


def _options(
    story: Story, limit: float, glimpses: NDArray[np.float64]
) -> Iterator[tuple[float, Story, Step, float]]:
    if not story.steps:
        # Whether a step is legal may hang on a piece that this very view has corrected.
        referee = story.referee
        board = tuple(np.where(story.fits > -_MISREAD, story.board, referee.board).tolist())
        corrected = referee if board == referee.board else referee.with_board(board)
        story = replace(story, referee=corrected, first_board=board)
    hints = np.logaddexp(glimpses, _NOT_YET_PLAYED)
    for step in story.referee.steps(story.seen):
        if story.cost + STEP_COST + step.cost >= limit:
            continue
        gain = sum(
            float((row + story.seen[cell]).max() - story.fits[cell])
            for cell, row in _known_after(story, step).items()
        )
        bound = story.bound + STEP_COST + step.cost - gain
        if gain > -1 and bound < max(limit + _SLACK, story.bound):
            # A cell that looked occupied before was filled early; one that looked empty, late.
            # Failing that, the least certain goes last, where it does least harm if it is wrong.
            early = sum(hints[c] - _ORDER_WEIGHT * story.seen[c, EMPTY] for c in step.reached)
            early = float(early) / max(len(step.reached), 1)
            disorder = story.disorder + _ORDER_WEIGHT * len(story.steps) * early
            yield bound + disorder, story, step, disorder


def _known_after(story: Story, step: Step) -> dict[int, NDArray[np.float64]]:
    contents = story.known.shape[1]
    arrival = only(tuple(step.pieces), contents)
    return after(step, story.known, only((EMPTY,), contents), arrival)

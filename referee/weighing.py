"""All that may have happened since the last view, weighed against one new view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.grid import EMPTY, Board
from foureyes.referee.evidence import RULED_OUT, any_piece, only, scores_of
from foureyes.referee.history import History, Moment
from foureyes.referee.illegal import Breach, best_breach, grid_slipped
from foureyes.referee.legal import STEP_COST, Origin, Start, Story, best_story
from foureyes.referee.protocol import LiftsPieces, NamesByContrast, Referee, Scores
from foureyes.referee.sight import Sight

# In nats, like the costs in `legal` and `illegal`, between which these are placed: taking back
# the last moves is likelier than stealing those pieces, and from three pieces on, a board that
# is suddenly empty is a new game.
_TAKE_BACK = 2.5
_EACH_FURTHER_TAKE_BACK = 1.6
_MOST_TAKE_BACKS = 6
_ABANDONED_GAME = 5.0
_MOVES_INTO_A_NEW_GAME = 4
# Taking a win back, or starting again: just under the cost of clearing one piece away.
_AFTER_THE_END = 2.1
# One move after a fault may be made before the warning is heard. Two mean that it was ignored.
_MOVES_OVER_A_FAULT = 2
# A piece seen with less than this in all, just under 0.99, may never have been there. That
# story costs the evidence for the piece, less part of what was paid for its move.
_GLIMPSED = 4.3
_NEVER_THERE_CREDIT = 0.7
_LEAST_NEVER_THERE = 1.5
# The cost of a turned board, when the camera has moved and when its picture is as it was.
_TURNED = 0.5
_TURNED_IN_PLACE = 3.0
# The cost of a view that calls each side by the other's name.
_RENAMED = 2.0
# A fault of more cells than this may itself be about those names.
_SMALL_FAULT = 4
# Corners that move less than this, in board widths, are those of a camera that stands still.
_STILL_CAMERA = 0.06


@dataclass
class Memory:
    """What earlier views leave behind, apart from the evidence on each piece."""

    glimpses: NDArray[np.float64]
    """Shape (cells,). The log-odds of a piece, over the views since the last move."""
    last: Sight | None = None
    """In the game's cell order."""
    quarters: int = 0
    standing: Breach | None = None
    noise: float = 0.0
    """The worst misfit of a cell, averaged over recent views."""
    overruled: dict[int, bool] = field(default_factory=dict)
    """Cells that a person has said are occupied, or empty, whatever the camera sees."""
    undone: set[int] = field(default_factory=set)
    """Those of them that an undo changed."""


@dataclass(frozen=True, eq=False)
class Verdict:
    story: Story
    """The best legal account."""
    breach: Breach | None
    """A better one that is not legal."""
    slipped: bool
    """The grid was probably found in the wrong place, and the view says nothing."""
    sight: Sight
    """In the game's cell order."""

    @property
    def quarters(self) -> int:
        return (self.breach or self.story).quarters

    @property
    def total(self) -> float:
        return (self.breach or self.story).total

    @property
    def gist(self) -> object:
        """Equal for two verdicts that differ only in which piece is which."""
        if self.breach:
            return self.breach.fault and (self.breach.fault.kind, self.breach.fault.cells)
        steps = {(step.action.name, step.action.cells) for step in self.story.steps}
        return self.story.origin.start, self.story.origin.back, steps


def weigh(history: History, memory: Memory, sight: Sight, *, photo: bool) -> Verdict:
    grid = history.game.grid
    turned = [sight.turned(turn, quarters) for quarters, turn in enumerate(grid.turns())]
    costs = _turn_costs(turned, memory)
    standing = memory.standing.wrong if memory.standing else {}
    if isinstance(history.referee, NamesByContrast) and len(standing) <= _SMALL_FAULT:
        for quarters, view in enumerate(turned):
            if (renamed := history.referee.renamed(view.scores)) is not None:
                turned[quarters] = replace(view, scores=renamed)
                costs[quarters] += _RENAMED
    seen = [_without_overruled(view.scores, history, memory) for view in turned]
    here, *others = _origins(history, memory, photo)

    def stories(origin: Origin) -> list[Story]:
        return [
            Story(origin, quarters, scores, origin.known, origin.referee, origin.cost + cost)
            for quarters, (scores, cost) in enumerate(zip(seen, costs, strict=True))
        ]

    unchanged = stories(here)
    story = best_story(unchanged, memory.glimpses, history.now.clock)
    # Each origin is searched apart, so that a long way round is not crowded out at its start.
    for origin in others:
        if origin.cost + origin.steps.start * STEP_COST < story.total:
            other = best_story(stories(origin), memory.glimpses, history.now.clock, story)
            if not _is_being_cleared(other, history.referee.board):
                story = other
    breach = best_breach(unchanged, story, standing, memory.noise)
    slipped = breach is not None and grid_slipped(grid, unchanged, breach)
    return Verdict(story, breach, slipped, turned[(breach or story).quarters])


def camera_moved(sight: Sight, memory: Memory, *, photo: bool) -> bool:
    drift = sight.drift(memory.last)
    return photo if drift is None else drift > _STILL_CAMERA


def _turn_costs(turned: Sequence[Sight], memory: Memory) -> list[float]:
    drifts = [drift for sight in turned if (drift := sight.drift(memory.last)) is not None]
    nearest = int(np.argmin(drifts)) if drifts else memory.quarters
    cost = _TURNED_IN_PLACE if drifts and drifts[nearest] < _STILL_CAMERA else _TURNED
    return [0.0 if quarters == nearest else cost for quarters in range(len(turned))]


def _without_overruled(scores: Scores, history: History, memory: Memory) -> Scores:
    scores = scores.copy()
    for cell, piece in enumerate(history.pieces):
        if piece and piece.named_by_hand:
            scores[cell, 1:] = scores[cell, 1:].max()
    for cell, occupied in memory.overruled.items():
        if (scores[cell].argmax() != EMPTY) != occupied:
            scores[cell] = 0
    return scores


def _origins(history: History, memory: Memory, photo: bool) -> Iterator[Origin]:
    """The present position first, then every other one that play may have gone on from."""
    referee, grid = history.referee, history.game.grid
    contents = len(grid.contents)
    here = Origin(Start.HERE, referee, _known(history.moments[-1], contents))
    yield here
    yield from _take_backs(history, photo)

    for cell, piece in enumerate(history.pieces):
        if piece and (presence := piece.presence) < _GLIMPSED:
            cost = max(presence - _NEVER_THERE_CREDIT, _LEAST_NEVER_THERE)
            without = _altered(here, {cell: EMPTY})
            if not _is_mid_move(referee, without.referee.board):
                yield replace(without, start=Start.NEVER_THERE, cost=cost)
    if memory.standing:
        steps = range(_MOVES_OVER_A_FAULT, here.steps.stop)
        yield replace(
            _altered(here, memory.standing.wrong), start=Start.OVER_THE_FAULT, steps=steps
        )
    if pieces := grid.size - referee.board.count(EMPTY):
        fresh = referee.begin(history.game, history.settings, grid.empty_board, history.now.clock)
        # In video the empty board is seen, and pieces pushed about in clearing are no opening.
        moves = min(_MOVES_INTO_A_NEW_GAME if photo else 1, pieces - 1)
        cost = _AFTER_THE_END if referee.over else _ABANDONED_GAME
        known = scores_of((None,) * grid.size, contents)
        yield Origin(Start.NEW_GAME, fresh, known, cost, steps=range(moves + 1))


def _take_backs(history: History, photo: bool) -> Iterator[Origin]:
    contents, over = len(history.game.grid.contents), history.referee.over
    steps = range(1)
    if over:
        # Lifting the winning piece is also how clearing up begins. In video, that is a take-back
        # only once the piece is played again.
        steps = range(2) if photo else range(1, 2)
    later, count = history.moments[-1], 0
    for back, moment in enumerate(reversed(history.moments)):
        if moment.pieces != later.pieces:
            cost = _AFTER_THE_END if over else _TAKE_BACK + count * _EACH_FURTHER_TAKE_BACK
            known = _known(moment, contents)
            if not _is_mid_move(history.referee, moment.referee.board):
                yield Origin(Start.TAKEN_BACK, moment.referee, known, cost, back, steps)
            later, count = moment, count + 1
            if over or count == _MOST_TAKE_BACKS:
                return


def _is_mid_move(referee: Referee, board: Board) -> bool:
    return isinstance(referee, LiftsPieces) and referee.is_mid_move(board)


def _known(moment: Moment, contents: int) -> Scores:
    """The evidence on a moment's pieces, with nothing likelier than the board as accepted."""
    scores = scores_of(moment.pieces, contents)
    accepted = scores[np.arange(len(scores)), moment.referee.board]
    return np.minimum(scores - np.maximum(accepted, RULED_OUT / 2)[:, None], 0)


def _altered(origin: Origin, changes: dict[int, int]) -> Origin:
    known, contents = origin.known.copy(), origin.known.shape[1]
    for cell, content in changes.items():
        known[cell] = only((EMPTY,), contents) if content == EMPTY else any_piece(contents)
    board = tuple(changes.get(cell, held) for cell, held in enumerate(origin.referee.board))
    return replace(origin, referee=origin.referee.with_board(board), known=known)


def _is_being_cleared(story: Story, board: Board) -> bool:
    """Whether the "opening" of a new game is only what is left of the old one."""
    left = [cell for cell, content in enumerate(story.board) if content != EMPTY]
    return (
        story.origin.start is Start.NEW_GAME
        and bool(left)
        and all(story.board[cell] == board[cell] for cell in left)
    )

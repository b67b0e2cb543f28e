"""The illegal change that best explains a view, weighed in nats against legal play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.referee.legal import Start, Story
from foureyes.referee.protocol import Fault, Scores

# The costs are set so that each fault is flagged from one view in which its cells are read at
# 0.99, while one attribute of one piece, misread at 0.999, raises no alarm.
_ANY_FAULT = 2.0
_REMOVED = 1.8
_ADDED = 2.2
_REPLACED = 4.0
# A piece that is missing from its own cell explains itself elsewhere.
_MOVED_IN = 1.2
_SWAPPED_IN = 2.5
# The most that a fault pays for the cells that one movement changed. It is more than a legal move
# costs together with one tile that is surely misread.
_ONE_ACT = 8.0
# When legal play puts pieces on the same cells, only a piece's identity is in dispute, and that
# is what cameras get wrong.
_DISPUTED_IDENTITY = 2.0
# Several small doubts can add up to rule out every legal reading, though none of them is a fault.
_CLEARLY_NAMED = 2.3
# A fault seldom comes in the same view as a good move, and a misreading as often as ever.
_BESIDE_A_MOVE = 1.0
# A fault that has been announced stands until it is seen to be put right.
_STILL_WRONG = -0.7
# A finished game is cleared away in any order.
_CLEARED_AWAY = 0.2
# The misfit from which a piece may be missing from its cell.
_SUSPECT = 1.5
# One piece out of place is a fault. Two, by the same offset, are a grid found in the wrong place.
_PIECES_TO_TELL_A_SLIP = 2
_SLIP = _ANY_FAULT + _REMOVED + _MOVED_IN + 0.2


@dataclass(frozen=True, eq=False)
class Breach:
    """A board that no legal play leads to."""

    quarters: int
    board: Board
    fault: Fault | None
    """None for a turn that is half done."""
    total: float

    @property
    def wrong(self) -> dict[int, int]:
        """What stands on each cell of the fault."""
        return {cell: self.board[cell] for cell in self.fault.cells} if self.fault else {}


def best_breach(
    unchanged: Sequence[Story], legal: Story, standing: Mapping[int, int], noise: float
) -> Breach | None:
    """The illegal change that explains the view better than `legal` does, if one does.

    `unchanged` has the story that nothing happened, for each turn of the board. `standing` is
    `wrong` of the fault already announced. `noise` is how far the reader has lately been wrong.
    """
    if not standing and legal.total <= _ANY_FAULT + _CLEARED_AWAY:
        return None
    total, board, story = min(
        ((*_changed(story, standing, noise), story) for story in unchanged),
        key=lambda weighed: weighed[0],
    )
    if board == (legal.board if legal.steps else story.referee.board):
        # Nobody gives a game up to lay out what is also its next move, half done.
        abandons = legal.steps and legal.origin.start is Start.NEW_GAME and not story.referee.over
        if not abandons or story.referee.fault(board):
            return None
    as_one_act = _as_one_act(story, board, noise)
    if min(total, as_one_act) >= legal.total:
        return None
    same_cells = _occupied(board) == _occupied(legal.board)
    # Or else a misread piece, once flagged, would hold up every move that is made after it.
    if same_cells and legal.origin.start is Start.OVER_THE_FAULT:
        return None
    fault = story.referee.fault(board)
    if fault and fault.one_act:
        total = min(total, as_one_act)
    # Legal play pays for two old pieces that are read alike, and no fault elsewhere explains them.
    untouched = np.equal(board, story.referee.board)
    untouched[list(fault.cells if fault else ())] = False
    total += float((story.misfits + story.fits)[untouched].sum())
    if not standing or Breach(story.quarters, board, fault, total).wrong != standing:
        total += _ANY_FAULT + (fault.cost if fault else 0)
        if fault and fault.by_name and _least_clear(story.seen, fault.cells) < _CLEARLY_NAMED:
            return None
        if legal.steps and same_cells:
            total += _DISPUTED_IDENTITY + noise
        elif fault and any(step.arrives not in (None, *fault.cells) for step in legal.steps):
            total += _BESIDE_A_MOVE
    return Breach(story.quarters, board, fault, total) if total < legal.total else None


def grid_slipped(grid: Grid, unchanged: Sequence[Story], breach: Breach) -> bool:
    """Whether the view is better explained by a grid that was found one cell off."""
    board = np.reshape(unchanged[0].referee.board, (grid.rows, grid.columns))
    contents = len(grid.contents)
    for story in unchanged:
        known = story.known.reshape(*board.shape, contents)
        seen = story.seen.reshape(known.shape)
        for down, across in np.ndindex(3, 3):
            ours = np.s_[_overlap(down - 1), _overlap(across - 1)]
            theirs = np.s_[_overlap(1 - down), _overlap(1 - across)]
            if down == across == 1 or np.count_nonzero(board[ours]) < _PIECES_TO_TELL_A_SLIP:
                continue
            misfits = -(known[ours] + seen[theirs]).max(axis=-1)
            misfits = np.where(board[ours] == EMPTY, np.minimum(misfits, _ADDED), misfits)
            if story.cost + _SLIP + misfits.sum() < breach.total:
                return True
    return False


def _overlap(offset: int) -> slice:
    return slice(max(offset, 0), min(offset, 0) or None)


def _changed(story: Story, standing: Mapping[int, int], noise: float) -> tuple[float, Board]:
    """The likeliest board if any cell may have changed, and its cost and misfit together."""
    board = np.array(story.referee.board)
    changed = story.fits < -_SUSPECT
    # The first pass finds which pieces are really missing, and the second where they went.
    for _ in range(2):
        missing = board[changed & (board != EMPTY)]
        scores = story.seen - _change_costs(story, board, missing, standing, noise)
        changed = scores.max(axis=1) > story.fits
    total = story.cost - np.maximum(scores.max(axis=1), story.fits).sum()
    return float(total), tuple(np.where(changed, scores.argmax(axis=1), board).tolist())


def _least_clear(seen: Scores, cells: Sequence[int]) -> float:
    """The smallest lead that the likeliest piece on one of these cells has over the next."""
    best = np.sort(seen[list(cells), 1:], axis=1)
    return float((best[:, -1] - best[:, -2]).min())


def _as_one_act(story: Story, board: Board, noise: float) -> float:
    before = story.referee.board
    added = max(0, before.count(EMPTY) - board.count(EMPTY))
    misfit = -story.fits[np.equal(board, before)].sum()
    return story.cost + _ONE_ACT + noise + _ADDED * added + float(misfit)


def _change_costs(
    story: Story,
    board: NDArray[np.int64],
    missing: NDArray[np.int64],
    standing: Mapping[int, int],
    noise: float,
) -> Scores:
    empty = (board == EMPTY)[:, None]
    costs = np.where(empty, _ADDED, np.full(story.seen.shape, _REPLACED + noise))
    costs[:, missing] = np.where(empty, _MOVED_IN, _SWAPPED_IN + noise / 2)
    costs[:, EMPTY] = _CLEARED_AWAY if story.referee.over else _REMOVED + noise / 2
    costs[list(standing), list(standing.values())] = _STILL_WRONG
    costs[np.arange(len(board)), board] = np.inf
    return costs


def _occupied(board: Board) -> list[bool]:
    return [content != EMPTY for content in board]

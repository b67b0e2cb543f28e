"""What hands can do to a board, whatever the rules say: add, lift, move and exchange pieces.

A layout has the number of the piece on each cell, and 0 for none. `gains[piece, cell]` is what a
view gains, in nats, if that piece and not the present one stands on the cell. Its row 0 is for no
piece, and its last row for a piece that is new to the board.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.grid import Grid

Floats = NDArray[np.float64]

# In nats: the prior cost of each kind of edit, before its cells are chosen. These are judgements
# about people. Most visits add or move a piece, fewer take one away, and an exchange is rare.
_ADD, _MOVE, _LIFT, _EXCHANGE = 1.5, 1.5, 2.0, 4.0
# In nats: an edit that loses more than this by itself is not tried.
_HOPELESS = 9.0
# Bounds the time for a board on which everything has changed.
_MOST_EDITS = 200


@dataclass(frozen=True)
class Edit:
    """One movement of a hand, or several on different cells."""

    changes: tuple[tuple[int, int], ...] = ()
    """Each cell, with the piece that it holds afterwards."""
    log_prior: float = 0.0
    gain: float = 0.0
    count: int = 0
    """How many movements."""

    @property
    def score(self) -> float:
        return self.log_prior + self.gain

    def applied(self, layout: Sequence[int]) -> tuple[int, ...]:
        edited = list(layout)
        for cell, piece in self.changes:
            edited[cell] = piece
        return tuple(edited)


def likeliest_edits(grid: Grid, layout: Sequence[int], gains: Floats, most: int) -> list[Edit]:
    """The best combinations of edits, the best first. The empty one is always among them."""
    singles = _on_a_tray(grid, layout, gains) if grid.upright else _on_a_board(grid, layout, gains)
    hopeful = sorted((e for e in singles if e.score > -_HOPELESS), key=lambda edit: -edit.score)
    # Each is a score, a bit for every cell or column that is in use, and the single edits.
    found: list[tuple[float, int, tuple[Edit, ...]]] = [(0.0, 0, ())]
    for edit in hopeful[:_MOST_EDITS]:
        places = {cell % grid.columns if grid.upright else cell for cell, _ in edit.changes}
        bits, gain = sum(1 << place for place in places), edit.score
        # Edits may have come in any order, so each further one costs less than the one before.
        found += [
            (score + gain + math.log(len(edits) + 1), used | bits, (*edits, edit))
            for score, used, edits in found
            if not used & bits
        ]
        found = sorted(found, key=lambda each: -each[0])[:most]
    combined = [_combined(edits) for _, _, edits in found]
    return combined if any(not edit.count for edit in combined) else [*combined, Edit()]


def _combined(edits: Sequence[Edit]) -> Edit:
    return Edit(
        tuple(change for edit in edits for change in edit.changes),
        sum(edit.log_prior for edit in edits) + math.lgamma(len(edits) + 1),
        sum(edit.gain for edit in edits),
        sum(edit.count for edit in edits),
    )


def _on_a_board(grid: Grid, layout: Sequence[int], gains: Floats) -> Iterator[Edit]:
    pieces, new = np.array(layout), len(gains) - 1
    filled = np.flatnonzero(pieces)
    which, where = math.log(max(len(filled), 1)), math.log(max(grid.size - len(filled), 1))
    # A piece that comes to a filled cell has lifted the one that stood there.
    displacing = (_LIFT + which) * (pieces > 0)
    lifting, arriving = gains[0, filled], gains[pieces[filled]]

    costs = _ADD + where + displacing
    for cell in np.flatnonzero(gains[new] - costs > -_HOPELESS).tolist():
        yield Edit(((cell, new),), -costs[cell], gains[new, cell], 1)
    for cell in filled[lifting - _LIFT - which > -_HOPELESS].tolist():
        yield Edit(((cell, 0),), -_LIFT - which, gains[0, cell], 1)

    costs = _MOVE + which + _distance_costs(grid.rows, grid.columns)[filled] + displacing
    moving = lifting[:, None] + arriving
    for index, cell in _best_pairs(moving - costs):
        origin = int(filled[index])
        changes = (origin, 0), (cell, layout[origin])
        yield Edit(changes, -costs[index, cell], moving[index, cell], 1)

    cost, crossing = _EXCHANGE + 2 * which, arriving[:, filled] + arriving[:, filled].T
    for first, second in _best_pairs(crossing - cost):
        if first < second:
            one, other = int(filled[first]), int(filled[second])
            changes = (one, layout[other]), (other, layout[one])
            yield Edit(changes, -cost, crossing[first, second], 1)


def _best_pairs(scores: Floats) -> list[list[int]]:
    pairs = np.argwhere(scores > -_HOPELESS)
    return pairs[np.argsort(-scores[scores > -_HOPELESS])[: _MOST_EDITS // 2]].tolist()


@cache
def _distance_costs(rows: int, columns: int) -> Floats:
    """Shape (cells, cells), in nats: the chance of a move falls as the square of its length."""
    points = np.indices((rows, columns)).reshape(2, -1).T
    squared = ((points[:, None] - points) ** 2).sum(axis=2).astype(float)
    np.fill_diagonal(squared, np.inf)
    return np.log(squared * (1 / squared).sum(axis=1, keepdims=True))


def _on_a_tray(grid: Grid, layout: Sequence[int], gains: Floats) -> Iterator[Edit]:
    """Tiles rest on one another, so an edit is of whole columns. Each may end with new tiles."""
    tray, which = _Tray(grid, layout, gains), math.log(grid.columns)
    for column, stack in enumerate(tray.stacks):
        yield from tray.refilled(column, stack, 0.0, 0)
        # The top tiles, or all of them, are lifted together. Any other lets those above it fall.
        rests = {stack[:level] for level in range(len(stack))}
        rests |= {stack[:level] + stack[level + 1 :] for level in range(len(stack))}
        for rest in rests:
            yield from tray.refilled(column, rest, _LIFT + which + math.log(len(rests)), 1)
    for one, other in combinations(range(grid.columns), 2):
        for first, second in tray.exchanges(one, other):
            cost = _MOVE + 2 * which + _LIFT * (len(first + second) < tray.count(one, other))
            halves = tray.refilled(one, first, cost, 1), tray.refilled(other, second, 0.0, 0, 0)
            best = [max(half, key=lambda edit: edit.score) for half in halves]
            yield _combined(best)


class _Tray:
    def __init__(self, grid: Grid, layout: Sequence[int], gains: Floats) -> None:
        self._cells = [
            range(grid.size - grid.columns + c, -1, -grid.columns) for c in range(grid.columns)
        ]
        self._layout, self._gains, self._new = layout, gains.tolist(), len(gains) - 1
        self._drop = _ADD + math.log(grid.columns)
        self.stacks = [tuple(filter(None, (layout[c] for c in cells))) for cells in self._cells]
        """Each column's tiles, from the bottom up."""

    def count(self, *columns: int) -> int:
        return sum(len(self.stacks[column]) for column in columns)

    def exchanges(self, one: int, other: int) -> set[tuple[tuple[int, ...], tuple[int, ...]]]:
        """Two columns in each other's places. Either may still be in the hand."""
        first, second = self.stacks[one], self.stacks[other]
        ways = {(second, first), (second, ()), ((), first)}
        return {way for way in ways if any(way)}

    def refilled(
        self, column: int, stack: tuple[int, ...], cost: float, count: int, fewest: int = 1
    ) -> Iterator[Edit]:
        """A column with these tiles, and then with each number of new ones on top."""
        cells = self._cells[column]
        for added in range(len(cells) - len(stack) + 1):
            if count + added >= fewest:
                pieces = (*stack, *[self._new] * added, *[0] * len(cells))
                changes = tuple(
                    (c, p) for c, p in zip(cells, pieces, strict=False) if p != self._layout[c]
                )
                gain = sum(self._gains[piece][cell] for cell, piece in changes)
                yield Edit(changes, -cost - added * self._drop, gain, count + added)

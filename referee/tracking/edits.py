"""What hands can do to a board, whatever the rules say: add, lift, move and exchange pieces.

A layout has the number of the piece on each cell, and 0 for none. `gains[piece, cell]` is what a
view gains, in nats, if that piece and not the present one stands on the cell. Its row 0 is for no
piece, and its last row for a piece that is new to the board.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, zip_longest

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
        yield Edit(((cell, new),), -costs[cell], gains[new, cell], 1 + bool(layout[cell]))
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
    """Shape (cells, cells), in nats: the chance of a move falls with its length."""
    points = np.indices((rows, columns)).reshape(2, -1).T
    lengths = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(lengths, np.inf)
    return np.log(lengths * (1 / lengths).sum(axis=1, keepdims=True))


def _on_a_tray(grid: Grid, layout: Sequence[int], gains: Floats) -> Iterator[Edit]:
    """Tiles rest on one another, so an edit is of whole columns. Each may end with new tiles."""
    cells = np.arange(grid.size).reshape(grid.rows, -1)[::-1].T
    stacks = [tuple(filter(None, column)) for column in np.array(layout)[cells].tolist()]
    which, new, places = math.log(grid.columns), len(gains) - 1, cells.tolist()
    # Shape (pieces, columns, levels), and then (columns, levels + 1): sums from a level upwards.
    by_level = gains[:, cells]
    added, emptied = (
        np.pad(row[:, ::-1].cumsum(axis=1)[:, ::-1], [(0, 0), (0, 1)])
        for row in (by_level[new] - _ADD - which, by_level[0])
    )
    table, tops, ends = by_level.tolist(), added.tolist(), (emptied - added).tolist()

    def refills(column: int, stack: tuple[int, ...]) -> list[float]:
        """The score of a column with these tiles, and with each number of new ones on top."""
        own = sum(table[piece][column][level] for level, piece in enumerate(stack))
        return [own + tops[column][len(stack)] + end for end in ends[column][len(stack) :]]

    def edit(cost: float, count: int, *columns: tuple[int, tuple[int, ...], int]) -> Edit:
        changes = tuple(
            (cell, piece)
            for column, stack, more in columns
            for cell, piece in zip_longest(places[column], (*stack, *[new] * more), fillvalue=0)
            if piece != layout[cell]
        )
        more = sum(more for _, _, more in columns)
        gain = sum(gains.item(piece, cell) for cell, piece in changes)
        return Edit(changes, -cost - more * (_ADD + which), gain, count + more)

    for column, stack in enumerate(stacks):
        # The top tiles, or all of them, are lifted together. Any other lets those above it fall.
        rests = {stack[:level] for level in range(len(stack))}
        rests |= {stack[:level] + stack[level + 1 :] for level in range(len(stack))}
        for rest in (stack, *sorted(rests)):
            lifts = int(rest != stack)
            cost = _LIFT + which + math.log(len(rests)) if lifts else 0.0
            for more, score in enumerate(refills(column, rest)):
                if lifts + more and score - cost > -_HOPELESS:
                    yield edit(cost, lifts, (column, rest, more))

    # A tile is taken out, and another put in its place.
    filled = np.flatnonzero(layout)
    cost = _LIFT + _ADD + math.log(max(len(filled), 1))
    for cell in filled[gains[new, filled] - cost > -_HOPELESS].tolist():
        yield Edit(((cell, new),), -cost, gains[new, cell], 2)

    # Two columns change places, and either may still be in the hand.
    scores = {(c, stack): refills(c, stack) for c in range(grid.columns) for stack in {*stacks, ()}}
    for one, other in combinations(range(grid.columns), 2):
        first, second = stacks[one], stacks[other]
        for way in sorted({(second, first), (second, ()), ((), first)} - {((), ())}):
            cost = _MOVE + 2 * which + _LIFT * (way != (second, first))
            halves = [(column, stack) for column, stack in zip((one, other), way, strict=True)]
            if sum(max(scores[half]) for half in halves) - cost > -_HOPELESS:
                yield edit(cost, 1, *((*half, int(np.argmax(scores[half]))) for half in halves))

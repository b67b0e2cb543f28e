"""Remembers how each cell looked, and reads a view by what has changed since.

A reader that judges one picture makes the same mistake in every frame: a backing passes for a disc,
and glare for a counter. Both were already there before the move, so comparing cancels them.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from foureyes.calibration.pose import Points
from foureyes.engine.grid import EMPTY
from foureyes.engine.reading import Reading
from foureyes.vision.following import spread
from foureyes.vision.following.likeness import SETTLED, like_the_others, sides
from foureyes.vision.reading.cells import sigmoid
from foureyes.vision.reading.changes import Looks, compare, unchanged
from foureyes.vision.reading.networks import Change

# In log-odds, as is the next: the most that one picture says by itself. Its errors are
# confident ones, and the change reader must be able to overrule them.
_ONE_PICTURE = 2.5
# As sure as any reading is.
_SUREST = 7.6
# From this chance on, a cell is taken not to have changed.
_STEADY = 0.85
# Of an unchanged cell, the still reader's second thoughts are mostly noise. Its earlier opinions
# keep this share of the say.
_HABIT = 0.75
# Two looks at the same content have half a say each. After a change, the earlier has this many
# halves, since the game has gone on from it.
_HINDSIGHT = 3
# How often what the change reader takes for another piece is a piece that came or went. In one
# crop, a plain wall behind a tray is a white disc.
_MISTAKEN = 0.5


@dataclass(frozen=True, eq=False)
class Memory:
    """Each array has a row for each cell."""

    looks: Looks
    """From when the cell's content was last settled, or surely had not changed."""
    odds: Points
    """The log-odds of a piece in those looks, as far as they count in a later view."""
    empty_looks: Looks
    """From when it was last empty, if it has been."""
    was_empty: Points
    arrived: Points
    """Whether its piece was seen to arrive."""
    plain: Points
    """The side of its piece, if the still reader has plainly seen that. Otherwise an empty text."""

    @classmethod
    def first(cls, looks: Looks, reading: Reading) -> "Memory":
        never = np.zeros(len(looks), bool)
        return cls(looks, _half_odds(reading), looks, never, never, np.full(len(looks), ""))

    def turned(self, order: list[int], quarters: int) -> "Memory":
        """In another order of cells, after that many quarter turns of the board."""
        arrays = (getattr(self, field.name)[order] for field in fields(self))
        return Memory(*(np.rot90(a, quarters, (1, 2)) if a.ndim > 1 else a for a in arrays))

    def read(
        self, looks: Looks, reading: Reading, covered: Points
    ) -> tuple[Reading, Points, "Memory"]:
        """The reading in the light of the past, each cell's `spread.strays`, and the new memory.

        `covered` marks the cells by a hand, whose looks are not kept.
        """
        changes = compare(self.looks, looks)
        still = (half := _half_odds(reading)).clip(-_ONE_PICTURE, _ONE_PICTURE)
        plain = np.where((half > _ONE_PICTURE) & ~covered, sides(reading), self.plain)
        hidden, steady = changes[:, Change.HIDDEN], unchanged(changes)
        clear = ~covered & (hidden < 0.5) & (reading.visibility > 0.5)
        grid, held = reading.grid, self.was_empty & (self.odds > 0)
        since_empty = compare(self.empty_looks[held], looks[held])

        def odds_given(changing: Points) -> Points:
            odds = _odds_after(changes, self.odds, changing)
            # What was taken for a piece by mistake shows against the empty look.
            odds[held] += _odds_after(since_empty, np.array(-_ONE_PICTURE), changing[held])
            return odds * (1 - hidden) + still + (self.odds - still) * steady * _HABIT

        dropping = spread.odds_of_a_drop(grid, self.odds > 0, self.looks, looks)
        filled = odds_given(dropping) > 0
        bare = (self.odds < 0) & (~filled | spread.afloat(grid, filled)) & clear
        crowd = spread.strays(grid, bare, 1 - steady)
        odds = odds_given(dropping * spread.odds_in_a_crowd(crowd))
        # A piece stays, even one that the still reader will never see.
        odds = np.where(self.arrived & (steady > 0.5), np.maximum(odds, 2 * self.odds), odds)
        odds = odds.clip(-_SUREST, _SUREST)
        odds += (2 * half - odds) * _trust(half, plain)
        arrived = (self.arrived | ((self.odds < 0) & (steady < 0.5) & clear)) & (odds > SETTLED)
        odds += like_the_others(looks, reading, odds * clear, arrived)
        odds = odds.clip(-_SUREST, _SUREST)
        clear &= ~spread.afloat(grid, odds > 0)
        # A likely drop is built on at once, or the next one would seem to float. It can be undone.
        settled = clear & ((np.abs(odds) > SETTLED) | (odds > 0) & (np.log(dropping) > SETTLED))
        differs = (odds * self.odds < 0) | (odds > 0) & (steady < 1 - _STEADY)
        same = clear & (steady > _STEADY)
        memory = replace(self, plain=plain)._after(looks, odds, still, same, settled & differs)
        return _with_occupancy(reading, sigmoid(odds)), crowd, memory

    def _after(
        self, looks: Looks, odds: Points, still: Points, same: Points, renewed: Points
    ) -> "Memory":
        """The `same` cells are surely as they were, and the `renewed` are settled anew."""
        # A cell that is empty again takes its old look, since a passer-by may be in the new one.
        restored = renewed & (odds < 0) & self.was_empty
        kept = _either(restored, self.empty_looks, _either(same | renewed, looks, self.looks))
        empty = (same | renewed) & (odds < -SETTLED)
        # Another look at the same content is no further evidence, but may be a better one.
        pooled = self.odds + (still - self.odds) * (1 - _HABIT) * (same & ~self.arrived)
        return Memory(
            kept,
            np.where(renewed, odds / 2, pooled),
            _either(empty, kept, self.empty_looks),
            self.was_empty | empty,
            np.where(renewed | empty, (odds > 0) & ~same, self.arrived),
            np.where(empty, "", self.plain),
        )


def _either(chosen: Points, looks: Looks, others: Looks) -> Looks:
    return np.where(chosen[:, None, None, None], looks, others)


def _half_odds(reading: Reading) -> Points:
    """Half of a reading's log-odds of a piece, since the look that is remembered has the rest."""
    empty = reading.probabilities[:, EMPTY].clip(1e-9, 1 - 1e-9)
    return np.log((1 - empty) / empty).clip(-_SUREST, _SUREST) / 2


def _trust(odds: Points, plain: Points) -> Points:
    """From 0 to 1: how far the still reader's surest verdicts stand, whatever is remembered.

    It may be blind to a kind of piece. So its word for an empty cell counts only if it plainly saw
    the piece there, or sees two sides. It then errs less than a memory that was misled.
    """
    sighted = (odds > 0) | (plain != "") | (len(set(plain) - {""}) >= 2)
    return np.interp(np.abs(odds), (_ONE_PICTURE, _SUREST / 2), (0, 1)) * sighted


def _odds_after(changes: Points, before: Points, changing: Points) -> Points:
    """The log-odds of a piece, from those `before`. `changing` has the prior odds of a change."""
    _, filled, emptied, _, other, _ = (changes + 1e-6).T
    # Whether an unchanged cell is empty is for the still readers, which see the whole board.
    same, either = (unchanged(changes) + 1e-6) / changing, other * _MISTAKEN
    was_held, was_empty = sigmoid(_HINDSIGHT * before), sigmoid(-_HINDSIGHT * before)
    held = sigmoid(before) * same + was_held * other + was_empty * (filled + either)
    return np.log(held / (sigmoid(-before) * same + was_held * (emptied + either)))


def _with_occupancy(reading: Reading, occupied: Points) -> Reading:
    pieces = reading.probabilities[:, 1:] + 1e-12
    pieces *= (occupied / pieces.sum(axis=1))[:, None]
    return replace(reading, probabilities=np.column_stack([1 - occupied, pieces]))

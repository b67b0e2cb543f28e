"""Remembers how each cell looked, and reads a view by what has changed since.

A reader that judges one picture makes the same mistake in every frame: a backing passes for a disc,
and glare for a counter. Both were already there before the move, so comparing cancels them.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from foureyes.calibration.pose import Points, cell_centres
from foureyes.engine.grid import EMPTY
from foureyes.engine.reading import Reading
from foureyes.vision.following.likeness import like_the_others
from foureyes.vision.reading.cells import sigmoid
from foureyes.vision.reading.changes import Looks, compare, unchanged
from foureyes.vision.reading.networks import Change

# In log-odds, as are the next two: the most that one picture says by itself. Its errors are
# confident ones, and the change reader must be able to overrule them.
_ONE_PICTURE = 2.5
# From here on a content is settled. It is a chance of 95%.
_SETTLED = 3.0
# As sure as any reading is.
_SUREST = 7.6
# From this chance on, a cell is taken not to have changed.
_STEADY = 0.85
# A passer-by spreads over several cells, and a piece does not. These are the odds of a piece's
# coming or going within so many cells of one that has changed, and yet is empty as it was.
_SPREADING, _NEAR = 0.02, 2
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

    @classmethod
    def first(cls, looks: Looks, reading: Reading) -> "Memory":
        never = np.zeros(len(looks), bool)
        return cls(looks, _one_picture(reading), looks, never, never)

    def turned(self, order: list[int], quarters: int) -> "Memory":
        """In another order of cells, after that many quarter turns of the board."""
        arrays = (getattr(self, field.name)[order] for field in fields(self))
        return Memory(*(np.rot90(a, quarters, (1, 2)) if a.ndim > 1 else a for a in arrays))

    def read(self, looks: Looks, reading: Reading, covered: Points) -> tuple[Reading, "Memory"]:
        """The reading in the light of the past, and the new memory.

        `covered` marks the cells by a hand, whose looks are not kept.
        """
        changes, still = compare(self.looks, looks), _one_picture(reading)
        hidden, steady = changes[:, Change.HIDDEN], unchanged(changes)
        clear = ~covered & (hidden < 0.5) & (reading.visibility > 0.5)
        held = self.was_empty & (self.odds > 0)
        since_empty = compare(self.empty_looks[held], looks[held])

        def odds_given(changing: Points) -> Points:
            odds = _odds_after(changes, self.odds, changing)
            # What was taken for a piece by mistake shows against the empty look.
            odds[held] += _odds_after(since_empty, np.full(held.sum(), -_SETTLED), changing[held])
            return odds * (1 - hidden) + still

        odds = odds_given(np.ones(len(looks)))
        bare = (self.odds < 0) & ((odds < 0) | _afloat(reading, odds))
        odds = odds_given(_SPREADING ** _most_near(reading, (1 - steady) * bare * clear))
        arrived = (self.arrived | ((self.odds < 0) & (steady < 0.5) & clear)) & (odds > _SETTLED)
        odds += like_the_others(looks, reading, odds * clear, arrived, _SETTLED) * clear
        odds = odds.clip(-_SUREST, _SUREST)
        memory = self._after(looks, odds, still, steady, clear & ~_afloat(reading, odds))
        return _with_occupancy(reading, sigmoid(odds)), memory

    def _after(
        self, looks: Looks, odds: Points, still: Points, steady: Points, clear: Points
    ) -> "Memory":
        same = clear & (steady > _STEADY)
        renewed = clear & ~same & (np.abs(odds) > _SETTLED) & (odds * self.odds < 0)
        # A cell that is empty again takes its old look, since a passer-by may be in the new one.
        restored = renewed & (odds < 0) & self.was_empty
        kept = _either(restored, self.empty_looks, _either(same | renewed, looks, self.looks))
        empty = (same | renewed) & (odds < -_SETTLED)
        # Another look at the same content is no further evidence, but may be a better one.
        pooled = np.where(same & ~self.arrived, (self.odds + still) / 2, self.odds)
        return Memory(
            kept,
            np.where(renewed, odds / 2, pooled),
            _either(empty, kept, self.empty_looks),
            self.was_empty | empty,
            np.where(renewed | empty, odds > 0, self.arrived),
        )


def _either(chosen: Points, looks: Looks, others: Looks) -> Looks:
    return np.where(chosen[:, None, None, None], looks, others)


def _one_picture(reading: Reading) -> Points:
    """Half of a reading's log-odds of a piece, since the look that is remembered has the rest."""
    empty = reading.probabilities[:, EMPTY].clip(1e-9, 1 - 1e-9)
    return (np.log((1 - empty) / empty) / 2).clip(-_ONE_PICTURE, _ONE_PICTURE)


def _odds_after(changes: Points, before: Points, changing: Points) -> Points:
    """The log-odds of a piece, from those `before`. `changing` has the prior odds of a change."""
    _, filled, emptied, _, other, _ = (changes + 1e-6).T
    # Whether an unchanged cell is empty is for the still readers, which see the whole board.
    same, either = (unchanged(changes) + 1e-6) / changing, other * _MISTAKEN
    was_held, was_empty = sigmoid(before), sigmoid(-before)
    held = was_held * (same + other) + was_empty * (filled + either)
    return np.log(held / (was_held * (emptied + either) + was_empty * same))


def _most_near(reading: Reading, values: Points) -> Points:
    """For each cell, the greatest of the values of the others that lie near it."""
    centres = cell_centres(reading.grid.rows, reading.grid.columns)
    apart = np.abs(centres[:, None] - centres).max(axis=2)
    return (values * ((apart > 0) & (apart <= _NEAR))).max(axis=1)


def _afloat(reading: Reading, odds: Points) -> Points:
    """The cells of a tray that seem to hold a piece over a gap: it falls, or is somebody behind."""
    grid = reading.grid
    upwards = (odds > 0).reshape(grid.rows, grid.columns)[::-1]
    resting = np.minimum.accumulate(upwards)[::-1].ravel()
    return (odds > 0) & ~resting & grid.upright


def _with_occupancy(reading: Reading, occupied: Points) -> Reading:
    pieces = reading.probabilities[:, 1:] + 1e-12
    pieces *= (occupied / pieces.sum(axis=1))[:, None]
    return replace(reading, probabilities=np.column_stack([1 - occupied, pieces]))

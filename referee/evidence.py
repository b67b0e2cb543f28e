"""What all the views so far say about each physical piece, wherever it has been moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.grid import EMPTY
from foureyes.referee.protocol import Scores
from foureyes.referee.sight import Sight

Row = NDArray[np.float64]
"""Shape (contents,). One cell of `Scores`."""

RULED_OUT = -1000.0
# Old evidence is capped, in nats, so that a few good views can still overturn it.
_STRONGEST = 12.0
# A piece whose visibility changes by this much has had something put before it or taken away.
_NEW_OCCLUSION = 0.15
_CONFIRMING = 2


@dataclass(eq=False)
class Piece:
    """One physical piece.

    A camera that stands still repeats its mistakes. So the readings from one viewpoint are
    averaged, and only the averages from different viewpoints add up.
    """

    allowed: Row
    """0 for each content that it can be, `RULED_OUT` for the rest."""
    earlier: Row
    """Summed over past viewpoints. Its `EMPTY` entry is for "there never was a piece"."""
    current: Row
    readings: int = 0
    visibility: float = 0.0
    named_by_hand: bool = False
    surest: float = -np.inf
    """The highest that `presence` has been, on several readings from one viewpoint."""

    @classmethod
    def unseen(cls, allowed: Row) -> "Piece":
        return cls(allowed, np.zeros_like(allowed), np.zeros_like(allowed))

    @classmethod
    def remembered(cls, content: int, contents: int) -> "Piece":
        """A piece from a record, worth one clear view."""
        piece = cls.unseen(any_piece(contents))
        piece.earlier -= _STRONGEST / 2
        piece.earlier[content] = 0
        return piece

    def name_by_hand(self, content: int) -> None:
        self.allowed = only((content,), len(self.allowed))
        self.named_by_hand = True

    @property
    def scores(self) -> Row:
        return self.earlier + self.current + self.allowed

    @property
    def presence(self) -> float:
        """The log-odds that it was ever really there."""
        total = self.earlier + self.current
        seen = float(total[1:].max() - total[EMPTY])
        # A piece that has been clear in view after view was there, however it has looked since.
        return _STRONGEST if self.named_by_hand else max(seen, self.surest)

    def observe(self, scores: Row, visibility: float, *, new_viewpoint: bool) -> None:
        if new_viewpoint or abs(visibility - self.visibility) > _NEW_OCCLUSION:
            total = self.earlier + self.current
            self.earlier = np.maximum(total - total.max(), -_STRONGEST)
            self.readings, self.visibility = 0, visibility
        self.readings += 1
        self.current = self.current + (scores - self.current) / self.readings
        if self.readings >= _CONFIRMING:
            self.surest = self.presence


Pieces = tuple[Piece | None, ...]
"""The piece on each cell of a board."""


@lru_cache(maxsize=1024)
def only(allowed: tuple[int, ...], contents: int) -> Row:
    """The row that allows just these contents. It is shared, and so read-only."""
    row = np.full(contents, RULED_OUT)
    row[list(allowed)] = 0
    row.flags.writeable = False
    return row


def any_piece(contents: int) -> Row:
    return only(tuple(range(1, contents)), contents)


def scores_of(pieces: Pieces, contents: int) -> Scores:
    empty = only((EMPTY,), contents)
    scores = np.array([empty if piece is None else piece.scores for piece in pieces])
    return scores - scores.max(axis=1, keepdims=True)


def observe(pieces: Pieces, sight: Sight, *, new_viewpoint: bool) -> None:
    for piece, scores, visibility in zip(pieces, sight.scores, sight.visibility, strict=True):
        if piece:
            piece.observe(scores, visibility, new_viewpoint=new_viewpoint)


def chances(scores: Scores) -> NDArray[np.float64]:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def chance_alike(scores: Scores, cells: Sequence[int], groups: NDArray[np.bool_]) -> float:
    """The chance that the pieces on `cells` all belong to some one group.

    `groups` has shape (groups, contents): a row for "tall", for "red", for "number 3".
    """
    each = (chances(scores[list(cells)]) @ groups.T).prod(axis=0)
    return float(1 - (1 - each).prod())

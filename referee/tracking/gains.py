"""What one view would add to one hypothesis, for whatever may now stand on each cell."""

from functools import cached_property

import numpy as np

from foureyes.referee.priors import ANOTHER_MOVE
from foureyes.referee.protocol import Floats
from foureyes.referee.tracking.history import Layout
from foureyes.referee.tracking.hypothesis import Hypothesis
from foureyes.referee.tracking.likelihood import Evidence, has_gone, log_sigmoid


class Gains:
    """In nats. A piece with a higher number than any of the hypothesis's is a new one."""

    def __init__(self, held: Hypothesis, evidence: Evidence, spell: int) -> None:
        self._held, self._evidence, self.new = held, evidence, len(held.log_likelihoods)
        self._cells, self._physical = np.arange(len(held.physical)), np.array(held.physical)
        fits = np.log(held.appearance @ evidence.likelihoods.T)
        # A mistake that the last view made too is not held against the history again.
        stay = fits[self._physical, self._cells] - evidence.repeats * held.misfit
        # If it is not made again, the two views count alike: the newer does not wipe out the older.
        stay = np.minimum(stay, stay / (1 + evidence.repeats))
        stay[evidence.covered] = 0
        self._by_piece = np.vstack([fits, log_sigmoid(evidence.presence)]) + evidence.change - stay
        """A row for each piece and a last for any new one, over what stood on each cell."""
        # Glare and passers-by come and go, so the going of what has only just come is no news.
        brief = [bool(came.time and came.time.spell == spell - 1) for came in held.arrivals]
        self._by_piece[0] -= np.maximum(evidence.change, 0) * brief
        # A spare that has gone, with no piece to show for it, may stand where none would show.
        # One that went earlier counts only if a hand has been seen to come since.
        gone = max(has_gone(evidence.taken), has_gone(held.expected) * (evidence.side is not None))
        self._concealed = gone * evidence.concealed * (self._physical == 0)
        self._by_piece[-1] += self._concealed
        self._by_piece[self._physical, self._cells] = 0
        self._unchanged = float(stay.sum())
        self._astray = self._physical != held.history.layout
        self.anything = np.ones(evidence.scores.shape[1])

    def is_new(self, piece: int) -> bool:
        return piece >= self.new

    def anonymous(self, layout: Layout) -> Layout:
        """With all new pieces alike."""
        return tuple(piece if piece < self.new else self.new for piece in layout)

    def at(self, piece: int, cell: int) -> float:
        return self._by_piece.item(min(piece, self.new), cell)

    def of(self, layout: Layout) -> float:
        pairs = enumerate(zip(layout, self._held.physical, strict=True))
        changes = [(piece, cell) for cell, (piece, was) in pairs if piece != was]
        gain = sum(self.at(piece, cell) for piece, cell in changes)
        if len(changes) > 1:  # The spare may then be one of the others.
            gain -= sum(self._concealed.item(cell) for piece, cell in changes if self.is_new(piece))
        return self._unchanged + (gain + self._evidence.motion if changes else 0)

    @cached_property
    def table(self) -> Floats:
        """As `edits` takes it. A piece that comes may be one that is missing from the game."""
        held, table = self._held, self._by_piece.copy()
        table[-1] = table[[-1, *(set(held.history.layout) - {*held.physical, 0})]].max(axis=0)
        return table

    def at_best(self, layout: Layout) -> float:
        """As `of`, if each new piece is whichever suits its cell best."""
        new = [cell for cell, piece in enumerate(layout) if piece == self.new]
        return self.of(layout) + sum(self.table.item(-1, c) - self.at(self.new, c) for c in new)

    def hope(self, layout: Layout) -> Floats:
        """Shape (cells,): the most that each could gain by holding something else."""
        pieces, table = np.minimum(layout, self.new), self._by_piece
        other = np.where(pieces == 0, table[-1], np.maximum(table[0], table[-1]))
        # A move can bring back what stands there only if that is not yet part of the game.
        back = (pieces != self._physical) & (self._astray | (self._physical == 0))
        return np.where(back, np.maximum(other, 0), other) - table[pieces, self._cells]

    def most(self, layout: Layout, *, or_same: bool = True) -> float:
        """About the most that can be had from a layout, with each further change paid for."""
        hope, grid = self.hope(layout), self._held.history.setup.game.grid
        if grid.upright:  # One act can change a whole column.
            columns = hope.reshape(grid.rows, -1)
            hope = np.maximum(columns, 0).sum(axis=0) + np.minimum(columns.max(axis=0), 0)
        hope, motion = hope - ANOTHER_MOVE, self._evidence.motion
        more = float(np.maximum(hope, 0).sum() + min(hope.max(), 0))
        more += motion if layout == self._held.physical else max(-motion, 0)
        return self.of(layout) + (max(more, 0) if or_same else more)

    def chances(self, piece: int, cell: int) -> Floats:
        """Shape (contents,): what a piece on a cell looks like."""
        return self._fresh[cell] if self.is_new(piece) else self._held.appearance[piece]

    def known(self, layout: Layout) -> Floats:
        """Shape (cells, contents): what the pieces of a layout are."""
        old = np.less(layout, self.new)
        return np.where(old[:, None], self._held.chances[layout * old], self._fresh)

    @cached_property
    def _fresh(self) -> Floats:
        weights = np.exp(self._evidence.scores - self._evidence.scores[:, 1:].max(axis=1)[:, None])
        weights[:, 0] = 0
        return weights / weights.sum(axis=1, keepdims=True)

"""The board as it physically stands, followed from view to view with no knowledge of the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.engine.observation import Observation
from foureyes.referee.protocol import Floats
from foureyes.referee.tracking.edits import likeliest_edits
from foureyes.referee.tracking.hypothesis import resting
from foureyes.referee.tracking.likelihood import Evidence, camera_moved, log_sigmoid

# In nats: the most that all earlier views can say of whether a cell is filled, and of what its
# piece is. Each is about half of what one clear view says, so a clear view always wins.
_PRESENCE_MEMORY, _IDENTITY_MEMORY = 6.0, 10.0
# In nats: how much likelier the game makes a content that it expects.
_EXPECTED = 3.0
# In nats: the prior cost of a view that names the two sides the other way round.
_RELABELLED = 5.0
# In nats: that of a turn of a board which lies where it lay, to within so many board widths.
_TURNED, _NUDGED = 9.0, 0.2
# In nats: about what an edit costs for each cell that it changes.
_CHANGED_CELL = 4.0
# How many combinations of edits are weighed for one view.
_COMBINATIONS = 12


@dataclass(frozen=True, eq=False)
class StandingBoard:
    """Arrays have shape (cells, contents), as the latest reading orders and names them."""

    grid: Grid
    chances: Floats
    counted: Floats
    """In nats: the most that any look since the cell last changed has said against each content.
    Only what a look says beyond that is news."""

    @classmethod
    def joining(cls, grid: Grid, view: Evidence) -> Self:
        against = _against(view)
        # The reader takes a cell to be filled as often as not.
        prior = np.append(len(grid.contents) - 1, np.ones(len(grid.contents) - 1))
        return cls(grid, _normalised(prior * np.exp(-against)), against)

    @classmethod
    def known(cls, grid: Grid, board: Board) -> Self:
        chances = np.eye(len(grid.contents))[list(board)]
        return cls(grid, chances, np.zeros_like(chances))

    def likeliest(self, expected: Board | None = None) -> Board:
        """Where the views leave a doubt, the content that is `expected` settles it."""
        chances = _bounded(self.chances)
        empty, pieces = chances[:, EMPTY], chances[:, 1:]
        presence = np.log((1 - empty) / empty)
        if expected is not None:
            presence += np.where(expected, _EXPECTED, -_EXPECTED)
            pieces = pieces * np.exp(_EXPECTED * np.eye(chances.shape[1])[list(expected), 1:])
        filled = resting(presence, self.grid.rows, self.grid.upright)
        return tuple(((1 + pieces.argmax(axis=1)) * filled).tolist())

    def after(
        self, seen: Observation, view: Evidence, relabellings: Sequence[tuple[int, ...]] = ()
    ) -> "StandingBoard":
        """After another view, which may name the pieces by any of the `relabellings`."""
        against, ways = _against(view), list(self._ways(seen, view, relabellings))
        renewed = np.maximum(camera_moved(seen), seen.new_reader)
        rough = [way._rough_fit(against) - cost for way, _, cost in ways]
        weighed = [
            (*way._edited(its_view, against, renewed), cost)
            for (way, its_view, cost), fit in zip(ways, rough, strict=True)
            if way is ways[0][0] or fit > max(rough) - 2 * _CHANGED_CELL
        ]
        return max(weighed, key=lambda each: each[1] - each[2])[0]

    def _ways(
        self, seen: Observation, view: Evidence, relabellings: Sequence[tuple[int, ...]]
    ) -> Iterator[tuple["StandingBoard", Evidence, float]]:
        """Each way that the reading may lie on this board, the expected one first, and its cost."""
        turns, same = self.grid.turns(), range(len(self.grid.contents))
        turning = _TURNED * (seen.slipped is not None and seen.slipped < _NUDGED)
        for quarters in range(len(turns)):
            cells = turns[(seen.turned + quarters) % len(turns)]
            for names in (same, *relabellings):
                order = np.ix_(cells, names)
                way = replace(self, chances=self.chances[order], counted=self.counted[order])
                cost = _RELABELLED * (names is not same)
                if quarters:
                    way = replace(way, counted=np.zeros_like(way.counted))
                    yield way, view.afresh(), cost + turning
                else:
                    yield way, view, cost

    def _rough_fit(self, against: Floats) -> float:
        fits = (self.chances * np.exp(-against)).sum(axis=1)
        return float(np.log(fits + np.exp(-_CHANGED_CELL)).sum())

    def _edited(
        self, view: Evidence, against: Floats, renewed: float
    ) -> tuple["StandingBoard", float]:
        """After a view in this order of cells, averaged over the edits; and the log-likelihood."""
        size, prior = self.grid.size, _bounded(self.chances)
        fresh = np.maximum(np.tanh(view.change / 2), renewed) * ~view.covered
        counted = self.counted * (1 - fresh[:, None])
        staying = prior * np.exp(-np.maximum(against - counted, 0))
        stay = np.log(staying.sum(axis=1))

        # Row 0 is no piece, each cell's piece has a row, and the last is any new piece.
        pieces = np.zeros((size + 2, prior.shape[1]))
        pieces[0, EMPTY], pieces[1:-1, 1:], pieces[-1, 1:] = 1, prior[:, 1:], 1
        pieces, likelihoods = _normalised(pieces), np.exp(-against)
        layout = np.arange(1, size + 1) * np.not_equal(self.likeliest(), EMPTY)
        gains = np.log(pieces @ likelihoods.T) + view.change - stay
        gains[layout, np.arange(size)] = 0

        edits = likeliest_edits(self.grid, layout.tolist(), gains, _COMBINATIONS)
        scores = np.array([edit.score + view.of_visits(edit.count) for edit in edits])
        total = float(np.logaddexp.reduce(scores))
        chances, changed = np.zeros_like(prior), np.zeros((size, 1))
        for weight, edit in zip(np.exp(scores - total), edits, strict=True):
            cells, arrived = np.array(edit.changes, int).reshape(-1, 2).T
            chances[cells] += weight * _normalised(pieces[arrived] * likelihoods[cells])
            changed[cells] += weight
        chances += np.maximum(1 - changed, 0) * _normalised(staying)
        counted = changed * against + (1 - changed) * np.maximum(counted, against)
        return replace(self, chances=chances, counted=counted), total + float(stay.sum())


def _against(view: Evidence) -> Floats:
    """Shape (cells, contents), in nats: what a view says against each, 0 at each cell's best."""
    log_likelihoods = view.log_likelihoods - np.log(
        np.exp(view.log_likelihoods).mean(axis=1, keepdims=True)
    )
    there = log_sigmoid(view.presence)[:, None] + log_likelihoods
    scores = np.column_stack([log_sigmoid(-view.presence), there])
    return scores.max(axis=1, keepdims=True) - scores


def _bounded(chances: Floats) -> Floats:
    """With no more certainty than memory allows."""
    least = np.exp(-_PRESENCE_MEMORY)
    empty = chances[:, :1].clip(least, 1 - least)
    # What a cell that is surely empty would hold is unknown.
    pieces = np.where(chances[:, :1] > 1 - least, 1, chances[:, 1:])
    pieces = np.maximum(_normalised(pieces), np.exp(-_IDENTITY_MEMORY))
    return np.hstack([empty, (1 - empty) * _normalised(pieces)])


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=1, keepdims=True)

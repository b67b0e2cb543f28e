"""What an observation says of each cell, in nats. `training.films.fit` fits the weights."""

import cmath
import json
import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from foureyes.engine.grid import EMPTY
from foureyes.engine.observation import Observation
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN
from foureyes.referee.protocol import Floats, Mask

FILE = Path(__file__).with_name("likelihood.json")
_NEVER = -3 * MARGIN
# The visibility from which a piece would show over those in front. Seconds that a hand stays to
# put one down.
_SHOWS, _PLACING = 0.25, 0.2

Weights = dict[str, dict[str, float]]
"""By model, and then by feature."""
Features = dict[str, Floats]


@cache
def fitted() -> Weights:
    return json.loads(FILE.read_bytes())


def total(features: Features, weights: dict[str, float]) -> Floats:
    return sum((weights.get(name, 0.0) * value for name, value in features.items()), np.zeros(()))


def log_sigmoid(odds: Floats) -> Floats:
    return -np.logaddexp(0, -odds)


def presence_features(seen: Observation) -> Features:
    """For the log-odds that each cell holds a piece."""
    empty = seen.reading.probabilities[:, EMPTY].clip(1e-4, 1 - 1e-4)
    odds, hidden = np.log((1 - empty) / empty), 1 - seen.reading.visibility
    there, gone = np.maximum(odds, 0), np.minimum(odds, 0)
    return {
        "there": there,
        "gone": gone,
        "there, hidden": there * hidden,
        "gone, hidden": gone * hidden,
        "by a hand": odds * (seen.covered is not None),
    }


def identity_features(chances: Floats) -> Features:
    """For the nats against each piece, from the reader's chances of shape (cells, contents).

    A curve in straight stretches: the reader never gives more than 6.2 nats against one trait, and
    is far surer than that when it does.
    """
    pieces, occupied = chances[:, 1:] + 1e-12, 1 - chances[:, :1]
    against = np.log(pieces.max(axis=1, keepdims=True) / pieces)
    stretches = pairwise((0, 3, 5, 6, np.inf))
    return {
        f"from {low}": occupied * (np.clip(against, low, high) - low) for low, high in stretches
    }


def trust_features(seen: Observation) -> Features:
    """For the logarithm of the factor on those nats. Dark and tall are judged by comparison."""
    occupied = 1 - seen.reading.probabilities[:, EMPTY]
    return {"alone": 1 / (1 + occupied.sum() - occupied)}


def misread_features(seen: Observation) -> Features:
    """For the log-odds that a piece is read as any other. A hand may hold one in front of it."""
    ones = np.ones(seen.reading.grid.size)
    return {"misread": ones, "misread, by a hand": ones * (seen.covered is not None)}


def spare_features(seen: Observation) -> Features:
    """For the nats against each piece's being on the board, since it seems to stand beside it."""
    if seen.spares is None:
        return {}
    against = -np.log1p(-seen.spares[1:].clip(max=0.999))
    return {f"from {low}": np.clip(against, low, low + 2) - low for low in (0, 2, 4)}


def taken_scores(taken: Floats, weights: dict[str, float]) -> Floats:
    """Log-likelihoods that each piece is the next to be played."""
    return np.log1p(np.exp(weights["taken"]) * taken ** abs(weights["taken, power"]))


def novelty_features(seen: Observation) -> Features:
    """For the share of a reading that is news. A still or swaying camera repeats its mistakes."""
    ones = np.ones(seen.reading.grid.size)
    return {"any": ones, "camera moved": ones * camera_moved(seen)}


def camera_moved(seen: Observation) -> float:
    """From 0 for the last view's viewpoint to 1 for another altogether."""
    return 1.0 if seen.drift is None else math.tanh(4 * seen.drift**2)


def change_features(seen: Observation) -> Features:
    """For the log-odds, beside what the reader says, that each cell's content has changed."""
    features: Features = {}
    in_view, upright = seen.reading.visibility, seen.reading.grid.upright
    if seen.changed is not None:
        colour, detail = np.tanh(6 * seen.changed.T)
        # From another viewpoint every cell changes, and then that says nothing.
        # And half of what a hidden cell shows is the piece before it.
        calm = (1 - np.quantile(detail, 0.6)) ** 4 * (1 + in_view) / 2
        features |= {
            "compared": calm,
            "colour": calm * colour,
            "detail": calm * detail,
            "detail, upright": calm * detail * upright,
            "most detail": calm * detail / (detail.max() + 0.1),
        }
    # A tile falls far from the hand that lets it go.
    if (visit := seen.visit) and not upright:
        features |= {
            "out of reach": visit.hand * np.tanh(visit.nearest),
            "dwelt": visit.hand * (np.sqrt(visit.dwelt / (visit.dwelt.max() + 0.01)) - 0.5),
        }
    return features


def motion_features(seen: Observation) -> Features:
    """For the log-odds that anything at all has changed on the board."""
    visit, lingering = seen.visit, seen.covered is not None
    hand = visit.hand if visit else 0.0
    features = {
        "watched": seen.watched,
        "arm": seen.watched and visit is not None,
        "hand": seen.watched * hand,
        "lingering": lingering,
    }
    return {name: np.array(value, float) for name, value in features.items()}


@dataclass(frozen=True, eq=False)
class Evidence:
    """One observation, weighed. Arrays have a row for each cell, and a column for each piece."""

    presence: Floats
    """Log-odds."""
    log_likelihoods: Floats
    """Log-likelihoods, 0 at each row's best."""
    novelty: Floats
    repeats: Floats
    """The share of the last view's mistake that this one can be expected to make again."""
    change: Floats
    motion: float
    """The log-odds of a first change, beside its cell's own."""
    another: float
    """What is added to the log-odds of each further move: in video, each has its own visit."""
    covered: Mask
    side: float | None
    taken: Floats | None
    """Shape (pieces,): log-likelihoods for the spare that has gone."""
    concealed: Floats
    """How much of the view's word against a new piece is only that the cell is out of sight."""

    @classmethod
    def of(cls, seen: Observation, weights: Weights | None = None) -> "Evidence":
        weights, grid = weights or fitted(), seen.reading.grid
        covered = np.zeros(grid.size, bool) if seen.covered is None else seen.covered
        # Each game has a reader of its own, which errs in its own way.
        identity = weights.get(f"identity, {grid.game}", weights["identity"])
        against = total(identity_features(seen.reading.probabilities), identity)
        against = against * np.exp(total(trust_features(seen), identity))[:, None]
        against = against + total(spare_features(seen), weights["spares"])
        against -= against.min(axis=1, keepdims=True)
        misread = total(misread_features(seen), identity) - np.log(against.shape[1])
        novelty = np.clip(total(novelty_features(seen), weights["novelty"]), 0, 1)
        change = total(change_features(seen), weights["change"]) + np.zeros(grid.size)
        # Where the cell or the viewpoint has changed, the last reading is no guide to this one.
        # A camera that sways in the hand keeps its viewpoint, and its mistakes.
        fresh = np.maximum(np.tanh(change / 2), seen.drift is None)
        repeats = 1 - np.maximum(np.maximum(novelty, fresh), seen.new_reader)
        presence = total(presence_features(seen), weights["presence"]) * ~covered
        taken = None
        if seen.taken is not None:
            taken = taken_scores(seen.taken[1:], weights["other"])
        return cls(
            presence,
            np.logaddexp(-against * ~covered[:, None], misread[:, None]),
            novelty * ~covered,
            np.where(covered, 1, repeats),
            np.where(covered | seen.new_reader | _aloft(seen, presence, change), _NEVER, change),
            # Between two photos, something is likelier to have happened than not.
            ANOTHER_MOVE + 1 + float(total(motion_features(seen), weights["motion"])),
            weights["other"]["another move"] * seen.watched,
            covered,
            seen.visit.side if seen.visit and seen.visit.hand > 0.5 else None,
            taken,
            _concealed(seen, presence, weights) * ~covered,
        )

    def framed(self, turn: tuple[int, ...], relabelling: tuple[int, ...] | None) -> "Evidence":
        """In the game's order of cells, and with its names for the pieces."""
        cells = list(turn)
        log_likelihoods = (
            self.log_likelihoods
            if relabelling is None
            else self.log_likelihoods[:, np.array(relabelling[1:]) - 1]
        )
        return replace(
            self,
            presence=self.presence[cells],
            log_likelihoods=log_likelihoods[cells],
            novelty=self.novelty[cells],
            repeats=self.repeats[cells],
            change=self.change[cells],
            covered=self.covered[cells],
            concealed=self.concealed[cells],
        )

    def of_visits(self, edits: int) -> float:
        """In nats: how well the hands that were seen suit so many changes to the board."""
        return self.motion - ANOTHER_MOVE + self.another / 2 * (edits > 1) if edits else 0.0

    def hiding(self, cells: Mask) -> "Evidence":
        return replace(self, change=np.where(cells, _NEVER, self.change))

    def afresh(self) -> "Evidence":
        """For a board that has been turned, so that no cell can be compared with its past."""
        change = np.where(self.change == _NEVER, _NEVER, 0)
        return replace(self, repeats=self.covered.astype(float), change=change)

    @cached_property
    def scores(self) -> Floats:
        """Shape (cells, contents): log-likelihoods."""
        there = log_sigmoid(self.presence)[:, None] + self.log_likelihoods
        return np.column_stack([log_sigmoid(-self.presence), there])

    @cached_property
    def likelihoods(self) -> Floats:
        return np.exp(self.scores)


def _concealed(seen: Observation, presence: Floats, weights: Weights) -> Floats:
    """As `Evidence.concealed`. In video it is 0 unless fingertips have stayed over the board."""
    hidden, visit = np.clip(1 - seen.reading.visibility / _SHOWS, 0, 1), seen.visit
    pixels = total(change_features(replace(seen, visit=None)), weights["change"])
    placing = visit.hand * math.tanh(visit.dwelt.max() / _PLACING) if visit else 0.0
    against = np.maximum(-presence, 0) + np.maximum(-pixels, 0)
    # Between two photos, the spare's going tells of a move as a hand's visit does in video.
    return hidden * (against * placing if seen.watched else against + ANOTHER_MOVE)


def has_gone(taken: Floats | None) -> float:
    """The chance that some spare has, from log-likelihoods for which."""
    return 0.0 if taken is None else float(np.expm1(taken).sum() / np.exp(taken).sum())


def _aloft(seen: Observation, presence: Floats, change: Floats) -> Mask:
    """The cells to which a tile has just come over a clear gap: it is held there, or falling."""
    grid = seen.reading.grid
    beneath = np.append(presence[grid.columns :], np.zeros(grid.columns))
    return (presence > 0) & (change > 0) & (beneath < -ANOTHER_MOVE) & (grid.upright & seen.watched)


def seat_score(seats: tuple[complex, ...], player: int, side: float, weights: Weights) -> float:
    """How well an arm's direction suits a player, of all. Seats are mean directions so far."""
    arm, keenness, suits = cmath.rect(1, side), weights["other"]["seat"], []
    for seat in seats:
        # A von Mises density, with its usual approximation.
        spread = math.sqrt(1 + math.tau * abs(keenness * seat))
        suits.append(spread * math.exp(keenness * ((seat / arm).real - abs(seat))))
    stray = 1 / (1 + math.exp(-weights["other"]["stray arm"]))
    return math.log(stray + (1 - stray) * suits[player - 1] * len(suits) / sum(suits))


def seated(seats: tuple[complex, ...], player: int, side: float) -> tuple[complex, ...]:
    """The steadier a player's arm has been, the less one stray arm moves their seat."""
    seat = seats[player - 1]
    seat += (cmath.rect(1, side) - seat) * min(0.5, 1 - abs(seat))
    return (*seats[: player - 1], seat, *seats[player:])

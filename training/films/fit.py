"""Fits the referee's likelihood to rendered films: `python -m training.films.fit`.

Films that are missing are rendered, and all are read again once a model has changed.
"""

import argparse
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit, logsumexp

from foureyes.engine.observation import Observation
from foureyes.referee.priors import ANOTHER_MOVE
from foureyes.referee.protocol import Floats, Mask
from foureyes.referee.tracking import likelihood
from foureyes.referee.tracking.likelihood import Evidence, Features, Weights, log_sigmoid
from training.films.archive import StoredFilm, Truth, films_to_fit

# Real tables differ from rendered ones, so no weight may grow on the strength of a few cases.
_SHRINKAGE = 0.05


@dataclass(frozen=True, eq=False)
class Sample:
    seen: Observation
    board: NDArray[np.int64]
    """What stood, in the reading's order, as does `before` at the observation before."""
    before: NDArray[np.int64]
    truth: Truth
    film: StoredFilm

    @property
    def shown(self) -> Mask:
        return np.ones(len(self.board), bool) if self.seen.covered is None else ~self.seen.covered

    @property
    def misplaced(self) -> bool:
        """The grid lies wrong, which the tracker weighs as one bad view and not cell by cell."""
        chances = self.seen.reading.probabilities[np.arange(len(self.board)), self.board]
        return bool((chances[self.shown] < 1e-3).sum() > 2)

    @property
    def in_mid_swap(self) -> bool:
        return bool(self.film.script.beats[self.truth.beat].lifted)

    @property
    def changed(self) -> Floats:
        """Of the cells that are shown."""
        return (self.board != self.before)[self.shown]


def samples_of(film: StoredFilm) -> list[Sample]:
    samples, known = [], None
    for seen, board, truth in film.labelled():
        now = np.array(board)
        before = now if known is None else known[list(seen.reading.grid.turns()[seen.turned])]
        samples.append(Sample(seen, now, before, truth, film))
        known = np.where(samples[-1].shown, now, before)
    return samples


def fit(films: Sequence[list[Sample]]) -> Weights:
    samples = [sample for film in films for sample in film if not sample.misplaced]
    weights: Weights = {"presence": _presence(samples), "change": {}, "motion": {}}
    weights["identity"], weights["other"] = _identity(samples), {}
    for game in sorted({sample.film.game for sample in samples if _has_kinds(sample)}):
        weights[f"identity, {game}"] = _identity([s for s in samples if s.film.game == game])
    weights["spares"] = _waiting(samples)
    weights["novelty"] = _novelty(films, weights)
    weights["other"] |= _taken(films) | _seats(films)
    comparable = list(_comparable(films))
    weights["change"] = _change(comparable)
    weights["motion"], another = _motion(comparable, weights["change"])
    weights["other"] |= another
    return weights


def _minimised(
    loss: Callable[[dict[str, float]], float],
    start: dict[str, float],
    never_positive: Collection[str] = (),
) -> dict[str, float]:
    def shrunk(values: Floats) -> float:
        strayed = values - list(start.values())
        return loss(dict(zip(start, values, strict=True))) + _SHRINKAGE * float(strayed @ strayed)

    bounds = [(None, 0 if name in never_positive else None) for name in start]
    found = minimize(
        shrunk, list(start.values()), method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}
    )
    return dict(zip(start, found.x.round(3).tolist(), strict=True))


def _stacked(features: Sequence[Features], picks: Sequence[Mask]) -> Features:
    names = dict.fromkeys(name for each in features for name in each)
    return {
        name: np.concatenate(
            [
                (each.get(name, 0) * np.ones(len(pick)))[pick]
                for each, pick in zip(features, picks, strict=True)
            ]
        )
        for name in names
    }


def _presence(samples: Sequence[Sample]) -> dict[str, float]:
    """Given how full the rest of the board is, from which the reader guesses at a hidden cell.

    The histories know that already, so it is no evidence. Each board counts alike.
    """
    picks = [sample.shown for sample in samples]
    features = _stacked([likelihood.presence_features(sample.seen) for sample in samples], picks)
    signs = np.concatenate([np.where(sample.board, 1, -1)[sample.shown] for sample in samples])
    shares = np.concatenate([np.full(pick.sum(), 16 / len(pick)) for pick in picks])
    others = [(np.count_nonzero(s.board) - (s.board > 0) + 0.5) / len(s.board) for s in samples]
    prior = logit(np.concatenate([full[pick] for full, pick in zip(others, picks, strict=True)]))

    def loss(weights: dict[str, float]) -> float:
        return float(-shares @ log_sigmoid(signs * (prior + likelihood.total(features, weights))))

    # Few films have a wholly hidden piece, and to miss one gives the game to the wrong player.
    # So whatever they suggest, a hidden cell never says more than one in view.
    return _minimised(loss, dict.fromkeys(features, 0.0), ("there, hidden", "gone, hidden"))


def _has_kinds(sample: Sample) -> bool:
    """The two sides of a board of counters are named only by contrast."""
    return len(sample.seen.reading.grid.contents) > 3


def _identity(samples: Sequence[Sample]) -> dict[str, float]:
    """A lifted channel before the tray shows other tiles, and no reader is wrong to read them.

    Such views tell only how often a hand brings that about.
    """
    samples = [s for s in samples if s.seen.covered is not None or not s.in_mid_swap]
    groups = []
    for pieces in {len(s.seen.reading.grid.contents) for s in samples if _has_kinds(s)}:
        some = [s for s in samples if len(s.seen.reading.grid.contents) == pieces][::2]
        picks = [sample.shown & (sample.board > 0) for sample in some]
        rows = np.concatenate(
            [s.seen.reading.probabilities[p] for s, p in zip(some, picks, strict=True)]
        )
        true = np.concatenate([s.board[p] - 1 for s, p in zip(some, picks, strict=True)])
        trust = _stacked([likelihood.trust_features(sample.seen) for sample in some], picks)
        wild = _stacked([likelihood.misread_features(sample.seen) for sample in some], picks)
        groups.append((likelihood.identity_features(rows), trust, wild, true))

    def loss(weights: dict[str, float]) -> float:
        total, slopes = 0.0, {name: abs(weight) for name, weight in weights.items()}
        for features, trust, wild, true in groups:
            factor = np.exp(likelihood.total(trust, weights))[:, None]
            looks = np.exp(-likelihood.total(features, slopes) * factor)
            looks += np.exp(likelihood.total(wild, weights))[:, None] / looks.shape[1]
            total -= np.log(looks[np.arange(len(true)), true] / looks.sum(axis=1)).sum()
        return total

    features, trust, wild, _ = groups[0]
    # Misreadings start too common, since from too rare the loss has no slope to follow.
    start = dict.fromkeys(features, 1.0) | dict.fromkeys(trust | wild, 0.0) | {"misread": -6.0}
    found = _minimised(loss, start)
    return found | {name: abs(found[name]) for name in features}


def _waiting(samples: Sequence[Sample]) -> dict[str, float]:
    """The reader's word on the board is left out, as for `_change`."""
    samples = [sample for sample in samples if sample.seen.spares is not None]
    spares = [likelihood.spare_features(sample.seen) for sample in samples]
    features = {name: np.array([each[name] for each in spares]) for name in spares[0]}
    played = np.array([np.bincount(s.board, minlength=17)[1:] > 0 for s in samples])

    def loss(weights: dict[str, float]) -> float:
        against = likelihood.total(features, weights)
        return float((played * (against + logsumexp(-against, axis=1, keepdims=True))).sum())

    return _minimised(loss, dict.fromkeys(features, 0.0))


def _novelty(films: Sequence[list[Sample]], weights: Weights) -> dict[str, float]:
    """The gain with which a running average of a piece's views names it best."""
    tracks = []
    for film in (film for film in films if len(film[0].seen.reading.grid.contents) == 17):
        blank = weights | {
            "novelty": {},
            "other": weights["other"] | {"taken": 0, "taken, power": 1, "another move": 0},
        }
        orders = [np.argsort(sample.truth.order(sample.seen.reading)) for sample in film]
        tracks.append(
            [
                (
                    Evidence.of(sample.seen, blank).log_likelihoods[order],
                    np.column_stack([*likelihood.novelty_features(sample.seen).values()])[order]
                    * sample.shown[order, None],
                    np.where(sample.shown, sample.board, -1)[order],
                )
                for sample, order in zip(film, orders, strict=True)
            ]
        )
    longest = max(map(len, tracks))
    padded = [
        [*track, *[(track[0][0] * 0, track[0][1] * 0, track[0][2] * 0)] * (longest - len(track))]
        for track in tracks
    ]
    steps = [
        [np.concatenate(part) for part in zip(*step, strict=True)]
        for step in zip(*padded, strict=True)
    ]
    names = list(likelihood.novelty_features(films[0][0].seen))

    def loss(found: dict[str, float]) -> float:
        total, looks, held = 0.0, steps[0][0] * 0, steps[0][2] * 0
        for more, features, board in steps:
            new = (board != held) & (board >= 0)
            novelty = np.where(
                new, 1, np.clip(features @ [abs(found[name]) for name in names], 0, 1)
            )
            fades = np.minimum(novelty * found["fading"], 1)[:, None] * np.tanh(-more / 2)
            looks = looks * ~new[:, None] * (1 - fades) + novelty[:, None] * more
            looks -= looks.max(axis=1, keepdims=True)
            held = np.where(new, board, held)
            there = np.flatnonzero(board > 0)
            total += (logsumexp(looks[there], axis=1) - looks[there, board[there] - 1]).sum()
        return total

    found = _minimised(loss, dict.fromkeys(names, 0.2) | {"fading": 0.5})
    return {name: abs(found[name]) for name in names}


def _moves(film: list[Sample]) -> Iterator[tuple[Sample, int]]:
    """Each observation that shows one new piece, played in turn, and that piece."""
    for sample in film:
        cells = np.flatnonzero((sample.board != sample.before) & sample.shown)
        if len(cells) == 1 and sample.film.script.beats[sample.truth.beat].role == "move":
            yield sample, int(sample.board[cells[0]])


def _taken(films: Sequence[list[Sample]]) -> dict[str, float]:
    pairs = [
        (s.seen.taken[1:], piece - 1)
        for film in films
        for s, piece in _moves(film)
        if s.seen.taken is not None
    ]
    taken, true = (np.array(part) for part in zip(*pairs, strict=True))

    def loss(weights: dict[str, float]) -> float:
        scores = likelihood.taken_scores(taken, weights)
        return float((logsumexp(scores, axis=1) - scores[np.arange(len(true)), true]).sum())

    return _minimised(loss, {"taken": 3.0, "taken, power": 2.0})


def _seats(films: Sequence[list[Sample]]) -> dict[str, float]:
    arms = []
    for film in films:
        seats = (0j,) * (film[0].film.script.settings.players or 2)
        for sample, _ in _moves(film):
            visit, player = sample.seen.visit, sample.film.script.beats[sample.truth.beat].player
            if visit and visit.hand > 0.5 and visit.side is not None:
                arms.append((seats, player, visit.side))
                seats = likelihood.seated(seats, player, visit.side)

    def loss(weights: dict[str, float]) -> float:
        return -sum(likelihood.seat_score(*arm, {"other": weights}) for arm in arms)

    return _minimised(loss, {"seat": 3.0, "stray arm": -3.0})


def _comparable(films: Sequence[list[Sample]]) -> Iterator[Sample]:
    """Not the first of a film, nor one in which the board has been turned."""
    for last, sample in (pair for film in films for pair in pairwise(film)):
        turn = list(sample.seen.reading.grid.turns()[sample.seen.turned])
        earlier = np.array(last.truth.order(last.seen.reading))[turn]
        if sample.shown.any() and (earlier == sample.truth.order(sample.seen.reading)).all():
            yield sample


def _change(samples: Sequence[Sample]) -> dict[str, float]:
    """Which cells have changed, given how many. It gives likelihood ratios, free of that number.

    The reader's word is left out: beside it, too few mistakes would be left to fit the cues to.
    """
    samples = [sample for sample in samples if 0 < sample.changed.mean() < 0.5]
    # Every cue is optional, so video serves as photos too.
    samples += [replace(s, seen=replace(s.seen, visit=None)) for s in samples[::3]]
    features = _stacked(
        [likelihood.change_features(s.seen) for s in samples], [s.shown for s in samples]
    )
    signs = np.concatenate([np.where(sample.changed, 1, -1) for sample in samples])
    shares = np.concatenate([np.full(len(s.changed), s.changed.mean()) for s in samples])

    def loss(weights: dict[str, float]) -> float:
        odds = np.log(shares / (1 - shares)) + likelihood.total(features, weights)
        return float(-log_sigmoid(signs * odds).sum())

    return _minimised(loss, dict.fromkeys(features, 0.0))


def _motion(
    samples: Sequence[Sample], change: dict[str, float]
) -> tuple[dict[str, float], dict[str, float]]:
    """As the tracker does, it weighs "nothing" against every set of cells that may have changed."""
    samples = [s for s in samples if s.changed.sum() <= 1 and s.seen.watched]
    cues = _stacked(
        [likelihood.change_features(s.seen) for s in samples], [s.shown for s in samples]
    )
    sizes = np.concatenate([np.full(len(s.changed), len(s.board)) for s in samples])
    cells = likelihood.total(cues, change) - ANOTHER_MOVE - np.log(sizes)
    motions = [likelihood.motion_features(sample.seen) for sample in samples]
    features = {name: np.array([each[name] for each in motions]) for name in motions[0]}
    starts = np.cumsum([0, *(len(sample.changed) for sample in samples[:-1])])
    any_change = np.array([sample.changed.any() for sample in samples])

    def loss(weights: dict[str, float]) -> float:
        first, another = (
            ANOTHER_MOVE + 1 + likelihood.total(features, weights),
            weights["another move"],
        )
        all_sets = np.add.reduceat(np.logaddexp(0, cells + another), starts)
        some = all_sets + np.log(-np.expm1(-all_sets)) - another
        return float(np.logaddexp(0, first + some).sum() - first[any_change].sum())

    found = _minimised(loss, dict.fromkeys([*features, "another move"], 0.0))
    return found, {"another move": found.pop("another move")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="read the films again in any case")
    films = films_to_fit()
    for film in films if parser.parse_args().again else ():
        film.observations(again=True)
    likelihood.FILE.write_text(json.dumps(fit([*map(samples_of, films)]), indent=2) + "\n")
    print(likelihood.FILE.read_text())


if __name__ == "__main__":
    main()

"""Decides which histories stay alive."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from foureyes.referee.extension import Candidate, Search
from foureyes.referee.faults import JUMBLED
from foureyes.referee.history import Time
from foureyes.referee.hypothesis import Hypothesis
from foureyes.referee.priors import CERTAIN, HISTORIES, MARGIN
from foureyes.referee.update import updated


def weighed(searches: Iterable[tuple[Search, bool]]) -> Iterator[Hypothesis]:
    """What the searches find, wide or not, that is worth working the view into."""
    candidates, floor = list[Candidate](), -np.inf
    for search, widely in sorted(searches, key=lambda pair: -pair[0].promise):
        if search.promise <= floor:
            break
        for candidate in search.candidates(floor, widely=widely):
            candidates.append(candidate)
            floor = max(floor, candidate.estimate - MARGIN)
    best = -np.inf
    for candidate in sorted(candidates, key=lambda each: -each.estimate)[:HISTORIES]:
        if candidate.estimate < best - MARGIN:
            break
        if held := updated(candidate):
            best = max(best, held.score)
            yield held


def pruned(hypotheses: Iterable[Hypothesis], time: Time) -> list[Hypothesis]:
    """Settle each one's result, merge those in the same state, and drop the hopeless."""
    ranked = sorted(hypotheses, key=lambda held: -held.score)
    parts = _split(ranked)
    kept: dict[Hashable, Hypothesis] = {}
    for held in parts:
        if held.score < parts[0].score - MARGIN or len(kept) == HISTORIES:
            break
        held = held.with_history(held.history.settled(time)).judged()
        kept[held.state] = _merged(kept[held.state], held) if held.state in kept else held
    beam = sorted(kept.values(), key=lambda held: -held.score)
    if not any(map(_is_this_game, beam)):
        # One bad photo must not cost the game.
        rest = next(filter(_is_this_game, ranked), None)
        beam += (
            [replace(rest, path=rest.path - rest.score + beam[0].score - MARGIN)] if rest else []
        )
    return beam


def _split(ranked: list[Hypothesis]) -> list[Hypothesis]:
    """The likeliest first, before and after. Any that there is no time for keep their doubts."""
    waiting, done, floor = ranked[::-1], list[Hypothesis](), -np.inf
    for _ in range(HISTORIES):
        if not waiting or waiting[-1].score < floor:
            break
        held = waiting.pop()
        if parts := held.split(max(floor, held.score - MARGIN)):
            waiting = sorted(waiting + parts, key=lambda each: each.score)
        else:
            done.append(held)
            floor = done[0].score - MARGIN
    return sorted(done + waiting, key=lambda held: -held.score)


def _is_this_game(held: Hypothesis) -> bool:
    one_game = len(held.history.starts) == 1
    return one_game and not (held.fault and held.fault.kind == JUMBLED)


def _merged(better: Hypothesis, worse: Hypothesis) -> Hypothesis:
    """The better, with any moves that the other has in another order marked as guesses."""
    if worse.score - better.score < np.log(1 - CERTAIN):
        return better
    history, theirs = better.history, set(worse.history.orders)
    deeds = [
        replace(ply.deed, guessed=ply.deed.guessed or (bool(ply.mover) and order not in theirs))
        for ply, order in zip(history.plies, history.orders, strict=True)
    ]
    first = next((i for i, deed in enumerate(deeds) if deed != history.plies[i].deed), len(deeds))
    return better.with_history(history.rewritten(first, deeds[first:]))

"""Decides which histories stay alive."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np

from foureyes.referee.faults import JUMBLED
from foureyes.referee.priors import CERTAIN, HISTORIES, MARGIN
from foureyes.referee.tracking.history import Time
from foureyes.referee.tracking.hypothesis import Hypothesis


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
    history, shared = better.history, better.history.shared_with(worse.history)
    theirs, plies = set(worse.history.orders[shared:]), history.plies[shared:]
    doubted = [
        p for p in plies if p.mover and not p.occurrence.guessed and p.tally.order not in theirs
    ]
    if not doubted:
        return better
    first = history.plies.index(doubted[0], shared)
    occurrences = [
        replace(p.occurrence, guessed=True) if p in doubted else p.occurrence
        for p in history.plies[first:]
    ]
    return better.with_history(history.rewritten(first, occurrences))

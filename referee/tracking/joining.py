"""The first hypothesis of a game: from a board as it is seen, or from a record."""

from collections.abc import Iterable

import numpy as np

from foureyes.engine.grid import EMPTY
from foureyes.referee.priors import MARGIN, SURPRISE, TAKE_BACK
from foureyes.referee.protocol import Action
from foureyes.referee.tracking.history import START, History, Occurrence, Setup, Time
from foureyes.referee.tracking.hypothesis import LEFT_OVER, Arrival, Hypothesis, resting
from foureyes.referee.tracking.likelihood import Evidence, log_sigmoid
from foureyes.referee.tracking.revision import WORD


def as_seen(setup: Setup, view: Evidence, time: Time, *, stale: bool) -> Hypothesis:
    """If `stale`, the pieces are left from the game before."""
    grid = setup.game.grid
    # A board with few pieces is no likelier to have one here. Most are watched from the start.
    count = np.count_nonzero(view.presence > 0)
    prior = min(0.0, np.log((count + 1) / (grid.size + 1 - count))) * (not grid.upright)
    there = resting(view.presence + prior, grid.rows, grid.upright)
    if view.presence[there].sum() < TAKE_BACK:
        there, prior = there & False, -TAKE_BACK
    layout = tuple((there * there.cumsum()).tolist())
    log_likelihoods = np.vstack([np.zeros(len(grid.contents) - 1), view.log_likelihoods[there]])
    names = (EMPTY, *(1 + log_likelihoods[1:].argmax(axis=1)).tolist())
    begun = Occurrence(Action(START), time, grid.empty_board if stale else layout)
    first = Hypothesis(
        History(setup, names).then(begun),
        layout,
        log_likelihoods,
        np.zeros_like(log_likelihoods),
        log_sigmoid(np.where(there, view.presence, -view.presence)),
        view.presence,
        np.full(grid.size, -MARGIN) if stale else np.where(there, -prior, prior),
        (Arrival(),) * grid.size,
        fault=LEFT_OVER if stale and there.any() else None,
    )
    return first.named() or first


def as_recorded(
    history: History, vouched: Iterable[int], time: Time
) -> tuple[Hypothesis, Evidence]:
    """With a view of nothing. A record keeps none, so each piece's name is worth one clear one."""
    layout = history.layout
    named = np.arange(len(history.setup.game.grid.contents)) == np.array(history.names)[:, None]
    log_likelihoods, zeros = np.where(named[:, 1:], 0, -SURPRISE), np.zeros(len(layout))
    arrivals = (Arrival(time),) * len(layout)
    held = Hypothesis(
        history,
        layout,
        log_likelihoods,
        log_likelihoods * 0,
        zeros,
        zeros,
        zeros - MARGIN,
        arrivals,
    )
    for cell in (cell for cell in vouched if layout[cell]):
        log_likelihoods[layout[cell]] = 0
        held = held.restricted(cell, named[layout[cell]], WORD)
    unseen = np.zeros((len(layout), log_likelihoods.shape[1]))
    return held, Evidence(zeros, unseen, zeros, zeros, zeros, 0, 0, zeros > 0, None, None, zeros)

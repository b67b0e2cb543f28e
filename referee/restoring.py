"""What a `Game` keeps of a tracker's doubts, and the tracker that goes on from such a game."""

from dataclasses import replace

import numpy as np

from foureyes.engine.grid import Grid
from foureyes.referee.announcing.announcer import Odds
from foureyes.referee.announcing.questions import marginals
from foureyes.referee.game import Game, Meaning
from foureyes.referee.priors import RESULT
from foureyes.referee.protocol import Action, Claim
from foureyes.referee.tracking import joining
from foureyes.referee.tracking.history import History, Time
from foureyes.referee.tracking.hypothesis import Orientation
from foureyes.referee.tracking.tracker import Tracker

# The least chance that is kept for a piece, and how many of the likeliest.
_LEAST, _MOST_KEPT = 0.0002, 6
# In nats: any other piece. All of them together, over a line's cells, leave a result certain.
_RULED_OUT = 14.0


def doubts_in(odds: Odds, told: History) -> dict[str, dict[str, float]]:
    """As `Game.doubts`."""
    grid, chances, doubts = told.setup.game.grid, marginals(odds.beam), {}
    for cell, piece in enumerate(told.layout):
        row = chances[cell, 1:]
        if piece and piece == odds.chosen.physical[cell] and row.max() < RESULT * row.sum():
            likeliest = ((int(n), row[n] / row.sum()) for n in np.argsort(-row)[:_MOST_KEPT])
            doubts[grid.cell_name(cell)] = {
                grid.contents[1 + n]: float(f"{chance:.2g}")
                for n, chance in likeliest
                if chance >= _LEAST
            }
    return doubts


def tracker_for(game: Game, history: History, time: Time, quarters: int) -> Tracker:
    """`history` is the game's. Each piece is as doubtful as it was."""
    grid = game.grid
    vouched = [*map(grid.parse_cell, game.vouched)]
    held, evidence = joining.as_recorded(history, vouched, time)
    log_likelihoods = np.where(held.log_likelihoods < 0, -_RULED_OUT, 0.0)
    for name, chances in game.doubts.items():
        if piece := history.layout[grid.parse_cell(name)]:
            log_likelihoods[piece] = -_RULED_OUT
            for mark, chance in chances.items():
                log_likelihoods[piece, grid.contents.index(mark) - 1] = np.log(
                    chance / max(chances.values())
                )
    held = replace(held, log_likelihoods=log_likelihoods, orientation=Orientation(quarters))
    tracker = Tracker(held, evidence)
    tracker.pins.add(vouched)
    tracker.collapse(held, time)
    return tracker


def meaning_of(grid: Grid, answer: Action | Claim) -> Meaning:
    cells = tuple(map(grid.cell_name, answer.cells))
    if isinstance(answer, Claim):
        among = tuple(grid.contents[content] for content in np.flatnonzero(answer.contents))
        return Meaning(cells, among=among, holds=answer.holds)
    piece = None if answer.piece is None else grid.contents[answer.piece]
    return Meaning(cells, answer.name, answer.player, piece)


def answer_of(grid: Grid, says: Meaning) -> Action | Claim:
    cells = tuple(map(grid.parse_cell, says.cells))
    if says.action is None:
        return Claim(cells, np.isin(grid.contents, says.among), says.holds)
    piece = None if says.piece is None else grid.contents.index(says.piece)
    return Action(says.action, says.player, cells, piece)

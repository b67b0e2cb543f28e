"""The processor time that the referee takes for one view: `python -m benchmarks.referee_speed`.

Three kinds of play are timed, with no vision: the stored films; a round of QuadroPlace that goes on
for 400 moves; and each game's board meddled with at random, so that nearly every view is a fault.
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from random import Random
from statistics import median

import numpy as np

from foureyes.engine.grid import Board, Grid
from foureyes.engine.observation import Observation
from foureyes.engine.reading import Reading
from foureyes.games.registry import GAMES
from foureyes.referee.inputs import See
from foureyes.referee.protocol import Settings
from foureyes.referee.table import Table
from training.films.archive import films_to_score
from training.films.scripts.quadroplace_rounds import opening

# The share of cells that a made-up reading is unsure of.
_DOUBTFUL = 0.03


def meddled(grid: Grid, board: Board, random: np.random.Generator) -> Board:
    """With a piece added, lifted, moved or exchanged at random, and then fallen if upright."""
    cells, (one, other) = np.array(board), random.choice(grid.size, 2, replace=False)
    if random.random() < 0.6:
        cells[one] = 0 if cells[one] else random.integers(1, len(grid.contents))
    else:
        one = random.choice(np.flatnonzero(cells)) if cells.any() else one
        cells[[one, other]] = cells[[other, one]]
    if grid.upright:
        columns = cells.reshape(grid.rows, -1).T
        cells = np.array([sorted(column, key=bool) for column in columns]).T.ravel()
    return tuple(cells.tolist())


def _meddling(grid: Grid, count: int) -> Iterator[Board]:
    board, random = grid.empty_board, np.random.default_rng(0)
    for _ in range(count):
        yield board
        board = meddled(grid, board, random)


def _endless_round(count: int) -> Iterator[Board]:
    position, random = opening(0), Random(0)
    for _ in range(count):
        yield position.board
        moves = position.legal_moves()
        played = (position.play(move) for move in random.sample(moves, len(moves)))
        position = next(each for each in played if not each.outcome())


def _photos(grid: Grid, boards: Iterable[Board]) -> Iterator[Observation]:
    """From a tripod."""
    random, before, contents = np.random.default_rng(0), grid.empty_board, len(grid.contents)
    for board in boards:
        doubt = np.where(random.random(grid.size) < _DOUBTFUL, 0.4, 0.0005)[:, None]
        noise = random.dirichlet(np.ones(contents), grid.size)
        chances = np.eye(contents)[list(board)] * (1 - doubt) + noise * doubt
        changed = np.outer(np.not_equal(board, before), [0.5, 0.5])
        reading, before = Reading(grid, chances, np.ones(grid.size)), board
        yield Observation(reading, changed=changed, slipped=0.0, drift=0.0)


def _timed(settings: Settings, views: Iterable[Observation]) -> list[float]:
    """In milliseconds."""
    table, times = Table(GAMES, settings), []
    for frame, seen in enumerate(views):
        began = time.process_time()
        table.apply(See(seen, frame, frame / 10 if seen.watched else None))
        times.append(1000 * (time.process_time() - began))
    return times[1:]


def _report(label: str, times: list[float]) -> None:
    slow = sum(each > 100 for each in times)
    figures = f"median {median(times):.0f} ms, slowest {max(times):.0f} ms, {slow} over 100 ms"
    print(f"{label}: {len(times)} views, {figures}", flush=True)


def films() -> None:
    for game in GAMES:
        times = list[float]()
        for film in films_to_score():
            if film.game == game and film.is_observed:
                views = (seen for seen in film.observations() if isinstance(seen, Observation))
                times += _timed(film.script.settings, views)
        if times:
            _report(f"films of {game}", times)


def long_round() -> None:
    grid = GAMES.grid("quadroplace")
    times = _timed(Settings(grid.game), _photos(grid, _endless_round(426)))
    for move in (50, 400):
        _report(f"quadroplace, around move {move}", times[move - 25 : move + 25])


def meddling() -> None:
    for game in GAMES:
        grid = GAMES.grid(game)
        _report(f"meddling at {game}", _timed(Settings(game), _photos(grid, _meddling(grid, 100))))


def main() -> None:
    parts = {"films": films, "long-round": long_round, "meddling": meddling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()


if __name__ == "__main__":
    main()

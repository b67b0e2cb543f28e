"""Thousands of Quarto games with a real reader's mistakes: `python -m benchmarks.simulated_games`.

Each takes the observations of one stored film and deals the sixteen pieces anew. A piece is read
with the errors, attribute by attribute, of the one whose place it takes, so the same doubts fall on
other lines and the game ends at another move. Which cells are hidden, missed or imagined stays as
in the film: the games are many, but their tables are only as many as the films.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from benchmarks.players import referee
from benchmarks.rendered_games import report, tally
from foureyes.engine.grid import Board
from foureyes.engine.observation import Observation
from foureyes.engine.quarto.rules import quartos
from training.films.archive import Seen, StoredFilm, Truth, films_to_score
from training.films.script import Script

Deal = NDArray[np.int64]
"""Shape (contents,): the content that stands in for each."""


@cache
def _film(seed: int) -> tuple[Script, list[tuple[Observation, Board, Truth]]]:
    film = StoredFilm("quarto", seed)
    return film.script, film.labelled()


def dealt(script: Script, random: np.random.Generator) -> tuple[Script, Deal]:
    """A game on the same cells that someone wins with a move, at the first quarto on the board.

    One that a fault makes does not count. A piece played twice may make one in every deal.
    """
    while True:
        deal = np.append(0, random.permutation(16) + 1)
        beats = script.with_boards(lambda board, d=deal: tuple(d[list(board)].tolist())).beats  # type: ignore[misc]
        lines = (i for i, beat in enumerate(beats) if beat.role != "fault" and quartos(beat.board))
        end = next(lines, 0)
        if beats[end].role == "move":
            return Script(script.settings, beats[: end + 1], beats[end].player), deal


def observed(seed: int, deal: Deal, beats: int) -> Iterator[tuple[Seen, Truth]]:
    for seen, board, truth in _film(seed)[1]:
        if truth.beat >= beats:
            return
        chances, pieces = seen.reading.probabilities.copy(), np.arange(16)
        for cell in np.flatnonzero(board):
            chances[cell, 1:] = chances[
                cell, 1 + (pieces ^ (board[cell] - 1) ^ (deal[board[cell]] - 1))
            ]
        taken, spares = (
            None if cue is None else cue[np.argsort(deal)] for cue in (seen.taken, seen.spares)
        )
        reading = replace(seen.reading, probabilities=chances)
        handed = seen.handed and int(deal[seen.handed])
        yield replace(seen, reading=reading, taken=taken, spares=spares, handed=handed), truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    films = [film.seed for film in films_to_score() if (film.game, film.games) == ("quarto", 1)]
    parser.add_argument("--films", type=int, default=len(films), help="how many lend their errors")
    options, totals = parser.parse_args(), Counter[str]()
    for game in range(options.first, options.first + options.games):
        seed = films[game % min(options.films, len(films))]
        script, deal = dealt(_film(seed)[0], np.random.default_rng(game))
        hearing = referee(script, observed(seed, deal, len(script.beats)), 1, answering=False)
        counts = tally(script, hearing, None)
        totals.update(counts)
        if counts["wrong winner stated"] or totals["games"] % 250 == 0:
            print(
                f"game {game}, film {seed}: {totals['wrong winner stated']} wrong winners so far",
                flush=True,
            )
    report("simulated", totals)


if __name__ == "__main__":
    main()

"""Whether the referee's chances mean what they say: `python -m benchmarks.honest_chances`.

Each move and each win is noted when its chance first reaches 80%, 95%, 99% and 99.9%, whether or
not it is announced. The table gives the share of those that were true. A move is true only if its
cell, its piece and its player all are. It uses the films that `rendered_games --stored` scores.
"""

import argparse
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from benchmarks.game_marking import NEW_MOVES, Hearing, stated_moves
from benchmarks.players import referee
from benchmarks.rendered_games import tally
from benchmarks.simulated_games import dealt, observed
from foureyes.games.registry import GAMES
from foureyes.referee.events import Event
from foureyes.referee.table import Table
from training.films.archive import Seen, StoredFilm, Truth, films_to_score
from training.films.clips import RATE
from training.films.script import Script

LEVELS = 0.8, 0.95, 0.99, 0.999
_CLAIMS = (*NEW_MOVES, "won")


class _Notes:
    """What a referee would have stated, had it spoken at each level."""

    def __init__(self) -> None:
        self.stated: dict[float, dict[Hashable, tuple[int, Event]]] = {each: {} for each in LEVELS}
        self._judges: list[object] = []

    def __call__(self, table: Table, beat: int) -> None:
        if not (judge := table.judge):
            return
        self._judges += [judge] * (judge not in self._judges)
        history = judge.odds.chosen.history
        for index, ply in enumerate(history.first_game.plies):
            key = len(self._judges), history.keys[index]
            claims = [said for said in ply.events if said.name in _CLAIMS]
            if claims and key not in self.stated[LEVELS[-1]]:
                chance = judge.odds.chance(index) if ply.results else judge.odds.of_move(index)
                for level in (level for level in LEVELS if chance >= level):
                    self.stated[level].setdefault(key, (beat, claims[0]))

    def hearing(self, heard: Hearing, level: float) -> Hearing:
        others = [(beat, said) for beat, said in heard.live if said.name not in _CLAIMS]
        live = sorted([*others, *self.stated[level].values()], key=lambda pair: pair[0])
        return replace(heard, live=live)


def _counted(
    script: Script, frames: Iterable[tuple[Seen, Truth]], rate: float
) -> Counter[Hashable]:
    notes, counts = _Notes(), Counter[Hashable]()
    heard = referee(script, frames, rate, answering=False, after_clear_views=notes)
    for level in LEVELS:
        hearing = notes.hearing(heard, level)
        marks = tally(script, hearing, None)
        counts["moves", level] = len(stated_moves(hearing))
        counts["moves", level, "wrong"] = marks["wrong move stated"]
        counts["wins", level] = sum(said.name == "won" for _, said in hearing.live)
        counts["wins", level, "wrong"] = marks["wrong winner stated"]
    return counts


def _dealt_anew(films: list[StoredFilm], count: int) -> Iterator[Counter[Hashable]]:
    for game in range(count):
        film = films[game % len(films)]
        script, deal = dealt(film.script, np.random.default_rng(game))
        yield _counted(script, observed(film.seed, deal, len(script.beats)), 1)


def _report(label: str, parts: Iterable[Counter[Hashable]]) -> None:
    counts = sum(parts, Counter[Hashable]())
    for kind in ("moves", "wins"):
        pairs = ((counts[kind, level], counts[kind, level, "wrong"]) for level in LEVELS)
        cells = (
            f"{n - wrong}/{n}" + (f" ({1 - wrong / n:.1%})" if n else "") for n, wrong in pairs
        )
        print(f"| {label}, {kind} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=0, help="games as in `simulated_games`")
    deals, films = parser.parse_args().deals, [f for f in films_to_score() if f.is_observed]
    print(f"| Stated at | {' | '.join(f'{level:.1%}' for level in LEVELS)} |")
    for game in GAMES:
        own = [film for film in films if film.game == game]
        frames = ((f.script, zip(f.observations(), f.frames, strict=True)) for f in own)
        _report(f"{len(own)} films of {game}", (_counted(*each, RATE) for each in frames))
    if deals:
        lenders = [film for film in films if (film.game, film.games) == ("quarto", 1)]
        _report(f"{deals} games dealt anew", _dealt_anew(lenders, deals))


if __name__ == "__main__":
    main()

"""Each person's games, wins, draws, missed calls and mistakes."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase, plural
from foureyes.recordings.library import Library
from foureyes.recordings.stored import Stored
from foureyes.referee.game import Game
from foureyes.sharing.reviews import MistakeCache

_HEADINGS: list[str] = [
    phrase("Player"),
    phrase("Games"),
    phrase("Wins"),
    phrase("Draws"),
    phrase("Missed calls"),
    phrase("Mistakes a game"),
]


@dataclass
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    missed_calls: int = 0
    guessed_wins: int = 0
    """Of the wins, those that are only a guess. The next two are alike."""
    guessed_draws: int = 0
    guessed_missed_calls: int = 0
    reviewed: int = 0
    """The games that a solver has gone over."""
    mistakes: int = 0

    @property
    def mistakes_a_game(self) -> float | None:
        return round(self.mistakes / self.reviewed, 2) if self.reviewed else None

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"name": str(self.name), "mistakes_a_game": self.mistakes_a_game}


@dataclass(frozen=True)
class Standings:
    people: Sequence[Standing]
    """Most wins first."""
    unnamed: int
    """How many games have a player with no name. "Player 1" is not one person."""

    def table(self) -> list[list[str]]:
        """In words, with the headings first."""
        rows = [
            [
                each.name,
                str(each.games),
                _with_guesses(each.wins, each.guessed_wins),
                _with_guesses(each.draws, each.guessed_draws),
                _with_guesses(each.missed_calls, each.guessed_missed_calls),
                "-" if (mean := each.mistakes_a_game) is None else phrase("{mean}", mean=mean),
            ]
            for each in self.people
        ]
        columns = len(_HEADINGS) - (not any(each.reviewed for each in self.people))
        return [row[:columns] for row in (_HEADINGS, *rows)]

    def note(self) -> str:
        """What is to be said under the table, if anything."""
        guesses = (p.guessed_wins + p.guessed_draws + p.guessed_missed_calls for p in self.people)
        guessed = phrase("In brackets: how many of them are only a guess.")
        unnamed = plural(
            "Players with no name are left out, in {count} game.",
            "Players with no name are left out, in {count} games.",
            self.unnamed,
        )
        return joined([guessed if any(guesses) else "", unnamed if self.unnamed else ""])


def standings_of(games: Iterable[tuple[Game, Sequence[int]]]) -> Standings:
    """Each game comes with its mistakes by player, which are empty if it has no review."""
    people: dict[str, Standing] = {}
    unnamed = 0
    for game, mistakes in games:
        names = people_in(game)
        unnamed += not all(names)
        for player, name in enumerate(names, 1):
            if not name:
                continue
            person = people.setdefault(person_key(name), Standing(name))
            won, drawn = game.winner == player, game.result == "drawn"
            missed = [call for call in game.missed_calls if call.player == player]
            person.games += 1
            person.wins += won
            person.draws += drawn
            person.missed_calls += len(missed)
            person.guessed_wins += won and game.guessed
            person.guessed_draws += drawn and game.guessed
            person.guessed_missed_calls += sum(call.guessed for call in missed)
            person.reviewed += bool(mistakes)
            person.mistakes += mistakes[player - 1] if mistakes else 0
    ranked = sorted(people.values(), key=lambda p: (-p.wins, p.guessed_wins, -p.draws, p.games))
    return Standings(ranked, unnamed)


def stored_standings(
    library: Library,
    games: Sequence[Stored],
    progress: Callable[[Sequence[Stored]], Iterable[Stored]] = iter,
) -> Standings:
    """A game whose players may still find a win is left out while it is in play."""

    def counted(cache: MistakeCache) -> Iterable[tuple[Game, list[int]]]:
        for stored in progress(games):
            try:
                game = stored.open_to_review()
            except InputError:
                continue
            yield game, cache.mistakes(game) if any(people_in(game)) else []

    with closing(MistakeCache(library.records)) as cache:
        return standings_of(counted(cache))


def people_in(game: Game) -> list[str]:
    """By player, and empty for one who has no name."""
    return [
        name or (phrase("Computer") if player == game.computer else "")
        for player, name in enumerate(game.names, 1)
    ]


def person_key(name: str) -> str:
    """ "ann" and "Ann" are one person."""
    return unicodedata.normalize("NFC", name).casefold()


def _with_guesses(count: int, guessed: int) -> str:
    return f"{count} ({guessed}?)" if guessed else str(count)

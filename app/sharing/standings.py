"""Each person's games, wins, draws, missed calls and mistakes."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, phrase, plural
from foureyes.recordings.library import Library, OnDamage
from foureyes.recordings.listing import Summary
from foureyes.recordings.log import RecordError
from foureyes.recordings.log_file import is_in_play
from foureyes.recordings.reading import contents
from foureyes.referee.game import Game
from foureyes.sharing.cache import Cache
from foureyes.sharing.reviews import cached_mistakes

_HEADINGS: list[Text] = [
    phrase("Player"),
    phrase("Games"),
    phrase("Wins"),
    phrase("Draws"),
    phrase("Missed calls"),
    phrase("Mistakes a game"),
]


@dataclass
class Standing:
    name: Text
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

    def table(self) -> list[list[Text]]:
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

    def note(self) -> Text:
        """What is to be said under the table, if anything."""
        guesses = (p.guessed_wins + p.guessed_draws + p.guessed_missed_calls for p in self.people)
        guessed = phrase("In brackets: how many of them are only a guess.")
        unnamed = plural(
            "Players with no name are left out, in {count} game.",
            "Players with no name are left out, in {count} games.",
            self.unnamed,
        )
        return joined([guessed if any(guesses) else "", unnamed if self.unnamed else ""])


class Tally(Struct, frozen=True):
    """What one game adds to the standings. It holds no name, since it is cached."""

    computer: int | None
    winner: int | None
    drawn: bool
    guessed: bool
    missed_calls: list[tuple[int, bool]]
    """The player of each, and whether it is a guess."""
    mistakes: list[int]
    """By player. Empty if the game has no review."""

    @classmethod
    def of(cls, game: Game, mistakes: list[int]) -> "Tally":
        missed = [(call.player, call.guessed) for call in game.missed_calls]
        return cls(
            game.computer, game.winner, game.result == "drawn", game.guessed, missed, mistakes
        )


def standings_of(games: Iterable[tuple[Sequence[str], Tally]]) -> Standings:
    """Each game comes with its names, by player."""
    people: dict[str, Standing] = {}
    unnamed = 0
    for given, game in games:
        names = _people(given, game.computer)
        unnamed += not all(names)
        for player, name in enumerate(names, 1):
            if not name:
                continue
            person = people.setdefault(person_key(name), Standing(name))
            won = game.winner == player
            missed = [guessed for by, guessed in game.missed_calls if by == player]
            person.games += 1
            person.wins += won
            person.draws += game.drawn
            person.missed_calls += len(missed)
            person.guessed_wins += won and game.guessed
            person.guessed_draws += game.drawn and game.guessed
            person.guessed_missed_calls += sum(missed)
            person.reviewed += bool(game.mistakes)
            person.mistakes += game.mistakes[player - 1] if game.mistakes else 0
    ranked = sorted(people.values(), key=lambda p: (-p.wins, p.guessed_wins, -p.draws, p.games))
    return Standings(ranked, unnamed)


def stored_standings(
    library: Library,
    on_damage: OnDamage = lambda _: None,
    progress: Callable[[Sequence[Summary]], Iterable[Summary]] = iter,
) -> Standings:
    """A game whose players may still find a win is left out while it is in play.

    A log is read in full only if it has changed since the last time.
    """

    def tally(path: Path) -> Tally:
        game = library.read(path).open_to_review()
        return Tally.of(game, cached_mistakes(mistakes, game) if any(people_in(game)) else [])

    def counted() -> Iterable[tuple[Sequence[str], Tally]]:
        for each in progress(library.played(on_damage)):
            work = partial(tally, each.path)
            try:
                yield (
                    each.names,
                    work() if is_in_play(each.path) else tallies.get(contents(each.path), work),
                )
            except RecordError as error:
                on_damage(error)
            except InputError:
                continue

    with (
        closing(Cache(library.records.with_name("mistakes.cache"), list[int])) as mistakes,
        closing(Cache(library.records.with_name("standings.cache"), Tally)) as tallies,
    ):
        return standings_of(counted())


def people_in(game: Game) -> list[Text]:
    """By player, and empty for one who has no name."""
    return _people(game.names, game.computer)


def _people(names: Sequence[str], computer: int | None) -> list[Text]:
    return [
        name or (phrase("Computer") if player == computer else "")
        for player, name in enumerate(names, 1)
    ]


def person_key(name: Text) -> str:
    """ "ann" and "Ann" are one person."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def _with_guesses(count: int, guessed: int) -> str:
    return f"{count} ({guessed}?)" if guessed else str(count)

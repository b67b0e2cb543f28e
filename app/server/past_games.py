"""What the routes for past games need, of a table or of a library with no table."""

from dataclasses import dataclass
from typing import Protocol

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.profiles.wording import Wording
from foureyes.recordings.amending import Amendment, amend
from foureyes.recordings.library import Library
from foureyes.recordings.stored import Stored


class PastGames(Protocol):
    """A `Watcher` is one, and keeps the evening's score in step."""

    @property
    def library(self) -> Library | None: ...

    @property
    def wording(self) -> Wording: ...

    def latest_game(self) -> Stored | None: ...

    def amend(self, id: str, given: Amendment) -> None: ...

    def delete(self, id: str) -> None: ...


@dataclass
class WithoutTable:
    library: Library
    language: str

    @property
    def wording(self) -> Wording:
        return Wording(None, language=self.language, coordinates=False)

    def latest_game(self) -> None:
        """No game is in play."""

    def amend(self, id: str, given: Amendment) -> None:
        amend(self.library, id, given)

    def delete(self, id: str) -> None:
        self.library.delete(id)


def game_named(games: PastGames, id: str | None) -> Stored:
    """With no id, the latest that has a move."""
    library = games.library
    if id:
        if library is None:
            raise InputError(phrase("that game is no longer stored"))
        return library.get(id)
    stored = games.latest_game()
    if not (stored and stored.game.moves) and library:
        stored = next(iter(library.games(most=1)), None)
    if not (stored and stored.game.moves):
        raise InputError(phrase("no move has been made yet"))
    return stored

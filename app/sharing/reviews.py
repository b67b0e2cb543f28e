"""The solver's review of many games, and a cache of how many mistakes it found in each."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec

from foureyes.engine.errors import InputError
from foureyes.games.advice import ReviewedMove
from foureyes.games.registry import GAMES
from foureyes.referee.account import referee_of
from foureyes.referee.game import Game

# In a quick review, for each position under a variant, whose openings no search can solve. It
# proves the second half of a game, and lets ten games be shared in a few seconds.
_VARIANT_SECONDS = 0.08


def review_of(game: Game, *, quick: bool = True) -> list[ReviewedMove]:
    """Nothing if the game has no solver, or if players went on from a board that cannot exist."""
    if not (reviewer := GAMES.reviewer(game.grid.game)):
        return []
    variant = game.settings.rules != GAMES.on(game.grid).rule_sets[0]
    seconds = _VARIANT_SECONDS if quick and variant else None
    try:
        return reviewer.review(referee_of(GAMES, game), seconds)
    except InputError:
        return []


def mistakes_in(game: Game, review: Sequence[ReviewedMove]) -> list[int]:
    """By player. Empty if there is no review."""
    makers = [move.player for move in review if move.judgement]
    return [makers.count(player) for player in range(1, len(game.names) + 1)] if review else []


class MistakeCache:
    """A review takes a third of a second, and standings need one of every stored game.

    The file holds only counts, by a digest of the moves. It may be deleted at any time.
    """

    def __init__(self, records: Path) -> None:
        self._path, self._version = records.with_name("mistakes.cache"), version("foureyes")
        self._counts: dict[str, list[int]] = {}
        with suppress(OSError, msgspec.DecodeError):
            self._counts = msgspec.json.decode(self._path.read_bytes(), type=dict[str, list[int]])
        self._saved = len(self._counts)

    def mistakes(self, game: Game) -> list[int]:
        """As `mistakes_in`."""
        if not GAMES.reviewer(game.grid.game):
            return []
        acts = [(act.action, act.player, act.board) for act in game.standing]
        played = [self._version, game.settings.rules, game.settings.mode, acts]
        key = hashlib.sha256(msgspec.json.encode(played)).hexdigest()[:24]
        if key not in self._counts:
            self._counts[key] = mistakes_in(game, review_of(game))
        return self._counts[key]

    def close(self) -> None:
        if len(self._counts) > self._saved:
            with suppress(OSError):
                self._path.write_bytes(msgspec.json.encode(self._counts))

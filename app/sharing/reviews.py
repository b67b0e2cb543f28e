"""The solver's review of many games, and a cache of how many mistakes it found in each."""

from collections.abc import Sequence

import msgspec

from foureyes.engine.errors import InputError
from foureyes.games.advice import ReviewedMove
from foureyes.games.registry import GAMES
from foureyes.referee.account import referee_of
from foureyes.referee.game import Game
from foureyes.sharing.cache import Cache

# In a quick review, for each position under a variant, whose openings no search can solve. It
# proves the second half of a game, and lets ten games be shared in a few seconds.
_VARIANT_SECONDS = 0.05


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


def cached_mistakes(cache: Cache, game: Game) -> list[int]:
    """As `mistakes_in`. A review takes a third of a second, and outlasts a change of names."""
    if not GAMES.reviewer(game.grid.game):
        return []
    acts = [(act.action, act.player, act.board) for act in game.standing]
    played = msgspec.json.encode([game.settings.rules, game.settings.mode, acts])
    return cache.get(played, lambda: mistakes_in(game, review_of(game)))

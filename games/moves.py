"""Positions and moves in notation, as `foureyes.Position` asks each game for them.

Each game has a `moves.py` whose `MOVES` implements `Moves` on that game's own positions.
"""

from typing import Any, Protocol, TypeVar

from foureyes.engine.wording import Text
from foureyes.games.advice import Advice

P = TypeVar("P")

LONGEST_MOVE = 200
"""Characters."""


class Moves(Protocol[P]):
    def position(
        self, board: str | None, hand: str | None, rules: str, players: int, seed: int
    ) -> P:
        """With no board, the start. `seed` decides whatever the game leaves to chance."""

    def at_table(self, position: Any, player: int) -> P:
        """From a referee's `position`, and the `player` whose turn the referee says it is."""

    def hand(self, position: P) -> str | None:
        """What `position` takes as `hand`, for the player to move."""

    def format(self, move: Any) -> str: ...

    def parse(self, text: str) -> Any:
        """Raises `NotationError`. The move need not be legal."""

    def solve(self, position: P, seconds: float | None) -> tuple[str, Advice[Text]]:
        """The best move, in notation and in words."""

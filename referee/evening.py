"""What lasts from game to game at one table: who sits where, who starts, and the score.

A seat is a person, numbered from 1 in the order of the names. A player is a number within one
game, in the order of first placements.
"""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from foureyes.referee.played import Played

SEATS = 4
# `Ply.seats` reaches this length with two arms from one side.
_CLEAR_SIDE = 0.7
# One arm from a seat that is a quarter turn from the expected one outweighs the custom of turns.
_CUSTOM = 0.3


@dataclass(frozen=True)
class Evening:
    starter: int = 1
    """The seat of player 1. The others follow in order."""
    vouched: bool = False
    """A person has said so, and no arm outweighs that."""
    alternates: bool = True
    sides: tuple[float | None, ...] = (None,) * SEATS
    """By seat: its direction from the board in the picture, in radians."""
    wins: tuple[int, ...] = (0,) * SEATS
    """By seat, before the game in play."""
    draws: int = 0

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Evening":
        sides = [None if side is None else float(side) for side in fields["sides"]]
        return cls(
            int(fields["starter"]),
            bool(fields["vouched"]),
            bool(fields["alternates"]),
            tuple(sides[seat] for seat in range(SEATS)),
            tuple(int(fields["wins"][seat]) for seat in range(SEATS)),
            int(fields["draws"]),
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def seats(self, players: int) -> tuple[int, ...]:
        """By player."""
        return tuple((self.starter - 1 + player) % players + 1 for player in range(players))

    def by_player(self, names: Sequence[str], players: int) -> tuple[str, ...]:
        if self.seats(players)[0] == 1:
            return tuple(names)
        padded = (*names, *[""] * SEATS)
        return (*(padded[seat - 1] for seat in self.seats(players)), *names[players:])

    def by_seat(self, names: Sequence[str], players: int) -> tuple[str, ...]:
        return replace(self, starter=2 - self.starter).by_player(names, players)

    def as_seen(self, arms: Sequence[complex], moves: int) -> "Evening":
        """`arms` are each player's mean direction in this game, after so many moves.

        Those of the first two rounds tell who really began. A stray one later on must not.
        """
        if moves <= 2 * len(arms):
            return self._started_by(arms)
        learnt = zip(self.sides, self.with_sides_of(arms).sides, strict=True)
        return replace(self, sides=tuple(new if old is None else old for old, new in learnt))

    def _started_by(self, arms: Sequence[complex]) -> "Evening":
        def fit(starter: int) -> float:
            sides = (self.sides[s - 1] for s in replace(self, starter=starter).seats(len(arms)))
            pairs = zip(arms, sides, strict=True)
            agreed = (arm * cmath.rect(1, -side) for arm, side in pairs if side is not None)
            return sum(each.real for each in agreed) + _CUSTOM * (starter == current)

        current = self.seats(len(arms))[0]
        best = max(range(1, len(arms) + 1), key=fit)
        # Against the computer, one person's arm makes every move.
        settled = self.vouched or not self.alternates
        return self if settled or best == current else replace(self, starter=best)

    def with_sides_of(self, arms: Sequence[complex]) -> "Evening":
        sides = list(self.sides)
        for arm, seat in zip(arms, self.seats(len(arms)), strict=True):
            if abs(arm) >= _CLEAR_SIDE:
                sides[seat - 1] = round(cmath.phase(arm), 2)
        return replace(self, sides=tuple(sides))

    def with_result(self, played: Played) -> "Evening":
        if not played.decided:
            return self
        if played.winner is None:
            return replace(self, draws=self.draws + 1)
        seat = self.seats(played.settings.players or 0)[played.winner - 1]
        return replace(self, wins=tuple(n + (s == seat) for s, n in enumerate(self.wins, 1)))

    def after(self, played: Played) -> "Evening":
        """The start passes on, unless the game was given up and is to be played again."""
        if not (played.decided or (played.moves and played.missed_calls)):
            return self
        starter = self.seats(played.settings.players or 0)[self.alternates]
        return replace(self.with_result(played), starter=starter, vouched=False)

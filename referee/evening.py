"""What lasts from game to game at one table: who sits where, who starts, and the score.

A seat is a place in the list of names, from 1. A player is a number within one game, in the order
of first placements. The score belongs to people, whichever seat they have.
"""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from foureyes.referee.game import Game

SEATS = 4
# `Ply.seats` reaches this length with two arms from one side.
_CLEAR_SIDE = 0.7
# One arm from a seat that is a quarter turn from the expected one outweighs the custom of turns.
_CUSTOM = 0.3


def person(seat: int, name: str, *, computer: bool = False) -> str:
    """Whom a win is credited to: the computer, a name, or the seat of someone who has none."""
    return "computer" if computer else f"name:{name.casefold()}" if name else f"seat:{seat}"


def person_in(game: Game, player: int) -> str:
    return person(game.seats[player - 1], game.names[player - 1], computer=game.computer == player)


@dataclass(frozen=True)
class Evening:
    starter: int = 1
    """The seat of player 1. The others follow in order."""
    vouched: bool = False
    """A person has said so, and no arm outweighs that."""
    sides: tuple[float | None, float | None, float | None, float | None] = (None, None, None, None)
    """By seat: its direction from the board in the picture, in radians."""
    wins: Mapping[str, int] = field(default_factory=dict)
    """By `person`, before the game in play."""
    draws: int = 0
    computer: int | None = None
    """Its seat. Whoever plays it has chosen a side, and keeps it."""
    strength: str = "medium"
    key: str = ""
    """Tells its score from all others, so that a game which is put right can be counted anew."""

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

    def with_sides(self, sides: Mapping[int, float]) -> "Evening":
        """`sides` are by seat. The other seats keep theirs."""
        a, b, c, d = (sides.get(seat, side) for seat, side in enumerate(self.sides, 1))
        return replace(self, sides=(a, b, c, d))

    def sides_of(self, arms: Sequence[complex]) -> dict[int, float]:
        """By seat, where each player's mean direction in this game is clear."""
        seated = zip(arms, self.seats(len(arms)), strict=True)
        return {seat: round(cmath.phase(arm), 2) for arm, seat in seated if abs(arm) >= _CLEAR_SIDE}

    def as_seen(self, arms: Sequence[complex], moves: int) -> "Evening":
        """`arms` are each player's mean direction in this game, after so many moves.

        Those of the first two rounds tell who really began. A stray one later on must not.
        """
        if moves <= 2 * len(arms):
            return self._started_by(arms)
        shown = self.sides_of(arms).items()
        return self.with_sides({seat: side for seat, side in shown if self.sides[seat - 1] is None})

    def _started_by(self, arms: Sequence[complex]) -> "Evening":
        def fit(starter: int) -> float:
            sides = (self.sides[s - 1] for s in replace(self, starter=starter).seats(len(arms)))
            pairs = zip(arms, sides, strict=True)
            agreed = (arm * cmath.rect(1, -side) for arm, side in pairs if side is not None)
            return sum(each.real for each in agreed) + _CUSTOM * (starter == current)

        current = self.seats(len(arms))[0]
        best = max(range(1, len(arms) + 1), key=fit)
        # Against the computer, one person's arm makes every move.
        settled = self.vouched or self.computer
        return self if settled or best == current else replace(self, starter=best)

    def with_names(self, before: Sequence[str], names: Sequence[str]) -> "Evening":
        """Someone who is given their first name keeps the wins of their seat."""
        wins = dict(self.wins)
        for seat, (old, new) in enumerate(zip((*before, *[""] * SEATS), names, strict=False), 1):
            if new and not old and (count := wins.pop(person(seat, ""), 0)):
                wins[person(seat, new)] = wins.get(person(seat, new), 0) + count
        return replace(self, wins=wins)

    def with_result(self, game: Game, times: int = 1) -> "Evening":
        if game.result == "unfinished" or not game.moves:
            return self
        if game.winner is None:
            return replace(self, draws=max(self.draws + times, 0))
        winner = person_in(game, game.winner)
        return replace(self, wins={**self.wins, winner: max(self.wins.get(winner, 0) + times, 0)})

    def after(self, game: Game) -> "Evening":
        """The start passes on, unless the game was given up and is to be played again."""
        if not (game.moves and (game.result != "unfinished" or game.missed_calls)):
            return self
        starter = self.seats(len(game.seats))[not self.computer]
        return replace(self.with_result(game), starter=starter, vouched=False)

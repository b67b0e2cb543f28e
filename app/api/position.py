"""The rules and the search of every game, in notation."""

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING

from foureyes.engine.errors import InputError
from foureyes.engine.game import choose_rules
from foureyes.engine.grid import Grid
from foureyes.engine.wording import listed
from foureyes.games.advice import Value, check_seconds
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.referee.protocol import Referee


@dataclass(frozen=True)
class Outcome:
    """How a game ended."""

    winner: int | None
    """Numbered from 1. None is a draw."""
    cells: list[str]
    """The cells that decided it, if any did."""


@dataclass(frozen=True)
class Solution:
    """The best move that was found, and what it is worth to the player who makes it."""

    move: str
    """In notation, as `Position.play` takes it."""
    value: Value
    proven: bool
    reason: str


class Position:
    """A moment of a game. It never changes, and can be compared, hashed and pickled."""

    def __init__(
        self,
        board: str | None = None,
        hand: str | None = None,
        *,
        game: str | None = None,
        rules: str | None = None,
        players: int | None = None,
        seed: int = 0,
    ) -> None:
        """`board` and `hand` are as for `advise`, and with neither it is the start of the game.

        `seed` decides UNO Quatro's unseen hands and draws. Raises `InputError`.
        """
        for name, text in {"board": board, "hand": hand, "game": game, "rules": rules}.items():
            if not isinstance(text, str | None):
                raise InputError(f"{name} must be text, not {type(text).__name__}")
        played = GAMES.named(game or GAMES.usual)
        counts = played.player_counts
        if players not in (None, *counts):
            allowed = listed(map(str, counts), "or")
            raise InputError(f"{played.title} is for {allowed} players, not {players!r}")
        self._grid, self._rules = played.grid, choose_rules(played, rules)
        moves = GAMES.moves(self.game)
        self._state = moves.position(board, hand, self._rules, players or counts[0], seed)

    @classmethod
    def _of(cls, grid: Grid, rules: str, referee: "Referee") -> "Position":
        """Of a refereed game, with the points and the lapsed lines that no board shows."""
        position = cls.__new__(cls)
        position._grid, position._rules = grid, rules
        position._state = GAMES.moves(grid.game).at_table(referee.position, referee.player)
        return position

    @property
    def game(self) -> str:
        return self._grid.game

    @property
    def board(self) -> str:
        return self._grid.format_board(self._state.board)

    @property
    def hand(self) -> str | None:
        """The mover's piece in Quarto, tiles in UNO Quatro, or side in QuadroPlace."""
        return GAMES.moves(self.game).hand(self._state)

    @property
    def player(self) -> int:
        """Who is to move, numbered from 1."""
        return int(self._state.player)

    def legal_moves(self) -> list[str]:
        """Empty exactly when there is an outcome."""
        return list(map(GAMES.moves(self.game).format, self._state.legal_moves()))

    def play(self, move: str) -> "Position":
        """The position after a move. Raises `InputError`, which names the rule that it breaks."""
        if not isinstance(move, str):
            raise InputError(f"a move must be text, not {type(move).__name__}")
        after = copy.copy(self)
        after._state = self._state.play(GAMES.moves(self.game).parse(move))
        return after

    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        if (ended := self._state.outcome()) is None:
            return None
        return Outcome(ended.winner, sorted(map(self._grid.cell_name, ended.cells)))

    def solve(self, seconds: float | None = None) -> Solution:
        """Search as `advise` does. Raises `InputError` if the game is over."""
        check_seconds(seconds)
        if self.outcome():
            raise InputError("the game is over")
        move, advice = GAMES.moves(self.game).solve(self._state, seconds)
        return Solution(move, advice.value, advice.proven, str(advice.reason))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._state == other._state

    def __hash__(self) -> int:
        return hash(self._state)

    def __repr__(self) -> str:
        return f"<Position of {self.game}, {self._rules}: {self.board}, hand {self.hand}>"

"""The one interface that every game's rules offer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import Text


@dataclass(frozen=True)
class Win:
    """A winning group of cells that stands on a board."""

    cells: tuple[int, ...]
    shared: tuple[str, ...]
    """What its pieces have in common, in a player's words: "tall", "red"."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended."""

    winner: int | None
    """Numbered from 1. None is a draw."""
    cells: tuple[int, ...] = ()


class Position(Protocol):
    """A moment of a game. It never changes, and each game has its own type of move."""

    @property
    def board(self) -> Board: ...

    @property
    def player(self) -> int:
        """Who is to move, numbered from 1."""

    def legal_moves(self) -> Sequence[Any]:
        """Empty exactly when the game has an outcome."""

    def play(self, move: Any) -> Self:
        """Raises `IllegalMoveError`, which names the rule that the move breaks."""

    def outcome(self) -> Outcome | None: ...


class Game(Protocol):
    """A game's notation and rules, on one grid. Its class is called with that grid."""

    @property
    def grid(self) -> Grid: ...

    @property
    def title(self) -> str:
        """As on the box: "UNO Quatro"."""

    @property
    def call(self) -> Text:
        """What players call out at a win: "Four in a row!"."""

    @property
    def win(self) -> Text:
        """A winning group, within a sentence: "a quarto"."""

    @property
    def rule_sets(self) -> tuple[str, ...]:
        """The values of `--rules`, the default first."""

    @property
    def player_counts(self) -> tuple[int, ...]:
        """How many can play, the default first."""

    def parse_board(self, text: str) -> Board:
        """Raises `NotationError`. The reverse is `Grid.format_board`."""

    def parse_piece(self, text: str) -> int:
        """The index into `Grid.contents` of a piece in notation or in words."""

    def describe(self, content: int) -> Text:
        """A piece in words, with no article: "tall dark round hollow", "red 3 swap"."""

    def wins(self, board: Board, rules: str) -> Sequence[Win]:
        """Every winning group on a board whose history is unknown."""

    def problems(self, board: Board, rules: str) -> Sequence[Text]:
        """Sentences on why no legal game leads to this board."""

    def start(self, rules: str, players: int) -> Position: ...


@runtime_checkable
class NumberedGame(Protocol):
    """A game whose pieces bear numbers, though people may play it with plain ones."""

    def without_numbers(self, cells: Collection[int]) -> Game:
        """The game as it judges a board whose pieces in these cells show no number."""


def choose_rules(game: Game, rules: str | None) -> str:
    """The rule set that `--rules` names, or the game's default."""
    if rules is None:
        return game.rule_sets[0]
    if (key := plain_name(rules)) not in game.rule_sets:
        choices = ", ".join(game.rule_sets)
        raise InputError(f"{game.title} has no rules called {rules!r}: choose from {choices}")
    return key


def plain_name(name: str) -> str:
    """A game or a rule set as its option spells it: "UNO Quatro" is "uno-quatro"."""
    return "-".join(name.lower().replace("_", " ").split())

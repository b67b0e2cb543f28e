"""What the tracker asks of each game's referee.

The tracker decides what physically happened: which piece is where, how the board is turned,
whether a move was taken back. A game's referee knows only its rules. It lists the steps that
could come next, plays the one that is chosen, and says what is wrong with any other board.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game, plain_name
from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import Text, listed
from foureyes.referee.events import Event

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MODES = ("announce", "family", "strict")


@dataclass(frozen=True)
class Settings:
    """What the players chose. None leaves the choice to the picture or to the game."""

    game: str | None = None
    rules: str | None = None
    strict: bool = False
    players: int | None = None
    names: tuple[str, ...] = ()
    """By seat at a table, and by player in a stored game."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON values that only one game reads, such as a time limit."""
    family: bool = False
    """A win is waited for, then hinted at, then called. It is never set with `strict`."""

    @property
    def mode(self) -> str:
        return "strict" if self.strict else "family" if self.family else "announce"

    @property
    def awaits_calls(self) -> bool:
        """The players are to find a win by themselves, so nothing may give one away."""
        return self.strict or self.family

    def in_mode(self, mode: str | None) -> "Settings":
        if mode is None:
            return self
        if (mode := plain_name(str(mode))) not in MODES:
            raise InputError(f"the mode is {listed(MODES, 'or')}, not {mode!r}")
        if self.strict and mode != "strict":
            raise InputError(f"strict is a mode too: choose it or {mode}")
        return replace(self, strict=mode == "strict", family=mode == "family")


@dataclass(frozen=True)
class Action:
    """Anything that changes a game: a touch of the board, a button, a clock running out.

    Records store actions, and a game is rebuilt by playing them again. Every game is offered
    `end`, `call`, `turn`, `hand`, `set_apart` and `pick_up`, and may refuse all but the first.
    """

    name: str
    player: int | None = None
    cells: tuple[int, ...] = ()
    piece: int | None = None
    """An index into `Grid.contents`."""


@dataclass(frozen=True, eq=False)
class Step:
    """A legal action that the camera can see, and what it does to the pieces."""

    action: Action
    arrives: int | None = None
    """The cell where a new piece stands once the step is done. It becomes `action.piece`."""
    odds: Floats | None = None
    """Shape (contents,): how likely that piece is to be each content, if 1 is as by chance."""
    moved: Mapping[int, int] = field(default_factory=dict)
    """For each piece that changes cell, from where to where. Its evidence goes with it."""
    removed: Sequence[int] = ()
    """The cells, before the step, whose pieces leave the board."""
    choices: float = 1.0
    """It is one of about this many, all as likely."""
    finishes: bool = False
    """It is the rest of the move before, and so needs no visit of its own."""
    waits_on: int | None = None
    """Where the new piece stands while the step is half done, if that is another cell."""

    @property
    def touched(self) -> set[int]:
        arrives = () if self.arrives is None else (self.arrives,)
        return {*arrives, *self.moved, *self.moved.values(), *self.removed}


@dataclass(frozen=True, eq=False)
class Clues:
    """What a game may use to leave hopeless steps out. Arrays have shape (cells, contents)."""

    seen: Floats
    """Log-likelihoods from the latest view."""
    known: Floats
    """Chances for the referee's own board, from all views."""
    may_differ: Sequence[bool]
    """For each cell, whether the view leaves room for anything but what the referee has there."""
    same_view: bool = False
    """The last move is itself only a guess at what this view shows."""


@dataclass(frozen=True)
class Fault:
    """A board that no legal play leads to. With no `kind` it is a move half done, and no alarm."""

    kind: str
    cells: tuple[int, ...] = ()
    message: Text = ""
    """What is wrong, and how to put it right."""
    one_act: bool = False
    """It took one movement of a hand, however many cells that changed."""
    question: Text = ""
    """Asks whether it is so, where no question about one cell could settle that."""


UNDER_WAY = Fault("", one_act=True)


@dataclass(frozen=True, eq=False)
class Trait:
    """Something that a person can be asked of a piece: "tall", "red", "a 3"."""

    word: Text
    contents: Mask
    """Shape (contents,): the pieces that have it."""
    wins: bool = True
    """A line of pieces that all have it counts."""

    @classmethod
    def of(cls, word: Text, grid: Grid, has: Callable[[int], Any], wins: bool = True) -> Self:
        return cls(word, np.array([False, *map(has, range(1, len(grid.contents)))], bool), wins)


@dataclass(frozen=True, eq=False)
class Claim:
    """That the content of every one of some cells is among `contents`, or with `holds` off, not."""

    cells: tuple[int, ...]
    contents: Mask
    holds: bool = True


@dataclass(frozen=True)
class Question:
    """What the camera cannot tell, and a person can."""

    message: Text
    cells: tuple[int, ...]
    options: Mapping[Text, Action | Claim]
    """What each answer says, by its label."""


class Referee(ABC):
    """One moment of a refereed game. It never changes, so a take-back is an earlier one."""

    traits: ClassVar[Sequence[Trait]] = ()
    colours: ClassVar[Sequence[Trait]] = ()
    """Those traits of which every piece has one. A new piece that shows none is asked about."""
    board_tells_turn: ClassVar[bool] = True
    """Whose turn it is can be worked out after moves that were not seen."""
    relabellings: ClassVar[Sequence[tuple[int, ...]]] = ()
    """Other orders of the contents, in any of which a whole view may name the pieces."""
    usual_move: ClassVar[str] = "place"
    """The action that a written game need not name."""
    finishing: ClassVar[Sequence[str]] = ()
    """The actions that are the rest of the move before."""

    @classmethod
    @abstractmethod
    def begin(cls, game: Game, settings: Settings, board: Board, seconds: float) -> Self:
        """Start on an empty board or join a game. `settings` has its rules and players set."""

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @property
    @abstractmethod
    def player(self) -> int:
        """Whose turn it is, from 1."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """The whole game or match has ended, and the pieces may be cleared away."""

    @property
    @abstractmethod
    def winner(self) -> int | None: ...

    @property
    @abstractmethod
    def position(self) -> Any:
        """The engine's own position, as the game's adviser takes it."""

    @abstractmethod
    def steps(self, clues: Clues) -> Iterable[Step]:
        """What could legally be done next."""

    @abstractmethod
    def play(self, action: Action, seconds: float) -> tuple[Self, Sequence[Event]]:
        """Do a step's action, a button's, or one that was due. Raises `InputError` otherwise."""

    @abstractmethod
    def with_board(self, board: Board) -> Self:
        """The same moment, on a board that no play led to. Never raises."""

    @abstractmethod
    def fault(self, seen: Board) -> Fault | None:
        """What is wrong with another board. None if steps lead to it, or it cannot exist."""

    @abstractmethod
    def due(self, seconds: float) -> Action | None:
        """What follows with nobody touching anything: a win to declare, a clock run out."""

    @abstractmethod
    def details(self, seconds: float) -> Mapping[str, Any]:
        """Plain JSON values for the page: at least `prompt`, a sentence, and `line`, cell names."""

    def buttons(self) -> Mapping[Text, Action]:
        """What the players can tell the referee just now, by label.

        A `credit` says who made the last move, which is then played again after a `turn`.
        """
        return {}

    def lines(self) -> Iterable[Sequence[int]]:
        """The full groups of cells that would count now, if their pieces shared a trait."""
        return ()

    def credible(self, chances: Floats) -> Floats:
        """What the camera makes of each cell, less what no real set could bear out.

        Both have shape (cells, contents). A person's word is added afterwards.
        """
        return chances

    def identify(self, scores: Floats) -> tuple[Floats, Board, float]:
        """Each cell's chances, the likeliest board, and the log-likelihood of all boards together.

        `scores` has shape (cells, contents), and takes each cell by itself.
        """
        weights = np.exp(scores)
        totals = weights.sum(axis=1, keepdims=True)
        return weights / totals, tuple(scores.argmax(axis=1).tolist()), float(np.log(totals).sum())

    def rewound(self, later: Self, seconds: float) -> Self:
        """This moment, when play returns to it from a later one."""
        return self

    @property
    def actor(self) -> int | None:
        """Who has something to do now, as the prompt says. None if no one player has."""
        return None if self.over else self.player

    @property
    def unfinished(self) -> bool:
        """The `actor` has made part of a move, and the rest is still to come."""
        return False

    @property
    def question(self) -> Question | None:
        """What the rules need to know, and no camera could see."""
        return None

    @property
    def hides_moves(self) -> bool:
        """Whether a move can leave as many pieces as before, so that a count may miss it."""
        return False

    @property
    def warning(self) -> Text | None:
        """Why the camera is not to be trusted with this set. It is said once in a game."""
        return None

    @property
    def hand(self) -> int | None:
        """The content that has been handed over, or `EMPTY` while one is awaited."""
        return None

    @property
    def callable(self) -> bool:
        """A call made now would count."""
        return False

    @property
    def timed(self) -> bool:
        """A clock is running."""
        return False

    @property
    def takes_back(self) -> bool:
        """Lifting the newest pieces undoes their moves."""
        return True


class Games(Protocol):
    """The games that can be refereed. Each method raises `InputError` for an unknown one."""

    def named(self, name: str) -> Game:
        """On its stock board."""

    def on(self, grid: Grid) -> Game:
        """On a board that a profile may have resized."""

    def referee(self, name: str) -> type[Referee]: ...

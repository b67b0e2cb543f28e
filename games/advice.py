"""Advice for any game, as the `advise` command, the page and the computer player ask for it.

Each game has an `adviser.py` whose `ADVISER` implements `Adviser` on that game's own positions.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, Literal, Protocol, TypeVar, runtime_checkable

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board
from foureyes.engine.wording import Text, phrase

P = TypeVar("P")
Said = TypeVar("Said", bound=Text, covariant=True)

Value = Literal["win", "draw", "loss", "unknown"]
Strength = Literal["easy", "medium", "hard"]
STRENGTHS: tuple[Strength, ...] = ("easy", "medium", "hard")


@dataclass(frozen=True)
class Question:
    """A position as a person or a script states it."""

    board: str | Board
    """Text in the game's notation, or a board that was read from a picture."""
    hand: str | None = None
    rules: str | None = None
    details: Mapping[str, object] = field(default_factory=dict)
    """What else a board does not show, such as `player`. Values are as typed, and unchecked."""


@dataclass(frozen=True)
class Advice(Generic[Said]):
    """A move, what it is worth to the player who makes it, and why. Users get `Advice[str]`."""

    value: Value
    proven: bool
    move: Said
    """A sentence to say aloud: "Place it on b2, and give the tall dark round hollow piece."."""
    reason: Said
    cells: tuple[int, ...] = ()
    """The cells to mark on the picture."""
    board_after: Board | None = None
    """What the board must show once the move is made."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """The move in this game's own JSON fields, such as `cell` and `give`."""

    @property
    def arrows(self) -> list[list[object]]:
        """From and to, by the cells' names, if the move takes a piece across the board."""
        return [[self.fields["from"], self.fields["cell"]]] if self.fields.get("from") else []

    @property
    def worth(self) -> Text:
        """As a sentence."""
        proven = {
            "win": phrase("A proven win."),
            "draw": phrase("A proven draw."),
            "loss": phrase("A proven loss."),
        }
        return (
            proven[self.value]
            if self.proven and self.value in proven
            else phrase("Not proven best.")
        )

    def as_json(self) -> dict[str, object]:
        return {
            "value": self.value,
            "proven": self.proven,
            **self.fields,
            "move": self.move,
            "reason": self.reason,
        }


@dataclass(frozen=True)
class ReviewedMove:
    """One step of a finished game, with hindsight."""

    player: int
    move: Text
    """What was done: "placed it on b2"."""
    board: Board
    """After the move."""
    value: Value
    """After the move, for the player who made it."""
    verdict: Literal["best", "missed_win", "mistake", "lost_the_game", "unknown"]
    comment: Text = ""
    """What was better, when something was."""
    cell: int | None = None
    """Where the move was made."""
    better: int | None = None
    """Where it should have been."""

    @property
    def judgement(self) -> Text:
        """The verdict as a sentence, if it is a bad one."""
        return {
            "missed_win": phrase("Missed a win."),
            "mistake": phrase("A mistake."),
            "lost_the_game": phrase("This lost the game."),
        }.get(self.verdict, "")


@dataclass(frozen=True)
class Moment:
    """A step of play that never happened at the table: of a better line, or of a second try."""

    move: str
    """In notation."""
    message: Text
    board: Board
    """Afterwards."""
    cells: tuple[int, ...] = ()
    """To mark."""


@dataclass(frozen=True)
class Retry:
    """A game that is taken up again from one of its moves, against the computer."""

    moments: Sequence[Moment]
    board: Board
    prompt: Text
    hand: int | None = None
    """The content that must be placed."""
    cells: Mapping[str, int] = field(default_factory=dict)
    """The moves that tapping a cell makes, in notation."""
    pieces: Mapping[str, int] = field(default_factory=dict)
    """And tapping a piece, which is a content."""
    line: tuple[int, ...] = ()


class Adviser(Protocol[P]):
    """Calls block while they search, without holding the GIL, and may come from any thread."""

    @property
    def details(self) -> tuple[str, ...]:
        """The keys of `Question.details` that it reads."""

    def prepare(self) -> None:
        """Load or compile the search now, so that the first answer takes no longer than others."""

    def position(self, question: Question) -> P:
        """Raises `InputError` if the question spells no legal position."""

    def advise(
        self, position: P, seconds: float | None = None, *, hints: bool = False
    ) -> Advice[Text]:
        """The best move found in `seconds`. Raises `InputError` if the game is over.

        With `hints`, `fields` may also rate the player's other choices, for the page to mark.
        """

    def computer_move(self, position: P, strength: Strength, random: Random) -> Advice[Text]:
        """The computer's own move. Its `move` is in the first person, for a human to carry out."""


class Reviewer(Protocol):
    """The `REVIEWER` of a game's `review.py`. Each method takes the game's last referee."""

    def review(self, referee: Any, seconds: float | None = None) -> list[ReviewedMove]: ...

    def better_line(self, referee: Any, step: int, seconds: float | None = None) -> list[Moment]:
        """The best move in place of a step of the review, and what follows with best play."""

    def retry(self, referee: Any, step: int, moves: Sequence[str]) -> Retry:
        """After `moves` in place of that step, and then the computer's replies."""


@runtime_checkable
class HandReader(Protocol):
    """An adviser whose game shows the piece in hand to the camera."""

    def hand_in(self, reader: Any, image: Any, view: Any) -> str | None:
        """The notation of the piece that is set apart beside the board, if one is."""


@runtime_checkable
class HiddenHands(Protocol):
    """An adviser whose players each hold pieces that the others do not see."""

    def parse_hand(self, text: str) -> list[str]:
        """The pieces in notation, from notation or words. Raises `InputError` for no hand."""


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"the time for a search must be above 0 seconds, not {seconds}")

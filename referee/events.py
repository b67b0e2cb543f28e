"""What the referee announces."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypedDict

from msgspec import UNSET

from foureyes.engine.game import Game
from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import Message, Text, at, listed, phrase, who

if TYPE_CHECKING:
    from foureyes.referee.protocol import Fault, Question

# Bookkeeping that would only interrupt the players if it were said aloud.
_SILENT = frozenset({"corrected", "ended", "handed"})
# What a quiet voice still says, besides results and remarks on a call.
_PRESSING = frozenset(
    {"illegal", "restored", "question", "reopened", "match_over", "hint", "computer"}
)
RESULTS = frozenset({"won", "drawn", "scored", "missed_call", "lapsed"})
"""The events that are announced only when they are all but certain."""


Fields = TypedDict(
    "Fields",
    {
        "game": str,
        "board": str | None,
        "player": int | None,
        "winner": int | None,
        "name": str,
        "seat": int,
        "names": list[str],
        "seats": list[int],
        "piece": str,
        "from": str,
        "cell": str,
        "cells": list[str],
        "was": list[str],
        "pieces": list[str],
        "moved": dict[str, str],
        "column": str,
        "columns": list[str],
        "kind": str,
        "by": str,
        "shared": list[str],
        "round": int,
        "how": str,
        "points": int | float,
        "scores": list[int | float],
        "running": bool,
        "question": int,
        "options": list[Text],
        "guessed": bool,
        "unsure": bool,
        "unnumbered": bool,
        "photos": list[str],
        "error": str,
    },
    total=False,
)
"""All that an event can hold, with cells, pieces and boards in notation. A log keeps no other."""

if TYPE_CHECKING:
    Values = Mapping[str, Any]
else:
    Values = Fields


@dataclass(frozen=True)
class Event:
    """One announcement: a line of `replay --json`, and a sentence to print and speak."""

    name: str
    message: Text
    """It has "Player 1" and "on a1": the table puts names and places in."""
    fields: Values = field(default_factory=lambda: {})
    frame: int = 0
    seconds: float | None = None
    view: int = field(default=0, compare=False)
    """How many observations there had been. Unlike `frame`, it never starts again."""
    game: Any = field(default=UNSET, compare=False, repr=False)
    """On `ended`: the `Game`, as it looks now that all of it has been seen."""

    @property
    def spoken(self) -> bool:
        return self.name not in _SILENT or ("player" in self.fields and self.name == "corrected")

    @property
    def pressing(self) -> bool:
        """A fault, a question or a result, which even a quiet voice says."""
        return self.name in _PRESSING | RESULTS or (
            self.name == "unclear" and "kind" in self.fields
        )

    def as_a_guess(self) -> "Event":
        if self.fields.get("guessed"):
            return self
        return replace(
            self, message=as_a_guess(self.message), fields={**self.fields, "guessed": True}
        )

    def to_json(self) -> dict[str, Any]:
        time = {} if self.seconds is None else {"seconds": round(self.seconds, 3)}
        head = {"event": self.name, "frame": self.frame, **time}
        return {**head, **self.fields, "message": str(self.message)}


def as_a_guess(sentence: Text) -> Text:
    """It says so once, however often it is put in doubt."""
    guess = phrase("My best guess: {what}", what=sentence)
    return (
        sentence if isinstance(sentence, Message) and sentence.template == guess.template else guess
    )


def with_doubts(events: Sequence[Event], *, guessed: bool, unsure: bool) -> list[Event]:
    """One act's events. What is `guessed` is its results, or else its move."""
    if guessed and any(said.name in RESULTS for said in events):
        return [said.as_a_guess() if said.name in RESULTS else said for said in events]
    if not (events and (guessed or unsure)):
        return list(events)
    first, *rest = events
    if guessed:
        return [first.as_a_guess(), *rest]
    message = phrase("I think {what}", what=first.message)
    return [replace(first, message=message, fields={**first.fields, "unsure": True}), *rest]


def event(name: str, message: Text, **fields: Any) -> Event:
    return Event(name, message, fields)


def placed(game: Game, player: int, cell: int, piece: int) -> Event:
    """`piece` is an index into `Grid.contents`."""
    where, what = game.grid.cell_name(cell), the_piece(game, piece)
    message = phrase(
        "{player} places {piece} {where}.", player=who(player), piece=what, where=at(where)
    )
    return event("placed", message, player=player, cell=where, piece=game.grid.contents[piece])


def won(grid: Grid, player: int, cells: Iterable[int], message: Text, **fields: Any) -> Event:
    return event("won", message, player=player, cells=cell_names(grid, cells), **fields)


def asked(grid: Grid, question: "Question") -> Event:
    cells = cell_names(grid, question.cells)
    return event("question", question.message, options=list(question.options), cells=cells)


def illegal(grid: Grid, fault: "Fault") -> Event:
    return event("illegal", fault.message, kind=fault.kind, cells=cell_names(grid, fault.cells))


def ended(grid: Grid, board: Board, winner: int | None) -> Event:
    message = (
        phrase("The game ended, won by {player}.", player=who(winner))
        if winner
        else phrase("The game ended, with no winner.")
    )
    return event("ended", message, board=grid.format_board(board), winner=winner)


def result_in_words(winner: int | None) -> Text:
    return phrase("{player} has won.", player=who(winner)) if winner else phrase("A draw.")


def corrected(game: Game, before: Board, after: Board, player: int | None = None) -> Event:
    """With `player`, whose turn it is has changed too."""
    grid, cells = game.grid, differing(before, after)
    words: list[Text] = [
        phrase("{piece} is {where}", piece=the_piece(game, after[c]), where=cells_at(grid, [c]))
        if after[c]
        else phrase("nothing is {where}", where=cells_at(grid, [c]))
        for c in cells
    ]
    words += [phrase("it is {player}'s turn", player=who(player))] if player else []
    why = listed(words) if words else phrase("the moves were made in another order")
    return event(
        "corrected",
        phrase("Correction: {what}.", what=why),
        cells=[grid.cell_name(cell) for cell in cells],
        was=[grid.contents[before[cell]] for cell in cells],
        pieces=[grid.contents[after[cell]] for cell in cells],
        board=grid.format_board(after),
        **({"player": player} if player else {}),
    )


def differing(board: Board, other: Board) -> list[int]:
    return [cell for cell, held in enumerate(board) if held != other[cell]]


def cell_names(grid: Grid, cells: Iterable[int]) -> list[str]:
    """In the order that they are read out: a1, b2, c3, d4."""
    return sorted(grid.cell_name(cell) for cell in cells)


def cells_at(grid: Grid, cells: Iterable[int]) -> Text:
    """ "on a1 and b2", which a table puts in the words of the real board."""
    return at(*cell_names(grid, cells))


def the_piece(game: Game, content: int) -> Text:
    """With its article and noun. A game that has better words than these has a `refer`."""
    refer = getattr(game, "refer", None)
    return refer(content) if refer else phrase("the {kind} piece", kind=game.describe(content))

"""The Quarto referee: placements, calls, lapsed lines and points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from foureyes.engine.errors import IllegalMoveError, InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import (
    ATTRIBUTES,
    PIECES,
    format_piece,
    piece_of,
    shared_attributes,
)
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import rules_named, unplayed
from foureyes.engine.wording import Text, phrase, who
from foureyes.games.quarto.calls import Calls, other
from foureyes.games.quarto.distinct import posterior
from foureyes.games.quarto.faults import fault_in
from foureyes.referee import events
from foureyes.referee.events import Event, cell_names, event
from foureyes.referee.priors import SURPRISE, TAKE_BACK
from foureyes.referee.protocol import Action, Clues, Fault, Floats, Referee, Settings, Step, Trait

_ONLY = len(PIECES) * np.eye(len(QUARTO.contents))
"""By content: the odds of a step that places just that piece."""
PATIENCE = 10.0
"""Seconds for which family mode waits for a call: before its hint, and again after it."""


def _trait(word: str) -> Trait:
    return Trait.of(
        phrase(word), QUARTO, lambda content: word in shared_attributes([piece_of(content)])
    )


@dataclass(frozen=True)
class QuartoReferee(Referee):
    game: Game
    strict: bool
    calls: Calls
    handed: int = EMPTY
    """The piece that has been handed over, as a content, if we know it."""
    told: bool = False
    """A player or the computer said which."""
    waiting: bool = False
    """It stands where it was set apart. Once it is picked up, whatever is placed is that piece."""
    family: bool = False
    since: float = 0.0
    """When the last piece was placed, or the hint given."""
    hinted: bool = False

    traits = tuple(_trait(word) for pair in ATTRIBUTES for word in reversed(pair))

    @classmethod
    def begin(cls, game: Game, settings: Settings, board: Board, seconds: float) -> Self:
        calls = Calls.joining(rules_named(settings.rules), board)
        return cls(game, settings.strict, calls, family=settings.family, since=seconds)

    @property
    def board(self) -> Board:
        return self.calls.board

    @property
    def player(self) -> int:
        """Who places the next piece."""
        return self.calls.player

    @property
    def actor(self) -> int | None:
        """Until a piece is handed over, it is the giver."""
        if self.over or EMPTY not in self.board:
            return None
        return self.player if self.handed else other(self.player)

    @property
    def over(self) -> bool:
        return self.calls.over

    @property
    def winner(self) -> int | None:
        return self.calls.winner

    @property
    def hand(self) -> int:
        return self.handed

    @property
    def callable(self) -> bool:
        return bool(self.calls.live) and not self.over

    @property
    def timed(self) -> bool:
        """A full board is waited on either way, or the wait would tell that a quarto stands."""
        return self.family and not self.over and (self.callable or EMPTY not in self.board)

    @property
    def position(self) -> Position:
        """For the adviser. Raises `InputError` if players chose to go on with a piece twice."""
        calls, hand = self.calls, piece_of(self.handed) if self.handed else None
        out_of_turn = calls.player != 1 + len(calls.order) % 2
        position = Position(self.board, hand, calls.rules, calls.scores, calls.lapsed, out_of_turn)
        # Advice must not give away a quarto that nobody has called.
        return position if self.over else position.lapse()

    def steps(self, clues: Clues) -> Iterator[Step]:
        empty = [] if self.over else [cell for cell, held in enumerate(self.board) if held == EMPTY]
        # Of moves seen together, the one that makes a quarto was most likely the last.
        waits = self.strict or self.family or self.calls.rules.scores_points
        past_a_win = self.calls.live and not waits
        choices = len(empty) * np.exp(TAKE_BACK * bool(past_a_win))
        # The camera may be wrong about the piece that it saw set apart, as a person is not.
        other_pieces = 0 if self.told else len(PIECES) * np.exp(-SURPRISE)
        odds = _ONLY[self._owed] + other_pieces if self._owed else None
        for cell in empty:
            yield Step(Action("place", self.player, (cell,)), cell, odds, choices=choices)

    def play(self, action: Action, seconds: float) -> tuple[Self, Sequence[Event]]:
        calls, said = self.calls, list[Event]()
        match action:
            case Action("place", _, (cell,), int(piece)) if piece != EMPTY:
                if self.over or self.board[cell] != EMPTY:
                    raise IllegalMoveError("occupied", "no piece can be placed there now")
                placed = events.placed(self.game, self.player, cell, piece)
                return replace(self._moved_on(calls.place(cell, piece)), since=seconds), [placed]
            case Action("hand" | "set_apart", piece=int(piece)):
                return self._hand_over(piece, told=action.name == "hand")
            case Action("pick_up") if self.waiting:
                return replace(self, waiting=False), []
            case Action("turn", int(player)):
                calls = replace(calls, player=player)
            case Action("call", player):
                # In a family, handing a piece over does not cost its maker the call.
                handed = bool(self.handed) and not self.family
                calls, said = calls.call(player, self.strict or self.family, handed=handed)
            case Action("hint") if self.callable:
                hint = event(
                    "hint", phrase("Look at the board again. Has someone missed something?")
                )
                return replace(self, hinted=True, since=seconds), [hint]
            case Action("declare", cells=cells):
                calls, said = calls.declare(cells, missed=self.family)
            case Action("lapse", cells=cells):
                calls, said = calls.lapse(cells)
            case Action("end"):
                calls, said = calls.end(self.strict, family=self.family)
            case _:
                raise InputError(f"Quarto has no {action.name!r}")
        return (self if calls is self.calls else replace(self, calls=calls)), said

    def with_board(self, board: Board) -> Self:
        played = board.count(EMPTY) < self.board.count(EMPTY) or self.handed in set(board) - {EMPTY}
        calls = self.calls.with_board(board)
        return self._moved_on(calls) if played else replace(self, calls=calls)

    def identify(self, scores: Floats) -> tuple[Floats, Board, float]:
        found = posterior(scores)
        return found.chances, found.board, found.log_likelihood

    def lines(self) -> list[tuple[int, ...]]:
        return [group.cells for group in self.calls.open_groups]

    def fault(self, seen: Board) -> Fault | None:
        return fault_in(self.game, self.board, seen, self._owed)

    def due(self, seconds: float) -> Action | None:
        calls = self.calls
        if self.over:
            return None
        if self.strict:
            return Action("lapse", cells=calls.passed[0].cells) if calls.passed else None
        if self.timed and not calls.passed:
            if seconds < self.since + PATIENCE:
                return None
            if calls.live and not self.hinted:
                return Action("hint")
        if made := calls.passed or calls.live:
            return Action("declare", cells=min(made, key=lambda q: calls.made_at(q.group)).cells)
        return None if EMPTY in self.board else Action("end")

    def rewound(self, later: Self, seconds: float) -> Self:
        return replace(self, since=seconds) if self.timed else self

    def buttons(self) -> Mapping[Text, Action]:
        calls, buttons = self.calls, dict[Text, Action]()
        if not self.over:
            buttons = {
                phrase("{player}: Quarto!", player=who(p)): Action("call", p) for p in (1, 2)
            }
            buttons |= {} if EMPTY in self.board else {phrase("End the game"): Action("end")}
        if len(calls.order) > calls.joined:
            player = other(calls.placers[-1])
            buttons[phrase("That was {player}'s move", player=who(player))] = Action(
                "credit", player
            )
        return buttons

    def details(self, seconds: float) -> Mapping[str, Any]:
        calls = self.calls
        line = {cell for group, _ in calls.awards for cell in group.cells}
        return {
            "prompt": self._prompt(),
            "line": cell_names(QUARTO, line),
            "left": [format_piece(piece) for piece in unplayed(self.board)],
            "hand": QUARTO.contents[self.handed] if self.handed else None,
            "scores": list(calls.scores) if calls.rules.scores_points else None,
        }

    @property
    def _owed(self) -> int:
        return self.handed if self.told or self.waiting else EMPTY

    def _moved_on(self, calls: Calls) -> Self:
        return type(self)(self.game, self.strict, calls, family=self.family, since=self.since)

    def _hand_over(self, piece: int, *, told: bool) -> tuple[Self, Sequence[Event]]:
        if piece == EMPTY or piece in self.board:
            raise IllegalMoveError("duplicate", "only an unplayed piece can be handed over")
        if self.over or (self.told and (not told or piece == self.handed)):
            return self, []
        message = phrase(
            "{player} is handed {piece}.",
            player=who(self.player),
            piece=events.the_piece(self.game, piece),
        )
        handed = event("handed", message, player=self.player, piece=QUARTO.contents[piece])
        return replace(self, handed=piece, told=told, waiting=not told), [handed] * (
            piece != self.handed
        )

    def _prompt(self) -> Text:
        if self.over:
            return events.result_in_words(self.winner)
        if EMPTY not in self.board:
            return phrase("The board is full. Call, or end the game.")
        player, giver = who(self.player), who(other(self.player))
        if self.handed:
            piece = events.the_piece(self.game, self.handed)
            return phrase("{player} to place {piece}.", player=player, piece=piece)
        return phrase("{giver} picks a piece for {player} to place.", giver=giver, player=player)


REFEREE = QuartoReferee

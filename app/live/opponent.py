"""The computer as a player: it says its move, and checks that a person makes it."""

import threading
from dataclasses import dataclass
from random import Random
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.wording import Text, joined, listed, phrase
from foureyes.games.advice import STRENGTHS, Advice, Strength
from foureyes.games.registry import GAMES
from foureyes.live.watcher import Watcher
from foureyes.referee.events import cell_names
from foureyes.referee.inputs import Call, Computer, Hand, Retract
from foureyes.referee.protocol import Action
from foureyes.referee.table import Table


@dataclass(frozen=True)
class _Plan:
    """A move that has been said and not yet made."""

    advice: Advice[Text]
    before: Board
    hand: int | None
    moments: int
    """How many positions the game had had. Fewer mean a take-back."""
    player: int
    moves: int
    """How many had been made."""

    @property
    def after(self) -> Board:
        return self.advice.board_after or self.before

    def agreement(self, board: Board, target: Board) -> list[bool]:
        """By cell. A piece that the move leaves alone may have been read anew meanwhile."""
        return [
            held == wanted if was != will else (held == EMPTY) == (wanted == EMPTY)
            for held, wanted, was, will in zip(board, target, self.before, self.after, strict=True)
        ]


def checked_strength(strength: str) -> Strength:
    if strength not in STRENGTHS:
        raise InputError(f"the computer plays {listed(STRENGTHS, 'or')}, not {strength!r}")
    return STRENGTHS[STRENGTHS.index(strength)]


class Opponent:
    """Thinks in a thread of its own, whenever the table gives the computer a seat."""

    def __init__(self, watcher: Watcher, random: Random | None = None) -> None:
        self._watcher, self._random = watcher, random or Random()
        self._plan: _Plan | None = None
        self._message: Text | None = None
        self._considered: object = None
        self._playing: object = None
        threading.Thread(target=self._play, daemon=True).start()

    def sit(self, seat: int | None, strength: str = "medium") -> None:
        """Play from that seat from now on, or with None stop playing."""
        if seat not in (None, 1, 2):
            raise InputError("the computer can be player 1 or player 2")
        self._watcher.apply(Computer(seat, checked_strength(strength)))

    @property
    def seat(self) -> int | None:
        return self._watcher.table.evening.computer

    @property
    def strength(self) -> Strength:
        return checked_strength(self._watcher.table.evening.strength)

    @property
    def player(self) -> int | None:
        """Its number in the game in play."""
        evening = self._watcher.table.evening
        return evening.seats(2).index(evening.computer) + 1 if evening.computer else None

    def state(self) -> dict[str, Any]:
        plan, game = self._plan, self._watcher.table.game
        cells = cell_names(game.grid, plan.advice.cells) if plan and game else []
        return {
            "player": self.player,
            "seat": self.seat,
            "strength": self.strength,
            "message": self._message and self._watcher.table.naming.words(self._message),
            "cells": cells,
            "arrows": plan.advice.arrows if plan else [],
        }

    def _play(self) -> None:
        watcher = self._watcher
        while not watcher.stopped.is_set():
            if not watcher.wait(lambda: self._situation != self._considered, 1.0):
                continue
            self._considered = self._situation
            if self._playing != (playing := (self.seat, self.strength)):
                self._playing = playing
                self._drop_plan()
            try:
                self._consider(watcher.table)
            except InputError as error:
                self._say(phrase("I cannot move: {cause}.", cause=error.args[0]))

    @property
    def _situation(self) -> object:
        table = self._watcher.table
        return table.referee, table.in_order, self.player, self.strength

    def _consider(self, table: Table) -> None:
        referee, game = table.referee, table.rules
        if self._plan and self._plan.player == self.player and self._is_botched(self._plan, table):
            # Out of the game, the piece may be slid to its cell, or be lifted, with no fault.
            self._watcher.apply(Retract())
            refusal = phrase("That is not my move. Please take it back.")
            self._say(joined([refusal, self._plan.advice.move]))
            return
        if not self.player or not referee or not game or referee.over:
            self._drop_plan()
            return
        if self._plan and self._plan.player == self.player and not self._is_over(self._plan, table):
            return
        self._drop_plan()
        if not table.in_order or (referee.player == self.player) == (referee.hand == EMPTY):
            return
        self._call_if_due(table)
        position = referee.position
        # A position with hidden hands cannot know its outcome.
        if table.referee is not referee or (hasattr(position, "outcome") and position.outcome()):
            return
        adviser = GAMES.adviser(game.grid.game)
        moments, moves = len(table.positions()), len(table.game.moves) if table.game else 0
        advice = adviser.computer_move(position, self.strength, self._random)
        if table.referee is referee and self.player:
            self._plan = _Plan(advice, referee.board, referee.hand, moments, self.player, moves)
            self._say(advice.move)
            self._considered = None

    def _is_botched(self, plan: _Plan, table: Table) -> bool:
        """Whether one move has been made for it since the plan, and that is no part of its own."""
        referee, game = table.referee, table.game
        if not referee or not game or len(referee.board) != len(plan.before):
            return False
        made, unmade = (plan.agreement(referee.board, to) for to in (plan.after, plan.before))
        movers = [move.player for move in game.moves[plan.moves :]]
        return movers == [plan.player] and not all(map(max, made, unmade))

    def _is_over(self, plan: _Plan, table: Table) -> bool:
        """Check the board against the plan, and say whether to think afresh."""
        referee, game = table.referee, table.rules
        if not referee or not game or len(referee.board) != len(plan.before):
            return True
        made, unmade = (plan.agreement(referee.board, to) for to in (plan.after, plan.before))
        if all(made):
            if (gift := plan.advice.fields.get("give")) is None:
                return True
            self._drop_plan()
            self._call_if_due(table)
            self._watcher.apply(Hand(str(gift)))
            return False
        if len(table.positions()) < plan.moments:
            return True
        if all(unmade):
            if referee.hand and referee.hand != plan.hand:
                return True
            if table.in_order:
                self._say(plan.advice.move)
            return False
        return not all(map(max, made, unmade)) and referee.player == self.player

    def _call_if_due(self, table: Table) -> None:
        """In strict mode it never misses a call, whoever made the line. A family keeps its own."""
        referee, settings = table.referee, table.settings
        if not (settings.awaits_calls and referee and referee.callable):
            return
        if settings.strict or referee.play(Action("call"), 0)[0].winner == self.player:
            self._watcher.apply(Call(self.player))

    def _say(self, message: Text) -> None:
        if message != self._message:
            self._message = message
            self._watcher.remark("computer", message, player=self.player)

    def _drop_plan(self) -> None:
        if self._plan or self._message:
            self._plan = self._message = None
            self._watcher.announce([])

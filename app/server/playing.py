"""The routes by which players tell the referee things."""

import math
from dataclasses import replace
from typing import Any

from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import listed, phrase
from foureyes.games.registry import GAMES
from foureyes.live.opponent import Opponent
from foureyes.live.watcher import Watcher
from foureyes.referee.evening import SEATS
from foureyes.referee.events import Event
from foureyes.referee.history import settled
from foureyes.referee.protocol import Settings
from foureyes.referee.table import Table
from foureyes.server.requests import Message, command

_MOST_PLAYERS = 4
_MOST_MINUTES = 600
_SIDES = {"right": 0.0, "near": math.pi / 2, "left": math.pi, "far": -math.pi / 2}
"""Directions in the picture."""


def game_at(table: Table) -> Game:
    if table.game is None:
        raise InputError(phrase("no board has been seen yet"))
    return table.game


def routes(watcher: Watcher, opponent: Opponent) -> list[Route]:
    def press(message: Message) -> None:
        def unless_overtaken(table: Table) -> list[Event]:
            # Two people may reach for Pass at once, each on a page that shows the same turn.
            if table.referee and message.get("turn", int) not in (None, table.referee.player):
                raise InputError(phrase("the turn has passed on meanwhile"))
            return table.press(message.need("label", str))

        watcher.do(unless_overtaken)

    def hand(message: Message) -> None:
        piece = message.need("piece", str)
        watcher.do(lambda table: table.hand(game_at(table).parse_piece(piece)))

    def correct(message: Message) -> None:
        game, piece = game_at(watcher.table), message.need("piece", str)
        cell = game.grid.parse_cell(message.need("cell", str))
        content = EMPTY if piece == game.grid.contents[EMPTY] else game.parse_piece(piece)
        watcher.do(lambda table: table.correct(cell, content))

    def answer(message: Message) -> None:
        watcher.do(lambda table: table.answer(message.need("option", str)))

    def rename(message: Message) -> None:
        names = message.need("names", list)
        if len(names) > _MOST_PLAYERS or not all(isinstance(name, str) for name in names):
            raise InputError(f"names must be a list of at most {_MOST_PLAYERS} texts")
        watcher.do(lambda table: table.rename(names))

    def starter(message: Message) -> None:
        watcher.do(lambda table: table.started_by(message.need("seat", int)))

    def sides(message: Message) -> None:
        """By seat: a side of the picture, or null to leave it as it is known."""
        given = dict(enumerate(message.need("sides", list)))
        if not all(side is None or side in tuple(_SIDES) for side in given.values()):
            raise InputError(f"a side is {listed(_SIDES, 'or')}")

        def seated(table: Table) -> list[Event]:
            known = (
                _SIDES.get(given.get(n) or "", was) for n, was in enumerate(table.evening.sides)
            )
            return table.seat(replace(table.evening, sides=tuple(known)))

        watcher.do(seated)

    def reset_score(_: Message) -> None:
        watcher.do(lambda table: table.seat(replace(table.evening, wins=(0,) * SEATS, draws=0)))

    def new_game(message: Message) -> None:
        table, name = watcher.table, message.get("game", str)
        game = GAMES.named(name) if name else table.game
        another = game is not None and (not table.game or table.game.grid.game != game.grid.game)
        settings = table.settings
        if another:
            settings = replace(settings, game=name, rules=None, players=None)
        settings = _changed(settings, message)
        if game:  # Tried first, so that a bad choice does not end the game on the table.
            settled(game, settings)
        if another:
            watcher.change_game(settings)
        else:
            watcher.do(lambda table: table.new_game(settings))

    def computer(message: Message) -> None:
        opponent.sit(message.get("player", int), message.get("strength", str) or opponent.strength)

    return [
        command("/press", press),
        command("/answer", answer),
        command("/hand", hand),
        command("/correct", correct),
        command("/names", rename),
        command("/starter", starter),
        command("/sides", sides),
        command("/reset-score", reset_score),
        command("/new-game", new_game),
        command("/computer", computer),
        command("/undo", lambda _: watcher.do(lambda table: table.undo(opponent.against))),
        command("/accept", lambda _: watcher.do(lambda table: table.accept())),
    ]


def _changed(settings: Settings, message: Message) -> Settings:
    kinds: dict[str, type] = {"rules": str, "strict": bool, "players": int}
    given: dict[str, Any] = {name: message.get(name, kind) for name, kind in kinds.items()}
    if (minutes := message.get("minutes", int)) is not None:
        if not 1 <= minutes <= _MOST_MINUTES:
            raise InputError(f"the time limit must be 1 to {_MOST_MINUTES} minutes")
        given["options"] = {**settings.options, "time_limit": 60 * minutes}
    if mode := "strict" if given["strict"] else message.get("mode", str):
        settings = replace(settings, strict=False).in_mode(mode)
    return replace(settings, **{name: value for name, value in given.items() if value is not None})

"""The routes for advice.

Each answer goes only to the page that asked, so a hand entered on one phone stays on it.
"""

import threading
from dataclasses import replace
from typing import Any

from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.wording import phrase
from foureyes.games.advice import Adviser, HandReader, HiddenHands, Question
from foureyes.games.registry import GAMES
from foureyes.live.watcher import Watcher
from foureyes.referee.events import cell_names
from foureyes.server.requests import Message, command
from foureyes.vision.reading.view import View


def routes(watcher: Watcher, searching: threading.Lock) -> list[Route]:
    def consult() -> tuple[Game, Adviser[Any]]:
        table = watcher.table
        if (game := table.rules) is None:
            raise InputError(phrase("no board has been seen yet"))
        if table.settings.strict and not (table.referee and table.referee.over):
            raise InputError(phrase("hints are off in strict mode"))
        return game, GAMES.adviser(game.grid.game)

    def advice(message: Message) -> dict[str, Any]:
        with searching:
            game, adviser = consult()
            referee: Any = watcher.table.referee
            naming = watcher.table.naming
            if hand := message.get("hand", str):
                if message.get("player", int) not in (None, referee.player):
                    raise InputError(
                        phrase("it is {player}'s turn", player=naming.of(referee.player))
                    )
                state, options = watcher.state(), watcher.table.settings.options
                details = {**options, "players": state["players"]}
                position = adviser.position(
                    Question(referee.board, watcher.wording.ours(hand), state["rules"], details)
                )
            else:
                position = referee.position
            best = adviser.advise(position, hints=True)
        return {
            **watcher.wording.fields(
                replace(
                    best, move=naming.words(best.move), reason=naming.words(best.reason)
                ).as_json()
            ),
            "arrows": best.arrows,
            "cells": cell_names(game.grid, best.cells),
        }

    def shown_hand(_: Message) -> dict[str, Any]:
        adviser, session, frame = consult()[1], watcher.session, watcher.frame
        hand = None
        if isinstance(adviser, HandReader) and frame and isinstance(session.view, View):
            hand = adviser.hand_in(session.reader, frame.image, session.view)
        if hand is None:
            raise InputError(phrase("I see no tiles: hold them upright and apart, beside the tray"))
        return tiles_in(hand)

    def tiles_in(hand: str) -> dict[str, Any]:
        if not isinstance(adviser := consult()[1], HiddenHands):
            raise InputError("this game has no hidden hands")
        return {"tiles": adviser.parse_hand(watcher.wording.ours(hand))}

    return [
        command("/advice", advice),
        command("/shown-hand", shown_hand),
        command("/typed-hand", lambda message: tiles_in(message.need("hand", str))),
    ]

"""The routes by which players tell the referee things."""

from typing import Any

import msgspec
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.wording import phrase
from foureyes.live.opponent import Opponent
from foureyes.live.watcher import Watcher
from foureyes.referee import inputs
from foureyes.referee.table import Table
from foureyes.server.requests import Message, command


def game_at(table: Table) -> Game:
    if table.rules is None:
        raise InputError(phrase("no board has been seen yet"))
    return table.rules


def routes(watcher: Watcher, opponent: Opponent) -> list[Route]:
    def apply(do: str, **fields: Any) -> None:
        try:
            given = msgspec.convert({"do": do, **fields}, inputs.PersonInput)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        watcher.apply(given)

    def route(path: str, do: str, **kinds: type) -> Route:
        return command(
            path, lambda sent: apply(do, **{k: sent.need(k, v) for k, v in kinds.items()})
        )

    def press(message: Message) -> None:
        label = message.need("label", str)
        for control in watcher.state()["controls"]:
            if label in (control["id"], control["label"]):
                turn = message.get("turn", int)
                return apply("press", action=control["action"], player=control["player"], turn=turn)
        raise InputError(phrase("{button} cannot be done just now", button=repr(label)))

    def answer(message: Message) -> None:
        question = watcher.state()["question"]
        apply(
            "answer", question=question["id"] if question else 0, option=message.need("option", str)
        )

    def new_game(message: Message) -> None:
        kinds = {"game": str, "rules": str, "players": int, "minutes": int}
        mode = {True: "strict", False: "announce", None: None}[message.get("strict", bool)]
        fields = {name: message.get(name, kind) for name, kind in kinds.items()}
        apply("new_game", mode=message.get("mode", str) or mode, **fields)

    def computer(message: Message) -> None:
        opponent.sit(message.get("player", int), message.get("strength", str) or opponent.strength)

    return [
        command("/press", press),
        command("/answer", answer),
        route("/hand", "hand", piece=str),
        route("/correct", "correct", cell=str, piece=str),
        route("/names", "rename", names=list),
        route("/starter", "starter", seat=int),
        route("/sides", "sides", sides=list),
        route("/reset-score", "reset_score"),
        command("/new-game", new_game),
        command("/computer", computer),
        route("/undo", "undo"),
        route("/accept", "accept"),
    ]

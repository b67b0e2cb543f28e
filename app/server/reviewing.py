"""The routes for one past game: going over it, its photos, putting it right and deleting it."""

import threading
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.games.advice import Reviewer
from foureyes.games.registry import GAMES
from foureyes.recordings.amending import Amendment
from foureyes.referee.account import referee_of
from foureyes.server.past_game import PastGame
from foureyes.server.past_games import PastGames, game_named
from foureyes.server.requests import Message, command
from foureyes.sharing.reviews import review_of


def routes(games: PastGames, searching: threading.Lock) -> list[Route]:
    def chosen(message: Message) -> PastGame:
        stored = game_named(games, message.get("game", str))
        return PastGame(stored, stored.open_to_review())

    def solving(shown: PastGame) -> tuple[Reviewer, Any]:
        """With the game's last referee."""
        if reviewer := GAMES.reviewer(shown.grid.game):
            return reviewer, referee_of(GAMES, shown.played)
        raise InputError("that game has no solver to review it")

    def review(message: Message) -> dict[str, Any]:
        shown = chosen(message)
        with searching:
            reviewed = review_of(shown.played, quick=False)
        return games.wording.fields(shown.gone_over(reviewed))

    def line(message: Message) -> dict[str, Any]:
        reviewer, referee = solving(shown := chosen(message))
        with searching:
            moments = reviewer.better_line(referee, message.need("step", int))
        turn = message.get("eighths", int) or 0
        return games.wording.fields({"moments": shown.moments(moments, turn)})

    def retry(message: Message) -> dict[str, Any]:
        reviewer, referee = solving(shown := chosen(message))
        moves = [*map(str, message.need("moves", list))]
        with searching:
            now = reviewer.retry(referee, message.need("step", int), moves)
        contents, name = shown.grid.contents, shown.grid.cell_name
        return games.wording.fields(
            {
                "moments": shown.moments(now.moments, message.get("eighths", int) or 0),
                "board": shown.pieces(now.board),
                "prompt": now.prompt,
                "hand": now.hand and contents[now.hand],
                "cells": {name(cell): move for move, cell in now.cells.items()},
                "pieces": [[contents[piece], move] for move, piece in now.pieces.items()],
                "line": shown.cells(now.line),
            }
        )

    def amend(message: Message) -> None:
        try:
            given = msgspec.convert(message.need("input", dict), Amendment)
        except msgspec.ValidationError as error:
            raise InputError(f"that is no correction: {error}") from None
        games.amend(message.need("game", str), given)

    def photo(request: Request) -> Response:
        folder = game_named(games, request.path_params["game"]).photos
        path = folder and folder / f"{request.path_params['number']:04}.jpg"
        if not (path and path.is_file()):
            raise HTTPException(404, "that photo is no longer kept")
        return FileResponse(path)

    return [
        command("/review", review),
        command("/review/line", line),
        command("/review/retry", retry),
        command("/past/amend", amend),
        command("/past/delete", lambda message: games.delete(message.need("game", str))),
        Route("/past/{game}/{number:int}.jpg", photo),
    ]

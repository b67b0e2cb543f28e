"""The routes that look back: the list of games, their exports and photos, and a review."""

import threading
from dataclasses import replace
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase, who
from foureyes.games.advice import Reviewer
from foureyes.games.registry import GAMES
from foureyes.live.watcher import Watcher
from foureyes.recordings import listing
from foureyes.recordings.stored import Stored
from foureyes.referee import story
from foureyes.referee.account import referee_of
from foureyes.referee.game_text import written
from foureyes.server.past_game import PastGame
from foureyes.server.requests import Message, command

_MOST_LISTED = 100


def routes(watcher: Watcher, searching: threading.Lock) -> list[Route]:
    def named(name: str) -> Stored:
        if watcher.library is None:
            raise InputError(phrase("that game is no longer stored"))
        return watcher.library.get(name)

    def chosen(message: Message) -> tuple[PastGame, Any]:
        """The game that is named, or the latest, and its last referee."""
        name = message.get("game", str)
        stored = named(name) if name else watcher.latest_game()
        if not (stored and stored.game.moves) and watcher.library:
            stored = next(iter(watcher.library.games(most=1)), None)
        if not (stored and stored.game.moves):
            raise InputError(phrase("no move has been made yet"))
        game = stored.open_to_review()
        return PastGame(replace(stored, game=game)), referee_of(GAMES, game)

    def reviewer_of(shown: PastGame) -> Reviewer:
        if reviewer := GAMES.reviewer(shown.grid.game):
            return reviewer
        raise InputError("that game has no solver to review it")

    def review(message: Message) -> dict[str, Any]:
        shown, referee = chosen(message)
        with searching:
            reviewer = GAMES.reviewer(shown.grid.game)
            moves = _weighed(shown, reviewer, referee) if reviewer else _told(shown)
        return watcher.wording.fields({**shown.game(), "moves": moves})

    def line(message: Message) -> dict[str, Any]:
        shown, referee = chosen(message)
        with searching:
            moments = reviewer_of(shown).better_line(referee, message.need("step", int))
        turn = message.get("eighths", int) or 0
        return watcher.wording.fields({"moments": shown.moments(moments, turn)})

    def retry(message: Message) -> dict[str, Any]:
        (shown, referee), moves = chosen(message), [*map(str, message.need("moves", list))]
        with searching:
            now = reviewer_of(shown).retry(referee, message.need("step", int), moves)
        contents, name = shown.grid.contents, shown.grid.cell_name
        return watcher.wording.fields(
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

    def rows(most: int | None) -> list[dict[str, Any]]:
        return watcher.library.rows(most=most) if watcher.library else []

    def spreadsheet(_: Request) -> Response:
        # Without the mark, Excel reads UTF-8 as the system's old code page.
        text = listing.as_csv(rows(None))
        return Response(text.encode("utf-8-sig", "replace"), media_type="text/csv")

    def export(request: Request) -> Response:
        stored = named(request.path_params["game"])
        text = written(GAMES, stored.game, stored.started)
        return Response(text.encode(errors="replace"), media_type="text/plain")

    def photo(request: Request) -> Response:
        folder = named(request.path_params["game"]).photos
        path = folder and folder / f"{request.path_params['number']:04}.jpg"
        if not (path and path.is_file()):
            raise HTTPException(404, "that photo is no longer kept")
        return FileResponse(path)

    return [
        command("/review", review),
        command("/review/line", line),
        command("/review/retry", retry),
        command("/past", lambda _: watcher.wording.fields({"games": rows(_MOST_LISTED)})),
        Route("/past.csv", spreadsheet),
        Route("/past/{game}.txt", export),
        Route("/past/{game}/{number:int}.jpg", photo),
    ]


def _weighed(shown: PastGame, reviewer: Reviewer, referee: Any) -> list[dict[str, Any]]:
    moves = []
    for move in reviewer.review(referee):
        words = shown.naming(move.board).words
        moves.append(
            {
                "message": words(
                    phrase("{player} {move}.", player=who(move.player), move=move.move)
                ),
                "comment": joined([move.judgement, words(move.comment)]),
                "value": move.value,
                "verdict": move.verdict,
                "cells": shown.cells([move.cell]),
                "better": shown.cells([move.better]),
                **shown.position(move.board),
            }
        )
    return moves


def _told(shown: PastGame) -> list[dict[str, Any]]:
    """A game with no solver is gone over as it was played."""
    moves = []
    for act in shown.played.standing[1:]:
        if spoken := [said for said in story.events_of(act) if said.spoken]:
            board, fields = shown.played.contents(act.board), spoken[0].fields
            moves.append(
                {
                    "message": shown.naming(board).words(joined(said.message for said in spoken)),
                    "cells": [fields["cell"]] if "cell" in fields else fields.get("cells", []),
                    **shown.position(board),
                }
            )
    return moves

"""The routes for the stored games as a whole: their list, the standings, exports and sharing."""

import base64
import threading
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.games.registry import GAMES
from foureyes.recordings import listing
from foureyes.referee.game_text import written
from foureyes.server.past_games import PastGames, game_named
from foureyes.server.requests import Message, command
from foureyes.sharing.files import MEDIA_TYPES, check_count, shared
from foureyes.sharing.standings import Standings, stored_standings

_MOST_LISTED = 100


def routes(games: PastGames, searching: threading.Lock) -> list[Route]:
    def latest(message: Message) -> dict[str, Any]:
        damaged: list[Exception] = []
        rows = games.library.rows(damaged.append) if games.library else []
        most = max(message.get("most", int) or _MOST_LISTED, 1)
        shown = [row | {"title": GAMES.named(row["game"]).title} for row in rows[-most:]]
        listed = {"games": shown, "more": len(rows) > most, "damaged": [*map(str, damaged)]}
        return games.wording.fields(listed)

    def standings(_: Message) -> dict[str, Any]:
        library = games.library
        found = stored_standings(library) if library else Standings([], 0)
        return games.wording.fields({"table": found.table(), "note": found.note()})

    def share(message: Message) -> dict[str, Any]:
        kind, ids = message.need("kind", str), [*map(str, message.get("games", list) or ())]
        check_count(kind, len(ids))
        chosen = [game_named(games, id) for id in ids] or [game_named(games, None)]
        photos = message.get("photos", bool) is not False
        with searching:
            made = shared(chosen, kind, games.wording.language, photos=photos)
        return {
            "name": made.name,
            "type": MEDIA_TYPES[kind],
            "data": base64.b64encode(made.data).decode(),
            "chapters": made.chapters,
        }

    def spreadsheet(_: Request) -> Response:
        # Without the mark, Excel reads UTF-8 as the system's old code page.
        text = listing.as_csv(games.library.rows() if games.library else [])
        return Response(text.encode("utf-8-sig", "replace"), media_type="text/csv")

    def export(request: Request) -> Response:
        stored = game_named(games, request.path_params["game"])
        text = written(GAMES, stored.game, stored.started)
        return Response(text.encode(errors="replace"), media_type="text/plain")

    return [
        command("/past", latest),
        command("/past/standings", standings),
        command("/share", share),
        Route("/past.csv", spreadsheet),
        Route("/past/{game}.txt", export),
    ]

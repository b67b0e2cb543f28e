"""The page of `games --page` and its routes: the stored games, with no camera and no table."""

import threading

from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Route

from foureyes.languages import chosen_language
from foureyes.live.importing import Importer
from foureyes.recordings.library import Library
from foureyes.server import dropping, listing, reporting, reviewing
from foureyes.server.past_games import WithoutTable
from foureyes.server.requests import Message, command
from foureyes.server.site import PAGE, application


def build_stored_site(library: Library, language: str) -> Starlette:
    """It is served behind a `Guard`."""
    games, searching = WithoutTable(library, language), threading.Lock()

    def change_language(message: Message) -> None:
        games.language = chosen_language(message.need("language", str))

    return application(
        [
            Route("/", lambda _: FileResponse(PAGE / "stored.html")),
            command("/language", change_language),
            *listing.routes(games, searching),
            *reviewing.routes(games, searching),
            *reporting.routes(library, lambda: games.wording),
            *dropping.routes(Importer(library), None, lambda: games.wording),
        ],
        lambda: games.language,
    )

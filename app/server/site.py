"""The page and all its routes, as one web application."""

import mimetypes
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES
from foureyes.hearing.calls import awaits_calls
from foureyes.languages import chosen_language, codes, language
from foureyes.live.importing import Importer
from foureyes.live.opponent import Opponent
from foureyes.live.tutor import Tutor
from foureyes.live.watcher import Watcher
from foureyes.profiles.wording import Wording
from foureyes.server import (
    advising,
    cameras,
    dropping,
    inputs,
    listing,
    microphone,
    panels,
    privacy,
    reporting,
    reviewing,
    showing,
    teaching,
)
from foureyes.server.access import Role
from foureyes.server.past_game import Recap
from foureyes.server.requests import Message, command, explain, json_response

PAGE = Path(__file__).parent.parent / "page"


def build_site(
    watcher: Watcher,
    opponent: Opponent,
    *,
    tutor: Tutor | None = None,
    voice: str = "all",
    phone_url: str | None = None,
) -> Starlette:
    """`voice` is how much the page says at first. It is served behind a `Guard`."""

    def phone_code(_: Request) -> Response:
        if phone_url is None:
            raise HTTPException(404, "start foureyes with --phone")
        from foureyes.server.phone import qr_code

        return Response(
            cv2.imencode(".png", qr_code(phone_url))[1].tobytes(), 200, None, "image/png"
        )

    def change_language(message: Message) -> None:
        watcher.language = chosen_language(message.need("language", str))
        watcher.keep(language=watcher.language)
        watcher.announce([])

    # One search at a time leaves a core for the video.
    searching = threading.Lock()
    games = [
        {
            "name": game.grid.game,
            "title": game.title,
            "rule_sets": game.rule_sets,
            "player_counts": game.player_counts,
        }
        for game in map(GAMES.named, GAMES)
    ]
    tutor, library = tutor or Tutor(watcher), watcher.library
    importer = Importer(library) if library else None
    sections: dict[str, showing.Section] = {
        "feed": partial(cameras.feed_state, watcher),
        "games": lambda: games,
        "computer": opponent.state,
        "profile": tutor.state,
        "recap": Recap(watcher),
        "page": lambda: {
            "voice": voice,
            "language": watcher.language,
            "stores": library is not None,
            "keeps_photos": watcher.session.keeps_photos,
            "recording": watcher.session.is_recorded,
            "listens": awaits_calls(watcher.table),
            "phone": phone_url is not None,
        },
    }
    return application(
        [
            Route("/", lambda _: FileResponse(PAGE / "index.html")),
            Route("/screen", lambda _: FileResponse(PAGE / "index.html")),
            Route("/overlay", lambda _: FileResponse(PAGE / "overlay.html")),
            Route("/viewer-token", _viewer_token),
            command("/language", change_language),
            Route("/phone.png", phone_code),
            *showing.routes(watcher, sections),
            *inputs.routes(watcher),
            *dropping.routes(importer, watcher, lambda: watcher.wording),
            *privacy.routes(watcher),
            *cameras.routes(watcher),
            *microphone.routes(watcher),
            *advising.routes(watcher, searching),
            *listing.routes(watcher, searching),
            *reviewing.routes(watcher, searching),
            *reporting.routes(library, lambda: watcher.wording),
            *teaching.routes(watcher, tutor),
        ],
        lambda: watcher.language,
    )


def application(routes: Sequence[BaseRoute], spoken: Callable[[], str]) -> Starlette:
    """`routes`, with what every page needs: scripts, styles, words, and errors as JSON.

    `spoken` gives the code of the page's language.
    """
    # Windows takes these from its registry, where they are often wrong, and browsers are strict.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")

    def messages(_: Request) -> Response:
        code = spoken()
        return json_response({"language": code, "messages": language(code).messages})

    def languages(_: Request) -> Response:
        return json_response({code: language(code).name for code in codes()})

    def reworded(text: str) -> str:
        return Wording(None, language=spoken(), coordinates=False).theirs(text)

    return Starlette(
        routes=[
            *routes,
            Route("/messages", messages),
            Route("/languages", languages),
            Mount("/page", StaticFiles(directory=PAGE)),
            *panels.routes(),
        ],
        exception_handlers=dict.fromkeys(
            (InputError, HTTPException, ClientDisconnect), partial(explain, reworded)
        ),
    )


def _viewer_token(request: Request) -> Response:
    return json_response({"token": request.scope["access"].tokens[Role.VIEWER]})

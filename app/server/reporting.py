"""The routes by which the page makes a bug report. It goes to the browser, and nowhere else."""

import secrets
from collections.abc import Callable
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.profiles.wording import Wording
from foureyes.recordings.library import Library
from foureyes.recordings.report import Report
from foureyes.server.requests import Message, command


def routes(library: Library | None, wording: Callable[[], Wording]) -> list[Route]:
    made: dict[str, Report] = {}
    """The latest. What is saved is the very one that was shown, though the game has gone on."""

    def make(message: Message) -> dict[str, Any]:
        if library is None:
            raise InputError(phrase("this game is not saved, so there is nothing to report"))
        game, key = message.get("game", str), secrets.token_hex(8)
        report = Report.of(library, library.path_of(game) if game else None)
        made.clear()
        made[key] = report
        return {
            "name": report.name,
            "url": f"/report/{key}.zip",
            "contents": wording().fields(report.contents()),
            "photos": [f"/report/{key}/{number}.jpg" for number in range(len(report.photos))],
        }

    def shown(request: Request) -> Report:
        if report := made.get(request.path_params["key"]):
            return report
        raise HTTPException(404, "another report has been made since")

    def download(request: Request) -> Response:
        return Response(shown(request).zipped(), media_type="application/zip")

    def photo(request: Request) -> Response:
        report, number = shown(request), request.path_params["number"]
        if number >= len(report.photos):
            raise HTTPException(404, "the report has no such photo")
        return Response(report.files[report.photos[number]], media_type="image/jpeg")

    return [
        command("/report", make),
        Route("/report/{key}.zip", download),
        Route("/report/{key}/{number:int}.jpg", photo),
    ]

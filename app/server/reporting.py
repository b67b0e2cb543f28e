"""The routes by which the page makes a bug report. It goes to the browser, and nowhere else."""

import base64
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.recordings.report import Report
from foureyes.server.past_games import PastGames
from foureyes.server.requests import Message, command


def routes(watcher: PastGames) -> list[Route]:
    made: list[Report] = []

    def make(message: Message) -> dict[str, Any]:
        if watcher.library is None:
            raise InputError(phrase("this game is not saved, so there is nothing to report"))
        id = message.get("game", str)
        made[:] = [report := Report.of(watcher.library, id and watcher.library.path_of(id))]
        photo = report.files[report.photos[-1]] if report.photos else None
        preview = photo and base64.b64encode(photo).decode()
        return {
            "name": report.name,
            "contents": watcher.wording.fields([*map(list, report.contents())]),
            "preview": preview,
        }

    def download(_: Request) -> Response:
        """The very one that was shown, though the game has gone on."""
        if not made:
            raise InputError("no report has been made yet")
        return Response(made[0].zipped(), media_type="application/zip")

    return [command("/report", make), Route("/report.zip", download)]

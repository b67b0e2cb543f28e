"""The routes by which the players see, stop and delete the photos that are kept of their table."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.live.watcher import Watcher
from foureyes.server.requests import command, json_response


def routes(watcher: Watcher) -> list[Route]:
    if (library := watcher.library) is None:
        return []

    def size(_: Request) -> Response:
        return json_response({"bytes": library.photo_bytes()})

    return [
        Route("/photos", size),
        command("/photos/keep", lambda message: watcher.keep_photos(message.need("keep", bool))),
        command("/photos/delete", lambda _: watcher.delete_photos()),
    ]

"""The routes that choose the camera that the referee looks through, and its corners."""

from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase
from foureyes.live.feeds import MOST_TROUBLES, BrowserCamera, Playback
from foureyes.live.watcher import Watcher
from foureyes.server.requests import Message, body, command, json_response
from foureyes.vision.finding.corners import checked_corners
from foureyes.vision.sources.camera import Camera
from foureyes.vision.sources.devices import list_cameras
from foureyes.vision.sources.pictures import decode_picture

# A 1280-pixel JPEG frame is about 0.2 MB.
MAX_FRAME_BYTES = 4 * 2**20
_LONGEST_NAME = 80


def feed_state(watcher: Watcher) -> dict[str, Any]:
    feed = watcher.feed
    skipped = feed.skipped[-MOST_TROUBLES:] if isinstance(feed, Playback) else []
    return {
        "name": feed.name,
        "trouble": joined(skipped, "; ") if skipped else feed.trouble,
        "finished": feed.finished,
        "progress": feed.progress if isinstance(feed, Playback) else None,
        "sender": feed.sender if isinstance(feed, BrowserCamera) else None,
        "awaits_sender": isinstance(feed, BrowserCamera) and feed.sender is None,
        "photos_left": isinstance(feed, Playback) and feed.photos and not feed.finished,
    }


def routes(watcher: Watcher) -> list[Route]:
    def cameras(_: Request) -> Response:
        listed = [{"number": number, "name": one.name} for number, one in list_cameras().items()]
        return json_response({"cameras": listed})

    def choose(message: Message) -> None:
        # Only a number: a page must not make this computer open a file or a URL.
        if sender := (message.get("sender", str) or "")[:_LONGEST_NAME]:
            if not (isinstance(feed := watcher.feed, BrowserCamera) and feed.sender == sender):
                watcher.use(BrowserCamera(sender))
        elif (number := message.need("number", int)) not in list_cameras():
            raise InputError(
                phrase(
                    "there is no camera {number}: check that it is plugged in", number=str(number)
                )
            )
        elif str(watcher.feed.name) != f"camera {number}" or watcher.feed.trouble:
            watcher.use(Camera(number))

    async def frame(request: Request) -> Response:
        data, feed = await body(request, MAX_FRAME_BYTES), watcher.feed
        if not isinstance(feed, BrowserCamera) or feed.sender != request.query_params.get(
            "sender", ""
        ):
            raise HTTPException(409, "another camera is in use")
        feed.put((await run_in_threadpool(decode_picture, data, "the frame")).image)
        return json_response({})

    def corners(message: Message) -> None:
        tapped, shown = message.get("corners", list), watcher.frame
        if tapped is None:
            watcher.set_corners(None)
            return
        if shown is None:
            raise InputError(phrase("there is no picture yet"))
        try:
            points = np.array(tapped, float).reshape(4, 2)
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError("corners must be four points") from error
        if not ((points >= 0) & (points <= shown.image.shape[1::-1])).all():
            raise InputError(phrase("the corners must lie in the picture"))
        game = message.get("game", str)
        if not (game or watcher.table.expected_game):
            raise InputError(phrase("say which game this is a board of"))
        watcher.set_corners(checked_corners((points * shown.scale).tolist()), game)

    return [
        Route("/cameras", cameras),
        command("/camera", choose),
        command("/corners", corners),
        Route("/frame", frame, methods=["POST"]),
    ]

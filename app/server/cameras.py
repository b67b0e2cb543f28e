"""The routes that choose what the referee looks at: a camera, a browser, or a dropped file."""

import re
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.live.feeds import BrowserCamera, Playback
from foureyes.live.watcher import Watcher
from foureyes.refereeing.sequence import open_game
from foureyes.server.requests import Message, body, chunks, command, json_response
from foureyes.server.uploads import Upload, sweep_uploads
from foureyes.vision.finding.corners import checked_corners
from foureyes.vision.sources.camera import Camera
from foureyes.vision.sources.devices import list_cameras
from foureyes.vision.sources.pictures import decode_picture

MAX_UPLOAD_BYTES = 2**30
# A 1280-pixel JPEG frame is about 0.2 MB.
MAX_FRAME_BYTES = 4 * 2**20
_PHOTO_PATIENCE = 30.0
_LONGEST_NAME = 80


def feed_state(watcher: Watcher) -> dict[str, Any]:
    feed = watcher.feed
    return {
        "name": feed.name,
        "trouble": feed.trouble,
        "finished": feed.finished,
        "progress": feed.progress if isinstance(feed, Playback) else None,
        "sender": feed.sender if isinstance(feed, BrowserCamera) else None,
        "awaits_sender": isinstance(feed, BrowserCamera) and feed.sender is None,
        "upload_limit": MAX_UPLOAD_BYTES,
    }


def routes(watcher: Watcher) -> list[Route]:
    sweep_uploads()
    latest_drop: list[str | None] = [None]

    def cameras(_: Request) -> Response:
        listed = [{"number": number, "name": one.name} for number, one in list_cameras().items()]
        return json_response({"cameras": listed})

    def choose(message: Message) -> None:
        # Only a number: a page must not make this computer open a file or a URL.
        if sender := (message.get("sender", str) or "")[:_LONGEST_NAME]:
            if not (isinstance(feed := watcher.feed, BrowserCamera) and feed.sender == sender):
                watcher.use(BrowserCamera(sender))
        elif (number := message.need("number", int)) not in list_cameras():
            raise InputError(f"there is no camera {number}: check that it is plugged in")
        elif watcher.feed.name != f"camera {number}" or watcher.feed.trouble:
            watcher.use(Camera(number))

    async def frame(request: Request) -> Response:
        data, feed = await body(request, MAX_FRAME_BYTES), watcher.feed
        if not isinstance(feed, BrowserCamera) or feed.sender != request.query_params.get(
            "sender", ""
        ):
            raise HTTPException(409, "another camera is in use")
        feed.put((await run_in_threadpool(decode_picture, data, "the frame")).image)
        return json_response({})

    async def upload(request: Request) -> Response:
        name = request.query_params.get("name", "the file")[-_LONGEST_NAME:]
        # The files of one drop share its id, and must not go on into another's game.
        drop = request.query_params.get("drop")
        if request.query_params.get("later") and drop != latest_drop[0]:
            raise HTTPException(409, phrase("other files have been dropped since"))
        suffix = re.search(r"\.[A-Za-z0-9]{1,5}$", name)
        try:
            with ExitStack() as unless_shown:
                stored = Upload(suffix[0] if suffix else "")
                unless_shown.callback(stored.discard)
                with stored.path.open("wb") as file:
                    async for chunk in chunks(request, MAX_UPLOAD_BYTES):
                        await run_in_threadpool(file.write, chunk)
                opener = partial(open_game, profile=watcher.profile)
                feed = await run_in_threadpool(
                    Playback, stored.path, name, opener=opener, on_close=stored.discard
                )
                unless_shown.pop_all()
        except InputError as error:
            raise InputError(str(error).replace(str(stored.path), name)) from error
        except OSError as error:
            raise InputError(f"{name} cannot be stored: {error.strerror}") from error
        latest_drop[0] = drop
        await run_in_threadpool(show, feed, request.query_params.get("game") != "same")
        return json_response({})

    def show(feed: Playback, new_table: bool) -> None:
        watcher.use(feed, new_table=new_table)
        if feed.photos:
            # The page sends the next photo as soon as it has its answer.
            watcher.wait(
                lambda: feed.finished or watcher.feed is not feed or watcher.stopped.is_set(),
                _PHOTO_PATIENCE,
            )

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
        Route("/upload", upload, methods=["POST"]),
    ]

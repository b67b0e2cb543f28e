"""The routes by which the page follows the table: its state, and the live picture."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

import cv2
import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.wording import phrase
from foureyes.live.feeds import frozen
from foureyes.live.watcher import Watcher
from foureyes.recordings.photos import outlines_of
from foureyes.refereeing.gauge import gauged
from foureyes.server import streaming
from foureyes.server.requests import json_response
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg

# A request waits for news, but no longer than this, so that the clocks on the page keep going.
_WAIT_SECONDS = 0.5
_CHECK_SECONDS = 0.04
# The picture is for people, who need less than the reader does.
_PICTURE_SIDE = 960
_PICTURE_QUALITY = 75
_MOVING_PAUSE, _STILL_PAUSE = 1 / 15, 1 / 3

Section = Callable[[], Any]


def routes(watcher: Watcher, sections: Mapping[str, Section]) -> list[Route]:
    """`sections` are further parts of the state, by name."""
    # Lets a page that was left open tell that serial numbers have begun again.
    run = secrets.token_hex(4)

    def snapshot() -> dict[str, Any]:
        revision, table = watcher.revision, watcher.state()
        said = [
            {
                "serial": serial,
                "event": event.name,
                "kind": event.fields.get("kind"),
                "message": event.message,
                "pressing": event.pressing,
            }
            for serial, event in list(watcher.announcements)
            if event.spoken
        ]
        parts = {name: section() for name, section in sections.items()}
        # It is in the words of the set that is being taught.
        worded = {"profile": parts.pop("profile")}
        parts |= {
            "run": run,
            "revision": revision,
            "announcements": said,
            "view": _view(watcher, table),
        }
        return watcher.wording.fields(table | parts) | worded

    async def state(request: Request) -> Response:
        watcher.attended.set()
        await _until(lambda: str(watcher.revision) != request.query_params.get("after"))
        return json_response(await run_in_threadpool(snapshot))

    def stamp() -> str:
        return f"{id(watcher.feed)}-{watcher.frame.index}" if watcher.frame else ""

    async def picture(request: Request) -> Response:
        shown, asked = request.query_params.get("after", ""), time.monotonic()

        def due() -> bool:
            pause = _MOVING_PAUSE if watcher.session.moving else _STILL_PAUSE
            rested = not shown or watcher.feed.photos or time.monotonic() - asked >= pause
            return rested and stamp() not in (shown, "")

        await _until(due)
        latest, frame = stamp(), watcher.frame
        if frame is None or latest == shown:
            return Response(status_code=204)
        jpeg = await run_in_threadpool(_preview, frame.image)
        return Response(jpeg, media_type="image/jpeg", headers={"X-Frame": latest})

    return [
        Route("/state", state),
        Route("/picture", picture),
        *streaming.routes(watcher, snapshot),
    ]


async def _until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(_CHECK_SECONDS)


def _preview(image: Image) -> bytes:
    if (shrink := _PICTURE_SIDE / max(image.shape[:2])) < 1:
        method = cv2.INTER_LINEAR if shrink > 0.5 else cv2.INTER_AREA
        image = np.asarray(cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=method))
    return encode_jpeg(image, _PICTURE_QUALITY)


def _view(watcher: Watcher, table: Mapping[str, Any]) -> dict[str, Any]:
    """Each of the game's cells as four points, in pixels of the frame, and camera advice."""
    view, frame = watcher.session.view, watcher.frame
    outlines, advice, gauge = [], [view.advice] if isinstance(view, NoBoard) else [], None
    turn = table["turn"]
    if frame and frozen(watcher.feed):
        view, advice = None, [phrase("This picture is frozen: I cannot see the board.")]
    elif isinstance(view, View):
        advice, size = list(view.advice), len(view.board)
        turn = turn if watcher.refereeing else list(range(size))
        outlines = outlines_of(view.pose, turn) if len(turn) == size else []
    if frame and view and watcher.refereeing and not (table["moves"] or table["over"]):
        found = gauged(frame.image, view)
        hidden = [
            cell["name"]
            for cell, seen in zip(table["cells"], turn, strict=True)
            if seen in found.hidden
        ]
        gauge = {"level": found.level, "tip": found.tip, "hidden": hidden}
    return {
        "size": frame and frame.image.shape[1::-1],
        "outlines": outlines,
        "advice": [{"message": sentence} for sentence in advice],
        "gauge": gauge,
        "no_board": isinstance(view, NoBoard),
        "pinned": watcher.corners is not None,
        "game_known": watcher.table.expected_game is not None,
    }

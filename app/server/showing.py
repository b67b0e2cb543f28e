"""The routes by which the page follows the table: its state, and the live picture."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.wording import Text, phrase, rewritten
from foureyes.live.feeds import frozen
from foureyes.live.watcher import Watcher
from foureyes.recordings.photos import outlines_of
from foureyes.referee.events import RESULTS, Event
from foureyes.refereeing.gauge import gauged
from foureyes.server import streaming
from foureyes.server.requests import picture_response
from foureyes.vision.reading.view import NoBoard, View

# A request for the picture waits this long for a new one.
_WAIT_SECONDS = 0.5
_CHECK_SECONDS = 0.04
_MOVING_PAUSE, _STILL_PAUSE = 1 / 15, 1 / 3
# Announcements that answer a player or narrate, and would otherwise only be heard.
_REMARKS = RESULTS | {"caption", "match_over", "hint", "seated"}
_ABOUT_CALLS = ("false_call", "unsure_call", "whose_call")
_MOST_REMARKS = 3

Section = Callable[[], Any]


def routes(watcher: Watcher, sections: Mapping[str, Section]) -> list[Route]:
    """`sections` are further parts of the state, by name."""
    # Lets a page that was left open tell that serial numbers have begun again.
    run = secrets.token_hex(4)

    def snapshot() -> dict[str, Any]:
        revision, table, announced = watcher.snapshot()
        said = [
            {"serial": serial, "message": event.message, "pressing": event.pressing}
            for serial, event in announced
            if event.spoken
        ]
        parts = {name: section() for name, section in sections.items()}
        # It is in the words of the set that is being taught.
        worded = {"profile": parts.pop("profile")}
        parts |= {
            "run": run,
            "revision": revision,
            "announcements": said,
            "remarks": _remarks(watcher, [event for _, event in announced], table),
            "view": _view(watcher, table),
        }
        return watcher.wording.fields(table | parts) | worded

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
        response = await run_in_threadpool(picture_response, frame.image)
        response.headers["X-Frame"] = latest
        return response

    return [Route("/picture", picture), *streaming.routes(watcher, snapshot)]


async def _until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(_CHECK_SECONDS)


def _remarks(
    watcher: Watcher, said: list[Event], table: Mapping[str, Any]
) -> list[dict[str, Text]]:
    """Those since the last move, with the names that the players have now."""

    def is_remark(event: Event) -> bool:
        return event.name in _REMARKS or event.fields.get("kind") in _ABOUT_CALLS

    latest = [*takewhile(is_remark, (e for e in reversed(said) if e.spoken))][:_MOST_REMARKS]
    # A result that was stated, and has since been put in doubt, is left to the headline.
    holding = (e for e in latest[::-1] if not (table["guessed"] and e.name in RESULTS))
    return [{"message": watcher.table.naming.words(event.message)} for event in holding]


def _by_the_games_names(view: View, turn: list[int]) -> View:
    """Its advice names cells as the camera sees them, and the board may have been turned."""
    name = view.reading.grid.cell_name
    names: dict[Text, Text] = {name(seen): name(cell) for cell, seen in enumerate(turn)}
    return replace(view, advice=tuple(rewritten(sentence, names.get) for sentence in view.advice))


def _view(watcher: Watcher, table: Mapping[str, Any]) -> dict[str, Any]:
    """Each of the game's cells as four points, in pixels of the frame, and camera advice."""
    view, frame = watcher.session.view, watcher.frame
    advice: list[Text] = [view.advice] if isinstance(view, NoBoard) else []
    outlines, gauge = [], None
    turn = table["turn"]
    if frame and frozen(watcher.feed):
        view, advice = None, [phrase("This picture is frozen: I cannot see the board.")]
    elif isinstance(view, View):
        turn = turn if watcher.refereeing else list(range(len(view.board)))
        if len(turn) == len(view.board):
            view, outlines = _by_the_games_names(view, turn), outlines_of(view.pose, turn)
        advice = list(view.advice)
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

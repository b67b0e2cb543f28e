"""The routes by which pages and programs follow the table."""

import json
import logging
import threading
from collections.abc import Callable, Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.wording import in_english
from foureyes.languages import ENGLISH
from foureyes.live.watcher import Watcher
from foureyes.referee.events import Event
from foureyes.server.broadcast import Broadcast

# The clocks in the state go on when nothing happens.
_STATE_SECONDS = 0.5


def event_json(watcher: Watcher, event: Event) -> dict[str, Any]:
    """As a line of `replay --json`, whatever the page's language."""
    return watcher.in_print(ENGLISH).event(event).to_json()


def routes(watcher: Watcher, snapshot: Callable[[], Mapping[str, Any]]) -> list[Route]:
    def present() -> str:
        watcher.attended.set()
        return json.dumps(snapshot(), default=in_english)

    broadcast = Broadcast(present)

    def relay() -> None:
        while not watcher.stopped.is_set():
            seen = watcher.revision
            try:
                broadcast.refresh_state()
            except Exception:  # One state that fails must not freeze every page for good.
                logging.getLogger(__name__).exception("the state could not be made")
            watcher.wait(lambda seen=seen: watcher.revision != seen, _STATE_SECONDS)  # type: ignore[misc]
        broadcast.close()

    def state(_: Request) -> Response:
        return Response(present(), media_type="application/json")

    watcher.on_event.append(lambda event: broadcast.publish(event_json(watcher, event)))
    threading.Thread(target=relay, daemon=True).start()
    return [Route("/api/state", state), Route("/api/events", broadcast.endpoint)]

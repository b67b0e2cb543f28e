"""The routes by which pages and programs follow the table."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.languages import ENGLISH
from foureyes.live.watcher import Watcher
from foureyes.referee.events import Event
from foureyes.server.broadcast import Broadcast

# Listeners that ask within this time, with nothing announced in between, share one state.
_SHARED_SECONDS = 0.25


def event_json(watcher: Watcher, event: Event) -> dict[str, Any]:
    """As a line of `replay --json`, whatever the page's language."""
    return watcher.in_print(ENGLISH).event(event).to_json()


def routes(watcher: Watcher, snapshot: Callable[[], Mapping[str, Any]]) -> list[Route]:
    def present() -> str:
        watcher.attended.set()
        return json.dumps(snapshot())

    @lru_cache(1)
    def shared(_revision: int, _moment: float) -> str:
        return present()

    broadcast = Broadcast(lambda: shared(watcher.revision, time.monotonic() // _SHARED_SECONDS))

    def relay() -> None:
        while not watcher.stopped.is_set():
            seen = watcher.revision
            broadcast.wake()
            watcher.wait(lambda seen=seen: watcher.revision != seen, 60)  # type: ignore[misc]
        broadcast.close()

    def state(_: Request) -> Response:
        return Response(present(), media_type="application/json")

    watcher.on_event.append(lambda event: broadcast.publish(event_json(watcher, event)))
    threading.Thread(target=relay, daemon=True).start()
    return [Route("/api/state", state), Route("/api/events", broadcast.endpoint)]

"""Server-sent events. Each listener reads at its own pace, so a slow one holds nobody up."""

import asyncio
import json
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from foureyes.engine.errors import InputError

# Some hundred games. A listener that is further behind goes on from the oldest.
KEPT_EVENTS = 10_000
# An unchanged state is sent this often, so that a page can tell silence from a cut network.
_HEARTBEAT_SECONDS = 2.0


class Broadcast:
    """Its plain methods may be called from any thread, and never wait for a listener.

    `state` gives the present state as JSON, and may block.
    """

    def __init__(self, state: Callable[[], str]) -> None:
        self._state = state
        self._events: deque[bytes] = deque(maxlen=KEPT_EVENTS)
        # Ids begin at the time in microseconds, so those of an earlier run come before them all.
        self._last_id = time.time_ns() // 1000
        self._lock = threading.Lock()
        self._listeners: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._closed = False
        self._following_state = 0
        """How many listeners do."""
        self._shown, self._shown_at = b"", 0.0

    def publish(self, event: Mapping[str, Any]) -> None:
        with self._lock:
            self._last_id += 1
            self._events.append(_encoded(json.dumps(event), id=str(self._last_id)))
        self._wake()

    def refresh_state(self) -> None:
        """It is worked out here, once for all listeners, so that none of their events waits."""
        if self._following_state:
            state, now = _encoded(self._state(), event="state"), time.monotonic()
            if state != self._shown or now - self._shown_at > _HEARTBEAT_SECONDS:
                self._shown, self._shown_at = state, now
                self._wake()

    def close(self) -> None:
        """Each stream ends once it has had every event."""
        self._closed = True
        self._wake()

    async def endpoint(self, request: Request) -> Response:
        told = request.headers.get("last-event-id", "").strip()
        if told and not (told.isascii() and told.isdigit() and len(told) < 20):
            raise InputError(f"Last-Event-ID must be the id of an event, or 0, not {told[:40]!r}")
        after = int(told) if told else self._last_id
        return EventSourceResponse(self._stream(after, "state" in request.query_params), sep="\n")

    def _wake(self) -> None:
        with self._lock:
            listeners = list(self._listeners.items())
        for news, loop in listeners:
            with suppress(RuntimeError):  # Its server has stopped.
                loop.call_soon_threadsafe(news.set)

    async def _stream(self, after: int, with_state: bool) -> AsyncIterator[bytes]:
        with self._listening(with_state) as news:
            shown_at = self._shown_at
            if with_state:
                yield _encoded(await run_in_threadpool(self._state), event="state")
            while True:
                news.clear()
                closed = self._closed
                after, events = self._since(after)
                if events:
                    yield b"".join(events)
                if closed:
                    return
                if with_state and shown_at != self._shown_at:
                    shown_at = self._shown_at
                    yield self._shown
                await news.wait()

    def _since(self, after: int) -> tuple[int, list[bytes]]:
        """The last id, and the events after that one: all, if this run has not reached it."""
        with self._lock:
            count = self._last_id - after if after <= self._last_id else KEPT_EVENTS
            return self._last_id, list(islice(reversed(self._events), count))[::-1]

    @contextmanager
    def _listening(self, with_state: bool) -> Iterator[asyncio.Event]:
        news = asyncio.Event()
        with self._lock:
            self._listeners[news] = asyncio.get_running_loop()
            self._following_state += with_state
        try:
            yield news
        finally:
            with self._lock:
                del self._listeners[news]
                self._following_state -= with_state


def _encoded(data: str, **fields: Any) -> bytes:
    return ServerSentEvent(data, sep="\n", **fields).encode()

"""Listen for the page, on this computer alone or for a phone too."""

import asyncio
import errno
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

import uvicorn
from starlette.types import ASGIApp

from foureyes.engine.errors import InputError
from foureyes.server.access import Access, Role, run_token
from foureyes.server.guard import LOOPBACK_NAMES, Guard
from foureyes.server.listener import MOST_CONNECTIONS, Listener

# The first that is free is taken, so that each table of a club gets its own.
USUAL_PORTS = range(8640, 8660)
# With phones, this computer's page is this far above their port, and so is there after a restart.
_LOCAL_OFFSET = 100
_LOOPBACK, _EVERYWHERE = "127.0.0.1", "0.0.0.0"


@dataclass(frozen=True)
class Door:
    """A port, and who may come in by it."""

    listener: Listener
    access: Access
    hosts: Sequence[str] = LOOPBACK_NAMES
    certificate: Path | None = None


class Server:
    """Takes its ports when it is made, and answers from `serve` until it is closed."""

    def __init__(self, port: int | None = None, *, phone: Path | None = None) -> None:
        """`phone` is the folder for the certificate, if a phone is to connect.

        Then `port` speaks HTTPS to the network, and this computer's page gets another.
        """
        self.token = run_token()
        self.phone_url: str | None = None
        self.other_phone_urls: list[str] = []
        """By this computer's other addresses, in case the likeliest is the wrong one."""
        self._running: list[tuple[uvicorn.Server, threading.Thread]] = []
        self.doors: list[Door] = []
        ports = USUAL_PORTS if port is None else [port]
        if phone:
            beside = self._open_to_phone(ports, phone) + _LOCAL_OFFSET
            ports = [beside, 0] if beside < 2**16 else [0]
        local = _listen(_LOOPBACK, ports)
        self._access = Access.local(local.getsockname()[1], self.token)
        self.doors.append(Door(local, self._access))
        self.address = f"http://{_LOOPBACK}:{local.getsockname()[1]}/"
        self.url = _link(self.address, self.token)
        """The page's link, with the token."""

    def viewer_url(self, page: str) -> str:
        """The link to "screen" or "overlay", with the read-only token."""
        return _link(self.address + page, self._access.tokens[Role.VIEWER])

    def single_use_url(self) -> str:
        return _link(self.address, self._access.ticket())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        # A request that is cut short now, such as an upload, is no error to print a traceback for.
        log, silence = logging.getLogger("uvicorn.error"), lambda _: False
        log.addFilter(silence)
        for server, _thread in self._running:
            server.should_exit = True
        for _server, thread in self._running:
            thread.join()
        log.removeFilter(silence)
        for door in self.doors:
            door.listener.close()

    def serve(self, site: ASGIApp) -> None:
        for door in self.doors:
            config = uvicorn.Config(
                Guard(site, door.hosts, door.access, door.listener.admit),
                log_config=None,
                log_level="error",
                access_log=False,
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                backlog=MOST_CONNECTIONS,
                timeout_graceful_shutdown=2,
                ssl_certfile=door.certificate,
            )
            server = uvicorn.Server(config)
            thread = threading.Thread(target=_run, args=(server, door.listener), daemon=True)
            thread.start()
            self._running.append((server, thread))

    def _open_to_phone(self, ports: Sequence[int], folder: Path) -> int:
        from foureyes.server.phone import certificate, network_addresses

        addresses = network_addresses()
        kept, listener = certificate(folder, addresses), _listen(_EVERYWHERE, ports)
        port: int = listener.getsockname()[1]
        # The file holds a private key, and lasts as long as phones trust this computer.
        access = Access.for_phones(kept.read_bytes(), port, self.token)
        self.doors.append(Door(listener, access, [*addresses, *LOOPBACK_NAMES], kept))
        self.phone_url, *self.other_phone_urls = (
            _link(f"https://{host}:{port}/", self.token) for host in addresses or [_LOOPBACK]
        )
        return port


def _link(address: str, token: str) -> str:
    return f"{address}?{urlencode({'token': token})}"


def _run(server: uvicorn.Server, listener: Listener) -> None:
    # Windows' usual Proactor loop logs an error whenever a browser drops a connection. And only
    # this loop takes connections through `Listener.accept`.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))


def _listen(address: str, ports: Sequence[int]) -> Listener:
    causes = {
        errno.EADDRINUSE: "is in use by another program",
        errno.EACCES: "is not permitted",  # Windows reserves ranges of ports at random.
    }
    for candidate in ports:
        try:
            return Listener(address, candidate)
        except OSError as error:
            if not (cause := causes.get(error.errno or 0)):
                raise InputError(f"cannot listen on port {candidate}: {error.strerror}") from error
    raise InputError(f"port {candidate} {cause}: choose another with --port")

"""How soon an event reaches every listener of `/api/events`, while one more reads nothing.

python -m benchmarks.listeners

The time is from sending an input to `POST /api/inputs` until the last listener has its event. So it
includes the referee's work, and writing the game's log. The table runs in a process of its own.
"""

import json
import multiprocessing
import selectors
import socket
import statistics
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from foureyes.games.registry import GAMES
from foureyes.live.feeds import Playback
from foureyes.live.opponent import Opponent
from foureyes.live.watcher import Watcher
from foureyes.recordings.library import Library
from foureyes.refereeing.session import Session
from foureyes.server.serving import Server
from foureyes.server.site import build_site

LISTENERS, EVENTS = 20, 100
_PAUSE_SECONDS = 0.1


def _serve(pipe: Connection) -> None:
    empty_board = min((GAMES.folder("quarto") / "demo").glob("*.jpg"))
    with TemporaryDirectory() as folder, Server(0) as server:
        session = Session(library=Library(Path(folder, "records")))
        with closing(watcher := Watcher(session, Playback(empty_board))):
            server.serve(build_site(watcher, Opponent(watcher)))
            watcher.run(until_finished=True)
            pipe.send((server.doors[0].listener.getsockname(), server.token))
            pipe.recv()
        session.close()


def _milliseconds(address: tuple[str, int], token: str, route: str) -> list[float]:
    request = f"GET {route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
    times = []
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_connection(address)) for _ in range(LISTENERS + 1)
        ]
        selector = stack.enter_context(selectors.DefaultSelector())
        for each in sockets:
            each.sendall(request.encode())
            each.recv(1)
        for each in sockets[:LISTENERS]:
            selector.register(each, selectors.EVENT_READ, each)
        sender = stack.enter_context(closing(HTTPConnection(*address)))
        for number in range(EVENTS):
            rested = time.perf_counter() + _PAUSE_SECONDS
            while (left := rested - time.perf_counter()) > 0:
                for key, _ in selector.select(left):
                    key.data.recv(2**20)
            body = json.dumps({"do": "hand", "piece": f"{number % 16:x}"})
            waiting, began = dict.fromkeys(sockets[:LISTENERS], b""), time.perf_counter()
            sender.request("POST", "/api/inputs", body, {"Authorization": f"Bearer {token}"})
            while waiting:
                if not (ready := selector.select(10)):
                    raise TimeoutError(sender.getresponse().read())
                for key, _ in ready:
                    text = waiting.get(key.data, b"") + key.data.recv(2**20)
                    if key.data in waiting:
                        waiting[key.data] = text
                        if b'\ndata: {"event": "handed"' in text:
                            del waiting[key.data]
            times.append(1000 * (time.perf_counter() - began))
            sender.getresponse().read()
    return times


def main() -> None:
    print(f"| {LISTENERS} listeners, {EVENTS} events | Median | 95% | Worst |\n|---|---|---|---|")
    context = multiprocessing.get_context("spawn")
    for name, route in {"Events": "/api/events", "With states": "/api/events?state"}.items():
        ours, theirs = context.Pipe()
        (table := context.Process(target=_serve, args=(theirs,), daemon=True)).start()
        address, token = ours.recv()
        times = _milliseconds(address, token, route)
        ours.send(None)
        table.join()
        figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        print(f"| {name} | " + " | ".join(f"{figure:.1f} ms" for figure in figures) + " |")


if __name__ == "__main__":
    main()

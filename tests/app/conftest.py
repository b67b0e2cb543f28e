import json
import queue
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

import httpx
import pytest

from foureyes.cli import main
from foureyes.live.opponent import Opponent
from foureyes.live.watcher import Watcher
from foureyes.recordings.library import Library
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.server.serving import Server
from foureyes.server.site import build_site
from foureyes.vision.sources.frames import Frame
from tests.app.painted import PaintedReader, paint

PATIENCE = 60
"""Seconds. Only a failing test waits this long; a search may have to compile first."""


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def painted(monkeypatch, tmp_path):
    """Read painted pictures in place of photos, keep records apart, and speak to nobody."""
    monkeypatch.setattr("foureyes.vision.reader.BoardReader", PaintedReader)
    monkeypatch.setattr("foureyes.live.voice.speech_program", lambda: None)
    monkeypatch.setattr(
        "foureyes.recordings.folders.records_folder", lambda: tmp_path / "data/records"
    )


@pytest.fixture
def library(painted, tmp_path):
    """The stored games that commands find."""
    return Library(tmp_path / "data/records")


class Hands:
    """A feed of the photos that a test lays down."""

    name, photos, trouble, finished = "the test's photos", True, None, False

    def __init__(self):
        self.waiting = queue.Queue()

    def take(self, timeout):
        try:
            return self.waiting.get(timeout=timeout / 5)
        except queue.Empty:
            return None

    def close(self):
        pass


class Live:
    """A watched table with its page, on a free port of the loopback."""

    def __init__(self, stack, settings, feed=None, phone=None, port=0, **keeping):
        self.hands, self.events, self.shown = Hands(), [], 0
        self.watcher = Watcher(Session(settings, searches=True, **keeping), feed or self.hands)
        self.watcher.on_event.append(self.events.append)
        self.opponent = Opponent(self.watcher)
        self.server = stack.enter_context(Server(port, phone=phone))
        self.server.serve(build_site(self.watcher, self.opponent, phone_url=self.server.phone_url))
        thread = threading.Thread(target=self.watcher.run, daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(self.watcher.close)
        self._stack = stack

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token or self.server.token}"}
        client = httpx.Client(
            base_url=self.server.address,
            headers=headers,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # It speaks no TLS, and loading the certificates is slow.
        )
        self._stack.callback(client.close)
        return client

    @cached_property
    def page(self):
        return self.client()

    @property
    def state(self):
        return self.page.get("/api/state").json()

    def post(self, path, **message):
        return self.page.post(path, json=message)

    def tell(self, do, **fields):
        return self.post("/api/inputs", do=do, **fields)

    def drop(self, files, **how):
        """`files` are bytes by name."""
        size = sum(map(len, files.values()))
        drop = self.post("/drop/begin", bytes=size, files=len(files)).json()
        for name, content in files.items():
            self.page.post("/drop/file", params={**drop, "name": name}, content=content)
        return self.post("/drop/finish", **drop, **how)

    def show(self, board, game="quarto", **options):
        frame = Frame(paint(board, game, **options), self.shown, None)
        self.shown += 1
        self.hands.waiting.put(frame)
        self.until(lambda: self.watcher.frame is frame)

    def until(self, condition):
        assert self.watcher.wait(condition, PATIENCE), [event.message for event in self.events]

    def named(self, name):
        return [event for event in self.events if event.name == name]


@pytest.fixture
def storing(painted, tmp_path):
    """A watched table that keeps its games and their photos."""
    with ExitStack() as stack:
        yield Live(stack, Settings(), library=Library(tmp_path / "data/records"))


@pytest.fixture
def live(painted):
    with ExitStack() as stack:
        yield lambda feed=None, phone=None, **settings: Live(
            stack, Settings(**settings), feed, phone
        )

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

import pytest
from starlette.routing import Route

from foureyes.referee.protocol import Settings
from foureyes.server.broadcast import Broadcast
from foureyes.server.serving import Server
from foureyes.server.site import application
from tests.app.conftest import Live
from tests.app.painted import GAME, save

LISTENER = Path(__file__).parents[3] / "examples/listener.mjs"


@contextmanager
def listening(table, after=None):
    """Gives an iterator of (id, event)."""
    headers = {} if after is None else {"Last-Event-ID": after}
    with table.client().stream("GET", "/api/events", headers=headers) as stream:
        assert stream.headers["Content-Type"].startswith("text/event-stream")
        fields = (line.split(": ", 1)[1] for line in stream.iter_lines() if line[:1].isalpha())
        yield ((number, json.loads(next(fields))) for number in fields)


def test_events_are_the_lines_of_replay_whatever_the_pages_language(live, run, tmp_path):
    table = live()
    table.watcher.language = "fr"
    for number, board in enumerate(GAME):
        save(tmp_path / f"game/{number}.png", board)
    *lines, _ended = run("replay", tmp_path / "game", "--json").lines
    with listening(table) as events:
        for board in GAME:
            table.show(board)
        assert [event for _, event in islice(events, len(lines))] == lines


def test_a_listener_catches_up_from_its_last_id_and_a_new_one_gets_only_news(live):
    table = live()
    for board in GAME[:3]:
        table.show(board)
    with listening(table, "0") as events:
        _started, first, second = islice(events, 3)
    with listening(table, first[0]) as again, listening(table) as new:
        table.show(GAME[3])
        assert next(again) == second
        assert next(again) == (third := next(new))
        assert third[1]["cell"] == "c3"
    refusal = table.client().get("/api/events", headers={"Last-Event-ID": "-1"})
    assert (refusal.status_code, "Last-Event-ID" in refusal.json()["error"]) == (400, True)


def test_after_a_restart_a_listener_gets_the_whole_new_run_to_its_last_event(painted):
    last = "0"
    for boards in (GAME[:3], GAME[:2]):
        with ExitStack() as running:
            table = Live(running, Settings())
            with listening(table, last) as events:
                for board in boards:
                    table.show(board)
                table.watcher.close()
                heard = list(events)
        assert [event["event"] for _, event in heard] == ["started", *["placed"] * len(boards[1:])]
        last = heard[-1][0]


def test_a_listener_that_asks_for_states_gets_one_at_once_and_one_after_a_change(live):
    table = live()
    table.show(GAME[0])
    with table.client().stream("GET", "/api/events?state") as stream:
        data = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        assert next(data)["board"] == GAME[0]
        table.show(GAME[1])
        changed = next(each for each in data if each.get("moves"))
    assert changed["board"] == GAME[1]


def test_a_listener_that_never_reads_holds_nobody_up():
    broadcast = Broadcast(str)
    with Server(0) as server, socket.socket() as stuck, socket.socket() as keen:
        server.serve(application([Route("/", broadcast.endpoint)], lambda: "en"))
        for one in (stuck, keen):
            one.settimeout(60)
            one.connect(server.doors[0].listener.getsockname())
            one.sendall(f"GET /?token={server.token} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert one.recv(12) == b"HTTP/1.1 200"
        # Far more than the system buffers for a connection.
        with keen.makefile("rb") as stream:
            for number in range(40):
                broadcast.publish({"number": number, "padding": "x" * 2**19})
                data = next(line for line in stream if line.startswith(b"data: "))
                assert json.loads(data[6:])["number"] == number
        broadcast.close()


@pytest.mark.skipif(not shutil.which("node"), reason="there is no node on the PATH")
def test_the_example_listener_tells_a_game_with_the_read_only_link(live):
    table = live(names=("Zoë", "Bob"))
    for board in GAME[:2]:
        table.show(board)
    command = ["node", LISTENER, table.server.viewer_url("overlay")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as node:
        try:
            told = [node.stdout.readline() for _ in range(2)]
            for board in GAME[2:]:
                table.show(board)
            told += [node.stdout.readline() for _ in range(4)]
        finally:
            node.kill()
    assert [line.split(":")[0] for line in told] == ["started", *["placed"] * 4, "won"]
    assert "Zoë places" in told[1]

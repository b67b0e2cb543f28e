import signal

import pytest

from foureyes.games.registry import GAMES

FOURTH = "colour-four"


@pytest.fixture(autouse=True, scope="session")
def heeding_ctrl_c():
    """A shell's background job ignores it, and a test that presses it would wait for ever."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    """Whatever the language of the machine that runs the tests."""
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture(autouse=True)
def own_tokens(monkeypatch, tmp_path_factory):
    """Not those of whoever runs the tests."""
    monkeypatch.delenv("FOUREYES_TOKEN", raising=False)
    key = tmp_path_factory.getbasetemp() / "keys/page.key"
    monkeypatch.setattr("foureyes.server.access.key_file", lambda: key)


@pytest.fixture
def fourth_game(monkeypatch):
    """The one line that adds a game."""
    monkeypatch.setitem(GAMES.packages, FOURTH, "tests.games.colour_four")
    return GAMES.named(FOURTH)


@pytest.fixture(params=[*GAMES, FOURTH])
def each_game(request, fourth_game):
    return GAMES.named(request.param)

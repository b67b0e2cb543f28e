import subprocess
import sys
from importlib.metadata import version

import pytest

from foureyes.cli import COMMANDS
from foureyes.terminal import printable

_LIST_HEAVY_IMPORTS = """
import contextlib, io, sys
from foureyes.cli import COMMANDS, main
for arguments in [[], *([name] for name in COMMANDS)]:
    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
        main([*arguments, "--help"])
print(*{"av", "cv2", "numba", "numpy", "onnxruntime", "rich", "starlette"} & set(sys.modules))
"""


def test_help_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-c", _LIST_HEAVY_IMPORTS], capture_output=True)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_an_example(run, command):
    assert command in run("--help").out
    assert f"  foureyes {command}" in run(command, "--help").out.partition("Examples:")[2]


def test_with_no_arguments_it_says_what_to_type_first_in_the_systems_language(run, monkeypatch):
    outcome = run()
    assert outcome.status == 0
    assert "foureyes demo --page     Start here" in outcome.out.splitlines()[2]
    monkeypatch.setenv("LANGUAGE", "fr")
    assert "Pour commencer" in run().out


def test_the_version_is_printed(run):
    assert run("--version").out == f"foureyes {version('foureyes')}\n"


def test_bad_input_is_one_line_and_status_two(run):
    outcome = run("read", "a.jpg", "--game", "chess")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "'chess' is not a game" in outcome.err


def test_text_cannot_steer_the_terminal():
    assert printable("Zoë\x1b[2J\r\u202e\udcff\n") == "Zoë\\x1b[2J\\r\\u202e\\udcff\n"

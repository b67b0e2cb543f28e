import dataclasses
import inspect
import subprocess
import sys

import pytest

import foureyes
from tests.app.painted import save

# What is released stays: add to these, and never change or remove.
FUNCTIONS = {
    "Position": "(board=None, hand=None, *, game=None, rules=None, players=None, seed=0)",
    "Referee": "(*, game=None, rules=None, strict=False, mode=None, players=None, names=(), "
    "corners=None, profile=None, record=None, lang=None)",
    "advise": "(board, hand=None, *, game=None, rules=None, seconds=None, profile=None, "
    "rgb=False, lang=None)",
    "read": "(path, *, game=None, rules=None, corners=None, profile=None, rgb=False, lang=None)",
    "replay": "(source, *, game=None, rules=None, strict=False, mode=None, players=None, "
    "calls=(), profile=None, lang=None)",
}
VALUES = {
    "Advice": "value proven move reason cells board_after fields",
    "Outcome": "winner cells",
    "Solution": "move value proven reason",
    "Spare": "piece centre point",
    "Verdict": "source found game board unsure corners wins problems camera_advice unnumbered",
    "WinningGroup": "cells shared",
}


def test_the_public_names_are_these_and_no_others():
    assert foureyes.__all__ == sorted([*FUNCTIONS, *VALUES, "InputError", "testing"])
    assert issubclass(foureyes.InputError, ValueError)
    assert not hasattr(foureyes, "PhotoReader")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_keeps_its_typed_signature(name):
    signature = inspect.signature(getattr(foureyes, name))
    parameters = signature.parameters.values()
    assert all(each.annotation is not each.empty for each in parameters)
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    assert str(bare) == FUNCTIONS[name]


@pytest.mark.parametrize("name", VALUES)
def test_each_value_keeps_its_fields(name):
    fields = dataclasses.fields(getattr(foureyes, name))
    assert [field.name for field in fields] == VALUES[name].split()


def test_importing_the_package_loads_nothing_else():
    script = "import sys, foureyes; print(*[m for m in sys.modules if m.startswith('foureyes.')])"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


def test_a_photo_is_read_advised_on_and_replayed(painted, tmp_path):
    verdict = foureyes.read(save(tmp_path / "0.png", "..../..a./.7../2..."))
    assert foureyes.advise(verdict.board, "f").fields["cell"] == "d4"
    save(tmp_path / "1.png", "...f/..a./.7../2...")
    assert foureyes.replay(tmp_path)[-1]["winner"] == 2
    with pytest.raises(foureyes.InputError, match="no such file"):
        foureyes.read(tmp_path / "gone.png")

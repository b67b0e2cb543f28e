import ctypes
import importlib
import sys

import pytest

from foureyes.engine import compiled

ENTRY = """
from foureyes.engine.compiled import compiled_callback
from sample_part import STEP

@compiled_callback
def entry(memory, number):
    return memory[0] + STEP * number
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports a function afresh, and gives its result and whether it had to be compiled."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "sample.py").write_text(ENTRY)

    def run(step):
        notices = []
        (tmp_path / "sample_part.py").write_text(f"STEP = {step}")
        for name in ("sample", "sample_part"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        compiled._cache_folder.cache_clear()
        compiled.when_compiling(lambda: notices.append(True))
        entry = importlib.import_module("sample").entry
        return entry(ctypes.pointer(ctypes.c_int64(40)), 2), bool(notices)

    return run


def test_code_is_compiled_once_and_again_when_a_file_that_it_uses_changes(run):
    assert [run(1), run(1), run(-1)] == [(42, True), (42, False), (38, True)]


def test_code_runs_where_no_cache_can_be_written(run, tmp_path, monkeypatch):
    for name in ("cache", "__pycache__"):
        (tmp_path / name).touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert run(1) == (42, True)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[: len(data) // 2].ljust(len(data), b"\0")],
    ids=["emptied", "zeroed"],
)
def test_a_damaged_cache_is_compiled_again_and_then_kept(run, tmp_path, suffix, damage):
    run(1)
    (path,) = (tmp_path / "cache").rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [run(1), run(1)] == [(42, True), (42, False)]

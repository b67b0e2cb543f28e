"""Compile search code with numba, and keep the result from one run to the next.

Importing this module is cheap: numba is loaded by the first use of `compiled`.

numba runs whatever its cache holds, so a file that a power cut has damaged would crash every later
run. Each file therefore gets a seal, which is an empty file named after its checksum, and a file
with no matching seal is deleted before numba sees it.
"""

import inspect
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_notices: list[Callable[[], None]] = []
_folders_in_use: set[Path] = set()
_CACHE_FILES = "*.nb[ic]"


def when_compiling(notice: Callable[[], None]) -> None:
    """Have `notice` called once, just before the first function that is not cached compiles."""
    _notices[:] = [notice]


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit`, cached. Use it bare, or with numba's options.

    The function releases the GIL, so a search does not stall the video, and it does not check
    for division by zero.
    """
    if function is None:
        return partial(compiled, **options)
    import numba

    return _cached(partial(numba.njit, nogil=True), function, options)


def compiled_callback(function: Callable[..., int]) -> Callable[..., int]:
    """`numba.cfunc`, cached. It takes the address of 64-bit integers, and then plain ones.

    A deep recursion passes an address on faster than an array. It may not raise or allocate.
    """
    import numba

    integers = [numba.int64] * (function.__code__.co_argcount - 1)
    signature = numba.int64(numba.types.CPointer(numba.int64), *integers)
    callback = _cached(partial(numba.cfunc, signature), function, {"_nrt": False})
    return lambda *arguments: callback.ctypes(*arguments)  # The code lives as long as `callback`.


def _cached(decorator: Any, function: Callable[..., Any], options: dict[str, Any]) -> Any:
    import numba

    _listen_for_compilation()
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    # numba reads this setting while it decorates. The rest of the process keeps its own.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return decorator(error_model="numpy", **{"cache": True} | options)(function)
    except RuntimeError:  # numba found nowhere to write.
        return decorator(error_model="numpy", **options | {"cache": False})(function)
    finally:
        numba.config.CACHE_DIR = previous


def compiled_part(function: F) -> F:
    """A function for compiled ones to call. It may not allocate arrays, or call itself.

    It has no entry from Python and no cache of its own, so it is quicker to compile.
    """
    from numba.extending import register_jitable

    return register_jitable(_nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)


def cache_root() -> Path:
    """The folder that holds all compiled code. It may be deleted at any time."""
    import platformdirs

    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("foureyes")
    return Path(root, "searches")


def discard_damaged(folder: Path) -> int:
    """Delete the compiled files below `folder` that are not as written, and count them."""
    count = 0
    for path in list(folder.rglob(_CACHE_FILES)):
        with suppress(OSError):
            if not _seal_of(path).exists():
                path.unlink()
                count += 1
    return count


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.{zlib.crc32(path.read_bytes()):08x}")


def _seal_new_files() -> None:
    for folder in list(_folders_in_use):
        for path in list(folder.rglob(_CACHE_FILES)):
            with suppress(OSError):
                _seal_of(path).touch()


@cache
def _listen_for_compilation() -> None:
    from numba.core import event

    class Passes(event.Listener):
        """Compiler passes run only for what is not in the cache."""

        ran = False

        def on_start(self, _: object) -> None:
            self.ran = True
            if _notices:
                _notices.pop()()

        def on_end(self, _: object) -> None:
            pass

    class Lock(event.Listener):
        """numba holds its re-entrant lock until it has saved what it compiled."""

        depth = 0

        def on_start(self, _: object) -> None:
            self.depth += 1

        def on_end(self, _: object) -> None:
            self.depth = max(0, self.depth - 1)
            if passes.ran and not self.depth:
                passes.ran = False
                _seal_new_files()

    event.register("numba:run_pass", passes := Passes())
    event.register("numba:compiler_lock", Lock())


@cache
def _cache_folder(package: Path) -> Path:
    import hashlib

    # numba notices a change only in a function's own file, and would keep stale copies of what
    # that function calls. So any change to the package gets a new folder.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(package.glob("*.py"))))
    folder = cache_root() / f"{package.name}-{digest.hexdigest()[:12]}"
    discard_damaged(folder)
    _folders_in_use.add(folder)
    return folder

"""Temporary copies of dropped files, which outlive neither their use nor a kill."""

import atexit
import re
import secrets
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

_PREFIX = "foureyes-upload-"
# In bytes of UTF-8. Most file systems allow 255.
_LONGEST_NAME = 200
# The games' logs may be on the same disk, and must not lose their room to a video.
_SPARE_BYTES = 2**28


class Upload:
    """A private folder for one drop's files. Its lock tells other foureyes that it is in use."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir()) / f"{_PREFIX}{secrets.token_hex(8)}"
        self._lock = _taken(self.folder.with_suffix(".lock"))
        self.folder.mkdir(0o700)
        atexit.register(self.discard)

    def path_for(self, name: str) -> Path:
        """For a new file, with as much of its name as it can keep: names give the order."""
        plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).encode(errors="replace")
        wanted = Path(plain[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "file")
        names = (f"{wanted.stem} ({number}){wanted.suffix}" for number in count(2))
        path = self.folder / wanted
        while path.exists():
            path = self.folder / next(names)
        return path

    def discard(self) -> None:
        atexit.unregister(self.discard)
        _remove(self._lock)


def room_for_uploads() -> int:
    """In bytes."""
    return max(shutil.disk_usage(tempfile.gettempdir()).free - _SPARE_BYTES, 0)


def sweep_uploads() -> None:
    """Remove those that a killed foureyes left behind."""
    for marker in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*.lock"):
        with suppress(OSError):  # It is in use, or is another user's.
            _remove(_taken(marker))


def _taken(marker: Path) -> FileLock:
    lock = FileLock(marker, timeout=0, thread_local=False)
    lock.acquire()
    return lock


def _remove(lock: FileLock) -> None:
    marker = Path(lock.lock_file)
    shutil.rmtree(marker.with_suffix(""), ignore_errors=True)
    with suppress(OSError):
        marker.unlink()
    lock.release()

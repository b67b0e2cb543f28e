"""Writing a game's log: by one program at a time, and again if the file goes missing."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from foureyes.recordings.log import Entry, Log, RecordError, encode
from foureyes.recordings.reading import Record, contents, read_record


class Claim:
    """One program's right to write a file. The system frees it if the program is killed."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        real = path.resolve()
        self._marker = real.with_name(f".{real.name}.lock")
        self._lock = FileLock(self._marker, timeout=0, thread_local=False)

    def take(self) -> bool:
        """False if another has it. Raises `OSError` where nothing can be written."""
        from filelock import Timeout

        if self._lock.is_locked and self._marker.exists():
            return True
        self._lock.release()
        try:
            self._lock.acquire()
        except Timeout:
            return False
        return True

    def close(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # Windows refuses, and then releasing removes it.
                self._marker.unlink()
            self._lock.release()


def is_in_play(path: Path) -> bool:
    """Whether some table has the record open."""
    claim = Claim(path)
    try:
        return not claim.take()
    except OSError:
        return False
    finally:
        claim.close()


class InPlayError(RecordError):
    """Another program is writing the record."""


class LogFile:
    """It remembers every line, so that the file can always be made whole."""

    def __init__(self, paths: Callable[[], Iterable[Path]], *, claiming: bool = True) -> None:
        """It takes the first of `paths` that is free. Without `claiming`, its folder is ours."""
        self.log = Log()
        self.path: Path | None = None
        self._paths, self._claiming = paths, claiming
        self._claim: Claim | None = None
        self._wanted = bytearray()
        self._saved = 0
        self._stamp: tuple[int, int] | None = None
        """The file's size and time, as we left it."""
        self._found: tuple[bytes, bool] | None = None
        """The file as it was taken up, and whether it was damaged, until it is written to."""

    def take_up(self, path: Path, photos: Path | None = None) -> Record:
        """Go on with a stored log, of any version. Raises `RecordError`."""
        self.close()
        with suppress(OSError):  # Where nothing can be written, saving will say so.
            if not self._hold(path):
                raise InPlayError(
                    f"{path} is being played in another foureyes: stop that one first"
                )
        try:
            record = read_record(path, photos)
        except RecordError:
            self.close()
            raise
        self.path, self.log, self._found = path, record.log, (contents(path), bool(record.damage))
        self._wanted = bytearray(encode(record.log.entries))
        self._saved = len(self._wanted)
        return record

    @property
    def is_saved(self) -> bool:
        return self._saved == len(self._wanted)

    @property
    def size(self) -> int:
        """In bytes, once it is saved."""
        return len(self._wanted)

    def add(self, entry: Entry) -> None:
        entry = structs.replace(entry, line=len(self.log.entries) + 1)
        self.log.add(entry)
        self._wanted += encode([entry])

    def cut_to(self, count: int) -> None:
        """Keep only the first entries of a log that has just been taken up."""
        entries, self.log = self.log.entries[:count], Log()
        for entry in entries:
            self.log.add(entry)
        self._wanted = bytearray(encode(entries))
        self._saved = len(self._wanted)

    def save(self, *, syncing: bool = True) -> None:
        """Raises `OSError`, and can then be tried again. `syncing` outlasts a power cut."""
        path, held = self._file()
        self._stamp = None
        with path.open("ab") as file:
            file.write(self._wanted[held:])
            file.flush()
            if syncing:
                os.fsync(file.fileno())
        self._saved, self._stamp = len(self._wanted), _stamp(path)

    def reserve(self) -> Path:
        """Choose and claim its file, which need not be written yet. Raises `OSError`."""
        return self._file()[0]

    def save_at_once(self) -> None:
        """All of it or, after an `OSError` or a kill, nothing new."""
        self._tidy(self.reserve(), b"", damaged=False)
        self._saved = len(self._wanted)

    def close(self) -> None:
        """Let another program take the game up."""
        if self._claim:
            self._claim.close()
        self._claim = None

    def _file(self) -> tuple[Path, int]:
        """A claimed file that holds a beginning of the log, perhaps none of it, and how much."""
        if path := self.path:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if path and self._hold(path):
            if self._stamp and self._stamp == _stamp(path):
                return path, self._saved
            held = path.read_bytes() if path.exists() else b""
            if self._found and held == self._found[0] != self._wanted[: self._saved]:
                held = self._tidy(path, *self._found)
            self._found = None
            if self._wanted.startswith(held):
                return path, len(held)
        # If someone else has written to our file, theirs is not ours to overwrite.
        for path in self._paths():
            self.close()
            if not path.exists() and self._hold(path) and not path.exists():
                break
        self.path = path
        assert path
        return path, 0

    def _tidy(self, path: Path, found: bytes, damaged: bool) -> bytes:
        """Replace a file that is older, cut off, damaged, or was saved by an editor."""
        if damaged:
            with path.with_name(f"{path.name}.damaged").open("ab") as copy:
                copy.write(found)
        draft, whole = path.with_name(f".{path.name}.part"), bytes(self._wanted)
        with draft.open("wb") as file:
            file.write(whole)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        return whole

    def _hold(self, path: Path) -> bool:
        if self._claiming:
            self._claim = self._claim or Claim(path)
        return not self._claim or self._claim.take()


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None

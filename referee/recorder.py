"""Writing a game's record: by one program at a time, and again if the file goes missing."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from foureyes.referee.journal import Entry
from foureyes.referee.record_file import (
    SUFFIX,
    RecordError,
    Salvage,
    contents,
    encode,
    records_by_interest,
    salvage,
)

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Recorder:
    """Keeps one game's record. It remembers every line, so the file can always be made whole."""

    def __init__(self, folder: Path, game: str) -> None:
        self._folder, self._game = folder, game
        self.path: Path | None = None
        self._lock: BaseFileLock | None = None
        self._saved = b""
        self._resumed: tuple[bytes, Salvage] | None = None
        """The file as it was found, until it has been written to."""

    @classmethod
    def resuming(cls, records: Path) -> tuple["Recorder", Salvage]:
        """Take up a record, or a folder's last game of interest that no other table is playing."""
        problem = f"there is no game to resume in {records}"
        paths = [records] if records.is_file() else records_by_interest(records, arranged=True)
        for path in paths:
            recorder = cls(path.parent, "")
            with suppress(OSError):  # Where nothing can be written, saving will say so.
                if not recorder._claim(path):
                    problem = f"{path} is being played in another foureyes: stop that one first"
                    continue
            try:
                found = salvage(path)
            except RecordError:
                recorder.close()
                raise
            recorder.path, recorder._game = path, str(found.entries[0].change.get("game"))
            recorder._saved = encode(found.entries, opening=False)
            recorder._resumed = contents(path), found
            return recorder, found
        raise RecordError(problem)

    @classmethod
    def is_in_play(cls, path: Path) -> bool:
        """Whether some table has the record open."""
        with closing(cls(path.parent, "")) as recorder, suppress(OSError):
            return not recorder._claim(path)
        return False

    def append(self, entries: Sequence[Entry]) -> None:
        """Raises `OSError`, after which the same entries can be tried again.

        With no entries, it makes sure that the file still holds the game.
        """
        wanted = self._saved + encode(entries, opening=not self._saved)
        path, held = self._file_for(wanted)
        with path.open("ab") as file:
            file.write(wanted[held:])
            file.flush()
            os.fsync(file.fileno())
        self._saved = wanted

    def close(self) -> None:
        """Let another program take the game up."""
        if lock := self._lock:
            self._lock = None
            with suppress(OSError):  # Windows refuses, and then releasing removes it.
                Path(lock.lock_file).unlink()
            lock.release()

    def _file_for(self, wanted: bytes) -> tuple[Path, int]:
        """A locked file that holds a beginning of `wanted`, perhaps none of it, and how much."""
        self._folder.mkdir(parents=True, exist_ok=True)
        if self.path and self._claim(self.path):
            held = self.path.read_bytes() if self.path.exists() else b""
            if self._resumed and held == self._resumed[0] != self._saved:
                held = self._tidy(self.path, held, damaged=bool(self._resumed[1].damage))
            self._resumed = None
            if wanted.startswith(held):
                return self.path, len(held)
        # If someone else has written to our file, theirs is not ours to overwrite.
        stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{self._game}"
        names = (f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
        paths = (self._folder / name for name in names)
        self.path = next(p for p in paths if not p.exists() and self._claim(p) and not p.exists())
        return self.path, 0

    def _tidy(self, path: Path, found: bytes, *, damaged: bool) -> bytes:
        """Put plain lines in place of a file that was cut off, damaged, or saved by an editor."""
        if damaged:
            with path.with_name(f"{path.name}.damaged").open("ab") as copy:
                copy.write(found)
        draft = path.with_name(f".{path.name}.part")
        with draft.open("wb") as file:
            file.write(self._saved)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        return self._saved

    def _claim(self, path: Path) -> bool:
        """False if another recorder has the record. The system frees a killed program's lock."""
        from filelock import FileLock, Timeout

        real = path.resolve()
        marker = real.with_name(f".{real.name}.lock")
        if self._lock and Path(self._lock.lock_file) == marker and marker.exists():
            return True
        self.close()
        lock = FileLock(marker, timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return False
        self._lock = lock
        return True

"""Reads logs from files, of any version, and as much as can be read of a damaged one."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from foureyes.recordings import log as logs
from foureyes.recordings.log import DAMAGE, FORMAT, SUFFIX, VERSION, Log, RecordError
from foureyes.referee.events import Event, event
from foureyes.referee.game import Game
from foureyes.referee.story import last_word, naming_of, told
from foureyes.text_files import decoded

LARGEST = 32 * 2**20

Line = tuple[int, str]
"""With its number from 1."""


@dataclass(frozen=True)
class Record:
    """All that can be read of one game."""

    log: Log
    """As far as any damage."""
    game: Game
    damage: RecordError | None = None
    beyond: Sequence[Event] = field(default_factory=list)
    """What was announced after the damage. Moves are missing between."""

    def whole(self) -> "Record":
        if self.damage:
            raise self.damage
        return self

    def announced(self) -> list[Event]:
        """Closed with the game as it stands, if the record was cut short.

        A game that was imported, or put right afterwards, is told as it now is.
        """
        events, game = self.log.events, self.game
        if not self.damage and (self.log.head.source or any(e.amends for e in self.log.entries)):
            return told(game)
        if self.damage:
            gap = event("unclear", str(self.damage), cells=[], error=str(self.damage))
            events += [replace(gap, frame=events[-1].frame if events else 0), *self.beyond]
        if events and events[-1].name == "ended":
            return events
        if self.beyond:
            # The board is the last that is known whole, and the winner the one who was announced.
            results = [e for e in events if e.name in ("won", "drawn", "taken_back", "reopened")]
            won = results[-1].fields if results and results[-1].name == "won" else {}
            game = structs.replace(game, winner=won.get("player"))
        last = replace(naming_of(game), places=None).event(last_word(game))
        now = events[-1] if events else last
        return [*events, replace(last, frame=now.frame, seconds=now.seconds)]


def is_record(path: Path) -> bool:
    return path.suffix.lower() in (SUFFIX, ".json") and not path.is_dir()


def log_name(number: int) -> str:
    """Of a recording's game, from 1."""
    return f"record{f'-{number}' if number > 1 else ''}{SUFFIX}"


def logs_in(folder: Path) -> list[Path]:
    """A recording's, in the order of its games."""
    paths = (p for p in folder.glob("record*") if re.fullmatch(r"record(-\d{1,6})?\.jsonl", p.name))
    numbered = ((int(path.stem[7:] or 1), path) for path in paths if path.stat().st_size)
    return [path for _, path in sorted(numbered)]


def is_recording(path: Path) -> bool:
    """A folder of photos alone is none, though `--record` used to write such folders."""
    from foureyes.recordings.migrations import SCRIPT

    return path.is_dir() and bool(logs_in(path) or (path / SCRIPT).is_file())


def contents(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST:
            raise RecordError(f"{path} is too large to be a record: over {LARGEST >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None


def lines_of(data: bytes) -> list[Line]:
    """Those that are not blank, without a last one that a kill or a power cut has cut off."""
    texts = re.split("\r\n?|\n", decoded(data))
    # Where a write was lost the file holds zeros, and the next entry follows on the same line.
    lines = [
        (number, part)
        for number, text in enumerate(texts, 1)
        for part in re.split("(\0)\0*", text)
        if part.strip()
    ]
    while lines and lines[-1][0] == len(texts) and json_object(lines[-1][1]) is None:
        lines.pop()
    return lines


def json_object(text: str) -> dict | None:  # type: ignore[type-arg]
    with suppress(ValueError, RecursionError):
        return fields if isinstance(fields := json.loads(text), dict) else None
    return None


def read_record(path: Path, photos: Path | None = None) -> Record:
    """Raises `RecordError` only if not even the first line can be used.

    `photos` is the game's folder of them, where an older record's album is.
    """
    return record_in(lines_of(contents(path)), path, photos)


def record_in(lines: Sequence[Line], path: Path, photos: Path | None = None) -> Record:
    head = (json_object(lines[0][1]) if lines else None) or {}
    if head.get("format") != FORMAT:
        raise RecordError(f"{path} is not a foureyes record")
    if not isinstance(version := head.get("version"), int | float):
        raise RecordError(f"{path} is damaged: its version is not a number")
    if version not in range(1, VERSION + 1):
        raise RecordError(f"{path} was written by a newer foureyes: please upgrade")
    try:
        if version < VERSION:
            from foureyes.recordings.migrations import record_from

            return record_from(lines, path, photos)
        return _record(lines, path)
    except DAMAGE as error:
        raise RecordError(f"{path} is damaged: it does not spell a game ({error})") from None


def _record(lines: Sequence[Line], path: Path) -> Record:
    log = Log()
    for whole, (number, text) in enumerate(lines):
        try:
            entry = logs.decode(text)
            if entry.line != whole + 1:
                raise ValueError
            log.add(entry)
        except DAMAGE:
            cause = ": a line is missing before it" if whole and _is_late(text, whole) else ""
            damage = RecordError(f"{path} is damaged at line {number}{cause}")
            return Record(log, logs.checked(log.game), damage, [*_events_in(lines[whole:])])
    return Record(log, logs.checked(log.game))


def _is_late(text: str, whole: int) -> bool:
    line = (json_object(text) or {}).get("line")
    return isinstance(line, int) and line > whole + 1


def _events_in(lines: Sequence[Line]) -> Iterator[Event]:
    for _, text in lines:
        with suppress(*DAMAGE):
            yield from logs.decode(text).events

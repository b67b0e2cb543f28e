"""Reading the lines of a record: one JSON object each. What they mean is in `records`."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from foureyes.engine import wording
from foureyes.engine.errors import InputError
from foureyes.referee.events import Event
from foureyes.referee.journal import Entry, is_arranged

SUFFIX = ".jsonl"
FORMAT = "foureyes-record"
VERSION = 3
"""The one that is written. All earlier ones are read."""
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
"""What wrong values in a line raise."""
# A four-round match takes about 300 kB.
_LARGEST = 32 * 2**20


class RecordError(InputError):
    """A file that is not a record, or one that is damaged."""


@dataclass(frozen=True)
class Salvage:
    """All that can be read of a record."""

    entries: list[Entry]
    """Those before any damage. They spell a game."""
    damage: RecordError | None
    beyond: list[Entry]
    """Those after it. They tell what was announced, but moves are missing between."""


def is_record(path: Path) -> bool:
    return path.suffix.lower() in (SUFFIX, ".json") and not path.is_dir()


def read_record(path: Path) -> list[Entry]:
    """The entries of a record, without a last line that was cut off. Damage raises."""
    found = salvage(path)
    if found.damage:
        raise found.damage
    return found.entries


def salvage(path: Path) -> Salvage:
    """Raises `RecordError` only if not even the first line can be used."""
    lines = list(_lines(contents(path)))
    first = lines[0][1] if lines else None
    if first is None or first.change.get("format") != FORMAT:
        raise RecordError(f"{path} is not a foureyes record")
    if not isinstance(version := first.change.get("version"), int | float):
        raise RecordError(f"{path} is damaged: its version is not a number")
    if version not in range(1, VERSION + 1):
        raise RecordError(f"{path} was written by a newer foureyes: please upgrade")
    entries = [entry for _, entry in lines if entry]
    for whole, (number, entry) in enumerate(lines):
        if entry is None:
            damage = RecordError(f"{path} is damaged at line {number}")
            return Salvage(entries[:whole], damage, entries[whole:])
    return Salvage(entries, None, [])


def records_by_age(folder: Path) -> Iterator[Path]:
    """The newest first."""
    paths = [path for path in folder.glob(f"*{SUFFIX}") if path.is_file()]
    for path in sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True):
        # A kill can leave a file with no whole line, in which nothing had been announced.
        if any(_lines(contents(path))):
            yield path


def records_by_interest(folder: Path, *, arranged: bool = False) -> Iterator[Path]:
    """The newest first, but those with no move last: clearing a board begins an empty record.

    With `arranged`, one for which people have chosen something counts as if it had a move.
    """
    empty = []
    for path in records_by_age(folder):
        entries = [entry for _, entry in _lines(contents(path))]
        # One that is damaged is not passed over in silence.
        begun = any(not e or any("cell" in said.fields for said in e.events) for e in entries)
        if begun or (arranged and is_arranged([entry for entry in entries if entry])):
            yield path
        else:
            empty.append(path)
    yield from empty


def encode(entries: Sequence[Entry], *, opening: bool) -> bytes:
    """With `opening`, the first entry is the record's first, and says what the file is."""
    lines = [{**e.change, "events": [*map(_stored, e.events)]} for e in entries]
    if opening and lines:
        lines[0] = {"format": FORMAT, "version": VERSION, **lines[0]}
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def contents(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST:
            raise RecordError(f"{path} is too large to be a record: over {_LARGEST >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise RecordError(f"cannot read {path}: {error.strerror}") from None


def _lines(data: bytes) -> Iterator[tuple[int, Entry | None]]:
    """Each entry with the number of its line, and None for each stretch that is damaged."""
    lines = re.split("\r\n?|\n", data.decode(json.detect_encoding(data), "replace"))
    for number, line in enumerate(lines, 1):
        # Where a write was lost the file holds zeros, and the next entry follows on the same line.
        parts = [_entry(part) for part in re.split("(\0)\0*", line) if part.strip()]
        # A kill or a power cut leaves part of a line, or zeros, at the very end.
        while number == len(lines) and parts and parts[-1] is None:
            parts.pop()
        yield from ((number, entry) for entry in parts)


def _stored(said: Event) -> dict[str, Any]:
    """With the making of its sentence, so that it can be said again in any language."""
    made = wording.to_json(said.message)
    return said.to_json() | ({"phrase": made} if isinstance(made, dict) else {})


def _restored(line: dict[str, Any]) -> Event:
    made, said = wording.from_json(line.pop("phrase", "")), Event.from_json(line)
    return replace(said, message=wording.retexted(made, said.message))


def _entry(text: str) -> Entry | None:
    try:
        change = json.loads(text)
        return Entry(change, tuple(map(_restored, change.pop("events"))))
    except DAMAGE:
        return None

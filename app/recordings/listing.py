"""The list of games. It reads only a few fields of each log, so that a long list is quick."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from foureyes.recordings.folders import replace_file
from foureyes.recordings.log import DAMAGE, FORMAT, VERSION, RecordError, Source, encode
from foureyes.recordings.reading import contents, lines_of, read_record
from foureyes.referee.announcing.naming import Naming
from foureyes.referee.protocol import Settings

COLUMNS = (
    *("id", "started", "game", "rules", "players", "winner", "moves", "missed_calls"),
    *("winner_name", "mode", "result", "guessed"),
)
# Where a spreadsheet would see a formula or a number begin, though it parts cells at semicolons.
_NOT_TEXT = re.compile(r"^(?=[\s\d.]*[=+\-@\d])|(?<=[;\t])(?=[\s\"]*[=+\-@])")
_KEPT, _WORTH_KEEPING = ".summaries.json", 50


class _Change(Struct):
    settings: Settings | UnsetType = UNSET
    result: str | UnsetType = UNSET
    winner: int | UnsetType | None = UNSET
    guessed: bool | UnsetType = UNSET
    missed_calls: list[Raw] | UnsetType = UNSET
    moves: int | UnsetType = UNSET


class _Arrangement(Struct):
    chosen: bool = False


class _Input(Struct):
    do: str
    arrangement: _Arrangement | None = None


class _Entry(Struct):
    line: int
    format: str | None = None
    version: int | None = None
    started: datetime | None = None
    source: Source | None = None
    played: float | None = None
    input: _Input | None = None
    game: _Change | None = None
    table: _Arrangement | None = None


_DECODER = msgspec.json.Decoder(_Entry)


@dataclass(frozen=True)
class Summary:
    path: Path
    started: datetime
    played: float
    """When it was last played, in seconds since 1970. A file's own time can be touched."""
    source: Source | None
    chosen: bool
    """As `Arrangement.chosen`."""
    row: dict[str, Any]
    """By `COLUMNS`. Each player is a `Text`."""
    names: tuple[str, ...]
    """As `Game.names`."""
    damage: RecordError | None = None

    @property
    def order(self) -> tuple[datetime, float, int, str]:
        """Of games that began in one second, the one that was played first comes first."""
        return self.started, self.played, len(self.path.name), self.path.name


class _Kept(Struct, array_like=True):
    stamp: tuple[int, int]
    """The record's size and time."""
    started: datetime
    played: float
    chosen: bool
    row: dict[str, Any]
    names: tuple[str, ...]


def summary_of(path: Path) -> Summary:
    """Raises `RecordError` as `read_record` does."""
    return _quick_summary(path) or _slow_summary(path)


def summaries_in(folder: Path, paths: Sequence[Path]) -> Iterator[Summary | RecordError]:
    """An older record must be played through the rules, so the summaries of many are kept."""
    before, kept = dict[str, _Kept](), dict[str, _Kept]()
    with suppress(OSError, *DAMAGE):
        before = msgspec.json.decode((folder / _KEPT).read_bytes(), type=dict[str, _Kept])
    for path in paths:
        try:
            status = path.stat()
            stamp, known = (status.st_size, status.st_mtime_ns), before.get(path.name)
            if known and known.stamp == stamp:
                kept[path.name] = known
                row = known.row | _people(known.names, known.row["winner"])
                yield Summary(
                    path, known.started, known.played, None, known.chosen, row, known.names
                )
            elif quick := _quick_summary(path):
                yield quick
            else:
                yield (slow := _slow_summary(path))
                if not (slow.damage or slow.source):
                    row = slow.row | _people((), None)
                    times = slow.started, slow.played
                    kept[path.name] = _Kept(stamp, *times, slow.chosen, row, slow.names)
        except FileNotFoundError:
            continue
        except RecordError as error:
            # A kill can leave a file with no whole line, in which nothing had been announced.
            with suppress(RecordError):
                if not lines_of(contents(path)):
                    continue
            yield error
    if kept != before and (before or len(kept) >= _WORTH_KEEPING):
        with suppress(OSError, UnicodeError):
            replace_file(folder / _KEPT, msgspec.json.encode(kept))


def _quick_summary(path: Path) -> Summary | None:
    """None unless it is a whole log of this version, as it was written."""
    with suppress(*DAMAGE):
        return _summary(path, _DECODER.decode_lines(contents(path)))
    return None


def _slow_summary(path: Path) -> Summary:
    record = read_record(path)
    return _summary(path, _DECODER.decode_lines(encode(record.log.entries)), record.damage)


def as_csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in rows:
        typed = {
            "players": " / ".join(map(str, row["players"])),
            "winner_name": str(row["winner_name"] or ""),
        }
        typed |= {} if row["id"][:1].isdigit() else {"id": row["id"]}
        writer.writerow(row | {key: _NOT_TEXT.sub("'", value) for key, value in typed.items()})
    return text.getvalue()


def _summary(path: Path, entries: Sequence[_Entry], damage: RecordError | None = None) -> Summary:
    head, played, chosen, game = entries[0], 0.0, False, dict[str, Any]()
    if (head.format, head.version) != (FORMAT, VERSION) or not head.started:
        raise ValueError("it is no log of this version")
    for number, entry in enumerate(entries, 1):
        if entry.line != number:
            raise ValueError("a line is missing")
        played = entry.played or played
        if table := entry.table or (entry.input and entry.input.arrangement):
            chosen = table.chosen
        if change := entry.game:
            for name in _Change.__struct_fields__:
                if (value := getattr(change, name)) is not UNSET:
                    game[name] = value
    settings = game["settings"]
    names = (*settings.names, *[""] * settings.players)[: settings.players]
    values = game | {
        "id": path.stem,
        "started": head.started.isoformat(timespec="seconds"),
        "game": settings.game,
        "rules": settings.rules,
        "mode": settings.mode,
        "missed_calls": len(game["missed_calls"]),
        **_people(names, game["winner"]),
    }
    row = {column: values[column] for column in COLUMNS}
    return Summary(
        path, head.started.replace(tzinfo=None), played, head.source, chosen, row, names, damage
    )


def _people(names: Sequence[str], winner: int | None) -> dict[str, Any]:
    players = [*map(Naming(names).of, range(1, len(names) + 1))]
    return {"players": players, "winner_name": players[winner - 1] if winner else None}

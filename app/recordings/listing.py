"""The list of games. It reads only a few fields of each log, so that a long list is quick."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from foureyes.recordings.log import DAMAGE, FORMAT, VERSION, RecordError, Source, encode
from foureyes.recordings.reading import contents, read_record
from foureyes.referee.naming import Naming
from foureyes.referee.protocol import Settings

COLUMNS = (
    *("id", "started", "game", "rules", "players", "winner", "moves", "missed_calls"),
    *("winner_name", "mode", "result", "guessed"),
)
# Where a spreadsheet would see a formula or a number begin, though it parts cells at semicolons.
_NOT_TEXT = re.compile(r"^(?=[\s\d.]*[=+\-@\d])|(?<=[;\t])(?=[\s\"]*[=+\-@])")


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
    """By `COLUMNS`."""
    names: tuple[str, ...]
    """As `Game.names`."""
    damage: RecordError | None = None

    @property
    def order(self) -> tuple[datetime, int, str]:
        """Games that began in one second have names that count up."""
        return self.started, len(self.path.name), self.path.name


def summary_of(path: Path) -> Summary:
    """Raises `RecordError` as `read_record` does."""
    with suppress(*DAMAGE):
        return _summary(path, _DECODER.decode_lines(contents(path)))
    record = read_record(path)
    return _summary(path, _DECODER.decode_lines(encode(record.log.entries)), record.damage)


def as_csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in rows:
        typed = {"players": " / ".join(row["players"]), "winner_name": row["winner_name"] or ""}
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
    settings, winner = game["settings"], game["winner"]
    naming = Naming(settings.names)
    values = (
        path.stem,
        head.started.isoformat(timespec="seconds"),
        settings.game,
        settings.rules,
        [naming.of(player) for player in range(1, settings.players + 1)],
        winner,
        game["moves"],
        len(game["missed_calls"]),
        naming.of(winner) if winner else None,
        settings.mode,
        game["result"],
        game["guessed"],
    )
    names = (*settings.names, *[""] * settings.players)[: settings.players]
    row = dict(zip(COLUMNS, values, strict=True))
    return Summary(
        path, head.started.replace(tzinfo=None), played, head.source, chosen, row, names, damage
    )

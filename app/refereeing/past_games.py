"""The games that are stored: finding one, listing them, and whether one may be gone over."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from foureyes.engine.errors import InputError, NotationError
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES
from foureyes.referee import game_text
from foureyes.referee.events import Event
from foureyes.referee.naming import Naming
from foureyes.referee.played import Played
from foureyes.referee.protocol import Referee, Settings
from foureyes.referee.record_file import SUFFIX, RecordError, records_by_interest
from foureyes.referee.recorder import Recorder
from foureyes.referee.records import read_played
from foureyes.text_files import read_lines

COLUMNS = (
    "id",
    "started",
    "game",
    "rules",
    "players",
    "winner",
    "moves",
    "missed_calls",
    "winner_name",
    "mode",
    "result",
)
# A written match of QuadroPlace takes about 5 kB.
_LARGEST_TEXT = 2**20
# Where a spreadsheet would see a formula or a number begin, though it parts cells at semicolons.
_NOT_TEXT = re.compile(r"^(?=[\s\d.]*[=+\-@\d])|(?<=[;\t])(?=[\s\"]*[=+\-@])")


def record_named(name: Path, records: Path) -> Path:
    for path in (name, records / name, records / f"{name}{SUFFIX}"):
        if path.exists():
            return path
    raise InputError(f"there is no record called {name}, here or in {records}")


def is_written_game(path: Path) -> bool:
    return path.suffix.lower() == game_text.SUFFIX and not path.is_dir()


def read_written(path: Path, given: Settings) -> tuple[Played, list[Event]]:
    """`given` supplies what the file does not say."""
    lines = read_lines(path, _LARGEST_TEXT)
    try:
        return game_text.read(GAMES, lines, replace(given, game=given.game or GAMES.usual))
    except InputError as error:
        raise NotationError(f"{path}: {error}") from None


def stored_game(name: Path | None, records: Path) -> Played:
    """A record or a written game. Of a folder, by default `records`, the last that has moves."""
    path = record_named(name, records) if name else records
    if is_written_game(path):
        return read_written(path, Settings())[0]
    if path.is_file() or (path := next(records_by_interest(path), path)).is_file():
        return read_played(GAMES, path)
    raise InputError(f"there is no game to review in {path}")


def stored_games(
    records: Path, on_damage: Callable[[RecordError], None], most: int | None = None
) -> list[Played]:
    """Those that have moves, or the `most` latest of them, oldest first."""
    games: list[Played] = []
    paths = [path for path in records.glob(f"*{SUFFIX}") if path.is_file() and path.stat().st_size]
    for path in sorted(paths, key=lambda p: (_started(p), len(p.name), p.name), reverse=True):
        try:
            games += [played] if (played := read_played(GAMES, path)).moves else []
        except RecordError as error:
            on_damage(error)
        if len(games) == most:
            break
    return games[::-1]


def row_of(played: Played) -> dict[str, Any]:
    assert played.record
    settings, naming, winner = played.settings, Naming(played.names), played.winner
    result = "won" if winner else "drawn" if played.decided else "unfinished"
    values = (
        played.record.stem,
        _started(played.record).isoformat(timespec="seconds"),
        settings.game,
        settings.rules,
        [naming.of(player) for player in range(1, (settings.players or 0) + 1)],
        winner,
        len(played.moves),
        len(played.missed_calls),
        naming.of(winner) if winner else None,
        settings.mode,
        result,
    )
    return dict(zip(COLUMNS, values, strict=True))


def as_csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in rows:
        typed = {"players": " / ".join(row["players"]), "winner_name": row["winner_name"] or ""}
        typed |= {} if row["id"][:1].isdigit() else {"id": row["id"]}
        writer.writerow(row | {key: _NOT_TEXT.sub("'", value) for key, value in typed.items()})
    return text.getvalue()


def open_to_review(played: Played) -> Referee:
    """The game as far as it can be gone over with no live line given away."""
    if not played.keeps_secrets:
        return played.plies[-1].referee
    if played.record is None or Recorder.is_in_play(played.record):
        raise InputError(phrase("that game is still in play: it can be reviewed when it is over"))
    # It may yet be resumed, and only its last move can have made a line that is still live.
    last = played.plies.index(played.moves[-1]) if played.moves else 1
    return played.plies[last - 1].referee


def _started(record: Path) -> datetime:
    with suppress(ValueError):
        return datetime.strptime(record.stem[:17], "%Y-%m-%d-%H%M%S")
    return datetime.fromtimestamp(record.stat().st_mtime)

"""The games that a user has stored: a folder of records, and beside it a folder of photos."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import structs

from foureyes.data_folder import make_private
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.recordings.folders import size_of
from foureyes.recordings.listing import Summary, summaries_in
from foureyes.recordings.log import SUFFIX, Entry, RecordError, Source, change_between, first_entry
from foureyes.recordings.log_file import Claim, LogFile
from foureyes.recordings.reading import (
    is_record,
    is_recording,
    logs_in,
    read_record,
)
from foureyes.recordings.stored import Stored, is_written_game, read_written
from foureyes.recordings.unpacking import is_report, unpacked
from foureyes.referee.evening import Evening
from foureyes.referee.protocol import Settings

OnDamage = Callable[[InputError], None]

IMPORTED = "imported"
"""A file of this name marks a game's photos as an import's, which no limit removes."""


@dataclass(frozen=True)
class Library:
    records: Path

    def make_private(self) -> None:
        """Make the folders if need be. Raises `OSError`."""
        make_private(self.records.parent)
        make_private(self.records)

    def photos_of(self, record: Path) -> Path:
        """They are kept here, wherever the record is."""
        return self.records.parent / "photos" / record.stem

    def new_file(self) -> LogFile:
        """It is named after its game when it is first saved, unless it takes up a record."""
        file = LogFile(lambda: self._free_paths(file))
        return file

    def path_or_itself(self, name: Path) -> Path:
        """A file or a folder, or else the record with that id, if there is one."""
        for path in (name, self.records / name, self.records / f"{name}{SUFFIX}"):
            with suppress(OSError):
                if path.exists():
                    return path
        return name

    def path_named(self, name: Path) -> Path:
        # `Path.exists` raises for a name that is too long.
        if os.path.exists(path := self.path_or_itself(name)):  # noqa: PTH110
            return path
        raise InputError(f"there is no record called {name}, here or in {self.records}")

    def path_of(self, id: str) -> Path:
        """An id may come from a browser, so it names no file outside the library."""
        if path := next((path for path in self._paths() if path.stem == id), None):
            return path
        raise InputError(phrase("that game is no longer stored"))

    def get(self, id: str) -> Stored:
        return self.read(self.path_of(id))

    def read(self, record: Path, photos: Path | None = None) -> Stored:
        photos = photos or self.photos_of(record)
        return Stored.of(read_record(record, photos).whole().log, record, photos)

    def summaries(self, on_damage: OnDamage = lambda _: None) -> list[Summary]:
        """Oldest first, with the empty games, and with those that are damaged in part."""
        found = []
        for each in summaries_in(self.records, self._paths()):
            if isinstance(each, Summary):
                found.append(each)
            else:
                on_damage(each)
        return sorted(found, key=lambda summary: summary.order)

    def played(self, on_damage: OnDamage = lambda _: None) -> list[Summary]:
        """The whole games that have moves, oldest first."""
        found = []
        for summary in self.summaries(on_damage):
            if summary.damage:
                on_damage(summary.damage)
            elif summary.row["moves"]:
                found.append(summary)
        return found

    def rows(
        self, on_damage: OnDamage = lambda _: None, most: int | None = None
    ) -> list[dict[str, Any]]:
        """Of the games that were `played`, or of the `most` latest of them."""
        rows = [summary.row for summary in self.played(on_damage)]
        return rows[-most:] if most else rows

    def games(self, on_damage: OnDamage = lambda _: None, most: int | None = None) -> list[Stored]:
        """Those of `rows`, read in full."""
        games = []
        for row in self.rows(on_damage, most):
            try:
                games.append(self.read(self.records / f"{row['id']}{SUFFIX}"))
            except RecordError as error:
                on_damage(error)
        return games

    def by_interest(
        self, on_damage: OnDamage = lambda _: None, *, resuming: bool = False
    ) -> list[Path]:
        """The last played first, but those with no move last: clearing a board begins such a game.

        For `resuming`, imports are left out, and what people have chosen counts as a move does.
        """

        def interest(each: Summary) -> tuple[Any, ...]:
            begun = each.row["moves"] or each.damage or (resuming and each.chosen)
            return bool(begun), each.played, each.order

        summaries = (each for each in self.summaries(on_damage) if not (resuming and each.source))
        return [each.path for each in sorted(summaries, key=interest, reverse=True)]

    def last(self) -> Stored | None:
        """The last game with moves, if there is one, or else the last with none."""
        return next(map(self.read, self.by_interest()), None)

    @contextmanager
    def opened(
        self, name: Path | str | None = None, given: Settings | None = None
    ) -> Iterator[list[Stored]]:
        """The games of an id, a record, a recording, a report or a written game: one at least.

        Of a folder of records, by default this one, it gives the last. A report's photos can be
        read for as long as the block lasts. `given` supplies what a written game does not say.
        """
        path = self.path_named(Path(name)) if name else self.records
        if is_report(path):
            with unpacked(path) as folder:
                yield self._recorded(folder, path)
        elif is_recording(path):
            yield self._recorded(path, path)
        elif is_written_game(path):
            yield read_written(path, given)
        elif path.is_file():
            yield [self.read(path)]
        elif last := Library(path).by_interest():
            yield [self.read(last[0])]
        else:
            raise InputError(phrase("there is no stored game in {path}", path=str(path)))

    def add(self, found: Stored, source: Source, started: datetime | None) -> Stored:
        """Copy a game from elsewhere, as an import. Raises `InputError`, and then adds nothing."""
        started = started or datetime.now().replace(microsecond=0)
        if found.path and is_record(found.path):
            head, *rest = read_record(found.path, found.photos).log.entries
        else:
            head, rest = first_entry(game=change_between(None, found.game)), []
        with closing(self.new_file()) as file:
            for entry in (structs.replace(head, source=source, started=started), *rest):
                file.add(entry)
            # It is the last game now, whenever it was played. Its score is no live evening's.
            table = structs.replace(file.log.arrangement, evening=Evening())
            file.add(Entry(line=0, played=round(time.time(), 3), view=entry.view, table=table))
            folder = None
            try:
                folder = self.photos_of(file.reserve())
                names = {photo.name for photo in file.log.photos.values()}
                for photo in found.photos.glob("*.jpg") if found.photos else ():
                    if photo.name in names:
                        make_private(folder.parent)
                        folder.mkdir(exist_ok=True)
                        (folder / IMPORTED).touch()
                        shutil.copyfile(photo, folder / photo.name)
                file.save_at_once()
            except OSError as error:
                if folder:
                    shutil.rmtree(folder, ignore_errors=True)
                raise InputError(f"cannot save in {self.records}: {error.strerror}") from None
        return Stored.of(file.log, file.path, folder)

    def delete(self, id: str) -> None:
        """With its photos. Raises `InputError` while a table has it open."""
        claim = Claim(path := self.path_of(id))
        try:
            if not claim.take():
                raise InputError(phrase("that game is still in play"))
            path.unlink()
            path.with_name(f"{path.name}.damaged").unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot delete {path}: {error.strerror}") from None
        finally:
            claim.close()
        shutil.rmtree(self.photos_of(path), ignore_errors=True)
        self.summaries()  # Those that are kept hold its names too.

    def photo_bytes(self) -> int:
        return sum(map(size_of, self._photo_folders()))

    def delete_photos(self) -> None:
        """Of every game, imported ones too."""
        for folder in self._photo_folders():
            shutil.rmtree(folder, ignore_errors=True)

    def trim_photos(self, room: int, *, sparing: Path) -> None:
        """Delete the oldest games' photos, until the rest fit in `room` bytes."""
        folders = (f for f in self._photo_folders() if f != sparing and not (f / IMPORTED).exists())
        for folder in sorted(folders, key=lambda each: each.stat().st_mtime_ns, reverse=True):
            room -= size_of(folder)
            if room < 0:
                shutil.rmtree(folder, ignore_errors=True)

    def _paths(self) -> list[Path]:
        return [path for path in self.records.glob(f"*{SUFFIX}") if path.is_file()]

    def _photo_folders(self) -> list[Path]:
        """Whatever else a person has put beside them is not ours to delete."""
        folders = (self.records.parent / "photos").glob("*")
        return [
            folder
            for folder in folders
            if folder.is_dir() and any(folder.glob("[0-9][0-9][0-9][0-9].jpg"))
        ]

    def _free_paths(self, file: LogFile) -> Iterable[Path]:
        self.make_private()
        assert file.log.game
        stem = f"{file.log.head.started:%Y-%m-%d-%H%M%S}-{file.log.game.grid.game}"
        names = (f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
        return (self.records / name for name in names)

    def _recorded(self, folder: Path, name: Path) -> list[Stored]:
        games = [*map(partial(self.read, photos=folder), logs_in(folder))]
        if not games:
            raise InputError(
                f"{name} is an older recording, which holds no record: "
                f"`foureyes replay {name} --save` makes one"
            )
        return [each for each in games if each.game.moves] or games[-1:]

"""Writes each game's log and photos as it is played, so that they are whole at any moment."""

import errno
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec import structs

from foureyes.data_folder import make_private
from foureyes.engine.wording import Text, phrase
from foureyes.recordings.folders import replace_file, size_of
from foureyes.recordings.library import Library
from foureyes.recordings.log import Aim, Entry, RecordError
from foureyes.recordings.log_file import LogFile
from foureyes.recordings.shots import Shot, Sight
from foureyes.referee.inputs import See
from foureyes.vision.reading.spares import searched_box
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg

MOST_BYTES = 200 * 2**20
MOST_BYTES_A_GAME = 50 * 2**20
VIEWS_UNTIL = 400_000
"""Bytes of a log, after which it keeps no more of what was seen. That leaves room under 1 MB for
the moves of a long match."""
LOGS_ROOM = 20 * 2**20
"""No photo is kept on a disk with less than this free."""
# Photos that wait in memory while the disk refuses them.
_MOST_WAITING = 3
# In cells beyond the outer cells' centres: a tall piece's top, and the rim that the finder uses.
_MARGIN_FLAT, _MARGIN_UPRIGHT = 2.0, 1.5


class Keeper(ABC):
    """While the disk refuses, it warns once and keeps trying, even after a game has ended."""

    _keeps_whole = False
    """Its photos show all that the camera saw."""

    def __init__(self) -> None:
        self.file: LogFile | None = None
        """Of the latest game."""
        self.trouble: Text | None = None
        self._earlier: list[LogFile] = []
        """Those of ended games that have yet to be saved."""
        self._shots: list[tuple[LogFile, Shot]] = []
        self._sight: tuple[LogFile, Sight] | None = None
        self._announces = False

    def add(self, entry: Entry) -> None:
        if entry.format:
            self._earlier += [self.file] if self.file else []
            self.file = self._new_file()
        assert self.file
        self.file.add(entry)
        self._announces |= bool(entry.events or entry.game or entry.table)

    def add_photos(self, shots: Sequence[Shot]) -> None:
        self._shots += [(self.file, shot) for shot in shots if self.file]

    def save(self) -> Text | None:
        """Returns a warning, if there is a new one."""
        before = self.trouble
        try:
            self._save()
            self.trouble = None
        except OSError as error:
            del self._shots[:-_MOST_WAITING]
            self.trouble = self._warning(error.strerror or str(error))
        return self.trouble if self.trouble != before else None

    def close(self) -> None:
        """Let another program take the game up. Raises `RecordError` if any game is not saved."""
        try:
            self._save(checking=True)
        except OSError as error:
            cause = error.strerror or error
            raise RecordError(f"the game could not be saved in full: {cause}") from error
        finally:
            for file in self._files:
                file.close()

    @property
    def _files(self) -> list[LogFile]:
        return [*self._earlier, *([self.file] if self.file else ())]

    def _save(self, *, checking: bool = False) -> None:
        """With `checking`, make sure too that the file of the game in play is still there."""
        for file in self._files:
            if not file.is_saved or (checking and file.log.game and not file.log.game.end):
                file.save(syncing=self._announces or checking)
        self._announces = False
        while self._shots:
            self._add_photo(*self._shots[0])
            del self._shots[0]
        for file in self._files:
            if not file.is_saved:
                file.save(syncing=False)
            if file is not self.file or (file.log.game and file.log.game.end):
                file.close()
        self._earlier = []

    def _write_photo(self, file: LogFile, shot: Shot, path: Path, jpeg: bytes) -> None:
        sight, aim = shot.sight, None
        if self._sight != (file, sight):
            corners = tuple(map(tuple, shot.view.pose.corners.round(1).tolist()))
            aim = Aim(corners if sight.tapped else None, self._profile(sight, path), sight.searches)
        replace_file(path, jpeg)
        file.add(
            Entry(
                line=0,
                view=shot.number,
                photo=shot.photo(path.name, whole=self._keeps_whole),
                aim=aim,
            )
        )
        self._sight = file, sight

    def _profile(self, sight: Sight, photo: Path) -> str | None:
        """Keep the profile that a photo was read with, and return its file's name."""
        return None

    @abstractmethod
    def _new_file(self) -> LogFile: ...

    @abstractmethod
    def _add_photo(self, file: LogFile, shot: Shot) -> None: ...

    @abstractmethod
    def _warning(self, cause: str) -> Text: ...


class LibraryKeeper(Keeper):
    """It keeps no profile, whose own photos show more than the table."""

    def __init__(self, library: Library, *, limited: bool = True) -> None:
        """If `limited`, photos keep to `MOST_BYTES`, and to `MOST_BYTES_A_GAME`."""
        super().__init__()
        self.library, self._limited = library, limited

    def add(self, entry: Entry) -> None:
        if isinstance(entry.input, See) and self.file and self.file.size > VIEWS_UNTIL:
            entry = structs.replace(entry, input=None, observation=None)
        super().add(entry)

    def _new_file(self) -> LogFile:
        return self.library.new_file()

    def _warning(self, cause: str) -> Text:
        return phrase(
            "I cannot save the game: {cause}. Play on, and I will keep trying.", cause=cause
        )

    def _add_photo(self, file: LogFile, shot: Shot) -> None:
        """A photo that cannot be kept is not mentioned: nobody has asked for it."""
        assert file.path
        folder = self.library.photos_of(file.path)
        with suppress(OSError):
            if self._limited and not (self._sight and self._sight[0] is file):
                self.library.trim_photos(MOST_BYTES - MOST_BYTES_A_GAME, sparing=folder)
            jpeg = encode_jpeg(only_the_table(shot.frame.image, shot.view), 85)
            if not (self._limited and size_of(folder) + len(jpeg) > MOST_BYTES_A_GAME):
                make_private(folder.parent)
                folder.mkdir(exist_ok=True)
                leave_room(folder, len(jpeg))
                named = (int(photo.name[:-4]) + 1 for photo in file.log.photos.values())
                number = max([next_number(folder), *named])
                self._write_photo(file, shot, folder / f"{number:04}.jpg", jpeg)


def next_number(folder: Path) -> int:
    return max((int(p.stem) + 1 for p in folder.glob("*.jpg") if p.stem.isdecimal()), default=0)


def leave_room(folder: Path, size: int) -> None:
    """Raises `OSError` if a photo of that size would take the room that logs need."""
    if shutil.disk_usage(folder).free - size < LOGS_ROOM:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def only_the_table(image: Image, view: View) -> Image:
    """Grey beyond all that the reader uses. It keeps its size, which tells of the camera."""
    cells = _MARGIN_UPRIGHT if view.reading.grid.upright else _MARGIN_FLAT
    margin, centres = cells * view.pose.cell_pixels, view.pose.centres
    low, high = centres.min(axis=0) - margin, centres.max(axis=0) + margin
    if view.kind.network.crop.standing:
        near, far = searched_box(view.pose)
        low, high = np.minimum(low, near), np.maximum(high, far)
    (left, top), (right, bottom) = low.clip(0).astype(int), high.clip(0).astype(int)
    table = np.full_like(image, 128)
    table[top:bottom, left:right] = image[top:bottom, left:right]
    return table

"""Keeps a recording of each recent game beside its record, in case someone wants to report it."""

import shutil
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board
from foureyes.recordings.album import Photo, add_photo, outlines_of
from foureyes.recordings.recorder import FolderRecorder, Shot
from foureyes.recordings.script import Line, is_recording
from foureyes.recordings.table import RecordedTable
from foureyes.referee.events import Event
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg

MOST_BYTES = 200 * 2**20
MOST_BYTES_A_GAME = 50 * 2**20
# In cells beyond the outer cells' centres. Spare pieces stand round a flat board, and people sit
# right behind a tray.
_MARGIN_FLAT, _MARGIN_UPRIGHT = 2.0, 1.5
# A game is known to have begun a view or two after it did.
_RECENT = 3


def photos_of(record: Path, records: Path) -> Path:
    """Where a game's recording is kept: beside the user's `records`, wherever its record is."""
    return records.parent / "photos" / record.stem


class Archive:
    """A `Recorder` that never speaks: the game matters more than a report that nobody asked for."""

    def __init__(self, records: Path) -> None:
        self._records = records
        self._recent = deque[Shot](maxlen=_RECENT)
        self._record: Path | None = None
        self._recorder: FolderRecorder | None = None
        self._pictured: Board | None = None

    def begin(self, table: RecordedTable) -> None:
        self._table, self._record, self._recorder = table, None, None
        self._recent.clear()
        self._follow(resumed=True)

    def saw(self, shot: Shot | None, events: Sequence[Event]) -> list[Event]:
        if self._table.record_path != self._record:
            events = self._next_game(events, shot)
        if self._recorder:
            self._recorder.saw(shot, events)
            self._add_to_album()
        if shot and shot.clear:
            self._recent.append(shot)
        if shot:
            self._keep_to_the_limit()
        return []

    def told(self, line: Line, events: Sequence[Event]) -> list[Event]:
        if self._table.record_path != self._record:
            line, events = {}, self._next_game(events, None)
        if self._recorder:
            self._recorder.told(line, events)
            self._add_to_album()
        return []

    def _add_to_album(self) -> None:
        """The first photo of each position."""
        table, latest = self._table, self._recorder and self._recorder.latest
        if not (latest and table.referee and table.game and table.in_order):
            return
        if table.referee.board != self._pictured and latest[1].view.reading.grid == table.game.grid:
            (path, shot), self._pictured = latest, table.referee.board
            pose, grid = shot.view.pose, shot.view.reading.grid
            outlines = outlines_of(pose, table.turn)
            add_photo(Photo(path, self._pictured, pose.picture_size, outlines), grid)

    def _next_game(self, events: Sequence[Event], shot: Shot | None) -> Sequence[Event]:
        """Returns the events that are the new game's. The old one's story is already whole."""
        self._follow(resumed=False)
        endings = [said.retold for said in self._table.as_if_finished() if said.retold]
        if self._recorder and endings:
            began = endings[-1].events[0].frame
            since = [earlier for earlier in self._recent if earlier.index >= began]
            for earlier in since or ([] if shot else list(self._recent)[-1:]):
                self._recorder.saw(earlier, [])
        ended = max((n for n, said in enumerate(events, 1) if said.name == "ended"), default=0)
        return events[ended:]

    def _follow(self, *, resumed: bool) -> None:
        self._record, self._recorder, self._pictured = self._table.record_path, None, None
        if self._record:
            with suppress(InputError, OSError):
                _make_room(folder := photos_of(self._record, self._records))
                self._recorder = _TableOnlyRecorder(folder)
                self._recorder.open(self._table, resumed=resumed)

    def _keep_to_the_limit(self) -> None:
        # The last megabytes are left for the next photos, whose size is not known.
        if self._recorder and _size(self._recorder.folder) > MOST_BYTES_A_GAME * 0.9:
            self._recorder = None


class _TableOnlyRecorder(FolderRecorder):
    def _jpeg(self, shot: Shot) -> bytes:
        return encode_jpeg(only_the_table(shot.image, shot.view), 85)

    def _profile_file(self, profile: Profile) -> None:
        """A profile holds photos of its own, which show more than the table."""


def only_the_table(image: Image, view: View) -> Image:
    """Grey beyond the table. The picture keeps its size, from which the camera is worked out."""
    cells = _MARGIN_UPRIGHT if view.reading.grid.upright else _MARGIN_FLAT
    margin, centres = cells * view.pose.cell_pixels, view.pose.centres
    left, top = (centres.min(axis=0) - margin).clip(0).astype(int)
    right, bottom = (centres.max(axis=0) + margin).clip(0).astype(int)
    table = np.full_like(image, 128)
    table[top:bottom, left:right] = image[top:bottom, left:right]
    return table


def _make_room(folder: Path) -> None:
    """Delete the oldest games' photos, until this game has room for all that it may keep."""
    others = [other for other in folder.parent.glob("*") if other != folder and is_recording(other)]
    room = MOST_BYTES - MOST_BYTES_A_GAME
    for other in sorted(others, key=lambda other: other.stat().st_mtime_ns, reverse=True):
        room -= _size(other)
        if room < 0:
            shutil.rmtree(other, ignore_errors=True)


def _size(folder: Path) -> int:
    with suppress(OSError):
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0

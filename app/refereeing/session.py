"""A table and its camera: what `watch`, `replay` and `foureyes.Referee` all drive."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from foureyes.calibration.profile import Profile
from foureyes.games.registry import GAMES
from foureyes.recordings.recorder import Aim, Recorder, Shot
from foureyes.recordings.script import Line
from foureyes.recordings.table import RecordedTable
from foureyes.referee.events import Event
from foureyes.referee.protocol import Settings
from foureyes.referee.table import Table
from foureyes.refereeing.pipeline import Pipeline
from foureyes.vision.finding.corners import Corners
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Frame


class Session:
    """For one thread at a time. Its `recorders` hear of a table only if that is a recorded one."""

    def __init__(
        self,
        table: Table,
        *,
        profile: Profile | None = None,
        corners: Corners | None = None,
        searches: bool = False,
        recorders: Sequence[Recorder] = (),
    ) -> None:
        self._recorders, self._searches = recorders, searches
        self._seat(table)
        self.aim(corners, profile)

    @property
    def profile(self) -> Profile | None:
        return self._aim.profile

    def aim(self, corners: Corners | None, profile: Profile | None) -> None:
        """Look afresh. `corners` are in full-size pixels, and None has the board found."""
        self.corners, self._unscaled = corners, corners is not None
        self._aim = Aim(profile, corners is not None, self._searches)
        self._last_clear: Frame | None = None
        self.pipeline = Pipeline(self.table, profile=profile, searches=self._searches)

    def see(self, frame: Frame, *, photo: bool = False, refereeing: bool = True) -> list[Event]:
        """With `photo` the frame stands by itself, whatever its source says."""
        if self._unscaled:
            # Only a frame tells by how much its source's pictures are reduced.
            corners, self._unscaled = np.asarray(self.corners) / frame.scale, False
            self.pipeline = Pipeline(
                self.table, profile=self.profile, corners=corners, searches=self._searches
            )
        photo = photo or frame.settled
        events = self.pipeline.see(
            frame.pixels, frame.index, frame.seconds, photo=photo, refereeing=refereeing
        )
        return self._recorded(frame, events)

    def use_profile(self, profile: Profile | None, frame: Frame) -> list[Event]:
        """Read the board again with another profile. What then differs was misread, not played."""
        self._aim = replace(self._aim, profile=profile)
        events = self.pipeline.use_profile(profile, frame.index, frame.seconds)
        return self._recorded(self._last_clear or frame, events)

    def new_table(self, settings: Settings, records: Path | None = None) -> list[Event]:
        """End the game, and wait for one of any kind."""
        Table(GAMES, settings)  # Bad settings are refused before the old game is ended.
        old, events = self.table, self.table.finish(guessing=False) if self.table.game else []
        table = RecordedTable(GAMES, settings, records, old.evening)
        table.take_over_from(old)
        self._seat(table)
        self.aim(self.corners, self.profile)
        return events

    def _seat(self, table: Table) -> None:
        self.table = table
        if self._recorders and isinstance(table, RecordedTable):
            table.on_told = self._told
            for recorder in self._recorders:
                recorder.begin(table)

    def _recorded(self, frame: Frame, events: list[Event]) -> list[Event]:
        table, view, shot = self.table, self.pipeline.view, None
        if not isinstance(table, RecordedTable):
            return events
        if table.observed and isinstance(view, View):
            shot = Shot(frame.image, view, *table.observed, frame.index, table.seconds, self._aim)
            self._last_clear = frame if shot.clear else self._last_clear
        table.observed = None
        return events + [said for each in self._recorders for said in each.saw(shot, events)]

    def _told(self, line: Line, events: list[Event]) -> list[Event]:
        return [said for each in self._recorders for said in each.told(line, events)]

"""Writes a recording as the game is played, so that it is whole at any moment."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from foureyes.calibration import profile_file
from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.observation import Observation
from foureyes.recordings import script, story
from foureyes.recordings.cues import cues_of
from foureyes.recordings.script import SCRIPT, Line
from foureyes.recordings.table import RecordedTable
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event
from foureyes.referee.hindsight import with_hindsight
from foureyes.referee.protocol import Settings
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg

ANNOUNCED = "events.jsonl"
# Whoever looks into one of these needs the views before and after it too.
_DISPUTES = frozenset({"illegal", "question", "corrected"})


@dataclass(frozen=True, eq=False)
class Aim:
    """How the pictures are read. Each time that this is set, there is a new one."""

    profile: Profile | None = None
    tapped: bool = False
    """A person has said where the board is."""
    searches: bool = False


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame in which the board was read."""

    image: Image
    view: View
    seen: Observation
    photo: bool
    """It stood by itself, and no video led up to it."""
    index: int
    seconds: float | None
    aim: Aim

    @property
    def clear(self) -> bool:
        """No hand was by the board."""
        return self.seen.covered is None


class Recorder(Protocol):
    """Each method that returns events returns a warning, if it has one."""

    def begin(self, table: RecordedTable) -> None:
        """Follow this table from now on. If it has a game already, that has been resumed."""

    def saw(self, shot: Shot | None, events: Sequence[Event]) -> list[Event]:
        """With None, the board was not read in this frame."""

    def told(self, line: Line, events: Sequence[Event]) -> list[Event]: ...


class FolderRecorder:
    """Writes 0000.jpg, 0001.jpg and so on, the script, and the story. It adds to what is there."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ANNOUNCED).touch()
        except OSError as error:
            raise InputError(f"cannot keep photos in {folder}: {error.strerror}") from None
        self.folder = folder
        photos = sorted((int(p.stem), p.name) for p in folder.glob("*.jpg") if p.stem.isdecimal())
        self._count, self._number = len(photos), photos[-1][0] + 1 if photos else 0
        self._unwritten: list[Line] = []
        if script.is_recording(folder):
            # An editor or a kill may have left it in a state that cannot be added to.
            self._replace(SCRIPT, _json_lines(script.read_script(folder)))
        elif photos:
            self._unwritten = [_opening(Settings(), Evening(), resumed=False)]
            self._unwritten += [{"do": "see", "photo": name, "seconds": None} for _, name in photos]
        self._story = story.read_expected(folder) if (folder / story.EXPECTED).exists() else []
        self._earlier, self._said = self._story, list[Event]()
        self._passed_over: tuple[Shot, Line] | None = None
        """The latest clear view and its line, if it has no photo and may yet need one."""
        self._kept: Shot | None = None
        self._wants_next = self._failing = False

    @property
    def latest(self) -> tuple[Path, Shot] | None:
        """The last photo of this table."""
        return (self.folder / f"{self._number - 1:04}.jpg", self._kept) if self._kept else None

    def begin(self, table: RecordedTable) -> None:
        self.open(table, resumed=table.game is not None)

    def open(self, table: RecordedTable, *, resumed: bool) -> None:
        self._table, self._said, self._passed_over, self._kept = table, [], None, None
        self._earlier = story.before_resuming(self._story) if resumed else self._story
        self._unwritten.append(_opening(table.settings, table.evening, resumed=resumed))

    def saw(self, shot: Shot | None, events: Sequence[Event]) -> list[Event]:
        self._said += events
        news = any(said.name != "unclear" for said in events)
        disputed = any(said.name in _DISPUTES for said in events)
        before = [self._passed_over] if disputed and self._passed_over else []
        if shot is None:
            if not news:
                return []
            self._unwritten.append({"do": "wait", **self._table.moment})
            self._wants_next |= disputed
            return self._write(before, events)
        line: Line = {"do": "see", "photo": None, "seconds": shot.seconds}
        if not shot.photo or shot.seen.new_reader:
            line["cues"] = cues_of(shot.seen)
        self._unwritten.append(line)
        if not (news or self._is_wanted(shot)):
            self._passed_over = (shot, line) if shot.clear else self._passed_over
            return []
        self._wants_next = disputed or not shot.clear
        return self._write([*before, (shot, line)], events)

    def told(self, line: Line, events: Sequence[Event]) -> list[Event]:
        self._said += events
        self._unwritten += [line] if line else []
        self._wants_next = True
        return self._write([self._passed_over] if self._passed_over else [], events)

    def _jpeg(self, shot: Shot) -> bytes:
        return encode_jpeg(shot.image)

    def _profile_file(self, profile: Profile) -> str | None:
        name = f"profile-{self._number:04}.foureyes"
        self._replace(name, profile_file.encode(profile))
        return name

    def _is_wanted(self, shot: Shot) -> bool:
        """A change is kept even if nothing is said of it yet."""
        if not self._kept or self._kept.aim is not shot.aim:
            return True
        if shot.clear and (self._wants_next or shot.seen.visit):
            return True
        view, before = shot.view, self._kept.view
        pairs = enumerate(zip(view.board, before.board, strict=False))
        return any(now != was and cell not in view.unsure for cell, (now, was) in pairs)

    def _write(self, shots: Sequence[tuple[Shot, Line]], events: Sequence[Event]) -> list[Event]:
        self._passed_over = None
        try:
            for shot, line in shots:
                self._add_photo(shot, line)
            self._append(SCRIPT, self._unwritten)
            self._unwritten = []
            frame = max(self._count - 1, 0)
            self._append(
                ANNOUNCED, (replace(e, frame=frame, seconds=None).to_json() for e in events)
            )
            told = with_hindsight([*self._said, *self._table.as_if_finished()])
            self._story = [*self._earlier, *story.facts(said.to_json() for said in told)]
            self._replace(story.EXPECTED, _json_lines(self._story))
        except OSError as error:
            if self._failing or not events:
                return []
            self._failing = True
            message = f"I cannot keep the photos: {error.strerror}. The game goes on."
            return [Event("unclear", message, {"cells": []}, events[0].frame, events[0].seconds)]
        self._failing = False
        return []

    def _add_photo(self, shot: Shot, line: Line) -> None:
        name, aim = f"{self._number:04}.jpg", shot.aim
        if not self._kept or self._kept.aim is not aim:
            line["aim"] = {
                "corners": shot.view.pose.corners.round(1).tolist() if aim.tapped else None,
                "profile": self._profile_file(aim.profile) if aim.profile else None,
                "searches": aim.searches,
            }
        self._replace(name, self._jpeg(shot))
        line["photo"] = name
        self._count, self._number, self._kept = self._count + 1, self._number + 1, shot

    def _append(self, name: str, lines: Iterable[Line]) -> None:
        with (self.folder / name).open("ab", buffering=0) as file:
            size, data = file.tell(), _json_lines(lines)
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.truncate(size)  # Half a line would spoil all that is added later.
                raise

    def _replace(self, name: str, data: bytes) -> None:
        # Hidden until it is whole, so that a kill leaves no broken file.
        partial = self.folder / ".partial"
        partial.write_bytes(data)
        partial.replace(self.folder / name)


def _opening(settings: Settings, evening: Evening, *, resumed: bool) -> Line:
    head = {"format": script.FORMAT, "version": script.VERSION}
    table = {"settings": script.settings_json(settings), "evening": evening.to_json()}
    return {**head, "do": "open", **table, "resumed": resumed}


def _json_lines(lines: Iterable[Line]) -> bytes:
    return "".join(json.dumps(line) + "\n" for line in lines).encode()

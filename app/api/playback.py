"""Referees a recording again, from its photos and from all that its players did."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES
from foureyes.profiles import store
from foureyes.profiles.choice import Choice
from foureyes.profiles.wording import Wording
from foureyes.recordings.cues import observation_with
from foureyes.recordings.script import SCRIPT, Line, file_in, read_script, settings_from
from foureyes.recordings.table import RecordedTable
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event
from foureyes.referee.hindsight import with_hindsight
from foureyes.referee.protocol import Settings
from foureyes.referee.record_file import DAMAGE
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners, checked_corners
from foureyes.vision.reading.view import NoBoard
from foureyes.vision.sources.files import Photos
from foureyes.vision.sources.frames import Frame, Source


@dataclass
class Playback:
    """Whatever is given here goes before what was recorded."""

    folder: Path
    settings: Settings
    choice: Choice
    corners: Corners | None
    calls: Sequence[tuple[int, int | None]]
    """Each is a photo's number, and who called after it."""
    corrections: bool
    """Whether the referee is given the players' corrections, or must do without."""
    watch: Callable[[Source], Iterable[Frame]]
    errors: list[InputError]
    _photo_at: list[int] = field(default_factory=list, init=False)
    """For each line of the script, which is a frame to the table, the latest photo's number."""
    _profile: Profile | None = field(default=None, init=False)

    def __iter__(self) -> Iterator[Event]:
        for said in with_hindsight(self._refereed()):
            yield Wording(self._profile, language=self.choice.language).event(
                replace(said, frame=self._photo_at[said.frame])
            )

    def _refereed(self) -> Iterator[Event]:
        try:
            yield from self._played(self._script())
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{self.folder / SCRIPT} is damaged: {error!r}") from error

    def _script(self) -> list[Line]:
        recorded, lines, photos = read_script(self.folder), list[Line](), 0
        for line, following in zip(recorded, [*recorded[1:], {}], strict=True):
            # A game that was resumed had not ended after all.
            left_out = line["do"] == "finish" and following.get("resumed")
            left_out = left_out or (line["do"] == "correct" and not self.corrections)
            if not (left_out or (line["do"] == "call" and self.calls)):
                lines.append(line)
            if line.get("photo"):
                lines += [{"do": "call", "player": who} for at, who in self.calls if at == photos]
                photos += 1
        if late := [frame for frame, _ in self.calls if frame >= photos]:
            raise InputError(f"there is no frame {late[0]} to call at: the last is {photos - 1}")
        return lines

    def _played(self, lines: list[Line]) -> Iterator[Event]:
        paths = [file_in(self.folder, line["photo"]) for line in lines if line.get("photo")]
        frames = iter(self.watch(Photos(paths, lambda _, error: self.errors.append(error))))
        frame, photo, unread = next(frames, None), -1, 0
        session = Session(table := self._table(lines[0]))
        for number, line in enumerate(lines):
            photo += bool(line.get("photo"))
            self._photo_at.append(max(photo, 0))
            if "aim" in line:
                session = self._aimed(table, line["aim"])
            if line["do"] == "open":
                if not line["resumed"]:
                    yield from table.finish() if table.game else ()
                    session = Session(table := self._table(line))
            elif line["do"] != "see":
                yield from _told(table, line, number)
            elif not line["photo"]:
                yield from _with_cues(session, line, number)
            elif frame and frame.index == photo:
                shown = replace(frame, index=number, seconds=line["seconds"])
                yield from session.see(shown, refereeing="cues" not in line)
                yield from _with_cues(session, line, number)
                frame = next(frames, None)
            else:
                error, unread = str(self.errors[unread]), unread + 1
                yield Event("unclear", error, {"cells": [], "error": error}, number)
        if table.game or lines[-1]["do"] != "finish":
            yield from table.finish()

    def _table(self, opening: Line) -> RecordedTable:
        stored, given = settings_from(opening["settings"]), self.choice.settings(self.settings)
        settings = replace(
            stored,
            game=given.game or stored.game,
            rules=given.rules or stored.rules,
            strict=(given if given.awaits_calls else stored).strict,
            family=(given if given.awaits_calls else stored).family,
            players=given.players or stored.players,
            options={**stored.options, **given.options},
        )
        evening = Evening.from_json(opening["evening"]) if "evening" in opening else None
        return RecordedTable(GAMES, settings, evening=evening)

    def _aimed(self, table: RecordedTable, aim: Line) -> Session:
        self._profile = self.choice.profile
        if self._profile is None and aim["profile"]:
            self._profile = store.read_file(file_in(self.folder, aim["profile"]))
        corners = self.corners or (aim["corners"] and checked_corners(aim["corners"]))
        return Session(table, profile=self._profile, corners=corners, searches=aim["searches"])


def _with_cues(session: Session, line: Line, frame: int) -> list[Event]:
    """A view from video. If it has no photo of its own, it showed the same as the last."""
    view = session.pipeline.view
    if "cues" not in line or view is None:
        return []
    if isinstance(view, NoBoard):
        return session.table.see(None, frame, line["seconds"], advice=view.advice)
    return session.table.see(observation_with(view.reading, line["cues"]), frame, line["seconds"])


def _told(table: RecordedTable, line: Line, frame: int) -> Iterator[Event]:
    seconds = line.get("seconds")
    if seconds is not None:
        yield from table.wait(frame, seconds, moving=line["moving"])
    try:
        yield from () if line["do"] == "wait" else table.tell_again(line)
    except InputError as error:
        message = f"The recorded {line['do']} is left out: {error}."
        yield Event("unclear", message, {"cells": []}, frame, seconds)

"""Refereeing a source that already exists: a folder of photos, a video or a record."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foureyes.engine.errors import InputError
from foureyes.hearing.calls import tell
from foureyes.profiles.choice import Choice, chosen
from foureyes.recordings import folders
from foureyes.recordings.library import Library
from foureyes.recordings.reading import is_record, is_recording, logs_in, read_record
from foureyes.recordings.stored import is_written_game, read_written
from foureyes.recordings.unpacking import is_report, unpacked
from foureyes.referee import inputs, story
from foureyes.referee.events import Event
from foureyes.referee.protocol import Settings

if TYPE_CHECKING:
    from foureyes.refereeing.session import Session
    from foureyes.vision.sources.frames import Frame, Source


@dataclass(frozen=True)
class Call:
    """A call that was made just after a frame, or at a time."""

    player: int | None
    """None for a call that was heard."""
    frame: int | None = None
    seconds: float | None = None
    sure: bool = True

    def made_by(self, frame: int, seconds: float | None) -> bool:
        if self.frame is not None:
            return self.frame <= frame
        return self.seconds is not None and seconds is not None and self.seconds <= seconds


@dataclass
class Replay:
    """Iterate over it for the events. Afterwards it says what went wrong on the way."""

    path: Path
    settings: Settings
    calls: Sequence[Call] = ()
    choice: Choice = field(default_factory=Choice)
    corners: Sequence[tuple[float, float]] | None = None
    """In pixels of the full pictures."""
    watch: Callable[["Source"], Iterable["Frame"]] = iter
    """Passes the frames through, as a progress bar does."""
    sound: bool = True
    """Where calls count, whether they are listened for in a video's sound track."""
    corrections: bool = True
    """Whether the corrections in a recording are made again."""
    library: Library | None = None
    """Where the games are stored, with no limit on their photos."""
    photos: bool = True
    """Whether they are stored with photos."""
    errors: list[InputError] = field(default_factory=list, init=False)
    board_missing: bool = field(default=False, init=False)
    """No board was found in some photo, or in the whole of a video."""
    _notes: list[Event] = field(default_factory=list, init=False)

    def __iter__(self) -> Iterator[Event]:
        for said in self._games():
            # How the source was read is no part of a game, so hindsight must not drop it.
            notes, self._notes = self._notes, []
            yield from (*notes, said)

    def _games(self) -> Iterator[Event]:
        reworded = self.choice.wording.event
        self.path = Library(folders.records_folder()).path_or_itself(self.path)
        if is_report(self.path):
            return self._unpacked()
        if is_recording(self.path):
            return self._played_back()
        if is_written_game(self.path):
            return map(reworded, self._written())
        if not is_record(self.path):
            return map(reworded, story.with_hindsight(self._filmed()))
        if self.calls or self.settings.names:
            raise InputError("a record already holds its calls and its names")
        record = read_record(self.path)
        self.errors += [record.damage] if record.damage else []
        return map(reworded, record.announced())

    def _written(self) -> list[Event]:
        if self.calls:
            raise InputError("a written game holds its own calls, as in call/2")
        return [e for each in read_written(self.path, self.settings) for e in story.told(each.game)]

    def _unpacked(self) -> Iterator[Event]:
        with unpacked(self.path) as inside:
            # With no photos to read again, its record is told as it was.
            stored = [*logs_in(inside), *inside.glob("*.txt")]
            run = replace(
                self, path=inside if any(inside.glob("*.jpg")) or not stored else stored[0]
            )
            yield from run
        self.errors += run.errors

    def _played_back(self) -> Iterator[Event]:
        from foureyes.api.playback import Playback

        calls = [(call.frame or 0, call.player) for call in self.calls]
        given = self.settings, self.choice, self.corners, calls, self.corrections
        with closing(self._session()) as session:
            yield from Playback(self.path, *given, self.watch, self.errors, session)

    def _session(self) -> "Session":
        from foureyes.refereeing.session import Session

        session = Session(
            self.choice.settings(self.settings),
            profile=self.choice.profile,
            corners=self.corners,
            library=self.library,
            limited=False,
        )
        session.keep_photos(self.photos)
        return session

    def _filmed(self) -> Iterator[Event]:
        with closing(self._session()) as session:
            yield from self._refereed(session)

    def _refereed(self, session: "Session") -> Iterator[Event]:
        from foureyes.refereeing.sequence import open_game
        from foureyes.vision.reading.view import NoBoard

        table, unread = session.table, deque[Event]()

        def note_error(index: int, error: InputError) -> None:
            self.errors.append(error)
            unread.append(Event("unclear", str(error), {"cells": [], "error": str(error)}, index))

        # A call names its frame, which must then be seen.
        skim = not self.calls
        source, self._notes = open_game(
            self.path, note_error, table.settings, self.choice.profile, self.corners, skim=skim
        )
        heard = self._heard_calls(source)
        calls = self._checked_calls(source) + heard
        # A heard call is the maker's only until a piece is handed over.
        session.searches = any(call.sure for call in heard)
        session.aim(self.corners, self.choice.profile)
        index, seconds = 0, None
        for frame in self.watch(source):
            yield from _called(session, calls, frame.index - 1, seconds)
            yield from _drained(unread, None)
            index, seconds = frame.index, frame.seconds
            yield from session.see(frame)
            self.board_missing |= source.photos and isinstance(session.view, NoBoard)
            yield from _called(session, calls, frame.index, seconds)
        yield from session.see_last()
        self.board_missing |= table.game is None
        if unread:
            yield from session.apply(inputs.Tick(unread[-1].frame, seconds))
        yield from _drained(unread, None if source.photos else seconds)
        yield from _called(session, [replace(call, frame=0) for call in calls], index, seconds)
        yield from session.apply(inputs.Finish())

    def _heard_calls(self, source: "Source") -> list[Call]:
        if source.photos or not (self.sound and self.settings.awaits_calls):
            return []
        from foureyes.hearing.soundtrack import calls_in

        return [Call(None, seconds=call.seconds, sure=call.sure) for call in calls_in(self.path)]

    def _checked_calls(self, source: "Source") -> list[Call]:
        for call in self.calls:
            if source.photos and source.count and (call.frame or 0) >= source.count:
                last = source.count - 1
                raise InputError(f"there is no frame {call.frame} to call at: the last is {last}")
        return sorted(self.calls, key=lambda call: call.frame or 0)


def replay(
    source: Path | str,
    *,
    game: str | None = None,
    rules: str | None = None,
    strict: bool = False,
    mode: str | None = None,
    players: int | None = None,
    calls: Iterable[tuple[int, int]] = (),
    profile: str | None = None,
    lang: str | None = None,
) -> list[dict[str, Any]]:
    """Referee photos, a video, a record, a written game, a recording or a report.

    Each of `calls` is a frame and the player who called there. Raises `InputError` if any part
    of the source cannot be read.
    """
    settings = Settings(game, rules, strict, players).in_mode(mode)
    made = [Call(player, frame) for frame, player in calls]
    run = Replay(Path(source), settings, made, chosen(profile, game, lang))
    lines = [said.to_json() for said in run]
    if run.errors:
        raise run.errors[0]
    return lines


def _called(
    session: "Session", calls: list[Call], frame: int, seconds: float | None
) -> Iterator[Event]:
    """Make the calls that are due, and take them off the list."""
    for call in [call for call in calls if call.made_by(frame, seconds)]:
        calls.remove(call)
        if call.player is None:
            yield from tell(session.table, session.apply, call.sure, frame, seconds)
        elif session.table.game:
            yield from session.apply(inputs.Call(call.player))


def _drained(events: deque[Event], seconds: float | None) -> Iterator[Event]:
    while events:
        yield replace(events.popleft(), seconds=seconds)

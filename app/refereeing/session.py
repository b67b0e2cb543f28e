"""Frames and people in, a table driven, and its log written.

`watch`, `replay`, `foureyes.Referee` and the page all use this.
"""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES
from foureyes.recordings import resuming
from foureyes.recordings.amending import Amendment, Revert, amend
from foureyes.recordings.keeper import Keeper, LibraryKeeper
from foureyes.recordings.library import Library
from foureyes.recordings.log import RecordError
from foureyes.recordings.log_file import InPlayError
from foureyes.recordings.observations import packed, unpacked
from foureyes.recordings.recording import RecordingKeeper
from foureyes.recordings.scribe import Scribe
from foureyes.recordings.shots import Picker, Shot, Sight
from foureyes.recordings.stored import Stored
from foureyes.referee.announcing.announcer import stamped
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event, event
from foureyes.referee.game import Game
from foureyes.referee.inputs import Input, Keep, PersonInput, Resume, Score, See, Tick
from foureyes.referee.protocol import Settings
from foureyes.referee.table import Table
from foureyes.vision.finding.corners import Corners
from foureyes.vision.following.follower import Follower
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Frame


class Session:
    """For one thread at a time. It writes files only if it has a `library` or a `recording`."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        profile: Profile | None = None,
        corners: Corners | None = None,
        searches: bool = False,
        library: Library | None = None,
        limited: bool = True,
        recording: Path | None = None,
    ) -> None:
        """With `searches`, each new scene is searched for a piece that has been handed over.

        If `limited`, the library's photos keep to their limits on disk.
        """
        self.table, self.library = Table(GAMES, settings), library
        self.table.evening = Evening(key=secrets.token_hex(4) if library else "")
        self._stores = LibraryKeeper(library, limited=limited) if library else None
        self._records = RecordingKeeper(recording) if recording else None
        self._keepers: list[Keeper] = [each for each in (self._stores, self._records) if each]
        self._scribe, self._picker, self.searches = Scribe(), Picker(), searches
        self._previous: Path | None = None
        """The record of the table's `previous` game."""
        self.aim(corners, profile)

    @property
    def profile(self) -> Profile | None:
        return self._sight.profile

    @property
    def view(self) -> View | NoBoard | None:
        """Of the latest frame that was read."""
        return self._follower.view if self._follower else None

    @property
    def tracked_view(self) -> View | None:
        """The last clear view, with the board where it lies in the latest frame."""
        return self._follower.tracked_view if self._follower else None

    @property
    def view_is_clear(self) -> bool:
        """No hand was in the latest frame that was read."""
        return self._follower is not None and self.view is self._follower.clear_view

    @property
    def moving(self) -> bool:
        """Something has changed since then."""
        return self._follower is not None and self._follower.moving

    @property
    def reader(self) -> BoardReader:
        return self._following().reader

    @property
    def path(self) -> Path | None:
        """The record of the game in play."""
        file = self._stores and self._stores.file
        return file.path if file and self.table.game else None

    @property
    def id(self) -> str | None:
        return path.stem if (path := self.path) else None

    @property
    def keeps_photos(self) -> bool:
        """In the library. A recording always has them."""
        return self.library is not None and self.table.kept.get("photos") is not False

    @property
    def is_recorded(self) -> bool:
        return self._records is not None

    def keep_photos(self, keeping: bool) -> list[Event]:
        """The choice is resumed with the game."""
        return self.apply(Keep({"photos": None if keeping else False}))

    def state(self) -> dict[str, Any]:
        state = self.table.state()
        troubles = (each.trouble for each in self._keepers if each.trouble)
        return state | {"unclear": state["unclear"] or next(troubles, None)}

    def latest(self) -> Stored | None:
        """The game in play or, until that has a move, the one before."""
        game, file = self.table.game, self._stores and self._stores.file
        if self.table.previous and not (game and game.moves):
            if not (self.library and self._previous):
                return Stored(self.table.previous)
            with suppress(RecordError):  # It may have been deleted since.
                return self.library.read(self._previous)
            return None
        if game and self.library and file and file.path:
            return Stored.of(file.log, file.path, self.library.photos_of(file.path))
        return Stored(game) if game else None

    def aim(self, corners: Corners | None, profile: Profile | None) -> None:
        """Look afresh. `corners` are in full-size pixels, and None has the board found."""
        self.corners, self._sight = corners, Sight(profile, corners is not None, self.searches)
        self._follower: Follower | None = None
        self._tracked: np.ndarray | None = None
        """Where those corners have got to, in the frames' pixels."""
        self._looking_for: str | None = None
        self._frame: Frame | None = None
        self._last_clear: Frame | None = None

    def see(self, frame: Frame, *, photo: bool = False, refereeing: bool = True) -> list[Event]:
        """With `photo` the frame stands by itself, whatever its source says.

        Without `refereeing` it is read, and the table is told nothing.
        """
        seen = self.read(frame, photo=photo)
        return self._show(seen, frame, photo=photo or frame.settled) if refereeing else []

    def see_last(self) -> list[Event]:
        """The video has ended, perhaps before its last change had settled."""
        seen, frame = self._follower and self._follower.see_last(), self._frame
        if frame and isinstance(seen, Observation):
            return self._show(seen, frame, photo=False)
        return []

    def read(self, frame: Frame, *, photo: bool = False) -> Observation | NoBoard | None:
        """None for a frame of video that needs no reading."""
        if self.corners is not None and self._tracked is None:
            self._tracked, self._follower = np.asarray(self.corners) / frame.scale, None
        follower, self._frame = self._following(), frame
        if photo or frame.settled or frame.seconds is None:
            seen: Observation | NoBoard | None = follower.see_photo(frame.pixels)
        else:
            seen = follower.see(frame.pixels, frame.seconds)
        if isinstance(follower.view, View) and self._tracked is not None:
            self._tracked = follower.view.pose.corners  # The next reader starts from here.
        return seen

    def use_profile(self, profile: Profile | None, frame: Frame) -> list[Event]:
        """Read the board again with another profile. What then differs was misread, not played."""
        self._sight, follower = replace(self._sight, profile=profile), self._following()
        follower.reader = GAMES.reader(self._looking_for, profile=profile, corners=self._tracked)
        seen = follower.see_again()
        shown = replace(self._last_clear or frame, index=frame.index, seconds=frame.seconds)
        return self._show(seen, shown, photo=False) if seen else []

    def apply(self, given: Input, frame: Frame | None = None) -> list[Event]:
        """Returns the events once they are on disk. `frame` is the one that `given` has seen."""
        table, observed = self.table, None
        if not self._keepers:
            return table.apply(given)
        if isinstance(given, See) and given.seen:
            observed = packed(given.seen)
            given = structs.replace(given, seen=unpacked(observed))
        revision, before, turn = table.revision, table.now.spell, table.turn
        events, shot = table.apply(given), None
        view, seen = self.view, given.seen if isinstance(given, See) else None
        if frame and seen and isinstance(view, View) and table.now.spell > before:
            shot = Shot(frame, view, seen, table.now.spell, table.turn, self._sight)
            self._last_clear = frame if shot.clear else self._last_clear
        changed, begun = table.revision != revision, False
        for entry in self._scribe.entries(table, given, events, changed=changed, observed=observed):
            begun |= bool(entry.format)
            for keeper in self._keepers:
                keeper.add(entry)
            if entry.game and entry.game.end:
                self._add_photos([replace(shot, turn=turn)] if shot and turn else [])
                file = self._stores and self._stores.file
                if file and file.log.game and file.log.game.moves:
                    self._previous = file.path
        if table.game and begun:
            self._add_photos(self._picker.at_the_start(shot, table.game.acts[0].view, table.turn))
        elif table.game:
            told = isinstance(given, PersonInput)
            self._add_photos(self._picker.picked(shot, events, told=told))
        return [*(self._save() if changed or not isinstance(given, Tick) else ()), *events]

    def resume(self, name: Path | None = None) -> tuple[Path, list[Event]]:
        """Go on with a record, or the last of interest that no other table is playing.

        A game that had ended stays ended, and the evening goes on, unless it was only stopped, or
        is named and has no result. Returns its record, and what to announce.
        """
        assert self._stores
        library, file = self._stores.library, self._stores.library.new_file()
        place = library.path_named(name) if name else library.records
        problem = RecordError(f"there is no game to resume in {place}")
        unread: list[InputError] = []
        found = (
            [place] if place.is_file() else Library(place).by_interest(unread.append, resuming=True)
        )
        # One of those that cannot be read at all may have been the last game.
        warnings = [event("unclear", str(error), cells=[]) for error in unread]
        for path in found:
            try:
                record = file.take_up(path, library.photos_of(path))
                break
            except InPlayError as error:
                problem = error
        else:
            raise unread[0] if unread and not found else problem
        log, game = record.log, record.game
        if game.end not in (None, "stopped") and not (name and game.result == "unfinished"):
            file.close()
            self.table.apply(resuming.after(log))
            self.table.previous, self._previous = game, path
            return path, warnings
        self._stores.file, self._scribe = file, Scribe(replace(log, entries=[*log.entries]))
        if self._records:
            self._records.go_on_with(log)
        if table := resuming.applied_again(log):
            self.table = table
        else:
            self.apply(resuming.checkpoint(log))
        return path, warnings + self.apply(Resume(damaged=bool(record.damage)))

    def amend(self, id: str, given: Amendment) -> list[Event]:
        """Put a game right, be it in play or stored. The evening's score follows."""
        if id == self.id and not isinstance(given, Revert):
            return self.apply(given)
        before = self._library.get(id)
        return self._recount(before, amend(self._library, id, given).game)

    def delete(self, id: str) -> list[Event]:
        """A stored game, with its photos and its point in the evening's score."""
        try:
            before = self._library.get(id)
        except RecordError:
            before = None
        self._library.delete(id)
        return self._recount(before, None) if before else []

    def close(self) -> Path | None:
        """Leave the game to be resumed, and return its record. Raises if any game is not saved."""
        if self.table.referee and self.table.referee.timed:
            self.apply(Keep({}, chosen=False))  # Any input saves the clock.
        with ExitStack() as stack:
            for keeper in self._keepers:
                stack.callback(keeper.close)
        return self.path

    @property
    def _library(self) -> Library:
        if self.library is None:
            raise InputError(phrase("that game is no longer stored"))
        return self.library

    def _recount(self, before: Stored, now: Game | None) -> list[Event]:
        evening = self.table.evening
        if before.evening != evening.key or not before.game.end:
            return []
        score = evening.with_result(before.game, -1)
        score = score.with_result(now) if now else score
        return self.apply(Score(dict(score.wins), score.draws))

    def _show(
        self, seen: Observation | NoBoard | None, frame: Frame, *, photo: bool
    ) -> list[Event]:
        if seen is None:
            return self.apply(Tick(frame.index, frame.seconds, self.moving))
        if isinstance(seen, NoBoard):
            return self.apply(See(None, frame.index, frame.seconds, photo, seen.advice))
        # In quick play, the picture that was read may be the one before this frame's.
        picture = None if seen.new_reader else self._following().picture
        read = replace(frame, pixels=picture) if picture else frame
        return self.apply(See(seen, frame.index, frame.seconds, photo), read)

    def _following(self) -> Follower:
        game = self.table.expected_game
        if not self._follower or game != self._looking_for:
            reader = GAMES.reader(game, profile=self.profile, corners=self._tracked)
            self._follower = self._follower or Follower(reader, searches=self.searches)
            self._follower.reader, self._looking_for = reader, game
        return self._follower

    def _add_photos(self, shots: Sequence[Shot]) -> None:
        for keeper in self._keepers:
            if keeper is self._records or self.keeps_photos:
                keeper.add_photos(shots)

    def _save(self) -> list[Event]:
        warnings = filter(None, [keeper.save() for keeper in self._keepers])
        return [stamped(event("unclear", each, cells=[]), self.table.now) for each in warnings]

"""Referees a recording again, from its photos and from all that its players did."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from msgspec import structs

from foureyes.engine.errors import InputError
from foureyes.engine.observation import Observation
from foureyes.profiles import store
from foureyes.profiles.choice import Choice
from foureyes.profiles.wording import Wording
from foureyes.recordings.log import DAMAGE, Aim
from foureyes.recordings.migrations import Step
from foureyes.recordings.observations import with_cues, with_reading
from foureyes.recordings.steps import steps_in
from foureyes.referee import story
from foureyes.referee.events import Event
from foureyes.referee.inputs import Begin, Call, Correct, Finish, Input, See, Tick
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners, checked_corners
from foureyes.vision.reading.view import NoBoard
from foureyes.vision.sources.files import Photos
from foureyes.vision.sources.frames import Frame, Source

# Saving a photo moves each chance a little, which is enough to change a guess, such as the order
# of moves that were missed. A photo whose chances all move by less than this reads as it did.
_SAME_READING = 0.2


@dataclass
class Playback:
    """Whatever is given here overrides what was recorded."""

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
    session: Session = field(default_factory=Session)
    _photo_at: list[int] = field(default_factory=list, init=False)
    """For each step, which is a frame to the table, the latest photo's number."""
    _read: Observation | NoBoard | None = field(default=None, init=False)
    """The latest photo. None if it reads as it did then, so that the views after it do too."""

    def __iter__(self) -> Iterator[Event]:
        for said in story.with_hindsight(self._refereed()):
            wording = Wording(self.session.profile, language=self.choice.language)
            yield wording.event(replace(said, frame=self._photo_at[said.frame]))

    def _refereed(self) -> Iterator[Event]:
        try:
            yield from self._played(steps_in(self.folder))
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{self.folder} is damaged: {error}") from error

    def _played(self, steps: list[Step]) -> Iterator[Event]:
        paths = [self.folder / step.photo for step in steps if step.photo]
        if late := [frame for frame, _ in self.calls if frame >= len(paths)]:
            last = len(paths) - 1
            raise InputError(f"there is no frame {late[0]} to call at: the last is {last}")
        photos = Photos(paths, lambda _, error: self.errors.append(error))
        frames = iter(self.watch(photos) if paths else ())
        frame, photo, unread, ended = next(frames, None), -1, 0, False
        self._aim(Aim())
        for number, step in enumerate(steps):
            photo += bool(step.photo)
            self._photo_at.append(max(photo, 0))
            if step.aim:
                self._aim(step.aim)
            if step.photo and not (frame and frame.index == photo):
                error, unread = str(self.errors[unread]), unread + 1
                yield Event("unclear", error, {"cells": [], "error": error}, number)
                continue
            for said in self._taken(step, number, frame if step.photo else None):
                ended |= said.name == "ended"
                yield said
            if step.photo:
                frame = next(frames, None)
                for player in [player for at, player in self.calls if at == photo]:
                    yield from self._told(Call(player), number)
        if self.session.table.game or ended:
            yield from self._as_it_stands()
        else:
            yield from self.session.apply(Finish())

    def _taken(self, step: Step, number: int, frame: Frame | None) -> Iterator[Event]:
        given, table = step.input, self.session.table
        if isinstance(given, See | Tick | Begin):
            given = structs.replace(given, frame=number)
        match given:
            case Begin():
                yield from self._begun(given, step, frame)
            case See():
                if seen := self._seen(given, step, frame):
                    shown = frame and replace(frame, index=number)
                    yield from self.session.apply(seen, shown)
            case Correct() if not self.corrections:
                pass
            case Call() if self.calls:
                pass
            case Finish() if not table.game:
                pass
            case _ if step.pieces not in (
                None,
                table.referee and sum(map(bool, table.referee.board)),
            ):
                yield _left_out(given, "the move that it took back has not been seen", number)
            case _:
                yield from self._told(given, number)

    def _begun(self, given: Begin, step: Step, frame: Frame | None) -> Iterator[Event]:
        yield from () if step.goes_on else self._as_it_stands()
        arrangement, game = given.arrangement, given.game
        arrangement = structs.replace(arrangement, settings=self._settings(arrangement.settings))
        if game:
            acts = tuple(structs.replace(act, frame=given.frame) for act in game.acts)
            faults = tuple(replace(said, frame=given.frame) for said in game.faults)
            game = structs.replace(game, acts=acts, faults=faults)
        arrangement = structs.replace(arrangement, kept=dict(self.session.table.kept))
        given = structs.replace(given, arrangement=arrangement, game=game)
        if given.seen:
            # The settings say which game to look for.
            self.session.apply(structs.replace(given, seen=None))
            seen = self._seen(See(given.seen, photo=not given.timed), step, frame)
            given = structs.replace(given, seen=seen.seen if seen else None)
        yield from self.session.apply(given, frame)

    def _seen(self, given: See, step: Step, frame: Frame | None) -> See | None:
        """With its photo read again. A view with no photo showed what the last photo did."""
        then = given.seen
        if frame:
            self._read = self.session.read(frame, photo=True)
        if isinstance(now := self._read, NoBoard):
            return structs.replace(given, seen=None, advice=now.advice)
        if now is None:
            return given if step.cues is None else None
        if step.cues is not None:
            return structs.replace(given, seen=with_cues(now.reading, step.cues))
        if then is None:
            return structs.replace(given, seen=now) if frame else given
        if then.reading.grid != now.reading.grid:
            return structs.replace(given, seen=now if frame else then)
        again = with_reading(then, now.reading)
        gap = np.abs(then.reading.probabilities - again.reading.probabilities).max()
        if frame and gap < _SAME_READING:
            self._read = None
            return given
        return structs.replace(given, seen=again)

    def _told(self, given: Input, number: int) -> list[Event]:
        try:
            return self.session.apply(given)
        except InputError as error:
            return [_left_out(given, str(error), number)]

    def _as_it_stands(self) -> Iterator[Event]:
        """A game that was never ended gets no ruling, which could give a live line away."""
        if game := self.session.table.game:
            yield replace(story.last_word(game), game=game)

    def _settings(self, stored: Settings) -> Settings:
        given = self.choice.settings(self.settings)
        return replace(
            stored,
            game=given.game or stored.game,
            rules=given.rules or stored.rules,
            strict=(given if given.awaits_calls else stored).strict,
            family=(given if given.awaits_calls else stored).family,
            players=given.players or stored.players,
            names=given.names or stored.names,
            options={**stored.options, **given.options},
        )

    def _aim(self, aim: Aim) -> None:
        profile = self.choice.profile
        if profile is None and aim.profile:
            profile = store.read_file(self.folder / aim.profile)
        corners = self.corners or (checked_corners(aim.corners) if aim.corners else None)
        self.session.searches = aim.searches
        self.session.aim(corners, profile)


def _left_out(given: Input, cause: str, frame: int) -> Event:
    name = str(given.__struct_config__.tag).replace("tell", "answer")
    return Event("unclear", f"The recorded {name} is left out: {cause}.", {"cells": []}, frame)

"""The loop that feeds live frames to the referee, and tells everyone what it says."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.game import Game, plain_name
from foureyes.engine.wording import Text, phrase
from foureyes.games.registry import GAMES
from foureyes.languages import ENGLISH
from foureyes.live.feeds import Feed, camera_of
from foureyes.live.tapped_corners import keep_corners, kept_corners
from foureyes.profiles.wording import Wording
from foureyes.recordings.amending import Amendment
from foureyes.recordings.library import Library
from foureyes.recordings.stored import Stored
from foureyes.referee.events import Event
from foureyes.referee.inputs import Configure, Input, Keep, NewGame
from foureyes.referee.protocol import Settings
from foureyes.referee.table import Table
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Frame

# How soon the loop notices that it should stop, or that the feed is in trouble.
_POLL_SECONDS = 0.1
# Announcements kept for a page that has fallen behind.
_REMEMBERED = 20


class Watcher:
    """One table and its feed. `run` has a thread to itself; the rest may come from any."""

    def __init__(self, session: Session, feed: Feed) -> None:
        self.session, self.feed = session, feed
        self.frame: Frame | None = None
        self.language = ENGLISH
        """Of the page and the voice."""
        self.refereeing = True
        """False while a set is being taught: frames are read, and not judged."""
        self.revision = 0
        """Rises whenever there may be something new to show, other than the picture."""
        self.announcements: deque[tuple[int, Event]] = deque(maxlen=_REMEMBERED)
        """The latest events, each with its serial number from 1."""
        self.on_event: list[Callable[[Event], None]] = []
        """Each puts the message in its own `Wording`."""
        self.on_frame: list[Callable[[Frame], None]] = []
        """Called once the referee has seen a frame."""
        self.on_trouble: list[Callable[[Text], None]] = []
        self.on_speech: list[Callable[[str | None], None]] = []
        self.attended = threading.Event()
        """Set once a page has asked for the state."""
        self.stopped = threading.Event()
        self._changed = threading.Condition()
        self._trouble: Text | None = None
        self._drained = False
        if corners := session.corners or kept_corners(self.table, camera_of(feed))[0]:
            session.aim(corners, session.profile)
            keep_corners(session, camera_of(feed), corners)

    @property
    def table(self) -> Table:
        return self.session.table

    @property
    def library(self) -> Library | None:
        return self.session.library

    @property
    def profile(self) -> Profile | None:
        return self.session.profile

    @property
    def corners(self) -> Corners | None:
        """In the feed's full-size pixels."""
        return self.session.corners

    @property
    def wording(self) -> Wording:
        """For the page and the voice."""
        return Wording(self.profile, self._game_name, self.language, coordinates=False)

    def in_print(self, language: str) -> Wording:
        return Wording(self.profile, self._game_name, language)

    def state(self) -> dict[str, Any]:
        with self._changed:
            return self.session.state()

    def snapshot(self) -> tuple[int, dict[str, Any], list[tuple[int, Event]]]:
        """The revision, the state and the announcements, all of one moment."""
        with self._changed:
            return self.revision, self.state() | {"id": self.session.id}, [*self.announcements]

    def latest_game(self) -> Stored | None:
        """As `Session.latest`."""
        with self._changed:
            return self.session.latest()

    def keep(self, **values: Any) -> None:
        """Plain JSON values for `--resume`, which finds them in the table's `kept`."""
        if any(self.table.kept.get(key) != value for key, value in values.items()):
            self.apply(Keep(values))

    def keep_photos(self, keeping: bool) -> None:
        self.do(lambda session: session.keep_photos(keeping))

    def delete_photos(self) -> None:
        """Of every stored game, between two frames."""
        with self._changed:
            if self.library:
                self.library.delete_photos()
            self.apply(Keep({}, chosen=False))  # What was made of the photos is now out of date.

    def amend(self, id: str, given: Amendment) -> None:
        """As `Session.amend`."""
        self.do(lambda session: session.amend(id, given))

    def delete(self, id: str) -> None:
        """As `Session.delete`."""
        self.do(lambda session: session.delete(id))

    def run(self, *, until_finished: bool = False) -> None:
        while not self.stopped.is_set() and not (until_finished and self.feed.finished):
            feed = self.feed
            frame = feed.take(_POLL_SECONDS)
            with self._changed:
                if feed is not self.feed:
                    continue
                if frame:
                    self._see(frame, photo=feed.photos or frame.settled)
                elif feed.finished and not self._drained:
                    self._drained = True
                    # A video may end before its last move has settled.
                    self.announce(self.session.see_last() if self.refereeing else [])
                self._report(feed.trouble)

    def apply(self, given: Input) -> list[Event]:
        """Between two frames. Returns the events, which it has announced."""
        return self.do(lambda session: self._applied(given))

    def do(self, change: Callable[[Session], list[Event]]) -> list[Event]:
        """As `apply`, for what must also look at the table, with no frame coming between."""
        with self._changed:
            self.announce(events := change(self.session))
            return events

    def announce(self, events: Iterable[Event]) -> None:
        with self._changed:
            for event in events:
                serial = self.announcements[-1][0] + 1 if self.announcements else 1
                self.announcements.append((serial, event))
                for listener in self.on_event:
                    listener(event)
            self.revision += 1
            self._changed.notify_all()

    def remark(self, name: str, message: Text, **fields: Any) -> None:
        """Announce something that is no part of the game's record."""
        frame = self.frame
        index, seconds = (frame.index, frame.seconds) if frame else (0, None)
        event = Event(name, message, fields, index, seconds)
        self.announce([self.table.naming.event(event)])

    def note_speech(self, words: str | None) -> None:
        """One of the referee's voices has begun to say `words`, or with None has stopped."""
        for listener in self.on_speech:
            listener(words)

    def wait(self, until: Callable[[], bool], timeout: float) -> bool:
        """Block until a condition holds. It is tested after each revision."""
        with self._changed:
            return self._changed.wait_for(until, timeout)

    def use(self, feed: Feed, *, new_table: bool = False, forget_corners: bool = False) -> None:
        """Take frames from another feed. With `new_table` they show another game, of any kind.

        With `forget_corners`, the board is not where it was tapped in this feed.
        """
        with self._changed:
            old, self.feed = self.feed, feed
            self.frame, self._drained = None, False
            if new_table:
                self._clear_table(replace(self.table.settings, game=None))
            if forget_corners:
                keep_corners(self.session, camera_of(feed), None)
            self._aim(*kept_corners(self.table, camera_of(feed)))
        old.close()

    def set_corners(self, corners: Corners | None, game: str | None = None) -> None:
        """Say where the board is, in the feed's full-size pixels. None has it found again.

        `game` is what it is a board of, if the table does not know that yet.
        """
        with self._changed:
            keep_corners(self.session, camera_of(self.feed), None)
            self._aim(corners, game)

    def use_profile(
        self, profile: Profile | None, settings: Settings | None, *, refereeing: bool = True
    ) -> None:
        """Read with another profile. With `settings`, the game ends and one begins under them."""
        with self._changed:
            self.refereeing = refereeing
            if not settings and refereeing and self.frame and self.table.game:
                self.announce(self.session.use_profile(profile, self.frame))
                return
            if settings:
                self._clear_table(settings)
            self.session.aim(self._tracked_corners, profile)
            self._aim(self.corners)

    def latest(self) -> tuple[Frame | None, View | NoBoard | None, bool]:
        """A frame, the view that goes with it, and whether the scene was moving."""
        with self._changed:
            return self.frame, self.session.view, self.session.moving

    def close_session(self) -> Path | None:
        """As `Session.close`."""
        with self._changed:
            return self.session.close()

    def close(self) -> None:
        self.stopped.set()
        self.announce([])
        self.feed.close()

    @property
    def _game_name(self) -> str | None:
        game = self.table.game
        return game.grid.game if game else self.table.settings.game

    @property
    def _tracked_corners(self) -> Corners | None:
        """Where the tapped corners have got to."""
        if self.corners and self.frame and isinstance(view := self.session.view, View):
            return (view.pose.corners * self.frame.scale).tolist()
        return self.corners

    def _aim(self, corners: Corners | None, game: str | None = None) -> None:
        """With None, corners that are kept for another game at this camera stay kept."""
        if game and self.table.expected_game is None:
            self._clear_table(_suited(GAMES.named(game), self.table.settings))
        if corners:
            keep_corners(self.session, camera_of(self.feed), corners)
        self.session.aim(corners, self.profile)
        if self.frame and (self.feed.photos or self.feed.finished):
            self._see(self.frame, photo=True)
        self.announce([])

    def _clear_table(self, settings: Settings) -> None:
        self.announce(self.session.apply(Configure(settings, join=False)))

    def _applied(self, given: Input) -> list[Event]:
        events = self.session.apply(given)
        if isinstance(given, NewGame) and given.game and not self.table.game:
            # It is another kind of game, whose board has yet to be found.
            self.session.aim(kept_corners(self.table, camera_of(self.feed))[0], self.profile)
            if self.frame and (self.feed.photos or self.feed.finished):
                events += self.session.see(self.frame, photo=True, refereeing=self.refereeing)
        return events

    def _see(self, frame: Frame, *, photo: bool) -> None:
        self.frame, before = frame, self.session.view
        try:
            events = self.session.see(frame, photo=photo, refereeing=self.refereeing)
        except InputError as error:
            settings = self.table.settings
            if self.table.game or (settings.rules, settings.players) == (None, None):
                raise
            # The game was recognised only now, and has no such rules or number of players.
            self.session.apply(Configure(replace(settings, rules=None, players=None)))
            self.remark(
                "unclear", phrase("{cause}. Going by its usual settings.", cause=error.args[0])
            )
            events = self.session.see(frame, photo=photo)
        if events and self.corners:
            keep_corners(self.session, camera_of(self.feed), self._tracked_corners, tapped=False)
        if events or self.session.view is not before:
            self.announce(events)
        for listener in self.on_frame:
            listener(frame)

    def _report(self, trouble: Text | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            for listener in self.on_trouble:
                listener(trouble or phrase("The picture is back."))
            self.announce([])


def _suited(game: Game, settings: Settings) -> Settings:
    """For that game, with its usual rules or number of players where it lacks the chosen ones."""
    rules = settings.rules and plain_name(settings.rules)
    return replace(
        settings,
        game=game.grid.game,
        rules=rules if rules in game.rule_sets else None,
        players=settings.players if settings.players in game.player_counts else None,
    )

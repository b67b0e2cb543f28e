"""The games at one table, one after another, and what people have chosen for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from foureyes.engine.game import Game
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase
from foureyes.referee.announcer import stamped
from foureyes.referee.autosave import Autosave
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event, event
from foureyes.referee.history import Setup, Time, settled
from foureyes.referee.naming import checked_names
from foureyes.referee.played import Played
from foureyes.referee.protocol import Games, Settings
from foureyes.referee.recorder import Recorder
from foureyes.referee.records import announced, stored_in
from foureyes.referee.sitting import Sitting
from foureyes.referee.tracker import Tracker


class Series:
    """Each method leaves what it has to say for `publish`."""

    def __init__(
        self, games: Games, settings: Settings, records: Path | None, evening: Evening
    ) -> None:
        self.games, self.settings, self.records = games, _checked(games, settings), records
        self._evening = evening
        self.hosting: Mapping[str, Any] = {}
        self.previous: Played | None = None
        self.sitting: Sitting | None = None
        self.corners: list[list[float]] | None = None
        """Of the latest reading."""
        self._arranged = False
        """Since the last game with moves, people have chosen something for the next."""
        self._outbox: list[Event] = []

    @classmethod
    def resumed(cls, games: Games, records: Path) -> tuple["Series", Time]:
        recorder, found = Recorder.resuming(records)
        stored = stored_in(games, found.entries, recorder.path)
        history, now = stored.history, Time(clock=stored.clock)
        game, settings = history.setup.game, history.setup.settings
        people = stored.evening.by_seat(settings.names, settings.players or 0)
        folder = records.parent if records.is_file() else records
        series = cls(games, replace(settings, names=people), folder, Evening())
        tracker, people = Tracker.remembering(history, stored.vouched, now), series.settings.names
        sitting = Sitting(
            tracker, Autosave(recorder), people, stored.evening, stored.hosting, history
        )
        sitting.autosave.said = announced(found.entries)
        sitting.rename_the_past()
        series.sitting, series.hosting, series._arranged = sitting, stored.hosting, stored.arranged
        if stored.next_people is not None:
            series.settings = _checked(games, replace(series.settings, names=stored.next_people))
        message = phrase("Going on with the game of {game}.", game=game.title)
        board = game.grid.format_board(history.referee.board)
        sitting.say([event("resumed", message, game=settings.game, board=board)], now)
        if found.damage:
            sitting.remark(phrase("Its record was damaged, so moves may be lost."), now)
        return series, now

    def take_over_from(self, earlier: "Series", now: Time) -> None:
        self.hosting, self.previous = earlier.hosting, earlier.previous
        self._arranged = earlier._arranged
        self._arrange(self.settings.game not in (None, earlier.settings.game), now)

    @property
    def game(self) -> Game | None:
        return self.sitting.told.setup.game if self.sitting else None

    @property
    def evening(self) -> Evening:
        return self.sitting.evening if self.sitting else self._evening

    def rename(self, names: Sequence[str], now: Time) -> None:
        before = self.settings
        self.settings = _checked(self.games, replace(before, names=tuple(names)))
        if self.sitting:
            self.sitting.rename(self.settings.names, now)
        self._arrange(self.settings != before, now)

    def seat(self, evening: Evening, now: Time) -> None:
        self._arrange(evening != self.evening, now)
        self._evening = evening
        if self.sitting:
            self.sitting.seat(evening, now)

    def host(self, hosting: Mapping[str, Any], now: Time, *, chosen: bool) -> None:
        self._arrange(chosen and hosting != self.hosting, now)
        self.hosting = hosting
        if self.sitting:
            self.sitting.host(hosting, now)
            self._outbox += self.sitting.autosave.publish()

    def join(self, game: Game, seen: Observation, now: Time, *, stale: bool = False) -> None:
        setup = Setup(game, settled(game, self.settings), self.games.referee(game.grid.game))
        self._open(Tracker.joining(setup, seen, now, stale=stale), now)

    def start_again(self, settings: Settings, seen: Observation | None, now: Time) -> None:
        """`seen` is the last clear view."""
        settings = _checked(self.games, settings)
        game = self.game if self.game and settings.game in (None, self.game.grid.game) else None
        # Raises now, before the old game is closed.
        was, wanted = (settled(game, each) if game else each for each in (self.settings, settings))
        stale = self.sitting is not None and self.sitting.odds.chosen.is_spent
        self.settings = settings
        self.close(now, guessing=False)
        if game and seen:
            self.join(game, seen, now, stale=stale)
        self._arrange(wanted != was, now)

    def move_on(self, seen: Observation | None, now: Time) -> None:
        """To the game that has taken this one's place on the board, if one has."""
        if not (sitting := self.sitting):
            return
        if following := sitting.next_game(now):
            self.close(following.beam[0].history.plies[0].deed.time)
            self._open(following, now)
        elif sitting.is_cleared and seen and not sitting.odds.chosen.fault:
            self.close(now)
            self._open(Tracker.joining(sitting.told.setup, seen, now), now)

    def close(self, time: Time, *, guessing: bool = True) -> None:
        if sitting := self.sitting:
            closing = sitting.finish(time, guessing=guessing)
            self._outbox += sitting.autosave.publish(closing=True)
            played = sitting.played(closing)
            self._evening = replace(sitting.evening, sides=sitting.sides).after(played)
            if played.moves:
                self.previous, self._arranged = played, False
        self.sitting = None

    def suspend(self, now: Time) -> Path | None:
        sitting, self.sitting = self.sitting, None
        if sitting and sitting.told.referee.timed:
            sitting.save({"do": "say"}, [], now)
        return sitting.autosave.suspend() if sitting else None

    def say(self, said: Event, now: Time) -> None:
        if self.sitting:
            self.sitting.say([said], now)
        else:
            self._outbox.append(stamped(said, now))

    def publish(self) -> list[Event]:
        events, self._outbox = self._outbox, []
        return events + (self.sitting.autosave.publish() if self.sitting else [])

    def _open(self, tracker: Tracker, now: Time) -> None:
        recorder = Recorder(self.records, tracker.grid.game) if self.records else None
        people, autosave = self.settings.names, Autosave(recorder)
        self.sitting = Sitting(tracker, autosave, people, self._evening, self.hosting)
        self.sitting.corners = self.corners
        self.sitting.speak(now)
        if self._arranged:
            self.sitting.mark_arranged(now)

    def _arrange(self, changed: bool, now: Time) -> None:
        """A choice that no game with moves will hold makes the empty game worth resuming.

        The options of a new run are no such choice, nor is one made over a game that it found
        half played: whoever forgot to resume must still get their game back.
        """
        sitting = self.sitting
        if not changed or self._arranged or (sitting and sitting.told.moves()):
            return
        self._arranged = bool(self.previous or (sitting and not any(sitting.told.layout)))
        if sitting and self._arranged:
            sitting.mark_arranged(now)


def _checked(games: Games, settings: Settings) -> Settings:
    """Refuses at once what can be refused before a board is seen, and tidies the names."""
    names = checked_names(settings.names)
    if settings.game is not None:
        settings = settled(games.named(settings.game), settings)
    return replace(settings, names=names)

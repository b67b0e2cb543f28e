"""One table: the object that a camera and its players drive, game after game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import Board
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event, event
from foureyes.referee.history import Time
from foureyes.referee.naming import Naming
from foureyes.referee.obstruction import Obstruction
from foureyes.referee.played import Played
from foureyes.referee.protocol import Action, Games, Question, Referee, Settings
from foureyes.referee.series import Series
from foureyes.referee.sitting import Sitting
from foureyes.referee.state import state_of

# "Quarto!" is often said with the hand still on the piece. Such a call waits this many seconds
# for the board to settle.
_CALL_PATIENCE = 3.0


class Table:
    """Each method returns the events to announce, and may be called from any thread."""

    def __init__(
        self,
        games: Games,
        settings: Settings | None = None,
        records: Path | None = None,
        evening: Evening | None = None,
    ) -> None:
        """`records` is the folder in which each game is saved."""
        self._series = Series(games, settings or Settings(), records, evening or Evening())
        self._lock = RLock()
        self._now = Time()
        self._obstruction = Obstruction()
        self._seen: Observation | None = None
        """The last with no hand in it."""
        self._steady = True
        self._timed = False

    @classmethod
    def resume(cls, games: Games, records: Path) -> "Table":
        """Go on with a record, or a folder's last free game that has moves or was arranged."""
        table = cls(games)
        table._series, table._now = Series.resumed(games, records)
        return table

    def take_over_from(self, earlier: "Table") -> None:
        """Go on with the evening of a table that has been finished, perhaps at another game."""
        self._series.take_over_from(earlier._series, self._now)

    @property
    def settings(self) -> Settings:
        return self._series.settings

    @property
    def hosting(self) -> Mapping[str, Any]:
        """What `host` was last given."""
        return self._series.hosting

    @property
    def previous(self) -> Played | None:
        """The last game with moves that has been ended."""
        return self._series.previous

    @property
    def game(self) -> Game | None:
        return self._series.game

    @property
    def expected_game(self) -> str | None:
        """The game to look for. Until a piece is down, the picture may yet show another."""
        with self._lock:
            told = self._sitting.told if self._sitting else None
            begun = told and (any(told.layout) or len(told.plies) > 1)
            return told.setup.settings.game if told and begun else self.settings.game

    @property
    def referee(self) -> Referee | None:
        """The game as it has been announced."""
        return self._sitting.told.referee if self._sitting else None

    @property
    def seen(self) -> Board | None:
        """The board as it physically stands, legal or not."""
        sitting = self._sitting
        return sitting.tracker.board_as_seen(sitting.odds.chosen) if sitting else None

    @property
    def question(self) -> Question | None:
        return self._sitting.announcer.question if self._sitting else None

    @property
    def in_order(self) -> bool:
        """The board shows that game: no fault stands, and nothing waits to be taken off."""
        return self._sitting is not None and not self._sitting.odds.chosen.fault

    @property
    def turn(self) -> tuple[int, ...]:
        """For each cell of the game, the cell of the latest reading that shows it."""
        with self._lock:
            sitting = self._sitting
            return sitting.grid.turns()[sitting.odds.chosen.frame.quarters] if sitting else ()

    @property
    def record_path(self) -> Path | None:
        recorder = self._sitting.autosave.recorder if self._sitting else None
        return recorder.path if recorder else None

    @property
    def evening(self) -> Evening:
        return self._series.evening

    @property
    def naming(self) -> Naming:
        """For any sentence about this table, as it stands."""
        with self._lock:
            return self._sitting.naming if self._sitting else Naming(self.settings.names)

    def played(self) -> Played | None:
        """The game in play or, until that has a move, the one before."""
        with self._lock:
            current = self._sitting.played() if self._sitting else None
            return current if current and current.moves else self.previous or current

    def as_if_finished(self) -> list[Event]:
        """What `finish` would announce of the game in play, which goes on."""
        with self._lock:
            return self._sitting.as_if_finished(self._now) if self._sitting else []

    def positions(self) -> list[Any]:
        """The engine's positions of this game, without those that were taken back."""
        with self._lock:
            return self._sitting.told.positions() if self._sitting else []

    def state(self) -> dict[str, Any]:
        """Plain JSON values for the page. Where calls count they give no live win away."""
        with self._lock:
            return state_of(
                self.settings,
                self.evening,
                self._sitting,
                self._obstruction.message,
                self._now.clock,
            )

    def see(
        self,
        seen: Observation | None,
        frame: int,
        seconds: float | None = None,
        *,
        photo: bool = False,
        advice: str = "",
    ) -> list[Event]:
        """Take in an observation, or None and some `advice` if no board was found in a frame."""
        with self._lock:
            photo = photo or seconds is None
            self._advance(frame, seconds, timed=not photo)
            if seen and self.expected_game not in (None, seen.reading.grid.game):
                seen = None
            clear = self._obstruction.lets_through(seen, self._now.clock, photo=photo)
            self._steady = seen is not None and seen.covered is None
            if seen and (clear or self._sitting):
                self._observe(
                    seen, speaks=clear or not photo, judging=self._steady or (clear and photo)
                )
            if message := self._obstruction.news():
                self._series.say(event("unclear", advice or message, cells=[]), self._now)
            return self._publish()

    def wait(self, frame: int, seconds: float | None = None, *, moving: bool = True) -> list[Event]:
        """A frame of video that has not been read. Only the clocks go on."""
        with self._lock:
            self._advance(frame, seconds, timed=True)
            self._steady = not moving
            return self._publish()

    def call(self, player: int | None = None) -> list[Event]:
        """A player calls the win. None is a call that was heard, with no telling whose."""
        with self._lock:
            referee, action = self._seated().told.referee, Action("call", self._player(player))
            if referee.play(action, self._now.clock)[0] is referee and not self._steady:
                self._seated().early_calls.append((action, self._now.clock))
                return []
            return self.act(action)

    def hand(self, piece: int) -> list[Event]:
        """A piece, as an index into `Grid.contents`, has been handed over."""
        return self.act(Action("hand", piece=self._content(piece)))

    def act(self, action: Action) -> list[Event]:
        """Anything else that a game's referee takes, such as a pass."""
        self._player(action.player)
        return self._do(lambda sitting: sitting.act(action, self._now))

    def press(self, label: str) -> list[Event]:
        """One of the `buttons` of `state`, with or without the names in it."""
        with self._lock:
            buttons = self._seated().told.referee.buttons()
            if (action := buttons.get(self._unnamed(label, buttons))) is None:
                raise InputError(phrase("{button} cannot be done just now", button=repr(label)))
            return self.call(action.player) if action.name == "call" else self.act(action)

    def answer(self, option: str) -> list[Event]:
        """One of the `options` of the question that is open."""
        with self._lock:
            label = self._unnamed(option, self.question.options if self.question else {})
            return self._do(lambda sitting: sitting.answer(label, self._now))

    def correct(self, cell: int, content: int) -> list[Event]:
        """Take a person's word for a cell, above anything that the camera says."""
        if not 0 <= cell < self._seated().grid.size:
            raise InputError(f"the board has no cell {cell}")
        return self._do(lambda sitting: sitting.tap(cell, self._content(content), self._now))

    def accept(self) -> list[Event]:
        """Go on from the board as it stands, though a fault was flagged on it."""
        return self._do(lambda sitting: sitting.accept(self._now))

    def undo(self, player: int | None = None) -> list[Event]:
        """Take back the last thing that was done, or all since `player` last moved, that too."""
        return self._do(lambda sitting: sitting.undo(self._now, player))

    def rename(self, names: Sequence[str]) -> list[Event]:
        with self._lock:
            self._series.rename(names, self._now)
            return self._publish()

    def seat(self, evening: Evening) -> list[Event]:
        """A person's word on who starts, who sits where, or the score."""
        with self._lock:
            self._series.seat(evening, self._now)
            return self._publish()

    def started_by(self, seat: int) -> list[Event]:
        """A person's word on who is player 1 in this game."""
        with self._lock:
            players = self._sitting.players if self._sitting else self.settings.players or 2
            if type(seat) is not int or not 1 <= seat <= players:
                raise InputError(f"there is no seat {seat!r}: they are numbered 1 to {players}")
            return self.seat(replace(self.evening, starter=seat, vouched=True))

    def host(self, hosting: Mapping[str, Any], *, chosen: bool = True) -> None:
        """Plain JSON values to have back after `resume`. They change nothing at the table.

        Without `chosen`, no person asked for the change.
        """
        with self._lock:
            self._series.host(hosting, self._now, chosen=chosen)

    def new_game(self, settings: Settings | None = None) -> list[Event]:
        """End this game, and begin another: from the board as it stands, unless that is won."""
        with self._lock:
            self._series.start_again(settings or self.settings, self._seen, self._now)
            return self._publish()

    def finish(self, *, guessing: bool = True) -> list[Event]:
        """The source has ended. The last event is always `ended`.

        With `guessing`, a game that was over before it was seen is given its likeliest winner.
        """
        with self._lock:
            if not self._sitting:
                ended = event("ended", phrase("No game was seen."), board=None, winner=None)
                self._series.say(ended, self._now)
            self._steady = True
            events = self._publish()
            self._series.close(self._now, guessing=guessing)
            return events + self._publish()

    def suspend(self) -> Path | None:
        """Leave the game to be resumed, and return its record. Raises if it cannot be saved."""
        with self._lock:
            return self._series.suspend(self._now)

    @property
    def _sitting(self) -> Sitting | None:
        return self._series.sitting

    def _advance(self, frame: int, seconds: float | None, *, timed: bool) -> None:
        before, self._timed = self._now.seconds, timed
        passed = 0.0 if seconds is None or before is None else max(seconds - before, 0.0)
        self._now = Time(frame, seconds, self._now.clock + passed, self._now.spell)

    def _observe(self, seen: Observation, *, speaks: bool, judging: bool) -> None:
        self._now = replace(self._now, spell=self._now.spell + 1)
        self._seen = seen if judging else self._seen
        series, reading = self._series, seen.reading
        series.corners = None if reading.corners is None else reading.corners.tolist()
        if self.game and self.game.grid != reading.grid:
            series.close(self._now)
        if not (sitting := series.sitting):
            series.join(series.games.on(reading.grid), seen, self._now)
            return
        sitting.corners = series.corners
        sitting.tracker.see(seen, self._now)
        if speaks:
            sitting.speak(self._now, judging=judging)

    def _do(self, change: Callable[[Sitting], None]) -> list[Event]:
        with self._lock:
            change(self._seated())
            return self._publish()

    def _publish(self) -> list[Event]:
        if sitting := self._sitting:
            sitting.tick(self._now, timed=self._timed)
            calls = sitting.early_calls
            waited = self._now.clock - calls[0][1] if calls else 0
            if self._steady or (self._timed and waited > _CALL_PATIENCE):
                sitting.early_calls = []
                for action, _ in calls:
                    sitting.act(action, self._now)
            self._series.move_on(self._seen, self._now)
        return self._series.publish()

    def _seated(self) -> Sitting:
        if not (sitting := self._sitting):
            raise InputError(phrase("no board has been seen yet"))
        return sitting

    def _unnamed(self, label: str, labels: Mapping[str, Any]) -> str:
        """The referee's own label, for one that may have the players' names in it."""
        naming = self.naming
        return (
            label
            if label in labels
            else {naming.words(own): own for own in labels}.get(label, label)
        )

    def _player(self, player: int | None) -> int | None:
        players = self._seated().told.setup.settings.players or 0
        if player is not None and not 1 <= player <= players:
            raise InputError(f"there is no player {player}: they are numbered 1 to {players}")
        return player

    def _content(self, content: int) -> int:
        if not 0 <= content < len(self._seated().grid.contents):
            raise InputError(f"this game has no piece {content}")
        return content

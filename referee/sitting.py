"""One game at a table: its histories, what has been said of them, and its record."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Grid
from foureyes.engine.wording import phrase, who
from foureyes.referee import journal, revision
from foureyes.referee.announcer import Announcer, Odds, stamped, witnessed
from foureyes.referee.autosave import Autosave
from foureyes.referee.ending import Ending
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event, Retelling, cell_names, cells_at, differing, event
from foureyes.referee.faults import JUMBLED
from foureyes.referee.history import History, Time
from foureyes.referee.hypothesis import LEFT_OVER, Hypothesis
from foureyes.referee.journal import Entry
from foureyes.referee.naming import Naming
from foureyes.referee.places import Places, seen_from
from foureyes.referee.played import Played, before_clearing
from foureyes.referee.priors import ANOTHER_MOVE, LIKELY
from foureyes.referee.protocol import UNDER_WAY, Action, Claim
from foureyes.referee.tracker import Tracker

# Seconds of video for which a strange board must stand, unless it is seen twice. One bad picture
# must not cost the game.
_STRANGE = 1.5
# Seconds after which a move that stands half done is mentioned, and a running clock is saved.
_STALLED = 5.0


class Sitting:
    """Each method leaves what it has to say with `autosave`."""

    def __init__(
        self,
        tracker: Tracker,
        autosave: Autosave,
        people: Sequence[str],
        evening: Evening,
        hosting: Mapping[str, Any],
        told: History | None = None,
    ) -> None:
        """`people` are the names by seat."""
        self.tracker, self.autosave, self.people = tracker, autosave, tuple(people)
        self.evening, self.hosting = evening, hosting
        self.corners: Sequence[Sequence[float]] | None = None
        """Of the latest reading."""
        self._first_view: Places | None = None
        self.announcer = Announcer(told)
        self.odds = Odds(tracker.beam, told)
        self.notice: str | None = None
        """What the players should know of the view."""
        self.early_calls: list[tuple[Action, float]] = []
        """Each with its time: those that wait for a hand to leave the board."""
        self._strange_since: Time | None = None
        self._seen = self._saved = Time()
        self._vouched: dict[str, bool] = {}

    @property
    def told(self) -> History:
        return self.announcer.told or self.odds.chosen.history

    @property
    def grid(self) -> Grid:
        return self.tracker.grid

    @property
    def players(self) -> int:
        return self.told.setup.settings.players or 0

    @property
    def names(self) -> tuple[str, ...]:
        """By player."""
        return self.evening.by_player(self.people, self.players)

    @property
    def sides(self) -> tuple[float | None, ...]:
        """By seat, with what this game's arms have shown."""
        return self.evening.with_sides_of(self.told.last.seats).sides

    @property
    def places(self) -> Places:
        turn = self.grid.turns()[self.odds.chosen.frame.quarters]
        seated = zip(self.people[: self.players], self.sides, strict=False)
        people = {name: side for name, side in seated if name and side is not None}
        return replace(seen_from(self.grid, turn, self.corners), people=people)

    @property
    def naming(self) -> Naming:
        return Naming(self.names, self.evening.seats(self.players), self.places)

    @property
    def is_cleared(self) -> bool:
        """Every piece has been lifted, as if taken back, from a line that nobody called."""
        return not any(self.told.layout) and before_clearing(self.told) is not self.told

    def played(self, closing: Sequence[Event] = ()) -> Played:
        recorder = self.autosave.recorder
        return Played(self.told, self.names, closing, recorder.path if recorder else None)

    def speak(self, time: Time, *, judging: bool = True) -> None:
        """Say what has changed. Without `judging` a hand is still about."""
        first = self.announcer.told is None
        self.odds, self._seen = Odds(self.tracker.beam, self.announcer.told), time
        strange = self._strangeness()
        wary = strange or self.tracker.surprised
        self._strange_since = (self._strange_since or time) if wary else None
        judging = judging and (not wary or self._is_confirmed(time))
        if first:
            self._first_view = self.places
        else:
            game = self.odds.chosen.history.first_game
            self.seat(self.evening.as_seen(game.last.seats, len(game.moves())), time)
        self._bridge(time, judging=judging)
        if first:
            self._doubt_the_start(time)
        elif strange and not self._is_confirmed(time):
            self.remark(strange, time)
        else:
            self.notice = self._left_over()
        if judging and not strange:
            self.say(self.announcer.ask(self.odds), time)

    def tick(self, time: Time, *, timed: bool) -> None:
        """Time has passed. `timed` is for video, where waiting can go on for too long."""
        waited, chosen = time.clock - self._seen.clock, self.odds.chosen
        strange = (
            self._strange_since
            and timed
            and not self.tracker.evidence.covered.any()
            and self._seen.clock - self._strange_since.clock < _STRANGE
        )
        if self.tracker.tick(time) or (strange and self._is_confirmed(time)):
            self.speak(time)
        elif (
            timed
            and waited >= _STALLED
            and chosen.fault is UNDER_WAY
            and chosen.referee.takes_back
            and not chosen.referee.over
        ):
            where = cells_at(self.grid, differing(chosen.referee.board, chosen.board))
            self.remark(
                phrase("I am waiting for the move {where} to be finished.", where=where), time
            )
        if self.told.referee.timed and time.clock - self._saved.clock >= _STALLED:
            self.save({"do": "say"}, [], time)

    def next_game(self, time: Time) -> Tracker | None:
        """The tracker of the game that has taken this one's place on the board, if one has."""
        chosen = self.odds.chosen
        starts = chosen.history.starts
        if len(starts) == 1 or (
            self.odds.chance(starts[1]) < LIKELY and starts[1] + 2 >= len(chosen.history.plies)
        ):
            return None
        given_up = not chosen.history.plies[starts[1] - 1].referee.over
        if (given_up or self.tracker.surprised) and not self._is_confirmed(time):
            return None
        following = self.tracker.next_game(chosen)
        self.odds = Odds(self.tracker.beam, self.announcer.told)
        return following

    def act(self, action: Action, time: Time) -> None:
        self.tracker.act(action, time, self.odds.chosen.frame)
        self.speak(time)

    def answer(self, label: str, time: Time) -> None:
        question = self.announcer.question
        if not question or label not in question.options:
            raise InputError(phrase("{answer} answers no question just now", answer=repr(label)))
        answer = question.options[label]
        self.announcer.answered()
        if isinstance(answer, Claim):
            self.tracker.tell(answer, time, self.odds.chosen.frame)
        else:
            self.tracker.act(answer, time, self.odds.chosen.frame)
        self.speak(time)

    def tap(self, cell: int, content: int, time: Time) -> None:
        self.tracker.tap(cell, content, time, self.odds.chosen.frame)
        self.speak(time)

    def undo(self, time: Time, player: int | None = None) -> None:
        """The last thing that was announced, or all since the last move of `player`."""
        plies = list(self.told.ancestors())
        count = (
            next(
                (n for n, ply in enumerate(plies, 1) if _mover_behind(self.told, ply) == player), 1
            )
            if player
            else 1
        )
        self.tracker.collapse(revision.undone(self._as_told(), count, time), time)
        self.speak(time)

    def accept(self, time: Time) -> None:
        if not self.announcer.fault:
            raise InputError(phrase("there is no fault on the board"))
        self.tracker.collapse(revision.accepted(self.odds.chosen, time), time)
        self.speak(time)

    def rename(self, people: Sequence[str], time: Time) -> None:
        """The names in the record of a finished game stay: new ones are for the next."""
        if self.told.referee.over:
            self.save({"do": "rename", "names": list(self.names), "next": list(people)}, [], time)
        elif tuple(people) != self.people:
            self.people = tuple(people)
            self.rename_the_past()
            self.save({"do": "rename", "names": list(self.names)}, [], time)

    def seat(self, evening: Evening, time: Time) -> None:
        if evening != self.evening:
            moved = evening.seats(self.players) != self.evening.seats(self.players)
            self.evening = evening
            self.rename_the_past()
            message = phrase("{player} places first in this game.", player=who(1))
            said = [event("seated", message, player=1)] if moved and any(self.people) else []
            line = {"do": "seat", "names": list(self.names), "evening": evening.to_json()}
            self.save(line, said, time)

    def rename_the_past(self) -> None:
        """Who began, or what they are called, may come out after their first moves were told."""
        words, said = Naming(self.names).words, self.autosave.said
        said[:] = [replace(each, message=words(each.message)) for each in said]

    def host(self, hosting: Mapping[str, Any], time: Time) -> None:
        if hosting != self.hosting:
            self.hosting = hosting
            self.save({"do": "host", "hosting": hosting}, [], time)

    def mark_arranged(self, time: Time) -> None:
        self.save({"do": journal.ARRANGED}, [], time)

    def finish(self, time: Time, *, guessing: bool = True) -> list[Event]:
        """Give the result as it stands. The game itself is left open, to be resumed."""
        self._bridge(time, judging=False, final=True)
        ending = Ending(self.odds, self.told, time, guessing)
        story = ending.story(self.announcer.question, self.autosave.said)
        # With hindsight, cells are told as the first view had them.
        naming = replace(self.naming, places=self._first_view)
        frames = frozenset(time.frame for time, _ in self.odds.chosen.faulted)
        *said, last = ending.announcement()
        said.append(replace(last, retold=Retelling(tuple(map(naming.event, story)), frames)))
        self.save({"do": "finish"}, said, time)
        return said

    def as_if_finished(self, time: Time) -> list[Event]:
        """What `finish` would announce. Nothing is changed or saved."""
        trial = copy.copy(self)
        trial.announcer, trial.autosave = copy.copy(self.announcer), Autosave(None)
        trial.finish(time)
        return trial.autosave.publish()

    def remark(self, message: str, time: Time, cells: Sequence[int] = ()) -> None:
        if message != self.notice:
            self.notice = message
            self.say([event("unclear", message, cells=cell_names(self.grid, cells))], time)

    def say(self, events: Sequence[Event], time: Time) -> None:
        if events:
            self.save({"do": "say"}, events, time)

    def save(self, change: journal.Change, events: Sequence[Event], time: Time) -> None:
        naming = self.naming
        said = tuple(naming.event(stamped(each, time)) for each in events)
        line: dict[str, Any] = {**change, "clock": change.get("clock", time.clock)}
        if line["do"] == "start":
            line |= {"names": list(self.names), "evening": self.evening.to_json()}
            line["hosting"] = self.hosting
        self.autosave.note(Entry(line, said))
        self._saved = time

    def _bridge(self, time: Time, *, judging: bool, final: bool = False) -> None:
        before = self.announcer.told
        events = self.announcer.bridge(self.odds, judging=judging, final=final)
        changes = journal.changes(before, self.told, time.clock)
        cells = {*revision.vouched(self.odds.chosen), *self.tracker.pins}
        vouched = {
            self.grid.cell_name(cell): bool(self.told.layout[cell]) for cell in sorted(cells)
        }
        if vouched != self._vouched:
            self._vouched = vouched
            changes.append({"do": "vouch", "cells": vouched})
        for change in changes[:-1]:
            self.save(change, [], time)
        if changes or events:
            self.save(changes[-1] if changes else {"do": "say"}, events, time)

    def _as_told(self) -> Hypothesis:
        chosen = self.odds.chosen
        return replace(chosen, history=replace(self.told, names=chosen.history.names))

    def _strangeness(self) -> str | None:
        chosen = self.odds.chosen
        starts = [chosen.history.plies[index] for index in chosen.history.starts[1:]]
        if starts and not chosen.history.first_game.referee.over and not any(starts[0].deed.layout):
            return phrase("The board has been cleared. Play on to begin a new game.")
        if starts or (chosen.fault and chosen.fault.kind == JUMBLED):
            return (
                ""
                if chosen.history.first_game.referee.over
                else phrase("This does not look like the board that I was following.")
            )
        return None

    def _is_confirmed(self, time: Time) -> bool:
        since = self._strange_since
        return since is not None and (
            time.spell > since.spell
            or (
                time.seconds is not None
                and time.frame > since.frame
                and time.clock - since.clock >= _STRANGE
            )
        )

    def _left_over(self) -> str | None:
        chosen = self.odds.chosen
        if chosen.fault is LEFT_OVER and len(chosen.history.plies) > 1:
            where = cells_at(self.grid, differing(chosen.referee.board, chosen.board))
            return phrase(
                "Put the board back as it was {where}. If you play on instead, the move stands.",
                where=where,
            )
        finished = not witnessed(chosen.history) and chosen.referee.over
        stale = finished or chosen.fault is LEFT_OVER
        return phrase("Clear the board to begin.") if stale else None

    def _doubt_the_start(self, time: Time) -> None:
        """Says once what is unclear about a game that has been joined."""
        chosen, setup = self.odds.chosen, self.told.setup
        self.notice = self._left_over()
        if not any(self.told.layout):
            return
        faint = np.where(chosen.physical, 1, -1) * self.tracker.evidence.presence < ANOTHER_MOVE / 2
        cells = np.flatnonzero(faint).tolist()
        problems = setup.game.problems(self.told.referee.board, str(setup.settings.rules))
        if cells or problems:
            where = cells_at(self.grid, cells) if len(cells) <= 4 else phrase("on several cells")
            unseen = phrase("I cannot see well what is {where}. Try another angle.", where=where)
            self.remark(unseen if cells else problems[0], time, cells)
            self.announcer.hold_questions()


def _mover_behind(history: History, ply: Any) -> int | None:
    """Who made the move that undoing a ply takes back, if it takes one back."""
    undone = (m for m in history.moves() if m.previous is ply.previous)
    return next((move.mover for move in undone), None)

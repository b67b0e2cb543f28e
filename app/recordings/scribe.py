"""Turns what a table is given, and what it makes of that, into the entries of each game's log."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import UNSET, structs

from foureyes.recordings.log import Entry, Log, change_between, first_entry
from foureyes.recordings.observations import packed
from foureyes.referee.events import Event
from foureyes.referee.game import Game
from foureyes.referee.inputs import Answer, Begin, Input, See, Tell, Tick
from foureyes.referee.table import Table

# Seconds between the entries that keep a running clock.
_CLOCK_SAVED = 5.0


class Scribe:
    def __init__(self, log: Log | None = None, *, amending: bool = False) -> None:
        """`log` is of the game that is in play."""
        self.log, self._amending = log, amending
        self._tick: Tick | None = None
        """The latest that did nothing but move the clock. It stands for all such."""

    def entries(
        self,
        table: Table,
        given: Input,
        events: Sequence[Event],
        *,
        changed: bool,
        observed: bytes | None = None,
    ) -> Iterator[Entry]:
        """For an input that has just been applied. `observed` is what it saw, packed."""
        if isinstance(given, Tick):
            given = structs.replace(given, clock=table.now.clock)
            waited = table.now.clock - self.log.entries[-1].clock if self.log else 0
            if not (changed or (table.referee and table.referee.timed and waited >= _CLOCK_SAVED)):
                self._tick = given
                return
        if (tick := self._tick) and self.log and not isinstance(given, Tick):
            yield self._added(input=tick, clock=tick.clock, view=self.log.entries[-1].view)
        self._tick = None
        if isinstance(given, Answer) and self.log and self.log.game and self.log.game.question:
            option = self.log.game.question.option(given.option)
            given = Tell(option.says) if option else given
        openings, said, follows = iter(table.opened), list[Event](), False
        for each in events:
            if each.name == "started":
                given, said = structs.replace(next(openings), follows=follows), []
                observed = packed(given.seen) if given.seen else None
                self.log = Log()
            said.append(each)
            if each.name == "ended" and self.log:
                yield self._entry(table, given, observed, said, each.game)
                self.log, follows = None, True
        if self.log and table.game:
            yield self._entry(table, given, observed, said, table.game)

    def _entry(
        self, table: Table, given: Input, observed: bytes | None, said: list[Event], game: Game
    ) -> Entry:
        assert self.log is not None
        kept = structs.replace(given, seen=None) if isinstance(given, See | Begin) else given
        known = given.arrangement if isinstance(given, Begin) else self.log.arrangement
        # The arrangement that a game's end leaves is the next game's.
        arranged = not game.end and table.arrangement != known
        return self._added(
            played=round(time.time(), 3) if (said or arranged) and not self._amending else None,
            input=kept,
            observation=observed,
            clock=table.now.clock,
            view=table.now.spell,
            events=tuple(replace(each, game=UNSET) for each in said),
            game=change_between(self.log.game, game),
            table=table.arrangement if arranged else None,
        )

    def _added(self, **fields: Any) -> Entry:
        assert self.log is not None
        line = len(self.log.entries) + 1
        entry = (
            Entry(line=line, amends=self._amending, **fields) if line > 1 else first_entry(**fields)
        )
        self.log.add(entry)
        return entry

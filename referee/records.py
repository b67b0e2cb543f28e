"""What the lines of a record mean: a game to go on with, and the events that were announced."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from foureyes.engine.wording import phrase
from foureyes.referee.events import Event, ended, event
from foureyes.referee.history import History, Time
from foureyes.referee.journal import Entry, Stored, rebuilt
from foureyes.referee.naming import Naming
from foureyes.referee.played import Played
from foureyes.referee.protocol import Action, Games
from foureyes.referee.record_file import DAMAGE, RecordError, read_record, salvage


def read_history(games: Games, path: Path) -> History:
    """The game in a record, as it stood at the last entry."""
    return stored_in(games, read_record(path), path).history


def read_played(games: Games, path: Path) -> Played:
    entries = read_record(path)
    history, last = stored_in(games, entries, path).history, entries[-1]
    closing = last.events if last.change.get("do") == "finish" else ()
    return Played(history, history.setup.settings.names, closing, path)


def stored_in(games: Games, entries: Sequence[Entry], path: Path | None) -> Stored:
    try:
        return rebuilt(games, entries)
    except DAMAGE as error:
        raise RecordError(f"{path} is damaged: it does not spell a game ({error})") from None


def recorded_events(
    games: Games, path: Path, on_damage: Callable[[RecordError], None] | None = None
) -> list[Event]:
    """What was announced, closed with the result as it stands if the record was cut short.

    With `on_damage`, a damaged record gives the events that it still holds, and does not raise.
    """
    found = salvage(path)
    stored, events = stored_in(games, found.entries, path), announced(found.entries)
    if found.damage:
        if on_damage is None:
            raise found.damage
        on_damage(found.damage)
        gap = event("unclear", str(found.damage), cells=[], error=str(found.damage))
        events += [replace(gap, frame=events[-1].frame if events else 0), *announced(found.beyond)]
    if (last := (found.beyond or found.entries)[-1]).change.get("do") == "finish":
        return [*events, *last.events]
    history, now = stored.history, events[-1] if events else event("", "")
    # Where calls count the game may still be in play, and ending it would give a line away.
    secret = history.setup.settings.awaits_calls
    ending = history.last if secret else history.act(Action("end"), Time(clock=stored.clock)).last
    closing = [
        *(() if found.beyond or secret else ending.events),
        ended(history.setup.game.grid, ending.referee.board, ending.referee.winner),
    ]
    settings = history.setup.settings
    naming = Naming(settings.names, stored.evening.seats(settings.players or 0))
    *ruling, last_word = (
        naming.event(replace(e, frame=now.frame, seconds=now.seconds)) for e in closing
    )
    return [*events, *ruling, _past_damage(last_word, events) if found.beyond else last_word]


def announced(entries: Sequence[Entry]) -> list[Event]:
    """The events of a record, without the endings of sittings that were later resumed."""
    return [said for e in entries if e.change.get("do") != "finish" for said in e.events]


def _past_damage(last_word: Event, events: Sequence[Event]) -> Event:
    """The board is the last that is known whole, and the winner the one who was announced."""
    results = [said for said in events if said.name in ("won", "drawn", "taken_back", "reopened")]
    winner = results[-1].fields.get("player") if results and results[-1].name == "won" else None
    message = phrase("The record ends. Its board is the last before the damage.")
    return replace(last_word, message=message, fields={**last_word.fields, "winner": winner})

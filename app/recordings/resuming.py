"""Brings a table back to where a stored game stands: to play on, or to put it right."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from foureyes.games.registry import GAMES
from foureyes.recordings.log import DAMAGE, Entry, Log, changed
from foureyes.recordings.observations import unpacked
from foureyes.referee.game import Game
from foureyes.referee.inputs import Begin, Finish, Input, See
from foureyes.referee.table import Table


def applied_again(log: Log) -> Table | None:
    """A table that has had the log's inputs, and so has all of its doubts. It has not ended.

    None if they do not lead to the stored game, as when another version has written them.
    """
    entries, table = [*standing_entries(log)], Table(GAMES)
    starts = [n for n, entry in enumerate(entries) if isinstance(entry.input, Begin)]
    if entries and isinstance(entries[-1].input, Finish) and entries[-1].input.end == "stopped":
        entries.pop()
    with suppress(*DAMAGE):
        for given in [*map(input_of, entries[starts[-1] :])]:
            table.apply(given)
        if table.game == _before_its_end(log):
            return table
    return None


def checkpoint(log: Log) -> Begin:
    """Sets a table up at the accepted game, with no need of the views that it came from."""
    assert log.game
    last = max(log.entries, key=lambda entry: (entry.view, entry.clock))
    clock = max(entry.clock for entry in log.entries)
    return Begin(log.arrangement, clock=clock, view=last.view, game=log.game)


def after(log: Log) -> Begin:
    """Sets a table up for the game that follows an ended one."""
    assert log.game
    before = log.arrangement
    return Begin(structs.replace(before, evening=before.evening.after(log.game), chosen=False))


def standing_entries(log: Log) -> Iterator[Entry]:
    """Those that an input has made. An ending comes last, or is left out if the game went on."""
    ending = None
    for entry in log.entries:
        if entry.photo or (entry.table and not (entry.input or entry.game)):
            continue
        if entry.game and entry.game.end:
            ending = entry
        else:
            ending = None if entry.game and entry.game.end is None else ending
            yield entry
    yield from [ending] if ending else ()


def input_of(entry: Entry) -> Input:
    """With what it saw. Raises `ValueError` if that was not kept."""
    if (given := entry.input) is None:
        raise ValueError("its input was not kept")
    if entry.observation and isinstance(given, See | Begin):
        return structs.replace(given, seen=unpacked(entry.observation))
    return given


def _before_its_end(log: Log) -> Game | None:
    game = before = None
    for entry in log.entries:
        game = changed(game, entry.game) if entry.game else game
        if game and before and game.end:
            # Only the names can change in a game that stays ended.
            before = structs.replace(before, settings=game.settings)
        else:
            before = game
    return before

"""A recording's inputs in order, each with its photo."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from foureyes.recordings import migrations
from foureyes.recordings.log import Entry, Log
from foureyes.recordings.migrations import Step
from foureyes.recordings.reading import logs_in, read_record
from foureyes.recordings.resuming import input_of, standing_entries
from foureyes.referee.inputs import Begin, Input, Resume, See, Tick, Undo


def steps_in(folder: Path) -> list[Step]:
    """Times are seconds of play. Raises `InputError`, or one of `DAMAGE`."""
    paths = [path for path in logs_in(folder) if migrations.holds_inputs(path)]
    logs = [read_record(path).whole().log for path in paths]
    first = min((photo.name for log in logs for photo in log.photos.values()), default=None)
    steps = migrations.steps_before(folder, first)
    for number, log in enumerate(logs):
        steps += _steps(log, folder, first=not number)
    return steps


def _steps(log: Log, folder: Path, *, first: bool) -> Iterator[Step]:
    """In any but the `first` game, the input that ended the game before may have begun it."""
    # A library's photos can be deleted at any time, and a recording's must be there.
    optional = (folder / "report.json").exists()
    shown = {e.view: e for e in log.entries if e.photo}
    shown = {n: e for n, e in shown.items() if not optional or (folder / _name(e)).exists()}
    aims, begun = [entry for entry in log.entries if entry.aim], False
    resumed = any(isinstance(entry.input, Resume) for entry in log.entries)
    pieces = _pieces_before(log)
    for entry in standing_entries(log):
        if entry.input is None:
            if not (begun and entry.view in shown):
                continue
            given: Input = See(photo=True, seconds=entry.clock)
        else:
            given = input_of(entry)
        if isinstance(given, See | Tick | Begin) and given.seconds is not None:
            given = structs.replace(given, seconds=entry.clock)
        saw = isinstance(given, See | Begin) and (entry.observation or entry.input is None)
        picture, aim = shown.pop(entry.view, None) if saw else None, None
        while picture and aims and aims[0].view <= entry.view:
            aim = aims.pop(0).aim
        goes_on, begun = begun, True
        if isinstance(given, Begin) and given.follows and not (first or goes_on):
            if not (given.game and resumed):
                continue
            # The run that resumed it went on from here, without the doubts of the game before.
            picture, goes_on = None, True
        count = pieces[entry.line] if isinstance(given, Undo) else None
        yield Step(given, _name(picture) if picture else None, aim, pieces=count, goes_on=goes_on)


def _name(entry: Entry) -> str:
    assert entry.photo
    return entry.photo.name


def _pieces_before(log: Log) -> dict[int, int]:
    """By line."""
    again, counts = Log(), {}
    for entry in log.entries:
        if (game := again.game) and isinstance(entry.input, Undo):
            counts[entry.line] = sum(map(bool, game.contents(game.board)))
        again.add(entry)
    return counts

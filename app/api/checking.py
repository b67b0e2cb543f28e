"""Whether photos or a video are still refereed as they were recorded, or as a person wrote."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from foureyes.api import comparing
from foureyes.api.replaying import Replay
from foureyes.engine.errors import InputError
from foureyes.engine.wording import counted
from foureyes.recordings import expected, migrations
from foureyes.recordings.reading import is_recording
from foureyes.recordings.steps import steps_in
from foureyes.recordings.stored import read_written
from foureyes.recordings.unpacking import is_report, unpacked
from foureyes.referee.game import Game
from foureyes.referee.inputs import Correct

WRITTEN = "expected.txt"


@dataclass(frozen=True)
class Check:
    events: list[dict[str, Any]]
    games: list[Game]
    difference: list[str] = field(default_factory=list)
    """Lines to show. None at all if the replay is as expected."""


def unaided(run: Replay) -> Check:
    """The players' corrections are withheld: a game that needed them is one that we got wrong."""
    run = replace(run, corrections=False)
    events = list(run)
    if run.errors:
        raise run.errors[0]
    return Check([said.to_json() for said in events], [said.game for said in events if said.game])


def check(run: Replay) -> Check:
    """Against a written game if there is one, and otherwise against the recorded events."""
    if not run.path.exists():
        raise InputError(f"{run.path}: no such file or directory")
    with unpacked(run.path) if is_report(run.path) else nullcontext(run.path) as source:
        inside, written = replace(run, path=source), _written_for(source)
        checked = _against_written(inside, written) if written else _against_events(inside)
        steps = steps_in(source) if is_recording(source) else []
    if not (lines := checked.difference):
        return checked
    if taps := sum(isinstance(step.input, Correct) for step in steps):
        lines += ["", f"The players made {counted(taps, 'correction')}, which a check withholds."]
    how = f"{written.name} says" if written else "it was recorded"
    return replace(checked, difference=[f"{run.path} is not refereed as {how}.", *lines])


def _written_for(source: Path) -> Path | None:
    if source.is_dir():
        return source / WRITTEN if (source / WRITTEN).is_file() else None
    own = source.with_suffix(f".{WRITTEN}")
    if found := next(filter(Path.is_file, (own, source.with_name(WRITTEN))), None):
        return found
    raise InputError(f"write the game in {own} or {WRITTEN}, to have something to check against")


def _against_written(run: Replay, path: Path) -> Check:
    """Its headings are the settings of the replay, unless that has recorded ones."""
    given = run.choice.settings(run.settings)
    if not (recorded := is_recording(run.path)):
        run = replace(run, settings=replace(read_written(path, given)[0].game.settings, names=()))
    checked = unaided(run)
    games = checked.games
    wanted = read_written(path, games[0].settings if recorded and games else given)
    if lines := comparing.count_difference(len(wanted), games):
        return replace(checked, difference=lines)
    for number, (ours, theirs) in enumerate(zip(wanted, games, strict=True), 1):
        if found := comparing.game_difference(ours.game, theirs):
            lines += ["", *[f"Game {number}:"] * (len(games) > 1), *found]
    return replace(checked, difference=lines)


def _against_events(run: Replay) -> Check:
    if not (run.path / expected.EXPECTED).is_file():
        raise InputError(
            f"there is no {expected.EXPECTED} or {WRITTEN} to check against: "
            f"write the game in {run.path / WRITTEN}, or record it with `watch --record`"
        )
    wanted = migrations.comparable(run.path, expected.read_expected(run.path))
    checked = unaided(run)
    told = migrations.comparable(run.path, expected.facts(checked.events))
    lines = expected.difference(wanted, told)
    return replace(checked, difference=lines and [*lines, *_last_boards(wanted, checked.games)])


def _last_boards(wanted: Sequence[expected.Fact], games: Sequence[Game]) -> list[str]:
    """Side by side, if they differ."""
    boards = [fact.get("board") for fact in wanted if fact["event"] == "ended"]
    for board, game in zip(boards, games, strict=False):
        with suppress(ValueError):  # It is no board of that game, which the events have shown.
            if lines := comparing.board_difference(game.contents(str(board)), game):
                return ["", *lines]
    return []

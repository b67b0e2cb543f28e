"""Whether a recording is still refereed as it was recorded."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from foureyes.api.replaying import Replay
from foureyes.engine.errors import InputError
from foureyes.engine.wording import counted
from foureyes.recordings import expected, migrations
from foureyes.recordings.reading import is_recording
from foureyes.recordings.steps import steps_in
from foureyes.recordings.unpacking import is_report, unpacked
from foureyes.referee.inputs import Correct


@dataclass(frozen=True)
class Check:
    events: list[dict[str, Any]]
    difference: list[str]
    """Lines to show. None at all if the replay agrees with the recording."""


def check(run: Replay) -> Check:
    """The players' corrections are withheld: a game that needed them is one that we got wrong."""
    if not run.path.exists():
        raise InputError(f"{run.path}: no such file or directory")
    with unpacked(run.path) if is_report(run.path) else nullcontext(run.path) as folder:
        wanted = migrations.comparable(folder, expected.read_expected(folder))
        unaided = replace(run, path=folder, corrections=False)
        events = [said.to_json() for said in unaided]
        told = migrations.comparable(folder, expected.facts(events))
        steps = steps_in(folder) if is_recording(folder) else []
    if unaided.errors:
        raise unaided.errors[0]
    lines = expected.difference(wanted, told)
    if lines and (taps := sum(isinstance(step.input, Correct) for step in steps)):
        lines += ["", f"The players made {counted(taps, 'correction')}, which a check withholds."]
    return Check(events, lines and [f"{run.path} is not refereed as it was recorded.", *lines])

"""The facts of a game, which a replay must tell again: moves, faults, calls and results."""

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.recordings.script import Line, read_json_lines

EXPECTED = "expected.jsonl"

# These tell how the referee came to know a game, and not what happened in it.
_NO_FACT = frozenset(
    (
        "corrected",
        "handed",
        "question",
        "reopened",
        "reordered",
        "resumed",
        "unclear",
        "hint",
        "seated",
    )
)
_FAULTS = frozenset(("illegal", "restored"))
_FIELDS = (
    *("event", "game", "round", "player", "piece", "from", "cell", "column", "columns", "kind"),
    *("cells", "shared", "how", "points", "scores", "board", "winner"),
)


def facts(events: Iterable[Mapping[str, Any]]) -> list[Line]:
    """Without wording, times or doubts."""
    return [
        {field: said[field] for field in _FIELDS if field in said}
        for said in events
        if said["event"] not in _NO_FACT or said.get("kind") == "false_call"
    ]


def read_expected(folder: Path) -> list[Line]:
    if not (path := folder / EXPECTED).is_file():
        raise InputError(f"there is no {EXPECTED} to check against: `watch --record` writes one")
    return facts(read_json_lines(path, "event"))


def as_in_version_1(story: Sequence[Line]) -> list[Line]:
    """Such a recording has no missed call for a line that still stood when its game was ended."""
    kept: list[Line] = []
    for fact in story:
        while fact["event"] == "ended" and kept and kept[-1]["event"] == "missed_call":
            kept.pop()
        kept.append(fact)
    return kept


def before_resuming(story: Sequence[Line]) -> list[Line]:
    """What a resumed game's own history does not tell again: earlier games, and its faults."""
    start = max((n for n, fact in enumerate(story) if fact["event"] == "started"), default=0)
    return [fact for n, fact in enumerate(story) if n < start or fact["event"] in _FAULTS]


def difference(expected: Sequence[Line], told: Sequence[Line]) -> list[str]:
    """A unified diff, which is empty if they agree. Only the fields in `expected` count."""
    wanted: dict[str, set[str]] = {}
    for fact in expected:
        wanted[fact["event"]] = wanted.get(fact["event"], set(fact)) & set(fact)

    def in_words(story: Sequence[Line]) -> list[str]:
        # Video may flag a fault before the move that came with it, and a photo after.
        ordered = sorted(story, key=lambda fact: fact["event"] in _FAULTS)
        return [_in_words(fact, wanted.get(fact["event"], set(fact))) for fact in ordered]

    lines = difflib.unified_diff(in_words(expected), in_words(told), n=2, lineterm="")
    body = ["  ..." if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines][3:]
    return ["- as recorded", "+ as refereed now", "", *body] if body else []


def _in_words(fact: Line, fields: set[str]) -> str:
    values = (
        f"{field} {value if isinstance(value, str) else json.dumps(value).replace(chr(34), '')}"
        for field, value in fact.items()
        if field in fields - {"event"}
    )
    return f"{fact['event']}: {', '.join(values)}".removesuffix(": ")

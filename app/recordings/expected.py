"""The facts of a game, which a replay must tell again: moves, faults, calls and results."""

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.recordings.reading import json_object
from foureyes.referee import story
from foureyes.referee.events import Fields
from foureyes.referee.game import Game
from foureyes.text_files import read_lines

EXPECTED = "expected.jsonl"

Fact = dict[str, Any]

# These tell how the referee came to know a game, and not what happened in it.
_NO_FACT = frozenset(
    (
        *("corrected", "handed", "question", "reopened", "reordered", "resumed", "unclear"),
        *("hint", "seated"),
    )
)
_FAULTS = frozenset(("illegal", "restored"))
_FIELDS = (
    *("event", "game", "round", "player", "piece", "from", "cell", "column", "columns", "kind"),
    *("cells", "shared", "how", "points", "scores", "board", "winner"),
)
_KEYS = frozenset({"event", "frame", "seconds", "message", *Fields.__annotations__})


def facts(events: Iterable[Mapping[str, Any]]) -> list[Fact]:
    """Without wording, times or doubts."""
    return [
        {field: said[field] for field in _FIELDS if field in said}
        for said in events
        if said["event"] not in _NO_FACT or said.get("kind") == "false_call"
    ]


def facts_of(games: Iterable[Game]) -> list[Fact]:
    return facts(said.to_json() for game in games for said in story.told(game))


def json_lines(lines: Iterable[Fact]) -> bytes:
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def read_expected(folder: Path) -> list[Fact]:
    path, lines = folder / EXPECTED, []
    for number, text in read_lines(path):
        if not (line := json_object(text)) or not isinstance(line.get("event"), str):
            raise InputError(f'{path}, line {number}: write a JSON object with an "event"')
        if unknown := [key for key in line if key not in _KEYS]:
            close = difflib.get_close_matches(unknown[0], _KEYS, 1)
            hint = f" Do you mean {close[0]!r}?" if close else ""
            raise InputError(f"{path}, line {number}: no event has the key {unknown[0]!r}.{hint}")
        lines.append(line)
    return facts(lines)


def difference(expected: Sequence[Fact], told: Sequence[Fact]) -> list[str]:
    """A unified diff, which is empty if they agree. Each expected line counts on its own fields."""
    expected, told = _in_order(expected), _in_order(told)
    shown = [_in_words(fact, fact) for fact in told]
    # Lines are paired by their kind of event, and then compared.
    ours, theirs = ([fact["event"] for fact in each] for each in (expected, told))
    for start, other, size in difflib.SequenceMatcher(
        None, ours, theirs, False
    ).get_matching_blocks():
        for n in range(size):
            shown[other + n] = _in_words(told[other + n], expected[start + n])
    wanted = [_in_words(fact, fact) for fact in expected]
    lines = difflib.unified_diff(wanted, shown, n=2, lineterm="")
    body = ["  ..." if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines][3:]
    return ["- as recorded", "+ as refereed now", "", *body] if body else []


def _in_order(lines: Sequence[Fact]) -> list[Fact]:
    """Without the boards that were only seen empty, and with the faults last.

    Video may flag a fault before the move that came with it, and a photo after.
    """
    kept, game = list[Fact](), list[Fact]()
    for fact in lines:
        game.append(fact)
        if fact["event"] == "ended":
            empty = not str(fact.get("board", "?") or "").strip("./ ")
            played = any(each["event"] in ("taken_back", "won", "placed") for each in game)
            kept, game = kept + game * (played or not empty), []
    return sorted(kept + game if kept else lines, key=lambda fact: fact["event"] in _FAULTS)


def _in_words(fact: Fact, fields: Mapping[str, Any]) -> str:
    values = (
        f"{field} {value if isinstance(value, str) else json.dumps(value).replace(chr(34), '')}"
        for field, value in fact.items()
        if field in fields and field != "event"
    )
    return f"{fact['event']}: {', '.join(values)}".removesuffix(": ")

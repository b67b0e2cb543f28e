"""Answer a file of positions, one JSON object a line."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed
from foureyes.games.advice import Question
from foureyes.games.registry import GAMES
from foureyes.text_files import read_lines

_EXAMPLE = '{"board": "..../.3../..f./....", "hand": "c"}'
_KEYS = ("board", "hand", "game", "rules", "id")
# A comment, or the fence round a block that was copied from a chat.
_NO_POSITION = re.compile(r"//|```")
_TRAILING_COMMA = re.compile(r",(?= ?}?,?$)")


def answers(
    path: Path, game: str, defaults: Question, seconds: float | None
) -> Iterator[dict[str, object]]:
    """One for each line, in order. A line that cannot be used gets an `error` and its number."""
    lines = _lines(path)
    if not lines:
        raise InputError(f"{path} holds no positions: write one a line, as {_EXAMPLE}")
    for number, line in lines:
        label = {}
        try:
            fields = _fields(line)
            label = {"id": fields["id"]} if "id" in fields else {}
            yield label | _answer(fields, game, defaults, seconds)
        except InputError as error:
            yield label | {"error": str(error), "line": number}


def _lines(path: Path) -> list[tuple[int, str]]:
    """A file that is one JSON array gives its items, numbered as if each had a line."""
    lines = [(number, line) for number, line in read_lines(path) if not _NO_POSITION.match(line)]
    if lines and lines[0][1].startswith("["):
        with suppress(ValueError, RecursionError):
            items = json.loads("".join(line for _, line in lines))
            return list(enumerate(map(json.dumps, items), 1))
    return lines


def _answer(
    fields: dict[str, Any], game: str, defaults: Question, seconds: float | None
) -> dict[str, object]:
    game = GAMES.named(_text(fields, "game") or game).grid.game
    adviser = GAMES.adviser(game)
    known = (*_KEYS, *adviser.details)
    if unknown := [key for key in fields if key not in known]:
        raise InputError(f'unknown key "{unknown[0]}": a line may have {listed(known)}')
    board = _text(fields, "board", joint="/")
    if board is None:
        raise InputError(f'there is no "board": write each line as {_EXAMPLE}')
    hand, rules = _text(fields, "hand"), _text(fields, "rules")
    position = adviser.position(
        replace(
            defaults,
            board=board,
            hand=hand or defaults.hand,
            rules=rules or defaults.rules,
            details={**defaults.details, **fields},
        )
    )
    _prepare(game)
    started = time.perf_counter()
    advice = adviser.advise(position, seconds)
    return advice.as_json() | {"seconds": round(time.perf_counter() - started, 6)}


@cache
def _prepare(game: str) -> None:
    """Loading the search is no part of any one answer's time."""
    GAMES.adviser(game).prepare()


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(_TRAILING_COMMA.sub("", line))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError(f"this is not a JSON object: write each line as {_EXAMPLE}")
    return {key.strip().lower(): value for key, value in fields.items()}


def _text(fields: dict[str, Any], key: str, joint: str = " ") -> str | None:
    """Scripts also give a list of rows or of tiles, and a digit as a number."""
    value = fields.get(key)
    if value is None:
        return None
    parts = value if isinstance(value, list) else [value]
    if not all(type(part) in (str, int) for part in parts):
        raise InputError(f'"{key}" must be text')
    return joint.join(map(str, parts)).strip() or None

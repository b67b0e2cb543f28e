"""A recording's script: what the referee was shown and told, one JSON object a line."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.referee.protocol import Settings
from foureyes.text_files import read_text

SCRIPT = "recording.jsonl"
FORMAT = "foureyes-recording"
VERSION = 2

Line = dict[str, Any]


def is_recording(path: Path) -> bool:
    """A folder of photos with no script is none, though `--record` used to write such folders."""
    return (path / SCRIPT).is_file()


def read_script(folder: Path) -> list[Line]:
    path = folder / SCRIPT
    lines = read_json_lines(path, "do")
    if not lines or lines[0].get("format") != FORMAT or lines[0]["do"] != "open":
        raise InputError(f"{path} is not a foureyes recording")
    if any(line.get("version", VERSION) not in range(1, VERSION + 1) for line in lines):
        raise InputError(f"{path} was written by a newer foureyes: please upgrade")
    return lines


def read_json_lines(path: Path, key: str) -> list[Line]:
    """Each has the text `key`. A last line that a kill has cut off is left out, but in a story."""
    texts, lines = read_text(path).split("\n"), []
    for number, text in enumerate(texts, 1):
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            if not text.strip() or (number == len(texts) and key in ("do", "photo")):
                continue
            line = None
        if not isinstance(line, dict) or not isinstance(line.get(key), str):
            raise InputError(f"{path} is damaged at line {number}")
        lines.append(line)
    return lines


def settings_json(settings: Settings) -> Line:
    return asdict(settings)


def settings_from(fields: Line) -> Settings:
    return replace(Settings(**fields), names=tuple(fields.get("names", ())))


def file_in(folder: Path, name: str) -> Path:
    """A script may come from a stranger, so it can name no file outside its folder."""
    if Path(name).name != name:
        raise ValueError(f"{name!r} is not in the recording")
    return folder / name

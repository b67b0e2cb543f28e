"""Older formats become logs here. No other module knows of them.

Records 1 to 3 hold actions, which are played through today's rules. Recordings 1 and 2 hold a
script of photos and of what the players did. An album says which photo shows each position.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from foureyes.engine import wording
from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.games.registry import GAMES
from foureyes.recordings.log import (
    DAMAGE,
    FORMAT,
    VERSION,
    Aim,
    Entry,
    Log,
    RecordError,
    change_between,
    checked,
)
from foureyes.recordings.reading import Line, Record, contents, json_object, lines_of
from foureyes.referee import inputs
from foureyes.referee.account import acts_of, before_clearing, game_of, with_occurrence
from foureyes.referee.evening import SEATS, Evening, person
from foureyes.referee.events import RESULTS, Event
from foureyes.referee.game import Game, Meaning, Photo, contents_of
from foureyes.referee.inputs import Arrangement, Begin, Input
from foureyes.referee.protocol import Action, Settings
from foureyes.referee.tracking.history import SET, START, History, Occurrence, Setup, Time, settled

RECORDING, LAST_RECORDING = "foureyes-recording", 2
SCRIPT, ALBUM = "recording.jsonl", "album.jsonl"

Fields = dict[str, Any]


def record_from(lines: Sequence[Line], path: Path, photos: Path | None) -> Record:
    """A record of version 1, 2 or 3. Raises one of `DAMAGE` if it spells no game."""
    read = [(number, _with_events(text)) for number, text in lines]
    gap = next((n for n, (_, line) in enumerate(read) if line is None), len(read))
    whole = [line for _, line in read[:gap] if line]
    game, arrangement = _game_in(whole)
    arrangement = structs.replace(arrangement, evening=replace(arrangement.evening, key=path.stem))
    album = _album(photos, game) if photos else {}
    started, log = _started(path), Log()
    said = [e for line in whole if line["do"] != "finish" for e in line["events"]]
    open_game = structs.replace(game, end=None)
    log.add(
        Entry(
            format=FORMAT,
            version=VERSION,
            key=path.stem,
            started=started,
            line=1,
            played=started.timestamp(),
            events=tuple(said),
            game=change_between(None, open_game),
            table=arrangement,
        )
    )
    for view, photo in album.items():
        log.add(Entry(line=len(log.entries) + 1, view=view, photo=photo))
    closing = tuple(whole[-1]["events"]) if game.end else ()
    clock, view = float(whole[-1]["clock"]), len(game.acts)
    ending = change_between(open_game, game)
    log.add(Entry(line=len(log.entries) + 1, events=closing, game=ending, clock=clock, view=view))
    if gap == len(read):
        return Record(log, checked(game))
    beyond = [said for _, line in read[gap:] if line for said in line["events"]]
    return Record(
        log, checked(game), RecordError(f"{path} is damaged at line {read[gap][0]}"), beyond
    )


def _with_events(text: str) -> Fields | None:
    with suppress(*DAMAGE):
        line = json_object(text) or {}
        return line | {"events": [*map(_event, line["events"])], "do": str(line["do"])}
    return None


def _event(line: Fields) -> Event:
    """Before version 3 a sentence is English alone."""
    fields = dict(line)
    name, text, frame = str(fields.pop("event")), str(fields.pop("message")), fields.pop("frame")
    seconds, made = fields.pop("seconds", None), fields.pop("phrase", None)
    message = _text(made) if made else wording.phrase(text)
    return Event(name, message, fields, int(frame), None if seconds is None else float(seconds))


def _text(made: Any) -> Any:
    """Version 3 has a sentence's template under the key "". Some stand for other parts."""
    if not isinstance(made, dict):
        return made
    values = {key: _text(value) for key, value in made.items() if key}
    match made[""]:
        case "Player {number}" | "{name}":
            return wording.Player(values["number"], values.get("name", ""))
        case "{plain}":
            return wording.place(values["form"], values["names"], values["plain"])
        case "{words} ({names})":
            return wording.Place("at", tuple(values["names"]), values["words"], real=True)
        case "{parts}":
            return wording.joined(map(_text, values["parts"]), values["separator"])
        case "{sentence}":
            return wording.capitalised(values["sentence"])
    context, _, forms = made[""].rpartition("\x04")
    one, _, several = forms.partition("\0")
    return wording.Message(one, values, several, context)


def _started(path: Path) -> datetime:
    with suppress(ValueError):
        return datetime.strptime(path.stem[:17], "%Y-%m-%d-%H%M%S")
    return datetime.fromtimestamp(int(path.stat().st_mtime))


def _game_in(lines: Sequence[Fields]) -> tuple[Game, Arrangement]:
    first, occurrences, latest = lines[0], list[Fields](), dict[str, Any]()
    for line in lines:
        latest |= {key: line[key] for key in ("names", "evening", "hosting") if key in line}
        match line["do"]:
            case "revise":
                occurrences[line["keep"] :] = line["lines"]
            case "rename":
                latest["next"] = line.get("next")
            case "vouch":
                latest["vouched"] = {str(c): bool(held) for c, held in line["cells"].items()}
            case "start" | "play" | "follow" | "back" | "correct":
                occurrences.append(line)
    grid = replace(GAMES.grid(first["game"]), rows=first["rows"], columns=first["columns"])
    rules = GAMES.on(grid)
    settings = settled(rules, _settings(first | {"names": latest["names"]}))
    history = History(Setup(rules, settings, GAMES.referee(grid.game)), (EMPTY,))
    said = [each for line in lines for each in line["events"]]
    for line in _in_todays_actions(occurrences):
        history = _redone(history, line, _time_of(line, len(history.plies), said), first["version"])
    closing = lines[-1]["events"] if lines[-1]["do"] == "finish" else []
    game, players = _with_ending(history, said, closing), settings.players or 0
    evening = _evening(latest.get("evening", {}), (), {})
    people = evening.by_seat(settings.names, players)
    kept = dict(latest.get("hosting", {}))
    evening = _evening(latest.get("evening", {}), people, kept.pop("computer", {}))
    seats, vouched = evening.seats(players), latest.get("vouched", {})
    computer = seats.index(evening.computer) + 1 if evening.computer else None
    upcoming = replace(settings, names=tuple(map(str, latest.get("next") or people)))
    chosen = any(line["do"] == "arranged" for line in lines)
    game = structs.replace(game, seats=seats, computer=computer, vouched=vouched)
    return game, Arrangement(upcoming, evening, kept, chosen)


def _settings(fields: Mapping[str, Any]) -> Settings:
    return msgspec.convert(fields, Settings)


def _evening(fields: Mapping[str, Any], names: Sequence[str], computer: Fields) -> Evening:
    """Wins were kept by seat."""
    seat = computer.get("seat") or (None if fields.get("alternates", True) else 2)
    people = (
        person(n, name, computer=n == seat) for n, name in enumerate((*names, *[""] * SEATS), 1)
    )
    wins = {who: count for who, count in zip(people, fields.get("wins", ()), strict=False) if count}
    strength = computer.get("strength", "medium")
    return msgspec.convert(
        {**fields, "wins": wins, "computer": seat, "strength": strength}, Evening
    )


def _in_todays_actions(occurrences: Sequence[Fields]) -> list[Fields]:
    """In version 1, an UNO Quatro tile could be named anew when its swap or push was seen."""
    lines: list[Fields] = []
    for line in map(dict, occurrences):
        action = line.get("action")
        if action == "push_down" or (action == "swap" and line["piece"]):
            drop = next(each for each in reversed(lines) if each.get("action") == "drop")
            drop["piece"], line["piece"] = line["piece"] or drop["piece"], None
            drop["action"] = "drop" if action == "swap" else "push"
        if action not in ("push_down", "stays"):
            lines.append(line | {"action": "drop"} if action == "rest" else line)
    return lines


def _time_of(line: Fields, index: int, said: Sequence[Event]) -> Time:
    """A move was announced with its frame, and perhaps on a later line than its own."""
    cells = line.get("cells") or ()
    own = (e for e in (*line.get("events", ()), *said) if e.fields.get("cell") in cells)
    first = next(own, None) or next(iter(line.get("events", ())), None)
    frame, seconds = (first.frame, first.seconds) if first else (0, None)
    return Time(frame, seconds, float(line["clock"]), index + 1)


def _redone(history: History, line: Fields, time: Time, version: int) -> History:
    grid = history.setup.game.grid
    if line["do"] == "start":
        empty = replace(history, plies=())
        return with_occurrence(
            empty, Occurrence(Action(START), time, ()), contents_of(grid, line["board"])
        )
    if line["do"] in ("play", "follow"):
        return _played(history, line, time)
    board = contents_of(grid, line["board"])
    if line["do"] == "back":
        counts = [
            n for n, ply in enumerate(history.ancestors()) if n and ply.referee.board == board
        ]
        count = line["count"] if line["count"] in counts or not counts else counts[0]
        history = history.back(count, time)
    if version == 1 and [*map(bool, board)] == [*map(bool, history.layout)]:
        # A corrected piece had been what it now is all along.
        names = dict(zip(history.layout, board, strict=True))
        with suppress(InputError):
            return history.renamed(tuple(names.get(n, was) for n, was in enumerate(history.names)))
    return history if board == history.referee.board else _set(history, board, time)


def _played(history: History, line: Fields, time: Time) -> History:
    """The boards were not written, so the rules can refuse a move that followed a correction."""
    grid, name = history.setup.game.grid, line["action"]
    cells = tuple(map(grid.parse_cell, line["cells"]))
    piece = None if line["piece"] is None else grid.contents.index(line["piece"])
    board, action = list(history.referee.board), Action(name, line["player"], cells, piece)
    if name == "fall":
        column = slice(cells[0] % grid.columns, None, grid.columns)
        board[column] = sorted(board[column], key=bool)
        return _set(history, tuple(board), time)
    occurrence = Occurrence(
        action, time, (), follows=line["do"] == "follow", credited=line.get("credited")
    )
    for credited in (occurrence.credited, *range(1, (history.setup.settings.players or 0) + 1)):
        with suppress(InputError):
            done = with_occurrence(history, replace(occurrence, credited=credited))
            if name != "place" or done.referee.board[cells[0]] == piece:
                return done
    if piece is None and not occurrence.follows:
        raise InputError(f"{name} cannot be done there")
    for cell in cells[:-1] if piece else ():
        board[cell] = EMPTY
    if piece:
        board[cells[-1]] = piece
    return _set(history, tuple(board), time) if piece else history


def _set(history: History, board: Board, time: Time) -> History:
    return with_occurrence(history, Occurrence(Action(SET), time, (), follows=True), board)


def _with_ending(history: History, said: Sequence[Event], closing: Sequence[Event]) -> Game:
    """Doubts, and a result that was held back until the end, were kept only in the events."""
    last = {e.fields["cell"]: e.fields for e in said if "cell" in e.fields}
    guessed, count = bool(closing and closing[-1].fields.get("guessed")), len(history.plies)
    if closing:
        history = before_clearing(history)
        count = len(history.plies)
        time = replace(
            history.last.occurrence.time, frame=closing[-1].frame, seconds=closing[-1].seconds
        )
        if len(closing) > 1 or closing[-1].fields["winner"]:
            history = history.settled(time)
            count = len(history.plies)
            history = history if history.referee.over else history.act(Action("end"), time)
    doubted = guessed or any(e.fields.get("guessed") for e in closing if e.name in RESULTS)
    acts = acts_of(history)
    for index, act in enumerate(acts):
        fields = last.get(act.cell, {}) if act.number else {}
        is_result = doubted and any(each.name in RESULTS for each in act.events)
        acts[index] = structs.replace(
            act,
            guessed=is_result or bool(fields.get("guessed")),
            unsure=bool(fields.get("unsure")) and fields.get("piece") == act.piece,
            closing=index >= count,
        )
    frames = [act.frame for act in acts]
    faults = tuple(
        replace(each, view=sum(frame <= each.frame for frame in frames))
        for each in said
        if each.name in ("illegal", "restored")
    )
    game = structs.replace(game_of(history, acts), guessed=guessed, faults=faults)
    if not closing:
        return game
    winner, ended_at = closing[-1].fields["winner"], (closing[-1].frame, closing[-1].seconds, count)
    result = "won" if winner else game.result if game.winner is None else "unfinished"
    return structs.replace(game, winner=winner, result=result, end="stopped", ended_at=ended_at)


def _album(folder: Path, game: Game) -> dict[int, Photo]:
    """By the view of the act that each shows. A game can be gone over without its photos."""
    photos, grid = list[tuple[list[bool], Photo]](), game.grid
    with suppress(*DAMAGE):
        for _, text in lines_of(contents(folder / ALBUM)):
            line = json_object(text) or {}
            centres = np.reshape(line["outlines"], (grid.size, 4, 2)).astype(float).mean(axis=1)
            corners = centres[[0, grid.columns - 1, -1, -grid.columns]].round(1).tolist()
            photo = msgspec.convert(line | {"name": line["photo"], "corners": corners}, Photo)
            photos.append(([mark != grid.contents[EMPTY] for mark in line["cells"]], photo))
    shown: dict[int, Photo] = {}
    for act in game.standing:
        filled = [*map(bool, game.contents(act.board))]
        if alike := [photo for cells, photo in photos if cells == filled]:
            shown[act.view] = alike[-1]
    return shown


@dataclass(frozen=True)
class Step:
    """One input of a recording, to be applied again."""

    input: Input
    photo: str | None = None
    aim: Aim | None = None
    cues: Fields | None = None
    """In an older recording: what video showed, which no photo can."""
    pieces: int | None = None
    """How many must be on the board, if an undo is to take back what it took back then."""
    goes_on: bool = False
    """It is not the first of its game."""


def version_of(path: Path) -> Any:
    """Of a record or a script. None if it has none."""
    lines = lines_of(contents(path)) if path.is_file() else []
    return (json_object(lines[0][1]) or {}).get("version") if lines else None


def holds_inputs(record: Path) -> bool:
    return version_of(record) not in range(1, VERSION)


def steps_before(folder: Path, first: str | None) -> list[Step]:
    """What a folder held before any log was added, whose `first` photo is named.

    Raises one of `DAMAGE`.
    """
    if (path := folder / SCRIPT).is_file():
        return _script(lines_of(contents(path)), path)
    names = sorted(path.name for path in folder.glob("[0-9]*.jpg") if first and path.name < first)
    photos = [Step(inputs.See(photo=True), name) for name in names]
    return [Step(Begin(Arrangement())), *photos, Step(inputs.Finish())] if photos else []


def _script(lines: Sequence[Line], path: Path) -> list[Step]:
    """A recording of version 1 or 2."""
    if not lines or (json_object(lines[0][1]) or {}).get("format") != RECORDING:
        raise InputError(f"{path} is not a foureyes recording")
    script = []
    for number, text in lines:
        if not (line := json_object(text)) or not isinstance(line.get("do"), str):
            raise InputError(f"{path} is damaged at line {number}")
        if line.get("version", 1) not in range(1, LAST_RECORDING + 1):
            raise InputError(f"{path} was written by a newer foureyes: please upgrade")
        script.append(line)
    steps, evening = list[Step](), dict[str, Any]()
    for frame, (line, following) in enumerate(zip(script, [*script[1:], {}], strict=True)):
        # A game that was resumed had not ended after all.
        if not (line.get("resumed") or (line["do"] == "finish" and following.get("resumed"))):
            steps += _steps(line, frame, evening)
        evening = line.get("evening", evening)
    return steps + [Step(inputs.Finish())] * (script[-1]["do"] != "finish")


def _steps(line: Fields, frame: int, evening: Fields) -> Iterator[Step]:
    do, seconds = line["do"], line.get("seconds")
    if do == "open":
        if unknown := set(line["settings"]) - set(Settings.__dataclass_fields__):
            raise ValueError(f"there is no setting {unknown.pop()!r}")
        settings = _settings(line["settings"])
        yield from [Step(inputs.Finish())] if frame else ()
        yield Step(
            Begin(Arrangement(settings, _evening(line.get("evening", {}), settings.names, {})))
        )
        return
    if do == "see":
        if (photo := line["photo"]) and not re.fullmatch(r"\w[\w.-]*", photo):
            raise ValueError(f"{photo!r} is not in the recording")
        aim, cues = msgspec.convert(line.get("aim"), Aim | None), line.get("cues")
        if photo or cues:
            yield Step(inputs.See(None, frame, seconds, photo=cues is None), photo, aim, cues)
        return
    if seconds is not None:
        yield Step(inputs.Tick(frame, seconds, line["moving"]))
    for given in _inputs(line, evening):
        yield Step(given, pieces=line["pieces"] if do == "undo" else None)


def _inputs(line: Fields, before: Fields) -> Iterator[Input]:
    match line["do"]:
        case "wait":
            pass
        case "act" if line["action"] == "hand":
            yield inputs.Hand(line["piece"])
        case "act" if line["action"] == "credit":
            yield inputs.Credit(line["player"], next(iter(line["cells"]), None))
        case "act":
            yield inputs.Press(line["action"], line["player"])
        case "answer":
            yield inputs.Tell(msgspec.convert(line["says"], Meaning))
        case "seat":
            evening = line["evening"]
            if evening["vouched"]:
                yield inputs.Starter(evening["starter"])
            if evening["alternates"] != before.get("alternates", True):
                yield inputs.Computer(None if evening["alternates"] else 2)
            known = {0.0: "right", 1.57: "near", 3.14: "left", -1.57: "far"}
            sides = [
                None if side is None else known.get(round(side, 2)) for side in evening["sides"]
            ]
            yield msgspec.convert({"sides": sides}, inputs.Sides)
        case "new_game":
            yield inputs.Configure(_settings(line["settings"]))
        case "undo":
            yield inputs.Undo()
        case "call" | "correct" | "accept" | "rename" | "finish":
            told = {key: value for key, value in line.items() if key not in ("seconds", "moving")}
            yield msgspec.convert(told, Input)
        case _:
            raise ValueError(f"{line['do']!r} is not something that players do")


def comparable(folder: Path, story: Sequence[Fields]) -> list[Fields]:
    """A recording of version 1 expects no missed call for a line that still stood at its end."""
    kept, lacks = list[Fields](), version_of(folder / SCRIPT) == 1
    for fact in story:
        while lacks and fact["event"] == "ended" and kept and kept[-1]["event"] == "missed_call":
            kept.pop()
        kept.append(fact)
    return kept


def report_files(record: bytes, folder: Path, game: Game) -> dict[str, bytes]:
    """An older record holds no inputs, so its report needs the script beside its photos.

    A script would be played to its end, and give away a line that is still live.
    """
    version = (json_object(lines_of(record)[0][1]) or {})["version"]
    if version == VERSION or game.keeps_secrets or not (folder / SCRIPT).is_file():
        return {}
    paths = (folder / name for name in (SCRIPT, "expected.jsonl"))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}

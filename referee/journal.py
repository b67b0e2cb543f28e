"""A history as the lines of a record, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event
from foureyes.referee.history import BACK, SET, START, Deed, History, Ply, Setup, Time, settled
from foureyes.referee.protocol import Action, Games, Settings

Change = Mapping[str, Any]
ARRANGED = "arranged"
_DEEDS = ("start", "play", "follow", "back", "correct")


@dataclass(frozen=True)
class Entry:
    """One line of a record: what changed, in plain JSON values, and what was announced."""

    change: Change
    events: tuple[Event, ...]


@dataclass
class Stored:
    """What a record holds, as of its last line."""

    history: History
    clock: float
    vouched: dict[int, bool] = field(default_factory=dict)
    """The cells that a person has spoken for, and whether each holds a piece."""
    evening: Evening = field(default_factory=Evening)
    hosting: Mapping[str, Any] = field(default_factory=dict)
    arranged: bool = False
    """People chose something for this game before its first move."""
    next_people: tuple[str, ...] | None = None
    """Names by seat that were given once this game was over."""


def changes(before: History | None, now: History, clock: float) -> list[Change]:
    """The lines that turn one history into the other. A revision is one, so no kill splits it."""
    old = before.plies if before else ()
    pairs = enumerate(zip(old, now.plies, strict=False))
    shared = min(len(old), len(now.plies))
    keep = next(
        (i for i, (a, b) in pairs if a is not b and line_of(before, a) != line_of(now, b)), shared
    )
    lines = [line_of(now, ply) for ply in now.plies[keep:]]
    if keep == len(old):
        return lines
    return [{"do": "revise", "keep": keep, "lines": lines, "clock": clock}]


def rebuilt(games: Games, entries: Sequence[Entry]) -> Stored:
    """Raises `InputError`, `LookupError`, `TypeError` or `ValueError` on damaged entries."""
    first = entries[0].change
    grid = replace(games.named(first["game"]).grid, rows=first["rows"], columns=first["columns"])
    choices = {name: first[name] for name in ("rules", "strict", "players", "options")}
    names, lines, vouched = first["names"], list[Change](), {}
    choices["family"], evening, hosting = bool(first.get("family")), Evening(), dict[str, Any]()
    next_people = None
    for change in (entry.change for entry in entries):
        evening = Evening.from_json(change["evening"]) if "evening" in change else evening
        hosting = dict(change.get("hosting", hosting))
        match change["do"]:
            case "revise":
                lines[change["keep"] :] = change["lines"]
            case "rename":
                names = change["names"]
                next_people = tuple(map(str, change["next"])) if "next" in change else None
            case "seat":
                names = change["names"]
            case "vouch":
                vouched = {
                    grid.parse_cell(cell): bool(held) for cell, held in change["cells"].items()
                }
            case do if do in _DEEDS:
                lines.append(change)
    game = games.on(grid)
    setup = Setup(
        game, settled(game, Settings(names=tuple(names), **choices)), games.referee(grid.game)
    )
    history = History(setup, (EMPTY,))
    for line in lines:
        history = redone(history, line, renames=first["version"] == 1)
    clock = float(entries[-1].change["clock"])
    return Stored(history, clock, vouched, evening, hosting, is_arranged(entries), next_people)


def is_arranged(entries: Sequence[Entry]) -> bool:
    return any(entry.change.get("do") == ARRANGED for entry in entries)


def line_of(history: History | None, ply: Ply) -> Change:
    assert history
    deed, grid = ply.deed, history.setup.game.grid
    action, board = deed.action, grid.format_board(ply.referee.board)
    line: dict[str, Any]
    if action.name == START:
        size = {"rows": grid.rows, "columns": grid.columns}
        line = {"do": "start", **asdict(history.setup.settings), **size, "board": board}
    elif action.name == BACK:
        line = {"do": "back", "count": deed.count, "board": board}
    elif action.name == SET:
        line = {"do": "correct", "board": board}
    else:
        piece = history.names[deed.piece] if deed.piece else action.piece
        made = replace(action, player=ply.mover or action.player, piece=piece)
        line = {
            **line_of_action(grid, made, deed.time.clock),
            "do": "follow" if deed.follows else "play",
            **({"credited": deed.credited} if deed.credited else {}),
        }
    return {**line, "clock": deed.time.clock}


def line_of_action(grid: Grid, action: Action, clock: float) -> Change:
    return {
        "do": "play",
        "action": action.name,
        "player": action.player,
        "cells": [grid.cell_name(cell) for cell in action.cells],
        "piece": None if action.piece is None else grid.contents[action.piece],
        "clock": clock,
    }


def redone(history: History, line: Change, *, renames: bool = False) -> History:
    """With `renames`, as in version 1, a corrected piece has been what it now is all along."""
    grid, time = history.setup.game.grid, Time(clock=float(line["clock"]))
    if line["do"] == "back":
        history = history.back(line["count"], time)
    if line["do"] in ("play", "follow"):
        cells = tuple(grid.parse_cell(cell) for cell in line["cells"])
        piece = None if line["piece"] is None else grid.contents.index(line["piece"])
        action, referee = Action(line["action"], line["player"], cells, piece), history.referee
        if credited := line.get("credited"):
            referee = referee.play(Action("turn", credited), time.clock)[0]
        deed = Deed(action, time, history.layout, follows=line["do"] == "follow", credited=credited)
        return _laid_out(history, deed, referee.play(action, time.clock)[0].board)
    board = _parse_board(grid, line["board"])
    if line["do"] == "start":
        return _laid_out(
            replace(history, plies=()), Deed(Action(START), time, grid.empty_board), board
        )
    if renames and list(map(bool, board)) == list(map(bool, history.layout)):
        names = dict(zip(history.layout, board, strict=True))
        try:
            return history.renamed(
                tuple(names.get(p, name) for p, name in enumerate(history.names))
            )
        except InputError:
            pass
    if board == history.referee.board and line["do"] == "back":
        return history
    return _laid_out(history, Deed(Action(SET), time, history.layout, follows=True), board)


def _laid_out(history: History, deed: Deed, board: Board) -> History:
    """With a deed that leaves a board, on which each piece is one that was lifted, or a new one."""
    names, layout, arrived = list(history.names), list(deed.layout), 0
    changed = [cell for cell, piece in enumerate(layout) if names[piece] != board[cell]]
    lifted = [layout[cell] for cell in changed if layout[cell]]
    for cell in changed:
        layout[cell] = next((piece for piece in lifted if names[piece] == board[cell]), 0)
        if layout[cell]:
            lifted.remove(layout[cell])
        elif board[cell]:
            layout[cell] = len(names)
            arrived = len(names) if board[cell] == deed.action.piece else arrived
            names.append(board[cell])
    return replace(history, names=tuple(names)).then(
        replace(deed, layout=tuple(layout), piece=arrived)
    )


def _parse_board(grid: Grid, text: str) -> Board:
    """The reverse of `Grid.format_board`, even for a board that the rules would refuse."""
    marks = [mark for row in text.split("/") for mark in (row.split() if grid.separator else row)]
    if len(marks) != grid.size:
        raise InputError(f"{text!r} is not a board of {grid.rows} by {grid.columns}")
    return tuple(grid.contents.index(mark) for mark in marks)

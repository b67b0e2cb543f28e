"""A whole game in a few lines that a person can read, send or type.

A deed is `ACTION:PIECE@CELLS/PLAYER~SECONDS`, less the parts that it has no need of.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from textwrap import wrap

from foureyes.engine.errors import InputError, NotationError
from foureyes.engine.grid import EMPTY
from foureyes.engine.typed import tidy
from foureyes.referee import journal
from foureyes.referee.events import Event, differing, ended, illegal
from foureyes.referee.history import SET, START, History, Ply, Setup, Time, settled
from foureyes.referee.naming import Naming
from foureyes.referee.played import Played
from foureyes.referee.protocol import Action, Games, Settings

SUFFIX = ".txt"
FORMAT, VERSION = "foureyes-game", 1
MOST_DEEDS = 2000

_HEADING = re.compile(r"(format|game|rules|mode|players|player ?[1-4]|options|board)\s*:(.*)", re.I)
_DEED = re.compile(
    r"(?:(?P<action>[a-z_]{3,})(?::|(?=[/~]|$)))?(?:(?P<piece>[^@:]+)@)?"
    r"(?P<cells>[a-z]\d+(?:-[a-z]\d+)*)?(?:/(?P<player>[1-4]))?(?:~(?P<clock>\d{1,7}(?:\.\d+)?))?"
)
# What stands beside the board decides nothing that the calls do not tell.
_UNWRITTEN = ("hand", "set_apart", "pick_up")
_WAIT, _END = "wait", "end"


def written(played: Played) -> str:
    settings, grid, start = played.settings, played.history.setup.game.grid, played.plies[0]
    headings = {
        "format": f"{FORMAT} {VERSION}",
        "game": settings.game,
        "rules": settings.rules,
        "mode": settings.mode,
        "players": settings.players != 2 and settings.players,
        **{f"player {number}": name for number, name in enumerate(played.names, 1)},
        "options": settings.options and json.dumps(settings.options),
        "board": any(start.referee.board) and grid.format_board(start.referee.board),
    }
    deeds = [deed for pair in pairwise(played.plies) for deed in _spelt(played, *pair)]
    deeds += [_END] if played.closing and not played.plies[-1].referee.over else []
    lines = [f"{key}: {value}" for key, value in headings.items() if value]
    return "\n".join(
        [*lines, "", *wrap(" ".join(deeds), 80, break_long_words=False, break_on_hyphens=False), ""]
    )


def read(
    games: Games, lines: Sequence[tuple[int, str]], given: Settings
) -> tuple[Played, list[Event]]:
    """From numbered lines: the game, and its events. `given` stands in for missing headings."""
    headings, deeds = dict[str, str](), list[tuple[int, str]]()
    for number, line in lines:
        if heading := _HEADING.fullmatch(line):
            key = heading[1].lower().replace(" ", "")
            if headings.setdefault(key, heading[2].strip()) != heading[2].strip():
                raise NotationError(f"line {number} gives a second {key}: write one game a file")
        else:
            unnumbered = re.sub(r"(?<![^\s,;])\d+[.)](?!@)", " ", line)
            words = re.sub(r" ?([@:/~]) ?", r"\1", " ".join(tidy(unnumbered, 2**16).split()))
            deeds += [(number, word) for word in re.split(r"[\s,;]+", words) if word]
    if not (deeds or headings):
        raise NotationError("it holds no game")
    if len(deeds) > MOST_DEEDS:
        raise NotationError(f"it is over the limit of {MOST_DEEDS} moves")
    history = _begun(games, headings, given)
    events = [said for ply in history.plies for said in ply.events]
    for frame, (number, deed) in enumerate(deeds, 1):
        try:
            history, said = _done(history, deed)
        except InputError as error:
            raise NotationError(f"line {number}, at {deed!r}: {error}") from None
        events += [replace(each, frame=frame) for each in said]
    referee, names = history.referee, history.setup.settings.names
    last = replace(ended(history.setup.game.grid, referee.board, referee.winner), frame=len(deeds))
    return Played(history, names, [last]), [*map(Naming(names).event, [*events, last])]


def _spelt(played: Played, before: Ply, ply: Ply) -> Iterator[str]:
    grid, deed, referee = played.history.setup.game.grid, ply.deed, before.referee
    action, seconds = deed.action, deed.time.clock - played.plies[0].deed.time.clock
    clock = f"~{seconds:.3f}".rstrip("0").rstrip(".") if referee.timed or ply.referee.timed else ""
    if action.name == SET:
        for cell in differing(referee.board, ply.referee.board):
            yield f"{SET}:{grid.contents[ply.referee.board[cell]]}@{grid.cell_name(cell)}{clock}"
    elif deed.follows and action == referee.due(deed.time.clock):
        yield from [_WAIT + clock] if deed.time.clock > before.deed.time.clock and clock else []
    elif action.name not in _UNWRITTEN and ply.referee is not referee:
        yield from [f"turn/{deed.credited}{clock}"] if deed.credited else []
        line = journal.line_of(played.history, ply)
        where = "-".join(line["cells"])
        what = f"{line['piece']}@{where}" if line["piece"] else where
        name = "" if action.name == referee.usual_move else action.name
        player = f"/{action.player}" if action.player and not where else ""
        yield ":".join(filter(None, (name, what))) + player + clock


def _begun(games: Games, headings: dict[str, str], given: Settings) -> History:
    stated = headings.get("format", f"{FORMAT} {VERSION}").lower().split()
    if stated != [FORMAT, str(VERSION)]:
        newer = stated[:1] == [FORMAT]
        raise NotationError("a newer foureyes wrote it" if newer else "it is no game of foureyes")
    try:
        options = {**given.options, **json.loads(headings.get("options", "{}"))}
        players = int(headings["players"]) if "players" in headings else given.players
    except (ValueError, TypeError, RecursionError):
        raise NotationError("players must be a number, and options a JSON object") from None
    names = tuple(headings.get(f"player{number}", "") for number in range(1, 5))
    game = games.named(headings.get("game", str(given.game)))
    if "tray" in options and (size := re.fullmatch(r"(\d\d?)x(\d\d?)", str(options["tray"]))):
        game = games.on(replace(game.grid, columns=int(size[1]), rows=int(size[2])))
    settings = Settings(None, headings.get("rules", given.rules), False, players, names, options)
    settings = settled(game, settings.in_mode(headings.get("mode", given.mode)))
    settings = replace(settings, names=names[: settings.players])
    board = game.parse_board(headings["board"]) if "board" in headings else game.grid.empty_board
    empty = History(Setup(game, settings, games.referee(game.grid.game)), (EMPTY,))
    start = {"do": START, "board": game.grid.format_board(board), "clock": 0}
    return journal.redone(empty, start).settled(Time())


def _done(history: History, text: str) -> tuple[History, list[Event]]:
    if not (deed := _DEED.fullmatch(text)) or not (deed["action"] or deed["piece"]):
        raise NotationError("write a piece and its cell, as in f@b2, or an action, as in call/1")
    game, before, count = history.setup.game, history.referee, len(history.plies)
    name, grid = deed["action"] or before.usual_move, game.grid
    clock = max(float(deed["clock"] or 0), history.last.deed.time.clock)
    cells = [grid.parse_cell(cell) for cell in (deed["cells"] or "").split("-") if cell]
    mark = deed["piece"]
    piece = None if mark is None else EMPTY if mark == "." else game.parse_piece(mark)
    player, faults = int(deed["player"]) if deed["player"] else None, []
    if (player or 0) > (history.setup.settings.players or 0):
        raise NotationError(f"there is no player {player}")
    if name == SET and len(cells) == 1 and piece is not None:
        board = grid.format_board((*before.board[: cells[0]], piece, *before.board[cells[0] + 1 :]))
        history = journal.redone(history, {"do": "correct", "board": board, "clock": clock})
    elif name != _WAIT:
        action = Action(name, player or (before.player if cells else None), tuple(cells), piece)
        try:
            history = journal.redone(history, journal.line_of_action(grid, action, clock))
        except InputError:
            raise
        except (LookupError, TypeError, ValueError):
            raise NotationError(f"{name} takes other cells, or another piece") from None
        fault = before.fault(history.referee.board) if name == before.usual_move else None
        faults = [illegal(grid, fault)] if fault and fault.kind else []
    history = history.settled(Time(clock=clock))
    return history, [*faults, *(said for ply in history.plies[count:] for said in ply.events)]

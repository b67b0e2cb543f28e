"""Whole games in a few lines that a person can read, send or type.

A move is `ACTION:PIECE@CELLS/PLAYER~SECONDS`, less the parts that it has no need of. A `?` after
its piece, or at its end, marks a guess.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from textwrap import wrap

from msgspec import structs

from foureyes.engine.errors import InputError, NotationError
from foureyes.engine.game import NumberedGame
from foureyes.engine.grid import EMPTY
from foureyes.engine.typed import tidy
from foureyes.referee.account import acts_of, game_of, history_of, with_occurrence
from foureyes.referee.announcing.announcer import stamped
from foureyes.referee.announcing.naming import checked_names
from foureyes.referee.events import Event, differing, illegal
from foureyes.referee.game import Act, Game
from foureyes.referee.protocol import Action, Games, Settings
from foureyes.referee.tracking.history import (
    BACK,
    SET,
    START,
    History,
    Occurrence,
    Setup,
    Time,
    settled,
)

SUFFIX = ".txt"
FORMAT, VERSION = "foureyes-game", 2
MOST_MOVES = 2000

_HEADING = re.compile(
    r"(format|date|game|rules|mode|players|player ?[1-4]|options|pieces|board|result)\s*:(.*)", re.I
)
_NAME = re.compile(r"player ?[1-4]\s*:", re.I)
_MOVE = re.compile(
    r"(?:(?P<action>[a-z_]{3,}|on)(?::|(?=[/~?]|$)))?(?:(?P<piece>[^@:?]+)(?P<unsure>\?)?@)?"
    r"(?P<cells>[a-z]\d+(?:-[a-z]\d+)*)?(?P<more>(?:\+[^@:+]+@[a-z]\d+)*)(?P<count>\d{1,3})?"
    r"(?:/(?P<player>[1-4]))?(?:~(?P<clock>\d{1,7}(?:\.\d+)?))?(?P<guessed>\?)?"
)
_RESULT = re.compile(r"(?:player ?([1-4]) (?:won|wins)|(drawn?)|unfinished)( a guess)?")
_OPTIONS = ("time_limit", "tray", "tiles")
# What stands beside the board decides nothing that the calls do not tell.
_UNWRITTEN = ("hand", "set_apart", "pick_up")
_WAIT, _END, _ON = "wait", "end", "on"


@dataclass(frozen=True)
class Written:
    game: Game
    date: datetime | None


def written(games: Games, game: Game, date: datetime | None = None) -> str:
    """As it was corrected. What was taken back is left out, unless the result hangs on it."""
    settings, start = game.settings, game.acts[0].board
    outcome = f"player {game.winner} won" if game.winner else game.result
    headings = {
        "format": f"{FORMAT} {VERSION}",
        "date": date and date.isoformat(" ", "seconds"),
        "game": settings.game,
        "rules": settings.rules,
        "mode": settings.mode,
        "players": settings.players != 2 and settings.players,
        **{f"player {number}": name for number, name in enumerate(game.names, 1)},
        "options": settings.options and json.dumps(settings.options),
        "pieces": game.plain and "plain",
        "board": any(game.contents(start)) and start,
        "result": outcome + " (a guess)" * game.guessed,
    }
    moves = _spelt(games, game, game.standing) or _spelt(games, game, game.acts) or []
    lines = [f"{key}: {value}" for key, value in headings.items() if value]
    return "\n".join(
        [*lines, "", *wrap(" ".join(moves), 80, break_long_words=False, break_on_hyphens=False), ""]
    )


def read(games: Games, lines: Sequence[tuple[int, str]], given: Settings) -> list[Written]:
    """From numbered lines. `given` stands in for missing headings."""
    if not (texts := _parted(lines)):
        raise NotationError("it holds no game")
    return [Written(_game(games, text, given), _date(text.headings.get("date"))) for text in texts]


@dataclass
class _Text:
    """One game's part of a file."""

    headings: dict[str, str] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)
    """Each with the number of its line."""


def _parted(lines: Sequence[tuple[int, str]]) -> list[_Text]:
    """Headings after a game's moves begin the next game, unless they are the file's last lines."""
    texts = [_Text()]
    # A name may hold a "#". Anywhere else it begins a comment.
    bare = ((n, line if _NAME.match(line) else line.partition("#")[0].strip()) for n, line in lines)
    lines = [(number, line) for number, line in bare if line]
    last_move = max((number for number, line in lines if not _HEADING.fullmatch(line)), default=0)
    for number, line in lines:
        text = texts[-1]
        if heading := _HEADING.fullmatch(line):
            key, value = heading[1].lower().replace(" ", ""), heading[2].strip()
            again = key in text.headings
            if (text.moves and (again or (number < last_move and key != "result"))) or (
                again and key == "format"
            ):
                texts.append(text := _Text())
            if text.headings.setdefault(key, value) != value:
                raise NotationError(f"line {number} gives a second {key} for one game")
        else:
            unnumbered = re.sub(r"(?<![^\s,;])\d+[.)](?!@)", " ", line)
            words = re.sub(r" ?([@:/~+]) ?", r"\1", " ".join(tidy(unnumbered, 2**16).split()))
            text.moves += [(number, word) for word in re.split(r"[\s,;]+", words) if word]
        if len(text.moves) > MOST_MOVES:
            raise NotationError(f"a game is over the limit of {MOST_MOVES} moves")
    return [text for text in texts if text.headings or text.moves]


def _game(games: Games, text: _Text, given: Settings) -> Game:
    reader = _Reader(_begun(games, text.headings, given))
    for number, move in text.moves:
        try:
            reader.take(move)
        except InputError as error:
            raise NotationError(f"line {number}, at {move!r}: {error}") from None
    reader.settle()
    history, stated = reader.history, text.headings.get("result")
    result = _RESULT.fullmatch(" ".join(tidy(stated or "unfinished", 200).split()))
    if not result:
        raise NotationError(f'a result is "player 1 won", "drawn" or "unfinished", not {stated!r}')

    def doubts(index: int) -> tuple[bool, bool]:
        guessed, unsure = reader.doubts.get(index, (False, False))
        return guessed or bool(result[3] and history.plies[index].results), unsure

    game = game_of(history, acts_of(history, doubts))
    claimed = int(result[1]) if result[1] else None, bool(result[1] or result[2])
    if stated and claimed != (game.winner, game.over):
        outcome = f"player {game.winner} won" if game.winner else f"it is {game.result}"
        raise NotationError(f"the result is given as {stated!r}, but by the moves {outcome}")
    ended_at = len(text.moves), None, len(text.moves)
    faults, guessed = tuple(reader.faults), bool(result[3])
    return structs.replace(game, guessed=guessed, end="stopped", ended_at=ended_at, faults=faults)


class _Reader:
    """What is due after a move, such as its win, is declared unless `on` follows."""

    def __init__(self, history: History) -> None:
        self.history, self.faults = history, list[Event]()
        self.doubts: dict[int, tuple[bool, bool]] = {}
        """By the index of a ply."""
        self._time, self._settled = Time(), False

    @property
    def due(self) -> History:
        return self.history if self._settled else self.history.settled(self._time)

    def settle(self) -> None:
        self.history, self._settled = self.due, True

    def take(self, text: str) -> None:
        if not (move := _MOVE.fullmatch(text)) or not (move["action"] or move["piece"]):
            raise NotationError(
                "write a piece and its cell, as in f@b2, or an action, as in call/1"
            )
        if text == _ON:
            self._settled = True
            return
        self.settle()
        number, clock = self._time.frame + 1, max(float(move["clock"] or 0), self._time.clock)
        self._time, self._settled = Time(number, None, clock, number), False
        name = move["action"] or self.history.referee.usual_move
        if bool(move["count"]) != (name == BACK) or (move["more"] and name != SET):
            raise NotationError("only back takes a count, and only set takes several pieces")
        if name == SET and move["piece"]:
            self._set(f"{move['piece']}@{move['cells']}{move['more']}")
        elif name == BACK:
            self.history = self.history.back(int(move["count"]), self._time)
        elif name != _WAIT:
            self.doubts[len(self.history.plies)] = bool(move["guessed"]), bool(move["unsure"])
            self._play(name, move)

    def _set(self, pieces: str) -> None:
        board, grid = list(self.history.referee.board), self.history.setup.game.grid
        for piece, _, cell in (each.partition("@") for each in pieces.split("+")):
            board[grid.parse_cell(cell)] = self._content(piece)
        occurrence = Occurrence(Action(SET), self._time, (), follows=True)
        self.history = with_occurrence(self.history, occurrence, tuple(board))

    def _play(self, name: str, move: re.Match[str]) -> None:
        before, setup = self.history.referee, self.history.setup
        cells = tuple(setup.game.grid.parse_cell(c) for c in (move["cells"] or "").split("-") if c)
        piece = self._content(move["piece"]) if move["piece"] else None
        player = int(move["player"]) if move["player"] else None
        if player and player > (setup.settings.players or 0):
            raise NotationError(f"there is no player {player}")
        action = Action(name, player or (before.player if cells else None), cells, piece)
        due = before.due(self._time.clock)
        follows = name in before.finishing or (due is not None and due.name == name)
        credited = player if cells and player != before.player and not follows else None
        try:
            occurrence = Occurrence(action, self._time, (), follows=follows, credited=credited)
            self.history = with_occurrence(self.history, occurrence)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError):
            raise NotationError(f"{name} takes other cells, or another piece") from None
        placed = name == before.usual_move and not credited
        if (fault := before.fault(self.history.referee.board) if placed else None) and fault.kind:
            self.faults.append(stamped(illegal(setup.game.grid, fault), self._time))

    def _content(self, piece: str) -> int:
        return EMPTY if piece == "." else self.history.setup.game.parse_piece(piece)


def _spelt(games: Games, game: Game, acts: Sequence[Act]) -> list[str] | None:
    """The moves from which a reader gets these acts. None if it does not get the game's result."""
    start = structs.replace(acts[0], clock=0.0)
    reader, moves = _Reader(history_of(games, structs.replace(game, acts=(start,)))), list[str]()
    whole, played = len(acts) == len(game.acts), history_of(games, game).plies
    pairs = zip(game.acts[1:], played, played[1:], strict=False)
    waiting = [
        (act, before.referee.timed or after.referee.timed)
        for act, before, after in pairs
        if (whole or act.stands)
        and (act.closing or after.referee is not before.referee or act.undoes)
        and (act.action not in _UNWRITTEN or (whole and any(each.undoes for each in acts)))
    ]

    def write(text: str, *, settling: bool = False) -> None:
        if not settling and reader.due is not reader.history:
            moves.append(_ON)
            reader.take(_ON)
        if text:
            moves.append(text)
            reader.take(text)

    try:
        while True:
            due = reader.due.plies[len(reader.history.plies) :]
            coming = [
                (a.action, a.cells, a.guessed and not game.guessed) for a, _ in waiting[: len(due)]
            ]
            names = game.grid.cell_name
            if coming == [
                (p.occurrence.action.name, (*map(names, p.occurrence.action.cells),), False)
                for p in due
            ]:
                reader.settle()
                del waiting[: len(due)]
            if not waiting:
                write("")
                break
            act, timed = waiting.pop(0)
            clock = f"~{act.clock - acts[0].clock:.3f}".rstrip("0").rstrip(".") if timed else ""
            for text in _words_for(game, act, reader, clock):
                write(text)
    except InputError:
        return None
    last = reader.history.referee
    return moves if (last.winner, last.over) == (game.winner, game.over) else None


def _words_for(game: Game, act: Act, reader: _Reader, clock: str) -> Iterator[str]:
    """Each must be read before the next is asked for."""
    if act.undoes:
        yield f"{BACK}:{act.undoes}{clock}"
    elif act.action != SET:
        guessed = act.guessed or any(said.fields.get("guessed") for said in act.events)
        by = f"/{act.credited}" if act.credited and act.cells else ""
        text = act.text.replace("@", "?@") if act.unsure else act.text
        yield text + by + clock + "?" * (guessed and not (game.guessed and act.cell is None))
    board, grid = game.contents(act.board), game.grid
    if cells := differing(reader.history.referee.board, board):
        pieces = "+".join(f"{grid.contents[board[cell]]}@{grid.cell_name(cell)}" for cell in cells)
        yield f"{SET}:{pieces}{clock}"


def _begun(games: Games, headings: dict[str, str], given: Settings) -> History:
    name, _, version = headings.get("format", f"{FORMAT} 1").lower().partition(" ")
    if name != FORMAT or version.strip() not in map(str, range(1, VERSION + 1)):
        newer = name == FORMAT
        raise NotationError("a newer foureyes wrote it" if newer else "it is no game of foureyes")
    named = max((number for number in range(1, 5) if headings.get(f"player{number}")), default=0)
    try:
        options = {**json.loads(headings.get("options", "{}"))}
        players = int(headings["players"]) if "players" in headings else given.players
    except (ValueError, TypeError, RecursionError):
        raise NotationError("players must be a number, and options a JSON object") from None
    if unknown := [key for key in options if key not in _OPTIONS]:
        raise NotationError(f"there is no option {unknown[0]!r}: choose from {', '.join(_OPTIONS)}")
    if named > (players or 2):
        if "players" in headings:
            raise NotationError(f"it is for {players} players, and names player {named}")
        players = named
    options, game = {**given.options, **options}, games.named(headings.get("game", str(given.game)))
    size = re.fullmatch(r"(\d\d?)x(\d\d?)", str(options.get("tray")))
    if size and isinstance(game, NumberedGame):
        game = games.on(replace(game.grid, columns=int(size[1]), rows=int(size[2])))
    if pieces := headings.get("pieces"):
        if pieces.lower() != "plain" or not isinstance(game, NumberedGame):
            raise NotationError(f"{game.title} has no pieces that are {pieces!r}")
        game = game.without_numbers(range(game.grid.size))
    settings = Settings(None, headings.get("rules", given.rules), False, players, (), options)
    settings = settled(game, settings.in_mode(headings.get("mode", given.mode)))
    names = [headings.get(f"player{n}", "") for n in range(1, (settings.players or 0) + 1)]
    names = names if named else [*given.names]
    setup = Setup(
        game, replace(settings, names=checked_names(names)), games.referee(game.grid.game)
    )
    board = game.parse_board(headings["board"]) if "board" in headings else game.grid.empty_board
    return with_occurrence(History(setup, (EMPTY,)), Occurrence(Action(START), Time(), ()), board)


def _date(text: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if text else None
    except ValueError:
        raise NotationError(f"a date is written as 2026-05-01 19:30, not {text!r}") from None

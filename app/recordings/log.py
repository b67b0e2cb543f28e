"""A game's log: one JSON object a line, with an input and what was accepted after it."""

import json
import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Grid
from foureyes.referee.events import Event
from foureyes.referee.game import (
    Act,
    End,
    Game,
    MissedCall,
    OpenQuestion,
    Photo,
    Point,
    Result,
    Viewpoint,
)
from foureyes.referee.inputs import Arrangement, Begin, Input
from foureyes.referee.protocol import Settings

SUFFIX = ".jsonl"
FORMAT = "foureyes-record"
VERSION = 4
"""The one that is written. `migrations` reads the earlier ones."""
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
"""What wrong values in a line raise."""

FileName = Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]
"""A log may come from a stranger, so it can name no file outside its folder."""


class RecordError(InputError):
    """A file that is not a record, or one that is damaged."""


class Source(Struct, frozen=True):
    """The file that a game was imported from."""

    name: str
    digest: str
    """Of its contents."""
    number: int
    """Of the game within it, from 1."""


class Aim(Struct, frozen=True, omit_defaults=True):
    """How the photos are read, from this one on."""

    corners: tuple[Point, ...] | None = None
    """If a person has said where the board is."""
    profile: FileName | None = None
    searches: bool = False


class Change(Struct, frozen=True, omit_defaults=True):
    """The fields of a `Game` that have changed."""

    settings: Settings | UnsetType = UNSET
    grid: Grid | UnsetType = UNSET
    plain: bool | UnsetType = UNSET
    seats: tuple[int, ...] | UnsetType = UNSET
    computer: int | UnsetType | None = UNSET
    result: Result | UnsetType = UNSET
    winner: int | UnsetType | None = UNSET
    guessed: bool | UnsetType = UNSET
    over: bool | UnsetType = UNSET
    end: End | UnsetType | None = UNSET
    ended_at: tuple[int, float | None, int] | UnsetType | None = UNSET
    missed_calls: tuple[MissedCall, ...] | UnsetType = UNSET
    question: OpenQuestion | UnsetType | None = UNSET
    vouched: dict[str, bool] | UnsetType = UNSET
    viewpoint: Viewpoint | UnsetType | None = UNSET
    moves: int | UnsetType = UNSET
    """How many there now are, so that a list of games need not read them."""
    acts: dict[int, Act | None] = {}
    """By index. None cuts the list off there."""
    faults: dict[int, Event | None] = {}
    doubts: dict[str, dict[str, float] | None] = {}
    """By cell. None ends a doubt."""


_WHOLE = Change.__struct_fields__[: Change.__struct_fields__.index("moves")]


class Entry(Struct, frozen=True, omit_defaults=True, kw_only=True):
    format: str | None = None
    """This and the next four are on the first line alone."""
    version: int | None = None
    key: str | None = None
    """Tells this game from all others, wherever its log is copied to."""
    started: datetime | None = None
    source: Source | None = None
    line: int
    """From 1, so that a missing line is noticed."""
    played: float | None = None
    """Seconds since 1970, on a line of live play that announced something."""
    input: Input | None = None
    """None where it is not known, so that the lines after it cannot be applied again."""
    observation: bytes | None = None
    """What the input saw, packed."""
    clock: float = 0.0
    view: int = 0
    events: tuple[Event, ...] = ()
    game: Change | None = None
    table: Arrangement | None = None
    """If that has changed."""
    photo: Photo | None = None
    """Of the view that `view` counts. It has a line to itself."""
    aim: Aim | None = None
    amends: bool = False
    """It was done to the stored game, afterwards."""


@dataclass
class Log:
    """One game's entries, and the game as of the last."""

    entries: list[Entry] = field(default_factory=list)
    game: Game | None = None
    arrangement: Arrangement = field(default_factory=Arrangement)

    @property
    def head(self) -> Entry:
        return self.entries[0]

    @property
    def photos(self) -> dict[int, Photo]:
        """By the number of the view."""
        return {entry.view: entry.photo for entry in self.entries if entry.photo}

    @property
    def events(self) -> list[Event]:
        """As announced, without the endings of a game that was then taken up again."""
        events: list[Event] = []
        closing = 0
        for entry in self.entries:
            if closing and entry.game and entry.game.end is None:
                del events[-closing:]
                closing = 0
            events += entry.events
            closing = len(entry.events) if entry.game and entry.game.end else closing
        return events

    def add(self, entry: Entry) -> None:
        """Raises one of `DAMAGE` if it does not fit."""
        self.game = changed(self.game, entry.game) if entry.game else self.game
        begun = entry.input.arrangement if isinstance(entry.input, Begin) else None
        self.arrangement = entry.table or begun or self.arrangement
        self.entries.append(entry)


def first_entry(**fields: Any) -> Entry:
    """Of a game that begins now."""
    key, started = secrets.token_hex(8), datetime.now().replace(microsecond=0)
    return Entry(format=FORMAT, version=VERSION, key=key, started=started, line=1, **fields)


def change_between(before: Game | None, game: Game) -> Change | None:
    if before == game:
        return None
    whole = {
        name: getattr(game, name)
        for name in _WHOLE
        if before is None or getattr(before, name) != getattr(game, name)
    }
    old = before.doubts if before else {}
    doubts = {c: game.doubts.get(c) for c in old | game.doubts if old.get(c) != game.doubts.get(c)}
    acts = _differing(before.acts if before else (), game.acts)
    faults = _differing(before.faults if before else (), game.faults)
    moves = len(game.moves) if acts else UNSET
    return Change(**whole, moves=moves, acts=acts, faults=faults, doubts=doubts)


def changed(before: Game | None, change: Change) -> Game:
    fields = {name: value for name in _WHOLE if (value := getattr(change, name)) is not UNSET}
    doubts = {**(before.doubts if before else {}), **change.doubts}
    fields["doubts"] = {cell: chances for cell, chances in doubts.items() if chances}
    fields["acts"] = _patched(before.acts if before else (), change.acts)
    fields["faults"] = _patched(before.faults if before else (), change.faults)
    return structs.replace(before, **fields) if before else Game(**fields)


def checked(game: Game | None) -> Game:
    """Raises one of `DAMAGE` unless its parts fit one another."""
    if game is None:
        raise ValueError("it holds no game")
    players = range(1, (game.settings.players or 0) + 1)
    named = (game.winner, game.computer, *(act.player for act in game.acts))
    if sorted(game.seats) != [*players] or any(p not in (None, *players) for p in named):
        raise ValueError("it names a player who is not there")
    for act in (game.acts[0], *game.acts):
        game.contents(act.board)
    return game


def encode(entries: Iterable[Entry]) -> bytes:
    """In ASCII, so that no cut or damage can make the file look like another encoding."""
    text = _ENCODER.encode_lines(entries).decode()
    return re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text).encode()


def decode(line: str | bytes) -> Entry:
    """Raises one of `DAMAGE`."""
    return _DECODER.decode(line)


def _differing(before: Sequence[Any], now: Sequence[Any]) -> dict[int, Any]:
    changes = {n: item for n, item in enumerate(now) if n >= len(before) or before[n] != item}
    return changes | ({len(now): None} if len(now) < len(before) else {})


def _patched(before: Sequence[Any], changes: dict[int, Any]) -> tuple[Any, ...]:
    items = list(before)
    for index, item in sorted(changes.items()):
        if not 0 <= index <= len(items):
            raise IndexError("something is missing before it")
        items[index : None if item is None else index + 1] = [] if item is None else [item]
    return tuple(items)


def _plain(value: Any) -> Any:
    """Numbers from arrays turn up among an event's fields."""
    return value.item()


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)
_DECODER = msgspec.json.Decoder(Entry)

"""The accepted account of one game. The list, the review, exports and the score all read it.

Cells, pieces and boards are in notation, so reading a game needs no rules and no tracker.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import Text
from foureyes.referee.events import Event
from foureyes.referee.protocol import Settings

Result = Literal["won", "drawn", "unfinished"]
End = Literal["cleared", "replaced", "stopped"]
"""The board was cleared, a new game was asked for, or the pictures came to an end."""
Point = tuple[float, float]


class Photo(Struct, frozen=True):
    """A picture of the board, in the game's folder of photos."""

    name: Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]
    size: tuple[int, int]
    corners: tuple[Point, Point, Point, Point]
    """In pixels: the centres of the game's corner cells, clockwise from its first cell."""
    clear: bool = True
    """No hand is by the board."""
    whole: bool = False
    """It shows all that the camera saw. Otherwise what is far from the board is grey."""


class Act(Struct, frozen=True, omit_defaults=True):
    """One thing that happened in a game: its start, a move, a call, a take-back or a result."""

    action: str
    board: str
    """Afterwards."""
    number: int | None = None
    """As players count moves, from 1. None if it is no move, or was taken back."""
    player: int | None = None
    cells: tuple[str, ...] = ()
    piece: str | None = None
    text: str = ""
    """As a written game has it: "f@b2"."""
    frame: int = 0
    seconds: float | None = None
    """In the source, if that has times."""
    clock: float = 0.0
    """Seconds that never run backwards, even if the game is resumed."""
    view: int = 0
    """How many observations there had been."""
    photo: Photo | None = None
    """Only in a game that has been read from its log."""
    guessed: bool = False
    """A move's order or player is a guess, or a result is."""
    unsure: bool = False
    """A move's piece is a guess."""
    stands: bool = True
    """False for a take-back, and for all that it took back."""
    follows: bool = False
    """It belongs to the act before, and is taken back with it."""
    credited: int | None = None
    """The player who made it, on a person's word."""
    undoes: int = 0
    """How many acts a take-back undoes."""
    side: float | None = None
    """Of the arm that did it: a direction in the picture, in radians."""
    closing: bool = False
    """The ruling that was made because the game was ended."""
    events: tuple[Event, ...] = ()
    """What the rules say of it, with no names and no doubts. `story.told` adds both."""

    @property
    def cell(self) -> str | None:
        """Where a move's piece arrived."""
        return next((said.fields["cell"] for said in self.events if "cell" in said.fields), None)


class MissedCall(Struct, frozen=True):
    player: int
    cells: tuple[str, ...]
    move: int
    """The number of the move that made the line, or 0 if it stood from the start."""
    message: Text
    guessed: bool = False


class Meaning(Struct, frozen=True, omit_defaults=True):
    """What an answer says: an `action`, or that all `cells` hold one of `among` (or do not)."""

    cells: tuple[str, ...] = ()
    action: str | None = None
    player: int | None = None
    piece: str | None = None
    among: tuple[str, ...] = ()
    holds: bool = True


class Option(Struct, frozen=True):
    id: str
    """In English, with no names: "Yes", "Player 2"."""
    label: Text
    says: Meaning


class OpenQuestion(Struct, frozen=True):
    id: int
    """An `Answer` gives it, so that a late one cannot answer the next question."""
    message: Text
    cells: tuple[str, ...]
    options: tuple[Option, ...]
    asked: bool = True
    """False if it came up only as the game ended."""

    def option(self, given: str) -> Option | None:
        """By its id, or by its label in English."""
        by_label = {str(each.label): each for each in self.options}
        return (by_label | {each.id: each for each in self.options}).get(given)


class Viewpoint(Struct, frozen=True):
    """How the camera first saw the table. It puts cells in the players' words."""

    across: Point = (1.0, 0.0)
    down: Point = (0.0, 1.0)
    people: dict[str, float] = {}


class Game(Struct, frozen=True, kw_only=True):
    """While it is in play, what has been announced. Once ended, the same with hindsight."""

    settings: Settings
    """Its game, rules and players are set, and its `names` are by player."""
    grid: Grid
    plain: bool = False
    """It is played with plain discs, which count by colour alone."""
    seats: tuple[int, ...] = ()
    """By player: their place in the evening's list of names, from 1."""
    computer: int | None = None
    """The player whose moves the computer chose."""
    acts: tuple[Act, ...] = ()
    """In order of time. The first is the start."""
    result: Result = "unfinished"
    winner: int | None = None
    guessed: bool = False
    """The result is only a guess, or a question about it is open."""
    over: bool = False
    """The rules allow no more moves."""
    end: End | None = None
    """None while it is in play, or can be resumed as it stands."""
    ended_at: tuple[int, float | None, int] | None = None
    """The frame, seconds and view."""
    missed_calls: tuple[MissedCall, ...] = ()
    faults: tuple[Event, ...] = ()
    """Each `illegal` and `restored`."""
    question: OpenQuestion | None = None
    doubts: dict[str, dict[str, float]] = {}
    """By cell, for each piece that is not certain: the chances of what it may be."""
    vouched: dict[str, bool] = {}
    """The cells that a person has spoken for, and whether each holds a piece."""
    viewpoint: Viewpoint | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """By player, and empty for one who has none."""
        players = self.settings.players or 0
        return (*self.settings.names, *[""] * players)[:players]

    @property
    def moves(self) -> list[Act]:
        return [act for act in self.acts if act.number]

    @property
    def standing(self) -> list[Act]:
        """The start, and all that was not taken back."""
        return [act for act in self.acts if act.stands]

    @property
    def board(self) -> str:
        return self.acts[-1].board

    @property
    def keeps_secrets(self) -> bool:
        """A line may stand that the players have still to find."""
        return self.settings.awaits_calls and not (self.end or self.over)

    def after_move(self, number: int) -> Act:
        """The move with that number, or for 0 the start."""
        return self.moves[number - 1] if number else self.acts[0]

    def contents(self, board: str) -> Board:
        """The reverse of `Grid.format_board`, even for a board that the rules would refuse."""
        return contents_of(self.grid, board)


def contents_of(grid: Grid, board: str) -> Board:
    """Raises `ValueError` for a text that is no board on that grid."""
    marks = [mark for row in board.split("/") for mark in (row.split() if grid.separator else row)]
    if len(marks) != grid.size:
        raise ValueError(f"{board!r} is not a board of {grid.rows} by {grid.columns}")
    return tuple(map(grid.contents.index, marks))

"""All that can reach a table. Cells and pieces are in notation, and `do` names each in JSON."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

from foureyes.referee.evening import SEATS, Evening
from foureyes.referee.game import End, Game, Meaning, Point
from foureyes.referee.protocol import Settings

if TYPE_CHECKING:
    from foureyes.engine.observation import Observation

    Seen = Observation | None
else:
    Seen = None  # Arrays are no part of the JSON. A log packs them beside their input.

Player = Annotated[int, Meta(ge=1, le=SEATS, description="A player's number in this game.")]
Seat = Annotated[int, Meta(ge=1, le=SEATS, description="A place in the list of names, from 1.")]
Cell = Annotated[str, Meta(description='A cell\'s name, such as "b2".')]
Piece = Annotated[str, Meta(description="A piece, in notation or in English words.")]
Names = Annotated[tuple[str, ...], Meta(max_length=SEATS)]


class _Input(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True, omit_defaults=True):
    pass


class Call(_Input, frozen=True, tag="call"):
    """A player calls the win. With no player, someone was heard to."""

    player: Player | None = None


class Answer(_Input, frozen=True, tag="answer"):
    """Answer the open question. It is refused if another has been asked since."""

    question: Annotated[int, Meta(description="The question's id.")]
    option: Annotated[str, Meta(description="One of its options.")]


class Correct(_Input, frozen=True, tag="correct"):
    """Say what a cell holds, whatever the camera says. The piece "." is an empty cell."""

    cell: Cell
    piece: Piece


class Credit(_Input, frozen=True, tag="credit"):
    """Say who made the last move, or the last move on a cell."""

    player: Player
    cell: Cell | None = None


class Hand(_Input, frozen=True, tag="hand"):
    """Say which piece has been handed over."""

    piece: Piece


class Press(_Input, frozen=True, tag="press"):
    """Press one of the state's `controls`, such as Pass."""

    action: Annotated[str, Meta(description="The control's action.")]
    player: Annotated[int, Meta(description="The control's player, if it has one.")] | None = None
    turn: Annotated[int, Meta(description="If given, it must be this player's turn.")] | None = None


class Undo(_Input, frozen=True, tag="undo"):
    """Take back the last move or button. Against the computer, all since your own last move."""


class Accept(_Input, frozen=True, tag="accept"):
    """Go on from the board as it stands, though a fault was flagged on it."""


class Rename(_Input, frozen=True, tag="rename"):
    """Name the people, by seat. A finished game keeps the names that it has."""

    names: Names


class NamePlayers(_Input, frozen=True, tag="name_players"):
    """Say who really played this game, player 1 first, even if it is finished."""

    names: Names


class Starter(_Input, frozen=True, tag="starter"):
    """Say who is player 1 in this game."""

    seat: Seat


class Sides(_Input, frozen=True, tag="sides"):
    """Say where each person sits in the picture, by seat. Null leaves a side as it is known."""

    sides: Annotated[
        tuple[Literal["right", "near", "left", "far"] | None, ...], Meta(max_length=SEATS)
    ]


class ResetScore(_Input, frozen=True, tag="reset_score"):
    """Forget the results of the games that have been cleared away."""


class Computer(_Input, frozen=True, tag="computer"):
    """Give the computer a seat, or with no seat send it away."""

    seat: Annotated[int, Meta(ge=1, le=2)] | None = None
    strength: Literal["easy", "medium", "hard"] | None = None


class NewGame(_Input, frozen=True, tag="new_game"):
    """End this game and begin another. What is left out stays as it is."""

    game: str | None = None
    rules: str | None = None
    mode: Literal["announce", "family", "strict"] | None = None
    players: int | None = None
    minutes: Annotated[int, Meta(ge=1, le=600, description="A round's time limit.")] | None = None


class See(_Input, frozen=True, tag="see"):
    """A frame that was read. With nothing `seen`, it showed no board, and `advice` says why."""

    seen: Seen = None
    frame: int = 0
    seconds: float | None = None
    photo: bool = False
    """It stands by itself, as any frame with no time does."""
    advice: str = ""


class Tick(_Input, frozen=True, tag="tick"):
    """A frame of video that was not read. Only the clocks go on."""

    frame: int = 0
    seconds: float | None = None
    moving: bool = True
    clock: float | None = None
    """The table's own time, where the ticks before this one are left out."""


class Tell(_Input, frozen=True, tag="tell"):
    """An answer by what it says, which outlasts the question's id and wording."""

    says: Meaning


class Retract(_Input, frozen=True, tag="retract"):
    """The last move was made for the computer, and is not the one that it asked for."""


class Keep(_Input, frozen=True, tag="keep"):
    """Plain JSON values to have back in `Table.kept` on resuming. None removes one."""

    values: dict[str, Any]
    chosen: bool = True
    """A person asked for the change."""


class Score(_Input, frozen=True, tag="score"):
    """Set the evening's score, because one of its earlier games has been put right."""

    wins: dict[str, int]
    draws: int


class Configure(_Input, frozen=True, tag="configure"):
    """End this game, and go on under other settings."""

    settings: Settings
    join: bool = True
    """Begin from the last clear view. Otherwise wait for the next, which may be of any table."""


class Finish(_Input, frozen=True, tag="finish"):
    """There are no more frames. The last event is always `ended`."""

    guessing: bool = True
    """A game that was over before it was seen is given its likeliest winner."""
    end: End = "stopped"


class Arrangement(Struct, frozen=True, omit_defaults=True):
    """What people have chosen at a table. It lasts from game to game."""

    settings: Settings = Settings()
    """For the next game, with `names` by seat."""
    evening: Evening = Evening()
    kept: dict[str, Any] = {}
    chosen: bool = False
    """Something was chosen since the last game with moves, so an empty game is worth resuming."""


class Begin(_Input, frozen=True, tag="begin"):
    """A checkpoint: it sets up a table with no need of earlier inputs.

    The table joins the board that is `seen`, or goes on from an accepted `game`.
    """

    arrangement: Arrangement
    frame: int = 0
    seconds: float | None = None
    clock: float = 0.0
    view: int = 0
    timed: bool = False
    seen: Seen = None
    stale: bool = False
    """The pieces that are seen are left from the game before."""
    after_hand: bool = False
    """The view before had a hand over the board."""
    game: Game | None = None
    quarters: int = 0
    """How the camera's reading is turned from that game's board."""
    corners: tuple[Point, ...] | None = None
    follows: bool = False
    """The last input of the game before has led a table here already."""


class Resume(_Input, frozen=True, tag="resume"):
    """Another run takes the game up. Its frames and seconds start again."""

    damaged: bool = False


PersonInput = (
    Call
    | Answer
    | Correct
    | Credit
    | Hand
    | Press
    | Undo
    | Accept
    | Rename
    | NamePlayers
    | Starter
    | Sides
    | ResetScore
    | Computer
    | NewGame
)
"""What a person or a script may send."""
Input = (
    PersonInput | See | Tick | Tell | Retract | Keep | Score | Configure | Finish | Begin | Resume
)

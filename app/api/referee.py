"""The live referee, for programs that have their own frames."""

import math
import numbers
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from foureyes.api.pictures import PictureLike, picture_of
from foureyes.api.places import Places, Point, Spare
from foureyes.api.position import Position
from foureyes.api.verdict import check_rules
from foureyes.engine.errors import InputError
from foureyes.profiles.choice import chosen
from foureyes.referee import inputs
from foureyes.referee.events import Event
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners, checked_corners
from foureyes.vision.sources.frames import Frame


class Referee:
    """Follows one table, game after game. It may be called from any thread.

    Each method returns the events to announce now, shaped as those of `replay`. Bad input raises
    `InputError`, and changes nothing.
    """

    def __init__(
        self,
        *,
        game: str | None = None,
        rules: str | None = None,
        strict: bool = False,
        mode: str | None = None,
        players: int | None = None,
        names: Sequence[str] = (),
        corners: Corners | None = None,
        profile: str | None = None,
        record: Path | str | None = None,
        lang: str | None = None,
    ) -> None:
        """It writes no file, unless `record` names a folder for a recording."""
        if isinstance(names, str) or not all(isinstance(name, str) for name in names):
            raise InputError('names must be a list of texts, such as ["Ann", "Bob"]')
        choice = chosen(profile, game, lang)
        check_rules(game or choice.game, rules)
        settings = choice.settings(
            Settings(game, rules, strict, players, tuple(names)).in_mode(mode)
        )
        self._session = Session(
            settings,
            profile=choice.profile,
            corners=None if corners is None else checked_corners(corners),
            searches=settings.strict,
            recording=None if record is None else Path(record),
        )
        self._table, self._wording = self._session.table, choice.wording
        self._lock, self._frames = Lock(), 0
        self._scale = 1.0
        self._turn: Sequence[int] = ()
        """For each cell of the game, the cell of the last clear view that shows it."""

    @property
    def board(self) -> str | None:
        """The game as it has been announced, in notation. None until a board has been seen."""
        with self._lock:
            return self._table.game.board if self._table.game else None

    @property
    def seen(self) -> str | None:
        """The board as it physically stands, legal or not, with its cells as in `board`."""
        with self._lock:
            game, board = self._table.game, self._table.seen
            return game.grid.format_board(board) if game and board else None

    @property
    def position(self) -> Position | None:
        """The announced game, with its hand and the player to act. None until a board is seen.

        Raises `InputError` if the players went on from a board that the rules do not allow.
        """
        with self._lock:
            game, referee = self._table.game, self._table.referee
            if not (game and referee):
                return None
            return Position._of(game.grid, str(game.settings.rules), referee)

    @property
    def centres(self) -> dict[str, Point]:
        """Pixels in the latest frame, by this game's cell names. Empty if it shows no board."""
        with self._lock:
            return places.centres if (places := self._places()) else {}

    @property
    def spares(self) -> list[Spare]:
        """The Quarto pieces beside the board, as they stood when no hand was last in view."""
        with self._lock:
            places, view, board = self._places(), self._session.tracked_view, self._table.seen
            return places.spares(view, board) if places and view and board else []

    def to_board(self, x: float, y: float, height: float = 0) -> Point:
        """From pixels of the latest frame to this game's board coordinates: a1 is (0, 0)."""
        return self._visible_places().to_board(x, y, height)

    def to_picture(self, x: float, y: float, height: float = 0) -> Point:
        """From this game's board coordinates, and a height in cells, to the latest frame."""
        return self._visible_places().to_picture(x, y, height)

    def see(
        self,
        frame: PictureLike,
        seconds: float | None = None,
        *,
        photo: bool = False,
        rgb: bool = False,
    ) -> list[dict[str, Any]]:
        """The next frame of video, and its time from any start.

        A `photo`, as any frame with no time, is judged at once and not when the scene has settled.
        """
        if seconds is not None:
            if not (isinstance(seconds, numbers.Real) and math.isfinite(seconds)):
                raise InputError(f"seconds must be a number, not {seconds!r}")
            seconds = float(seconds)
        picture = picture_of(frame, rgb=rgb)
        with self._lock:
            shown = Frame(picture.image, self._frames, seconds, picture.scale, photo)
            events = self._session.see(shown)
            self._frames, self._scale = self._frames + 1, picture.scale
            if self._session.view_is_clear:
                self._turn = self._table.turn
            return self._lines(events)

    def call(self, player: int | None = None) -> list[dict[str, Any]]:
        """A player calls the win. With no player, someone was heard to."""
        if not isinstance(player, int | None):
            raise InputError(f"a player is a number from 1, not {player!r}")
        return self._apply(inputs.Call(player))

    def answer(self, option: str) -> list[dict[str, Any]]:
        """One of the `options` of the latest `question` event."""
        with self._lock:
            question = self._table.game and self._table.game.question
            given = inputs.Answer(question.id if question else 0, str(option))
            return self._lines(self._session.apply(given))

    def correct(self, cell: str, piece: str) -> list[dict[str, Any]]:
        """A person's word for what a cell holds, in notation or in words. "." is empty."""
        if not (isinstance(cell, str) and isinstance(piece, str)):
            raise InputError('a cell and a piece are texts, such as "b2" and "f"')
        return self._apply(inputs.Correct(cell, self._wording.ours(piece)))

    def hand_over(self, piece: str) -> list[dict[str, Any]]:
        """The player who places next was given this Quarto piece, in notation or in words."""
        if not isinstance(piece, str):
            raise InputError(f'a piece is a text, such as "f", not {piece!r}')
        return self._apply(inputs.Hand(self._wording.ours(piece)))

    def started_by(self, seat: int) -> list[dict[str, Any]]:
        """Say who is player 1 in this game, by their place in `names`, from 1."""
        if type(seat) is not int:
            raise InputError(f"there is no seat {seat!r}: a seat is a number from 1")
        return self._apply(inputs.Starter(seat))

    def undo(self) -> list[dict[str, Any]]:
        """Take back the last thing that was done."""
        return self._apply(inputs.Undo())

    def finish(self) -> list[dict[str, Any]]:
        """There are no more frames. The last event is `ended`."""
        with self._lock:
            events = self._session.apply(inputs.Finish())
            with suppress(InputError):  # An `unclear` event has told of it.
                self._session.close()
            return self._lines(events)

    def _places(self) -> Places | None:
        view, game = self._session.tracked_view, self._table.game
        if not (view and game and self._turn and view.reading.grid == game.grid):
            return None
        return Places(view, self._scale, self._turn)

    def _visible_places(self) -> Places:
        with self._lock:
            if not (places := self._places()):
                raise InputError("the latest frame shows no board")
            return places

    def _apply(self, given: inputs.Input) -> list[dict[str, Any]]:
        with self._lock:
            return self._lines(self._session.apply(given))

    def _lines(self, events: Iterable[Event]) -> list[dict[str, Any]]:
        return [self._wording.event(said).to_json() for said in events]

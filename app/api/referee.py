"""The live referee, for programs that have their own frames."""

import math
import numbers
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from foureyes.api.pictures import PictureLike, picture_of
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
            self._frames += 1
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

    def _apply(self, given: inputs.Input) -> list[dict[str, Any]]:
        with self._lock:
            return self._lines(self._session.apply(given))

    def _lines(self, events: Iterable[Event]) -> list[dict[str, Any]]:
        return [self._wording.event(said).to_json() for said in events]

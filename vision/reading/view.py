"""What the vision makes of one picture."""

from dataclasses import dataclass, replace

import numpy as np

from foureyes.calibration.pose import BoardPose
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.reading import Reading
from foureyes.engine.wording import Text
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.spares import Spares

SURE = 0.95
"""A cell is sworn to from this probability on."""


@dataclass(frozen=True, eq=False)
class View:
    """A board that was found, with the best guess for it from this picture alone."""

    kind: BoardKind
    pose: BoardPose
    reading: Reading
    board: Board
    unsure: tuple[int, ...]
    """The cells of `board` that we would not swear to."""
    advice: tuple[Text, ...] = ()
    """Sentences on how to move the camera, or on what else keeps us from reading the board."""
    spares: Spares | None = None
    """What stands round the board, if that was looked for and anything does."""

    @property
    def piece_set_apart(self) -> int | None:
        """The content that stands alone beside the board, if exactly one does."""
        return self.spares.handed(self.board) if self.spares else None

    @property
    def unnumbered(self) -> tuple[int, ...]:
        """The cells whose piece shows no number. The one that `board` gives it means nothing."""
        held = (cell for cell, content in enumerate(self.board) if content != EMPTY)
        return tuple(filter(self.reading.is_unnumbered, held))

    def mark(self, cell: int) -> str:
        """A cell for people: its notation less a number that is not there, and "?" if unsure."""
        notation = self.reading.grid.contents[self.board[cell]]
        shown = notation[0] if self.reading.is_unnumbered(cell) else notation
        return shown + "?" * (cell in self.unsure)

    def read_as(self, reading: Reading) -> "View":
        """With the board that follows from another reading of it."""
        decoded = View.of(self.kind, self.pose, reading)
        return replace(self, reading=reading, board=decoded.board, unsure=decoded.unsure)

    @classmethod
    def of(
        cls, kind: BoardKind, pose: BoardPose, reading: Reading, advice: tuple[Text, ...] = ()
    ) -> "View":
        board, confidence = kind.decoder.decode(reading)
        unsure = tuple(np.flatnonzero(confidence < SURE).tolist())
        return cls(kind, pose, reading, board, unsure, advice)


@dataclass(frozen=True)
class NoBoard:
    """A picture with no board that we can read."""

    advice: str
    """A sentence that names the cause and what to do about it."""

"""A game as the boards that a camera is shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from foureyes.engine.grid import Board
from foureyes.referee.protocol import Settings


@dataclass(frozen=True)
class Beat:
    """A board that stands with no hand over it."""

    board: Board
    role: Literal["start", "move", "half done", "fault", "repair", "mistake", "take-back"]
    player: int = 0
    """Who made the move."""
    passes: int = 0
    """How many players passed just before. The camera cannot see that, so it is tapped in."""
    fault: str = ""
    lifted: frozenset[int] = frozenset()
    """The columns of a slotted tray whose channels are out."""
    fallen: tuple[int, int] | None = None
    """The column from which a tile has been pushed onto the table, and that tile."""


@dataclass(frozen=True)
class Script:
    settings: Settings
    beats: list[Beat]
    winner: int | None
    slotted: bool = False
    """It is played on a tray with a loose channel for each column."""

    @property
    def moves(self) -> list[tuple[int, Board]]:
        """Each move that stands: its player, and the board after it."""
        return [(beat.player, beat.board) for beat in self.beats if beat.role == "move"]

    def with_boards(self, change: Callable[[Board], Board]) -> "Script":
        return replace(self, beats=[replace(beat, board=change(beat.board)) for beat in self.beats])

    def toucher(self, index: int) -> int:
        """Whose hand brings a beat about. Whoever is to move makes the faults, and mends them."""
        return next((beat.player for beat in self.beats[index:] if beat.player), 1)


def fault_and_repair(kind: str, wrong: Board, right: Board) -> list[Beat]:
    return [Beat(wrong, "fault", fault=kind), Beat(right, "repair")]

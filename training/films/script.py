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
    role: Literal[
        "start", "move", "half done", "fault", "repair", "mistake", "take-back", "clearing"
    ]
    player: int = 0
    """Who made the move. Player 1 is whoever started that game."""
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
    earlier_winners: tuple[int | None, ...] = ()
    """In a script of several games, of those before the last. `winner` is the last one's."""

    @property
    def games(self) -> list[tuple[int, "Script"]]:
        """Each game alone and without its clearing, after the number of its first beat."""
        starts = [index for index, beat in enumerate(self.beats) if beat.role == "start"]
        winners, games = [*self.earlier_winners, self.winner], []
        for start, end, winner in zip(starts, [*starts[1:], None], winners, strict=True):
            beats = [beat for beat in self.beats[start:end] if beat.role != "clearing"]
            games.append((start, replace(self, beats=beats, winner=winner, earlier_winners=())))
        return games

    @property
    def moves(self) -> list[tuple[int, Board]]:
        """Each move that stands: its player, and the board after it."""
        return [(beat.player, beat.board) for beat in self.beats if beat.role == "move"]

    def with_boards(self, change: Callable[[Board], Board]) -> "Script":
        return replace(self, beats=[replace(beat, board=change(beat.board)) for beat in self.beats])

    def toucher(self, index: int) -> int:
        """Whose hand brings a beat about. Whoever is to move makes the faults, and mends them."""
        return next((beat.player for beat in self.beats[index:] if beat.player), 1)

    def seat(self, index: int, player: int) -> int:
        """Where a player sits at that beat, from 0. The start passes on after each game."""
        games_over = sum(beat.role == "start" for beat in self.beats[1 : index + 1])
        return (player - 1 + games_over) % (self.settings.players or 2)


def fault_and_repair(kind: str, wrong: Board, right: Board) -> list[Beat]:
    return [Beat(wrong, "fault", fault=kind), Beat(right, "repair")]

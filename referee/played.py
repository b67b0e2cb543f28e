"""A game as it is looked back on: in the list of games, a review or an export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from foureyes.engine.grid import Board
from foureyes.referee.events import Event
from foureyes.referee.history import History, Ply
from foureyes.referee.protocol import Settings


@dataclass(frozen=True)
class MissedCall:
    said: Event
    move: int
    """The number of the move that made the line, or 0 if it stood from the start."""
    board: Board
    """After that move."""


@dataclass(frozen=True)
class Played:
    history: History
    names: Sequence[str]
    """By player."""
    closing: Sequence[Event] = ()
    """What was said when it was ended. Nothing, if it may yet go on."""
    record: Path | None = None

    @property
    def settings(self) -> Settings:
        return self.history.setup.settings

    @cached_property
    def plies(self) -> list[Ply]:
        """Those that stand: without take-backs, or what they took back."""
        plies: list[Ply] = []
        for ply in (before_clearing(self.history) if self.closing else self.history).plies:
            while ply.deed.count and plies[-1].previous is not ply.previous:
                plies.pop()
            if not ply.deed.count:
                plies.append(ply)
        return plies

    @property
    def moves(self) -> list[Ply]:
        return [ply for ply in self.plies if ply.mover]

    @property
    def ended(self) -> bool:
        return bool(self.closing) or self.history.referee.over

    @property
    def keeps_secrets(self) -> bool:
        """A line may stand that the players have still to find."""
        return self.settings.awaits_calls and not self.ended

    @property
    def winner(self) -> int | None:
        return (
            self.closing[-1].fields.get("winner") if self.closing else self.history.referee.winner
        )

    @property
    def decided(self) -> bool:
        """It was seen to be won or drawn."""
        drawn = any(said.name == "drawn" for said in self.closing)
        return bool(self.moves) and (self.history.referee.over or drawn or bool(self.winner))

    @cached_property
    def missed_calls(self) -> list[MissedCall]:
        grid, moves = self.history.setup.game.grid, [self.plies[0], *self.moves]
        events = (*(said for ply in self.plies for said in ply.events), *self.closing)
        missed = {tuple(e.fields["cells"]): e for e in events if e.name == "missed_call"}
        found = []
        for names, said in missed.items():
            cells = [grid.parse_cell(name) for name in names]
            full = (n for n, ply in enumerate(moves) if all(ply.referee.board[c] for c in cells))
            number = next(full, len(moves) - 1)
            found.append(MissedCall(said, number, moves[number].referee.board))
        return found


def before_clearing(history: History) -> History:
    """Pieces that are cleared away one by one look like take-backs, and would hide a missed win."""
    plies = history.plies
    last_move = max((n for n, ply in enumerate(plies) if ply.mover), default=len(plies))
    lifts = (n for n, ply in enumerate(plies) if n > last_move and ply.deed.count)
    first = next((n for n in lifts if plies[n].deed.layout != plies[n - 1].deed.layout), 0)
    return (
        replace(history, plies=plies[:first])
        if first and plies[first - 1].referee.callable
        else history
    )

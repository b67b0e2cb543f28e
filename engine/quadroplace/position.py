"""One moment of a round, the moves that can be made from it, and how the round ends.

This is the plain statement of the rules. `bitboards` is the fast one, and is tested against it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal, Self

from foureyes.engine.errors import IllegalMoveError
from foureyes.engine.game import Outcome
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quadroplace import patterns
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.patterns import CELLS, DIAGONAL_NEIGHBOURS, STRAIGHT_NEIGHBOURS
from foureyes.engine.quadroplace.rules import (
    DARK,
    PIECES_A_SIDE,
    REMOVAL_POINTS,
    REMOVALS_TO_WIN,
    SIDE_NAMES,
    SIDES,
    Level,
    opponent,
)
from foureyes.engine.wording import Text, at, phrase

_name = QUADROPLACE.cell_name


@dataclass(frozen=True)
class Move:
    """A whole turn: one piece arrives, then captures are taken off, then recoveries put on."""

    cell: int
    origin: int | None = None
    """None when the piece is placed."""
    captures: tuple[int, ...] = ()
    recoveries: tuple[int, ...] = ()

    @property
    def is_jump(self) -> bool:
        return self.origin is not None and self.origin not in STRAIGHT_NEIGHBOURS[self.cell]


@dataclass(frozen=True, kw_only=True)
class RoundOutcome(Outcome):
    """`cells` are those of the target, if one was filled."""

    how: Literal["target", "block", "removals", "time"]
    points: float


@dataclass(frozen=True)
class Position:
    level: Level
    board: Board = QUADROPLACE.empty_board
    side: int = DARK
    """Whose turn it is."""
    unplaced: tuple[int, int] = (PIECES_A_SIDE, PIECES_A_SIDE)
    """The pieces that dark and light have yet to place. The rest of the twelve were removed."""
    first_side: int = DARK
    """The side of player 1."""

    @property
    def player(self) -> int:
        return self.player_of(self.side)

    def player_of(self, side: int) -> int:
        return 1 if side == self.first_side else 2

    def side_of(self, player: int) -> int:
        return self.first_side if player == 1 else opponent(self.first_side)

    @property
    def placing(self) -> bool:
        return self.to_place(self.side) > 0

    def to_place(self, side: int) -> int:
        return self.unplaced[SIDES.index(side)]

    def removed(self, side: int) -> int:
        return max(0, PIECES_A_SIDE - self.to_place(side) - self.board.count(side))

    def can_jump(self, origin: int) -> bool:
        return self.level.jumps and patterns.in_straight_line(self.board, origin)

    def plain_moves(self) -> Iterator[Move]:
        """Placements, steps and jumps, with no capture or recovery, even if the round is won."""
        empty = [cell for cell in CELLS if self.board[cell] == EMPTY]
        if self.placing:
            yield from map(Move, empty)
            return
        for origin in (cell for cell in CELLS if self.board[cell] == self.side):
            reach = empty if self.can_jump(origin) else STRAIGHT_NEIGHBOURS[origin]
            yield from (Move(cell, origin) for cell in reach if self.board[cell] == EMPTY)

    def earned(self, move: Move) -> tuple[tuple[int, ...], int]:
        """The cells that a move's piece may capture, and how many pieces it may recover."""
        if not self.level.captures:
            return (), 0
        board = self.board_after(Move(move.cell, move.origin))
        recoveries = min(patterns.diagonal_lines(board, move.cell), self.removed(self.side))
        return patterns.surrounded_by(board, move.cell), recoveries

    def legal_moves(self) -> list[Move]:
        if self.outcome():
            return []
        return [move for plain in self.plain_moves() for move in self._completions(plain)]

    def _completions(self, plain: Move) -> Iterator[Move]:
        victims, recoveries = self.earned(plain)
        if not victims and not recoveries:
            yield plain
            return
        for captures in _up_to(len(victims), victims):
            board = self.board_after(replace(plain, captures=captures))
            for cells in _up_to(recoveries, [cell for cell in CELLS if board[cell] == EMPTY]):
                yield Move(plain.cell, plain.origin, captures, cells)

    def board_after(self, move: Move) -> Board:
        """Does not check the move."""
        board = list(self.board)
        if move.origin is not None:
            board[move.origin] = EMPTY
        for cell in move.captures:
            board[cell] = EMPTY
        for cell in (move.cell, *move.recoveries):
            board[cell] = self.side
        return tuple(board)

    def play(self, move: Move) -> Self:
        self.check(move)
        placed = move.origin is None
        dark, light = (self.to_place(side) - (placed and side == self.side) for side in SIDES)
        board = self.board_after(move)
        return replace(self, board=board, side=opponent(self.side), unplaced=(dark, light))

    def check(self, move: Move) -> None:
        """Raises `IllegalMoveError`, which names the rule that the move breaks."""
        if self.outcome():
            raise IllegalMoveError("round_over", "the round is over")
        cells = (move.cell, move.origin or 0, *move.captures, *move.recoveries)
        if any(cell not in CELLS for cell in cells):
            raise IllegalMoveError("off_board", "that cell is not on the board")
        if self.board[move.cell] != EMPTY:
            raise IllegalMoveError(
                "occupied", phrase("there is a piece {where} already", where=at(_name(move.cell)))
            )
        if move.origin is not None:
            self._check_travel(move.origin, move)
        elif not self.placing:
            raise IllegalMoveError(
                "extra",
                phrase("{side} has no piece left to place", side=phrase(SIDE_NAMES[self.side])),
            )
        if move.captures or move.recoveries:
            self._check_earned(move)

    def _check_travel(self, origin: int, move: Move) -> None:
        if self.board[origin] == EMPTY:
            raise IllegalMoveError(
                "no_piece", phrase("there is no piece {where}", where=at(_name(origin)))
            )
        if self.placing:
            raise IllegalMoveError("moved", phrase("no piece may move until all are placed"))
        if self.board[origin] != self.side:
            raise IllegalMoveError(
                "wrong_turn", phrase("it is {side}'s turn", side=phrase(SIDE_NAMES[self.side]))
            )
        if not move.is_jump or self.can_jump(origin):
            return
        if origin in DIAGONAL_NEIGHBOURS[move.cell]:
            raise IllegalMoveError(
                "diagonal_step", phrase("that step is diagonal: step across or along")
            )
        why = (
            phrase(
                "the piece {where} is not one of four side by side in a row or column",
                where=at(_name(origin)),
            )
            if self.level.jumps
            else phrase("there are no jumps on {level}", level=phrase(self.level.name))
        )
        raise IllegalMoveError("no_line", phrase("that is a jump, but {why}", why=why))

    def _check_earned(self, move: Move) -> None:
        victims, recoveries = self.earned(move)
        for cell in move.captures:
            if cell not in victims or move.captures.count(cell) > 1:
                raise IllegalMoveError("no_pattern", self.why_no_capture(cell))
        if len(move.recoveries) > recoveries:
            raise IllegalMoveError("no_recovery", self.why_no_recovery())
        board = self.board_after(replace(move, recoveries=()))
        for cell in move.recoveries:
            if board[cell] != EMPTY or move.recoveries.count(cell) > 1:
                raise IllegalMoveError(
                    "occupied", phrase("there is a piece {where} already", where=at(_name(cell)))
                )

    def why_no_capture(self, cell: int) -> Text:
        if not self.level.captures:
            return phrase("there are no captures on {level}", level=phrase(self.level.name))
        return phrase(
            "this turn did not close all four straight or diagonal neighbours of the piece {where}",
            where=at(_name(cell)),
        )

    def why_no_recovery(self) -> Text:
        if not self.level.captures:
            return phrase("there are no recoveries on {level}", level=phrase(self.level.name))
        return phrase(
            "each recovery needs a removed piece, and a new four side by side on a diagonal"
        )

    def outcome(self) -> RoundOutcome | None:
        return self._outcome

    @cached_property
    def _outcome(self) -> RoundOutcome | None:
        # Play lets only the last mover win, but a board that was set up may show either side's win.
        wins = self._wins(opponent(self.side)) or self._wins(self.side)
        return max(wins, key=lambda win: win.points, default=None)

    def _wins(self, side: int) -> list[RoundOutcome]:
        player = self.player_of(side)
        wins = [
            RoundOutcome(player, target.cells, how="target", points=target.points)
            for target in patterns.filled_targets(self.board, side)
        ]
        if self.level.captures and self.removed(opponent(side)) >= REMOVALS_TO_WIN:
            wins.append(RoundOutcome(player, how="removals", points=REMOVAL_POINTS))
        if side != self.side and not self.placing and next(self.plain_moves(), None) is None:
            wins.append(RoundOutcome(player, how="block", points=self.level.block_points))
        return wins

    def threats(self, side: int) -> list[tuple[patterns.Target, int]]:
        """Each target that a side could fill with one piece if it were its turn, and the gap."""
        moves = list(replace(self, side=side).plain_moves())
        return [
            (target, gap)
            for target in patterns.TARGETS
            if len(gaps := [cell for cell in target.cells if self.board[cell] != side]) == 1
            for gap in gaps
            if any(move.cell == gap and move.origin not in target.cells for move in moves)
        ]


@dataclass(frozen=True)
class Turn:
    """A move as far as it has been carried out on a real board."""

    before: Position
    move: Move

    def still_earned(self) -> tuple[tuple[int, ...], int]:
        """What `Position.earned` gives, less what has been taken."""
        victims, recoveries = self.before.earned(self.move)
        standing = tuple(cell for cell in victims if cell not in self.move.captures)
        return standing, recoveries - len(self.move.recoveries)


def _up_to(count: int, cells: Sequence[int]) -> Iterator[tuple[int, ...]]:
    for size in range(count + 1):
        yield from combinations(cells, size)

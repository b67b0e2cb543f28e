"""A moment in a game of Quarto, and the moves that lead on from it."""

from dataclasses import dataclass, replace
from functools import cached_property

from foureyes.engine.errors import IllegalMoveError, IllegalPositionError
from foureyes.engine.game import Outcome
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quarto import rules as quarto_rules
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import content_of, describe_piece, format_piece
from foureyes.engine.quarto.rules import FIRST_SCORE_BONUS, STANDARD, Group, Quarto, Rules
from foureyes.engine.wording import joined


@dataclass(frozen=True)
class Move:
    """A turn: place the piece in hand, then give one."""

    cell: int | None
    """None when the piece is already placed, and only the gift is left."""
    give: int | None
    """None when the placement ends the game."""


@dataclass(frozen=True)
class Position:
    """Player 1 places the first piece, so the pieces on the board tell whose turn it is."""

    board: Board = QUARTO.empty_board
    hand: int | None = None
    """The piece that `placer` must place. None while the other player has yet to give one."""
    rules: Rules = STANDARD
    scores: tuple[float, float] = (0, 0)
    """Of players 1 and 2, under the point rules."""
    lapsed: frozenset[Group] = frozenset()
    """Quartos that nobody called in time. They no longer end the game."""
    out_of_turn: bool = False
    """Someone has placed twice running, so the pieces tell the opposite."""

    def __post_init__(self) -> None:
        if problems := quarto_rules.problems(self.board):
            raise IllegalPositionError(joined(problems, "; "))
        if self.hand is not None and content_of(self.hand) in self.board:
            cell = QUARTO.cell_name(self.board.index(content_of(self.hand)))
            raise IllegalPositionError(
                f"the piece in hand, {describe_piece(self.hand)} ({format_piece(self.hand)}), "
                f"is already on the board, on {cell}"
            )

    @property
    def placed(self) -> int:
        return QUARTO.size - self.board.count(EMPTY)

    @property
    def placer(self) -> int:
        """The player who places the next piece."""
        return 1 + (self.placed + self.out_of_turn) % 2

    @property
    def giver(self) -> int:
        """The player who placed the last piece, and chooses the next."""
        return 3 - self.placer

    @property
    def player(self) -> int:
        """The player who must act now."""
        return self.giver if self.hand is None else self.placer

    def empty_cells(self) -> list[int]:
        return [cell for cell, content in enumerate(self.board) if content == EMPTY]

    def spare_pieces(self) -> list[int]:
        """The pieces that are neither on the board nor in hand."""
        return [piece for piece in quarto_rules.unplayed(self.board) if piece != self.hand]

    def live_quartos(self) -> list[Quarto]:
        found = quarto_rules.quartos(self.board, self.rules)
        return [quarto for quarto in found if quarto.group not in self.lapsed]

    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        return self._outcome

    @cached_property
    def _outcome(self) -> Outcome | None:
        if not self.rules.scores_points and (live := self.live_quartos()):
            cells = dict.fromkeys(cell for quarto in live for cell in quarto.cells)
            return Outcome(self.placer if self.rules.maker_loses else self.giver, tuple(cells))
        if EMPTY in self.board:
            return None
        first, second = self.scores
        return Outcome(None if first == second else 1 if first > second else 2)

    def give(self, piece: int) -> "Position":
        """Hand `piece` to the placer."""
        self._require_unfinished()
        if self.hand is not None:
            raise IllegalMoveError("out_of_turn", "the piece in hand must be placed first")
        if piece not in self.spare_pieces():
            raise IllegalMoveError(
                "duplicate", f"the {describe_piece(piece)} piece is already on the board"
            )
        return replace(self, hand=piece)

    def place(self, cell: int) -> "Position":
        """Put the piece in hand on `cell`."""
        self._require_unfinished()
        if self.hand is None:
            raise IllegalMoveError("out_of_turn", "no piece has been given")
        if self.board[cell] != EMPTY:
            raise IllegalMoveError("occupied", f"{QUARTO.cell_name(cell)} already holds a piece")
        board = (*self.board[:cell], content_of(self.hand), *self.board[cell + 1 :])
        scores = list(self.scores)
        if self.rules.scores_points and (points := quarto_rules.points(board, self.rules, cell)):
            first_to_score = not quarto_rules.quartos(self.board, self.rules)
            scores[self.placer - 1] += points + FIRST_SCORE_BONUS * first_to_score
        return replace(self, board=board, hand=None, scores=(scores[0], scores[1]))

    def play(self, move: Move) -> "Position":
        placed = self if move.cell is None else self.place(move.cell)
        return placed if move.give is None else placed.give(move.give)

    def lapse(self) -> "Position":
        """Play on, although nobody called the quartos on the board."""
        return replace(self, lapsed=self.lapsed | {quarto.group for quarto in self.live_quartos()})

    def legal_moves(self) -> list[Move]:
        if self.outcome():
            return []
        spare = self.spare_pieces()
        if self.hand is None:
            return [Move(None, piece) for piece in spare]
        moves = []
        for cell in self.empty_cells():
            ends = self.place(cell).outcome() is not None
            moves += [Move(cell, None)] if ends else [Move(cell, piece) for piece in spare]
        return moves

    def _require_unfinished(self) -> None:
        if self.outcome():
            raise IllegalMoveError("game_over", "the game is over")

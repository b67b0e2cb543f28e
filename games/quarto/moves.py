"""Quarto moves in notation: `b2c` places on b2 and gives c. `b2` and `c` are its halves."""

import re

from foureyes.engine.errors import NotationError
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board, parse_piece
from foureyes.engine.quarto.pieces import format_piece
from foureyes.engine.quarto.position import Move, Position
from foureyes.engine.quarto.rules import rules_named
from foureyes.engine.typed import tidy
from foureyes.engine.wording import Text
from foureyes.games.advice import Advice
from foureyes.games.moves import LONGEST_MOVE
from foureyes.games.quarto.adviser import ADVISER


class QuartoMoves:
    def position(
        self, board: str | None, hand: str | None, rules: str, players: int, seed: int
    ) -> Position:
        cells = QUARTO.empty_board if board is None else parse_board(board)
        return Position(cells, None if hand is None else parse_piece(hand), rules_named(rules))

    def at_table(self, position: Position, player: int) -> Position:
        return position

    def hand(self, position: Position) -> str | None:
        return None if position.hand is None else format_piece(position.hand)

    def format(self, move: Move) -> str:
        cell = "" if move.cell is None else QUARTO.cell_name(move.cell)
        return cell + ("" if move.give is None else format_piece(move.give))

    def parse(self, text: str) -> Move:
        plain = "".join(tidy(text, LONGEST_MOVE).split())
        if not plain or not (parts := re.fullmatch(r"([a-z]\d)?([0-9a-f])?", plain)):
            raise NotationError(f"{text!r} is not a move: write a cell and a gift, as in b2c")
        cell, gift = parts.groups()
        return Move(QUARTO.parse_cell(cell) if cell else None, int(gift, 16) if gift else None)

    def solve(self, position: Position, seconds: float | None) -> tuple[str, Advice[Text]]:
        advice = ADVISER.advise(position, seconds)
        return f"{advice.fields['cell'] or ''}{advice.fields['give'] or ''}", advice


MOVES = QuartoMoves()

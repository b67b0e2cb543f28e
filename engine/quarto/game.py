"""Quarto behind the interface that all the games share."""

from dataclasses import dataclass

from foureyes.engine.game import Win
from foureyes.engine.grid import Board, Grid
from foureyes.engine.quarto import notation
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import content_of, describe_piece, piece_of, the_piece
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import RULES, problems, quartos, rules_named
from foureyes.engine.wording import Text, phrase


@dataclass(frozen=True)
class Quarto:
    grid: Grid = QUARTO

    title = "Quarto"
    call, win = phrase("Quarto!"), phrase("a quarto")
    rule_sets = tuple(RULES)
    player_counts = (2,)

    def parse_board(self, text: str) -> Board:
        return notation.parse_board(text)

    def parse_piece(self, text: str) -> int:
        return content_of(notation.parse_piece(text))

    def describe(self, content: int) -> Text:
        return describe_piece(piece_of(content))

    def refer(self, content: int) -> Text:
        return the_piece(piece_of(content))

    def wins(self, board: Board, rules: str) -> list[Win]:
        return [Win(quarto.cells, quarto.shared) for quarto in quartos(board, rules_named(rules))]

    def problems(self, board: Board, rules: str) -> list[Text]:
        return problems(board)

    def start(self, rules: str, players: int) -> Position:
        return Position(rules=rules_named(rules))

"""QuadroPlace behind the interface that every game offers."""

from dataclasses import dataclass

from foureyes.engine.game import Win
from foureyes.engine.grid import Board, Grid
from foureyes.engine.quadroplace import inference, notation
from foureyes.engine.quadroplace.patterns import filled_targets
from foureyes.engine.quadroplace.position import Position
from foureyes.engine.quadroplace.rules import LEVELS, SIDE_NAMES, SIDES
from foureyes.engine.wording import Text, phrase


@dataclass(frozen=True)
class QuadroPlace:
    grid: Grid
    title = "QuadroPlace"
    call, win = phrase("A target is filled!"), phrase("a filled target")
    rule_sets = tuple(LEVELS)
    player_counts = (2,)

    def parse_board(self, text: str) -> Board:
        return notation.parse_board(text)

    def parse_piece(self, text: str) -> int:
        return notation.parse_side(text)

    def describe(self, content: int) -> Text:
        return phrase(SIDE_NAMES[content])

    def refer(self, content: int) -> Text:
        return notation.a_piece(content)

    def wins(self, board: Board, rules: str) -> list[Win]:
        return [
            Win(target.cells, (SIDE_NAMES[side],))
            for side in SIDES
            for target in filled_targets(board, side)
        ]

    def problems(self, board: Board, rules: str) -> list[Text]:
        return inference.problems(board, LEVELS[rules])

    def start(self, rules: str, players: int) -> Position:
        return Position(LEVELS[rules])

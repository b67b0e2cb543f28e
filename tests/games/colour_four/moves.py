"""A move is a colour and a cell: `r@a1`."""

from foureyes.games.advice import Question
from tests.games.colour_four import GAME
from tests.games.colour_four.adviser import ADVISER


class ColourFourMoves:
    def position(self, board, hand, rules, players, seed):
        return ADVISER.position(Question(board or GAME.grid.empty_board))

    def at_table(self, position, player):
        return position

    def hand(self, position):
        return None

    def format(self, move):
        return f"{GAME.grid.contents[move[1]]}@{GAME.grid.cell_name(move[0])}"

    def parse(self, text):
        colour, _, cell = text.partition("@")
        return GAME.grid.parse_cell(cell), GAME.parse_piece(colour)

    def solve(self, position, seconds):
        advice = ADVISER.advise(position, seconds)
        (cell,) = advice.cells
        return self.format((cell, advice.board_after[cell])), advice


MOVES = ColourFourMoves()

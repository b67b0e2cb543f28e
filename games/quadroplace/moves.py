"""QuadroPlace moves in notation: `b2` places, `b2-b3` moves, `xc3` captures and `+d4` recovers."""

import re
from collections.abc import Sequence
from typing import Any

from foureyes.engine.errors import NotationError
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.position import Move, Position
from foureyes.engine.typed import tidy
from foureyes.engine.wording import Text
from foureyes.games.advice import Advice, Question
from foureyes.games.moves import LONGEST_MOVE
from foureyes.games.quadroplace.adviser import ADVISER

_CELL = r"[a-z]\d"
_MOVE = re.compile(rf"(?:({_CELL})-)?({_CELL})((?:x{_CELL})*)((?:\+{_CELL})*)")


class QuadroPlaceMoves:
    def position(
        self, board: str | None, hand: str | None, rules: str, players: int, seed: int
    ) -> Position:
        cells = QUADROPLACE.empty_board if board is None else board
        return ADVISER.position(Question(cells, hand, rules))

    def at_table(self, position: Position, player: int) -> Position:
        return position

    def hand(self, position: Position) -> str:
        return QUADROPLACE.contents[position.side]

    def format(self, move: Move) -> str:
        name = QUADROPLACE.cell_name
        origin = None if move.origin is None else name(move.origin)
        captures, recoveries = [*map(name, move.captures)], [*map(name, move.recoveries)]
        return _spelt(origin, name(move.cell), captures, recoveries)

    def parse(self, text: str) -> Move:
        if not (parts := _MOVE.fullmatch("".join(tidy(text, LONGEST_MOVE).split()))):
            raise NotationError(f"{text!r} is not a move: write it like b2, b2-b3 or b2-b3xc3+d4")
        origin, cell, captures, recoveries = (
            tuple(map(QUADROPLACE.parse_cell, re.findall(_CELL, part))) for part in parts.groups("")
        )
        return Move(cell[0], origin[0] if origin else None, captures, recoveries)

    def solve(self, position: Position, seconds: float | None) -> tuple[str, Advice[Text]]:
        advice = ADVISER.advise(position, seconds)
        move: Any = advice.fields
        return _spelt(move["from"], move["cell"], move["captures"], move["recoveries"]), advice


def _spelt(
    origin: str | None, cell: str, captures: Sequence[str], recoveries: Sequence[str]
) -> str:
    """With cells in one order, so that a move has one spelling."""
    path = f"{origin}-{cell}" if origin else cell
    return "+".join(["x".join([path, *sorted(captures)]), *sorted(recoveries)])


MOVES = QuadroPlaceMoves()

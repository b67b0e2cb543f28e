"""UNO Quatro moves in notation: `r3@c`, `b1s@c:ad` with a swap, and `return r3`."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

from foureyes.engine.errors import NotationError
from foureyes.engine.typed import tidy
from foureyes.engine.uno_quatro.notation import parse_tile
from foureyes.engine.uno_quatro.position import Exchange, Position
from foureyes.engine.uno_quatro.seat import Seat
from foureyes.engine.uno_quatro.tiles import HAND_SIZE, STOCK, format_tile
from foureyes.engine.uno_quatro.tray import Move, column_name
from foureyes.engine.wording import Text
from foureyes.games.advice import Advice, Question
from foureyes.games.moves import LONGEST_MOVE
from foureyes.games.uno_quatro.adviser import ADVISER

_COLUMNS = "".join(map(column_name, range(STOCK.grid.columns)))
_DROP = re.compile(rf"(.+)@\s*([{_COLUMNS}])(?:\s*:\s*([{_COLUMNS}]{{2}}))?")


class UnoQuatroMoves:
    def position(
        self, board: str | None, hand: str | None, rules: str, players: int, seed: int
    ) -> Position:
        """Player 1 is to move. The hands that are not given are dealt from the unseen tiles."""
        seat = ADVISER.position(Question(STOCK.grid.empty_board if board is None else board, hand))
        bag = Random(seed).sample(seat.unseen, len(seat.unseen))
        hands = [seat.hand] if seat.hand else []
        while len(hands) < players:
            hands.append(tuple(bag[:HAND_SIZE]))
            del bag[:HAND_SIZE]
        return Position(seat.tray, tuple(hands), tuple(bag), seed=seed)

    def at_table(self, position: Seat, player: int) -> Position:
        """The camera sees no hand, so every unseen tile is in the bag."""
        return Position(position.tray, ((),) * position.players, position.unseen, player)

    def hand(self, position: Position) -> str | None:
        return " ".join(map(format_tile, position.hand)) or None

    def format(self, move: Move | Exchange) -> str:
        if isinstance(move, Exchange):
            return "return" if move.tile is None else f"return {format_tile(move.tile)}"
        swap = [*map(column_name, move.swap or ())]
        return _spelt(format_tile(move.tile), column_name(move.column), swap)

    def parse(self, text: str) -> Move | Exchange:
        plain = tidy(text, LONGEST_MOVE).strip()
        if plain.startswith("return"):
            tile = plain.removeprefix("return")
            return Exchange(parse_tile(tile) if tile else None)
        if not (parts := _DROP.fullmatch(plain)):
            raise NotationError(
                f"{text!r} is not a move: write a tile and a column, a to {_COLUMNS[-1]}, as in "
                "r3@c, b1s@c:ad with a swap, or return r3"
            )
        swap = sorted(map(_COLUMNS.index, parts[3] or ""))
        column = _COLUMNS.index(parts[2])
        return Move(parse_tile(parts[1]), column, (swap[0], swap[1]) if swap else None)

    def solve(self, position: Position, seconds: float | None) -> tuple[str, Advice[Text]]:
        """It sees no hand but the mover's."""
        advice = ADVISER.advise(Seat(position.tray, position.hand, len(position.hands)), seconds)
        move: Any = advice.fields
        if move["tile"] is None:
            return f"return {move.get('exchange', '')}".strip(), advice
        return _spelt(move["tile"], move["column"], move["swap"] or ()), advice


def _spelt(tile: str, column: str, swap: Sequence[str]) -> str:
    return f"{tile}@{column}:{''.join(sorted(swap))}".removesuffix(":")


MOVES = UnoQuatroMoves()

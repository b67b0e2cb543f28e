"""What is wrong with a Quarto board that no legal moves lead to."""

from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.wording import at, phrase
from foureyes.referee.events import cells_at, differing, the_piece
from foureyes.referee.faults import displaced
from foureyes.referee.protocol import Fault


def fault_in(game: Game, board: Board, seen: Board, owed: int) -> Fault | None:
    """`owed` is the content that must be placed next, or `EMPTY` for any."""
    if fault := displaced(game, board, seen):
        return fault
    new, name = differing(board, seen), game.grid.cell_name
    for cell in new:
        twins = tuple(twin for twin, held in enumerate(seen) if held == seen[cell])
        if len(twins) > 1:
            message = phrase(
                "I see {piece} twice, but a set has only one. Take off the one {where}.",
                piece=the_piece(game, seen[cell]),
                where=at(name(cell)),
            )
            question = phrase(
                "Are the pieces {where} exactly alike?", where=cells_at(game.grid, twins)
            )
            return Fault("duplicate", twins, message, question=question)
    if new and owed != EMPTY and owed not in seen:
        message = phrase(
            "That is not the piece that was handed over. Take off the one {where}, "
            "and place {piece}.",
            where=at(name(new[0])),
            piece=the_piece(game, owed),
        )
        return Fault("wrong_piece", tuple(new), message)
    return None

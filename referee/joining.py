"""What may be concluded from a board that was joined, before any move has been seen on it.

Moves vouch for their pieces: the cell was empty, a hand came, and now it is not. A first view has
no such witness, and may be a misread empty board.
"""

from foureyes.engine.grid import Grid
from foureyes.referee.history import History
from foureyes.referee.protocol import Action, Doubt
from foureyes.referee.sight import Sight

# The log-odds, about 20 to 1, from which a piece that nobody saw arrive is surely there.
_SURELY_THERE = 3.0
_UNSURE = "I am not sure enough of this board to give a result. Show me it more clearly."


def may_be_empty(grid: Grid, sight: Sight) -> bool:
    """The room shows through an upright board, and can look faintly like pieces."""
    return grid.upright and bool(sight.presence.max() < _SURELY_THERE)


def is_unwitnessed(history: History) -> bool:
    return any(history.referee.board) and not any(moment.touched for moment in history.moments)


def doubt_on_joining(history: History, action: Action) -> Doubt | None:
    """Why a result that the referee would give by itself must wait, if it must."""
    if not is_unwitnessed(history):
        return None
    after, said = history.referee.play(action, history.now.clock)
    if not said:
        return None
    faint = tuple(
        cell
        for cell, piece in enumerate(history.pieces)
        if piece and piece.presence < _SURELY_THERE and (cell in action.cells or not action.cells)
    )
    # A line that is sure is declared. One that wins only when the game is ended is a best guess.
    guessed = action.name == "end" and after.winner != history.referee.winner
    return Doubt(faint, _UNSURE) if faint or guessed else None

"""The faults that every game shares: pieces moved, removed, swapped or replaced."""

from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.wording import joined, listed, phrase, plural
from foureyes.referee.events import cells_at, the_piece
from foureyes.referee.protocol import Fault

JUMBLED = "rearranged"
"""So little is as it was that it may be a bad picture, or another game."""


def displaced(game: Game, board: Board, seen: Board) -> Fault | None:
    """What has happened to the pieces of `board`, or None if they all stand where they stood."""
    lost = [cell for cell, held in enumerate(board) if held not in (EMPTY, seen[cell])]
    gained = [cell for cell, held in enumerate(seen) if held not in (EMPTY, board[cell])]
    if not lost:
        return None
    kept = len(board) - board.count(EMPTY) - len(lost)
    # One move or one swap is named, however bare the board.
    if len({*lost, *gained}) > 3 and len(lost) > kept:
        message = phrase("The pieces are not where they were. Put them back, or start a new game.")
        return Fault(JUMBLED, tuple(sorted({*lost, *gained})), message)

    went: dict[int, int] = {}
    for cell in lost:
        if alike := [to for to in gained if seen[to] == board[cell] and to not in went.values()]:
            went[cell] = alike[0]
    cells = tuple(sorted({*lost, *went.values()}))
    if went and set(went.values()) == set(lost):
        kind, what = "swapped", phrase("Pieces have changed places.")
    elif went:
        kind, what = "moved", plural("A piece has moved.", "Pieces have moved.", len(went))
    elif any(seen[cell] == EMPTY for cell in lost):
        kind = "removed"
        what = plural("A piece has been taken off.", "Pieces have been taken off.", len(lost))
    else:
        kind = "replaced"
        what = plural("A piece has been replaced.", "Pieces have been replaced.", len(lost))
    homes = listed(
        phrase(
            "{piece} back {where}", piece=the_piece(game, board[c]), where=cells_at(game.grid, [c])
        )
        for c in lost
    )
    return Fault(kind, cells, joined([what, phrase("Put {pieces}.", pieces=homes)]))

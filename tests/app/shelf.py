"""Games that are played on painted boards and stored, for the tests of what is done with them."""

from foureyes.games.registry import GAMES
from foureyes.referee.inputs import Call, Finish, See
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.sources.frames import Frame
from tests.app.painted import paint
from tests.referee.sight import photo_of

TALL_DIAGONAL = "a1=2 b2=7 c3=a d4=f"
"""Player 1 gives a tall piece on move 3, and player 2 wins with it."""
RED_ROW = "a1=r1 b1=r2 c1=r3 d1=r5"
"""Player 2 wins."""
CENTRAL_TARGET = "c4=x e5=o d3=x f6=o c3=x f5=o d4=x"
"""Player 1 wins the round."""
WON = {"quarto": TALL_DIAGONAL, "uno-quatro": RED_ROW, "quadroplace": CENTRAL_TARGET}
DOUBTFUL_DIAGONAL = "a1=2 b2=7 c3=a d4=f/d"
"""Its last piece is more likely tall than short, so the win is a guess."""


def play(library, moves, game="quarto", *, start=None, end="stopped", **settings):
    """Store a game, and return it. It needs the fixture `painted`.

    A move is "a1=2", "a1=2/3" for a piece that may be another, "call=2", or "clear=". With
    `start`, the moves come 10 seconds apart from then.
    """
    session, grid = Session(Settings(game, **settings), library=library), GAMES.grid(game)
    board = list(grid.empty_board)
    for index, move in enumerate(["clear=", *moves.split()]):
        where, what = move.split("=")
        seconds = None if start is None else start + 10 * index
        if where == "call":
            session.apply(Call(int(what)))
            continue
        piece, *others = map(grid.contents.index, (what or ".").split("/"))
        if where == "clear":
            board = list(grid.empty_board)
        else:
            board[grid.parse_cell(where)] = piece
        if others:
            doubt = {grid.parse_cell(where): ({piece: 0.7, others[0]: 0.3}, 1)}
            session.apply(See(photo_of(grid, board, cells=doubt), index, seconds, photo=True))
        else:
            session.see(Frame(paint(tuple(board), game), index, seconds), photo=True)
    id = session.id
    if end:
        session.apply(Finish(end=end))
    session.close()
    return library.get(id)

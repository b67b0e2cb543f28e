"""Writing an accepted story into a game's history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.referee.evidence import Piece, Pieces, any_piece, observe, only
from foureyes.referee.history import History
from foureyes.referee.legal import Start, Story, after
from foureyes.referee.protocol import Action, Referee
from foureyes.referee.sight import Sight


def accept(history: History, story: Story, sight: Sight, *, new_viewpoint: bool) -> None:
    """Add the view to the evidence, and announce the story with the pieces as now understood."""
    origin, contents = story.origin, len(history.game.grid.contents)
    start = history.moments[-1 - origin.back]
    stages = [pieces_for(origin.referee.board, start.referee.board, start.pieces, contents)]
    arrivals = []
    for step in story.steps:
        arrival = Piece.unseen(only(tuple(step.pieces), contents))
        changes: dict[int, Piece | None] = after(step, stages[-1], None, arrival)
        stages.append(tuple(changes.get(cell, piece) for cell, piece in enumerate(stages[-1])))
        arrivals.append(arrival)

    observe(stages[-1], sight, new_viewpoint=new_viewpoint)
    final = history.identified(stages[-1])
    names = {piece: held for piece, held in zip(stages[-1], final, strict=True) if piece}
    first = tuple(
        names.get(piece, held) if piece else EMPTY
        for piece, held in zip(stages[0], origin.referee.board, strict=True)
    )
    actions = [
        replace(step.action, piece=names.get(arrival, step.action.piece))
        for step, arrival in zip(story.steps, arrivals, strict=True)
    ]
    if actions and not _playable(origin.referee.with_board(first), actions, history.now.clock):
        # The rules allowed these steps only with the pieces as the search had read them.
        first, actions = story.first_board, [step.action for step in story.steps]

    if origin.start is Start.TAKEN_BACK:
        history.go_back(origin.back)
    history.correct(first, stages[0])
    for action, pieces in zip(actions, stages[1:], strict=True):
        history.play(action, pieces)
    history.correct(final)


def pieces_for(
    board: Board, before: Board, pieces: Iterable[Piece | None], contents: int
) -> Pieces:
    """The pieces of `before`, with unseen ones on the cells where `board` differs from it."""
    return tuple(
        piece if held == was else None if held == EMPTY else Piece.unseen(any_piece(contents))
        for held, was, piece in zip(board, before, pieces, strict=True)
    )


def _playable(referee: Referee, actions: Sequence[Action], seconds: float) -> bool:
    try:
        for action in actions:
            referee, _ = referee.play(action, seconds)
    except InputError:
        return False
    return True

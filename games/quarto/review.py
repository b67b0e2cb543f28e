"""A Quarto game gone over in a player's words, and tried again from any of its moves.

The solver is imported only where it is used: the first time, that compiles it.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import content_of, piece_of, the_piece
from foureyes.engine.quarto.position import Move, Position
from foureyes.engine.wording import Text, at, in_points, joined, phrase, who
from foureyes.games.advice import Moment, Retry, ReviewedMove
from foureyes.games.quarto.moves import MOVES
from foureyes.games.quarto.referee import QuartoReferee

if TYPE_CHECKING:
    from foureyes.engine.quarto.review import Ending, Step

REVIEW_SECONDS = 2.0


class QuartoReviewer:
    def review(self, referee: QuartoReferee, seconds: float | None = None) -> list[ReviewedMove]:
        from foureyes.engine.quarto.review import review

        return [
            ReviewedMove(
                step.player,
                _deed(step.move),
                step.after.board,
                step.value,
                step.verdict,
                _comment(step),
                step.move.cell,
                step.best.move.cell if step.best and _better(step) else None,
            )
            for step in review(_steps(referee), _allowed(referee, seconds))
        ]

    def better_line(
        self, referee: QuartoReferee, step: int, seconds: float | None = None
    ) -> list[Moment]:
        from foureyes.engine.quarto.review import best_line
        from foureyes.engine.quarto.solver import evaluate

        position, allowed = _before(referee, step), _allowed(referee, seconds)
        line = best_line(position, evaluate(position, allowed).move, allowed)
        return [_moment(each.before, each.move, who(each.player)) for each in line]

    def retry(self, referee: QuartoReferee, step: int, moves: Sequence[str]) -> Retry:
        from foureyes.engine.quarto.solver import evaluate

        position, moments = _before(referee, step), list[Moment]()
        person, given = position.player, [MOVES.parse(move) for move in moves]
        while given or (position.player != person and not position.outcome()):
            move = given.pop(0) if given else evaluate(position, REVIEW_SECONDS).move
            move = move if move.cell is None else Move(move.cell, None)
            mover = who(person) if position.player == person else phrase("The computer")
            moments.append(_moment(position, move, mover))
            position = position.play(move)
        if outcome := position.outcome():
            won = phrase("You win!") if outcome.winner == person else phrase("The computer wins.")
            prompt = won if outcome.winner else phrase("A draw.")
            return Retry(moments, position.board, prompt, line=outcome.cells)
        if position.hand is None:
            gifts = {MOVES.format(Move(None, p)): content_of(p) for p in position.spare_pieces()}
            return Retry(moments, position.board, phrase("Tap the piece to give."), pieces=gifts)
        cells = {QUARTO.cell_name(cell): cell for cell in position.empty_cells()}
        prompt = phrase("Tap a cell for {piece}.", piece=the_piece(position.hand))
        return Retry(moments, position.board, prompt, content_of(position.hand), cells)


def _allowed(referee: QuartoReferee, seconds: float | None) -> float:
    from foureyes.engine.quarto.solver import time_limit

    return time_limit(referee.calls.rules, REVIEW_SECONDS) if seconds is None else seconds


def _steps(referee: QuartoReferee) -> "list[Step]":
    """From the board as it is known in the end, so that a correction holds for the whole game."""
    from foureyes.engine.quarto.review import steps_of

    calls, board = referee.calls, referee.board
    first = calls.order[: calls.joined]
    start = tuple(held if cell in first else EMPTY for cell, held in enumerate(board))
    made = zip(calls.placers[calls.joined :], calls.order[calls.joined :], strict=True)
    placements = [(player, piece_of(board[cell]), cell) for player, cell in made]
    ending: Ending = "called"
    if not calls.awards and referee.strict:
        ending = "uncalled"
    elif placements and calls.winner not in (None, placements[-1][0]):
        ending = "called" if calls.rules.maker_loses else "claimed"
    return list(steps_of(Position(start, rules=calls.rules), placements, ending))


def _before(referee: QuartoReferee, step: int) -> Position:
    if not 0 <= step < len(steps := _steps(referee)):
        raise InputError(f"this game has no step {step}")
    return steps[step].before


def _deed(move: Move) -> Text:
    if move.cell is not None:
        return phrase("placed it {where}", where=at(QUARTO.cell_name(move.cell)))
    assert move.give is not None
    return phrase("gave {piece}", piece=the_piece(move.give))


def _moment(position: Position, move: Move, mover: Text) -> Moment:
    after = position.play(move)
    message: Text
    if move.cell is not None:
        where = at(QUARTO.cell_name(move.cell))
        message = phrase("{player} places it {where}.", player=mover, where=where)
    else:
        message = phrase("{player} gives {piece}.", player=mover, piece=the_piece(move.give))
    cells: tuple[int, ...] = () if move.cell is None else (move.cell,)
    if outcome := after.outcome():
        message = joined([message, phrase("Quarto!") if outcome.cells else ""])
        cells = outcome.cells or cells
    return Moment(MOVES.format(move), message, after.board, cells)


def _better(step: "Step") -> bool:
    return step.verdict not in ("best", "unknown") and not step.uncalled


def _comment(step: "Step") -> Text:
    if step.claimed:
        return phrase("It made a quarto, which {player} called first.", player=who(3 - step.player))
    if step.uncalled:
        return phrase("It made a quarto, which nobody called.")
    if step.best is None or not _better(step):
        return ""
    best = step.best.move
    if best.cell is not None:
        better = phrase("Placing it {where}", where=at(QUARTO.cell_name(best.cell)))
    else:
        better = phrase("Giving {piece}", piece=the_piece(best.give))
    if step.best.value == step.value and step.cost:
        return phrase("{move} was better by {points}.", move=better, points=in_points(step.cost))
    if step.best.value == "draw":
        return phrase("{move} would have held the draw.", move=better)
    if best.give is None:
        return phrase("{move} would have won at once.", move=better)
    return phrase("{move} would have led to a win.", move=better)


REVIEWER = QuartoReviewer()

"""Quarto advice and the computer player, in a player's words.

The solver is imported only where it is used: the first time, that compiles it.
"""

import re
from dataclasses import replace
from random import Random
from typing import Any

from foureyes.engine.errors import IllegalPositionError, InputError, NotationError
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board, parse_piece
from foureyes.engine.quarto.pieces import format_piece, the_piece
from foureyes.engine.quarto.position import Move, Position
from foureyes.engine.quarto.rules import FIRST_SCORE_BONUS, points, rules_named
from foureyes.engine.quarto.threats import points_by_cell, threats
from foureyes.engine.wording import Text, at, in_turn, listed, marked, phrase
from foureyes.games.advice import Advice, Question, Strength

# Enough to prove nearly every position from five placed pieces on, or six under the point rules.
DEFAULT_SECONDS = 4.0


class QuartoAdviser:
    details = ("score",)

    def position(self, question: Question) -> Position:
        """Its details may give the `score`: the points of the player to act, and the other's."""
        rules = rules_named(question.rules)
        board = parse_board(question.board) if isinstance(question.board, str) else question.board
        hand = None if question.hand is None else parse_piece(question.hand)
        position = Position(board, hand, rules)
        _require_unfinished(position)
        score = question.details.get("score")
        return position if score is None else _with_score(position, str(score))

    def prepare(self) -> None:
        self.advise(Position(hand=0), seconds=0)

    def advise(
        self, position: Position, seconds: float | None = None, *, hints: bool = False
    ) -> Advice[Text]:
        _require_unfinished(position)
        from foureyes.engine.quarto.reasons import explain, placements_to_end
        from foureyes.engine.quarto.solver import solve, time_limit

        allowed = time_limit(position.rules, DEFAULT_SECONDS) if seconds is None else seconds
        solution = solve(position, allowed / 2 if hints else allowed, patient=hints)
        advice = _advice(position, solution.move, own=False)
        fields = {**advice.fields, "ends_in": placements_to_end(position, solution)}
        if position.rules.scores_points:
            fields["margin"] = (solution.least + solution.lead) / 2 if solution.exact else None
        if hints:
            fields |= _hints(position, solution.move, allowed / 2)
        return replace(
            advice,
            value=solution.value,
            proven=solution.exact if position.rules.scores_points else solution.value != "unknown",
            reason=explain(position, solution),
            fields=fields,
        )

    def computer_move(self, position: Position, strength: Strength, random: Random) -> Advice[Text]:
        _require_unfinished(position)
        from foureyes.engine.quarto.players import easy_move, hard_move, medium_move

        choose = {"easy": easy_move, "medium": medium_move, "hard": hard_move}[strength]
        return _advice(position, choose(position, random), own=True)

    def hand_in(self, reader: Any, image: Any, view: Any) -> str | None:
        view = view if view.spares else reader.read(image, after=view, spares=True)
        content = getattr(view, "piece_set_apart", None)
        return None if content is None else QUARTO.contents[content]


def _require_unfinished(position: Position) -> None:
    if position.outcome():
        made = [] if position.rules.scores_points else position.live_quartos()
        cause = phrase("there are {made}", made=listed(quarto.describe() for quarto in made))
        cause = cause if made else phrase("the board is full")
        raise IllegalPositionError(phrase("the game is over: {cause}", cause=cause))


def _with_score(position: Position, text: str) -> Position:
    if not position.rules.scores_points:
        raise InputError(f"the {position.rules.name} rules keep no score")
    number = r"(\d{1,2}(?:\.[05]0*)?)"
    if not (match := re.fullmatch(rf"[\s\[(]*{number}[\s:,/-]+{number}[\s\])]*", text)):
        raise NotationError(
            f"a score is your points and then your opponent's, as 2.5:1, not {text!r}"
        )
    own, other = float(match[1]), float(match[2])
    scored = points(position.board, position.rules)
    total = scored + FIRST_SCORE_BONUS * bool(scored)
    if own + other != total:
        raise IllegalPositionError(
            f"the score adds up to {own + other:g}, but the board has scored {total:g}"
        )
    return replace(position, scores=(own, other) if position.player == 1 else (other, own))


def _advice(position: Position, move: Move, *, own: bool) -> Advice[Text]:
    """The computer's `own` move is for a person to carry out."""
    cell, clauses = None if move.cell is None else QUARTO.cell_name(move.cell), []
    if cell:
        order = marked("place my piece {where}") if own else marked("place it {where}")
        clauses.append(phrase(order, where=at(cell)))
    if move.give is not None:
        order = marked("I give you {piece}") if own else marked("give {piece}")
        clauses.append(phrase(order, piece=the_piece(move.give)))
    return Advice(
        "unknown",
        False,
        in_turn(clauses),
        reason="",
        cells=() if move.cell is None else (move.cell,),
        board_after=position.board if move.cell is None else position.place(move.cell).board,
        fields={"cell": cell, "give": None if move.give is None else format_piece(move.give)},
    )


def _hints(position: Position, move: Move, seconds: float) -> dict[str, Any]:
    """What each piece is worth as a gift, once the advised placement is made."""
    from foureyes.engine.quarto.solver import gift_values

    if move.give is None:
        return {"gifts": {}, "deadly": []}
    after = position.play(Move(move.cell, None))
    quarto_wins = not (after.rules.maker_loses or after.rules.scores_points)
    standing = threats(after.board, after.rules) if quarto_wins else []
    values = gift_values(after, seconds)
    return {
        "gifts": {format_piece(gift): value for gift, value in values.items()},
        "deadly": [format_piece(gift) for gift in values if points_by_cell(standing, gift)],
    }


ADVISER = QuartoAdviser()

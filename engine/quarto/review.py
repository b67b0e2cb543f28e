"""Go over a game with the solver: what each gift and placement was worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from foureyes.engine.quarto.position import Move, Position
from foureyes.engine.quarto.solver import OPPOSITE, Solution, Value, evaluate, evaluate_gifts

Ending = Literal["called", "uncalled", "claimed"]
"""What became of a quarto that the last piece made."""
Annotation = Literal["best", "missed_win", "mistake", "lost_the_game", "unknown"]


@dataclass(frozen=True)
class Step:
    """Half a turn: a gift or a placement. Values are for the player who made it."""

    before: Position
    move: Move
    after: Position
    uncalled: bool = False
    """It made a quarto, which its maker did not call."""
    claimed: bool = False
    """The opponent did, and won by it."""
    best: Solution | None = None
    """Of the position before it."""
    value: Value = "unknown"
    cost: float = 0
    """Under the point rules, the points that it threw away."""
    verdict: Annotation = "unknown"

    @property
    def player(self) -> int:
        return self.before.player


def review(steps: Sequence[Step], seconds: float) -> list[Step]:
    """The steps, weighed. Each position gets up to `seconds` of search."""
    solutions: dict[Position, Solution] = {}
    # Backwards, because once a position is too hard, all the earlier ones are.
    for step, position in ((s, at) for s in reversed(steps) for at in (s.after, s.before)):
        if position in solutions or position.outcome():
            continue
        if step.move.give is not None and (after := solutions.get(step.after)):
            solutions[position] = evaluate_gifts(position, step.move.give, after, seconds)
        else:
            solutions[position] = evaluate(position, seconds)
        if solutions[position].value == "unknown":
            break
    steps = [_weighed(step, solutions) for step in steps]
    return [
        replace(step, verdict=_verdict(step, steps[index + 1 :]))
        for index, step in enumerate(steps)
    ]


def steps_of(
    start: Position, placements: Sequence[tuple[int, int, int]], ending: Ending = "called"
) -> Iterator[Step]:
    """Each placement is a player, a piece and a cell."""
    position = start
    for number, (player, piece, cell) in enumerate(placements, 1):
        out_of_turn = player != 1 + position.placed % 2
        before = replace(position, hand=None, out_of_turn=out_of_turn).lapse()
        handed = before.give(piece)
        position = handed.place(cell)
        yield Step(before, Move(None, piece), handed)
        made = not position.rules.scores_points and bool(position.live_quartos())
        last = number == len(placements)
        uncalled, claimed = made and (not last or ending != "called"), last and ending == "claimed"
        after = position.lapse() if uncalled and not claimed else position
        yield Step(handed, Move(cell, None), after, uncalled, made and claimed)


def best_line(position: Position, first: Move, seconds: float) -> Iterator[Step]:
    """A gift or a placement, and then the best play on both sides, until the game ends."""
    move = first
    while True:
        move = Move(move.cell, None) if move.cell is not None else move
        yield Step(position, move, after := position.play(move))
        if after.outcome() or (solution := evaluate(after, seconds)).value == "unknown":
            return
        position, move = after, solution.move


def _weighed(step: Step, solutions: dict[Position, Solution]) -> Step:
    best, then = solutions.get(step.before), solutions.get(step.after)
    value: Value = "unknown"
    margin = None
    if step.claimed:
        value = "loss"
    elif outcome := step.after.outcome():
        value = "draw" if not outcome.winner else "win" if outcome.winner == step.player else "loss"
        margin = 2 * step.after.scores[step.player - 1] - sum(step.after.scores)
    elif then:
        same_player = step.after.player == step.player
        value = then.value if same_player else OPPOSITE[then.value]
        if then.exact:
            margin = (then.least + then.lead) / (2 if same_player else -2)
    cost = 0.0
    if step.before.rules.scores_points and best and best.exact and margin is not None:
        cost = (best.least + best.lead) / 2 - margin
    return replace(step, best=best, value=value, cost=cost)


def _verdict(step: Step, later: Sequence[Step]) -> Annotation:
    was = step.best.value if step.best else "unknown"
    if "unknown" in (was, step.value):
        return "unknown"
    if step.value == "loss" and was != "loss":
        lost_for_good = all(
            other.value == ("loss" if other.player == step.player else "win") for other in later
        )
        if lost_for_good:
            return "lost_the_game"
        return "missed_win" if was == "win" else "mistake"
    if was == "win" and (step.value != "win" or _passed_up_a_quarto(step)):
        return "missed_win"
    return "mistake" if step.cost > 0 else "best"


def _passed_up_a_quarto(step: Step) -> bool:
    ends_at_once = step.best is not None and step.best.move.give is None
    return ends_at_once and not step.after.outcome()

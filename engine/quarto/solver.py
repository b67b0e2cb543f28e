"""The value of a position and its best move, proven where the time allows.

Scores are as `search/__init__.py` defines them, for the player who must act.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.position import Move, Position
from foureyes.engine.quarto.rules import STANDARD, Rules
from foureyes.engine.quarto.search.probe import OutOfTimeError, Probe
from foureyes.engine.quarto.threats import points_by_cell, threats

Value = Literal["win", "draw", "loss", "unknown"]
OPPOSITE: dict[Value, Value] = {"win": "loss", "draw": "draw", "loss": "win", "unknown": "unknown"}

BOOK_DEPTH = 4
"""The most placed pieces in a position of the opening book."""

# A search that stops while this many cells are still empty costs a few percent of a full one,
# and one that stops later costs nearly as much as a full one.
_CHEAP_HORIZON = 7
# With more empty cells than this, a full points search rarely ends within seconds, so it pays
# to deepen the estimate further first.
_POINTS_SOLVED_FROM = 10
# Two attributes in each of 19 groups, in half points, and the bonus.
_MOST_HALF_POINTS = 77

# Up to this many empty cells, the opponent's replies in a drawn position are all solved, which
# takes a few milliseconds. Each further cell multiplies that by about eight.
_EXACT_TRAPS = 8
_EXACT_TRAPS_WITH_PATIENCE = 10


@dataclass(frozen=True)
class Solution:
    move: Move
    least: int
    """The move makes sure of this score."""
    most: int
    """No move makes sure of more."""
    lead: int = 0
    """Under the point rules, the half points by which the mover is already ahead."""
    estimate: int | None = None
    """Under the point rules, the score as far ahead as the search could see."""
    losing_replies: int | None = None
    """In a drawn position, how many of the opponent's replies were found to lose."""
    nodes: int = 0

    @property
    def exact(self) -> bool:
        return self.least == self.most

    @property
    def value(self) -> Value:
        if self.least + self.lead > 0:
            return "win"
        if self.most + self.lead < 0:
            return "loss"
        return "draw" if self.exact else "unknown"


def time_limit(rules: Rules, otherwise: float) -> float:
    """Endless for the standard rules: all is within reach there, even on a busy machine."""
    return math.inf if rules == STANDARD else otherwise


def evaluate(position: Position, seconds: float = math.inf) -> Solution:
    """A move that wins soonest or loses latest, or any that draws. The game must not be over."""
    return _from_book(position) or search(Probe(position, seconds))


def evaluate_gifts(position: Position, gift: int, after: Solution, seconds: float) -> Solution:
    """As `evaluate`, when one gift has been solved: `after` is of the position that it leads to.

    Only better gifts are then looked for, which halves the search.
    """
    if position.rules.scores_points or not after.exact:
        return evaluate(position, seconds)
    known = Move(None, gift), -after.least
    return _from_book(position) or _find_end(Probe(position, seconds), known)


def solve(position: Position, seconds: float = math.inf, *, patient: bool = False) -> Solution:
    """As `evaluate`, but a draw is played so that the opponent has the most ways to go wrong."""
    if known := _from_book(position):
        return known
    probe = Probe(position, seconds)
    solution = search(probe)
    if solution.value == "draw" and solution.move.give is not None:
        exact_from = _EXACT_TRAPS_WITH_PATIENCE if patient else _EXACT_TRAPS
        solution = _trickiest_draw(probe, solution, exact_from)
    return replace(solution, nodes=probe.nodes)


def gift_values(position: Position, seconds: float = math.inf) -> dict[int, Value]:
    """What each piece is worth to the player who must give one."""
    gifts = position.spare_pieces()
    each = seconds / len(gifts)
    return {gift: OPPOSITE[evaluate(position.give(gift), each).value] for gift in gifts}


def _from_book(position: Position) -> Solution | None:
    if position.rules != STANDARD or position.placed > BOOK_DEPTH:
        return None
    # It loads numpy, which takes longer than any later position does to solve.
    from foureyes.engine.quarto import book

    if position.hand is not None:
        entry = book.look_up(position)
        return entry and Solution(entry[1], entry[0], entry[0])
    standing = threats(position.board, position.rules)
    safe = [gift for gift in position.spare_pieces() if not points_by_cell(standing, gift)]
    scores = {}
    for gift in safe:
        if not (entry := book.look_up(position.give(gift))):
            return None
        scores[Move(None, gift)] = -entry[0]
    # Among equals, the gift after which fewest replies do not lose at once.
    sound = Probe(position).all_sound_replies(len(position.empty_cells()) - 1)
    best = max(scores, key=lambda move: (scores[move], -sound[move]))
    return Solution(best, scores[best], scores[best])


def search(probe: Probe) -> Solution:
    """As `evaluate`, without the book."""
    position = probe.position
    solution = _count_points(probe) if position.rules.scores_points else _find_end(probe)
    move = solution.move
    if move.cell is not None and position.place(move.cell).outcome():
        move = Move(move.cell, None)
    return replace(solution, move=move, nodes=probe.nodes)


class _Bounds:
    """The scores that are still possible, and a move that makes sure of the lowest."""

    def __init__(self, probe: Probe, scores: Iterable[int]) -> None:
        self.probe = probe
        self.scores = sorted(scores)
        self.move: Move | None = None

    def test(self, target: int) -> None:
        if self.scores[0] < target <= self.scores[-1]:
            move = self.probe.find(target)
            self.move = move or self.move
            self.scores = [score for score in self.scores if (score >= target) == bool(move)]

    def close_in(self, guess: int) -> None:
        """Step from the guess to the score: tests far from the score would tell less."""
        while len(self.scores) > 1:
            self.test(min(self.scores[1:], key=lambda score: abs(score - guess)))

    def best_move(self) -> Move:
        """Until a test is passed, all that is known is that no move does worse than the worst."""
        return self.move or self.probe.position.legal_moves()[0]


def _find_end(probe: Probe, known: tuple[Move, int] | None = None) -> Solution:
    """`known` is a move, and the score that it makes sure of."""
    position = probe.position
    left = QUARTO.size - position.placed
    wins_first = (position.hand is not None) != position.rules.maker_loses
    # The placements alternate, so each number of empty cells is a win or else a loss.
    ends = [n if (left - n) % 2 != wins_first else -n for n in range(left, 0, -1)]
    targets = [end if end > 0 else end + 1 for end in ends]
    # Look a little way ahead, so that there is a sane move if time runs out. Then settle the
    # value, safety first, and only then how soon the game ends.
    cheap = max(2, left + 1 - _CHEAP_HORIZON)
    bounds = _Bounds(probe, [0, *ends])
    if known:
        bounds.move, bounds.scores = known[0], [s for s in bounds.scores if s >= known[1]]
    with suppress(OutOfTimeError):
        for target in (*targets[:cheap], 0, 1, *targets[cheap:]):
            bounds.test(target)
    return Solution(bounds.best_move(), bounds.scores[0], bounds.scores[-1])


def _count_points(probe: Probe) -> Solution:
    position = probe.position
    left = QUARTO.size - position.placed
    ahead, behind = position.scores if position.player == 1 else position.scores[::-1]
    lead = round(2 * (ahead - behind))
    span = range(-_MOST_HALF_POINTS, _MOST_HALF_POINTS + 1)
    scores = [score for score in span if score == 0 or score % 2 == probe.bonus]
    last_horizon = _CHEAP_HORIZON if left <= _POINTS_SOLVED_FROM else 4
    exact = _Bounds(probe, scores)
    move, estimate = None, 0
    with suppress(OutOfTimeError):
        for probe.horizon in range(left - 1, last_horizon - 1, -1):
            rough = _Bounds(probe, scores)
            rough.close_in(estimate)
            move, estimate = rough.best_move(), rough.scores[0]
        probe.horizon = 0
        exact.test(-lead)
        exact.test(1 - lead)
        exact.close_in(estimate)
    probe.horizon = 0
    least, most = exact.scores[0], exact.scores[-1]
    move = exact.move or move or exact.best_move()
    return Solution(move, least, most, lead, estimate=min(max(estimate, least), most))


def _trickiest_draw(probe: Probe, draw: Solution, exact_from: int) -> Solution:
    """The drawing move that leaves the fewest sound replies, or the best found in the time."""
    position = probe.position
    left = QUARTO.size - position.placed - (position.hand is not None)
    replies, exact = left * (left - 1), left < exact_from
    if position.rules.scores_points and not exact:
        return draw
    # Otherwise the replies that count are those that lose within two of our own turns.
    better = draw.least + 1 if exact else left - 3
    # Cheap tests come first: which replies lose at once, and whether the move itself does.
    at_a_glance = better if position.rules.scores_points else max(1, left - 1)
    passable = draw.least if exact else 1 - left
    fewest = replies + 1
    with suppress(OutOfTimeError):
        rough = probe.all_sound_replies(at_a_glance)
        for move in sorted(rough, key=rough.__getitem__):
            if probe.reaches(move, passable):
                sound = probe.sound_replies(move, better, fewest)
                if sound < fewest and (exact or probe.reaches(move, draw.least)):
                    fewest, draw = sound, replace(draw, move=move, losing_replies=replies - sound)
    return draw

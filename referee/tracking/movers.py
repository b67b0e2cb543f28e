"""Who made each move, where the board does not tell: turn order, passes, and the arms' sides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from foureyes.engine.errors import InputError
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, MISCOUNT, SURPRISE, WIDTH
from foureyes.referee.protocol import Action
from foureyes.referee.tracking.history import SET, START, History, Occurrence, Time
from foureyes.referee.tracking.hypothesis import Hypothesis
from foureyes.referee.tracking.likelihood import fitted, seat_score, seated

# The count of turns is not trusted across a view with more moves than this.
_MOST_MOVES = 2


class _Slip(NamedTuple):
    """A turn that may have been miscounted."""

    held: Hypothesis
    at: int
    """The ply before which it was."""
    cost: float
    arms_tell: bool = True
    """Not if the seats were learnt from turns that are themselves in doubt."""


def miscounted(hypotheses: Sequence[Hypothesis], time: Time) -> Iterator[Hypothesis]:
    """The likeliest that differ from one of these in whose turn it was."""
    if not hypotheses or hypotheses[0].referee.board_tells_turn:
        return
    slips = [slip for held in hypotheses for slip in _in_this_view(held, time)]
    likeliest = sorted(hypotheses, key=lambda held: -held.score)[:WIDTH]
    slips += [slip for held in likeliest for slip in _at_the_winning_move(held, time)]
    if due := [held for held in hypotheses if held.referee.due(time.clock)]:
        slips += _at_each_move(max(due, key=lambda held: held.score))
    floor, players = likeliest[0].score - MARGIN, _players(likeliest[0].history)
    options = []
    for (held, at, price, arms_tell), skipped in product(slips, range(1, players)):
        gain = _seating_gain(held.history, at, skipped)
        cost = price if arms_tell else price + gain
        options.append((held.score - cost + gain, held, at, cost, skipped))
    for score, held, at, cost, skipped in sorted(options, key=lambda each: -each[0])[: 2 * WIDTH]:
        if score > floor:
            with suppress(InputError):
                yield held.with_history(_skipping(held.history, at, skipped), path=held.path - cost)


def _in_this_view(held: Hypothesis, time: Time) -> Iterator[_Slip]:
    """A slip is likely if this view has lost the thread of the game.

    Otherwise it takes a pass that nobody tapped, or a move missed or imagined, and the arms that
    follow may yet bear it out.
    """
    plies = held.history.plies
    new = [i for i in range(1, len(plies)) if plies[i].occurrence.time.spell == time.spell]
    # A board that is joined, or taken as it stands, may have gained any number of pieces.
    afresh = [i for i in new if plies[i].occurrence.action.name in (START, SET)]
    if afresh := [i for i in afresh if any(plies[i].occurrence.layout)]:
        yield _Slip(held, afresh[-1] + 1, ANOTHER_MOVE)
    elif moves := [i for i in new if plies[i].mover]:
        yield _Slip(held, moves[0], ANOTHER_MOVE if len(moves) > _MOST_MOVES else SURPRISE)


def _at_the_winning_move(held: Hypothesis, time: Time) -> Iterator[_Slip]:
    history, referee = held.history, held.referee
    unsure = referee.hides_moves and not referee.over and _has_lost_the_thread(history)
    if unsure and (referee.due(time.clock) or held.doubtful_line):
        for move in history.moves()[-1:]:
            yield _Slip(held, history.plies.index(move), MISCOUNT, arms_tell=False)


def _has_lost_the_thread(history: History) -> bool:
    """Whether the count of turns has rested on a guess since a person last said whose it was.

    The other guesses are soon dropped from the beam, though no picture speaks against them.
    """
    moves = Counter[int]()
    for ply in reversed(history.plies):
        done, name = ply.occurrence, ply.occurrence.action.name
        if done.credited or name in ("turn", START):
            return any(done.layout) if name == START else done.follows
        moves[done.time.spell] += bool(ply.mover)
        if name == SET or moves[done.time.spell] > _MOST_MOVES:
            return True
    return False


def _at_each_move(held: Hypothesis) -> Iterator[_Slip]:
    """Who has won hangs on every turn, and by the end all the arms have been seen."""
    for move in held.history.moves():
        if move.occurrence.side is not None:
            yield _Slip(held, held.history.plies.index(move), SURPRISE)


def _seating_gain(history: History, at: int, skipped: int) -> float:
    """In nats: how much better the arms suit their players if so many turns went by before a ply.

    It asks no rules, so that only the few slips that the arms bear out need be played through.
    """
    before, players = history.plies[at - 1], _players(history)
    seats, seating = before.seats, before.seating
    for ply in history.plies[at:]:
        if ply.occurrence.credited or ply.occurrence.action.name in ("turn", START):
            skipped = 0
        if ply.mover and ply.occurrence.side is not None:
            mover = (ply.mover + skipped - 1) % players + 1
            seating += seat_score(seats, mover, ply.occurrence.side, fitted())
            seats = seated(seats, mover, ply.occurrence.side)
            if seating < ply.seating - MARGIN:
                return -MARGIN
    return seating - history.last.seating


def _skipping(history: History, at: int, skipped: int) -> History:
    before, occurrences = history.plies[at - 1], history.occurrences(at)
    player = (before.referee.player + skipped - 1) % _players(history) + 1
    time = (occurrences[0] if occurrences else before.occurrence).time
    turn = Occurrence(Action("turn", player), time, before.occurrence.layout, follows=True)
    return history.rewritten(at, [turn, *occurrences])


def _players(history: History) -> int:
    return history.setup.settings.players or 2

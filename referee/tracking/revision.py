"""Changes to the past: a piece that was there all along, one that never was, a person's word."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, REVISITED, SURPRISE, TAKE_BACK
from foureyes.referee.protocol import Action, Claim, Clues, Floats, Mask
from foureyes.referee.tracking.history import SET, Layout, Occurrence, Time
from foureyes.referee.tracking.hypothesis import LEFT_OVER, VERDICTS, Hypothesis, resting
from foureyes.referee.tracking.likelihood import Evidence, log_sigmoid

# In nats. No camera comes near the first, and a person's newer word outweighs the older.
_OLDER_WORD, WORD = 3 * MARGIN, 5 * MARGIN


def second_thoughts(
    held: Hypothesis, now: Evidence, floor: float = -np.inf
) -> list[tuple[float, int]]:
    """The cells on which a new view makes it plausible that we have been wrong, with the odds.

    None is given that would have scored below `floor` before that view.
    """
    odds = held.doubt + np.where(held.physical, -now.presence, now.presence)
    last = np.where(held.physical, -held.presence, held.presence)
    # Up to half of a misreading is forgiven, and the arms may suit the players better.
    hope = held.score + held.doubt + np.maximum(last, last * (1 - now.repeats / 2)) + TAKE_BACK
    cells = np.flatnonzero((odds > -SURPRISE) & (hope > floor) & ~now.covered)
    return [(float(odds[cell]), int(cell)) for cell in cells]


def flipped(held: Hypothesis, cell: int, last: Evidence) -> Hypothesis | None:
    """As of the last view, had the cell's piece never been there, or an unseen one stood there."""
    revised = (
        _without(held, cell)
        if held.physical[cell]
        else _with(held, cell, last.log_likelihoods[cell])
    )
    grid = held.history.setup.game.grid
    if revised is None:
        return None
    there = np.array(revised.physical) > 0
    if (resting(np.where(there, 1.0, -grid.size), grid.rows, grid.upright) != there).any():
        return None
    presence = held.presence[cell] * (1 if there[cell] else -1)
    doubt, misfit = held.doubt.copy(), held.misfit.copy()
    doubt[cell], misfit[cell] = -doubt[cell], log_sigmoid(presence)
    path = held.path + max(held.doubt[cell] + presence, -2 * MARGIN)
    return replace(revised, doubt=doubt, misfit=misfit, path=path).named()


def told(held: Hypothesis, claim: Claim, last: Evidence, time: Time) -> Iterator[Hypothesis]:
    """The hypothesis bent to a person's word on what stands on the table, in each way it can be."""
    if claim.holds:
        for cell in claim.cells:
            held = _bent(held, cell, claim.contents, last, time)
        yield held
    elif len(claim.cells) > 1 and held.chance(claim) > 0.5:
        yield held
    else:
        others = ~claim.contents & (np.arange(len(claim.contents)) != EMPTY)
        yield from (_bent(held, cell, others, last, time) for cell in claim.cells)


def tapped(held: Hypothesis, cell: int, content: int, last: Evidence, time: Time) -> Hypothesis:
    """A tap says what the game has on a cell, so that whatever stands there is no fault."""
    legal = held.history.layout[cell]
    if held.physical[cell] != legal:
        held = replace(held, physical=_put(held.physical, cell, legal), path=held.path - TAKE_BACK)
    allowed = held.allowed.copy()
    allowed[legal] = 0
    contents = np.arange(allowed.shape[1] + 1) == content
    return _bent(replace(held, allowed=allowed), cell, contents, last, time)


def pressed(held: Hypothesis, action: Action, last: Evidence, time: Time) -> Iterator[Hypothesis]:
    """After a button, or an answer that is no claim."""
    if action.name == "credit" and action.player:
        # A wrong player is the mark of a missed piece, or an imagined one.
        thoughts = sorted(second_thoughts(held, last), reverse=True)[:REVISITED]
        variants = filter(None, (held, *(flipped(held, cell, last) for _, cell in thoughts)))
        yield from filter(None, (_credited(each, action.player, action.cells) for each in variants))
    elif action.name in VERDICTS:
        yield replace(held, path=held.path - WORD * (not held.bears_out(action)))
    else:
        history = held.history.act(action, time)
        lately = takewhile(lambda ply: not ply.mover, reversed(history.plies))
        idle = action.name == "call" and not any(ply.results for ply in lately)
        yield held.with_history(history, path=held.path - TAKE_BACK * idle)


def _credited(held: Hypothesis, player: int, cells: tuple[int, ...]) -> Hypothesis | None:
    """With the last move, or the last on a cell, made by that player, in turn or not."""
    history = held.history
    moves = [
        history.plies.index(ply)
        for ply in history.moves()
        if ply.occurrence.action.cells[: len(cells)] == cells
    ]
    if not moves:
        # To say who put a piece down is not to say that it was allowed.
        return held if cells and held.physical[cells[0]] else None
    occurrence, *later = history.occurrences(moves[-1])
    # Whose turn it was in a game that was joined may only ever have been a guess.
    guessed = any(history.plies[0].occurrence.layout) and not held.referee.board_tells_turn
    cost = (ANOTHER_MOVE if guessed else SURPRISE) * (history.plies[moves[-1]].mover != player)
    history = history.rewritten(moves[-1], [replace(occurrence, credited=player), *later])
    return held.with_history(history, path=held.path - cost).judged()


def unsupported(held: Hypothesis, view: Evidence, time: Time) -> Iterator[Hypothesis]:
    """The same without a piece that the result which is due rests on, and the view does not show.

    It may have gone unseen, even if a person once said that it was there. One that has only now
    come needs no such doubt, since other histories lack it.
    """
    due, empty = held.referee.due(time.clock), np.arange(view.scores.shape[1]) == EMPTY
    for cell in due.cells if due else ():
        if view.presence[cell] < 0 and held.arrivals[cell].time != time:
            yield _forced(held, cell, empty, time, TAKE_BACK)


def undone(held: Hypothesis, count: int, time: Time) -> Hypothesis:
    """The pieces may stay where they are for a while. Or they were imagined, and that was why."""
    history = held.history.back(count, time)
    doubt = held.doubt + TAKE_BACK * np.not_equal(history.layout, held.physical)
    return replace(held, history=history, fault=LEFT_OVER, doubt=doubt, expected=None).judged()


def accepted(held: Hypothesis, time: Time) -> Hypothesis:
    """Play goes on from the board as it stands."""
    history = held.history.then(Occurrence(Action(SET), time, held.physical, follows=True))
    allowed = held.allowed.copy()
    for cell in held.fault.cells if held.fault else ():
        allowed[held.physical[cell]] = np.where(
            np.arange(allowed.shape[1]) + 1 == held.board[cell], 0, -3 * WORD
        )
    return replace(held, history=history, allowed=allowed, fault=None)


def vouched(held: Hypothesis) -> list[int]:
    """The cells whose pieces a person has named in full."""
    named = (held.allowed > -_OLDER_WORD).sum(axis=1) == 1
    return [cell for cell, piece in enumerate(held.history.layout) if piece and named[piece]]


def _bent(held: Hypothesis, cell: int, contents: Mask, last: Evidence, time: Time) -> Hypothesis:
    legal, wanted = held.history.layout[cell], not contents[EMPTY]
    if bool(held.physical[cell]) != wanted:
        if bool(legal) == wanted:
            held = replace(
                held, physical=_put(held.physical, cell, legal), path=held.path - SURPRISE
            )
        else:
            held = flipped(held, cell, last) or _forced(held, cell, contents, time)
    if not wanted:
        return held.judged()
    softer = replace(held, allowed=np.maximum(held.allowed, -_OLDER_WORD))
    named = softer.restricted(cell, contents, WORD).named()
    return named or _forced(held, cell, contents, time)


def _forced(
    held: Hypothesis, cell: int, contents: Mask, time: Time, cost: float = 2 * MARGIN
) -> Hypothesis:
    """No legal game leads there, so the board is just set."""
    piece = 0 if contents[EMPTY] else len(held.log_likelihoods)
    if piece:
        log_likelihoods = held.log_likelihoods[held.physical[cell]] * bool(held.physical[cell])
        held = _grown(held, log_likelihoods, np.where(contents[1:], 0.0, -WORD))
    occurrence = Occurrence(Action(SET), time, _put(held.history.layout, cell, piece), follows=True)
    physical, path = _put(held.physical, cell, piece), held.path - cost
    return replace(
        held, history=held.history.then(occurrence), physical=physical, path=path
    ).judged()


def _without(held: Hypothesis, cell: int) -> Hypothesis | None:
    history, piece = held.history, held.physical[cell]
    physical = _put(held.physical, cell, 0)
    holding = [i for i, ply in enumerate(history.plies) if piece in ply.occurrence.layout]
    if not holding or piece not in history.layout:
        return replace(held, physical=physical)
    occurrences = history.occurrences(holding[0])
    if any(
        piece in occurrence.layout and occurrence.layout[cell] != piece
        for occurrence in occurrences
    ):
        return None
    kept = [occurrence for occurrence in occurrences if occurrence.piece != piece]
    patched = [replace(d, layout=tuple(p * (p != piece) for p in d.layout)) for d in kept]
    allowed = held.allowed.copy()
    allowed[piece] = 0
    with suppress(InputError):
        revised = history.rewritten(holding[0], patched)
        if revised.layout == _put(history.layout, cell, 0):
            return replace(held, history=revised, physical=physical, allowed=allowed)
    return None


def _with(held: Hypothesis, cell: int, log_likelihoods: Floats) -> Hypothesis | None:
    if held.history.layout[cell]:
        return None
    piece, arrival = len(held.log_likelihoods), held.arrivals[cell]
    held = _grown(held, log_likelihoods, np.zeros(len(log_likelihoods)))
    history, physical = held.history, _put(held.physical, cell, piece)
    plies = history.plies
    # It cannot have come before the cell was last in use, or into a game before this one.
    used = [i + 1 for i, ply in enumerate(plies) if ply.occurrence.layout[cell]]
    start = history.starts[-1]
    spell = arrival.time.spell if arrival.time else -1
    after = (i for i, ply in enumerate(plies) if ply.occurrence.time.spell >= spell and i > start)
    first = max(
        [start if arrival.time is None else next(after, len(plies)), *(i + 1 for i in used)]
    )
    for at in dict.fromkeys(
        min(index, len(plies)) for index in (first, first + 1, first + 2, len(plies))
    ):
        later = [replace(d, layout=_put(d.layout, cell, piece)) for d in history.occurrences(at)]
        for occurrences, odds in _arrivals(held, at, start, cell, piece):
            allowed = held.allowed.copy()
            allowed[piece] = np.log(np.maximum(odds[1:], np.exp(-2 * MARGIN)))
            names = (*history.names[:-1], 1 + int((log_likelihoods + allowed[piece]).argmax()))
            with suppress(InputError):
                revised = replace(history, names=names).rewritten(at, [*occurrences, *later])
                if revised.layout == _put(history.layout, cell, piece):
                    return replace(held, history=revised, physical=physical, allowed=allowed)
    return None


def _arrivals(
    held: Hypothesis, at: int, start: int, cell: int, piece: int
) -> Iterator[tuple[list[Occurrence], Floats]]:
    """The ways for a piece to come to a cell before a ply, with what the rules say of it."""
    anything = np.ones(held.log_likelihoods.shape[1] + 1)
    if at == start:
        yield [], anything
        return
    before, arrival = held.history.plies[at - 1], held.arrivals[cell]
    known = held.chances[list(before.occurrence.layout)]
    clues = Clues(np.zeros_like(known), known, [each == cell for each in range(len(known))])
    steps = [
        s for s in before.referee.steps(clues) if s.arrives == cell and not (s.moved or s.removed)
    ]
    time = (
        arrival.time
        if arrival.time and arrival.time.spell >= before.occurrence.time.spell
        else before.occurrence.time
    )
    odds = [anything if step.odds is None else step.odds for step in steps]
    for step, weights in sorted(
        zip(steps, odds, strict=True), key=lambda pair: -held.appearance[piece] @ pair[1]
    ):
        layout = _put(before.occurrence.layout, cell, piece)
        yield (
            [Occurrence(step.action, time, layout, piece, side=arrival.side, guessed=True)],
            weights,
        )


def _grown(held: Hypothesis, log_likelihoods: Floats, allowed: Floats) -> Hypothesis:
    """With one more piece, which stands nowhere yet."""
    names = (*held.history.names, 1 + int((log_likelihoods + allowed).argmax()))
    return replace(
        held,
        history=replace(held.history, names=names),
        log_likelihoods=np.vstack([held.log_likelihoods, log_likelihoods]),
        allowed=np.vstack([held.allowed, allowed]),
    )


def _put(layout: Layout, cell: int, piece: int) -> Layout:
    return (*layout[:cell], piece, *layout[cell + 1 :])

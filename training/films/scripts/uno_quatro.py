"""Random games of UNO Quatro, with the stages of a move that a camera may catch."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from foureyes.engine.grid import EMPTY
from foureyes.engine.uno_quatro.playthrough import Turn, random_game
from foureyes.engine.uno_quatro.tiles import STOCK, face_of
from foureyes.engine.uno_quatro.tray import Move, Tray
from foureyes.referee.protocol import Settings
from training.films.script import Beat, Script, fault_and_repair

GRID = STOCK.grid
HALF_DONE = 0.3
"""How often each stage of a move is left standing for a moment."""
FIRST_SLOTTED_SEED = 8000
"""From this seed on, three trays in five are slotted."""


def script(seed: int, *, with_fault: bool) -> Script:
    players, chance, passes = 2 + seed % 3, Random(seed), 0
    turns, slotted = random_game(seed, players), seed >= FIRST_SLOTTED_SEED and seed % 5 < 3
    beats = [Beat(turns[0].before.board, "start")]
    for number, turn in enumerate(turns):
        if not turn.move:
            passes += 1
            continue
        due = with_fault and number >= len(turns) // 2
        if due and (fault := staged_fault(turn.before, chance)):
            beats += fault_and_repair(fault[0], fault[1].board, turn.before.board)
            with_fault = False
        for beat in stages(turn, turn.move, chance, slotted=slotted):
            if (beat.board, beat.lifted) == (beats[-1].board, beats[-1].lifted):
                passes += beats.pop().passes
            beats.append(replace(beat, passes=passes))
            passes = 0
    winner = turns[-1].player if turns[-1].after.lines else None
    return Script(Settings("uno-quatro", players=players), beats, winner, slotted)


def stages(turn: Turn, move: Move, chance: Random, *, slotted: bool) -> Iterator[Beat]:
    """Some of what a camera may catch of a move, and then its result."""
    stack = turn.before.columns[move.column]
    dropped = turn.before.with_column(move.column, (*stack, move.tile))
    between = []
    if len(stack) < GRID.rows - 1:
        gap = (EMPTY,) * chance.randint(1, GRID.rows - 1 - len(stack))
        between.append(turn.before.with_column(move.column, (*stack, *gap, move.tile)))
    if len(stack) < GRID.rows and dropped != turn.after:
        between.append(dropped)
    shown = [tray for tray in between if chance.random() < HALF_DONE]
    if move.swap and not slotted and chance.random() < HALF_DONE:
        lifted = chance.sample(move.swap, 2)
        one_out = dropped.with_column(lifted[0], ())
        shown += [dropped, one_out]
        shown.append(chance.choice([one_out.swapped(*lifted), one_out.with_column(lifted[1], ())]))
    yield from (Beat(tray.board, "half done") for tray in shown)
    if move.swap and slotted:
        yield from channels_lifted(dropped, chance.sample(move.swap, 2), chance)
    pushed = slotted and len(turn.after.tiles) == len(turn.before.tiles)
    fallen = (move.column, stack[0]) if pushed else None
    yield Beat(turn.after.board, "move", turn.player, fallen=fallen)


def channels_lifted(tray: Tray, swap: list[int], chance: Random) -> Iterator[Beat]:
    """A Swap up to its last stage. Both channels come out, or the second is moved straight over."""
    first, second = swap
    one_out = tray.with_column(first, ())
    yield Beat(tray.board, "half done")
    yield Beat(one_out.board, "half done", lifted=frozenset([first]))
    if chance.random() < 0.5:
        yield Beat(one_out.with_column(second, ()).board, "half done", lifted=frozenset(swap))
    yield Beat(one_out.swapped(first, second).board, "half done", lifted=frozenset([second]))


def staged_fault(tray: Tray, chance: Random) -> tuple[str, Tray] | None:
    """A kind of fault, and the tray with it. None if the one drawn cannot be made here."""
    kind = chance.choice(["no_match", "removed", "swapped", "pushed"])
    column, other = chance.sample(range(GRID.columns), 2)
    tile = face_of(chance.choice(STOCK.unseen(tray.tiles) or STOCK.tiles))
    stack, fits = tray.columns[column], tray.accepts(tile, column)
    dropped = tray.landed(tile, column)
    if kind == "no_match" and not fits and not tray.is_full(column):
        return kind, dropped
    if kind == "removed" and len(stack) > 1:
        level = chance.randrange(len(stack) - 1)
        return kind, tray.with_column(column, stack[:level] + stack[level + 1 :])
    if kind == "swapped" and fits and stack and tray.columns[other]:
        return kind, dropped.swapped(column, other)
    if kind == "pushed" and stack and face_of(stack[-1]) != tile:
        return kind, tray.with_column(column, (*stack[1:], tile))
    return None

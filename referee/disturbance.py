"""Changes to a board that are no moves: faults, moves half done, and clearing up."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foureyes.referee.faults import JUMBLED
from foureyes.referee.gains import Gains
from foureyes.referee.history import History, Layout
from foureyes.referee.hypothesis import Hypothesis, resting
from foureyes.referee.priors import ANOTHER_MOVE, FAULT, SURPRISE, TAKE_BACK
from foureyes.referee.protocol import UNDER_WAY, Fault


def rearranged(held: Hypothesis, gains: Gains, cells: Sequence[int]) -> tuple[History, Layout]:
    """With these cells changed: to a piece that is missing elsewhere, a new one, or none."""
    history, layout = held.history, list(held.physical)
    grid, names, new = history.setup.game.grid, list(history.names), len(history.names)
    filled = [cell for cell in cells if not layout[cell] or gains.at(new, cell) > gains.at(0, cell)]
    # Where the pixels have changed and the piece looks the same, it is the same piece.
    same = {cell for cell in filled if gains.chances(new, cell).argmax() == names[layout[cell]]}
    cells, filled = ([cell for cell in some if cell not in same] for some in (cells, filled))
    loose = {layout[cell] for cell in cells} | (set(history.layout) - set(layout))
    for cell in cells:
        layout[cell] = 0
    pairs = [
        # Of two that look alike, the one that belongs there has come back.
        (gains.at(piece, cell) - gains.at(new, cell) + (piece == history.layout[cell]), piece, cell)
        for piece in loose - {0}
        for cell in filled
        if piece != held.physical[cell]
    ]
    for gain, piece, cell in sorted(pairs, reverse=True):
        if gain > -2 * TAKE_BACK and not layout[cell] and piece not in layout:
            layout[cell] = piece
    for cell in (cell for cell in filled if not layout[cell]):
        layout[cell] = len(names)
        names.append(int(gains.chances(new, cell).argmax()))
    rests = resting(np.where(layout, 1.0, -len(layout)), grid.rows, grid.upright)
    return replace(history, names=tuple(names)), tuple(np.where(rests, layout, 0).tolist())


def rarity(
    held: Hypothesis, fault: Fault, changed: Sequence[int], layout: Layout, another: float
) -> float:
    """In nats. Each further reach costs what `another` move would."""
    grid, finished = held.history.setup.game.grid, held.referee.over or not held.referee.takes_back
    where = math.log(grid.columns if grid.upright else grid.size)
    lifted_out = fault is UNDER_WAY and not finished and _columns_used(held) <= 2
    if not any(layout) and held.is_clearable and not lifted_out:
        # A bare board is the next game, unless the picture is a bad one.
        return FAULT + SURPRISE + ANOTHER_MOVE
    if finished:
        # Taking pieces off is what comes next. Putting more on suggests that it is not over.
        acts = sum(1 + bool(held.physical[cell]) for cell in changed if layout[cell])
        return ANOTHER_MOVE + acts * (TAKE_BACK + where)
    if fault.kind == JUMBLED:
        return FAULT + where + ANOTHER_MOVE * (1 + np.count_nonzero(layout))
    replaced = sum(
        bool(held.physical[cell]) and layout[cell] >= len(held.looks) for cell in changed
    )
    further = min(len(changed) - 1, 1) if fault.one_act else len(changed) - 1 + replaced
    extras = max(sum(piece >= len(held.looks) for piece in layout) - 1, 0)
    cost = FAULT * bool(fault.kind) + where + ANOTHER_MOVE * (1 + further)
    # One slip changes two cells at most. Any other has to be reached for, as has a replacement.
    reaches = 0 if fault.one_act or grid.upright else max(len(changed) - 2, 0) + replaced
    return cost + extras * ANOTHER_MOVE - another * max(extras, reaches)


def _columns_used(held: Hypothesis) -> int:
    """A tray that holds only two is bare while they are lifted out to be swapped."""
    columns = held.history.setup.game.grid.columns
    return len({cell % columns for cell, piece in enumerate(held.history.layout) if piece})

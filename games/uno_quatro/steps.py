"""The UNO Quatro moves that could have led to a view.

A whole move is a "drop", a "push" or a "drop_and_swap". A "swap" finishes a "drop".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from foureyes.engine.uno_quatro import tiles
from foureyes.engine.uno_quatro.tiles import EVERY_TILE, action_of, face_of, matches
from foureyes.engine.uno_quatro.tray import Tray, other_side
from foureyes.referee.protocol import Action, Clues, Floats, Mask, Step

SWAP, PUSH = tiles.Action.SWAP, tiles.Action.PUSH
# The odds of a Push tile just like the one beneath it. More often that one has been lifted and put
# back with its channel.
_TWIN = 0.001
_ACTIONS = np.array([-1, *map(action_of, EVERY_TILE)])
_MATCHES = np.pad(
    [[float(matches(a, b)) for a in EVERY_TILE] for b in EVERY_TILE], [(1, 0), (1, 0)]
)
"""Shape (contents, contents)."""


@dataclass(frozen=True)
class Played:
    """The newest tile in the tray."""

    player: int
    column: int
    """Where it is now, on top."""
    acted: bool = False
    """Its swap or push has been seen."""
    swap: tuple[int, int] | None = None


def may_swap(tray: Tray, last: Played | None) -> bool:
    """Whether the newest tile is a Swap, and no swap has been seen since."""
    return bool(last and not last.acted and action_of(tray.columns[last.column][-1]) == SWAP)


def owes_swap(tray: Tray, last: Played | None) -> bool:
    """Whether a swap is surely still to come: one between like columns would leave no trace."""
    if not last or not may_swap(tray, last) or tray.lines:
        return False
    looks = [tuple(map(face_of, column)) for column in tray.columns]
    came_alone = len(looks[last.column]) == 1 and () in looks
    return len(set(looks)) == len(looks) and not came_alone


def next_steps(
    tray: Tray, last: Played | None, player: int, clues: Clues, doubted: Mask
) -> Iterator[Step]:
    """`doubted` marks the contents whose number may be any, so that any tile may match them."""
    swaps, width = _likely_swaps(tray, clues), tray.grid.columns
    matched = clues.known @ np.maximum(_MATCHES, doubted[:, None] * (_ACTIONS >= 0))
    pairs = width * (width - 1) / 2
    for swap in swaps if may_swap(tray, last) and not clues.same_view else ():
        action = Action("swap", last.player if last else None, tuple(tray.cell(c, 0) for c in swap))
        yield Step(action, moved=_swapping(tray, swap), choices=pairs, finishes=True)
    for column, stack in enumerate(() if owes_swap(tray, last) else tray.columns):
        cells = [tray.cell(column, level) for level in range(len(stack))]
        if stack and clues.may_differ[cells[-1]]:
            moved = {cell: cell + width for cell in cells[1:]}
            odds = _matching(tray, column, len(stack) - 1, cells[-1:], matched) * (_ACTIONS == PUSH)
            odds *= 1 - (1 - _TWIN) * clues.known[cells[-1]]
            action = Action("push", player, (cells[-1],))
            on_top = None if tray.is_full(column) else cells[-1] - width
            yield Step(action, cells[-1], odds, moved, cells[:1], width, waits_on=on_top)
        cell = tray.cell(column, len(stack))
        landings = {swap: tray.cell(other_side(column, swap), len(stack)) for swap in swaps}
        if tray.is_full(column) or not any(clues.may_differ[c] for c in (cell, *landings.values())):
            continue
        odds = _matching(tray, column, len(stack), cells[-1:], matched)
        swapping = Step(
            Action("drop", player, (cell,)), cell, odds * (_ACTIONS == SWAP), choices=width
        )
        if clues.may_differ[cell]:
            yield swapping
            yield replace(
                swapping, odds=odds * (_ACTIONS != SWAP) * ((_ACTIONS != PUSH) | (not stack))
            )
        for swap, arrives in landings.items():
            action = Action("drop_and_swap", player, (cell, *(tray.cell(c, 0) for c in swap)))
            moved = _swapping(tray, swap)
            yield replace(
                swapping, action=action, arrives=arrives, moved=moved, choices=width * pairs
            )
    yield from () if owes_swap(tray, last) else _lone_swaps(tray, player, clues, matched)


def _lone_swaps(tray: Tray, player: int, clues: Clues, matched: Floats) -> Iterator[Step]:
    """A Swap tile in an empty column may be swapped to another, where it matches nothing."""
    width = tray.grid.columns
    empty = [column for column in range(width) if not tray.columns[column]]
    reached = [column for column in empty if clues.may_differ[tray.cell(column, 0)]]
    odds = {column: _matching(tray, column, 0, [], matched) for column in empty if reached}
    for column in reached:
        arrives, looks = tray.cell(column, 0), np.exp(clues.seen[tray.cell(column, 0)])
        first = max(odds, key=lambda other: looks @ odds[other])
        if looks @ odds[first] > width * looks @ odds[column]:
            cells = tuple(tray.cell(c, 0) for c in (first, *sorted((first, column))))
            action, swaps = Action("drop_and_swap", player, cells), odds[first] * (_ACTIONS == SWAP)
            yield Step(action, arrives, swaps, choices=width * (width - 1))


def _matching(tray: Tray, column: int, level: int, below: list[int], matched: Floats) -> Floats:
    """Shape (contents,): the odds of each tile at a place, by the chance that it matches there."""
    around = below[: bool(level)] + [
        tray.cell(side, height)
        for side in (column - 1, column + 1)
        if 0 <= side < tray.grid.columns
        for height in range(max(level - 1, 0), min(level + 2, len(tray.columns[side])))
    ]
    chances = 1 - (1 - matched[around]).prod(axis=0) if around else _ACTIONS >= 0
    return np.maximum(chances, 0) / (chances.mean() or 1)


def _likely_swaps(tray: Tray, clues: Clues) -> list[tuple[int, int]]:
    """The pairs of columns whose tiles fit the view better in each other's places."""
    columns = {cell % tray.grid.columns for cell, may in enumerate(clues.may_differ) if may}
    if len(columns) < 2:
        return []
    upwards = clues.seen.reshape(tray.grid.rows, tray.grid.columns, -1)[::-1]
    # A tile counts by its face too, so that a symbol read anew does not hide where it went.
    faces = upwards[..., 1:].reshape(*upwards.shape[:2], -1, len(tiles.Action)).max(axis=-1)
    fit = np.zeros((tray.grid.columns,) * 2)
    for column, stack in enumerate(tray.columns):
        for level, tile in enumerate(stack):
            fit[column] += (
                upwards[level, :, tile] + faces[level, :, (tile - 1) // len(tiles.Action)]
            )
    pairs = combinations(sorted(columns), 2)
    return [(a, b) for a, b in pairs if fit[a, b] + fit[b, a] > fit[a, a] + fit[b, b]]


def _swapping(tray: Tray, swap: tuple[int, int]) -> dict[int, int]:
    levels = ((column, level) for column in swap for level in range(len(tray.columns[column])))
    return {tray.cell(c, level): tray.cell(other_side(c, swap), level) for c, level in levels}

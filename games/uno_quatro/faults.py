"""What is wrong with an UNO Quatro tray that no legal moves lead to."""

from dataclasses import replace
from itertools import combinations

from foureyes.engine.game import Game
from foureyes.engine.uno_quatro.tiles import (
    Action,
    Tile,
    action_of,
    describe_tile,
    face_of,
    matches,
)
from foureyes.engine.uno_quatro.tray import Column, Tray, the_column
from foureyes.engine.wording import Text, at, capitalised, joined, listed, phrase
from foureyes.games.uno_quatro.steps import Played, may_swap, owes_swap
from foureyes.referee.faults import JUMBLED, displaced
from foureyes.referee.protocol import UNDER_WAY, Fault

_LEGAL = Fault("legal")
# With more cells wrong than this, nobody could follow a tile-by-tile list of what to put back.
_MOST_CELLS_NAMED = 4


def fault_in(game: Game, tray: Tray, last: Played | None, seen: Tray) -> Fault | None:
    """A move is under way while a Push tile is not yet pushed, or a column is lifted out."""
    pairs = enumerate(zip(tray.columns, seen.columns, strict=True))
    disturbed = [column for column, (old, now) in pairs if _faces(now[: len(old)]) != _faces(old)]
    if not disturbed:
        return _among_new_tiles(tray, last, seen)

    for swap in combinations(range(tray.grid.columns), 2):
        if set(disturbed) <= set(swap) and _grew_from(tray, seen.swapped(*swap)):
            if may_swap(tray, last):
                return _among_new_tiles(tray.swapped(*swap), None, seen)
            if len(seen.tiles) == len(tray.tiles) and len(_changed(tray, seen)) == 2:
                break  # One or two tiles alone: that is a plain case of moving them.
            return _after_swap(tray, seen, swap)
    fault = _in_one_column(tray, last, seen, disturbed[0]) if len(disturbed) == 1 else None
    if fault is _LEGAL:
        return None
    if _is_mid_swap(tray, seen, disturbed, last):
        return UNDER_WAY
    if fault:
        return fault
    fault = displaced(game, tray.board, seen.board)
    if fault and fault.kind != JUMBLED and len(fault.cells) > _MOST_CELLS_NAMED:
        columns = listed(map(the_column, disturbed))
        message = phrase(
            "The tiles in {columns} are not as they were. Put them back.", columns=columns
        )
        return replace(fault, message=message)
    return fault


def _faces(column: Column) -> Column:
    """Symbols are small and often misread, so they do not tell one tile from another here."""
    return tuple(tile and face_of(tile) for tile in column)


def _begins(column: Column, start: Column) -> bool:
    """Of three or more tiles that have moved, one may be misread in its colour or its number."""
    unlike = [(a, b) for a, b in zip(_faces(column), _faces(start), strict=False) if a != b]
    forgiven = len(unlike) == 1 and len(start) >= 3 and matches(*unlike[0])
    return len(column) >= len(start) and (forgiven or not unlike)


def _grew_from(tray: Tray, seen: Tray) -> bool:
    return all(map(_begins, seen.columns, tray.columns))


def _new_tiles(tray: Tray, seen: Tray) -> list[tuple[int, Tile]]:
    """With their columns, each column from the bottom up."""
    return [(c, t) for c, old in enumerate(tray.columns) for t in seen.columns[c][len(old) :]]


def _changed(tray: Tray, seen: Tray, columns: tuple[int, ...] | None = None) -> tuple[int, ...]:
    return tuple(
        cell
        for cell, (was, now) in enumerate(zip(tray.board, seen.board, strict=True))
        if was != now and (columns is None or cell % tray.grid.columns in columns)
    )


def _among_new_tiles(tray: Tray, last: Played | None, seen: Tray) -> Fault | None:
    new = _new_tiles(tray, seen)
    if new and last and owes_swap(tray, last):
        swap_tile = describe_tile(tray.columns[last.column][-1])
        message = phrase(
            "The {tile} called for a swap. Take the new tile out, and swap first.", tile=swap_tile
        )
        return Fault("no_swap", _changed(tray, seen), message)
    for column, stack in enumerate(seen.columns):
        for level in range(len(tray.columns[column]), len(stack)):
            tile, cell = stack[level], seen.cell(column, level)
            if level and action_of(tile) == Action.PUSH:
                return UNDER_WAY if len(new) == 1 else _no_push(seen, cell, _changed(tray, seen))
            elsewhere = (c for c, old in enumerate(tray.columns) if not old and not level)
            if action_of(tile) == Action.SWAP and any(tray.accepts(tile, c) for c in elsewhere):
                continue  # It may have been swapped here from another empty column.
            grown = seen.with_column(column, stack[: level + 1])
            # With the new tiles in one order it has the most neighbours, in another the fewest.
            first = tray.with_column(column, stack[: level + 1])
            if not grown.top_matches(column) and not first.top_matches(column):
                return _no_match(grown, column, (cell,), phrase("Take it out."))
    return _strangers_side_by_side(tray, seen) if len(new) > 1 else None


def _strangers_side_by_side(tray: Tray, seen: Tray) -> Fault | None:
    """Each of two new tiles could have come first, but then the other matches nothing."""
    strangers = [
        column
        for column, stack in enumerate(seen.columns)
        if len(stack) == 1 and not tray.columns[column] and not seen.top_matches(column)
    ]
    for column in strangers:
        if column - 1 in strangers:
            return _no_match(seen, column, (seen.top_cell(column),), phrase("Take it out."))
    return None


def _no_match(tray: Tray, column: int, cells: tuple[int, ...], remedy: Text) -> Fault:
    tile, where = tray.columns[column][-1], tray.grid.cell_name(tray.top_cell(column))
    message = phrase(
        "The {tile} {where} matches no neighbour in colour or number.",
        tile=describe_tile(tile),
        where=at(where),
    )
    return Fault("no_match", cells, joined([message, remedy]), one_act=True)


def _no_push(tray: Tray, cell: int, cells: tuple[int, ...]) -> Fault:
    tile, where = describe_tile(tray.board[cell]), tray.grid.cell_name(cell)
    message = phrase(
        "The {tile} {where} has not been pushed down. Push it.", tile=tile, where=at(where)
    )
    return Fault("no_push", cells, message, one_act=True)


def _after_swap(tray: Tray, seen: Tray, swap: tuple[int, int]) -> Fault | None:
    unswapped, cells = seen.swapped(*swap), _changed(tray, seen, swap)
    columns = listed(map(the_column, swap))
    for column, tile in _new_tiles(tray, unswapped):
        if action_of(tile) == Action.SWAP:
            if tray.accepts(tile, column):
                return None
            remedy = phrase("Swap {columns} back, and take it out.", columns=columns)
            return _no_match(tray.landed(tile, column), column, _changed(tray, seen), remedy)
    message = capitalised(
        phrase("{columns} were swapped with no Swap tile. Swap them back.", columns=columns)
    )
    return Fault("swapped", cells, message, one_act=True)


def _is_mid_swap(tray: Tray, seen: Tray, disturbed: list[int], last: Played | None) -> bool:
    """Whether one or two columns are out of the tray, or one is out and the other moved over."""
    footless = any(_faces(seen.columns[c][:1]) != _faces(tray.columns[c][:1]) for c in disturbed)
    if footless and may_swap(tray, last) and len(seen.tiles) <= len(tray.tiles):
        # A channel in the hand may show its tiles anywhere, and lays bare what is behind the tray.
        return True
    lifted = [column for column in disturbed if not seen.columns[column]]
    if not lifted or len(disturbed) > 2:
        return False
    new = [tile for column, tile in _new_tiles(tray, seen) if column not in disturbed]
    for column in set(disturbed) - set(lifted):
        if not _begins(seen.columns[column], tray.columns[lifted[0]]):
            return False
        new += seen.columns[column][len(tray.columns[lifted[0]]) :]
    if new:
        return len(new) == 1 and action_of(new[0]) == Action.SWAP
    # The Swap tile may be out with its column. Only a lone tile's absence looks like theft.
    return sum(len(tray.columns[column]) for column in disturbed) > 1


def _in_one_column(tray: Tray, last: Played | None, seen: Tray, column: int) -> Fault | None:
    """A tile has gone, and those above it have dropped."""
    before, now = tray.columns[column], seen.columns[column]
    cells, name = _changed(tray, seen, (column,)), capitalised(the_column(column))
    remedy = phrase("Put the {tile} back at the bottom.", tile=describe_tile(before[0]))
    message = joined([phrase("{column} was pushed with no Push tile.", column=name), remedy])
    pushed = Fault("pushed", cells, message, one_act=True)
    no_match = (
        _no_match(seen, column, cells, joined([phrase("Take it out."), remedy])) if now else None
    )
    if len(now) == len(before) and _begins(now, before[1:]):
        if action_of(now[-1]) != Action.PUSH:
            return pushed
        return _LEGAL if seen.top_matches(column) else no_match
    gone = [i for i in range(len(before)) if _faces(now) == _faces(before[:i] + before[i + 1 :])]
    if not gone:
        return None
    if gone[-1] == 0 and now and last and last.column == column and not last.acted:
        return pushed
    tile, where = before[gone[-1]], tray.grid.cell_name(tray.cell(column, gone[-1]))
    if gone[-1] == len(now) and tile in (new for _, new in _new_tiles(tray, seen)):
        return None  # It has been moved to another column.
    message = phrase(
        "The {tile} has been taken out. Put it back {where}.",
        tile=describe_tile(tile),
        where=at(where),
    )
    return Fault("removed", cells, message, one_act=True)

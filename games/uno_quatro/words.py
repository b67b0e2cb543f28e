"""What the UNO Quatro referee says about each thing that happens."""

from collections.abc import Callable, Iterable

import numpy as np

from foureyes.engine.grid import EMPTY, Grid
from foureyes.engine.uno_quatro.grid import TILE_NUMBERS, UNO_QUATRO
from foureyes.engine.uno_quatro.tiles import (
    ACTION_NAMES,
    COLOUR_NAMES,
    Tile,
    action_of,
    colour_of,
    format_tile,
    number_of,
    the_tile,
)
from foureyes.engine.uno_quatro.tray import Line, Tray, column_name, other_side, the_column
from foureyes.engine.wording import Text, capitalised, listed, phrase, who
from foureyes.games.uno_quatro.steps import Played
from foureyes.referee import events
from foureyes.referee.events import Event, cell_names, event
from foureyes.referee.protocol import Action, Question, Trait


def _traits(words: Iterable[Text], of: Callable[[Tile], int], *, wins: bool = True) -> list[Trait]:
    kinds = np.array([-1, *map(of, range(1, len(UNO_QUATRO.contents)))])
    return [Trait(word, kinds == kind, wins) for kind, word in enumerate(words) if word]


COLOURS = tuple(_traits(map(phrase, COLOUR_NAMES), colour_of))
TRAITS = (
    *COLOURS,
    *_traits((phrase("number {number}", number=number) for number in TILE_NUMBERS), number_of),
    *_traits(
        (name and phrase("a {action} tile", action=phrase(name)) for name in ACTION_NAMES),
        action_of,
        wins=False,
    ),
)

UNKNOWN_ARTWORK = phrase(
    "I read more copies of a tile than a box holds, so I may have the numbers wrong. "
    "I will ask before any win by number. Teach me this set, and I will read it better."
)


def swap_question(tray: Tray, swap_tile: Played) -> Question:
    """A swap of two columns that look alike leaves no trace."""
    message = phrase("I saw no swap. Did {player} swap two columns?", player=who(swap_tile.player))
    return Question(
        message,
        _cells_of(tray, swap_tile),
        {phrase("Yes"): Action("swapped"), phrase("No"): Action("unswapped")},
    )


def no_swap(tray: Tray, swap_tile: Played) -> Event:
    message = phrase("The Swap tile called for a swap. Take the new tile out, and swap first.")
    return event(
        "illegal", message, kind="no_swap", cells=cell_names(tray.grid, _cells_of(tray, swap_tile))
    )


def _cells_of(tray: Tray, swap_tile: Played) -> tuple[int, ...]:
    levels = enumerate(tray.columns[swap_tile.column])
    swaps = [level for level, tile in levels if ACTION_NAMES[action_of(tile)] == "Swap"]
    return tuple(tray.cell(swap_tile.column, level) for level in swaps[-1:])


def swapped(player: int, swap: tuple[int, int], tray: Tray) -> Event:
    names = [column_name(column) for column in swap]
    message = phrase(
        "{player} swaps {columns}.", player=who(player), columns=listed(map(the_column, swap))
    )
    moved = {
        tray.cell(other_side(column, swap), level): tray.cell(column, level)
        for column in swap
        for level in range(len(tray.columns[column]))
    }
    return event("swapped", message, player=player, columns=names, **_result(tray, moved))


def pushed(player: int, column: int, out: Tile, tray: Tray) -> Event:
    name = capitalised(phrase("the bottom tile") if out == EMPTY else the_tile(out))
    lowered = (tray.cell(column, level) for level in range(len(tray.columns[column]) - 1))
    return event(
        "pushed",
        phrase("{tile} is pushed out, and goes back in the bag.", tile=name),
        player=player,
        column=column_name(column),
        piece=format_tile(out),
        **_result(tray, {cell - tray.grid.columns: cell for cell in lowered}),
    )


def minus_2(victim: int) -> Event:
    message = phrase(
        "Minus 2: two of {player}'s tiles, picked at random, go back in the bag.",
        player=who(victim),
    )
    return event("minus_2", message, player=victim)


def passed(player: int, following: int) -> Event:
    message = phrase(
        "{player} passes. It is {next}'s turn.", player=who(player), next=who(following)
    )
    return event("passed", message, player=player)


def turn(player: int) -> Event:
    return event("turn", phrase("It is {player}'s turn.", player=who(player)), player=player)


def drawn(*, full: bool) -> Event:
    if full:
        return event("drawn", phrase("The tray is full. It is a draw."))
    return event("drawn", phrase("No tile that is left fits. It is a draw."))


def false_call() -> Event:
    return event("unclear", phrase("I see no four in a row."), kind="false_call", cells=[])


def won(grid: Grid, player: int, line: Line) -> Event:
    message = phrase("{player} wins, with {line}.", player=who(player), line=line.describe(grid))
    by = "number" if line.colour is None else "colour"
    return events.won(grid, player, line.cells, message, by=by, shared=list(line.shared))


def _result(tray: Tray, moved: dict[int, int]) -> dict[str, object]:
    """The tray after an action, and from where to where it took the tiles."""
    name = tray.grid.cell_name
    names = {name(cell): name(to) for cell, to in moved.items()}
    return {"moved": names, "board": tray.grid.format_board(tray.board)}

"""What a board alone says about a round: whether play can lead to it, and whose turn it is."""

from dataclasses import replace

from foureyes.engine.grid import Board
from foureyes.engine.quadroplace.patterns import filled_targets
from foureyes.engine.quadroplace.position import Position
from foureyes.engine.quadroplace.rules import (
    DARK,
    LIGHT,
    PIECES_A_SIDE,
    REMOVALS_TO_WIN,
    SIDE_NAMES,
    SIDES,
    Level,
    opponent,
)
from foureyes.engine.wording import Text, of_several, phrase

_EARLY_CAPTURE = 2
"""Captures are rarer while placing: one is taken to be as unlikely as so many more later on."""


def too_alike(board: Board) -> list[Text]:
    fewer, more = sorted(SIDES, key=board.count)
    if board.count(more) > 1 and not board.count(fewer):
        return [
            phrase(
                "All {number} pieces look {kind}, so the two sides cannot be "
                "told apart: use one clearly darker and one clearly lighter set.",
                number=board.count(more),
                kind=of_several(SIDE_NAMES[more]),
            )
        ]
    return []


def too_many(board: Board) -> list[Text]:
    return [
        phrase(
            "There are {number} {kind} pieces on the board, and a side has only {most}.",
            number=board.count(side),
            kind=of_several(SIDE_NAMES[side]),
            most=PIECES_A_SIDE,
        )
        for side in SIDES
        if board.count(side) > PIECES_A_SIDE
    ]


def count_problems(board: Board) -> list[Text]:
    """What is wrong with the numbers of pieces at any level."""
    return too_alike(board) or too_many(board)


def problems(board: Board, level: Level) -> list[Text]:
    """Sentences on why no legal round leads to this board."""
    found = count_problems(board)
    dark, light = map(board.count, SIDES)
    if not found and not level.captures and abs(dark - light) > 1:
        found.append(
            phrase(
                "There are {dark} dark and {light} light pieces, but the sides place in turn, "
                "and only hard has captures.",
                dark=dark,
                light=light,
            )
        )
    filled = [len(filled_targets(board, side)) for side in SIDES]
    # With recoveries, one turn can fill more than one target.
    if all(filled) or (max(filled) > 1 and not level.captures):
        found.append(phrase("More than one target is filled, but the first ends the round."))
    return found


def positions_on(board: Board, level: Level) -> list[Position]:
    """The positions that a board may show, likeliest first, and never none.

    On hard, a missing piece may be removed or not yet placed. Player 1 is the side that started,
    if the board shows it, and otherwise the side to move.
    """
    positions = [_fewest_removed(board, level, side) for side in SIDES]
    if not level.captures:
        fewest = min(map(unlikeliness, positions))
        return [position for position in positions if unlikeliness(position) == fewest]
    if PIECES_A_SIDE - min(map(board.count, SIDES)) < REMOVALS_TO_WIN:
        positions += [Position(level, board, side, (0, 0), side) for side in SIDES]
    return sorted(dict.fromkeys(positions), key=unlikeliness)


def corrected(position: Position, board: Board, starter: int) -> list[Position]:
    """The positions that a known round may be in once its board is corrected, likeliest first."""
    if any(position.unplaced):
        dark, light = (
            max(0, PIECES_A_SIDE - position.removed(side) - board.count(side)) for side in SIDES
        )
        position = replace(position, side=starter, unplaced=(dark, light))
    due = [position.side, opponent(position.side)]
    due.sort(key=lambda side: -position.to_place(side))
    gap = max(position.unplaced) - min(position.unplaced)
    # Once a side has placed twice in a row, the numbers no longer tell whose turn it is.
    return [replace(position, board=board, side=side) for side in (due[:1] if gap == 1 else due)]


def _fewest_removed(board: Board, level: Level, side: int) -> Position:
    other = opponent(side)
    placed = {side: max(board.count(side), board.count(other) - 1)}
    placed[other] = max(board.count(other), placed[side])
    dark, light = (max(0, PIECES_A_SIDE - placed[each]) for each in (DARK, LIGHT))
    starter = other if placed[other] > placed[side] else side
    return Position(level, board, side, (dark, light), starter)


def unlikeliness(position: Position) -> int:
    """How many removals a position supposes."""
    removed = sum(map(position.removed, SIDES))
    return removed + _EARLY_CAPTURE * (removed > 0 and position.placing)

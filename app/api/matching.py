"""Compares a board that was seen with one that a person wrote down, from any side of the table."""

from foureyes.diagram import diagram
from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import Board, Grid
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice

Turn = tuple[int, ...]
"""For each cell as it is written, the cell that was seen there."""


def written_board(text: str, game: str | None, choice: Choice) -> tuple[Game, Board]:
    """With no game named, it is the first whose notation fits. Raises `InputError`."""
    if not isinstance(text, str):
        raise InputError(f"a board must be text, not {type(text).__name__}")
    errors = []
    for name in [named] if (named := game or choice.game) else GAMES:
        rules = GAMES.on(GAMES.kind(name, choice.profile).grid)
        try:
            return rules, rules.parse_board(choice.wording.ours(text))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def turned(board: Board, turn: Turn) -> Board:
    return tuple(board[cell] for cell in turn)


def differing(expected: Board, seen: Board) -> list[int]:
    return [cell for cell, content in enumerate(seen) if content != expected[cell]]


def closest_turn(grid: Grid, expected: Board, seen: Board) -> Turn:
    return min(grid.turns(), key=lambda turn: len(differing(expected, turned(seen, turn))))


def side_by_side(grid: Grid, expected: Board, seen: Board) -> list[str]:
    """Both diagrams, with a star on each cell that differs."""
    wrong = differing(expected, seen)

    def titled(title: str, board: Board) -> list[str]:
        marks = [grid.contents[held] + "*" * (cell in wrong) for cell, held in enumerate(board)]
        return [f"     {title}", *diagram(grid, board, marks)]

    left, right = titled("expected", expected), titled("seen", seen)
    width = max(map(len, left)) + 4
    return [ours.ljust(width) + theirs for ours, theirs in zip(left, right, strict=True)]

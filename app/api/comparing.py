"""Compares a refereed game with one that a person wrote down, from any side of the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foureyes.api.matching import Turn, closest_turn, differing, side_by_side, turned
from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board
from foureyes.engine.wording import counted, listed
from foureyes.games.registry import GAMES
from foureyes.referee import game_text
from foureyes.referee.game import Game
from foureyes.referee.tracking.history import SET


@dataclass(frozen=True)
class _Step:
    """The start of a game, or an act that changed its board."""

    board: Board
    words: str
    player: int | None


def game_difference(expected: Game, seen: Game) -> list[str]:
    """Lines to show, or none if both have the same start, moves, players and winner."""
    if expected.grid != seen.grid:
        return [f"It is read as {seen.grid.game}, not as {expected.grid.game} on that grid."]
    tries = [(expected, turn) for turn in seen.grid.turns()]
    return _first_difference(tries, seen, players=True) or winner_difference(expected.winner, seen)


def moves_difference(moves: str, seen: Game) -> list[str]:
    """The moves are played from the first board that was seen. Raises `InputError`."""
    start, tries, refusal = seen.contents(seen.acts[0].board), [], None
    for turn in seen.grid.turns():
        headings = [f"board: {seen.grid.format_board(turned(start, turn))}"] * any(start)
        headings += ["pieces: plain"] * seen.plain + [f"game: {seen.grid.game}"]
        lines = [*((0, heading) for heading in headings), *enumerate(moves.splitlines(), 1)]
        try:
            tries.append((game_text.read(GAMES, lines, seen.settings)[0].game, turn))
        except InputError as error:
            refusal = refusal or error
    if refusal and not tries:
        raise InputError(f"the moves cannot be played from {seen.acts[0].board}: {refusal}")
    return _first_difference(tries, seen, players=False)


def board_difference(expected: Board, seen: Game) -> list[str]:
    grid, board = seen.grid, _meant(seen, seen.contents(seen.board))
    expected = _meant(seen, expected)
    board = turned(board, closest_turn(grid, expected, board))
    if not (wrong := differing(expected, board)):
        return []
    cells = listed(sorted(map(grid.cell_name, wrong)))
    return [f"The last board differs on {cells}:", "", *side_by_side(grid, expected, board)]


def winner_difference(expected: int | None, seen: Game) -> list[str]:
    """With None, nobody is expected to have won."""
    if expected == seen.winner:
        return []
    ours, theirs = (f"player {each}" if each else "nobody" for each in (expected, seen.winner))
    return [f"Expected {ours} to win, but {theirs} won."]


def count_difference(expected: int, seen: Sequence[Game]) -> list[str]:
    if expected == len(seen):
        return []
    return [f"Expected {counted(expected, 'game')}, but it shows {len(seen) or 'no board'}."]


def _meant(seen: Game, board: Board) -> Board:
    """Of a plain disc's notation only the colour, which is its first letter, means anything."""
    colours = [mark[0] for mark in seen.grid.contents]
    return tuple(colours.index(colours[held]) for held in board) if seen.plain else board


def _first_difference(
    tries: Sequence[tuple[Game, Turn]], seen: Game, *, players: bool
) -> list[str]:
    """Under the quarter turn in which the games agree best."""
    pairs = [
        (_steps(expected, seen, seen.grid.turns()[0], players), _steps(seen, seen, turn, players))
        for expected, turn in tries
    ]
    ours, theirs = max(pairs, key=lambda pair: _agreement(*pair))
    if (at := _agreement(ours, theirs)[0]) == len(ours) == len(theirs):
        return []
    last = [steps[min(at, len(steps) - 1)] for steps in (ours, theirs)]
    wanted, told = (steps[at].words if at < len(steps) else "no more" for steps in (ours, theirs))
    title = f"Expected {wanted}, but saw {told}:" if at else "The first board differs:"
    return [title, "", *side_by_side(seen.grid, last[0].board, last[1].board)]


def _agreement(ours: Sequence[_Step], theirs: Sequence[_Step]) -> tuple[int, int]:
    """How many steps are alike from the start; and then, less the cells that ever differ."""
    pairs = list(zip(ours, theirs, strict=False))
    unlike = (n for n, (a, b) in enumerate(pairs) if (a.board, a.player) != (b.board, b.player))
    return next(unlike, len(pairs)), -sum(len(differing(a.board, b.board)) for a, b in pairs)


def _steps(game: Game, seen: Game, turn: Turn, players: bool) -> list[_Step]:
    grid, (start, *acts) = game.grid, game.standing
    steps = [_Step(turned(_meant(seen, game.contents(start.board)), turn), "", None)]
    for act in acts:
        board = turned(_meant(seen, game.contents(act.board)), turn)
        if act.action == SET:  # A correction belongs to the step before it.
            steps[-1] = replace(steps[-1], board=board)
        elif board != steps[-1].board:
            cells = "-".join(grid.cell_name(turn.index(grid.parse_cell(c))) for c in act.cells)
            words = act.text.removesuffix("-".join(act.cells)) + cells
            player = act.player if players and act.number else None
            by, number = player and f" by player {player}", act.number and f" as move {act.number}"
            steps.append(_Step(board, f"{words}{by or ''}{number or ''}", player))
    return steps

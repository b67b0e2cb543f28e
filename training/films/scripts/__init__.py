"""Seeded whole games of each kind, as the boards that a camera would be shown."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from random import Random

from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.games.registry import GAMES
from training.films.script import Beat, Script

_TAKE_BACKS = 0.15
"""The share of games in which a move is taken back and played again."""
_NEXT_GAME = 100_005
"""Added to a seed, it keeps the rules, the players and the tray, and changes the starting side."""


def script_for(game: str, seed: int, games: int = 1) -> Script:
    """Odd seeds have an illegal move in them, which is then put right.

    Between one of several `games` and the next, the board is cleared by handfuls.
    """
    script, chance = _one_game(game, seed), Random(seed)
    for number in range(1, games):
        following = _one_game(game, seed + number * _NEXT_GAME)
        handfuls = _cleared_by_handfuls(GAMES.grid(game), script.beats[-1].board, chance)
        script = replace(
            following,
            beats=[*script.beats, *(Beat(each, "clearing") for each in handfuls), *following.beats],
            earlier_winners=(*script.earlier_winners, script.winner),
        )
    return script


def _cleared_by_handfuls(grid: Grid, board: Board, chance: Random) -> Iterator[Board]:
    """The boards on the way, without the empty one. A tray loses whole columns."""
    while True:
        filled = [cell for cell, held in enumerate(board) if held != EMPTY]
        gone = chance.sample(filled, min(len(filled), chance.randint(2, 6)))
        if grid.upright:
            columns = {cell % grid.columns for cell in gone[:3]}
            gone = [cell for cell in filled if cell % grid.columns in columns]
        if len(gone) == len(filled):
            return
        board = tuple(EMPTY if cell in gone else held for cell, held in enumerate(board))
        yield board


def _one_game(game: str, seed: int) -> Script:
    writer = import_module(f"{__name__}.{game.replace('-', '_')}")
    script, chance = writer.script(seed, with_fault=bool(seed % 2)), Random(seed)
    beats = script.beats
    plain = [
        index
        for index, beat in enumerate(beats[1:-1], 1)
        if (beats[index - 1].role, beat.role, beat.passes) == ("move", "move", 0)
        and sum(a != b for a, b in zip(beats[index - 1].board, beat.board, strict=True)) == 1
    ]
    if plain and chance.random() < _TAKE_BACKS:
        at = chance.choice(plain)
        undone = [replace(beats[at], role="mistake"), Beat(beats[at - 1].board, "take-back")]
        beats = [*beats[:at], *undone, *beats[at:]]
    return replace(script, beats=beats)

"""`Table.seen` is what stands on the board, whatever the rules make of it."""

import numpy as np
import pytest

from benchmarks.referee_speed import meddled
from foureyes.engine.quarto.grid import QUARTO
from foureyes.games.registry import GAMES
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.play import Players, cell, content
from tests.referee.sight import photo_of


def shown(players):
    return QUARTO.format_board(players.table.seen)


@pytest.mark.parametrize("game", list(GAMES))
@pytest.mark.parametrize("seed", range(2))
def test_clear_photos_from_a_tripod_show_any_meddling(game, seed):
    grid, random = GAMES.grid(game), np.random.default_rng(seed)
    table, board = Driven(Settings(game)), grid.empty_board
    assert table.seen is None
    table.see(photo_of(grid, board), 0)
    for frame in range(1, 25):
        before, board = board, meddled(grid, board, random)
        table.see(photo_of(grid, board, before=before), frame)
        assert table.seen == board


def test_a_hidden_cell_keeps_its_piece():
    players = Players()
    players.play("a4=2", "b3=7")
    players.photo("c1=0", hidden=["a4"])
    assert shown(players) == "2.../.7../..../..0."


def test_cells_keep_their_names_when_the_board_is_turned():
    players = Players()
    players.play("a4=2", "b3=7", "c3=a")
    players.photo("c1=0", quarters=1)
    assert shown(players) == players.accepted == "2.../.7a./..../..0."


def test_a_correction_stands_while_the_camera_repeats_its_mistake():
    players = Players()
    players.play("a4=2", "b3=7")
    players.table.correct(cell("b3"), content("."))
    players.table.correct(cell("a4"), content("3"))
    players.photo()
    assert shown(players) == "3.../..../..../...."


def test_a_piece_that_was_undone_is_seen_until_it_is_lifted():
    players = Players()
    players.play("a4=2", "b3=7")
    players.table.undo()
    assert (players.accepted, shown(players)) == ("2.../..../..../....", "2.../.7../..../....")
    players.photo("b3=.")
    assert shown(players) == players.accepted


@pytest.mark.parametrize("sure", [0.6, 0.8, 0.95, 0.9995])
def test_sides_keep_their_names_when_views_name_them_the_other_way_round(sure):
    grid, table = GAMES.grid("quadroplace"), Driven(Settings("quadroplace"))
    board = [0] * grid.size
    board[0], board[7], board[20], board[56], board[63] = 1, 1, 2, 2, 1
    table.see(photo_of(grid, board), 0)
    for frame, swapped in enumerate([True, True, False, True, False], 1):
        sides = {c: 3 - s if swapped else s for c, s in enumerate(board) if s}
        cells = {c: ({side: sure, 3 - side: 1 - sure}, 1) for c, side in sides.items()}
        table.see(photo_of(grid, board, before=board, cells=cells), frame)
        assert table.seen == tuple(board)

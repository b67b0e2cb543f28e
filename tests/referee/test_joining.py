"""What the referee makes of the first view of a board."""

import pytest

from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.games.registry import GAMES
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.play import Players, moves, names, only
from tests.referee.sight import photo_of

TALL = "27be/..../..../0..."


def test_a_finished_board_is_no_win_while_watching_and_a_guessed_one_at_the_end():
    players = Players(TALL)
    assert names(players.opening + players.film(9)) == ["started"]
    won = only(players.table.finish(), "won")
    assert (won["player"], won["guessed"]) == (1, True)


def test_a_finished_board_that_is_cleared_for_a_new_game_raises_no_alarm():
    players = Players(TALL)
    said = players.film(1, "a4=.", "b4=.") + players.table.new_game()
    players.clear()
    assert names(said + players.film(1) + players.film(1, "b2=9")) == ["ended", "started", "placed"]


def test_a_finished_board_is_no_sure_win_because_the_next_game_is_seen_to_begin():
    players = Players(TALL)
    players.clear()
    said = players.photo("b2=9") + players.photo("c2=1") + players.table.finish()
    assert moves(said) == [(1, "b2", "9"), (2, "c2", "1")]
    assert all(each.fields.get("guessed") for each in said if each.name == "won")


@pytest.mark.parametrize("d4", [{"e": 0.6, ".": 0.4}, {"e": 0.8, "c": 0.2}])
def test_a_doubtful_first_view_wins_nothing_however_long_it_stands(d4):
    players = Players(TALL)
    players.table = Driven(Settings("quarto"))
    said = players.film(7, reads={"d4": (d4, 1.0)}) + players.table.finish()
    assert "won" not in names(said)
    assert only(said, "ended")["winner"] is None


@pytest.mark.parametrize(("chance", "tiles"), [(0.75, 0), (0.99, 2)])
def test_faint_tiles_in_the_first_frame_are_the_room_behind_the_tray(chance, tiles):
    ghosts = dict.fromkeys((35, 36), ({1: chance, 0: 1 - chance}, 1.0))
    seen = photo_of(UNO_QUATRO, UNO_QUATRO.empty_board, cells=ghosts)
    said = Driven(Settings("uno-quatro")).see(seen, 0, 0.0)
    assert only(said, "started")["board"].count(UNO_QUATRO.contents[1]) == tiles


def test_a_finished_tray_gets_a_guessed_winner_though_a_faint_tile_leaves_the_turn_in_doubt():
    rows = [". " * 7] * 4 + ["b5 . . . . . .", "r0 r1 r2 r3 . . ."]
    board = GAMES.named("uno-quatro").parse_board("/".join(rows))
    table, faint = Driven(Settings("uno-quatro")), {41: ({90: 0.6, 0: 0.4}, 1.0)}
    for frame in range(3):
        table.see(photo_of(UNO_QUATRO, board, cells=faint), frame)
    assert only(table.finish(), "won")["guessed"]


@pytest.mark.parametrize(
    ("game", "pieces", "hand", "told"),
    [
        ("quarto", "b2=9", True, [(1, "b2", "9")]),
        ("uno-quatro", "b1=r2", True, [(1, "b1", "r2")]),
        ("quadroplace", "c4=x", True, [(1, "c4", "x")]),
        ("quarto", "b2=9", False, []),
        ("quarto", "b2=9 c3=1", True, []),
    ],
)
def test_a_lone_piece_under_a_hand_in_the_first_view_is_move_1(game, pieces, hand, told, tmp_path):
    grid, table = GAMES.grid(game), Driven(Settings(game), tmp_path)
    board = list(grid.empty_board)
    for where, piece in (each.split("=") for each in pieces.split()):
        board[grid.parse_cell(where)] = grid.contents.index(piece)
    said = table.see(photo_of(grid, board, hand=hand, hidden=range(2 * hand)), 0, 0.0)
    said += table.see(photo_of(grid, board), 9, 0.6)
    assert moves(said) == told
    assert names(said) == ["started", *["placed"] * len(told)]
    assert bool(only(said, "started")["board"].strip("./ ")) != bool(told)
    if told:
        resumed = Driven.resume(table.suspend())
        assert len(resumed.game.moves) == 1

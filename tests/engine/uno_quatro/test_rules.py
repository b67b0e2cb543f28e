from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from foureyes.engine.errors import IllegalMoveError, IllegalPositionError, InputError
from foureyes.engine.uno_quatro.notation import parse_tile, parse_tiles
from foureyes.engine.uno_quatro.playthrough import random_boards, random_game
from foureyes.engine.uno_quatro.position import Exchange, Position
from foureyes.engine.uno_quatro.tiles import STOCK, Box
from foureyes.engine.uno_quatro.tray import Move
from foureyes.games.registry import GAMES
from tests.engine.uno_quatro.trays import board, tray

FULL_COLUMN = "b2/b1/g1/g0/r0/r5"
BLOCKED = "r1 r2 g2 g1 r1 r2 g2"


def move(tile, column, swap=None):
    return Move(parse_tile(tile), "abcdefgh".index(column), swap)


def position(rows, *hands, bag=""):
    return Position(tray(rows), tuple(map(parse_tiles, hands)), parse_tiles(bag))


def broken_rule(start, attempt):
    with pytest.raises(IllegalMoveError) as error:
        start.play(attempt)
    return error.value.kind


def test_a_tile_with_no_neighbour_is_always_legal():
    assert tray("r1").play(move("b2", "c")) == tray("r1 . b2")


@pytest.mark.parametrize("tile", ["r5", "b1", "g4", "y2"])
def test_one_match_in_colour_or_number_is_enough_even_diagonally(tile):
    assert tray("g2/r1").play(move(tile, "b")) == tray(f"g2/r1 {tile}")


def test_an_illegal_move_names_its_rule():
    assert broken_rule(tray("r1"), move("b2", "b")) == "no_match"
    assert broken_rule(tray(FULL_COLUMN), move("b3", "a")) == "full"
    assert broken_rule(tray("r1"), move("r2", "h")) == "no_column"
    assert broken_rule(tray("r1"), move("r2", "b", (0, 1))) == "swapped"
    assert broken_rule(tray("r1"), move("r2s", "b")) == "no_swap"
    assert broken_rule(tray("r1"), move("r2s", "b", (1, 1))) == "no_swap"


def test_the_edges_of_the_tray_do_not_touch():
    assert tray("r1").play(move("b2", "g")) == tray("r1 . . . . . b2")


def test_a_swap_exchanges_whole_columns_and_can_win():
    after = tray("g1/r1 r2 r3 . . r4").play(move("g5s", "a", (3, 5)))
    assert after == tray("g5s/g1/r1 r2 r3 r4")
    assert [line.shared for line in after.lines] == [("red",)]


def test_a_swap_tile_that_completes_a_line_wins_before_any_swap():
    start = tray("r1 r2 r3")
    assert [m for m in start.legal_moves(parse_tiles("r4s")) if m.column == 3] == [move("r4s", "d")]


def test_a_push_is_matched_where_it_ends_up():
    assert tray("g1/r1 . ").play(move("g4p", "a")) == tray("g4p/g1")
    assert tray("r1").play(move("b4p", "a")) == tray("b4p")
    assert broken_rule(tray("r1 g1"), move("r4p", "a")) == "no_match"


def test_a_push_stays_in_an_empty_column_and_may_enter_a_full_one():
    assert tray("r1").play(move("r2p", "b")) == tray("r1 r2p")
    assert tray(FULL_COLUMN).play(move("b3p", "a")) == tray("b3p/b2/b1/g1/g0/r0")


def test_a_push_tile_makes_no_line_before_it_is_pushed():
    assert not tray("r3/r2/r1").play(move("r4p", "a")).lines


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("r1 g1 b1 y1", "by number, 1, from a1 to d1"),
        ("b4/b3/b2/b1", "by colour, blue, from a1 to a4"),
        (". . . g4/. . g3 r2/. g2 b5 y0/g1 r0 y3 b4", "by colour, green, from a1 to d4"),
        ("y7/r2 r7/y0 b5 g7/b4 y3 r0 b7", "by number, 7, from a4 to d1"),
    ],
)
def test_lines_run_in_every_direction(rows, words):
    (line,) = tray(rows).lines
    assert str(line.describe(STOCK.grid)) == f"four in a row {words}"


def test_a_floating_tile_is_named():
    with pytest.raises(IllegalPositionError, match="red 3 at b2 is floating: b1"):
        tray(". r3/g1")


def test_a_pushed_out_tile_goes_back_to_the_bag():
    after = position("r1", "r2p", "g1").play(move("r2p", "a"))
    assert after.hands[0] == parse_tiles("r1")


def test_minus_2_leaves_the_next_player_one_tile_for_one_turn():
    start = position("", "r2m g1 g2", "b1 b2 b3", "y1 y2 y3", bag="r0 r1 r3 r4")
    after = start.play(move("r2m", "a"))
    assert [len(hand) for hand in after.hands] == [3, 1, 3]
    assert [len(hand) for hand in after.play(Move(after.hand[0], 5)).hands] == [3, 3, 3]


def test_a_player_who_cannot_play_exchanges_and_may_play_the_new_tile():
    start = position(BLOCKED, "b5 y5 y4", "r0", bag="r3")
    assert start.legal_moves() == [Exchange(tile) for tile in start.hand]
    results = [replace(start, seed=seed).play(Exchange(start.hand[0])) for seed in range(20)]
    assert {(parse_tile("r3") in p.hands[0], p.player) for p in results} == {(True, 1), (False, 2)}


def test_a_player_plays_only_a_held_tile_and_may_not_pass_by_choice():
    start = position("", "r1", "g1")
    assert broken_rule(start, move("b1", "a")) == "not_held"
    assert broken_rule(start, Exchange(parse_tile("r1"))) == "can_play"


def test_it_is_a_draw_only_when_no_tile_in_play_can_be_placed():
    assert position(BLOCKED, "b5", "y4", bag="y5").outcome().winner is None
    assert position(BLOCKED, "b5", "y4", bag="r5").outcome() is None


@pytest.mark.parametrize("box", [STOCK, Box(4, 5, parse_tiles("r7 g8s b9p y7m b8") * 5)])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_end_and_lose_no_tile(box, players):
    for seed in range(5):
        chance, now = Random(seed), Position.deal(seed, players, box)
        while moves := now.legal_moves():
            now = now.play(chance.choice(moves))
            assert Counter(sum(now.hands, now.bag + now.tray.tiles)) == Counter(box.tiles)
            assert max(map(len, now.hands)) <= 3
        assert (now.outcome().winner is not None) == bool(now.tray.lines)


def test_a_seed_repeats_a_game():
    boards = random_boards(7)
    assert boards == random_boards(7) != random_boards(8)
    assert boards[0] == STOCK.grid.empty_board
    assert boards[-1] == random_game(7)[-1].after.board


@pytest.mark.parametrize("players", [1, 5])
def test_two_to_four_play(players):
    with pytest.raises(InputError, match="players"):
        Position.deal(0, players)


def test_tiles_missing_from_the_list_change_the_guess_at_the_unseen():
    box = Box(6, 7, parse_tiles("r1s g2"))
    assert box.unseen(parse_tiles("r1 b7")) == parse_tiles("r7 y7 g2 g7")


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("r3/. g1", "floating"),
        ("b2/r1", "blue 2 at a2 matches none"),
        ("g1/r1 r2 r3 r4 . g2/b1 y2 g3 b4 g4 g5", None),
        ("b2/r1 . g1s", None),
        ("g1/r1/r2/r3/r4", "play went on"),
    ],
)
def test_a_tray_that_no_game_leads_to_has_its_problem_named(rows, problem):
    problems = GAMES.named("uno-quatro").problems(board(rows), "standard")
    assert [problem in str(text) for text in problems] == ([True] if problem else [])

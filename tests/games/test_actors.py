"""Who is to act, and the buttons, follow the prompt."""

from tests.games.quadroplace.test_referee import HARD_DARK, HARD_LIGHT, Photos, moving
from tests.games.uno_quatro.test_referee import Game
from tests.referee.play import TALL_ROW, Players


def standing(table):
    referee = table.referee
    return referee.actor, referee.unfinished, [*map(str, referee.buttons())]


def test_in_quarto_the_giver_acts_and_nobody_once_it_is_won():
    players = Players()
    players.play(*TALL_ROW[:3])
    assert players.table.referee.actor == 1
    players.play(*TALL_ROW[3:])
    assert players.table.referee.actor is None


def test_a_swap_that_is_owed_keeps_the_turn_and_cannot_be_passed():
    game = Game("r1 r2 r3 g3 g4 g5 b5")
    game.show("r0s . . . . . ./r1 r2 r3 g3 g4 g5 b5")
    assert standing(game.table) == (2, True, ["That was Player 1's move"])
    game.show(". r0s . . . . ./r2 r1 r3 g3 g4 g5 b5")
    assert standing(game.table) == (1, False, ["Pass", "That was Player 1's move"])


def test_a_capture_that_is_earned_keeps_the_turn_until_it_is_made():
    photos = moving("hard", HARD_DARK, HARD_LIGHT)
    capturer = photos.table.referee.actor
    photos.touch(dark="d3", off="d2")
    assert standing(photos.table)[:2] == (capturer, True)
    assert f"Player {3 - capturer}'s turn" in map(str, photos.table.referee.buttons())
    photos.touch(off="d4")
    assert standing(photos.table)[:2] == (3 - capturer, False)


def test_nobody_acts_once_time_is_up():
    photos = Photos(time_limit=60)
    photos.place("a1 h8")
    assert photos.touch(after=90) == ["won"]
    assert standing(photos.table) == (None, False, [])

import pytest

from foureyes.engine.errors import InputError
from foureyes.games.quarto.review import REVIEWER
from tests.referee.play import Players, cell, content

JOINED = "27b./0d../..../1..."
"""Three tall pieces in row 4. Player 1 places next."""


def played(board, *moves, **settings):
    players = Players(board, **settings)
    players.play(*moves)
    return players


def review(players):
    return REVIEWER.review(players.table.referee)


def test_a_review_finds_the_missed_win_and_the_move_that_lost():
    # Player 1 is given a tall piece and misses d4, then hands one back.
    moves = review(played(JOINED, "d1=e", "d4=a"))
    assert [move.player for move in moves] == [2, 1, 1, 2]
    assert [move.verdict for move in moves[:2]] == ["mistake", "missed_win"]
    assert str(moves[1].comment) == "Placing it on d4 would have won at once."
    assert (moves[1].cell, moves[1].better) == (cell("d1"), cell("d4"))
    assert (moves[2].verdict, moves[2].value) == ("lost_the_game", "loss")
    assert (moves[3].verdict, moves[3].value) == ("best", "win")


@pytest.mark.parametrize("later", [["d1=4"], []], ids=["lapsed", "still standing"])
def test_a_review_tells_of_a_quarto_that_nobody_called(later):
    moves = review(played(JOINED, "d4=e", *later, strict=True))
    assert str(moves[1].comment) == "It made a quarto, which nobody called."
    assert moves[1].verdict != "best"


@pytest.mark.parametrize("mode", [{"strict": True}, {"family": True}])
def test_a_game_won_by_a_claim_is_lost_by_the_player_who_did_not_call(mode):
    players = played(JOINED, "d4=e", **mode)
    players.table.call(2)
    gift, placement = review(players)
    assert (gift.player, gift.verdict) == (2, "mistake")
    assert (placement.player, placement.verdict, placement.value) == (1, "lost_the_game", "loss")
    assert "Player 2 called first" in str(placement.comment)


def test_a_review_counts_the_points_thrown_away():
    moves = review(played("27b./0c5d/9f.6/418.", "d1=e", rules="points"))
    assert str(moves[1].comment).startswith("Placing it on d4")


def test_a_correction_holds_for_the_whole_review_and_drops_no_move():
    players = played(JOINED, "d1=4", "c1=8", "d2=5")
    players.table.correct(cell("d1"), content("c"))
    players.photo("d1=c", "d4=a")
    moves = review(players)
    assert [move.cell for move in moves[1::2]] == [*map(cell, ("d1", "c1", "d2", "d4"))]
    assert str(moves[0].move) == "gave the short light round hollow piece"


def test_so_does_a_fault_that_was_played_on_from():
    players = played(JOINED, "d1=4", "c1=8")
    players.photo("a3=.", "a2=0")
    players.table.accept()
    players.photo("d4=a")
    assert {cell("d1"), cell("c1"), cell("d4")} <= {move.cell for move in review(players)}


def test_a_game_that_was_only_joined_has_no_move_to_review():
    assert review(played(JOINED)) == []


def test_the_better_line_runs_to_the_end_of_the_game():
    referee = played(JOINED, "d1=e", "d4=a").table.referee
    (win,) = REVIEWER.better_line(referee, 1)
    assert (str(win.move), str(win.message)) == ("d4", "Player 1 places it on d4. Quarto!")
    line = REVIEWER.better_line(referee, 2)
    assert not int(line[0].move, 16) & 2, "the better gift is no tall piece"
    assert len(line[-1].cells) >= 4 or all(line[-1].board)


def test_a_second_try_is_answered_by_the_computer():
    referee = played(JOINED, "d1=e", "d4=a").table.referee
    assert REVIEWER.retry(referee, 1, []).hand == content("e")
    assert str(REVIEWER.retry(referee, 1, ["d4"]).prompt) == "You win!"
    lost = REVIEWER.retry(referee, 1, ["d1", "a"])
    assert ([str(moment.move) for moment in lost.moments], str(lost.prompt)) == (
        ["d1", "a", "d4"],
        "The computer wins.",
    )
    for step, moves in ((1, ["a4"]), (1, ["zz"]), (1, ["d4", "3"]), (9, [])):
        with pytest.raises(InputError):
            REVIEWER.retry(referee, step, moves)

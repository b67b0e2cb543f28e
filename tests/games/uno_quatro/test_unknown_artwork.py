"""Tiles whose digits the reader does not know, and so reads all alike."""

import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import moves, names, only

TWO_RED = "a1=r0 b1=y0 c1=r0 d1=g0"
THREE_RED = "a1=r0 a2=r0 b1=y0 a3=r0 c1=g0 d1=b0"
# The line is of another number than the one that comes too often.
OTHER_NUMBER = "g1=r0 g2=r0 g3=r0 a1=r4 b1=y4 c1=g4 d1=b4"


@both_ways
@pytest.mark.parametrize("played", [TWO_RED, THREE_RED, OTHER_NUMBER])
def test_more_copies_than_a_box_holds_make_a_win_by_number_a_question(played, video):
    camera = Camera("uno-quatro", video=video)
    said = camera.play(played) + camera.show() + camera.show()
    assert "won" not in names(said)
    assert only(said, "question")["cells"] == ["a1", "b1", "c1", "d1"]
    assert only(camera.table.answer("Yes"), "won")["player"] == moves(said)[-1][0]


@pytest.mark.parametrize("answer", ["No", None])
def test_play_goes_on_past_a_line_that_was_misread(answer):
    camera = Camera("uno-quatro")
    camera.play(THREE_RED)
    said = camera.table.answer(answer) if answer else []
    said += camera.play("f1=y0 f2=b0") + camera.table.finish()
    assert moves(said) == [(1, "f1", "y0"), (2, "f2", "b0")]
    assert only(said, "ended")["winner"] is None


@pytest.mark.parametrize(
    "played", ["a1=r0 a2=r0 a3=r0 a4=r0", "g1=r0 g2=r0 a1=r4 b1=y4 c1=g4 d1=b4"]
)
def test_a_win_that_rests_on_no_doubted_number_is_announced(played):
    assert only(Camera("uno-quatro").play(played), "won")["player"] == 2


def test_a_tile_that_is_pushed_out_keeps_the_number_that_the_box_made_likeliest():
    camera = Camera("uno-quatro")
    camera.show("a1=y4", reads={"a1": {"y6": 0.7, "y4": 0.3}})
    said = camera.show("a1=y2p") + camera.table.finish()
    assert only(said, "pushed")["piece"] == "y4"
    assert "corrected" not in names(said)


@pytest.mark.parametrize(("played", "offers"), [(THREE_RED, 1), (TWO_RED, 1), ("a1=r0 a2=r0", 0)])
def test_teaching_is_offered_once(played, offers):
    camera = Camera("uno-quatro")
    said = camera.play(played) + camera.show() + camera.play("g1=y3")
    assert sum("Teach me" in each.message for each in said if each.name == "unclear") == offers


def lift_in_turn(camera, *handfuls):
    return [said for cells in handfuls for said in camera.show(*(f"{c}=." for c in cells.split()))]


CLEARINGS = [("a1 a2 a3", "b1", "c1 d1"), ("a2 a3", "a1 b1"), ("a3", "a2", "b1 c1", "a1 d1")]


@both_ways
@pytest.mark.parametrize("handfuls", CLEARINGS)
def test_clearing_the_tray_does_not_answer_the_question(handfuls, video):
    camera = Camera("uno-quatro", video=video)
    camera.play(THREE_RED)
    said = lift_in_turn(camera, *handfuls) + camera.show() + camera.table.finish()
    assert only(said, "won").get("guessed")
    assert next(each for each in said if each.name == "ended").fields["guessed"]


@both_ways
@pytest.mark.parametrize(("answer", "winner"), [("Yes", 2), ("No", None)])
def test_the_question_can_be_answered_after_some_tiles_have_been_lifted(answer, winner, video):
    camera = Camera("uno-quatro", video=video)
    camera.play(THREE_RED)
    lift_in_turn(camera, "a1 a2 a3", "b1")
    said = camera.table.answer(answer) + camera.show() + camera.table.finish()
    ended = only(said, "ended")
    assert (ended["winner"], ended.get("guessed", False)) == (winner, False)

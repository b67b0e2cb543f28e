"""Following a game through everything that happens at a real table."""

from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.wording import phrase
from foureyes.referee import inputs
from foureyes.referee.announcing.questions import Choice
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.play import EMPTY_BOARD, TALL_ROW, Players, cell, content, moves, names, only

OPENING = ("a4=2", "b3=5", "d2=8", "b1=f")
AFTER_OPENING = "2.../.5../...8/.f.."


@pytest.fixture
def players():
    players = Players()
    players.play(*OPENING)
    return players


def test_each_photo_gives_its_move():
    assert moves(Players().play(*OPENING[:2])) == [(1, "a4", "2"), (2, "b3", "5")]


def test_joining_mid_game_counts_the_pieces_for_whose_turn_it_is():
    players = Players("2.../.5../...8/....")
    assert only(players.opening, "started")["board"] == "2.../.5../...8/...."
    assert moves(players.play("b1=f")) == [(2, "b1", "f")]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_cells_keep_their_names_when_the_board_is_turned(players, quarters):
    assert moves(players.photo("c3=1", quarters=quarters)) == [(1, "c3", "1")]
    shown = players.reading(quarters=quarters).reading.probabilities.argmax(axis=1)
    assert shown[list(players.table.turn)].tolist() == players.board


def test_missed_moves_are_all_found(players):
    found = moves(players.photo("c3=1", "a1=6", "d4=b", "c2=c", "d1=3", quarters=2))
    assert [player for player, _, _ in found] == [1, 2, 1, 2, 1]
    assert players.accepted == "2..b/.51./..c8/6f.3"


@pytest.mark.parametrize(("first", "second"), [("a1", "d4"), ("d4", "a1")])
def test_a_photo_with_a_hand_gives_no_move_but_tells_the_order(players, first, second):
    assert names(players.photo(f"{first}=6", hand=True)) == ["unclear"]
    assert moves(players.photo(f"{second}=b")) == [(1, first, "6"), (2, second, "b")]


def test_a_lost_board_is_mentioned_once_and_the_game_goes_on(players):
    lost = [said for t in range(20) for said in players.table.see(None, 9 + t, float(t))]
    assert names(lost) == ["unclear"]
    assert moves(players.photo("c3=1")) == [(1, "c3", "1")]
    assert players.table.state()["unclear"] is None


@pytest.mark.parametrize("sure", [0.9995])
@pytest.mark.parametrize(
    ("changes", "kind", "cells"),
    [
        (["a4=."], "removed", ["a4"]),
        (["a4=.", "b3=."], "removed", ["a4", "b3"]),
        (["a4=.", "c4=2"], "moved", ["a4", "c4"]),
        (["b1=.", "c1=f"], "moved", ["b1", "c1"]),
        (["a4=5", "b3=2"], "swapped", ["a4", "b3"]),
        (["c3=8"], "duplicate", ["c3", "d2"]),
        (["a4=d"], "replaced", ["a4"]),
    ],
)
def test_one_clear_photo_flags_a_fault_and_another_clears_it(players, changes, kind, cells, sure):
    before = list(players.board)
    assert only(players.photo(*changes, sure=sure, quarters=1), "illegal") == {
        "kind": kind,
        "cells": cells,
    }
    assert not players.photo(sure=sure)
    players.board = before
    assert only(players.photo(sure=sure), "restored")["board"] == AFTER_OPENING


def test_a_fault_says_how_to_put_it_right(players):
    (said,) = players.photo("a4=.", "c4=2")
    assert "A piece has moved." in said.message
    assert "tall light square solid piece back in the far left corner (a4)" in said.message


def test_a_fault_is_mended_on_a_hidden_cell_above_which_no_piece_shows(players):
    assert names(players.photo("d1=5")) == ["illegal"]
    behind = {"d1": ({".": 0.999}, 0.05)}
    assert names(players.photo("d1=.", reads=behind))[0] == "restored"


def test_a_fault_stands_while_its_cells_are_hidden(players):
    players.photo("a4=.")
    assert "restored" not in names(players.photo(hidden=["a4"]))
    assert players.table.state()["fault"]["cells"] == ["a4"]


def test_a_fault_can_be_mended_in_the_same_photo_as_the_next_move(players):
    players.photo("a4=.")
    assert names(players.photo("a4=2", "c3=1")) == ["restored", "placed"]


def test_players_who_ignore_a_fault_are_still_followed(players):
    players.photo("a4=.", "c4=2")
    assert moves(players.play("d4=1", "a1=6")) == [(1, "d4", "1"), (2, "a1", "6")]
    assert players.accepted == "..21/.5../...8/6f.."


def test_two_old_pieces_that_are_read_alike_do_not_make_a_faint_new_one_a_duplicate():
    alike = {"a4": ({"2": 0.98, "3": 0.02}, 1.0), "b3": ({"2": 0.98, "0": 0.02}, 1.0)}
    players = Players()
    players.photo("a4=2", "b3=0", "d2=8", reads=alike)
    faint = {"c4": ({"8": 0.96, ".": 0.04}, 1.0)}
    assert "illegal" not in names(players.photo(reads=alike | faint))


@pytest.mark.parametrize("wrong", [EMPTY_BOARD, ".13./4..9/.a../c.e."])
def test_one_wild_photo_does_not_cost_the_game(players, wrong):
    wild = Players(wrong).reading()
    assert names(players.table.see(wild, 5, photo=True)) == ["unclear"]
    assert names(players.photo("c3=1")) == ["placed"]


def test_moves_can_be_taken_back_and_played_otherwise(players):
    assert only(players.photo("b1=.", "d2=."), "taken_back")["board"] == "2.../.5../..../...."
    assert moves(players.play("d1=f")) == [(1, "d1", "f")]


def test_clearing_up_after_a_win_is_no_fault_and_starts_the_next_game():
    players = Players()
    players.play(*TALL_ROW)
    for name in ("d4", "a4", "a1", "c4"):
        assert not players.film(1, f"{name}=.")
    events = players.film(1, "b4=.")
    assert names(events) == ["ended", "started"]
    assert only(events, "ended")["winner"] == 1
    assert moves(players.film(1, "b2=9")) == [(1, "b2", "9")]


def test_a_game_that_is_cleared_unfinished_gives_way_to_the_next(players):
    players.clear()
    events = players.photo() + players.photo("c2=9")
    assert [(said.name, said.frame) for said in events[1:]] == [
        ("ended", 5),
        ("started", 6),
        ("placed", 6),
    ]


def test_another_game_in_progress_is_joined_once_it_is_played_on(players):
    players.board = Players(".13./4..9/.a../c.e.").board
    assert names(players.photo() + players.photo("a4=0"))[1:4] == ["ended", "started", "placed"]


def test_a_half_hidden_piece_is_corrected_by_a_later_view(players):
    assert moves(players.photo("c3=1", reads={"c3": ({"9": 0.97, "1": 0.03}, 0.5)}))[0][2] == "9"
    events = players.photo("a1=9")
    assert names(events) == ["corrected", "placed"]
    assert players.accepted == "2.../.51./...8/9f.."


def test_a_piece_that_was_a_trick_of_the_light_is_withdrawn_without_alarm(players):
    players.photo(reads={"c3": ({"1": 0.93, ".": 0.07}, 0.6)})
    events = players.photo("a1=6")
    assert names(events) == ["corrected", "placed"]
    assert moves(events) == [(1, "a1", "6")]


def test_moves_made_between_two_photos_are_marked_as_guessed(players):
    events = players.photo("c3=1", "a1=6")
    assert [said.fields.get("guessed") for said in events] == [True, True]
    assert all(said.message.startswith("My best guess") for said in events)
    assert "guessed" not in only(players.photo("d4=b"), "placed")


def test_of_moves_seen_together_the_winning_one_is_taken_for_the_last_and_asked_about():
    players = Players()
    players.play("a4=2", "b4=7", "c4=b")
    assert players.photo("d4=e", "a1=0")[-1].message == "Who played in the far right corner (d4)?"
    assert only(players.table.answer("Player 1"), "won")["player"] == 1


def test_an_empty_board_keeps_its_names_when_the_reader_starts_from_another_corner():
    players = Players()
    players.change("a4=2")
    turned = replace(players.reading(quarters=1), turned=1, slipped=0.0)
    assert moves(players.table.see(turned, 2, photo=True)) == [(1, "a4", "2")]


def test_a_grid_found_one_cell_off_is_no_fault(players):
    players.board = Players(".2../..5./..../..f.").board
    assert names(players.photo()) == ["unclear"]


@pytest.mark.parametrize("misreading", [{"c3": "1"}, {"a4": "."}, {"a4": ".", "c4": "2"}])
def test_nothing_happens_where_no_hand_came_and_no_pixel_changed(players, misreading):
    players.film(1, "d4=6")
    reads = {
        name: ({piece: 0.995, ".": 0.005} if piece != "." else {".": 0.995, "2": 0.005}, 1.0)
        for name, piece in misreading.items()
    }
    assert not {"placed", "illegal", "taken_back"} & set(
        names(players.film(1, reads=reads, visit=False))
    )


def test_a_piece_overlooked_on_joining_was_always_there():
    players = Players()
    players.table = Driven(Settings("quarto"))
    players.film(1, "a4=2", "b3=5", "c1=8", hidden=["c1"])
    assert names(players.film(1, visit=False) + players.film(1, visit=False)) == ["corrected"]
    assert moves(players.film(1, "d4=1")) == [(2, "d4", "1")]


def with_a_hidden_piece(sides=False):
    """Player 2 places a piece that cannot be seen, and player 1 goes on to fill row 4."""
    players = Players()
    events = []
    for number, move in enumerate(["a4=2", "b4=7", "c4=b", "a1=0", "d4=e"]):
        side = number % 2 * np.pi if sides else None
        behind = {"a1": ({".": 0.8, "0": 0.2}, 0.0)} if number >= 3 else {}
        events += players.film(1, move, side=side, reads=behind)
    return players, events


def test_a_line_after_a_hidden_piece_names_no_winner_until_the_question_is_answered():
    players, events = with_a_hidden_piece()
    assert "won" not in names(events)
    assert (
        players.table.state()["question"]["message"]
        == "Is there a piece in the near left corner (a1)?"
    )
    assert only(players.table.answer("Yes"), "won")["player"] == 1


def test_a_hidden_piece_that_is_seen_or_tapped_in_later_gives_the_right_winner():
    seen, tapped = with_a_hidden_piece()[0], with_a_hidden_piece()[0]
    assert only(seen.film(1, visit=False) + seen.film(1, visit=False), "won")["player"] == 1
    assert only(tapped.table.correct(cell("a1"), content("0")), "won")["player"] == 1


def test_the_side_that_each_arm_comes_from_tells_of_a_hidden_move():
    assert only(with_a_hidden_piece(sides=True)[0].table.finish(), "ended")["winner"] == 1


def test_a_spare_that_has_gone_names_a_piece_that_is_hard_to_see(players):
    players.change("c3=1")
    taken = 0.9 * (np.arange(17) == content("1"))
    seen = players.reading(reads={"c3": ({"9": 0.7, "1": 0.3}, 0.6)})
    assert moves(players.table.see(replace(seen, taken=taken), 9)) == [(1, "c3", "1")]


def test_what_another_profile_reads_differently_is_corrected_and_is_no_fault(players):
    players.change("a4=5", "b3=2")
    again = replace(players.reading(before=players.board), watched=True, new_reader=True)
    assert names(players.table.see(again, 9, 1.0)) == ["corrected"]


def test_a_reading_that_shows_nothing_changes_nothing(players):
    assert not players.photo(hidden=[QUARTO.cell_name(each) for each in range(16)])
    assert players.accepted == AFTER_OPENING


def test_one_view_with_the_grid_a_row_off_makes_no_move_and_no_winner():
    players = Players()
    players.play("a4=2", "b4=7", "c4=b", "a3=0", "d3=e", "b2=5")
    board = list(players.board)
    players.board = [*board[4:], *board[:4]]
    players.board[cell("d1")] = content("f")
    said = players.film(0.5)
    players.board = board
    said += players.film(0.5) + players.film(0.5, "c2=1")
    assert moves(said) == [(1, "c2", "1")]
    assert not {"won", "illegal", "taken_back"} & set(names(said))


@pytest.mark.parametrize("chance", [0.9, 0.97, 0.99])
def test_a_doubtful_win_that_is_gone_in_the_next_view_is_never_told_and_a_true_one_is(chance):
    players = Players()
    players.play(*TALL_ROW[:4])
    said = players.film(1, "d4=e", reads={"d4": ({"e": chance, "c": 1 - chance}, 1)})
    said += players.film(1, "d4=.") + players.film(1, "b2=1") + players.film(1, "c1=4")
    assert "won" not in names(said)
    assert "guessed" not in only(players.film(1, "d4=3") + players.table.finish(), "won")


def test_a_piece_in_view_beside_the_board_is_not_the_one_that_was_played():
    for spares, piece in [(None, "2"), (np.eye(17)[content("2")] * 0.98, "3")]:
        players = Players()
        players.change("b2=3")
        seen = players.reading(reads={"b2": ({"2": 0.7, "3": 0.3}, 1)})
        said = players.table.see(replace(seen, spares=spares), 1, photo=True)
        assert moves(said) == [(1, "b2", piece)]


def test_saying_who_put_a_piece_down_does_not_make_a_possible_duplicate_a_quarto():
    players = Players()
    players.play("a4=2", "b4=7", "a1=0", "c4=b")
    said = players.photo("d4=0", sure=0.999999, reads={"d4": ({"0": 0.9, "a": 0.1}, 1)})
    said += players.photo(sure=0.999999, reads={"d4": ({"0": 0.9, "a": 0.1}, 1)})
    said += players.table.apply(inputs.Credit(1, "d4"))
    assert "won" not in names(said)


@pytest.mark.parametrize("last_word", ["Yes", "No"])
def test_a_result_that_two_answers_leave_in_doubt_is_asked_about_outright(last_word):
    players = Players()
    players.play(*TALL_ROW[:-1])
    players.photo("d4=e", reads={"d4": ({"e": 0.9, "c": 0.1}, 1)})
    judge = players.table.judge
    question = Choice(judge.odds.beam, {"one", "another"}).about_the_result(judge.told)
    assert str(question.message) == "Has Player 1 won?"
    judge.answer(question.options[phrase(last_word)], players.table.now)
    said = players.table.apply(inputs.Tick())
    winners = [each.fields["player"] for each in said if each.name == "won"]
    assert players.table.question is None or "all tall" not in players.table.question.message
    assert (1 in winners) == (last_word == "Yes")


def test_a_piece_that_stood_apart_before_a_new_game_binds_nobody_in_it():
    players, spares = Players(), np.zeros(17)

    def see(**cues):
        return players.table.see(replace(players.reading(), handed=content("9"), **cues), 1)

    see()
    see(spares=spares)
    players.table.new_game()
    players.change("a1=2")
    assert moves(see(spares=spares)) == [(1, "a1", "2")]


def test_a_duplicate_that_is_lifted_again_was_no_move(players):
    assert names(players.film(1, "c3=8")) == ["illegal"]
    assert names(players.film(1, "c3=.")) == ["restored"]
    assert moves(players.film(1, "c3=1")) == [(1, "c3", "1")]


def test_a_piece_that_is_taken_back_and_placed_again_is_told_at_once(players):
    players.film(1, "c3=1")
    assert names(players.film(1, "c3=.")) == ["taken_back"]
    assert moves(players.film(1, "c3=1")) == [(1, "c3", "1")]


def test_a_wild_view_in_video_decides_nothing_before_the_next():
    players = Players()
    players.play(*TALL_ROW[:-1])
    board = list(players.board)
    players.change("d4=e")
    wild = {name: ({piece: 1}, 1) for name, piece in {"a4": "3", "b4": "f", "a1": "d"}.items()}
    players.filmed = list(players.board)
    said = players.film(0.3, reads=wild | {"c4": ({"6": 1}, 1)})
    assert players.table.judge.tracker.surprised
    players.board = board
    assert not {"won", "illegal", "question"} & set(names(said + players.film(2)))

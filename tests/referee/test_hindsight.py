from dataclasses import replace

from msgspec import structs

from foureyes.referee import story
from foureyes.referee.story import with_hindsight
from tests.referee.play import TALL_ROW, Players, names, only


def told(players, events):
    return list(with_hindsight(players.opening + events + players.table.finish()))


def test_a_misread_piece_is_named_rightly_from_the_start():
    players = Players()
    events = players.photo("b3=1", reads={"b3": ({"9": 0.9, "1": 0.1}, 0.5)})
    events += players.photo("a1=6", reads={"b3": ({"9": 0.9, "1": 0.1}, 0.1)})
    events += players.photo("a1=.", hidden=["b3"]) + players.photo()
    started, placed, _, taken_back, ended = told(players, events)
    assert (placed.fields["piece"], placed.frame) == ("1", 1)
    assert "solid" in str(placed.message)
    assert taken_back.fields["board"] == ended.fields["board"] != started.fields["board"]


def test_a_piece_that_never_was_there_is_left_out():
    players = Players()
    events = players.play("a4=2") + players.photo(reads={"c3": ({"1": 0.8, ".": 0.2}, 0.6)})
    assert names(told(players, events + players.photo())) == ["started", "placed", "ended"]


def test_a_win_that_was_withdrawn_is_left_out():
    players = Players()
    events = players.play(*TALL_ROW[:-1])
    events += players.photo("d4=c", reads={"d4": ({"e": 0.98, "c": 0.02}, 1.0)})
    assert set(names(told(players, events + players.photo()))) == {"started", "placed", "ended"}


def test_the_result_stays_last_when_the_board_is_cleared_at_the_end():
    players = Players()
    events = players.play(*TALL_ROW)
    players.clear()
    assert only(told(players, events + players.photo()), "ended")["winner"] == 1


def test_a_fault_and_its_mending_keep_their_order_though_they_have_one_time():
    players = Players()
    players.play("a4=2", "b3=5")
    players.photo("a4=.", "a3=2") + players.photo("a3=.", "a4=2")
    game = players.table.game
    at_once = tuple(replace(said, frame=9, view=9) for said in game.faults)
    assert names(story.told(structs.replace(game, faults=at_once)))[3:5] == ["illegal", "restored"]


def test_an_empty_board_alone_is_still_told():
    assert names(told(Players(), [])) == ["started", "ended"]


def test_a_name_that_gave_way_to_a_piece_since_taken_back_is_restored():
    players = Players()
    doubtful = {"d1": ({"d": 0.75, "c": 0.25}, 1.0)}
    events = players.photo("d1=d", reads=doubtful)
    events += players.photo("b4=d", reads=doubtful)
    assert only(events, "corrected")["pieces"] == ["c"]
    events += players.photo("b4=.", reads=doubtful)
    assert told(players, events)[1].fields["piece"] == "d"

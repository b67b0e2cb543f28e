"""Every missed call comes out, and none before its time."""

import json

import pytest

from foureyes.games.quarto.referee import PATIENCE
from foureyes.referee.story import with_hindsight
from tests.referee.driven import recorded_events, stored_game
from tests.referee.play import DRAWN, TALL_ROW, Players, names, only

ROW = ["a4", "b4", "c4", "d4"]


def swept(players):
    players.clear()
    return players.photo() + players.photo()


def one_by_one(players):
    return players.play(*(f"{move[:2]}=." for move in reversed(TALL_ROW)))


def newest_then_the_rest(players):
    return players.photo("d4=.") + swept(players)


ENDINGS = [
    swept,
    one_by_one,
    newest_then_the_rest,
    lambda players: players.table.new_game(),
    lambda players: players.table.finish(),
]


@pytest.mark.parametrize("mode", ["strict", "family"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_quarto_that_nobody_called_is_told_however_the_game_ends(tmp_path, mode, ending):
    players = Players(records=tmp_path, names=("Ann", "Bob"), **{mode: True})
    said, record = players.opening + players.play(*TALL_ROW), players.table.record_path
    assert set(names(said)) == {"started", "placed"}
    said += ending(players)
    missed = only(said, "missed_call")
    assert (missed["player"], missed["name"], missed["cells"]) == (1, "Ann", ROW)
    assert "guessed" not in missed
    assert only(said, "ended")["winner"] == (1 if mode == "family" else None)
    assert only(with_hindsight(said), "missed_call") == missed
    for played in (players.table.previous, stored_game(record)):
        assert ([call.move for call in played.missed_calls], len(played.moves)) == ([5], 5)


def test_a_lapsed_quarto_is_remembered_with_its_move_and_an_undone_claim_is_not():
    players = Players(strict=True)
    players.play(*TALL_ROW)
    players.table.call(2)
    assert len(players.table.game.missed_calls) == 1
    players.table.undo()
    assert players.table.game.missed_calls == ()
    players.play("b1=1", "c2=4")
    players.table.finish()
    assert [call.move for call in players.table.previous.missed_calls] == [5]


def test_a_missed_call_on_a_line_in_doubt_is_a_guess():
    players = Players(strict=True)
    players.play(*TALL_ROW[:4])
    players.photo("d4=e", reads={"d4": ({"e": 0.8, "c": 0.2}, 1)})
    assert only(players.table.finish(), "missed_call")["guessed"]


def filmed(moves, **settings):
    players = Players(family=True, **settings)
    for move in moves:
        players.film(1, move)
    return players


def test_a_family_is_given_time_then_a_hint_and_then_the_call():
    players = filmed(TALL_ROW)
    assert players.wait(PATIENCE - 2) == []
    (hint,) = players.wait(2)
    assert (hint.name, hint.fields, players.table.state()["line"]) == ("hint", {}, [])
    assert players.wait(PATIENCE - 1) == []
    said = players.wait(2)
    assert (names(said), only(said, "won")["player"]) == (["missed_call", "won"], 1)


@pytest.mark.parametrize(("caller", "told"), [(1, ["won"]), (2, ["missed_call", "won"])])
def test_in_a_family_whoever_calls_first_wins(caller, told):
    players = filmed(TALL_ROW)
    players.table.hand(2)
    players.wait(PATIENCE)
    said = players.table.call(caller)
    assert (names(said), only(said, "won")["player"]) == (told, caller)


def test_a_family_that_plays_past_a_quarto_is_told_at_once():
    players = filmed(TALL_ROW)
    assert only(players.film(1, "b1=1"), "won")["player"] == 1


def test_a_move_that_is_taken_back_gets_no_hint():
    players = filmed([*TALL_ROW, "d4=."])
    assert players.wait(3 * PATIENCE) == []


def test_a_full_board_is_waited_on_whether_or_not_it_holds_a_quarto():
    players = filmed(DRAWN)
    assert not players.table.state()["over"]
    assert names(players.wait(PATIENCE)) == ["drawn"]


@pytest.mark.parametrize("mode", ["strict", "family"])
def test_neither_the_state_nor_the_record_gives_a_live_line_away(tmp_path, mode):
    def seen_by_others(last):
        players = Players(records=tmp_path / last[-1], **{mode: True})
        players.play(*TALL_ROW[:4], last)
        state = players.table.state()
        events = recorded_events(players.table.record_path)
        shown = [state[key] for key in ("prompt", "line", "controls", "question", "wins", "over")]
        return json.dumps([shown, names(events), events[-1].fields["winner"]])

    assert seen_by_others("d4=e") == seen_by_others("d4=c")


@pytest.mark.parametrize("mode", ["strict", "family"])
def test_no_question_names_a_line_that_may_still_be_live(mode):
    # Two pieces come at once, so the line may have been played past, or may be there to call.
    players = Players(**{mode: True})
    players.play(*TALL_ROW[:4])
    said = players.photo("d4=e", "b1=1", reads={"d4": ({"e": 0.4, "c": 0.6}, 1)})
    assert all(len(each.fields["cells"]) == 1 for each in said if each.name == "question")

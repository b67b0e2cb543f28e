"""What players can do by hand."""

import json
import random
from contextlib import suppress

import pytest

from foureyes.engine.errors import InputError
from foureyes.engine.quarto.grid import QUARTO
from foureyes.games.registry import GAMES
from foureyes.referee import inputs
from foureyes.referee.account import history_of
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven, stored_game
from tests.referee.play import TALL_ROW, Players, cell, content, moves, names, only


def test_a_corrected_piece_stays_corrected_whatever_the_camera_says():
    players = Players()
    players.play("a4=2", "b3=5")
    assert names(players.table.correct(cell("b3"), content("a"))) == ["corrected"]
    assert names(players.play("c1=0", "d2=8")) == ["placed", "placed"]
    assert players.accepted == "2.../.a../...8/..0."


def test_a_cell_corrected_to_empty_is_not_filled_again_by_the_same_mistake():
    players = Players()
    players.play("a4=2", "b3=5")
    players.table.correct(cell("b3"), content("."))
    assert only(players.play("c1=0"), "placed") == {"player": 2, "cell": "c1", "piece": "0"}


def test_naming_a_piece_that_was_named_elsewhere_moves_the_name():
    players = Players()
    players.play("a4=2", "b3=5")
    for name in ("a4", "b3"):
        players.table.correct(cell(name), content("f"))
    assert players.accepted == "2.../.f../..../...."


def test_a_correction_can_make_a_win_and_unmake_it():
    players = Players()
    players.play(*TALL_ROW[:-1], "d4=c")
    assert names(players.table.correct(cell("d4"), content("e"))) == ["corrected", "won"]
    assert names(players.table.correct(cell("d4"), content("c"))) == ["corrected", "reopened"]


def test_an_undone_move_waits_for_its_piece_to_be_lifted():
    players = Players()
    players.play("a4=2", "b3=5")
    assert only(players.table.undo(), "taken_back")["board"] == "2.../..../..../...."
    assert not players.film(1) + players.film(1, "b3=.")
    assert only(players.film(1, "b3=5"), "placed")["player"] == 2


def test_a_fault_can_be_accepted():
    players = Players()
    players.play("a4=2", "b3=5", "c1=0")
    players.photo("a4=.", "a3=2")
    players.table.accept()
    assert not players.photo()
    assert players.accepted == "..../25../..../..0."


def test_a_new_game_begins_from_the_board_as_it_stands_under_the_new_rules():
    players = Players()
    players.play("a4=2")
    events = players.table.new_game(Settings("quarto", "anti"))
    assert only(events, "started")["board"] == "2.../..../..../...."
    assert players.table.state()["rules"] == "anti"


def test_names_are_used_as_they_are_given_but_for_control_codes():
    players = Players()
    players.table.rename(["Player 2 \\1", "Zoë\x1b\n"])
    first, second = players.play("a4=2", "b3=5")
    assert first.message.startswith("Player 2 \\1 places")
    assert second.message.startswith("Zoë places")
    assert "Zoë: Quarto!" in [each["label"] for each in players.table.state()["controls"]]


def test_a_source_with_no_board_still_ends():
    table = Driven()
    assert table.state()["game"] is None
    assert names(table.see(None, 0, photo=True) + table.finish()) == ["unclear", "ended"]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda table: table.undo(), "nothing to undo"),
        (lambda table: table.call(3), "no player 3"),
        (lambda table: table.apply(inputs.Correct("e1", "1")), "not a cell"),
        (lambda table: table.apply(inputs.Correct("a1", "z")), "piece"),
        (lambda table: table.hand(0), "unplayed"),
        (lambda table: table.accept(), "no fault"),
        (lambda table: table.apply(inputs.Press("pass")), "cannot be done"),
        (lambda table: table.answer("Yes"), "answers no question"),
        (lambda table: table.rename(["x" * 41]), "40 characters"),
        (lambda table: table.new_game(Settings("quarto", players=3)), "for 2 players"),
        (lambda table: table.new_game(Settings(rules="hard")), "no rules called"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(ask, cause):
    table = Players().table
    before = table.state()
    with pytest.raises(InputError, match=cause):
        ask(table)
    assert table.state() == before


@pytest.mark.parametrize("seed", range(6))
def test_whatever_happens_the_record_rebuilds_the_game(seed, tmp_path):
    chance = random.Random(seed)
    rules = chance.choice(["standard", "squares", "anti", "points", "points-squares"])
    players = Players(records=tmp_path, rules=rules, strict=seed % 2 == 1)
    table = players.table

    def place():
        free = [QUARTO.cell_name(index) for index, held in enumerate(players.board) if not held]
        spare = [name for held, name in enumerate(QUARTO.contents) if held not in players.board]
        if free:
            players.photo(f"{chance.choice(free)}={chance.choice(spare)}", sure=0.97)

    def meddle():
        change = f"{QUARTO.cell_name(chance.randrange(16))}={chance.choice('....3c')}"
        players.film(0.5, change, quarters=chance.randrange(4), hand=chance.random() < 0.2)

    occurrences = [
        *[place] * 6,
        meddle,
        table.undo,
        table.accept,
        lambda: table.call(chance.choice([1, 2, None])),
        lambda: table.hand(chance.randrange(17)),
        lambda: table.correct(chance.randrange(16), chance.randrange(17)),
    ]
    for _ in range(24):
        with suppress(InputError):
            chance.choice(occurrences)()
        json.dumps(table.state())
    calls = table.referee.calls
    assert Driven.resume(table.suspend()).referee.calls == calls


def with_an_imagined_piece(**settings):
    """The camera sees a piece on c1 that is not there, and so gives row 4 to the wrong player."""
    players = Players(**settings)
    players.play(*TALL_ROW[:-1], "c1=5", TALL_ROW[-1])
    return players


def test_tapping_away_an_imagined_piece_gives_the_win_to_its_maker(tmp_path):
    players = with_an_imagined_piece(records=tmp_path)
    assert players.table.state()["winner"] == 2
    said = players.table.correct(cell("c1"), content("."))
    assert (names(said), only(said, "won")["player"]) == (["corrected", "reopened", "won"], 1)
    assert not players.photo()
    players.table.suspend()
    resumed = Players("27be/..../..../0.5.", table=Driven.resume(tmp_path))
    assert (names(resumed.opening), resumed.table.state()["winner"]) == (["resumed"], 1)
    assert [position.placed for position in resumed.table.positions()] == [0, 1, 2, 3, 4, 5]


def test_in_strict_mode_a_line_stays_live_when_a_piece_imagined_after_it_is_tapped_away():
    players = Players(strict=True)
    assert "lapsed" in names(players.play(*TALL_ROW, "c1=5"))
    players.table.correct(cell("c1"), content("."))
    assert only(players.table.call(1), "won")["player"] == 1


def test_a_move_given_to_the_other_player_changes_the_result_the_record_and_the_review(tmp_path):
    players = Players(records=tmp_path)
    players.play(*TALL_ROW)
    assert only(players.table.press("That was Player 2's move"), "won")["player"] == 2
    history = history_of(GAMES, stored_game(players.table.record_path))
    assert history.referee.winner == history.positions()[-1].outcome().winner == 2


def test_an_undone_piece_that_is_left_standing_keeps_its_player_when_play_goes_on():
    players = Players()
    players.play("a4=2", "b3=5")
    players.table.undo()
    assert "b3" in players.table.state()["unclear"]
    assert moves(players.film(1) + players.film(1, "c1=0")) == [(2, "b3", "5"), (1, "c1", "0")]


def test_a_new_game_on_a_finished_board_is_no_second_win_and_leaves_the_old_record(tmp_path):
    players = Players(records=tmp_path, names=("North", "South"))
    players.play(*TALL_ROW)
    old = players.table.record_path
    said = players.table.rename(["East", "West"]) + players.table.new_game()
    said += players.film(1) + players.film(1, "a4=.", "d4=.")
    players.clear()
    said += players.film(1) + players.film(1, "b2=9") + players.table.finish()
    assert names(said) == ["ended", "started", "placed", "ended"]
    assert stored_game(old).names == ("North", "South")

"""People, their seats and their score, over several games."""

import math

import pytest

from foureyes.referee import inputs
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven, stored_game
from tests.referee.play import DRAWN, TALL_ROW, Players, cell, content, names, only

PEOPLE = ("Ann", "Bob")
LEFT, RIGHT = math.pi, 0.0


def clear(players):
    players.clear()
    return players.photo() + players.photo()


def score(players):
    state = players.table.state()
    return *state["wins"][:2], state["draws"]


def test_the_start_alternates_and_each_game_is_credited_to_its_person():
    players = Players(names=PEOPLE)
    winners = []
    for _ in range(3):
        winners.append(only(players.play(*TALL_ROW), "won"))
        clear(players)
    assert [(won["player"], won["name"], won["seat"]) for won in winners] == [
        (1, "Ann", 1),
        (1, "Bob", 2),
        (1, "Ann", 1),
    ]
    assert score(players) == (2, 1, 0)
    assert players.table.state()["names"] == ["Bob", "Ann"]


def test_the_score_follows_undo_a_correction_and_a_draw():
    players = Players(names=PEOPLE)
    players.play(*TALL_ROW)
    assert score(players) == (1, 0, 0)
    players.table.press("That was Bob's move")
    assert score(players) == (0, 1, 0)
    players.table.correct(cell("d4"), content("4"))
    assert score(players) == (0, 0, 0)
    players = Players(names=PEOPLE)
    players.play(*DRAWN)
    clear(players)
    assert score(players) == (0, 0, 1)


def test_a_game_that_is_given_up_or_never_begun_keeps_its_starter():
    players = Players(names=PEOPLE)
    players.play(*TALL_ROW[:3])
    clear(players)
    players.table.new_game()
    assert only(players.photo("a1=3"), "placed")["name"] == "Ann"
    assert score(players) == (0, 0, 0)


def test_saying_who_went_first_mends_the_moves_and_the_score(tmp_path):
    players = Players(names=PEOPLE, records=tmp_path)
    players.play(*TALL_ROW)
    assert only(players.table.started_by(2), "seated")["names"] == ["Bob", "Ann"]
    state = players.table.state()
    assert (state["prompt"], state["events"][1]["message"][:10]) == ("Bob has won.", "Bob places")
    assert score(players) == (0, 1, 0)
    assert stored_game(players.table.record_path).names == ("Bob", "Ann")


def test_arms_tell_when_the_same_person_starts_again():
    players = Players(names=PEOPLE)
    for game in range(2):
        said = []
        for number, move in enumerate(TALL_ROW):
            said += players.film(1, move, side=RIGHT if number % 2 else LEFT)
        assert only(said, "won")["name"] == "Ann"
        assert names(said).count("seated") == game
        players.clear()
        players.film(2)
    assert score(players) == (2, 0, 0)
    assert "Ann" in players.film(1, "a1=0", side=RIGHT)[-1].message.partition("piece")[2]


def test_sides_that_the_arms_have_shown_are_kept_by_resume(tmp_path):
    players = Players(names=PEOPLE, records=tmp_path)
    for number, move in enumerate(DRAWN[:6]):
        players.film(1, move, side=RIGHT if number % 2 else LEFT)
    players.table.suspend()
    assert Driven.resume(tmp_path).state()["sides"][:2] == [3.14, RIGHT]


def test_against_the_computer_nobody_changes_sides():
    players = Players(names=PEOPLE)
    players.table.apply(inputs.Computer(2))
    players.play(*TALL_ROW)
    clear(players)
    assert players.table.state()["names"] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("given", "labels"),
    [
        (("Ann", "ann"), ["Ann: Quarto!", "ann 2: Quarto!"]),
        (("Player 2", ""), ["Player 1: Quarto!", "Player 2: Quarto!"]),
    ],
)
def test_two_players_with_one_name_have_a_button_each(given, labels):
    players = Players(names=given, strict=True)
    players.play(*TALL_ROW)
    assert [each["label"] for each in players.table.state()["controls"][:2]] == labels
    assert only(players.table.press(labels[1]), "won")["player"] == 2


def test_resume_takes_the_last_game_with_moves_and_keeps_people_mode_and_score(tmp_path):
    players = Players(names=PEOPLE, family=True, records=tmp_path)
    for _ in range(2):
        players.play(*TALL_ROW)
        players.table.call(1)
        clear(players)
    players.table.suspend()
    table = Driven.resume(tmp_path)
    assert (table.game, table.previous.winner, table.previous.names) == (None, 1, ("Bob", "Ann"))
    resumed = Players(table=table)
    assert (score(resumed), table.state()["mode"]) == ((1, 1, 0), "family")
    assert only(resumed.photo("a1=0"), "placed")["name"] == "Ann"
    table.apply(inputs.Keep({"language": "fr"}))
    table.suspend()
    assert Driven.resume(tmp_path).kept == {"language": "fr"}


def one_game(records):
    players = Players(names=PEOPLE, records=records)
    players.play(*TALL_ROW)
    clear(players)
    return players.table


@pytest.mark.parametrize(
    "choose",
    [
        lambda table: table.rename(["Cy", "Di"]),
        lambda table: table.new_game(table.settings.in_mode("family")),
        lambda table: table.apply(inputs.Keep({"language": "fr"})),
        lambda table: table.apply(inputs.ResetScore()),
        lambda table: table.started_by(1),
    ],
    ids=["names", "mode", "language", "score", "starter"],
)
def test_resume_keeps_what_was_chosen_for_a_game_with_no_move_yet(tmp_path, choose):
    def kept(table):
        return table.kept, [table.state()[key] for key in ("names", "people", "mode", "wins")]

    table = one_game(tmp_path)
    choose(table)
    chosen = kept(table)
    for _ in range(2):
        table.new_game()
        table.suspend()
        table = Driven.resume(tmp_path)
        assert kept(table) == chosen
        Players(table=table).photo()


def test_names_given_after_a_game_is_won_are_resumed_for_the_next(tmp_path):
    players = Players(names=PEOPLE, records=tmp_path)
    players.play(*TALL_ROW)
    players.table.rename(["Cy", "Di"])
    players.table.suspend()
    table = Driven.resume(tmp_path)
    assert table.state()["prompt"] == "Ann has won."
    assert only(Players(table=table).photo("a1=0"), "placed")["name"] == "Di"


def test_a_run_that_forgot_to_resume_does_not_hide_the_game(tmp_path):
    players = Players(names=PEOPLE, records=tmp_path)
    players.play(*TALL_ROW[:3])
    board, record = players.table.state()["board"], players.table.suspend()
    forgetful = Players(board, records=tmp_path).table
    forgetful.rename(PEOPLE)
    forgetful.suspend()
    assert Driven.resume(tmp_path).record_path == record


def test_resume_keeps_the_kind_of_game_that_was_chosen_for_a_new_table(tmp_path):
    players = Players(table=Driven(Settings(names=PEOPLE), tmp_path))
    players.play(*TALL_ROW)
    players.table.apply(inputs.Configure(Settings("quarto", "squares", names=PEOPLE), join=False))
    Players(table=players.table).table.suspend()
    state = Driven.resume(tmp_path).state()
    assert (state["rules"], state["wins"][:2]) == ("squares", [1, 0])

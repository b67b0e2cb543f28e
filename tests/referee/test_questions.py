"""What the referee asks when it cannot tell, and what comes of the answer."""

import pytest

from tests.referee.play import TALL_ROW, Players, moves, names, only

OPENING = ("a4=2", "b3=5", "d2=8", "b1=f")


def asked(events):
    return [said.message for said in events if said.name == "question"]


@pytest.mark.parametrize("alike", [True, False])
def test_a_duplicate_that_may_be_a_misreading_is_asked_about(alike):
    players = Players()
    players.play(*OPENING)
    said = players.photo("c3=8", reads={"c3": ({"8": 0.95, "9": 0.05}, 1)})
    assert "illegal" not in names(said)
    assert only(said, "question")["cells"] == ["c3", "d2"]
    said += players.table.answer("Yes" if alike else "No")
    assert [each.fields["kind"] for each in said if each.name == "illegal"] == ["duplicate"] * alike
    assert players.accepted == ("2.../.5../...8/.f.." if alike else "2.../.59./...8/.f..")


@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_a_piece_that_makes_no_difference_is_asked_about_once_when_the_game_is_over(answer):
    players, unclear = Players(), {"a1": ({"0": 0.5, "1": 0.5}, 1)}
    said = players.play(*TALL_ROW[:2]) + players.photo("a1=0", reads=unclear)
    assert not asked(said + players.photo("c4=b", reads=unclear))
    said = players.photo("d4=e", reads=unclear)
    assert names(said)[-2:] == ["won", "question"]
    dark = ("dark" in said[-1].message) == (answer == "Yes")
    assert not asked(players.table.answer(answer))
    assert players.accepted == f"27be/..../..../{int(dark)}..."


def test_a_hidden_cell_that_was_said_to_be_empty_may_be_played_on_later():
    players, behind = Players(), {"a1": ({".": 0.2, "0": 0.8}, 0.0)}
    players.play(*OPENING)
    assert only(players.film(1, reads=behind), "question")["cells"] == ["a1"]
    players.table.answer("No")
    said = players.film(1, "a1=0", reads={"a1": ({".": 0.01, "0": 0.99}, 0.3)})
    assert moves(said) == [(1, "a1", "0")]


def test_a_line_on_a_piece_that_is_no_longer_seen_is_asked_about():
    players = Players()
    players.play(*TALL_ROW[:-1])
    for _ in range(2):
        players.film(1, visit=False, reads={"a4": ({".": 0.99, "2": 0.01}, 1)}, hidden=[])
    said = players.film(1, "d4=e", reads={"a4": ({".": 0.99, "2": 0.01}, 1)})
    assert "won" not in names(said)
    assert only(players.table.answer("Yes"), "won")["player"] == 1

"""New game and Undo give nobody a second chance."""

import pytest

from tests.referee.any_game import Camera
from tests.referee.play import TALL_ROW, moves, names, only


@pytest.mark.parametrize("mode", ["strict", "family"])
@pytest.mark.parametrize("then", ["", "b2=5"], ids=["live", "played past"])
def test_a_line_from_before_new_game_was_pressed_cannot_be_called(mode, then):
    camera = Camera("quarto", **{mode: True})
    camera.play(" ".join((*TALL_ROW, then)))
    camera.table.new_game()
    assert only(camera.table.call(1), "unclear")["kind"] == "false_call"
    assert moves(camera.lift() + camera.play("b2=9")) == [(1, "b2", "9")]


def test_undo_after_time_is_up_keeps_the_slow_players_time():
    camera = Camera("quadroplace", video=True, options={"time_limit": 60})
    camera.play("c4=x e5=o d3=x")
    assert only(camera.wait(70), "won")["player"] == 1
    clocks = camera.table.state()["details"]["clocks"]
    said = camera.table.undo() + camera.wait(1)
    assert names(said) == ["taken_back", "won"]
    details = camera.table.state()["details"]
    assert (details["clocks"], details["scores"]) == (clocks, [0.5, 0])
    assert names(camera.lift() + camera.show()) == ["round_started"]

"""From a sound to a verdict, through `replay`, `watch` and the page's routes."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from foureyes.calibration.pose import transform
from foureyes.engine.quarto.notation import parse_board
from foureyes.live.voice import Voice
from foureyes.vision.reading.spares import Spares
from tests.app.hearing.sounds import film, pcm, track
from tests.app.painted import PaintedReader, paint

THREE, FOUR = "..../..a./.7../2...", "...f/..a./.7../2..."
"""Player 2 makes a diagonal of tall pieces."""


def game(folder, call_at):
    """The fourth piece lands after 1 s. The picture brightens at 2 s, when one may be set apart."""
    brighter = paint(FOUR)
    brighter[270:330, 20:80] = 255
    pictures = [paint(THREE)] * 10 + [paint(FOUR)] * 10 + [brighter] * 20
    return film(folder / "game.mov", pictures, track(4, ("call-french", call_at)))


def unclear(lines):
    return [line["message"] for line in lines if line["event"] == "unclear"]


@pytest.fixture(params=["replay", "watch"])
def referee(request, painted, run):
    command = {"replay": ["replay"], "watch": ["watch", "--no-browser", "--port", 0, "--camera"]}
    return lambda *arguments: run(*command[request.param], *arguments, "--json").lines


def test_a_call_in_a_video_wins_for_the_maker(referee, tmp_path):
    assert referee(game(tmp_path, 3), "--strict")[-1]["winner"] == 2


def test_after_a_piece_is_set_apart_it_asks_who_called(referee, tmp_path, monkeypatch):
    piece = parse_board("c.../..../..../....")[0]

    def read(reader, image, painted=PaintedReader.read, **how):
        view = painted(reader, image, **how)
        place = transform(np.linalg.inv(view.pose.homography), [(50, 300)])
        there = np.all(image[300, 50] > 240)
        return replace(view, spares=Spares(place, np.eye(16)[None, piece - 1]) if there else None)

    monkeypatch.setattr(PaintedReader, "read", read)
    lines = referee(game(tmp_path, 3.7), "--strict")
    assert lines[-1]["winner"] is None
    assert unclear(lines) == ["Who called? Press your button."]


def test_a_call_with_the_piece_still_in_the_air_counts(painted, run, tmp_path):
    assert run("replay", game(tmp_path, 1.2), "--strict", "--json").lines[-1]["winner"] == 2


def test_the_sound_can_be_ignored(painted, run, tmp_path):
    lines = run("replay", game(tmp_path, 3), "--strict", "--no-sound", "--json").lines
    assert lines[-1]["winner"] is None


@pytest.mark.parametrize("call_at", [0.95, 3], ids=["no quarto", "a quarto"])
def test_a_doubtful_call_gets_the_same_question_either_way(
    painted, run, tmp_path, monkeypatch, call_at
):
    monkeypatch.setattr("foureyes.hearing.listener.SURE", np.inf)
    lines = run("replay", game(tmp_path, call_at), "--strict", "--json").lines
    assert lines[-1]["winner"] is None
    assert unclear(lines) == ["Was that a call? If so, please call again."]


class Page:
    """What a page with its microphone on sends to a table that has a quarto on it."""

    def __init__(self, table):
        self.table = table
        table.show(THREE)
        table.show(FOUR)
        self.stream = self.post("microphone", json={"rate": 16_000}).json()["stream"]

    def post(self, path, **body):
        return self.table.client().post(path, **body)

    def call(self):
        return self.post(f"microphone/{self.stream}", content=pcm(track(3, ("call-english", 2))))


def test_our_own_voice_does_not_win_the_game_but_a_player_then_does(live):
    page = Page(live(strict=True))
    page.post("speaking", json={"words": "Someone calls, but I see no quarto."})
    page.call()
    assert not page.table.named("won")
    page.post("speaking", json={"words": None})
    page.call()
    assert [event.fields["player"] for event in page.table.named("won")] == [2]


def test_the_system_voice_reports_what_it_says():
    said = []
    voice = Voice([sys.executable, "-S", "-c", ""], said.append)
    voice.say("Quarto!")
    assert voice.finish(60)
    assert said == ["Quarto!", None]


def test_a_question_is_not_asked_over_and_over(live):
    page = Page(live(strict=True))
    page.post("speaking", json={"words": "Was that a call?"})
    for _ in range(3):
        page.call()
    assert [event.fields["kind"] for event in page.table.named("unclear")] == ["unsure_call"]


def test_a_second_microphone_replaces_the_first_and_bad_sound_is_refused(live):
    page = Page(live(strict=True))
    assert page.post("microphone", json={"rate": 5}).status_code == 400
    assert page.post(f"microphone/{page.stream}", content=b"odd").status_code == 400
    assert page.post("microphone", json={"rate": 48_000}).status_code == 200
    assert page.call().status_code == 409
    assert not page.table.named("won")

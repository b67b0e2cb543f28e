"""Rendered photos through the real models and the real referee."""

import json
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from foureyes.games.registry import GAMES
from foureyes.live.demo import Demo
from training.films.clips import write_video

SEQUENCES = Path(__file__).parents[3] / "fixtures/sequences"
NAMES = sorted(path.parent.name for path in SEQUENCES.glob("*/expected.jsonl"))


def expected_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_told(events, expected):
    events = [said for said in events if said["event"] != "unclear"]
    assert [said["event"] for said in events] == [line["event"] for line in expected]
    pairs = zip(events, expected, strict=True)
    assert [{key: said.get(key) for key in line} for said, line in pairs] == expected


@pytest.mark.parametrize("name", NAMES)
def test_a_sequence_of_photos_is_told_as_it_was_played(name):
    events = foureyes.testing.assert_replays(SEQUENCES / name)
    assert_told(events, expected_in(SEQUENCES / name / "expected.jsonl"))


@pytest.mark.parametrize(
    ("name", "frames"),
    [("uno-quatro-push", [0, 1, 2, 3, 4, 4, 4]), ("uno-quatro-slotted", [0, 1, 5, 7, 7, 7])],
)
def test_a_sequence_is_its_written_game_with_no_fault_and_no_delay(name, frames):
    events = foureyes.testing.assert_replays(SEQUENCES / name)
    assert [said["frame"] for said in events if said["event"] != "unclear"] == frames


@pytest.mark.parametrize("game", list(GAMES))
def test_a_demo_is_told_as_it_was_played(game):
    demo = Demo.of(game)
    events = foureyes.replay(demo.folder, strict=demo.settings.strict, calls=demo.calls.items())
    assert_told(events, expected_in(SEQUENCES / f"demos/{game}.jsonl"))


@pytest.mark.parametrize("name", ["quarto-take-back", "quarto-turned"])
def test_a_video_cut_from_the_photos_tells_the_same_game(name, tmp_path):
    photos = [cv2.imread(str(path)) for path in sorted((SEQUENCES / name).glob("*.jpg"))]
    write_video(tmp_path / "game.mp4", np.repeat(photos, 6, axis=0), rate=10)
    events = foureyes.replay(tmp_path / "game.mp4")
    assert all(a["seconds"] <= b["seconds"] for a, b in pairwise(events))
    by_photo = [{**said, "frame": said["frame"] // 6} for said in events]
    # Six frames may settle what one photo has to ask.
    told, expected = (
        [said for said in lines if said["event"] != "question"]
        for lines in (by_photo, expected_in(SEQUENCES / name / "expected.jsonl"))
    )
    assert_told(told, expected)

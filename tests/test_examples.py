"""The scripts in examples/. Its own test file is collected with the rest."""

import re
import runpy
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from training.films.clips import write_video

ROOT = Path(__file__).parents[1]
PHOTOS = sorted((ROOT / "fixtures/sequences/quarto-fault").glob("*.jpg"))


def run(monkeypatch, capsys, name, *arguments):
    monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out


def test_the_opencv_loop_tells_a_video(monkeypatch, capsys, tmp_path):
    frames = np.repeat([cv2.imread(str(photo)) for photo in PHOTOS[:2]], 8, axis=0)
    write_video(tmp_path / "game.mp4", frames, rate=10)
    said = run(monkeypatch, capsys, "opencv_loop.py", tmp_path / "game.mp4")
    assert "places the short dark square hollow piece on the right edge" in said
    assert "ended" in said.splitlines()[-1]


def test_the_robot_is_sent_to_the_cell_that_is_advised(monkeypatch, capsys):
    said = run(monkeypatch, capsys, "robot_turn.py", PHOTOS[0], "tall dark round hollow")
    cell, x, y = re.search(r"on (\w\d).*pixel (\d+), (\d+)", said, re.S).groups()
    assert (int(x), int(y)) == pytest.approx(foureyes.read(PHOTOS[0]).centres[cell], abs=2)

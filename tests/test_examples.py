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
DEMO = ROOT / "games/quarto/demo"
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


def test_the_robot_picks_up_its_piece_places_it_and_picks_up_its_gift(monkeypatch, capsys):
    photo = DEMO / "04.jpg"
    said = run(monkeypatch, capsys, "robot_turn.py", photo, "short dark square hollow")
    verdict, advice = foureyes.read(photo), foureyes.advise(photo, "9")
    cell, points = advice.fields["cell"], {spare.piece: spare.point for spare in verdict.spares}
    steps = re.findall(r"(?:piece|on) (\w+) at \((.+), (.+)\)", said)
    assert [name for name, _, _ in steps] == ["9", cell, advice.fields["give"]]
    points[cell] = "abcd".index(cell[0]), int(cell[1]) - 1
    for name, x, y in steps:
        assert (float(x), float(y)) == pytest.approx(
            points[name], abs=0.01 if name == cell else 0.5
        )


def test_the_robot_stands_still_on_a_won_board_and_says_why_on_a_bad_piece(monkeypatch, capsys):
    assert run(monkeypatch, capsys, "robot_turn.py", DEMO / "09.jpg", "f") == "The game is over.\n"
    with pytest.raises(SystemExit, match="already"):
        run(monkeypatch, capsys, "robot_turn.py", DEMO / "04.jpg", "2")

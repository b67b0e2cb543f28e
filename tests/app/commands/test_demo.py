"""The bundled pictures, through the real models."""

import cv2
import numpy as np

import foureyes
from foureyes.calibration.pose import BoardPose
from foureyes.engine.quadroplace.patterns import TARGETS
from foureyes.games.registry import GAMES


def test_the_usual_demo_catches_a_missed_call(run):
    outcome = run("demo")
    assert outcome.status == 0
    assert "Player 1 did not call" in outcome.out


def test_the_points_printed_on_the_quadroplace_demo_are_those_of_the_rules():
    """Each target's digit looks most like that of another target which is worth the same."""
    path = GAMES.folder("quadroplace") / "demo/00.jpg"
    grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    pose = BoardPose.from_corners(foureyes.read(path).corners, 8, 8, grey.shape[::-1])

    def digit(target, reach):
        steps = np.arange(-reach, reach + 1) / 100
        square = np.stack(np.meshgrid(steps, steps), axis=-1)
        points = pose.project(square + np.add(divmod(target.cells[0], 8)[::-1], 0.5))
        return cv2.remap(grey, points.astype(np.float32), None, cv2.INTER_CUBIC)

    for target in TARGETS:
        likeness = {
            other: cv2.matchTemplate(
                digit(other, 16), digit(target, 10), cv2.TM_CCOEFF_NORMED
            ).max()
            for other in TARGETS
            if other != target
        }
        assert max(likeness, key=likeness.get).points == target.points

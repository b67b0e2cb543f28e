import cv2
import numpy as np

import foureyes
from foureyes.calibration.pose import BoardPose
from foureyes.vision.finding.dots import dotted_board_beside
from tests.home_made import FIXTURES


def test_spares_in_rows_beside_a_dotted_board_are_no_board():
    verdict = foureyes.read(FIXTURES / "finding/dotted-board.jpg")
    assert not verdict.found
    assert "set its corners" in verdict.camera_advice[0]


def test_a_dotted_tablecloth_is_no_second_board():
    pieces = BoardPose.from_corners([(60, 60), (210, 60), (210, 210), (60, 210)], 4, 4, (800, 480))

    def with_dots(side):
        image = np.full((480, 800, 3), 200, np.uint8)
        for row, column in np.ndindex(side, side):
            cv2.circle(image, (400 + 50 * column, 80 + 50 * row), 3, (40, 40, 40), -1)
        return image

    assert [dotted_board_beside(with_dots(side), pieces) for side in (0, 4, 7)] == [0, 1, 0]

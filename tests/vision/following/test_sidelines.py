"""The count of the spares, on drawn tables whose spares are told to it."""

import cv2
import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose
from foureyes.engine.observation import Observation
from foureyes.engine.quarto.grid import QUARTO
from foureyes.games.registry import GAMES
from foureyes.vision.following.motion import Scene
from foureyes.vision.following.sidelines import Sidelines
from foureyes.vision.reading.spares import Spares
from foureyes.vision.reading.view import View
from foureyes.vision.sources.raster import Raster
from tests.referee.sight import reading_of

SIZE = 640, 480
POSE = BoardPose.from_corners([(255, 190), (385, 190), (395, 300), (245, 300)], 4, 4, SIZE)
RANK = {1: (-2, 0), 2: (-2, 1), 3: (-2, 2), 4: (-2, 3)}
APART = 5, 2


def drawn(standing):
    image = np.full((*SIZE[::-1], 3), 150, np.uint8)
    for x, y in standing.values():
        foot, top = POSE.project([(x, y, 0), (x, y, 0.8)]).astype(int).tolist()
        cv2.line(image, foot, top, (30, 30, 60), 20)
    return image


def view_of(found):
    chances = np.eye(16)[[content - 1 for content in found]] * 0.98
    spares = Spares(np.array([*found.values()], float), chances) if found else None
    reading = reading_of(QUARTO, QUARTO.empty_board)
    return View(GAMES.kind("quarto"), POSE, reading, QUARTO.empty_board, (), spares=spares)


class Table:
    def __init__(self, standing, found=None):
        self.image, self.sidelines = drawn(standing), Sidelines(view_of(found or standing))

    def then(self, standing, found=None):
        scene, view = Scene(Raster(self.image), POSE), view_of(found or standing)
        self.image = drawn(standing)
        scene.follow(Raster(self.image))
        return self.sidelines.follow(scene, view, Observation(view.reading, watched=True))


def without(content):
    return {other: place for other, place in RANK.items() if other != content}


@pytest.mark.parametrize("content", RANK)
def test_a_spare_that_leaves_is_named_and_waits_no_longer(content):
    seen = Table(RANK).then(without(content))
    assert seen.taken.argmax() == content
    assert np.flatnonzero(seen.spares > 0.5).tolist() == list(without(content))


def test_a_spare_that_is_overlooked_where_nothing_has_changed_has_not_left():
    seen = Table(RANK).then(RANK, found=without(2))
    assert seen.taken is None
    assert seen.spares[2] > 0.4


def test_a_piece_is_handed_over_from_when_it_is_set_apart_until_it_leaves():
    table = Table(RANK)
    assert table.then(RANK | {2: APART}).taken is None
    assert table.sidelines.handed == 2
    assert table.then(without(2)).taken.argmax() == 2
    assert table.sidelines.handed is None


def test_a_handed_piece_that_was_misread_is_gone_though_its_namesake_waits():
    table = Table(RANK)
    table.then(RANK | {2: APART}, found={1: RANK[1], 4: RANK[4], 3: APART})
    assert table.sidelines.handed == 3
    table.then(without(2))
    assert table.sidelines.handed is None


def test_a_piece_from_out_of_the_picture_can_be_handed_over():
    table = Table({})
    table.then({7: APART})
    assert table.sidelines.handed == 7


def test_the_last_of_a_huddle_is_not_handed_over_when_the_one_before_it_leaves():
    table = Table({1: (-2, 1), 2: (-2, 0.3)}, found={1: (-2, 1)})
    table.then({2: (-2, 0.3)})
    assert table.sidelines.handed is None


def test_a_lone_spare_that_was_covered_for_a_while_is_not_handed_over():
    table = Table(RANK | {9: APART})
    table.then(RANK)
    table.then(RANK | {9: APART})
    assert table.sidelines.handed is None

"""A slotted tray keeps its grid, whatever goes on in front of it and behind it."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose
from foureyes.games.registry import GAMES
from tests.vision.test_reader import picture

PHOTOS = sorted((Path(__file__).parents[3] / "fixtures/sequences/uno-quatro-slotted").glob("*.jpg"))
READER = GAMES.reader("uno-quatro")


@pytest.fixture(scope="module")
def first():
    return READER.read(cv2.imread(PHOTOS[0]))


def apart(view, other, cells):
    gaps = np.linalg.norm(view.pose.centres - other.pose.centres, axis=1)
    return gaps[cells].max() / view.pose.cell_pixels


def test_the_grid_stays_while_channels_are_lifted_and_carried(first):
    view = first
    for path in PHOTOS[1:6]:
        view = READER.read(cv2.imread(path), after=view)
        assert apart(view, first, np.s_[28:]) < 0.1


def test_the_grid_stays_when_a_pattern_takes_the_place_of_the_upper_rows(first):
    image = cv2.imread(PHOTOS[0])
    cloth = np.random.default_rng(0).integers(0, 256, (9, 14, 3), np.uint8)
    image[:140, 250:530] = cv2.resize(cloth, (280, 140))
    view = READER.read(image, after=first)
    assert apart(view, first, np.s_[28:]) < 0.1
    assert view.board[21:] == first.board[21:]


@pytest.mark.parametrize("top", [-1.0, 1.0, 1.5, 1.9, 2.2])
def test_tiles_draw_rows_that_were_guessed_wrong_to_where_they_lie(first, top):
    image, pose = cv2.imread(PHOTOS[6]), first.pose
    corners = pose.project([(0, top), (6, top), (6, 5), (0, 5)])
    view = replace(first, pose=BoardPose.from_corners(corners, 6, 7, pose.picture_size))
    for _ in range(3):
        view = READER.read(image, after=view)
    fresh = READER.read(image)
    assert view.board == fresh.board
    assert apart(view, fresh, np.flatnonzero(fresh.board)) < 0.12


@pytest.mark.parametrize("name", ["uno-quatro", "tray-slotted", "quadroplace"])
def test_a_board_pushed_along_by_exactly_one_cell_is_not_held_where_it_was(name):
    reader, image = GAMES.reader(), picture(name)
    view = reader.read(image)
    moved = reader.read(image, after=replace(view, pose=view.pose.shifted((1, 0))))
    assert moved.board == view.board


def test_a_tray_that_has_been_taken_away_is_let_go(first):
    assert not hasattr(READER.read(cv2.resize(picture("no-board"), (640, 400)), first), "pose")


@pytest.mark.parametrize("seed", range(8))
def test_the_marks_in_the_corners_of_tiles_do_not_pass_for_a_finer_grid(first, seed):
    image = cv2.imread(PHOTOS[0].parents[2] / "finding/marked-corners.jpg")
    shake = np.random.default_rng(seed).integers(-4, 5, (4, 2))
    corners = np.add(shake, [(175, 87), (569, 99), (582, 394), (154, 409)])
    held = replace(first, pose=BoardPose.from_corners(corners, 6, 7, image.shape[1::-1]))
    view = READER.read(image, after=held)
    assert apart(view, held, np.s_[21:]) < 0.25
    assert np.count_nonzero(view.board) == 10

"""The follower on drawn scenes, with a reader that only counts how often it is asked."""

import cv2
import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose
from foureyes.engine.observation import Observation
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.games.registry import GAMES
from foureyes.vision.following.follower import Follower
from foureyes.vision.reading.view import NoBoard, View
from tests.referee.sight import reading_of
from training.films.camcorder import Camcorder

SIZE, RATE = (640, 480), 15
POSE = BoardPose.from_corners([(230, 170), (410, 170), (440, 320), (200, 320)], 8, 8, SIZE)
SKIN = 150, 175, 230


@pytest.fixture(autouse=True)
def skin_is_a_hand(monkeypatch):
    def under_hand(image, pose, network, anchors):
        x, y = np.clip(pose.project(anchors), 0, np.array(SIZE) - 1).astype(int).T
        return (np.abs(image[y, x] - np.array(SKIN)).max(axis=1) < 30) * 1.0

    monkeypatch.setattr("foureyes.vision.following.arms.under_hand", under_hand)


class Reader:
    finds, sees_a_hand = True, False

    def read(self, image, after=None, spares=False):
        if not self.finds:
            return NoBoard("No board found.")
        reading = reading_of(QUADROPLACE, QUADROPLACE.empty_board, hand=self.sees_a_hand)
        return View(GAMES.kind("quadroplace"), after.pose if after else POSE, reading, (), ())


class Scene:
    def __init__(self, tremor=0.0):
        rng = np.random.default_rng(0)
        self.table = cv2.resize(rng.integers(90, 150, (24, 32, 3), np.uint8), SIZE)
        for centre in POSE.centres.astype(int):
            cv2.circle(self.table, centre.tolist(), 11, (60, 60, 60), 2)
        self.camcorder = Camcorder(rng, SIZE, noise=4, tremor=tremor)
        self.reader, self.frame = Reader(), 0
        self.follower = Follower(self.reader)
        self.film(0.5)

    def put(self, cell):
        cv2.circle(self.table, np.int32(POSE.centres[cell]).tolist(), 8, (20, 20, 20), -1)

    def film(self, seconds, arm=None, side=1):
        """All that the follower gives. `arm` has the fingertips' pixel at each frame."""
        given = []
        for index in range(round(seconds * RATE)):
            image = self.table.copy()
            if arm:
                x, y = map(int, arm(index))
                cv2.line(image, (x, y), (x + 500 * side, y + 50), SKIN, 50)
            self.frame += 1
            given.append(self.follower.see(self.camcorder.film(image), self.frame / RATE))
        return [seen for seen in given if seen]

    def reach_in(self, side=1):
        return self.film(0.4, lambda index: (320 + side * (250 - 40 * index), 240), side)


def test_a_still_noisy_scene_is_not_read_again():
    assert Scene().film(3) == []


@pytest.mark.parametrize("tremor", [0, 1.5])
@pytest.mark.parametrize("side", [-1, 1])
def test_a_move_is_one_observation_with_the_arms_side_and_the_cell_that_changed(side, tremor):
    scene = Scene(tremor)
    assert scene.reach_in(side) == []
    scene.put(27)
    (seen,) = scene.film(0.3)
    assert (seen.watched, seen.covered, seen.visit.hand) == (True, None, 1)
    assert np.cos(seen.visit.side) * side > 0.8
    assert seen.changed[:, 1].argmax() == 27


def test_counters_that_the_reader_takes_for_a_hand_hold_up_nothing_once_the_arm_has_gone():
    scene = Scene()
    scene.reach_in()
    scene.put(27)
    scene.reader.sees_a_hand = True
    (seen,) = scene.film(2)
    assert (seen.covered, seen.reading.hand_over_board) == (None, False)


def test_a_cut_from_one_still_to_another_may_hide_a_hand():
    scene = Scene()
    scene.put(9)
    (seen,) = scene.film(0.4)
    assert (seen.watched, seen.visit) == (False, None)


def test_a_shaking_camera_and_a_change_of_light_are_no_hand_and_change_no_cells_detail():
    scene = Scene(tremor=1.5)
    scene.camcorder.change_light()
    given = scene.film(4)
    assert not any(seen.visit and seen.visit.hand for seen in given)
    assert max(seen.changed[:, 1].max() for seen in given) < 0.05
    assert given[-1].covered is None


def test_a_hand_at_rest_is_looked_past_but_the_cells_by_it_are_not_judged():
    scene = Scene()
    scene.reach_in()
    scene.put(8)
    (seen,) = scene.film(2, lambda index: (370, 240))
    assert (seen.covered[37], seen.covered[8]) == (True, False)
    assert seen.changed[8, 1] > 0.1
    (seen,) = scene.film(0.3)
    assert seen.covered is None


def test_a_hand_that_reaches_the_board_in_one_frame_and_rests_is_no_cut():
    scene = Scene()
    scene.film(1 / RATE, lambda index: (540, 240))
    (seen,) = scene.film(2, lambda index: (400, 240))
    assert (seen.watched, seen.covered[39]) == (True, True)


def test_a_hand_that_never_keeps_still_is_looked_past_too():
    scene = Scene()
    scene.reach_in()
    assert scene.film(3.5, lambda index: (370 + index % 2 * 15, 240))


def test_a_shadow_across_the_board_is_no_hand_and_changes_no_cells_detail():
    scene = Scene()
    for right in range(100, 330, 25):
        scene.table[200:300, right - 25 : right] = scene.table[200:300, right - 25 : right] * 0.7
        given = scene.film(1 / RATE)
    given += scene.film(4)
    assert all(not seen.visit or seen.visit.hand == 0 for seen in given)
    assert given[-1].changed[[33, 34], 1].max() < 0.05 < given[-1].changed[[33, 34], 0].min()


def test_what_passes_for_a_hand_and_never_leaves_does_not_stop_the_reading():
    scene = Scene()
    scene.reach_in()
    scene.film(9, lambda index: (425 + index % 2 * 15, 310))
    scene.put(0)
    given = scene.film(1.5, lambda index: (425 + index % 2 * 15, 310))
    assert max(seen.changed[0, 1] for seen in given) > 0.1


def test_someone_who_walks_behind_the_board_is_not_taken_for_the_cameras_movement():
    scene = Scene()
    table, given = scene.table.copy(), []
    coat = cv2.resize(np.random.default_rng(1).integers(0, 256, (12, 90, 3), np.uint8), (1440, 200))
    for step in range(40):
        scene.table[:200] = coat[:, 5 * step :][:, : SIZE[0]]
        given += scene.film(1 / RATE)
    scene.table[:] = table
    given += scene.film(1)
    assert np.abs(scene.follower.view.pose.corners - POSE.corners).max() < 1.5


@pytest.mark.parametrize("light", [0, 0.1])
def test_a_move_that_is_made_while_the_light_is_off_is_seen_when_it_comes_on(light):
    scene = Scene()
    lit, scene.table = scene.table, (scene.table * light).astype(np.uint8)
    assert not [seen for seen in scene.film(1.5) if isinstance(seen, Observation)]
    scene.table = lit
    scene.put(27)
    seen, *_ = scene.film(0.8)
    assert (seen.watched, seen.changed[:, 1].argmax()) == (False, 27)


def test_the_last_frame_is_read_only_if_a_change_has_not_settled():
    assert Scene().follower.see_last() is None
    scene = Scene()
    scene.reach_in()
    scene.put(27)
    assert scene.film(1 / RATE) == []
    assert scene.follower.see_last().changed[:, 1].argmax() == 27


def test_in_the_last_frame_a_hand_that_has_drawn_back_covers_nothing():
    scene = Scene()
    scene.film(0.6, lambda index: (max(570 - 60 * index, 230), 240))
    scene.put(39)
    assert scene.film(2 / RATE, lambda index: (440, 240)) == []
    assert scene.follower.see_last().covered is None


@pytest.mark.parametrize("frames_between", [1, 2])
def test_a_move_is_seen_though_the_next_hand_covers_it_at_once(frames_between):
    scene = Scene()
    scene.reach_in()
    scene.put(27)
    given = scene.film(frames_between / RATE) + scene.film(0.2, lambda index: (330, 240), -1)
    assert (given[0].covered, given[0].changed[:, 1].argmax()) == (None, 27)
    assert np.cos(given[0].visit.side) > 0.8


def test_a_move_is_seen_at_once_beside_a_hand_that_came_before_the_last_had_gone():
    scene = Scene()
    scene.reach_in()
    scene.put(8)
    (seen,) = scene.film(0.5, lambda index: (400 - 8 * index, 270))
    assert (seen.covered[8], seen.changed[8, 1] > 0.1) == (False, True)


def test_a_hand_that_rests_for_long_never_becomes_a_piece():
    scene = Scene()
    scene.reach_in()
    scene.reader.sees_a_hand = True
    for seen in scene.film(10, lambda index: (370, 240)):
        assert seen.covered[37] if seen.covered is not None else not seen.reading.visibility[37]


def test_a_lost_board_is_sought_again():
    scene = Scene()
    scene.reader.finds = False
    scene.put(9)
    assert isinstance(scene.film(1)[-1], NoBoard)
    scene.reader.finds = True
    assert isinstance(scene.film(1)[-1], Observation)


def test_an_earlier_time_or_another_size_of_frame_is_read_with_no_cue_from_before():
    scene = Scene()
    rewound = [scene.follower.see(scene.table, index / RATE) for index in range(12)]
    assert [seen.watched for seen in rewound if seen] == [False]
    resized = [scene.follower.see(cv2.resize(scene.table, (800, 600)), time) for time in (2, 3)]
    assert not any(seen.watched for seen in resized if seen)
    assert any(resized)

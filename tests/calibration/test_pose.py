import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose, corner_centres

SIZE = 1280, 720


def camera(bearing, elevation, distance=9.0, focal=1200.0):
    """A pinhole camera over a 4x4 board: its place, and a function that projects points."""
    b, e = np.radians([bearing, elevation])
    back = np.array([np.sin(b) * np.cos(e), np.cos(b) * np.cos(e), np.sin(e)])
    right = np.array([np.cos(b), -np.sin(b), 0])
    axes = np.stack([right, np.cross(back, right), -back])
    place = np.array([1.5, 1.5, 0]) + back * distance

    def project(points):
        seen = (np.asarray(points) - place) @ axes.T
        return seen[..., :2] / seen[..., 2:] * focal + np.array(SIZE) / 2

    return place, project


def pose_from(project):
    corners = project(np.column_stack([corner_centres(4, 4), np.zeros(4)]))
    return BoardPose.from_corners(corners, 4, 4, SIZE)


@pytest.mark.parametrize("seed", range(25))
def test_four_corners_give_the_cameras_angle_and_where_a_tall_pieces_top_appears(seed):
    rng = np.random.default_rng(seed)
    elevation = rng.uniform(25, 70)
    _, project = camera(rng.uniform(0, 360), elevation, rng.uniform(7, 12), rng.uniform(900, 1700))
    pose = pose_from(project)
    top = [*rng.integers(0, 4, 2), 1.4]
    assert pose.is_plausible
    assert pose.elevation == pytest.approx(elevation, abs=2)
    assert np.linalg.norm(pose.project(top) - project(top)) < 0.06 * pose.cell_pixels


@pytest.mark.parametrize("seed", range(15))
def test_a_cropped_picture_still_gives_where_a_tall_pieces_top_appears(seed):
    rng = np.random.default_rng(seed)
    _, whole = camera(rng.uniform(0, 360), rng.uniform(40, 65), 6, 800)
    crop = np.array([rng.choice([-300, 300]), 0])
    pose = pose_from(lambda points: whole(points) + crop)
    tops = np.column_stack([corner_centres(4, 4), np.full(4, 1.4)])
    misses = np.linalg.norm(pose.project(tops) - whole(tops) - crop, axis=1)
    assert misses.max() < 0.3 * pose.cell_pixels


def test_a_mirrored_grid_is_not_plausible():
    corners = pose_from(camera(10, 50)[1]).corners
    assert not BoardPose.from_corners(corners[::-1], 4, 4, SIZE).is_plausible


def test_a_turned_grid_is_no_distance_away_and_a_shifted_one_is():
    pose = pose_from(camera(0, 60)[1])
    turned = BoardPose.from_corners(np.roll(pose.corners, 1, axis=0), 4, 4, SIZE)
    shifted = BoardPose.from_corners(
        pose.project(corner_centres(4, 4) + np.array([1, 0])), 4, 4, SIZE
    )
    assert pose.distance_to(turned) == pytest.approx(0, abs=1e-4)
    assert pose.distance_to(shifted) == pytest.approx(1, abs=0.15)

import numpy as np
import pytest

from foureyes.calibration.lattice import fit_homography, grids_through, grids_within
from foureyes.calibration.pose import BoardPose, cell_centres, transform


def random_pose(rng, rows, columns):
    angle = rng.uniform(0, 2 * np.pi) if rows == columns else rng.uniform(-0.3, 0.3)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ turn.T
    corners = corners * [1, rng.uniform(0.4, 1)] / (1 - corners[:, 1:] * rng.uniform(0, 0.15))
    return BoardPose.from_corners(corners * 150 + 300, rows, columns, (600, 600))


@pytest.mark.parametrize("shape", [(4, 4), (6, 7), (8, 8)])
@pytest.mark.parametrize("seed", range(12))
def test_the_grid_is_found_with_cells_missing_and_stray_points_about(shape, seed):
    rng = np.random.default_rng(seed)
    truth = random_pose(rng, *shape)
    points = rng.permutation(truth.centres)[2:]
    points = points + rng.normal(0, 0.015 * truth.cell_pixels, points.shape)
    strengths = np.append(rng.uniform(0.6, 1, len(points)), [0.3] * 4)
    points = np.vstack([points, rng.uniform(0, 600, (4, 2))])
    found = [BoardPose(h, *shape, (600, 600)) for h in grids_through(points, strengths, *shape)]
    best = min(found, key=truth.distance_to)
    assert truth.distance_to(best) < 0.15
    assert best.is_plausible
    assert best.corners[2:, 1].mean() > best.corners[:2, 1].mean()


@pytest.mark.parametrize(
    "points", [np.zeros((0, 2)), np.zeros((9, 2)), np.column_stack([np.arange(9.0), np.ones(9)])]
)
def test_no_points_one_point_or_a_line_make_no_grid(points):
    assert list(grids_through(points, np.ones(len(points)), 4, 4)) == []


def test_a_point_with_no_weight_does_not_bend_the_fit():
    truth, nodes = random_pose(np.random.default_rng(0), 4, 4), cell_centres(4, 4)
    points, weights = truth.centres, np.ones(16)
    points[5], weights[5] = points[5] + 40, 0
    fitted = transform(fit_homography(nodes, points, weights), nodes)
    assert np.abs(fitted - truth.centres).max() < 0.5


@pytest.mark.parametrize("direction", [1, -1])
def test_an_outline_gives_the_grid_that_fills_it_whichever_way_round_it_runs(direction):
    rim = np.array([[10, 24], [14, 20], [80, 20], [80, 80], [10, 80]])[::direction]
    firsts = [transform(grid, [[0, 0], [6, 5]]) for grid in grids_within(rim, 6, 7)]
    assert any(np.allclose(ends, [[15, 25], [75, 75]], atol=1.5) for ends in firsts)

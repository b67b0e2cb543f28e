"""Finds the grids that a scatter of points could be the cell centres of."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from foureyes.calibration.pose import (
    BoardPose,
    Points,
    camera_misfits,
    corner_centres,
    transform,
)

# How far a point may lie from its node, in cells. Half a cell would admit every point.
_TOLERANCE = 0.27
# Two steps at less than about 25 degrees to each other are taken to lie on one line.
_LEAST_SINE = 0.42
_MOST_SEEDS = 5
_WINDOWS_KEPT = 6
# Polishing tries this many grids a round, keeps the best few, and first strays this many cells.
_TRIED, _KEPT, _ROUNDS, _FIRST_STRAY = 250, 20, 7, 0.3
# What a grid that no camera could see costs, against a mean heat of 1.
_ODD_CAMERA = 0.03
# From a low camera a cell's nearest neighbours may be diagonal, so the true axes are among these.
_STEPS = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2)]
_BASES = [
    np.array([a, b]) for a, b in product(_STEPS, _STEPS) if abs(a[0] * b[1] - a[1] * b[0]) == 1
]


def fit_homography(nodes: Points, points: Points, weights: Points | None = None) -> Points:
    """The least-squares map from nodes to points, both of shape (n, 2).

    `weights` has one for each point, or one for each of its two coordinates. Perspective is held
    back slightly, so that three points, or two short rows, give a sane fit.
    """
    weights = np.ones(len(nodes)) if weights is None else weights
    node_mean, point_mean = nodes.mean(axis=0), points.mean(axis=0)
    source = np.column_stack([nodes - node_mean, np.ones(len(nodes))])
    scale = np.linalg.norm(points - point_mean) / np.linalg.norm(nodes - node_mean)
    target = (points - point_mean) / scale
    system = np.zeros((len(nodes), 2, 8))
    system[:, 0, :3] = system[:, 1, 3:6] = source
    system[:, :, 6:] = -target[:, :, None] * source[:, None, :2]
    rows = (system * weights.reshape(len(nodes), -1, 1)).reshape(-1, 8)
    normal = rows.T @ system.reshape(-1, 8) + np.diag([1e-9] * 6 + [0.05] * 2)
    centred = np.append(np.linalg.solve(normal, rows.T @ target.ravel()), 1).reshape(3, 3)
    to_points = np.array([[scale, 0, point_mean[0]], [0, scale, point_mean[1]], [0, 0, 1]])
    return to_points @ centred @ np.array([[1, 0, -node_mean[0]], [0, 1, -node_mean[1]], [0, 0, 1]])


def grids_through(points: Points, strengths: Points, rows: int, columns: int) -> Iterator[Points]:
    """Homographies from cells to the points' pixels, for each grid that many points lie on.

    Each has its rows running down the picture, unmirrored.
    """
    explained = np.zeros(len(points), bool)
    for _ in range(_MOST_SEEDS):
        if (~explained).sum() < 5:
            return
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        neighbours = np.argsort(apart, axis=1)[:, :6]
        seed = int(np.argmax(np.where(explained, -1, strengths[neighbours].sum(axis=1))))
        explained[seed] = True
        grown = _grow(points, strengths, np.argsort(apart[seed]))
        if grown is not None:
            members, nodes = grown
            if len(members) >= 0.75 * rows * columns:
                explained[members] = True
            yield from _windows(nodes, points[members], strengths[members], rows, columns)


def grids_within(outline: Points, rows: int, columns: int) -> Iterator[Points]:
    """Homographies for the two grids that fill a convex outline of shape (n, 2), one on its side.

    Cells that show no marks can only be placed so.
    """
    corners = cv2.approxPolyN(outline.astype(np.float32), 4).reshape(-1, 2)
    if len(corners) != 4:
        return
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1]
    centres = corner_centres(rows, columns)
    rim = centres + np.sign(centres - 0.5) / 2
    for first in (0, 1):
        yield _upright(fit_homography(rim, np.roll(corners, -first, axis=0)), rows, columns)


def _grow(
    points: Points, strengths: Points, nearest: NDArray[np.intp]
) -> tuple[NDArray[np.intp], Points] | None:
    """Start from a point and two neighbours, and add ring after ring of points that fit."""
    steps = points[nearest[1:]] - points[nearest[0]]
    steps /= np.linalg.norm(steps, axis=1, keepdims=True) + 1e-9
    across = np.flatnonzero(np.abs(steps @ [steps[0, 1], -steps[0, 0]]) > _LEAST_SINE)
    if not len(across):
        return None
    members, nodes = nearest[[0, 1, across[0] + 1]], np.array([[0.0, 0], [1, 0], [0, 1]])
    for _ in range(14):
        homography = fit_homography(nodes, points[members], strengths[members])
        if abs(np.linalg.det(homography)) < 1e-6:
            return None
        placed = transform(np.linalg.inv(homography), points)
        rounded = np.rint(placed)
        misses = np.linalg.norm(placed - rounded, axis=1)
        reach = np.abs(rounded[:, None] - nodes).max(axis=2).min(axis=1)
        fitting = np.flatnonzero((misses < _TOLERANCE) & (reach <= 1))
        fitting = fitting[np.argsort(misses[fitting])]
        fitting = fitting[np.unique(rounded[fitting] @ [1, 1000], return_index=True)[1]]
        if len(fitting) <= len(members):
            break
        members, nodes = fitting, rounded[fitting]
    return (members, nodes) if len(members) >= 5 else None


def _windows(
    nodes: Points, points: Points, strengths: Points, rows: int, columns: int
) -> Iterator[Points]:
    """The blocks of that size in an endless lattice which hold most of its points."""
    found = []
    for basis in _BASES:
        # A square grid is the same with its axes exchanged.
        if rows == columns and tuple(basis[0]) < tuple(basis[1]):
            continue
        cells = np.rint(nodes @ basis.T).astype(int)
        cells += 2 - cells.min(axis=0)
        weight = np.zeros(np.maximum(cells.max(axis=0)[::-1] + 3, (rows, columns)), np.float32)
        weight[cells[:, 1], cells[:, 0]] = strengths
        held = cv2.boxFilter(
            weight,
            -1,
            (columns, rows),
            anchor=(0, 0),
            normalize=False,
            borderType=cv2.BORDER_CONSTANT,
        )
        for best in np.argsort(-held, axis=None)[:3]:
            y, x = divmod(int(best), held.shape[1])
            found.append((float(held[y, x]), cells - [x, y]))
    found.sort(key=lambda window: -window[0])
    for total, cells in found[:_WINDOWS_KEPT]:
        inside = ((cells >= 0) & (cells < (columns, rows))).all(axis=1)
        if total >= 0.8 * found[0][0] and inside.sum() >= 5 and np.ptp(cells[inside], axis=0).all():
            homography = fit_homography(
                cells[inside].astype(float), points[inside], strengths[inside]
            )
            yield _upright(homography, rows, columns)


def _upright(homography: Points, rows: int, columns: int) -> Points:
    """Of the grid's symmetries, the unmirrored one whose rows run most nearly down the picture."""
    middle = np.array([columns - 1, rows - 1]) / 2
    steps = transform(homography, middle + np.eye(2) / 2) - transform(
        homography, middle - np.eye(2) / 2
    )
    turns = [np.diag(signs) for signs in product((1, -1), repeat=2)]
    turns += [turn[::-1] for turn in turns] if rows == columns else []
    unmirrored = [turn for turn in turns if np.linalg.det(steps.T @ turn) > 0] or turns
    turn = max(unmirrored, key=lambda turn: np.trace(steps.T @ turn))
    return homography @ np.block([[turn, (middle - turn @ middle)[:, None]], [np.array([0, 0, 1])]])


def polished(pose: BoardPose, nodes: Points, worth: Callable[[Points], Points]) -> BoardPose:
    """The nearby grid that is worth most, for a map too blurred to have clean peaks.

    `worth` takes the picture pixels at which many grids put the board points `nodes`, of shape
    (grids, nodes, 2), and gives each grid up to about 1. This is the cross-entropy method, over
    where the four corners lie in the old grid's coordinates.
    """
    rng = np.random.default_rng(0)
    corners = corner_centres(pose.rows, pose.columns)
    nodes = np.column_stack([nodes, np.ones(len(nodes))])
    mean, spread = corners.ravel(), np.eye(8) * _FIRST_STRAY
    for _ in range(_ROUNDS):
        tried = mean + rng.standard_normal((_TRIED, len(spread))) @ spread
        tried[0] = mean
        homographies = pose.homography @ _homographies(corners, tried.reshape(-1, 4, 2))
        mapped = nodes @ homographies.transpose(0, 2, 1)
        odd = np.log1p(camera_misfits(homographies, pose.picture_size).min(axis=1))
        best = np.argsort(_ODD_CAMERA * odd - worth(mapped[..., :2] / mapped[..., 2:]))[:_KEPT]
        mean, spread = tried[best].mean(axis=0), (tried[best] - mean) / np.sqrt(_KEPT)
    homography = pose.homography @ _homographies(corners, mean.reshape(1, 4, 2))[0]
    return replace(pose, homography=homography)


def _homographies(source: Points, targets: Points) -> Points:
    """Shape (n, 3, 3): from four points to each of n sets of four."""
    system = np.zeros((len(targets), 4, 2, 8))
    system[:, :, 0, :3] = system[:, :, 1, 3:6] = np.column_stack([source, np.ones(4)])
    system[..., 6:] = -targets[..., None] * source[:, None]
    solved = np.linalg.solve(system.reshape(-1, 8, 8), targets.reshape(-1, 8, 1))[..., 0]
    return np.column_stack([solved, np.ones(len(targets))]).reshape(-1, 3, 3)

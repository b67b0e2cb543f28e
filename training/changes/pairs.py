"""Turns a rendered series into pairs of crops, with what a renderer leaves out painted on."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, cell_centres, corner_centres
from foureyes.vision.reading import crops
from foureyes.vision.reading.networks import CHANGE_CROP, Change
from training.changes import series
from training.changes.series import Series
from training.render import sensor, textures
from training.render.chance import Rng, chance, colour, household_colour, log_uniform, pick
from training.render.scene import Texture
from training.samples import Example

_PAIRS = 28
# The share of pairs whose crops are of two different cells. They teach the reader to say whether a
# cell holds a piece like another one, and keep it right when the board has been turned.
_ACROSS_CELLS = 0.18
# How far a pose's corners are off, in cells, and how often.
_WOBBLES = [0.005, 0.025, 0.06], [4, 4, 1.5]


def _blob(rng: Rng, pose: BoardPose, cells: tuple[float, float], edge: float) -> Any:
    """Shape (height, width), 0 to 1: an oval on the board, whose `edge` is that share of it."""
    width, height = pose.picture_size
    y, x = np.mgrid[0:height:4, 0:width:4].astype(np.float32)
    middle = pose.project(rng.uniform(-0.5, [pose.columns - 0.5, pose.rows - 0.5]))
    offsets = (x - middle[0] + 1j * (y - middle[1])) * np.exp(1j * rng.uniform(0, np.pi))
    radius = pose.cell_pixels * log_uniform(rng, *cells)
    away = np.hypot(offsets.real / radius, offsets.imag / radius / rng.uniform(1, 2.5))
    return cv2.resize(np.clip((1 - away) / edge, 0, 1).astype(np.float32), (width, height))


def _painted(image: Texture, paint: Any, share: Any) -> Texture:
    x, y, width, height = cv2.boundingRect((share > 0).view(np.uint8))
    part, image = np.s_[y : y + height, x : x + width], image.copy()
    if width:
        paint = np.broadcast_to(np.asarray(paint, np.uint8), image.shape)[part].copy()
        image[part] = cv2.blendLinear(paint, image[part], share[part], 1 - share[part])
    return image


def _passer_by(rng: Rng, image: Texture, behind: Any, pose: BoardPose) -> Texture:
    """Clothes or skin, out of focus, in what shows through a tray."""
    skin, vivid = colour(rng, (8, 28), (0.2, 0.6), (0.3, 0.97)), colour(rng, saturation=(0.5, 1))
    rgb = pick(rng, [skin, vivid, colour(rng, value=(0.02, 0.2)), household_colour(rng)])
    cloth: Any = textures.picture(rng, pick(rng, ["cloth", "clutter"]))
    side = int(len(cloth) * log_uniform(rng, 0.1, 1))
    cloth = cv2.resize(cloth[:side, :side], pose.picture_size)
    pattern = pick(rng, [rng.uniform(0.03, 0.3), 1], [2, 1])
    paint = cv2.add(cv2.convertScaleAbs(cloth, alpha=pattern), (*(rgb * 255 * (1 - pattern)), 0))
    return _painted(image, paint, _blob(rng, pose, (1.3, 5), rng.uniform(0.03, 0.3)) * behind)


def _glare(rng: Rng, image: Texture, pieces: Any, pose: BoardPose) -> Texture:
    """A lamp or a window in a glossy board. Black print may shine where the paper does not."""
    share = _blob(rng, pose, (0.25, 3), rng.uniform(0.2, 1)) * rng.uniform(0.2, 0.95)
    if chance(rng, 0.6):
        share *= 1 - pieces * rng.uniform(0.5, 1)
    if chance(rng, 0.4):
        share *= np.clip(1.5 - cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) / np.float32(90), 0, 1)
    if chance(rng, 0.4):
        grain = rng.uniform(0.55, 1, (side := rng.integers(20, 120), side)).astype(np.float32)
        share *= cv2.resize(grain, pose.picture_size)
    return _painted(image, colour(rng, saturation=(0, 0.25), value=(0.8, 1)) * 255, share)


def _glints(rng: Rng, image: Texture, pieces: Any, pose: BoardPose) -> Texture:
    """Glare that keeps to single squares, where it most resembles a light counter."""
    share: Any = np.zeros(image.shape[:2], np.float32)
    centres, turns = cell_centres(pose.rows, pose.columns), np.linspace(0, 2 * np.pi, 16)
    square = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
    for centre in centres[rng.random(len(centres)) < 0.25]:
        spot = np.column_stack([np.cos(turns), np.sin(turns)]) * rng.uniform(0.15, 0.45, 2)
        outline = centre + (square if chance(rng, 0.33) else spot + rng.normal(0, 0.1, 2))
        cv2.fillConvexPoly(share, pose.project(outline).astype(np.int32), rng.uniform(0.3, 1))
    share = cv2.GaussianBlur(share, (0, 0), pose.cell_pixels * rng.uniform(0.06, 0.2))
    share *= 1 - pieces * rng.uniform(0.7, 1)
    if chance(rng, 0.5):
        share *= np.clip(1.5 - cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) / np.float32(120), 0, 1)
    return _painted(image, colour(rng, saturation=(0, 0.25), value=(0.8, 1)) * 255, share)


def _as_filmed(rng: Rng, scene: Series, index: int, pose: BoardPose, camera: int) -> Texture:
    """`camera` is the seed of what stays the same from one picture to the next."""
    image, masks = scene.images[index], scene.masks[index] / np.float32(255)
    steady = np.random.default_rng(camera)
    for source in (steady, rng):
        for _ in range(pick(source, [0, 1, 3], [5, 2, 1]) * scene.upright):
            image = _passer_by(source, image, masks[..., 0], pose)
        for _ in range(pick(source, [0, 1, 3], [6, 1, 0.3] if scene.upright else [7, 2, 0.5])):
            image = _glare(source, image, masks[..., 2], pose)
        if not scene.upright and chance(source, 0.3 if source is steady else 0.08):
            image = _glints(source, image, masks[..., 2], pose)
    if chance(rng, 0.3):
        shadow = _blob(rng, pose, (0.7, 5), rng.uniform(0.1, 1)) * rng.uniform(0.15, 0.6)
        image = _painted(image, np.zeros(3), shadow)
    image = sensor.grade(steady if chance(rng, 0.8) else rng, image)
    gain = log_uniform(steady, 0.35, 1.8) if chance(steady, 0.25) else 1
    tint = steady.uniform(0.5, 1.3, 3) if chance(steady, 0.12) else np.ones(3)
    image = np.asarray(cv2.transform(image, np.diag(gain * tint * np.exp(rng.normal(0, 0.08)))))
    blur = pick(steady, [0, steady.uniform(0.4, 1.2)]) + pick(rng, [0, rng.uniform(0, 0.7)], [5, 1])
    if blur:
        image = np.asarray(cv2.GaussianBlur(image, (7, 7), blur))
    if chance(steady, 0.6):
        image = sensor.add_noise(rng, image, log_uniform(steady, 1, 5))
    return sensor.compress(image, int(steady.integers(20, 90))) if chance(steady, 0.5) else image


def _wobbled(rng: Rng, pose: BoardPose, upright: bool, wobble: float) -> BoardPose:
    shift = rng.normal(0, wobble, (4, 2)) + rng.normal(0, wobble / 2, 2)
    if upright and chance(rng, 0.1):  # With no marks, the top row is a guess.
        shift[:2, 1] += rng.normal(0, 0.2)
    corners = pose.project(corner_centres(pose.rows, pose.columns) + shift)
    return BoardPose.from_corners(corners, pose.rows, pose.columns, pose.picture_size)


def _changes(before: Any, after: Any) -> Any:
    both = np.where(before == after, Change.SAME, Change.OTHER)
    return np.choose(2 * (before > 0) + (after > 0), [*list(Change)[:3], both])


def _chosen_cells(rng: Rng, scene: Series, first: int, second: int) -> tuple[Any, Any]:
    """The cells of the earlier crops and of the later ones. Rare changes are drawn more often."""
    before, after = scene.pieces[first], scene.pieces[second]
    interest = np.where(before != after, 3.0, np.where(after > 0, 1, 0.8))
    clear = (scene.under_hand[first] < 0.1) + 1e-6
    interest *= clear
    later = rng.choice(len(after), _PAIRS, p=interest / interest.sum())
    odds = np.where(before > 0, 3, 1) * clear
    others = rng.choice(len(after), _PAIRS, p=odds / odds.sum())
    return np.where(rng.random(_PAIRS) < _ACROSS_CELLS, others, later), later


def example(rng: Rng, path: Path) -> Example:
    scene = series.load(path)
    first, second = rng.choice(series.PICTURES, 2, replace=chance(rng, 0.3))
    cells, centres = (
        _chosen_cells(rng, scene, first, second),
        cell_centres(scene.rows, scene.columns),
    )
    camera, wobble, cut = int(rng.integers(2**31)), pick(rng, *_WOBBLES), []
    mirrored, quarters = chance(rng, 0.5), 0 if scene.upright else int(rng.integers(4))
    colours = rng.permutation(3) if chance(rng, 0.25) else np.arange(3)
    for index, chosen in zip((first, second), cells, strict=True):
        size = scene.images.shape[2], scene.images.shape[1]
        pose = BoardPose.from_corners(scene.corners[index], scene.rows, scene.columns, size)
        image = _as_filmed(rng, scene, index, pose, camera)
        # A grid that is held from picture to picture is wrong in the same way in both.
        pose = _wobbled(np.random.default_rng(camera), pose, scene.upright, _WOBBLES[0][1])
        pose = _wobbled(rng, pose, scene.upright, wobble)
        pixels = crops.cut(image, pose, centres[chosen], CHANGE_CROP).pixels[..., colours]
        cut.append(np.rot90(pixels[:, :, :: -1 if mirrored else 1], quarters, (1, 2)))
    seen = np.eye(len(Change))[
        _changes(scene.pieces[first, cells[0]], scene.pieces[second, cells[1]])
    ]
    hidden = np.clip(scene.under_hand[second, cells[1], None] * 2 - 0.2, 0, 1)
    change = seen * (1 - hidden) + hidden * np.eye(len(Change))[Change.HIDDEN]
    return {"before": cut[0], "after": cut[1], "change": change.astype(np.float32)}

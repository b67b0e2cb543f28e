"""Examples for the face reader: single tiles, drawn flat.

A tray takes a hundred times longer to render than one of these, and shows a single design.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np

from foureyes.engine.uno_quatro.tiles import action_of, colour_of, number_of
from foureyes.games.registry import GAMES
from training.networks import FaceReader
from training.render import meshes, sensor
from training.render.card_art import CardArt
from training.render.chance import Rng, chance, household_colour, log_uniform, pick
from training.render.game_set import UNKNOWN
from training.render.meshes import Array
from training.render.paint import Paint
from training.render.scene import Texture
from training.render.textures import ink
from training.render.tile_art import TileArt
from training.render.tray import boxed_tile
from training.samples import UPSIDE_DOWN, Example

_DESIGNS, _FACES_OF_EACH = 16_000, 4
_CROP = GAMES.kind("uno-quatro").network.crop
_CELL_PIXELS = _CROP.width / (2 * _CROP.half_width)
# Of the 96 pixels of a neighbouring face, so many can show in a crop.
_BESIDE = 24


@cache
def _design(number: int) -> tuple[Texture, list[tuple[Texture, int, int]]]:
    """A mask of a tile's outline, and some faces with their number and action."""
    rng = np.random.default_rng([len("faces"), number])
    outline = meshes.circle() if chance(rng, 0.15) else meshes.square(rng.uniform(0.05, 0.6))
    art = pick(rng, [CardArt, TileArt], [3, 1])(rng, False, outline)
    mask = Paint(1, np.zeros(3), 96)
    mask.shape(outline, (0, 0), 0.99, np.ones(3))
    if chance(rng, 0.02):  # plain discs
        return mask.pixels[..., 0].copy(), [
            (art.back(rng), UNKNOWN, 0),
            (art.blank(rng), UNKNOWN, 0),
        ]
    tiles = [boxed_tile(rng) for _ in range(_FACES_OF_EACH)]
    named = [(colour_of(tile), number_of(tile), action_of(tile)) for tile in tiles]
    return mask.pixels[..., 0].copy(), [(art.face(*name), *name[1:]) for name in named]


def _among(rng: Rng, face: Texture, others: list[Texture], mask: Texture, gaps: Array) -> Texture:
    """The face in the middle of its tray. `gaps` to the next tiles, across and down, in pixels."""
    size, frame = len(face), ink(household_colour(rng) * rng.random())
    tray = np.empty((4 * size, 4 * size, 3), np.uint8)
    cv2.rectangle(tray, (size, size), (3 * size, 3 * size), frame, -1)
    for step in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)):
        if step == (0, 0) or chance(rng, 0.75):
            x, y = 3 * size // 2 + np.rint(step * (size + gaps)).astype(int)
            shown = face if step == (0, 0) else others[rng.integers(len(others))]
            cv2.copyTo(shown, mask, tray[y : y + size, x : x + size])
    around = slice(3 * size // 2 - _BESIDE, 5 * size // 2 + _BESIDE)
    return np.asarray(cv2.cvtColor(tray[around, around], cv2.COLOR_RGB2BGR))


def example(rng: Rng) -> Example:
    mask, faces = _design(int(rng.integers(_DESIGNS)))
    face, digit, action = faces[rng.integers(len(faces))]
    # The tile's share of its cell, across and down. In a slotted tray it touches the next.
    shares = np.array([rng.uniform(0.76, 0.97), 1])
    shares = shares if chance(rng, 0.7) else np.full(2, rng.uniform(0.74, 0.96))
    tray = _among(rng, face, [other[0] for other in faces], mask, len(face) * (1 / shares - 1))
    # Drawn at the camera's own resolution, spoilt there, and only then brought to the crop's.
    side, turned = int(FaceReader.SIDE * log_uniform(rng, 0.75, 1.6)), chance(rng, UPSIDE_DOWN)
    scale = _CELL_PIXELS * side / FaceReader.SIDE / len(face)
    linear = meshes.placement(turn=rng.normal(np.pi * turned, 0.03))[:2, :2]
    linear = (linear + rng.normal(0, 0.03, (2, 2))) * shares * scale
    centre = side / 2 + rng.normal(0, 0.03 * side, 2)
    warp = np.column_stack([linear, centre - linear.sum(axis=1) * len(tray) / 2])
    smooth = cv2.GaussianBlur(tray, (3, 3), 0.4 / scale)
    tile: Any = cv2.warpAffine(smooth, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)

    def patches(deviation: float) -> Any:
        coarse = rng.normal(0, deviation, (3, 3)).astype(np.float32)
        return cv2.cvtColor(cv2.resize(coarse, (side, side)), cv2.COLOR_GRAY2BGR)

    glare = np.abs(patches(pick(rng, [4, 60], [3, 1]))) + rng.exponential(12)
    lit = tile * np.exp(patches(0.17) + rng.normal(-0.2, 0.3)) + glare
    seen = sensor.degrade(rng, cv2.convertScaleAbs(lit))
    return {
        "pixels": cv2.resize(seen, (FaceReader.SIDE,) * 2),
        "traits": np.array([UNKNOWN, UNKNOWN, 1] if turned else [digit, action, 0]),
    }

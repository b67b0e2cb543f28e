"""What shows through the holes of a four-in-a-row frame: a card, a case, or people."""

import cv2
import numpy as np

from training.render import meshes, textures
from training.render.chance import Rng, chance, colour, household_colour, log_uniform, pick
from training.render.meshes import Array, placement
from training.render.paint import Paint
from training.render.scene import Material, Solid


def _any_colour(rng: Rng) -> Array:
    dark, vivid = colour(rng, value=(0.02, 0.25)), colour(rng, (0, 360), (0.45, 1), (0.3, 1))
    return pick(rng, [dark, vivid, household_colour(rng)], [3, 3, 2])


def _patterned(rng: Rng, radius: float) -> Material:
    paint = textures.picture(rng, pick(rng, ["cloth", "clutter"]))
    return Material(np.ones(3), 0.05, paint=paint, paint_map=textures.flat_map(radius))


def card(rng: Rng, plane: Array, half: Array, frame: Array, holes: list[Array]) -> Solid:
    """Behind all of a frame of the colour `frame`, or behind its lower part.

    `plane` places the middle of the frame's back. In that plane, `half` is the frame's half-size
    and `holes` are outlines, through which light falls on the card.
    """
    gap, radius = log_uniform(rng, 0.03, 2), float(half.max()) + 3
    rgb = frame * rng.uniform(0.6, 1.1) if chance(rng, 0.25) else _any_colour(rng)
    paint = Paint(radius, rgb, 384)
    if chance(rng, 0.7):
        slant = rng.normal([0, 0.3], 0.5) * (gap + 0.15)
        paint.shape(meshes.square(), slant, half, rgb * rng.uniform(0.35, 0.9))
        for hole in holes:
            paint.polygon(hole + slant, rgb)
        paint.pixels[:] = cv2.GaussianBlur(paint.pixels, (0, 0), log_uniform(rng, 0.5, 5))
    size = half + pick(rng, [0, rng.uniform(0, 2.5)])
    sunk = pick(rng, [0, rng.uniform(0.3, 1.5) * half[1]], [3, 1])
    material = textures.surface(rng, np.ones(3), 4, paint=paint.pixels, paint_map=paint.map)
    if chance(rng, 0.2):
        material = _patterned(rng, log_uniform(rng, 3, 25))
    sheet = meshes.sheet(1)
    sheet.vertices[:, :2] *= size
    sheet.vertices[:, 1] = np.maximum(sheet.vertices[:, 1], sunk - size[1])
    return Solid(sheet, plane @ placement((0, 0, -gap)), material, casts_shadow=False)


def people(rng: Rng, table_top: Array) -> list[Solid]:
    """Bodies, arms and heads, in any clothes, on the far side of the table."""
    solids = []
    for _ in range(rng.integers(1, 3)):
        plain = textures.surface(rng, _any_colour(rng), 4, gloss=0.03)
        clothes = pick(rng, [plain, _patterned(rng, log_uniform(rng, 3, 20))], [2, 1])
        skin = Material(colour(rng, (8, 28), (0.22, 0.6), (0.3, 0.97)))
        girth, height = rng.uniform(1.5, 4), rng.uniform(3, 9)
        seat = table_top + np.array([rng.uniform(-6, 6), -girth - rng.uniform(3, 6), -3])
        neck = seat + np.array([0, 0, height + girth * 1.3])
        parts = [
            (meshes.capsule(girth, girth, height), placement(seat), clothes),
            (meshes.capsule(girth / 2, girth / 2, girth / 4), placement(neck), skin),
        ]
        for side in (-1, 1):
            shoulder = seat + np.array([side * girth, girth / 2, height])
            along = np.array([rng.normal(0, 0.8), 0.2, rng.normal(-0.6, 0.6)])
            arm = meshes.capsule(girth / 3, girth / 4, girth * 2)
            parts.append((arm, placement(shoulder, axis=along), pick(rng, [clothes, skin])))
        solids += [Solid(*part, casts_shadow=False) for part in parts]
    return solids

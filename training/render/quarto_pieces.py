"""The sixteen pieces of one Quarto set: wood, plastic, 3D print or metal."""

from dataclasses import replace

import numpy as np

from training.render import meshes, textures
from training.render.chance import Rng, chance, colour, lightness, log_uniform, pick
from training.render.meshes import Array, Mesh, Ring
from training.render.scene import Material

DARK, TALL, ROUND, HOLLOW = 1, 2, 4, 8


def _two_colours(rng: Rng, stock: bool) -> tuple[Array, Array]:
    """The light and the dark colour."""
    if not stock and chance(rng, 0.2):  # two bare woods, of much the same tone
        light = colour(rng, (22, 48), (0.08, 0.55), (0.5, 0.95))
        return light, light * rng.uniform(0.5, 0.75) * [
            1,
            rng.uniform(0.75, 1),
            rng.uniform(0.65, 1),
        ]
    while True:
        if stock or chance(rng, 0.6):
            honey, beech = ((24, 44), (0.5, 0.88), (0.72, 1)), ((28, 50), (0.2, 0.55), (0.75, 1))
            red, brown = ((-35, 16), (0.3, 0.9), (0.12, 0.5)), ((8, 30), (0.3, 0.8), (0.1, 0.68))
            black = (0, 360), (0, 0.3), (0.05, 0.2)
            light = colour(rng, *pick(rng, [honey, beech], [3, 2]))
            dark = colour(rng, *pick(rng, [red, brown, black], [4, 2, 1]))
        else:
            white = colour(rng, saturation=(0, 0.15), value=(0.7, 1))
            light = white if chance(rng, 0.4) else colour(rng, value=(0.6, 1))
            dark = colour(rng, value=(0.05, 0.3) if chance(rng, 0.4) else (0.2, 0.9))
        if lightness(light) > lightness(dark) + 0.17:
            return light, dark


class QuartoPieces:
    """Sizes are in cells. The `stock` ranges bracket what photos of the boxed editions show."""

    def __init__(self, rng: Rng, stock: bool) -> None:
        self.stock, self.colours = stock, _two_colours(rng, stock)
        self.radius = rng.uniform(0.225, 0.3) if stock else log_uniform(rng, 0.17, 0.38)
        self.half_side = min(0.34, self.radius * rng.uniform(0.85, 1.04))
        tall = rng.uniform(1.1, 1.55) if stock else rng.uniform(0.7, 1.9)
        short = tall * (rng.uniform(0.58, 0.7) if stock else rng.uniform(0.42, 0.72))
        self.heights = short, tall
        self.bevel = rng.uniform(0.02, 0.075) if stock or chance(rng, 0.5) else 0.006
        self.rounding = min(0.3, self.bevel / self.half_side * rng.uniform(0.5, 1.3))
        groove = short * rng.uniform(0.52, 0.75)
        self.grooves = [groove, groove]
        if not stock and chance(rng, 0.4):
            self.grooves[1] = tall - short + groove
        self.groove_width = (
            log_uniform(rng, 0.015, 0.045) if chance(rng, 0.93 if stock else 0.4) else 0
        )
        self.groove_shade = rng.uniform(0.15, 0.9)
        self.hole = rng.uniform(0.52, 0.76) if stock else rng.uniform(0.24, 0.85)
        self.hole_depth = min(short * 0.9, log_uniform(rng, 0.07, 0.3 if stock else 0.9))
        self.hole_shade = rng.uniform(0.55, 1.1)
        self.hole_taper = pick(rng, [1.0, rng.uniform(0.3, 1)], [4, 1])
        self.square_holes = not stock and chance(rng, 0.3)
        self.finish = "wood" if stock else pick(rng, ["wood", "layers", "mottled"], [3, 1, 2])
        self.metal = not stock and chance(rng, 0.07)
        self.gloss, self.shininess = log_uniform(rng, 0.15, 1.8), log_uniform(rng, 8, 400)
        self.grain_strength = log_uniform(rng, 0.04, 0.3 if self.finish == "wood" else 0.12)
        self.top_shade = log_uniform(rng, 0.7, 1.25)
        self.edge_shade = log_uniform(rng, 0.85, 1.5)
        self.unevenness = rng.uniform(0.01, 0.11)
        self.inked_tops = not stock and chance(rng, 0.05)
        """Dark pieces are light ones with a black top."""
        self.band = rng.uniform(0.04, 0.2) if chance(rng, 0.06) else 0
        self._meshes: dict[int, Mesh] = {}

    def height(self, piece: int) -> float:
        return self.heights[bool(piece & TALL)]

    def width(self, piece: int) -> float:
        """From the axis to a side."""
        return self.radius if piece & ROUND else self.half_side

    def mesh(self, piece: int) -> Mesh:
        shape = piece & ~DARK
        if shape not in self._meshes:
            outline = meshes.circle() if piece & ROUND else meshes.square(self.rounding)
            self._meshes[shape] = meshes.sweep(outline, self._profile(shape))
        return self._meshes[shape]

    def _profile(self, piece: int) -> list[Ring]:
        radius, height, bevel = self.width(piece), self.height(piece), self.bevel
        rings = [Ring(radius - bevel / 2, 0, 0.5), Ring(radius, bevel)]
        if self.groove_width:
            at, half = self.grooves[bool(piece & TALL)], self.groove_width
            rings += [Ring(radius, at - half), Ring(radius - half, at, self.groove_shade)]
            rings.append(Ring(radius, at + half))
        rings += [
            Ring(radius, height - bevel),
            Ring(radius - bevel * 0.3, height - bevel * 0.3, self.edge_shade),
            Ring(radius - bevel, height, self.top_shade),
        ]
        if not piece & HOLLOW:
            return [*rings, Ring(0, height, self.top_shade)]
        hole = min(self.hole * self.radius, radius - bevel - 0.012)
        outline = None if self.square_holes else meshes.circle()
        floor = height - self.hole_depth
        deep = self.hole_shade / (1 + 0.25 * self.hole_depth / hole)
        return [
            *rings,
            Ring(hole, height, self.top_shade, outline),
            Ring(hole - 0.006, height - 0.01, self.hole_shade, outline),
            Ring((hole - 0.006) * self.hole_taper, floor, deep * 0.85, outline),
            Ring(0, floor, deep * 1.1, outline),
        ]

    def material(self, rng: Rng, piece: int) -> Material:
        stain = rng.normal(0, self.unevenness * (1 + (piece & DARK))) + rng.normal(
            0, self.unevenness / 3, 3
        )
        rgb = np.clip(self.colours[piece & DARK] * np.exp(stain), 0.02, 1)
        along, across = rng.uniform(0.15, 0.5), rng.uniform(0.25, 0.9)
        lie = np.array(
            [
                [0.1, -0.2, along, rng.random()],
                [across, across * 0.6, rng.normal(0, 0.04), rng.random()],
            ]
        )
        if self.finish == "layers":
            lie = np.array([[0.3, 0.3, 0, 0], [0.1, 0, 0.7, 0]])
        if self.metal:
            streaks = textures.grain(rng, "wood")
            return Material(rgb * 0.8, 3, 40, streaks, 0.8, lie * 0.25)
        grain = textures.grain(rng, self.finish)
        strength = self.grain_strength * rng.uniform(0.5, 1.4)
        material = Material(rgb, self.gloss, self.shininess, grain, strength, lie)
        return self._dipped(material, piece) if self.inked_tops or self.band else material

    def _dipped(self, material: Material, piece: int) -> Material:
        """The same material, with its colour changing up the piece."""
        span = self.height(piece) + 0.1
        heights = (np.arange(128) + 0.5) / 128 * span - 0.05
        inked = self.inked_tops and piece & DARK
        column = np.tile(self.colours[0] if inked else material.colour, (128, 1))
        column[np.abs(heights - self.grooves[bool(piece & TALL)]) < self.band] **= 0.4
        column[heights > self.height(piece) - 0.03] *= 0.12 if inked else 1
        paint = (column[:, None] * np.full((1, 4, 1), 255)).astype(np.uint8)
        up = np.array([[0, 0, 0, 0.5], [0, 0, 1 / span, 0.05 / span]])
        return replace(material, colour=np.ones(3), paint=paint, paint_map=up)

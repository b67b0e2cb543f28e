"""A frame with a window for each cell, holding UNO Quatro tiles or plain four-in-a-row discs."""

from dataclasses import replace

import numpy as np

from foureyes.calibration.pose import cell_centres
from foureyes.engine.grid import Board
from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_COLOURS, TILE_NUMBERS, UNO_QUATRO
from foureyes.engine.uno_quatro.tiles import make_tile
from training.render import backings, meshes, textures
from training.render.card_art import CardArt
from training.render.chance import Rng, chance, colour, household_colour, log_uniform, pick
from training.render.game_set import UNKNOWN, Piece
from training.render.meshes import Array, Ring, placement
from training.render.paint import Paint
from training.render.scene import BOARD, FIRST_PIECE, Material, Solid, Texture
from training.render.tile_art import TileArt

_TILES = len(TILE_COLOURS), len(TILE_NUMBERS), len(TILE_ACTIONS)
_NO_NUMBER = len(TILE_NUMBERS)
# The box holds 0 to 5, and over half of its tiles have an action.
_NUMBER_ODDS, _ACTION_ODDS = [1] * 6 + [0.35] * 4, [2.4, 1, 1, 1]


def boxed_tile(rng: Rng) -> int:
    number, action = pick(rng, TILE_NUMBERS, _NUMBER_ODDS), pick(rng, range(4), _ACTION_ODDS)
    return make_tile(int(rng.integers(len(TILE_COLOURS))), number, action)


def random_filling(rng: Rng, rows: int, columns: int, empty: float = 0.5) -> Array:
    """Which cells hold a tile, some of them floating. An empty tray has odds `empty` to 9."""
    level = pick(rng, [0, rng.uniform(0, rows), rows + 2], [empty, 8, 1])
    heights = np.rint(rng.normal(level, 1.5 * bool(level), columns))
    filled = np.arange(rows)[::-1, None] < heights
    return filled ^ (rng.random(filled.shape) < pick(rng, [0, 0.1], [5, 1]))


class TraySet:
    """With `held_out`, numbers are set in typefaces that training never sees.

    `faces` is "tiles", plain "discs", or the "backs" of tiles. A `confusing` set may have a card or
    people behind it, and discs of any colour or with large stickers.
    """

    game = "uno-quatro"
    piece_height = 0.2

    def __init__(
        self,
        rng: Rng,
        held_out: bool = False,
        faces: str = "tiles",
        shape: tuple[int, int] = (6, 7),
        confusing: bool = False,
    ) -> None:
        self.rows, self.columns = shape
        self.faces = faces
        self.row_pitch = rng.uniform(0.82, 1.05) if faces == "discs" else rng.uniform(0.9, 1.15)
        self.board_to_table = np.array(
            [[1, 0, 0, 0], [0, 0, 1, 0], [0, -self.row_pitch, 0, 0], [0, 0, 0, 1.0]]
        )
        self.legs, self.reach = rng.uniform(0.7, 2), self.columns / 2 + 0.6
        self.table_top = np.array(
            [(self.columns - 1) / 2, 0, -(self.rows - 1) * self.row_pitch - self.legs]
        )
        self.hand_size = rng.uniform(1.8, 3.2)
        round_holes = chance(rng, 0.92 if faces == "discs" else 0.3)
        self.outline = meshes.circle() if round_holes else meshes.square(rng.uniform(0.05, 0.6))
        self.hole = rng.uniform(0.21 if faces == "discs" else 0.37, 0.46) * min(1, self.row_pitch)
        self.depth = log_uniform(rng, 0.08, 0.4)
        self.art = TileArt(rng, held_out, self.outline)
        self.back = self.art.back(rng)
        self.gloss, self.shininess = log_uniform(rng, 0.1, 1.2), log_uniform(rng, 10, 300)
        self.hues = rng.permutation(4)[:2] if chance(rng, 0.6) else np.arange(2)
        # Discs come in more shades than tiles do, and lie deeper in shadow.
        self.disc_colours = [
            colour(rng, hue, (0.35, 1), (0.25 + 0.3 * (index == 1), 1))
            for index, hue in enumerate([(-20, 20), (40, 62), (85, 172), (198, 235)])
        ]
        self.inset = self.depth * rng.uniform(0.1, 0.4)
        radius = self.hole + 0.05
        rings = [Ring(radius, -self.inset)]
        if faces == "discs" and chance(rng, 0.3):  # domed
            angles, rise = np.linspace(0, np.pi / 2, 6), rng.uniform(0.08, 0.25)
            rings = [
                Ring(radius * np.cos(a), rise * (np.sin(a) - 1) - self.inset / 2) for a in angles
            ]
        elif faces == "discs":
            for step, share in enumerate(np.linspace(0.85, 0.2, rng.integers(0, 6))):
                rings.append(
                    Ring(radius * share, -self.inset - step % 2 * 0.02, 1 - step % 2 * 0.25)
                )
        self.mesh = meshes.sweep(self.outline, [*rings, Ring(0, rings[-1].height)])
        self.ornament = pick(rng, [None, "label", "pierced"], [3, 1, 1])
        self.label_colours, self.label_sizes = [household_colour(rng)] * 4, (0.25, 0.75)
        self.embossing = textures.grain(rng, "mottled"), log_uniform(rng, 0.02, 0.45)
        self.confusing = confusing
        self.odd_hue: int | None = None
        """The place in `disc_colours` of one that no tile has."""
        if confusing:
            self._confuse(rng, held_out)

    def _confuse(self, rng: Rng, held_out: bool) -> None:
        if chance(rng, 0.5):
            self.art = CardArt(rng, held_out, self.outline)
        if self.ornament == "label" and chance(rng, 0.7):
            largest = rng.uniform(0.55, 0.85)
            self.label_colours = [colour(rng, (0, 360), (0, 0.8), (0.4, 1)) for _ in range(4)]
            self.label_sizes = largest - 0.05, largest
        if chance(rng, 0.12):
            self.odd_hue = int(self.hues[0])
            white, orange = (
                colour(rng, (0, 360), (0, 0.15), (0.7, 1)),
                colour(rng, (20, 40), (0.6, 1), (0.7, 1)),
            )
            purple = colour(rng, (250, 330), (0.4, 1), (0.4, 1))
            self.disc_colours[self.odd_hue] = pick(rng, [white, orange, purple])

    def viewpoint(self, rng: Rng) -> tuple[float, float]:
        while True:
            bearing, elevation = rng.normal(0, 22), rng.normal(14, 16)
            if (
                elevation > -5
                and np.cos(np.radians(bearing)) * np.cos(np.radians(elevation)) > 0.66
            ):
                return bearing, elevation

    def random_board(self, rng: Rng) -> Board:
        filled = random_filling(rng, self.rows, self.columns)
        tiles = rng.integers(1, len(UNO_QUATRO.contents), filled.size)
        plain = tiles - (tiles - 1) % len(TILE_ACTIONS)
        return tuple(
            map(int, np.where(rng.random(filled.size) < 0.3, plain, tiles) * filled.ravel())
        )

    def _upright(self, x: float, y: float, z: float = 0.0, turn: float = 0.0) -> Array:
        """Places a mesh at a board point without the stretch of the row pitch."""
        return (
            self.board_to_table
            @ placement((x, y, z), scale=(1, 1 / self.row_pitch, 1))
            @ placement(turn=turn)
        )

    def piece(self, rng: Rng, cell: int, content: int) -> Piece:
        hue, number, action = map(int, np.unravel_index(content - 1, _TILES))
        lie = textures.flat_map(self.hole * 1.02)
        if self.faces == "discs":
            hue = int(self.hues[hue % 2])
            rgb = self.disc_colours[hue] * rng.uniform(0.92, 1)
            material = Material(rgb, self.gloss, self.shininess, *self.embossing, lie * 0.3)
            if self.ornament:
                face = self._ornamented(rng, rgb, self.label_colours[hue])
                material = replace(material, colour=np.ones(3), paint=face, paint_map=lie)
            traits = UNKNOWN if hue == self.odd_hue else hue, _NO_NUMBER, 0, 0
        else:
            back = self.faces == "backs"
            face = self.back if back else self.art.face(hue, number, action)
            material = Material(np.ones(3), self.gloss, self.shininess, paint=face, paint_map=lie)
            traits = (UNKNOWN, UNKNOWN, UNKNOWN, 1) if back else (hue, number, action, 0)
        x, y = cell_centres(self.rows, self.columns)[cell] + rng.normal(0, 0.012, 2)
        at = self._upright(x, y, turn=rng.normal(0, 0.05))
        points = np.column_stack(
            [meshes.circle(8).points * 0.2, np.full(8, -self.inset), np.ones(8)]
        )
        face_points = (points @ at.T)[:, :3]
        solid = Solid(self.mesh, at, material, FIRST_PIECE + cell)
        return Piece([solid], face_points, face_points, traits, (*self.art.colours[hue], 0))

    def _ornamented(self, rng: Rng, rgb: Array, label: Array) -> Texture:
        """A disc's face with a label stuck on it, or with a pattern cut through it."""
        paint = Paint(1, rgb, 64, cut=self.ornament == "pierced")
        if self.ornament == "label":
            paint.shape(self.outline, rng.normal(0, 0.05, 2), rng.uniform(*self.label_sizes), label)
        else:
            for _ in range(rng.integers(3, 8)):
                gap = rng.uniform(-0.6, 0.6, 2) + rng.normal(0, 0.17, (3, 2))
                paint.polygon(gap, pick(rng, [None, rgb * 0.4]))
        return paint.pixels

    def furniture(self, rng: Rng) -> list[Solid]:
        blue, black = colour(rng, (200, 245), (0.6, 1), (0.2, 0.85)), colour(rng, value=(0.05, 0.2))
        others = [household_colour(rng), colour(rng, (30, 60), (0.3, 0.9), (0.6, 1))]
        rgb = pick(
            rng, [blue, black, *others], [5, 1, 2, 1.5] if self.faces == "discs" else [1, 4, 4, 1]
        )
        half = np.array([self.columns, self.rows * self.row_pitch]) / 2 + rng.uniform(0.02, 0.45, 2)
        paint = Paint(half.max() + 0.1, rgb, 640, cut=True)
        paint.shape(meshes.square(0.001), (0, 0), paint.radius * 1.1, None)
        paint.shape(meshes.square(0.03), (0, 0), half, rgb)
        middle = np.array([self.columns - 1, self.rows - 1]) / 2
        rim, ribs, slots = rgb * rng.uniform(0.6, 1.4) + 0.02, chance(rng, 0.4), chance(rng, 0.12)
        for centre in (cell_centres(self.rows, self.columns) - middle) * [1, self.row_pitch]:
            if ribs:
                paint.shape(meshes.square(0.001, 8), centre + np.array([0.5, 0]), (0.01, 0.5), rim)
            paint.shape(self.outline, centre, self.hole + 0.03, rim)
            paint.shape(self.outline, centre, self.hole, None)
            if slots:
                paint.shape(meshes.square(0.001, 8), centre, (self.hole * 0.6, 0.55), None)
        solids = []
        finish = {
            "paint": paint.pixels,
            "paint_map": paint.map,
            "grain_strength": log_uniform(rng, 0.02, 0.15),
        }
        for z, shade in ((0, 1), (-self.depth * 0.5, 0.65), (-self.depth, 0.8)):
            material = textures.surface(rng, np.ones(3) * shade, 4, **finish)
            sheet = meshes.sheet(paint.radius)
            solids.append(
                Solid(
                    sheet,
                    self._upright(middle[0], middle[1], z),
                    material,
                    BOARD,
                    casts_shadow=False,
                )
            )
        if self.faces == "tiles" and chance(rng, 0.2):
            closed = textures.surface(rng, rgb * 0.7, 4)
            behind = self._upright(middle[0], middle[1], -self.depth - 0.02) @ placement(
                scale=(*half * 0.98, 1)
            )
            solids.append(Solid(meshes.sheet(1), behind, closed, BOARD))
        if self.confusing and chance(rng, 0.5):
            centres = (cell_centres(self.rows, self.columns) - middle) * [1, self.row_pitch]
            holes = [centre + self.outline.points * self.hole for centre in centres]
            plane = self._upright(middle[0], middle[1], -self.depth)
            solids.append(backings.card(rng, plane, half, rgb, holes))
        if self.confusing and chance(rng, 0.35):
            solids += backings.people(rng, self.table_top)
        return [*self._stand(rng, rgb, half), *solids, *self._spares(rng)]

    def _stand(self, rng: Rng, rgb: Array, half: Array) -> list[Solid]:
        material = textures.surface(rng, rgb if chance(rng, 0.7) else household_colour(rng), 3)
        block, height = (
            meshes.slab(meshes.square(), 1, 1),
            -self.table_top[2] + rng.uniform(-3, 0.6),
        )
        sizes = [(rng.uniform(0.05, 0.25), self.depth, height), (0.15, rng.uniform(0.8, 2), 0.25)]
        solids = [
            Solid(
                block,
                placement(self.table_top + np.array([side * (half[0] + 0.1), -0.1, 0]), scale=size),
                material,
            )
            for side in (-1, 1)
            for size in sizes
        ]
        if chance(rng, 0.35):  # a travel set's open case, which shows through the lower holes
            size = half[0] + 0.1, 0.05, self.legs + rng.uniform(0, 1.5)
            behind = self.table_top - np.array([0, rng.uniform(0.6, 2), 0])
            solids.append(Solid(block, placement(behind, scale=size), material))
        if chance(rng, 0.4):
            size = half[0] + 0.2, rng.uniform(0.4, 1.5), min(0.5, self.legs - 0.65)
            solids.append(Solid(block, placement(self.table_top, scale=size), material))
        return solids

    def _spares(self, rng: Rng) -> list[Solid]:
        """Loose pieces on the table, some of them seen through the empty holes."""
        mesh, solids = meshes.slab(self.outline, self.hole + 0.05, 0.15, 0.02), []
        for _ in range(pick(rng, [0, 6, 18])):
            at = self.table_top + rng.uniform(-1, 1, 3) * [4.5, 4, 0]
            if abs(at[1]) > 0.8:
                material = Material(pick(rng, self.art.colours), self.gloss)
                solids.append(Solid(mesh, placement(at, rng.uniform(0, 2)), material))
        return solids

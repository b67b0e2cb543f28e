"""The tray as it is sold: a board that leans back, with a loose channel for each column, down
which tiles slide until they touch. We know its build from reviews, and nothing of its looks."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain

import numpy as np

from foureyes.calibration.pose import cell_centres
from foureyes.engine.grid import Board
from foureyes.engine.uno_quatro.tiles import action_of, colour_of, number_of
from training.render import meshes, textures
from training.render.card_art import CardArt
from training.render.chance import (
    Rng,
    chance,
    colour,
    contrasting,
    direction,
    household_colour,
    log_uniform,
    pick,
)
from training.render.game_set import UNKNOWN, Piece
from training.render.meshes import Array, Ring, placement
from training.render.paint import Paint
from training.render.scene import BOARD, FIRST_PIECE, HAND, Material, Solid
from training.render.tile_art import TileArt
from training.render.tray import boxed_tile, random_filling

_BOX = meshes.square(0.001, 8)
_BLOCK = meshes.slab(_BOX, 1, 1)


def _plastic(rng: Rng) -> Array:
    black, white = colour(rng, value=(0.04, 0.2)), colour(rng, (0, 360), (0, 0.12), (0.75, 1))
    vivid = colour(rng, pick(rng, [(0, 360), (-10, 10), (200, 240)]), (0.55, 1), (0.3, 1))
    return pick(rng, [black, white, vivid, household_colour(rng)], [4, 2, 3, 1.5])


class SlottedTraySet:
    """With `held_out`, it has typefaces, marks, rails and handles that training never sees.

    `faces` is "tiles" or the "backs" of tiles. The channels of the columns `lifted` are away, as
    in the middle of a Swap.
    """

    game = "uno-quatro"
    piece_height = 0.2

    def __init__(
        self,
        rng: Rng,
        held_out: bool = False,
        faces: str = "tiles",
        shape: tuple[int, int] = (6, 7),
        lifted: Collection[int] = (),
    ) -> None:
        self.rows, self.columns = shape
        self.held_out, self.faces, self.lifted = held_out, faces, lifted
        self.tile_width = rng.uniform(0.76, 0.95)
        self.row_pitch = self.tile_width * pick(rng, [1, rng.uniform(0.95, 1.35)], [3, 1])
        self.thickness = rng.uniform(0.08, 0.25)
        self.lean = rng.uniform(3, 35)
        sin, cos = np.sin(np.radians(self.lean)), np.cos(np.radians(self.lean))
        self._to_table = np.array([[1, 0, 0, 0], [0, sin, cos, 0], [0, -cos, sin, 0], [0, 0, 0, 1]])
        """As `board_to_table`, without the stretch of the row pitch."""
        self.board_to_table = self._to_table @ np.diag([1, self.row_pitch, 1, 1])
        self.top = -self.row_pitch * (0.5 + pick(rng, [0.03, rng.uniform(0, 0.6)]))
        self.foot = self.row_pitch * (self.rows - 0.5)
        self.legs, self.reach = rng.uniform(0.3, 1.6), self.columns / 2 + 0.6
        drop = self.foot + self.legs
        self.table_top = np.array([(self.columns - 1) / 2, drop * sin / 2, -drop * cos - 0.1])
        self.hand_size = rng.uniform(1.8, 3.2)
        self.outline = meshes.square(
            pick(rng, [rng.uniform(0.04, 0.4), rng.uniform(0.4, 1)], [6, 1])
        )
        self.art = pick(rng, [CardArt, TileArt], [6, 1])(rng, held_out, self.outline)
        self.back = self.art.back(rng)
        self.gloss, self.shininess = log_uniform(rng, 0.1, 1.2), log_uniform(rng, 10, 300)
        bevel = rng.uniform(0.01, 0.08)
        edge = [Ring(1, -self.thickness, 0.5), Ring(1, -bevel / 2, rng.uniform(0.5, 1))]
        self.mesh = meshes.sweep(self.outline, [*edge, Ring(1 - bevel, 0), Ring(0, 0)])
        self.channels: list[list[Solid]] = []
        """Each column's, once `furniture` has made them."""

    def viewpoint(self, rng: Rng) -> tuple[float, float]:
        while True:
            bearing, elevation = rng.normal(0, 20), rng.normal(22, 16)
            if elevation > -2 and direction(bearing, elevation) @ self._to_table[:3, 2] > 0.7:
                return bearing, elevation

    def random_board(self, rng: Rng) -> Board:
        filled = random_filling(rng, self.rows, self.columns, empty=1.5)
        filled[:, list(self.lifted)] = False
        return tuple(boxed_tile(rng) * int(held) for held in filled.ravel())

    def piece(self, rng: Rng, cell: int, content: int) -> Piece:
        hue, number, action = colour_of(content), number_of(content), action_of(content)
        back = self.faces == "backs"
        face = self.back if back else self.art.face(hue, number, action)
        x, y = cell_centres(self.rows, self.columns)[cell] + rng.normal(0, [0.01, 0.004])
        size = self.tile_width / 2, self.row_pitch / 2, 1
        at = self._to_table @ placement((x, y * self.row_pitch, 0), rng.normal(0, 0.012), size)
        points = np.column_stack([meshes.circle(8).points * 0.45, np.zeros(8), np.ones(8)])
        seen = (points @ at.T)[:, :3]
        solid = Solid(self.mesh, at, self._printed(face), FIRST_PIECE + cell)
        traits = (UNKNOWN, UNKNOWN, UNKNOWN, 1) if back else (hue, number, action, 0)
        return Piece([solid], seen, seen, traits, (*self.art.colours[hue], 0))

    def _printed(self, face: Array) -> Material:
        lie = textures.flat_map(1.01)
        return Material(np.ones(3), self.gloss, self.shininess, paint=face, paint_map=lie)

    def furniture(self, rng: Rng) -> list[Solid]:
        rgb, clear = _plastic(rng), chance(rng, 0.25)
        plastic = textures.surface(rng, rgb, 4, grain_strength=log_uniform(rng, 0.01, 0.08))
        channels = replace(plastic, colour=pick(rng, [rgb, _plastic(rng)]))
        if clear:
            tint = pick(rng, [np.full(3, rng.uniform(0.6, 1)), _plastic(rng)], [3, 1])
            channels = Material(tint, 1.2, 200, opacity=rng.uniform(0.06, 0.3))
        open_backed = chance(rng, 0.35 if clear else 0.15)
        channel = self._channel(rng, channels)
        self.channels = [
            [replace(solid, placement=placement((x, 0, 0)) @ solid.placement) for solid in channel]
            for x in range(self.columns)
        ]
        standing = (solids for x, solids in enumerate(self.channels) if x not in self.lifted)
        return [
            *self._board(rng, plastic, open_backed),
            *chain(*zip(*standing, strict=True)),
            *self._spares(rng),
        ]

    def without(self, columns: Collection[int], furniture: list[Solid]) -> list[Solid]:
        away = {solid for column in columns for solid in self.channels[column]}
        return [solid for solid in furniture if solid not in away]

    def carried(self, rng: Rng, column: int, board: Board, by: Array) -> list[Solid]:
        """A column's channel and tiles, moved `by` cells across, down and out of the board."""
        solids, move = [*self.channels[column]], placement(self.board_to_table[:3, :3] @ by)
        for cell in range(column, len(board), self.columns):
            solids += self.piece(rng, cell, board[cell]).solids if board[cell] else []
        return [replace(solid, placement=move @ solid.placement, tag=HAND) for solid in solids]

    def fallen(self, rng: Rng, column: int, tile: int) -> Solid:
        """A tile that has been pushed out of the foot of a column, and lies in front of it."""
        _, half_way, level = self.table_top  # From the top of the board to its foot.
        spot = column + rng.normal(0, 0.3), 2 * half_way + rng.uniform(0.7, 1.6)
        size = self.tile_width / 2, self.row_pitch / 2, 1
        face = self.art.face(colour_of(tile), number_of(tile), action_of(tile))
        at = placement((*spot, level + self.thickness), rng.normal(0, 0.3), size)
        return Solid(self.mesh, at, self._printed(face))

    def _block(
        self,
        material: Material,
        x: tuple[float, float],
        y: tuple[float, float],
        z: tuple[float, float],
    ) -> Solid:
        """Between these bounds, in column widths: across, down the slope, and out of it."""
        low, high = np.sort([x, y, z]).T
        at = placement([*(low + high)[:2] / 2, low[2]], scale=(high - low) * [0.5, 0.5, 1])
        return Solid(_BLOCK, self._to_table @ at, material, BOARD, material.opacity == 1)

    def _channel(self, rng: Rng, plastic: Material) -> list[Solid]:
        """The first column's, from back to front."""
        inner, floor = self.tile_width / 2 + 0.008, -self.thickness
        outer = 0.5 - pick(rng, [0, rng.uniform(0.2, 0.6)], [1, 2]) * (0.5 - inner)
        length, rise = (self.top, self.foot), rng.uniform(-0.04, 0.1)
        shade = pick(rng, [1, rng.uniform(0.6, 1.5)])
        wall = replace(plastic, colour=np.clip(plastic.colour * shade + 0.03, 0, 1))
        if plastic.opacity < 1:  # seen edge on, clear plastic is far less clear
            wall = replace(wall, opacity=min(0.8, plastic.opacity + rng.uniform(0.15, 0.5)))
        elif chance(rng, 0.15):
            wall = replace(wall, colour=_plastic(rng))
        solids = [self._floor(rng, plastic, outer)]
        lip = pick(rng, [0, rng.uniform(0.02, 0.06)])
        for side in (-1, 1):
            solids.append(self._block(wall, (side * inner, side * outer), length, (floor, rise)))
            if self.held_out:
                rod = meshes.capsule(0.035, 0.035, self.foot - self.top)
                at = placement((side * (inner + 0.02), self.top, rise), axis=(0, 1, 0))
                solids.append(Solid(rod, self._to_table @ at, wall, BOARD, False))
            elif lip:
                over = side * (inner - lip), side * outer
                solids.append(self._block(wall, over, length, (0.01, 0.04)))
        stop = pick(rng, [outer, rng.uniform(0.1, 0.3)], [3, 1])
        below = self.foot, self.foot + rng.uniform(0.05, 0.3)
        solids.append(self._block(wall, (-stop, stop), below, (floor, rise + 0.03)))
        if chance(rng, 0.4):
            grip = pick(rng, [meshes.circle(), meshes.square(0.3)])
            grip = meshes.circle(6) if self.held_out else grip
            size = outer * rng.uniform(0.5, 1), rng.uniform(0.15, 0.5), 1
            at = self._to_table @ placement((0, self.top, floor - 0.05), scale=size)
            solids.insert(0, Solid(meshes.slab(grip, 1, 0.04), at, wall, BOARD, False))
        if plastic.opacity < 1 and chance(rng, 0.6):
            solids.append(self._block(plastic, (-outer, outer), length, (0.04, 0.06)))
        return solids

    def _floor(self, rng: Rng, plastic: Material, half_width: float) -> Solid:
        """What shows where there is no tile. More often than not, nothing marks the rows."""
        middle, half = (self.top + self.foot) / 2, (self.foot - self.top) / 2
        rgb = plastic.colour * pick(rng, [1, rng.uniform(0.6, 1)])
        paint = Paint(half + 0.05, rgb, 512, cut=True)
        line = pick(
            rng, [rgb * rng.uniform(0.5, 0.8), rgb + 0.12, contrasting(rng, rgb)], [2, 2, 1]
        )
        lengthwise = pick(rng, [None, "slot", "groove", "ribs"], [5, 1.5, 1, 1])
        if lengthwise == "ribs":
            for x in np.array([-1, 1]) * rng.uniform(0.1, 0.3):
                paint.shape(_BOX, (x, 0), (0.015, half), line)
        elif lengthwise:
            size = rng.uniform(0.04, 0.25), half - rng.uniform(0.1, 0.5)
            paint.shape(meshes.square(0.05), (0, 0), size, None if lengthwise == "slot" else line)
        marks = pick(rng, [None, "lines", "ticks", "panels", "spots"], [7, 2, 1, 1, 1])
        width, spot = rng.uniform(0.008, 0.03), rng.uniform(0.05, 0.3)
        for y in np.arange(self.rows) * self.row_pitch - middle:
            between = y - self.row_pitch / 2
            if marks and self.held_out:
                paint.shape(meshes.circle(3), (0, between), (0.25, 0.06), line)
            elif marks == "lines":
                paint.shape(_BOX, (0, between), (0.5, width), line)
            elif marks == "ticks":
                for x in (-0.4, 0.4):
                    paint.shape(_BOX, (x, between), (0.13, width), line)
            elif marks == "panels":
                size = self.tile_width * 0.42, self.row_pitch * 0.42
                paint.shape(self.outline, (0, y), size, line, width * 2)
            elif marks == "spots":
                paint.shape(meshes.circle(), (0, y), spot, line)
        stretch = np.diag([half_width, half, 1, 1])
        printed = replace(
            plastic, colour=np.ones(3), paint=paint.pixels, paint_map=paint.map @ stretch
        )
        at = self._to_table @ placement((0, middle, -self.thickness)) @ stretch
        return Solid(meshes.sheet(1), at, printed, BOARD, casts_shadow=False)

    def _board(self, rng: Rng, plastic: Material, open_backed: bool) -> list[Solid]:
        """What holds the channels: a back or two bars, a rim, a nameplate, and the stand."""
        side, behind = rng.uniform(0.02, 0.6), -self.thickness - 0.06
        across, back = (-0.5 - side, self.columns - 0.5 + side), (behind - 0.12, behind)
        head = self.top - pick(
            rng, [rng.uniform(-1.5, 0), rng.uniform(0, 0.3), rng.uniform(0.5, 1.2)]
        )
        ground, rim = self.foot + self.legs, (behind, rng.uniform(-0.1, 0.2))
        spans = [(head, head + 0.5), (self.foot - 0.4, self.foot + 0.3)]
        spans = spans if open_backed else [(head, self.foot + 0.3)]
        solids = [self._block(plastic, across, span, back) for span in spans]
        depth = rim if chance(rng, 0.6) else back
        for edge in ((across[0], -0.5), (self.columns - 0.5, across[1])):
            solids.append(self._block(plastic, edge, (head, ground), depth))
        plates = [(head, self.top - 0.05)] * (head < self.top - 0.45)
        plates += [(self.foot + 0.15, ground)] * chance(rng, 0.6)
        for span in plates:
            plate = self._block(plastic, across, span, pick(rng, [rim, (back[0], behind + 0.02)]))
            solids.append(self._lettered(rng, plate, self.columns / (span[1] - span[0])))
        floor = self.table_top + np.array([0, -rng.uniform(0.5, 2), 0])
        size = rng.uniform(1, self.reach), rng.uniform(1.5, 3), rng.uniform(0.05, 0.2)
        solids.append(Solid(_BLOCK, placement(floor, scale=size), plastic))
        return solids

    def _lettered(self, rng: Rng, plate: Solid, aspect: float) -> Solid:
        if chance(rng, 0.4):
            return plate
        paint = Paint(1, plate.material.colour, 256)
        if chance(rng, 0.5):
            paint.shape(meshes.circle(), (0, 0), (0.4, 0.12), pick(rng, self.art.colours))
        paint.word(rng, (rng.uniform(-0.6, -0.2), 0.05), 0.11, _plastic(rng))
        lie = paint.map @ np.diag([1, max(0.11, 1 / aspect), 1, 1])
        material = replace(plate.material, colour=np.ones(3), paint=paint.pixels, paint_map=lie)
        return replace(plate, material=material)

    def _spares(self, rng: Rng) -> list[Solid]:
        """Tiles on the table: pushed out in front, or lying beside the board."""
        solids, size = [], (self.tile_width / 2, self.row_pitch / 2, 1)
        for _ in range(pick(rng, [0, 2, 7])):
            tile = boxed_tile(rng)
            face = self.art.face(colour_of(tile), number_of(tile), action_of(tile))
            away = [rng.uniform(-5.5, 5.5), self.table_top[1] + rng.uniform(0.9, 3), self.thickness]
            at = placement(self.table_top + away, rng.uniform(0, 6.3), size)
            solids.append(Solid(self.mesh, at, self._printed(pick(rng, [face, self.back], [2, 1]))))
        return solids

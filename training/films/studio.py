"""The few true renders that a film is made of: a still for each position, and cut-out hands."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from foureyes.engine.grid import Board
from training.render import rasteriser
from training.render.meshes import placement
from training.render.scene import FIRST_PIECE, HAND, Camera, Lamp, Scene, Solid, Texture
from training.render.tabletop import Tabletop

_FAR = 255
_FIRST_THING = 128
"""Tags from here on are free: no board has that many cells."""
_THUMBNAIL = 0.25


@dataclass(frozen=True)
class Placing:
    """How the board has been turned (degrees) and pushed (cells) since the camera was set up."""

    turn: float = 0.0
    push: tuple[float, float] = (0.0, 0.0)


def seen_from(table: Tabletop, camera: Camera, placing: Placing) -> tuple[Tabletop, Camera]:
    """Scenes are in the board's coordinates, so it is the room and the camera that move."""
    move = placement(
        table.middle + np.array([*placing.push, 0]), np.radians(placing.turn)
    ) @ placement(-table.middle)
    spin, light = move[:3, :3], table.lighting

    def turned(lamp: Lamp) -> Lamp:
        return replace(lamp, towards=spin @ lamp.towards)

    moved = copy(table)
    moved.room = [replace(solid, placement=move @ solid.placement) for solid in table.room]
    moved.lighting = replace(
        light, lamps=(turned(light.lamps[0]), turned(light.lamps[1])), sky=turned(light.sky)
    )
    position = spin @ camera.position + move[:3, 3]
    return moved, replace(camera, position=position, axes=camera.axes @ spin.T)


def still(
    table: Tabletop,
    board: Board,
    camera: Camera,
    placing: Placing,
    extras: list[Solid] | None = None,
    oversample: float = 1.0,
) -> Texture:
    table, camera = seen_from(table, camera, placing)
    return table.shoot(board, camera, extras, oversample=oversample).image


def still_with_backdrop(
    table: Tabletop, board: Board, camera: Camera, placing: Placing, beside: list[Solid]
) -> tuple[Texture, Texture]:
    """A still with things `beside` the board, and a mask of where the wall or the floor shows."""
    table = copy(table)
    far = [solid if solid.casts_shadow else replace(solid, tag=_FAR) for solid in table.room]
    table.room = [*beside, *far]
    table, camera = seen_from(table, camera, placing)
    shot = table.shoot(board, camera, oversample=1)
    return shot.image, (shot.tags == _FAR).astype(np.uint8)


def out_of_the_way(table: Tabletop, camera: Camera, things: list[Solid]) -> list[Solid]:
    """Those of `things` that would hide no piece on any cell, by the renderer's own tags."""
    width, height = (round(side * _THUMBNAIL) for side in camera.size)
    camera = replace(
        camera,
        size=(width, height),
        focal=camera.focal * _THUMBNAIL,
        centre=camera.centre * _THUMBNAIL,
    )
    table, full = copy(table), (1,) * (table.set.rows * table.set.columns)

    def tags(shown: list[Solid]) -> Texture:
        table.room = [replace(each, tag=_FIRST_THING + at) for at, each in enumerate(shown)]
        return table.shoot(full, camera, oversample=1).tags

    pieces = tags([]) >= FIRST_PIECE
    # One thing may stand behind another, and show only once that has gone.
    while (hiding := np.unique(tags(things)[pieces])).max() >= _FIRST_THING:
        things = [each for at, each in enumerate(things) if _FIRST_THING + at not in hiding]
    return things


def cut_out(table: Tabletop, camera: Camera, solids: list[Solid]) -> Texture:
    """Solids alone, with a fourth channel that is 255 on them.

    The picture is twice the camera's size about the same middle, so that an arm can be slid
    across the frame and still reach its edge.
    """
    width, height = camera.size
    centre = camera.centre + np.array([width // 2, height // 2])
    wide = replace(camera, size=(2 * width, 2 * height), centre=centre)
    scene = Scene(solids, table.lighting, wide, table.middle, table.set.reach * 1.7)
    image, tags = rasteriser.draw(scene, 0)
    return np.dstack([image, (tags == HAND).astype(np.uint8) * 255])

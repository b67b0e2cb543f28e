"""What a scene is made of. Coordinates are the board's: see `foureyes.calibration.pose`."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from training.render.meshes import Array, Mesh

Texture = NDArray[np.uint8]

# What the rasteriser reports for each pixel. The piece on cell c is FIRST_PIECE + c.
SURROUNDINGS, BOARD, HAND, FIRST_PIECE = 0, 1, 2, 3


@dataclass(frozen=True, eq=False)
class Material:
    colour: Array
    """Red, green and blue from 0 to 1, as they would be on a screen."""
    gloss: float = 0.2
    shininess: float = 30.0
    grain: Texture | None = None
    """A grey, repeating texture that varies the brightness."""
    grain_strength: float = 0.0
    grain_map: Array = field(default_factory=lambda: np.eye(2, 4))
    """Shape (2, 4): from the mesh's own coordinates to the texture's."""
    paint: Texture | None = None
    """An RGBA picture that multiplies the colour. The surface is cut away where it is clear."""
    paint_map: Array = field(default_factory=lambda: np.eye(2, 4))
    opacity: float = 1.0
    """Below 1 it is laid over all that is opaque, in the scene's order, and leaves no tag."""


@dataclass(frozen=True, eq=False)
class Solid:
    mesh: Mesh
    placement: Array
    material: Material
    tag: int = SURROUNDINGS
    casts_shadow: bool = True


@dataclass(frozen=True, eq=False)
class Lamp:
    towards: Array
    """A unit vector from the scene to the lamp."""
    colour: Array
    softness: float
    """The blur of its shadows, in cells."""


@dataclass(frozen=True, eq=False)
class Lighting:
    lamps: tuple[Lamp, Lamp]
    sky: Lamp
    """Light from all round, strongest from `towards`."""
    windows: Array
    """Shape (2, 4): the direction and brightness of what only glossy surfaces show."""
    falloff: Array
    """Shape (2,): how the logarithm of the brightness changes across the board, for each cell."""


@dataclass(frozen=True, eq=False)
class Camera:
    position: Array
    axes: Array
    """Rows: the picture's right, its down, and the direction of view."""
    focal: float
    """In pixels."""
    size: tuple[int, int]
    centre: Array
    """The pixel that the lens points at. A cropped photo has it off the middle."""

    @property
    def projection(self) -> Array:
        """Shape (3, 4): board coordinates to picture pixels."""
        lens = np.array([[self.focal, 0, self.centre[0]], [0, self.focal, self.centre[1]]])
        lens = np.vstack([lens, [0, 0, 1]])
        return lens @ np.column_stack([self.axes, -self.axes @ self.position])

    def project(self, points: Array) -> Array:
        mapped = points @ self.projection[:, :3].T + self.projection[:, 3]
        return mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-3)


@dataclass(frozen=True, eq=False)
class Scene:
    solids: list[Solid]
    lighting: Lighting
    camera: Camera
    middle: Array
    reach: float
    """Shadows are drawn within this distance of `middle`."""

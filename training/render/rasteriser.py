"""Draws a scene with OpenGL, without a window or a graphics card."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import moderngl
import numpy as np

from training.render.meshes import Array
from training.render.scene import Camera, Lamp, Material, Scene, Texture

_SHADOW_SIZE = 320
# How a clear solid is blended: its colour over what is there, whose tag stays.
_OVER: Any = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE
_DEPTH_ONLY = """#version 330
uniform mat4 to_clip; in vec3 position; void main() { gl_Position = to_clip * vec4(position, 1); }
"""


def draw(scene: Scene, backdrop: int) -> tuple[Texture, Texture]:
    """The picture in blue-green-red order, and the tag of the solid at each of its pixels."""
    return _rasteriser().draw(scene, backdrop)


@cache
def _rasteriser() -> "_Rasteriser":
    return _Rasteriser()


def _columns(matrix: Array) -> bytes:
    return matrix.T.astype(np.float32).tobytes()


def _camera_to_clip(camera: Camera, distance: float) -> Array:
    (width, height), (x, y, depth) = camera.size, camera.projection
    near, far = distance / 20, distance * 20 + 200
    z = depth * (far + near) / (far - near) - np.array([0, 0, 0, 2 * far * near / (far - near)])
    return np.stack([(2 * x + depth) / width - depth, (2 * y + depth) / height - depth, z, depth])


def _lamp_to_clip(lamp: Lamp, middle: Array, reach: float) -> Array:
    right = np.cross(lamp.towards, [0.123, 0.987, 0.01])
    right /= np.linalg.norm(right)
    axes = np.stack([right, np.cross(lamp.towards, right), -lamp.towards / 3]) / reach
    return np.vstack([np.column_stack([axes, -axes @ middle]), [0, 0, 0, 1]])


class _Rasteriser:
    def __init__(self) -> None:
        headless: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        self._gl: Any = moderngl.create_context(standalone=True, **headless)
        self._gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._gl.blend_func = _OVER
        # Board coordinates are left-handed and rows are read back bottom first: the flips cancel.
        self._gl.front_face = "ccw"
        self._depth_program: Any = self._gl.program(_DEPTH_ONLY, "#version 330\nvoid main() {}")
        self._depth = self._gl.depth_texture((_SHADOW_SIZE,) * 2)
        self._depth_target = self._gl.framebuffer(depth_attachment=self._depth)
        self._programs: dict[tuple[str, ...], Any] = {}
        self._temporary: list[Any] = []

    def draw(self, scene: Scene, backdrop: int) -> tuple[Texture, Texture]:
        try:
            return self._draw(scene, backdrop)
        finally:
            while self._temporary:
                self._temporary.pop().release()

    def _keep(self, resource: Any) -> Any:
        self._temporary.append(resource)
        return resource

    def _draw(self, scene: Scene, backdrop: int) -> tuple[Texture, Texture]:
        gl, camera, light = self._gl, scene.camera, scene.lighting
        buffers = {
            mesh: (self._keep(gl.buffer(mesh.vertices)), self._keep(gl.buffer(mesh.triangles)))
            for mesh in {solid.mesh for solid in scene.solids}
        }
        lamps = [*light.lamps, light.sky]
        to_lamps = [_lamp_to_clip(lamp, scene.middle, scene.reach) for lamp in lamps]
        self._cast_shadows(scene, buffers, lamps, to_lamps)
        colour = self._keep(gl.renderbuffer(camera.size))
        target = self._keep(gl.framebuffer(colour, self._keep(gl.depth_renderbuffer(camera.size))))
        target.use()
        target.clear(*[backdrop / 255] * 3, 0)
        distance = float(np.linalg.norm(camera.position - scene.middle))
        shared = {
            "to_clip": _columns(_camera_to_clip(camera, distance)),
            "to_lamp": b"".join(map(_columns, to_lamps)),
            "eye": np.float32(camera.position),
            "lamp_towards": np.array([lamp.towards for lamp in lamps], np.float32),
            "lamp_colour": np.array([lamp.colour for lamp in lamps], np.float32),
            "windows": np.float32(light.windows),
            "falloff": np.array([*light.falloff, -light.falloff @ scene.middle[:2]], np.float32),
        }
        textures: dict[int, Any] = {}
        prepared = set()
        for solid in sorted(scene.solids, key=lambda solid: solid.material.opacity < 1):
            program = self._use(solid.material, textures)
            if id(program) not in prepared:
                prepared.add(id(program))
                for name, value in shared.items():
                    program[name].write(value)
            program["to_world"].write(_columns(solid.placement))
            program["turn_normal"].write(_columns(np.linalg.inv(solid.placement[:3, :3]).T))
            # The fourth channel holds the tag. A clear solid sends its opacity there instead, which
            # the blending uses and does not store.
            clear = solid.material.opacity < 1
            program["tag"] = solid.material.opacity if clear else solid.tag / 255
            (gl.enable if clear else gl.disable)(moderngl.BLEND)
            vertices, triangles = buffers[solid.mesh]
            layout = [(vertices, "3f 3f 1f", "position", "normal", "brightness")]
            self._keep(gl.vertex_array(program, layout, triangles)).render()
        pixels = np.frombuffer(target.read(components=4), np.uint8).reshape(*camera.size[::-1], 4)
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR), np.uint8), pixels[..., 3]

    def _cast_shadows(
        self, scene: Scene, buffers: dict[Any, Any], lamps: list[Lamp], to_lamps: list[Array]
    ) -> None:
        casters = []
        for solid in scene.solids:
            if solid.casts_shadow:
                vertices, triangles = buffers[solid.mesh]
                layout = [(vertices, "3f 16x", "position")]
                shape = self._keep(self._gl.vertex_array(self._depth_program, layout, triangles))
                casters.append((shape, solid.placement))
        self._depth_target.use()
        for unit, (lamp, to_lamp) in enumerate(zip(lamps, to_lamps, strict=True)):
            self._depth_target.clear()
            for shape, placement in casters:
                self._depth_program["to_clip"].write(_columns(to_lamp @ placement))
                shape.render()
            depth = np.frombuffer(self._depth.read(), np.float32).reshape(_SHADOW_SIZE, -1) * 2 - 1
            moments: Any = cv2.merge([depth, depth * depth])
            width = int(lamp.softness * _SHADOW_SIZE / scene.reach / 4) * 2 + 1
            moments = cv2.blur(cv2.blur(moments, (width, width)), (width, width))
            self._keep(self._gl.texture((_SHADOW_SIZE,) * 2, 2, moments, dtype="f4")).use(2 + unit)

    def _use(self, material: Material, textures: dict[int, Any]) -> Any:
        """Bind a material, and return the program that draws it."""
        features = []
        if material.grain is not None:
            features.append("GRAIN")
        if material.paint is not None:
            features += ["PAINT", "CUT"] if material.paint.shape[2] == 4 else ["PAINT"]
        program = self._program(tuple(features))
        for unit, name in enumerate(("grain", "paint")):
            picture = getattr(material, name)
            if picture is not None:
                if id(picture) not in textures:
                    textures[id(picture)] = self._upload(picture)
                textures[id(picture)].use(unit)
                program[name] = unit
                program[f"{name}_map"].write(np.float32(getattr(material, f"{name}_map")))
        if material.grain is not None:
            program["grain_strength"] = material.grain_strength
        program["colour"] = tuple(material.colour)
        program["gloss"], program["shininess"] = material.gloss, material.shininess
        return program

    def _upload(self, picture: Texture) -> Any:
        channels = picture.shape[2] if picture.ndim == 3 else 1
        data = np.ascontiguousarray(picture)
        return self._keep(self._gl.texture(picture.shape[1::-1], channels, data))

    def _program(self, features: tuple[str, ...]) -> Any:
        if features not in self._programs:
            header = "#version 330\n" + "".join(f"#define {name}\n" for name in features)
            folder = Path(__file__).parent
            program = self._programs[features] = self._gl.program(
                vertex_shader=(folder / "surface.vert").read_text(),
                fragment_shader=header + (folder / "surface.frag").read_text(),
            )
            for lamp in range(3):
                program[f"shadow{lamp}"] = 2 + lamp
        return self._programs[features]

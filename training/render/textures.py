"""Procedural grain, cloth and clutter. No photograph goes into a scene."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from training.render.chance import Rng, chance, household_colour, log_uniform, pick
from training.render.meshes import Array
from training.render.scene import Material, Texture

_SIZE = 256
_PICTURE_SIZE = 512
_BANK = 400


def ink(rgb: Array) -> tuple[float, ...]:
    return tuple(min(max(level * 255, 0), 255) for level in rgb.tolist())


def noise(rng: Rng, roughness: float, stretch: float = 1.0, size: int = _SIZE) -> Array:
    """Repeating noise of unit deviation, drawn out along its rows by `stretch`."""
    down, across = np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size) * stretch
    spectrum = np.fft.rfft2(rng.standard_normal((size, size)))
    field = np.fft.irfft2(spectrum / (np.hypot(down, across) + 2 / size) ** roughness)
    return (field - field.mean()) / field.std()


@cache
def _grain(kind: str, number: int) -> Texture:
    rng = np.random.default_rng([len(kind), number])
    rows = np.arange(_SIZE)[:, None] * 2 * np.pi / _SIZE
    if kind == "wood":
        field = noise(rng, rng.uniform(0.3, 1.2), log_uniform(rng, 4, 30))
        rings = np.sin(rows * rng.integers(4, 25) + noise(rng, 2.6, 3) * rng.uniform(0.5, 5))
        field = field + rings * rng.uniform(0, 1.3)
    elif kind == "layers":
        field = np.sin(rows * rng.integers(20, 60)) + 0.3 * noise(rng, 1)
    else:
        field = noise(rng, rng.uniform(0, 1.8))
    return np.clip(128 + 55 * field / field.std(), 0, 255).astype(np.uint8)


def grain(rng: Rng, kind: str) -> Texture:
    """A grey texture: "wood", the "layers" of a 3D print, or a "mottled" surface."""
    return _grain(kind, int(rng.integers(_BANK // 4)))


def flat_map(radius: float, turn: float = 0.0) -> Array:
    """Lay a texture over the square of that half-width round a mesh's origin."""
    cos, sin = np.cos(turn) / (2 * radius), np.sin(turn) / (2 * radius)
    return np.array([[cos, sin, 0, 0.5], [-sin, cos, 0, 0.5]])


def surface(rng: Rng, rgb: Array, scale: float, **details: Any) -> Material:
    """Any flat material: wood, stone or plastic. `scale` is the grain's size in cells."""
    usual: dict[str, Any] = {
        "gloss": log_uniform(rng, 0.05, 1.2),
        "shininess": log_uniform(rng, 5, 300),
        "grain": grain(rng, pick(rng, ["wood", "mottled"])),
        "grain_strength": log_uniform(rng, 0.02, 0.35),
        "grain_map": flat_map(scale * log_uniform(rng, 0.4, 2), rng.uniform(0, np.pi)),
    }
    return Material(rgb, **(usual | details))


def scribble(rng: Rng, picture: Any, at: Any, height: float, rgb: Array) -> None:
    """Write a random word. `height` is in pixels."""
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdeghmnopqrstu 0123456789!"
    word = "".join(pick(rng, letters) for _ in range(rng.integers(3, 14)))
    style = int(rng.integers(5)), height / 22, ink(rgb), int(rng.integers(1, 3)), cv2.LINE_AA
    cv2.putText(picture, word, (int(at[0]), int(at[1])), *style)


def picture(rng: Rng, kind: str) -> Texture:
    """An RGB texture: patterned "cloth", or the "clutter" of a room."""
    drawn = _picture(kind, int(rng.integers(_BANK)))
    if chance(rng, 0.5):
        return drawn
    return np.asarray(cv2.transform(drawn, rng.dirichlet([0.3] * 3, 3)), np.uint8)


@cache
def _picture(kind: str, number: int) -> Texture:
    rng = np.random.default_rng([len(kind), number])
    canvas = np.empty((_PICTURE_SIZE, _PICTURE_SIZE, 3), np.uint8)
    canvas[:] = ink(household_colour(rng))
    (_cloth if kind == "cloth" else _clutter)(rng, canvas)
    shading = cv2.resize(noise(rng, rng.uniform(0.8, 2), size=128), canvas.shape[:2])
    shaded = np.clip(canvas * (1 + shading[..., None] * rng.uniform(0, 0.18)), 0, 255)
    return np.asarray(cv2.GaussianBlur(shaded.astype(np.uint8), (0, 0), log_uniform(rng, 0.4, 2.5)))


def _cloth(rng: Rng, canvas: Texture) -> None:
    step = _PICTURE_SIZE // pick(rng, [8, 16, 16, 32, 32])
    pattern = pick(rng, ["dots", "rings", "stripes", "plaid", "keys", "planks", "print"])
    first, second = household_colour(rng), household_colour(rng)
    size = int(step * rng.uniform(0.1, 0.46))
    stagger = pick(rng, [0, step // 2, step // 3])
    for row, y in enumerate(range(0, _PICTURE_SIZE + 1, step)):
        if pattern in ("stripes", "plaid"):
            canvas[y : y + size] = canvas[y : y + size] * 0.4 + first * 153
            if pattern == "plaid":
                canvas[:, y : y + size] = canvas[:, y : y + size] * 0.4 + first * 153
        elif pattern == "planks":
            canvas[y : y + step - 1] = ink(first * rng.uniform(0.7, 1.1))
        for x in range(row * stagger % step, _PICTURE_SIZE + 1, step):
            if pattern in ("dots", "rings"):
                cv2.circle(canvas, (x, y), size, ink(first), -1 if pattern == "dots" else 2)
            elif pattern == "keys":
                cv2.rectangle(canvas, (x, y), (x + step - 4, y + step - 4), ink(first), -1)
                cv2.putText(
                    canvas,
                    chr(rng.integers(48, 91)),
                    (x + 3, y + step // 2),
                    0,
                    step / 70,
                    ink(second),
                )
            elif pattern == "print" and chance(rng, 0.25):
                scribble(rng, canvas, (x, y), step * 0.5, first)


def _clutter(rng: Rng, canvas: Texture) -> None:
    sizes = sorted((log_uniform(rng, 3, 170) for _ in range(rng.integers(8, 220))), reverse=True)
    for size in sizes:
        at, rgb = rng.uniform(0, _PICTURE_SIZE, 2), household_colour(rng)
        turn = pick(rng, [0, 0, rng.uniform(0, 180)])
        box = (tuple(at), (size * log_uniform(rng, 0.2, 3), size), turn)
        shape = pick(rng, ["box", "oval", "cable", "word", "blob"], [5, 2, 1, 1, 2])
        if shape == "box":
            cv2.fillPoly(canvas, [cv2.boxPoints(box).astype(np.int32)], ink(rgb), cv2.LINE_AA)
        elif shape == "oval":
            cv2.ellipse(canvas, box, ink(rgb), pick(rng, [-1, -1, 2]), cv2.LINE_AA)
        elif shape == "word":
            scribble(rng, canvas, at, min(size, 40), rgb)
        else:
            steps = np.cumsum(rng.normal(0, size / 20, (14, 2)), axis=0)
            path = (at + np.cumsum(steps, axis=0)).astype(np.int32)
            if shape == "cable":
                cv2.polylines(canvas, [path], False, ink(rgb), int(rng.integers(1, 5)), cv2.LINE_AA)
            else:
                cv2.fillPoly(canvas, [path], ink(rgb), cv2.LINE_AA)

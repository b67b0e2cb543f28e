"""What lenses, sensors, phones and web sites do to a clean render."""

from typing import Any

import cv2
import numpy as np

from foureyes.vision.reading.cells import LUMA
from training.render.chance import Rng, chance, household_colour, log_uniform
from training.render.scene import Texture
from training.render.textures import ink, scribble

_LEVELS = np.arange(256)[:, None] / 255
_NOISE = np.random.default_rng(0).standard_normal((1400, 1400, 3), np.float32)


def grade(rng: Rng, image: Texture) -> Texture:
    """Exposure, white balance, tone curve and saturation."""
    warmth = rng.normal(0.02, 0.07) * (2 if chance(rng, 0.15) else 1)
    gain = log_uniform(rng, 0.45, 1) if chance(rng, 0.15) else log_uniform(rng, 0.85, 1.25)
    tone = np.clip(_LEVELS * gain * np.exp([-warmth, rng.normal(0, 0.025), warmth]), 0, 1)
    tone = tone ** log_uniform(rng, 0.75, 1.35)
    tone += rng.uniform(-0.15, 0.6) * (tone * tone * (3 - 2 * tone) - tone)
    black = rng.uniform(-0.04, 0.12) * chance(rng, 0.4)
    table = np.clip((black + tone * (1 - black)) * 255, 0, 255).astype(np.uint8)
    saturation = rng.uniform(0.65, 1.35)
    mix = saturation * np.eye(3) + (1 - saturation) * LUMA[::-1]
    return np.asarray(cv2.transform(cv2.LUT(image, table[None]), mix))


def unevenly_lit(rng: Rng, image: Texture) -> Texture:
    """Now and then a person's soft shadow over a part of the picture, or a veil of glare."""
    if chance(rng, 0.6):
        return image
    y, x = np.mgrid[0:1:24j, 0:1:24j]
    (across, down), (width, height) = rng.uniform(0, 1, 2), rng.uniform(0.1, 0.6, 2)
    patch = np.clip((1 - np.hypot((x - across) / width, (y - down) / height)) * 2.5, 0, 1)
    patch = cv2.resize(patch.astype(np.float32), image.shape[1::-1])[..., None]
    shaded = chance(rng, 0.5)
    lit = image * (1 - patch * rng.uniform(0.15, 0.5) * shaded)
    return (lit + patch * rng.uniform(20, 110) * (not shaded)).clip(0, 255).astype(np.uint8)


def add_noise(rng: Rng, image: Texture, deviation: float) -> Texture:
    height, width = image.shape[:2]
    y, x = rng.integers(len(_NOISE) - np.array([height, width]))
    noise = _NOISE[y : y + height, x : x + width]
    return np.asarray(cv2.addWeighted(image, 1, noise, deviation, 0, dtype=cv2.CV_8U))


def compress(image: Texture, quality: int) -> Texture:
    _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def degrade(rng: Rng, picture: Texture) -> Texture:
    """A random mix of everything, on a picture of at most 1280 pixels a side."""
    image: Any = grade(rng, picture)
    if chance(rng, 0.25):
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.4, 1.4))
    elif chance(rng, 0.08):
        streak = cv2.line(np.zeros((5, 5)), (0, int(row := rng.integers(5))), (4, 4 - int(row)), 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    if chance(rng, 0.3):
        amount = rng.uniform(0.3, 1.5)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (3, 3)), -amount, 0)
    if chance(rng, 0.5):
        image = add_noise(rng, image, log_uniform(rng, 1, 9))
    if chance(rng, 0.06):
        for _ in range(rng.integers(1, 5)):
            a, b = rng.integers(0, image.shape[1::-1], (2, 2)).tolist()
            cv2.rectangle(image, a, b, ink(household_colour(rng)), 1)
            scribble(rng, image, a, rng.uniform(8, 22), household_colour(rng))
    return compress(image, int(rng.integers(30, 92))) if chance(rng, 0.55) else image

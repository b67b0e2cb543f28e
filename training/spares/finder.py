"""The network that marks the foot of each standing piece, and what it learns from."""

from pathlib import Path

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from foureyes.calibration.pose import BoardPose, cell_centres
from foureyes.vision.reading.networks import FINDER_STRIDE, SPARE_CELL_PIXELS
from training.losses import Batch
from training.networks import Backbone, Residual, convolution
from training.render import sensor
from training.render.chance import Rng, chance, pick
from training.samples import Example, load_scene

_SIDE = 128
_PEAK_WIDTH = 0.17  # in cells
# A piece of which less shows is neither asked for nor held against the network.
_GLIMPSED = 0.25


class SpareFinder(nn.Module):
    """Pixels (n, height, width, 3) to logits (n, 1, height / 4, width / 4)."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(2)
        self.wide = nn.Sequential(convolution(128, 64, 1), Residual(64, 64), convolution(64, 32, 1))
        self.skips = convolution(64, 32, 1)
        self.merges = convolution(32, 32)
        self.maps = nn.Conv2d(32, 1, 1)
        nn.init.constant_(self.maps.bias, -4)

    def forward(self, pixels: Tensor) -> Tensor:
        quarter, _ = self.backbone(pixels)
        wide = functional.interpolate(self.wide(self.backbone.layer2(quarter)), scale_factor=2.0)
        return self.maps(self.merges(wide + self.skips(quarter)))


def example(rng: Rng, path: Path) -> Example:
    image, labels = load_scene(rng, path)
    size = image.shape[1], image.shape[0]
    pose, played = BoardPose.from_corners(labels.corners, 4, 4, size), labels.board > 0
    feet = np.vstack([labels.spares[:, :2], pose.centres[played]])
    seen = np.append(
        labels.spares[:, 3:].sum(axis=1), (labels.face_seen + labels.body_seen)[played]
    )
    middle = pose.project(rng.uniform(-4, 7, 2))
    if len(labels.spares) and chance(rng, 0.8):
        middle = pick(rng, list(labels.spares[:, :2])) + rng.normal(0, pose.cell_pixels * 0.8, 2)
    scale = (
        SPARE_CELL_PIXELS / pose.cell_pixels * np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.03, 2))
    )
    span = np.minimum(np.rint(_SIDE / scale), size).astype(int)
    low = np.clip(middle - span / 2, 0, size - span).astype(int)
    part = image[low[1] : low[1] + span[1], low[0] : low[0] + span[0]]
    part = np.asarray(cv2.resize(part, (_SIDE,) * 2, interpolation=cv2.INTER_AREA))
    feet = (feet - low + 0.5) * _SIDE / span
    if chance(rng, 0.15):  # a camera on its side, or upside down
        for _ in range(rng.integers(1, 4)):
            part, feet = np.rot90(part).copy(), np.column_stack([feet[:, 1], _SIDE - feet[:, 0]])
    side = _SIDE // FINDER_STRIDE
    pixels = (cell_centres(side, side).reshape(side, side, 1, 2) + 0.5) * FINDER_STRIDE
    away = np.linalg.norm(pixels - feet, axis=3) / SPARE_CELL_PIXELS / _PEAK_WIDTH
    peaks, clear = np.exp(-(away**2) / 2), seen / 2 > _GLIMPSED
    heat, excused = (peaks[..., some].max(axis=2, initial=0) for some in (clear, ~clear))
    return {
        "pixels": pick(rng, [sensor.degrade, sensor.grade])(rng, sensor.unevenly_lit(rng, part)),
        "heat": heat[None].astype(np.float32),
        "counts": ((excused < 0.1) | (heat > excused))[None].astype(np.float32),
    }


def losses(model: nn.Module, batch: Batch) -> Batch:
    logits, heat = model(batch["pixels"]).float(), batch["heat"]
    errors = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    errors = errors - functional.binary_cross_entropy(heat, heat, reduction="none")
    return {"feet": (errors * batch["counts"]).mean() * 30}

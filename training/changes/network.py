"""The change reader's network, and what it is trained to lower."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from foureyes.vision.reading.networks import CHANGE_CROP, Change
from training.losses import Batch
from training.networks import convolution

# In grey levels. Added before the logarithm, so that the noise in black is no texture.
_BLACK = 12.0
# The share of each answer that is spread evenly. Real pictures are stranger than any render.
_SMOOTHING = 0.002


class ChangeReader(nn.Module):
    """Takes both crops and their difference, on a log scale: there, light is only an offset."""

    INPUTS = "before", "after"

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(9, 32, 3, 2)
        widths = [(32, 64, 2), (64, 64, 1), (64, 64, 2)]
        self.layers = nn.Sequential(*(convolution(a, b, 3, stride) for a, b, stride in widths))
        features = 64 * (CHANGE_CROP.width // 8) * (CHANGE_CROP.height // 8)
        self.hidden = nn.Sequential(nn.Flatten(), nn.Linear(features, 96), nn.ReLU())
        self.judged = nn.Linear(96, len(Change))

    def forward(self, before: Tensor, after: Tensor) -> Tensor:
        """Each has shape (boards, cells, height, width, 3). Gives logits for each `Change`."""
        logs = [(crops.flatten(0, 1).float() + _BLACK).log() for crops in (before, after)]
        first, second = (
            (log - log.mean((1, 2), keepdim=True) / 2 - 2.3).permute(0, 3, 1, 2) for log in logs
        )
        stack = torch.cat([first, second, 2 * (second - first)], 1)
        stack = stack.contiguous(memory_format=torch.channels_last)
        logits = self.judged(self.hidden(self.layers(self.stem(stack))))
        return logits.reshape(before.shape[0], -1, len(Change))


def losses(model: nn.Module, batch: Batch) -> Batch:
    logits = model(batch["before"], batch["after"]).float().flatten(0, 1)
    truth = batch["change"].flatten(0, 1)
    return {"change": functional.cross_entropy(logits, truth, label_smoothing=_SMOOTHING)}

"""The network that judges pieces against each other, from what the cell reader made of each.

The reader's own attention ranks a set's colours well, and is unsure where to part them. Here each
pair of pieces is looked at by its differences, beside the spread of the whole set. It never sees a
picture, so it can be trained for many more steps than the reader.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from foureyes.vision.reading.comparison import INPUTS
from training.losses import Batch
from training.render.game_set import UNKNOWN

_WIDTH, _HEADS, _ROUNDS = 64, 4, 3
_PATCHES, _OWN_KEYS = 3, 6
_KEYS = 3 * _PATCHES + 4 + 2 + _OWN_KEYS
LEAST_THERE = 0.02
"""What is less likely than this to be a piece has no say."""
# From blue, green and red to lightness and two hues, which differ less.
_OPPONENT = torch.tensor([[0.114, -1.5, -1.5], [0.587, 0, 3], [0.299, 1.5, -1.5]])


class _Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own_keys = nn.Linear(_WIDTH, _OWN_KEYS)
        self.norm = nn.LayerNorm(_WIDTH)
        self.placed = nn.Linear(2 * _KEYS, _WIDTH)
        self.say = nn.Linear(_WIDTH, 2 * _WIDTH)
        self.differ = nn.Linear(2 * _KEYS + 1, _WIDTH)
        self.weigh = nn.Linear(_WIDTH, _WIDTH + _HEADS)
        self.hear = nn.Linear(_WIDTH, _WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, 2 * _WIDTH),
            nn.ReLU(),
            nn.Linear(2 * _WIDTH, _WIDTH),
        )

    def forward(self, pieces: Tensor, keys: Tensor, apart: Tensor, there: Tensor) -> Tensor:
        own = self.norm(pieces)
        keys = torch.cat([keys, self.own_keys(own)], -1)
        shares = (there / (there.sum(1, keepdim=True) + 1e-6))[..., None]
        centred = keys - (keys * shares).sum(1, keepdim=True)
        spread = ((centred * centred * shares).sum(1, keepdim=True) + 0.002).sqrt()
        scaled = (centred / spread).clamp(-5, 5)
        pieces = pieces + self.placed(torch.cat([scaled, spread.log().expand_as(keys) / 2], -1))
        gaps = scaled[:, :, None] - scaled[:, None]
        asks, tells = self.say(self.norm(pieces)).chunk(2, -1)
        pairs = self.differ(torch.cat([gaps.tanh(), gaps.abs(), apart], -1))
        pairs = self.weigh((pairs + asks[:, :, None] + tells[:, None]).relu())
        attention = (pairs[..., :_HEADS] + (there + 1e-9).log()[:, None, :, None]).softmax(2)
        said = pairs[..., _HEADS:].unflatten(-1, (_HEADS, -1)) * attention[..., None]
        pieces = pieces + self.hear(said.sum(2).flatten(2))
        return pieces + self.think(pieces)


class Comparer(nn.Module):
    """`comparison.INPUTS`, each of shape (boards, pieces, ...), to log-odds (boards, pieces, 5)."""

    def __init__(self) -> None:
        super().__init__()
        self.seen = nn.Sequential(nn.LayerNorm(192), nn.Dropout(0.15), nn.Linear(192, _WIDTH))
        self.said = nn.Sequential(nn.Linear(19, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH))
        self.where = nn.Linear(_WIDTH, _PATCHES * 56)
        self.coloured = nn.Linear(3 * _PATCHES, _WIDTH)
        self.rounds = nn.ModuleList(_Round() for _ in range(_ROUNDS))
        self.judged = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 5 + 4))
        nn.init.zeros_(self.judged[1].weight)
        # To begin with, the patches lie on the axis: at the foot, half way up, and near the top.
        row, column = torch.meshgrid(torch.arange(14.0), torch.arange(4.0), indexing="ij")
        start = [-((row - at) ** 2) / 4 - (3 - column) ** 2 / 2 for at in (10, 8, 6)]
        self.usual = nn.Parameter(torch.stack(start).flatten(1))

    def forward(
        self, features: Tensor, opinion: Tensor, swatches: Tensor, to_camera: Tensor, there: Tensor
    ) -> Tensor:
        odds, rest, traits = (opinion[..., :8] / 6).tanh(), opinion[..., 8:], opinion[..., 4:8]
        far = (to_camera * to_camera).sum(-1, keepdim=True).sqrt()
        up = to_camera[..., 2:] / far
        level = (1.001 - up * up).sqrt()
        there = there * (there > LEAST_THERE)
        count = (there.sum(1, keepdim=True) / 4).tanh()[..., None].expand_as(up)
        view = [up, level, level.log() / 2, (far / 12).log(), count]
        pieces = self.seen(features) + self.said(torch.cat([odds * 2, rest, *view], -1))
        patches = (self.where(pieces).unflatten(-1, (_PATCHES, -1)) + self.usual).softmax(-1)
        colours = (patches @ (swatches + 0.04).log() @ _OPPONENT).flatten(2)
        pieces = pieces + self.coloured(colours)
        keys = torch.cat([colours, rest[..., :4], odds[..., 4:6]], -1)
        steps = to_camera[:, :, None, :2] - to_camera[:, None, :, :2]
        apart = ((steps * steps).sum(-1, keepdim=True) + 0.5).log() / 2
        for each in self.rounds:
            pieces = each(pieces, keys, apart, there)
        real, own, trust = (self.judged(pieces) * 3).split([1, 4, 4], -1)
        return torch.cat([real, own + traits.clamp(-12, 12) * (trust + 1).sigmoid() * 1.4], -1)


def losses(model: nn.Module, batch: Batch) -> Batch:
    truth = batch["truth"]
    odds = model(*(batch[name] for name in INPUTS))
    errors = functional.binary_cross_entropy_with_logits(odds, truth.clamp(0), reduction="none")
    known = truth != UNKNOWN
    means = (errors * known).sum((0, 1)) / known.sum((0, 1)).clamp(min=16)
    return dict(zip(("real", "dark", "tall", "round", "hollow"), means, strict=True))

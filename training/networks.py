"""The finder and the cell readers, both built on the first stages of a pretrained ResNet-18."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_NUMBERS
from foureyes.vision.reading.networks import CellNetwork, Pattern

_PRETRAINED = "timm/resnet18.a1_in1k"
_WIDTH = 192
# The weights with which two readers' opinions of a tile are pooled.
# They add to little more than 1, because the two share many of their mistakes.
_FACE_SAY, _TRAY_SAY = 0.8, 0.35


def convolution(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    kernels = nn.Conv2d(before, after, size, stride, size // 2, bias=False)
    return nn.Sequential(kernels, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def _quick_pool(x: Tensor) -> Tensor:
    """The 3x3 max pool of stride 2, without the indices that cost a tenth of a training step."""
    rows = torch.maximum(x[:, :, ::2], x[:, :, 1::2])
    rows[:, :, 1:].clamp_(min=x[:, :, 1:-1:2])
    pooled = torch.maximum(rows[..., ::2], rows[..., 1::2])
    pooled[..., 1:].clamp_(min=rows[..., 1:-1:2])
    return pooled


class Residual(nn.Module):
    """Its parts bear the names that the pretrained weights use."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = 1 if before == after else 2
        self.conv1, self.bn1, _ = convolution(before, after, 3, stride)
        self.conv2, self.bn2, _ = convolution(after, after)
        self.downsample = nn.Identity() if stride == 1 else convolution(before, after, 1, 2)[:2]

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return inner.add_(self.downsample(x)).relu_()


class Backbone(nn.Module):
    """The stem and first stage stay frozen: they have seen real photos, and we have none."""

    def __init__(self, stages: int) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = convolution(3, 64, 7, 2)
        for stage, (before, after) in enumerate([(64, 64), (64, 128), (128, 256)][:stages], 1):
            blocks = nn.Sequential(Residual(before, after), Residual(after, after))
            self.add_module(f"layer{stage}", blocks)
        weights = load_file(hf_hub_download(_PRETRAINED, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].flip(1)  # our pictures are blue first
        self.load_state_dict({name: weights[name] for name in self.state_dict()})
        for owner in (self, *self.layer1):
            for number in "12" if owner is not self else "1":
                pair = getattr(owner, f"conv{number}").eval(), getattr(owner, f"bn{number}").eval()
                setattr(
                    owner, f"conv{number}", nn.utils.fuse_conv_bn_eval(*pair).requires_grad_(False)
                )
                setattr(owner, f"bn{number}", nn.Identity())

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Features at a quarter of the size, and each picture's brightness and contrast.

        A log scale, standardised, shows a hole in a dark piece as plainly as in a light one.
        """
        levels = (pixels.permute(0, 3, 1, 2).float() / 255 + 0.12).log()
        mean = levels.mean((1, 2, 3), keepdim=True)
        levels = levels - mean
        spread = (levels * levels).mean((1, 2, 3), keepdim=True).sqrt() + 0.1
        stem = self.conv1(levels * (1.2 / spread))
        stem = (
            _quick_pool(stem) if self.training else functional.max_pool2d(stem, 3, 2, 1)
        ).relu_()
        return self.layer1(stem), torch.cat([mean + 0.8, spread * 2 - 1], 1).flatten(1)


class Finder(nn.Module):
    """Pixels (n, height, width, 3) to logits (n, maps, height / 4, width / 4)."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(3)
        self.wide = nn.Sequential(
            convolution(256, 128, 3, 2), Residual(128, 128), Residual(128, 128)
        )
        self.skips = nn.ModuleList(
            convolution(*pair, 1) for pair in [(256, 128), (128, 96), (64, 32)]
        )
        self.merges = nn.ModuleList(
            [
                nn.Sequential(Residual(128, 128), convolution(128, 96, 1)),
                nn.Sequential(convolution(96, 64), convolution(64, 32, 1)),
                convolution(32, 32),
            ]
        )
        self.maps = nn.Conv2d(32, 2 * len(Pattern), 1)
        nn.init.constant_(self.maps.bias, -4)

    def forward(self, pixels: Tensor) -> Tensor:
        quarter, _ = self.backbone(pixels)
        eighth = self.backbone.layer2(quarter)
        sixteenth = self.backbone.layer3(eighth)
        x = self.wide(sixteenth)
        for skip, merge, finer in zip(
            self.skips, self.merges, (sixteenth, eighth, quarter), strict=True
        ):
            x = merge(functional.interpolate(x, scale_factor=2.0) + skip(finer))
        return self.maps(x)


class _Comparison(nn.Module):
    """Attention among the cells of one board: tall and dark mean taller and darker."""

    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.answer = nn.Linear(_WIDTH, _WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, 2 * _WIDTH),
            nn.ReLU(),
            nn.Linear(2 * _WIDTH, _WIDTH),
        )

    def forward(self, cells: Tensor) -> Tensor:
        asked = self.ask(cells).reshape(cells.shape[0], -1, 3, 6, _WIDTH // 6)
        query, key, value = asked.permute(2, 0, 3, 1, 4).unbind()
        weights = (query @ key.transpose(2, 3) * (_WIDTH // 6) ** -0.5).softmax(-1)
        cells = cells + self.answer((weights @ value).transpose(1, 2).flatten(2))
        return cells + self.think(cells)


class _LineOfSight(nn.Module):
    """Each cell hears from those before and behind it, as the camera sees them.

    In one crop, the top of a tall piece looks like a short piece on the cell behind.
    """

    def __init__(self) -> None:
        super().__init__()
        self.say = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * 96))
        self.where = nn.Linear(5, 96)
        self.weigh = nn.Sequential(nn.ReLU(), nn.Linear(96, 96), nn.ReLU())
        self.hear = nn.Linear(96, _WIDTH)
        self.loudness = nn.Parameter(torch.full((_WIDTH,), 0.02))

    def forward(self, cells: Tensor, to_camera: Tensor) -> Tensor:
        x, y, up = to_camera[:, :, None].unbind(-1)
        level = (x * x + y * y + 0.01).sqrt()
        step_x, step_y = x - x.transpose(1, 2), y - y.transpose(1, 2)
        along, across = (step_x * x + step_y * y) / level, (step_x * y - step_y * x).abs() / level
        # How high the line of sight to this cell passes over the other one.
        clearance = (along * up / level).clamp(-3, 3)
        place = torch.stack([along, along.abs(), across * 3, clearance, clearance.abs()], -1)
        in_line = (-(across * across) * 3).exp() * (along.abs() > 0.5) * (along.abs() < 3.2)
        own, other = self.say(cells).chunk(2, -1)
        said = self.weigh(own[:, :, None] + other[:, None] + self.where(place))
        return cells + self.hear((said * in_line[..., None]).sum(2)) * self.loudness


class FaceReader(nn.Module):
    """Crops of tiles (n, side, side, 3) to the logits of their number, action and way up.

    The ResNet's frozen stem drops to a quarter of the size at once, and loses the strokes that
    tell a 3 from an 8. Print needs no features from real photos, so this starts from nothing.
    """

    SIDE = 56
    CLASSES = len(TILE_NUMBERS), len(TILE_ACTIONS), 2

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            convolution(3, 24, 5, 2),
            convolution(24, 32),
            convolution(32, 64, 3, 2),
            convolution(64, 64),
            convolution(64, 96, 3, 2),
            convolution(96, 96),
            convolution(96, 128),
        )
        self.name = nn.Linear(128, sum(self.CLASSES))

    def forward(self, pixels: Tensor) -> Tensor:
        levels = pixels.permute(0, 3, 1, 2).float() / 255
        levels = levels - levels.mean((2, 3), keepdim=True)
        spread = (levels * levels).mean((1, 2, 3), keepdim=True).sqrt() + 0.02
        return self.name(self.layers(levels / spread).amax((2, 3)))

    def amend(self, traits: Tensor, pixels: Tensor) -> Tensor:
        """The tray reader's trait logits for these crops, with this opinion pooled in."""
        margin = (pixels.shape[2] - self.SIDE) // 2
        ours = self(pixels.flatten(0, 1)[:, margin:-margin, margin:-margin])
        ours = ours.reshape(traits.shape[0], -1, sum(self.CLASSES))
        digit, action, turned = ours.split(self.CLASSES, -1)
        colour, number, unnumbered, symbol, behind, way_up = traits.split([4, 10, 1, 4, 2, 2], -1)
        digit = (digit * _FACE_SAY + number * _TRAY_SAY).log_softmax(-1)
        action = action * _FACE_SAY + symbol * _TRAY_SAY
        # Whether there is a number at all stays for the tray reader to say.
        digit = digit + (number.logsumexp(-1, keepdim=True) - unnumbered)
        turned = turned * _FACE_SAY + way_up * _TRAY_SAY
        return torch.cat([colour, digit, torch.zeros_like(unnumbered), action, behind, turned], -1)


class CellReader(nn.Module):
    """`INPUTS` to `OUTPUTS`. The crops have shape (boards, cells, height, width, 3)."""

    INPUTS = ("pixels", "towards_camera", "to_camera")
    OUTPUTS = ("state", "offset", "measures", "traits", "features")

    def __init__(self, network: CellNetwork) -> None:
        super().__init__()
        crop = network.crop
        deep = crop.width >= 64
        self.backbone = Backbone(3 if deep else 2)
        stride = 16 if deep else 8
        self.place = nn.Parameter(torch.zeros(1, 64, crop.height // 4, crop.width // 4))
        self.hint = nn.Sequential(nn.Linear(5, 32), nn.ReLU(), nn.Linear(32, 64 + _WIDTH))
        self.narrow = convolution(256 if deep else 128, 96 if deep else 48, 1)
        area = (crop.width // stride) * (crop.height // stride)
        self.gather = nn.Linear(area * (96 if deep else 48), _WIDTH)
        self.sight = _LineOfSight()
        self.compare = nn.Sequential(_Comparison(), _Comparison(), nn.LayerNorm(_WIDTH))
        self.own = nn.Linear(_WIDTH, 2 + 4)
        self.judged = nn.Linear(_WIDTH, 4 + sum(network.traits))
        self.faces: FaceReader | None = None
        """Export gives the tray's reader one."""

    def forward(
        self, pixels: Tensor, towards_camera: Tensor, to_camera: Tensor
    ) -> tuple[Tensor, ...]:
        x, exposure = self.backbone(pixels.flatten(0, 1))
        hint = self.hint(torch.cat([towards_camera.flatten(0, 1) * 2, exposure], 1))
        x = self.backbone.layer2(x + (hint[:, :64, None, None] * 0.2 + self.place.to(x.dtype)))
        x = getattr(self.backbone, "layer3", nn.Identity())(x)
        features = self.gather(self.narrow(x).flatten(1)) + hint[:, 64:]
        features = features.reshape(pixels.shape[0], -1, _WIDTH).float()
        with torch.autocast("cpu", enabled=False):
            own = self.own(features) * 0.1
        judged = self.judged(self.compare(self.sight(features, to_camera)))
        traits = (
            judged[..., 4:] if self.faces is None else self.faces.amend(judged[..., 4:], pixels)
        )
        return judged[..., :4], own[..., :2], own[..., 2:], traits, features

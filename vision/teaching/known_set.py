"""What teaching has learnt about a set, and how it corrects the stock reader's opinion."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from foureyes.calibration.pose import BoardPose, Points
from foureyes.calibration.profile import Fit
from foureyes.models.loader import weights
from foureyes.vision.reading.cells import Cells
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.sources.frames import Image
from foureyes.vision.teaching.appearance import describe
from foureyes.vision.teaching.heads import Head
from foureyes.vision.teaching.traits import join, question_names, split

# Raise this whenever the meaning of a stored fit changes: profiles are then fitted again.
_METHOD = 2


@dataclass(frozen=True, eq=False)
class KnownSet:
    kind: BoardKind
    heads: Mapping[str, Head]
    """By question. One with no head is left to the stock reader."""

    def to_fit(self) -> Fit:
        arrays: dict[str, Points] = {}
        for name, head in self.heads.items():
            arrays |= {name: head.weights, f"{name} trust": np.array(head.stock_trust)}
        return Fit(_seal(self.kind, arrays), arrays)

    @classmethod
    def from_fit(cls, kind: BoardKind, fit: Fit | None) -> "KnownSet | None":
        """None unless the fit belongs to today's reader, and is whole."""
        if fit is None or fit.seal != _seal(kind, fit.arrays):
            return None
        names = [name for name in question_names(kind) if name in fit.arrays]
        return cls(kind, {n: Head(float(fit.arrays[f"{n} trust"]), fit.arrays[n]) for n in names})

    def correct(
        self,
        image: Image,
        pose: BoardPose,
        cells: Cells,
        pieces: Points,
        anchors: Points | None = None,
    ) -> tuple[Points, Points]:
        """The chance that each cell is occupied, and of each piece if it is."""
        blocks = describe(image, pose, cells, self.kind.network, anchors)
        stocks = split(self.kind, cells.occupied, pieces)
        return join(
            [
                self.heads[name].chances(stock, blocks) if name in self.heads else stock
                for name, stock in zip(question_names(self.kind), stocks, strict=True)
            ]
        )


def _seal(kind: BoardKind, arrays: Mapping[str, Points]) -> str:
    shapes = sorted((name, array.shape) for name, array in arrays.items())
    model = _model_digest(kind.network.name)
    return hashlib.sha256(f"{_METHOD} {model} {shapes}".encode()).hexdigest()


@cache
def _model_digest(network: str) -> str:
    return hashlib.sha256(weights(network)).hexdigest()

"""What each network learns from, and for how long."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from foureyes.games.registry import GAMES
from foureyes.vision.reading.networks import CHANGES, COMPARER, DISH_FINDER, FINDER, SPARE_FINDER
from training import faces, losses, samples, scenes
from training.changes import network as change_reader
from training.changes import pairs, series
from training.losses import Batch
from training.networks import CellReader, FaceReader, Finder
from training.render.chance import Rng, pick
from training.samples import Example
from training.scenes import NO_BOARD, TRACED, WITH_SPARES
from training.spares import comparer, readings
from training.spares import finder as spares

FACES, WITH_FACES = "tile-faces", "uno-quatro"
"""The first of these networks has no file of its own: export joins it to the second."""


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    example: Callable[..., Example]
    """Takes a generator, and the path of a scene if there is a `mix`."""
    losses: Callable[[nn.Module, Batch], Batch]
    steps: int
    examples: int
    """In each step."""
    mix: dict[str, float] = field(default_factory=dict)
    """How often each kind of scene is drawn."""
    rate: float = 0.0055
    further_steps: int = 0
    """When finished weights are refined."""
    kept: float = 0.0
    """The share of those weights that is then averaged back in, so that less is forgotten."""

    def scenes(self, folder: Path, testing: bool = False) -> dict[str, list[Path]]:
        return {kind: scenes.listing(folder / "scenes", kind, testing) for kind in self.mix}

    def draw(self, rng: Rng, paths: dict[str, list[Path]]) -> Batch:
        kinds = [kind for kind in self.mix if paths[kind]]
        examples = [
            self.example(rng, pick(rng, paths[pick(rng, kinds, [self.mix[k] for k in kinds])]))
            if self.mix
            else self.example(rng)
            for _ in range(self.examples)
        ]
        return {key: torch.from_numpy(np.stack([e[key] for e in examples])) for key in examples[0]}


def _reader(
    game: str, steps: tuple[int, int], pictures: int, crops: int, others: dict[str, float]
) -> Recipe:
    network = GAMES.kind(game).network
    return Recipe(
        partial(CellReader, network),
        partial(samples.cell_example, game=game, count=crops),
        partial(losses.of_reader, classes=network.traits),
        steps[0],
        pictures,
        {game: 40, NO_BOARD: 1, **others},
        further_steps=steps[1],
    )


def _finder(mix: dict[str, float]) -> Recipe:
    return Recipe(
        Finder, samples.finder_example, losses.of_finder, 3600, 14, mix, further_steps=750
    )


RECIPES = {
    DISH_FINDER: _finder({"quarto": 12, "uno-quatro": 3, "quadroplace": 3, NO_BOARD: 1.3}),
    FINDER: _finder({"quarto": 6, "uno-quatro": 7, "quadroplace": 2.5, NO_BOARD: 1.2}),
    "quarto": replace(
        _reader(
            "quarto", (10000, 650), 12, 11, {TRACED: 12, "quadroplace": 0.3, "uno-quatro": 0.3}
        ),
        kept=0.5,
    ),
    SPARE_FINDER: Recipe(
        spares.SpareFinder,
        spares.example,
        spares.losses,
        1500,
        16,
        {WITH_SPARES: 1},
        rate=0.008,
        further_steps=500,
    ),
    COMPARER: Recipe(
        comparer.Comparer,
        readings.example,
        comparer.losses,
        2500,
        48,
        {WITH_SPARES: 4, "quarto": 1},
        rate=0.008,
        further_steps=1000,
    ),
    CHANGES: Recipe(
        change_reader.ChangeReader,
        pairs.example,
        change_reader.losses,
        8000,
        8,
        {series.TRAYS: 1, series.COUNTERS: 1},
        rate=0.012,
        further_steps=4500,
    ),
    FACES: Recipe(
        FaceReader, faces.example, losses.of_faces, 8000, 96, rate=0.012, further_steps=1400
    ),
    "uno-quatro": _reader("uno-quatro", (6000, 720), 12, 10, {"quadroplace": 0.4}),
    "quadroplace": _reader("quadroplace", (4800, 1500), 8, 32, {"uno-quatro": 1}),
}

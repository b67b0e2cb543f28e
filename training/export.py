"""Writes finished weights as an ONNX model, with its probabilities calibrated."""

import io
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from foureyes.games.registry import GAMES
from foureyes.vision.reading import comparison
from foureyes.vision.reading.networks import CHANGE_CROP, COMPARER
from training import weight_files
from training.changes.network import ChangeReader
from training.networks import CellReader, Finder
from training.quantise import quantised
from training.recipes import FACES, RECIPES, WITH_FACES
from training.render.game_set import UNKNOWN
from training.spares.comparer import Comparer
from training.spares.finder import SpareFinder

_CALIBRATION_BATCHES, _RANGE_EXAMPLES = 30, 40
_TEMPERATURES = np.geomspace(0.6, 3, 33)


def _temperature(logits: Tensor, truth: Tensor) -> float:
    losses = [
        functional.cross_entropy(logits / t, truth, ignore_index=UNKNOWN) for t in _TEMPERATURES
    ]
    return float(_TEMPERATURES[int(torch.stack(losses).argmin())])


def _calibrate(model: nn.Module, name: str, folder: Path) -> None:
    """Scale each head so that it is as sure as it is right, on scenes that it never trained on."""
    paths = RECIPES[name].scenes(folder, testing=True)
    rng = np.random.default_rng(0)
    batches = [RECIPES[name].draw(rng, paths) for _ in range(_CALIBRATION_BATCHES)]
    outputs = [model(*(batch[key] for key in CellReader.INPUTS)) for batch in batches]
    state, traits = (torch.cat([output[i] for output in outputs]).flatten(0, 1) for i in (0, 3))
    truth = {
        key: torch.cat([batch[key] for batch in batches]).flatten(0, 1)
        for key in ("state", "traits")
    }
    occupied = torch.where(truth["state"][:, 1] > 0, truth["state"][:, 0], UNKNOWN).long()
    temperatures = [_temperature(functional.pad(state[:, :1], (1, 0)), occupied), 1, 1, 1]
    for index, logits in enumerate(traits.split(GAMES.kind(name).network.traits, 1)):
        temperatures += [_temperature(logits, truth["traits"][:, index])] * logits.shape[1]
    model.judged.weight /= torch.tensor(temperatures)[:, None]
    model.judged.bias /= torch.tensor(temperatures)
    print(f"{name}: temperatures {np.round(temperatures, 2).tolist()}")


def _halve(model: onnx.ModelProto) -> None:
    """Store large weights as 16-bit floats. ONNX Runtime widens them once, when it loads."""
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size > 1000:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            widen = helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)


def _trained(name: str, weights: Path) -> nn.Module:
    model = RECIPES[name].network().eval()
    weight_files.load(model, weights, name)
    return model


@torch.no_grad()
def export(name: str, weights: Path, folder: Path, destination: Path) -> None:
    """`folder` holds the test scenes, which set the temperatures and the 8-bit ranges."""
    model = _trained(name, weights)
    if isinstance(model, Finder | SpareFinder):
        inputs = {"pixels": torch.zeros(1, 64, 96, 3, dtype=torch.uint8)}
        outputs, axes = ["maps"], {"pixels": {1: "height", 2: "width"}}
    elif isinstance(model, Comparer):
        batch = RECIPES[name].draw(np.random.default_rng(0), RECIPES[name].scenes(folder, True))
        inputs = {key: batch[key][:1] for key in comparison.INPUTS}
        outputs, axes = ["odds"], {key: {1: "pieces"} for key in inputs}
    elif isinstance(model, ChangeReader):
        shape = 1, 5, CHANGE_CROP.height, CHANGE_CROP.width, 3
        inputs = {key: torch.zeros(shape, dtype=torch.uint8) for key in model.INPUTS}
        outputs, axes = ["changes"], {key: {1: "cells"} for key in inputs}
    else:
        _calibrate(model, name, folder)
        if name == WITH_FACES:
            model.faces = _trained(FACES, weights)
        crop = GAMES.kind(name).network.crop
        pixels = torch.zeros(1, 5, crop.height, crop.width, 3, dtype=torch.uint8)
        inputs = {key: torch.ones(1, 5, 3) for key in CellReader.INPUTS} | {"pixels": pixels}
        outputs, axes = list(CellReader.OUTPUTS), {key: {1: "cells"} for key in inputs}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            tuple(inputs.values()),
            stream,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    _write(onnx.load_from_string(stream.getvalue()), name, folder, destination)


def _write(exported: onnx.ModelProto, name: str, folder: Path, destination: Path) -> None:
    recipe, inputs = RECIPES[name], [given.name for given in exported.graph.input]
    batch = replace(recipe, examples=_RANGE_EXAMPLES).draw(
        np.random.default_rng(0), recipe.scenes(folder, testing=True)
    )
    examples = (
        {key: batch[key][index, None].numpy() for key in inputs} for index in range(_RANGE_EXAMPLES)
    )
    exported = exported if name == COMPARER else quantised(exported, examples)
    _halve(exported)
    onnx.checker.check_model(exported)
    destination.mkdir(parents=True, exist_ok=True)
    partial = destination / f"{name}.part"
    partial.write_bytes(exported.SerializeToString())
    partial.replace(destination / f"{name}.onnx")

"""Turns a network's convolutions into 8-bit arithmetic, which runs faster."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

Inputs = Mapping[str, Any]

# The modules that do the work. The stem, with three channels, is faster as it is, and the last
# layers are cheap and need their precision.
_HEAVY = "layer", "wide", "merges", "skips", "narrow"
_OPERATIONS = "Conv", "Add", "Relu"
_LARGEST_WEIGHT = 64


class _Examples(CalibrationDataReader):
    def __init__(self, examples: Iterable[Inputs]) -> None:
        self._examples = iter(examples)

    def get_next(self) -> Inputs | None:
        return next(self._examples, None)


def _rounded(weights: Any) -> Any:
    """To the values that will be stored, with each kernel's errors made to cancel.

    Neighbouring inputs are much alike, so it is the sum of those errors that does the harm.
    """
    kernels = weights.reshape(*weights.shape[:2], -1)
    step = np.abs(kernels).max(axis=(1, 2), keepdims=True) / _LARGEST_WEIGHT + 1e-20
    exact = kernels / step
    raised = np.rint((exact % 1).sum(axis=2, keepdims=True))
    rank = np.argsort(np.argsort(-(exact % 1), axis=2), axis=2)
    return ((np.floor(exact) + (rank < raised)) * step).reshape(weights.shape).astype(np.float32)


def quantised(model: onnx.ModelProto, examples: Iterable[Inputs]) -> onnx.ModelProto:
    """`examples` set the range of each layer's values."""
    heavy = [
        node
        for node in model.graph.node
        if node.op_type in _OPERATIONS and any(part in node.name for part in _HEAVY)
    ]
    kernels = {node.input[1] for node in heavy if node.op_type == "Conv"}
    for weight in model.graph.initializer:
        if weight.name in kernels:
            rounded = _rounded(numpy_helper.to_array(weight))
            weight.CopyFrom(numpy_helper.from_array(rounded, weight.name))
    with TemporaryDirectory() as folder:
        before, after = Path(folder, "before.onnx"), Path(folder, "after.onnx")
        onnx.save(model, before)
        quantize_static(
            before,
            after,
            _Examples(examples),
            per_channel=True,
            # Weights of 7 bits cannot overflow the 16-bit sums of processors without VNNI, so
            # the results do not depend on the processor.
            reduce_range=True,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            nodes_to_quantize=[node.name for node in heavy],
        )
        return onnx.load(after)

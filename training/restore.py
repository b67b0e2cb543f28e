"""Loads a shipped ONNX model back into its network, so that training can go on from it."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn


def _module_path(node: str) -> str:
    """ "/compare/compare.0/ask/ask.1/MatMul" is a node of the module "compare.0.ask.1"."""
    scopes = node.split("/")[1:]
    return ".".join(scope for scope, inner in pairwise(scopes) if not inner.startswith(f"{scope}."))


def _stored(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """The weights as floats, by the names under which the nodes take them."""
    stored = {
        weight.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(weight)).float()
        for weight in graph.initializer
    }
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            whole, step = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = whole * step.reshape(-1, *[1] * (whole.ndim - 1))
    return stored


def _weights(graph: onnx.GraphProto, model: nn.Module, part: str) -> dict[str, Tensor]:
    """By our names for them. The exporter renames whatever it folds or transposes."""
    stored = _stored(graph)
    modules, weights = dict(model.named_modules(prefix=part)), dict(stored)
    for node in graph.node:
        if len(node.input) < 2 or node.input[1] not in stored:
            continue
        path, weight = _module_path(node.name), stored[node.input[1]]
        path = path if path in modules else f"backbone.{path}"
        if node.op_type == "Conv":
            weights[f"{path}.weight"], weights[f"{path}.bias"] = weight, stored[node.input[2]]
        elif node.op_type == "MatMul":
            weights[f"{path}.weight"] = weight.T
        elif node.op_type == "Add" and weight.ndim == 4:
            weights["place"] = weight
    return {name.removeprefix(f"{part}."): weight for name, weight in weights.items()}


@torch.no_grad()
def restore(model: nn.Module, path: Path, run: Callable[[], object], part: str = "") -> None:
    """`run` passes one large batch through `model`. Parts that the file lacks stay as they are.

    `part` names the module of the file that `model` is, if it is not the whole.

    Export folded each batch normalisation into its convolution. Here each is set to undo itself
    on that batch and add the folded bias, so the network computes what the file does.
    """
    weights = _weights(onnx.load(path).graph, model, part)
    model.load_state_dict(weights, strict=False)
    hooks = []
    for (name, _), (_, norm) in pairwise(model.named_modules()):
        if isinstance(norm, nn.BatchNorm2d) and f"{name}.bias" in weights:

            def unfold(
                norm: nn.Module, inputs: tuple[Tensor], bias: Tensor = weights[f"{name}.bias"]
            ) -> None:
                variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
                norm.running_mean.copy_(mean)
                norm.running_var.copy_(variance)
                norm.weight.copy_((variance + norm.eps).sqrt())
                norm.bias.copy_(mean + bias)

            hooks.append(norm.register_forward_pre_hook(unfold))
    model.eval()
    run()
    model.train()
    for hook in hooks:
        hook.remove()

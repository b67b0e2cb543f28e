"""Opens the shipped ONNX models, once each."""

import os
from functools import cache
from importlib import resources
from typing import Any

# More threads than this do not speed up networks so small.
_MOST_THREADS = 4


def model_names() -> list[str]:
    files = resources.files("foureyes.models").iterdir()
    return sorted(file.name.removesuffix(".onnx") for file in files if file.name.endswith(".onnx"))


def weights(name: str) -> bytes:
    return resources.files("foureyes.models").joinpath(f"{name}.onnx").read_bytes()


@cache
def load(name: str) -> Any:
    """An `onnxruntime.InferenceSession`, which any thread may run."""
    import onnxruntime

    # For a program that imported it before `foureyes` could turn its telemetry off.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    options.intra_op_num_threads = min(_MOST_THREADS, cores or 1)
    # Idle threads would otherwise spin, and a still scene must cost nothing.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(weights(name), options, providers=["CPUExecutionProvider"])

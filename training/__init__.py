"""Scene renderer, training, export and evaluation. Not shipped."""

import foureyes  # noqa: F401  (It turns off the telemetry of ONNX Runtime, which exports import.)

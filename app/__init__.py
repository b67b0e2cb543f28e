"""A camera referee for real tabletop games.

The names in `__all__` are the whole public API. Each is imported when it is first used.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foureyes import testing
    from foureyes.api.advice import advise
    from foureyes.api.places import Spare
    from foureyes.api.position import Outcome, Position, Solution
    from foureyes.api.referee import Referee
    from foureyes.api.replaying import replay
    from foureyes.api.verdict import Verdict, WinningGroup, read
    from foureyes.engine.errors import InputError
    from foureyes.games.advice import Advice

# ONNX Runtime reads this as it is imported. Otherwise it stores a device id and queues usage
# reports to Microsoft. Every module of ours is imported after this one.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Advice",
    "InputError",
    "Outcome",
    "Position",
    "Referee",
    "Solution",
    "Spare",
    "Verdict",
    "WinningGroup",
    "advise",
    "read",
    "replay",
    "testing",
]

_HOMES = {
    "Advice": "games.advice",
    "InputError": "engine.errors",
    "Outcome": "api.position",
    "Position": "api.position",
    "Referee": "api.referee",
    "Solution": "api.position",
    "Spare": "api.places",
    "Verdict": "api.verdict",
    "WinningGroup": "api.verdict",
    "advise": "api.advice",
    "read": "api.verdict",
    "replay": "api.replaying",
}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("foureyes.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'foureyes' has no attribute {name!r}")
    return getattr(import_module(f"foureyes.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

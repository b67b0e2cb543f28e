"""An observation packed into a few hundred bytes for a log, and unpacked again.

Packing rounds it. A table that is logged is shown the rounded one, so its log replays exactly.
Every field but the reading is optional: one that is missing or no longer known is done without.
"""

import zlib
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np
from msgspec import msgpack

from foureyes.engine.grid import Grid
from foureyes.engine.observation import Observation
from foureyes.engine.reading import Reading
from foureyes.games.registry import GAMES

# Chances are kept as logarithms, of 16 bits less the last four: to 1% of the logarithm.
_LEAST_CHANCE, _DROPPED_BITS = 1e-13, 4
# An array that is no longer, such as four corners, keeps single precision.
_SHORT = 8
_MOST_BYTES = 2**20


def packed(seen: Observation) -> bytes:
    logs = np.log(np.maximum(seen.reading.probabilities, _LEAST_CHANCE)).astype("<f2")
    bits = (logs.view("<u2") + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS
    values, grid = _plain(seen), seen.reading.grid
    # High bytes apart from low ones compress better.
    planes = bits.astype("<u2").view(np.uint8).reshape(-1, 2).T.tobytes()
    values["reading"] |= {"probabilities": planes, "grid": (grid.game, grid.rows, grid.columns)}
    return zlib.compress(msgpack.encode(values))


def unpacked(data: bytes) -> Observation:
    """Raises `ValueError`, `TypeError` or `LookupError` on damage."""
    try:
        values = msgpack.decode(zlib.decompressobj().decompress(data, _MOST_BYTES))
    except zlib.error as error:
        raise ValueError(error) from None
    game, rows, columns = values["reading"]["grid"]
    grid = replace(GAMES.grid(game), rows=rows, columns=columns)
    planes = np.frombuffer(values["reading"]["probabilities"], np.uint8).reshape(2, -1)
    bits = planes.T.copy().view("<u2") << _DROPPED_BITS
    chances = np.exp(bits.view("<f2").astype(float)).reshape(grid.size, -1)
    values["reading"] |= {"probabilities": chances / chances.sum(axis=1)[:, None], "grid": grid}
    return _built(Observation, values)


def with_reading(seen: Observation, reading: Reading, corners: Any = None) -> Observation:
    """With another reading of the same picture, whose cells may come in another order.

    `corners` give the order that is wanted, if `seen` has none.
    """
    wanted = seen.reading.corners if corners is None else np.asarray(corners, float)
    if wanted is not None and reading.corners is not None:
        turns = reading.grid.turns()
        gaps = [np.abs(np.roll(reading.corners, -n, 0) - wanted).sum() for n in range(len(turns))]
        order = list(turns[int(np.argmin(gaps))])
        chances, visibility = reading.probabilities[order], reading.visibility[order]
        reading = replace(reading, probabilities=chances, visibility=visibility, corners=wanted)
    return replace(seen, reading=reading)


def with_cues(reading: Reading, cues: dict[str, Any]) -> Observation:
    """From the optional fields as plain JSON values, and the `corners` that order their cells."""
    visit = {"visit": {"side": None, **cues["visit"]}} if "visit" in cues else {}
    seen = _built(Observation, {**cues, **visit, "reading": reading})
    return with_reading(seen, reading, cues["corners"]) if "corners" in cues else seen


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, Grid):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, np.ndarray):
        kind = (
            value.dtype.str if value.dtype.kind != "f" else "<f2" if value.size > _SHORT else "<f4"
        )
        return {"array": kind, "shape": value.shape, "data": value.astype(kind).tobytes()}
    return value.item() if isinstance(value, np.generic) else value


def _built(kind: Any, value: Any) -> Any:
    if isinstance(value, list):
        return np.array(value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        array = np.frombuffer(value["data"], value["array"]).reshape(value["shape"])
        return array.astype(float) if array.dtype.kind == "f" else array.copy()
    kinds = _kinds(kind)
    return kind(**{name: _built(kinds[name], value[name]) for name in kinds if name in value})


@cache
def _kinds(kind: Any) -> dict[str, Any]:
    """For each field of a dataclass, the dataclass that it may hold."""
    hints = get_type_hints(kind).items()
    return {name: next(filter(is_dataclass, (of, *get_args(of))), None) for name, of in hints}

"""Small results that are slow to work out, kept in a file beside the stored games."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec


class Cache:
    """The file holds a digest of each input, never the input. It may be deleted at any time."""

    def __init__(self, path: Path, kind: Any) -> None:
        """`kind` is the type of the results."""
        self._path, self._version = path, version("foureyes").encode()
        self._results: dict[str, Any] = {}
        with suppress(OSError, msgspec.DecodeError):
            self._results = msgspec.json.decode(path.read_bytes(), type=dict[str, kind])
        self._saved = len(self._results)

    def get(self, given: bytes, work: Callable[[], Any]) -> Any:
        """What `work` gives, which must depend on nothing but `given`."""
        key = hashlib.sha256(self._version + given).hexdigest()[:24]
        if key not in self._results:
            self._results[key] = work()
        return self._results[key]

    def close(self) -> None:
        if len(self._results) > self._saved:
            with suppress(OSError):
                self._path.write_bytes(msgspec.json.encode(self._results))

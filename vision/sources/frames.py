"""What every source gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from foureyes.engine.errors import InputError
from foureyes.vision.sources.raster import Image, Raster, raster_of

OnError = Callable[[int, InputError], None]
"""Told of each frame that cannot be read, by its number. The frames after it still come."""


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Image | Raster
    index: int
    """From 0. A photo that cannot be read keeps its number."""
    seconds: float | None
    """From the first frame. None for a photo that does not say when it was taken."""
    scale: float = 1.0
    """Pixels of the full upright picture to one pixel of `image`."""
    settled: bool = False
    """It stands by itself, as a photo does, and is not one moment of a movement."""

    @property
    def image(self) -> Image:
        """For a frame of video, this is slow the first time."""
        return raster_of(self.pixels).image


class Source(Protocol):
    @property
    def photos(self) -> bool:
        """Whether each frame is a file of its own."""

    @property
    def count(self) -> int | None:
        """About how many frames there are, for a progress bar."""

    @property
    def duration(self) -> float | None:
        """About how many seconds it plays for."""

    def __iter__(self) -> Iterator[Frame]: ...


def report(on_error: OnError | None, index: int, error: InputError) -> None:
    if on_error is None:
        raise error
    on_error(index, error)

"""A decoded frame of video, as a player would show it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from threading import Lock
from typing import Any

import av
import cv2
import numpy as np
from av.sidedata.sidedata import SideDataContainer, Type
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from foureyes.vision.sources.pictures import LONGEST_SIDE
from foureyes.vision.sources.raster import Image, Raster, averaged_samples, samples, scaling

# No camera's pixels are further than this from square, so the header is wrong.
_WIDEST = 4
# What cameras and phones record: three planes, and the bits in each of their samples.
_PLANAR = {"yuv420p": 8, "yuvj420p": 8, "yuv422p": 8, "yuvj422p": 8, "yuv420p10le": 10}
# From luma and two chromas to blue, green and red, by BT.601. Another standard's colours come out
# a little off, in every frame alike, which is no change.
_TO_COLOUR = np.array([[1.164, 2.017, 0], [1.164, -0.392, -0.813], [1.164, 0, 1.596]])
_BLACK = np.array([16, 128, 128])
# A converter serves one thread at a time.
_CONVERTING = Lock()


class DecodedRaster(Raster):
    """It is upright, has square pixels, and is reduced if it is big."""

    def __init__(
        self, frame: av.VideoFrame, pixel_shape: Fraction | None, converter: VideoReformatter
    ) -> None:
        """`pixel_shape` is a stored pixel's width over its height, where the stream says.

        The frames of one stream share a `converter`, which is slow to set up.
        """
        stretch = float(pixel_shape or 1)
        shown = round(frame.width * stretch) if 1 / _WIDEST <= stretch <= _WIDEST else frame.width
        factor = -(-max(shown, frame.height) // LONGEST_SIDE)
        self._frame, self._converter = frame, converter
        self._stored = max(shown // factor, 1), max(frame.height // factor, 1)
        self.scale = float(factor)
        """Pixels of the full picture to one of these."""

    @cached_property
    def image(self) -> Image:
        width, height = self._stored
        with _CONVERTING:
            shown = self._converter.reformat(
                self._frame, width, height, "bgr24", interpolation="AREA"
            )
        image: Any = shown.to_ndarray()
        across, down = self._axes
        if across[1]:
            image, across, down = cv2.transpose(image), across[::-1], down[::-1]
        if across[0] < 0:
            image = cv2.flip(image, 1)
        return np.ascontiguousarray(cv2.flip(image, 0) if down[1] < 0 else image, np.uint8)

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._stored
        return (height, width) if self._axes[0, 1] else (width, height)

    def sampled(self, warp: NDArray[Any], side: int) -> Image:
        bits = _PLANAR.get(self._frame.format.name)
        if bits is None:
            return super().sampled(warp, side)
        width, height = self._stored
        back = np.eye(3)
        back[:2, :2] = self._axes.T
        back[:2, 2] = (np.array(self._stored) - 1 - self._axes.T @ (np.array(self.size) - 1)) / 2
        planes, depth = [], "u1" if bits == 8 else "<u2"
        plane: Any
        for index, plane in enumerate(self._frame.planes):
            sample = samples if index else averaged_samples  # Colour is stored coarsely already.
            rows = np.frombuffer(plane, depth).reshape(plane.height, -1)
            onto = scaling(plane.width / width, plane.height / height) @ back @ warp
            planes.append(sample(rows[:, : plane.width], onto, side))
        stored = cv2.convertScaleAbs(cv2.merge(planes), alpha=2.0 ** (8 - bits))
        to_colour = np.column_stack([_TO_COLOUR, -_TO_COLOUR @ _BLACK])
        return np.asarray(cv2.transform(stored, to_colour))

    @cached_property
    def _axes(self) -> NDArray[Any]:
        """Shape (2, 2), of 0, 1 and -1: the shown x and y, each from the stored ones.

        The display matrix holds quarter turns and mirrors alike.
        """
        # `frame.side_data` would make a cycle, and keep the frame until the collector runs.
        stated = SideDataContainer(self._frame).get(Type.DISPLAYMATRIX)  # type: ignore[call-arg]
        if stated is None:
            return np.eye(2)
        matrix = np.frombuffer(stated, np.int32).reshape(3, 3)[:2, :2].T.astype(float)
        straight = abs(matrix[0, 0]) >= abs(matrix[0, 1])
        return np.where(matrix < 0, -1, 1) * np.eye(2)[:: 1 if straight else -1]


def as_shown(stream: av.VideoStream) -> Callable[[av.VideoFrame], DecodedRaster]:
    """What turns each decoded frame of the stream into a picture."""
    shape = stream.sample_aspect_ratio
    return partial(DecodedRaster, pixel_shape=shape, converter=VideoReformatter())

"""Writes frames as a video file, compressed as a phone would."""

from collections.abc import Iterable
from pathlib import Path

import av
import cv2
import numpy as np

from foureyes.vision.sources.frames import Image

RATE = 15
"""Frames a second, in a film."""


def write_video(path: Path, frames: Iterable[Image], rate: int) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", rate, {"preset": "ultrafast", "crf": "25", "deblock": "0:0", "threads": "1"}
        )
        assert isinstance(stream, av.VideoStream)
        for index, image in enumerate(frames):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = image.shape[:2]
            planes = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())

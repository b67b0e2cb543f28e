"""Tells where a video moves from the sizes of its packets, without decoding any."""

from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from foureyes.vision.sources.raster import Raster, scaling

# These spend next to nothing on what has not changed, and give one frame for each packet.
_CODECS = ("h264", "hevc")
# A shorter video has too little stillness to judge by, and a slower one has no frames to spare.
_SHORTEST_SECONDS, _LONGEST_STEP = 60.0, 0.15
# Sizes are averaged over this long, which evens out the pattern of P and B frames.
_WINDOW_SECONDS = 0.5
# As multiples of a still scene's bytes. With x264 at its usual quality, stillness stays under the
# first but just after a keyframe, and a hand passes the second. Where noise or a constant bit rate
# fills the packets, nothing does.
_STIRRING, _TELLING = 2.0, 4.0
# A scene is taken to be still for this share of the time at least, in any stretch of this length.
_STILL_SHARE, _STRETCH_SECONDS = 0.25, 20.0
# A hand comes in slowly, and the scene must be seen to settle.
_BEFORE_SECONDS, _AFTER_SECONDS = 0.5, 1.0
# At this width noise averages away, and the smallest piece that can be read still fills a pixel.
# Keyframes of one scene differ by up to 9 levels, on average over a pixel's colours.
_THUMBNAIL_SIDE, _LEVELS = 160, 15


@dataclass(frozen=True, eq=False)
class Survey:
    """Each array has an entry for each frame, in the order of showing."""

    stamps: NDArray[np.int64]
    seconds: NDArray[np.float64]
    keyframe: NDArray[np.bool_]
    moving: NDArray[np.bool_]

    def index_of(self, stamp: int | None) -> int:
        return min(int(np.searchsorted(self.stamps, stamp or 0)), len(self.stamps) - 1)


def survey(container: InputContainer) -> Survey | None:
    """None unless the video is plain and whole. If the sizes say nothing, all of it moves."""
    stream = container.streams.video[0]
    if stream.codec_context.name not in _CODECS or not stream.time_base:
        return None
    rows = []
    try:
        for packet in container.demux(stream):
            if packet.size:
                if packet.pts is None or packet.is_corrupt or packet.is_discard:
                    return None
                rows.append((packet.pts, packet.size, packet.is_keyframe))
    except av.FFmpegError:
        return None
    packets = np.array(rows, np.int64).reshape(-1, 3)
    stamps, sizes, keyframe = packets[packets[:, 0].argsort()].T
    seconds = (stamps - stamps[:1]) * float(stream.time_base)
    if len(rows) < 2:
        return None
    step = float(np.median(np.diff(seconds)))
    starts_whole = keyframe[0] and packets[0, 0] == stamps[0]
    # Where clips were joined, timestamps come twice or the keyframes' run back.
    one_clip = np.diff(stamps).all() and (np.diff(packets[packets[:, 2] > 0, 0]) > 0).all()
    if step > _LONGEST_STEP or not (starts_whole and one_clip):
        return None
    return Survey(stamps, seconds, keyframe > 0, _moving(np.where(keyframe, 0, sizes), step))


def _moving(sizes: NDArray[np.int64], step: float) -> NDArray[np.bool_]:
    if len(sizes) * step < _SHORTEST_SECONDS:
        return np.ones(len(sizes), bool)
    spent = np.convolve(sizes, np.ones(round(_WINDOW_SECONDS / step)), "same")
    stretches = np.array_split(spent, round(len(spent) * step / _STRETCH_SECONDS) or 1)
    # The light, and with it the noise, may change in the course of a game.
    nearby = [np.full(len(part), np.quantile(part, _STILL_SHARE)) for part in stretches]
    usual = np.quantile(spent, _STILL_SHARE)
    if spent.max() <= _TELLING * usual:
        return np.ones(len(sizes), bool)
    stirring = spent > _STIRRING * np.minimum(np.concatenate(nearby), usual)
    stirring[0] = True
    before, after = round(_BEFORE_SECONDS / step), round(_AFTER_SECONDS / step)
    return np.convolve(stirring, np.ones(before + 1 + after))[before : before + len(sizes)] > 0


def look_alike(raster: Raster, other: Raster) -> bool:
    if raster.size != other.size:
        return False
    side = 2 * _THUMBNAIL_SIDE
    warp = scaling(*np.divide(raster.size, side))
    width, height = np.maximum(np.multiply(raster.size, _THUMBNAIL_SIDE) // max(raster.size), 1)
    small = (
        cv2.resize(one.sampled(warp, side), (width, height), interpolation=cv2.INTER_AREA)
        for one in (raster, other)
    )
    return bool(cv2.absdiff(*small).mean(axis=2).max() <= _LEVELS)

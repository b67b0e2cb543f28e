"""Decodes the parts of a video that move, and holds the picture through the rest.

A frame can only be decoded from the keyframe before it. So each group of frames is decoded as far
as its last movement, and its remainder is skipped if the next keyframe shows the same scene.
Frames from which no other is decoded are left out where their neighbours lie close enough.
"""

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import av
import numpy as np
from av.container import InputContainer

from foureyes.vision.sources.decoded import as_shown
from foureyes.vision.sources.frames import Frame
from foureyes.vision.sources.raster import raster_of
from foureyes.vision.sources.stillness import Survey, look_alike

# A still scene is shown this often, so that clocks go on and no gap could have hidden a hand.
_TICK_SECONDS = 0.25
# The longest step between decoded frames, in a movement and in a still scene. The first is 15
# frames a second, which is all that the follower looks at.
_MOVING_STEP, _STILL_STEP = 0.07, 0.15


class Skimmer:
    """`container` and `scout` are the same file, opened twice. The scout decodes only keyframes."""

    def __init__(self, survey: Survey, container: InputContainer, scout: InputContainer) -> None:
        self.damaged = False
        self._survey, self._container, self._scout = survey, container, scout
        self._as_shown = as_shown(container.streams.video[0])
        self._keyframes = (p for p in scout.demux(video=0) if p.is_keyframe and p.size)
        self._wanted = survey.moving.copy()
        self._wanted[-1] = True
        self._tick_of = survey.seconds // _TICK_SECONDS
        self._ticks = np.flatnonzero(np.diff(self._tick_of, prepend=-1))
        """The first frame of each."""
        self._sent: list[int] = []
        """In order: the frames that the decoder was told to make."""

    def __iter__(self) -> Iterator[Frame]:
        survey, stream = self._survey, self._container.streams.video[0]
        stream.codec_context.thread_type = "AUTO"
        starts = np.flatnonzero(survey.keyframe).tolist()
        ends = dict(zip(starts, [*starts[1:], None], strict=True))
        latest: Frame | None = None
        start, skipping, resumed_at = 0, False, 0
        for packet in self._container.demux(stream):
            index = survey.index_of(packet.pts) if packet.size else len(survey.stamps)
            if packet.is_keyframe and packet.size:
                start = index
                if skipping:
                    resumed_at, skipping = index, False
                    if latest and (skipped := self._skip(latest, ends[start])):
                        yield from skipped
                        latest, skipping = skipped[-1], True
            # A frame that is shown before its keyframe needs the group before, which was skipped.
            if skipping or index < resumed_at:
                continue
            stream.codec_context.skip_frame = "NONREF" if self._can_spare(index) else "DEFAULT"
            for frame in self._decode(packet):
                at = survey.index_of(frame.pts)
                if latest is None or self._is_shown(at, latest.index):
                    yield (latest := self._frame(frame, at))
                    if at >= start and (skipped := self._skip(latest, ends[start])):
                        yield from skipped
                        latest, skipping = skipped[-1], True
                        stream.codec_context.flush_buffers()
                        break

    def _is_shown(self, index: int, latest: int) -> bool:
        return index > latest and (
            self._wanted[index] or self._tick_of[index] > self._tick_of[latest]
        )

    def _can_spare(self, index: int) -> bool:
        """Whether frames close before and after it are decoded. If not, it is noted as sent."""
        at, seconds = bisect(self._sent, index), self._survey.seconds
        if index >= len(seconds):
            return False
        if 0 < at < len(self._sent):
            gap = seconds[self._sent[at]] - seconds[self._sent[at - 1]]
            if gap <= (_MOVING_STEP if self._wanted[index] else _STILL_STEP):
                return True
        self._sent.insert(at, index)
        return False

    def _skip(self, latest: Frame, end: int | None) -> list[Frame]:
        """The frames after `latest` up to the keyframe `end`, if nothing happens in between."""
        if end is None or self._wanted[latest.index + 1 : end + 1].any():
            return []
        keyframe = self._scouted(end)
        if not keyframe or not look_alike(*(raster_of(f.pixels) for f in (latest, keyframe))):
            # The sizes have missed something, so they are not believed again.
            self._wanted[:] = True
            return []
        ticks = self._ticks[slice(*np.searchsorted(self._ticks, [latest.index + 1, end]))].tolist()
        held = [replace(latest, index=at, seconds=float(self._survey.seconds[at])) for at in ticks]
        return [*held, keyframe]

    def _scouted(self, index: int) -> Frame | None:
        packet = next(p for p in self._keyframes if self._survey.index_of(p.pts) == index)
        decoder = self._scout.streams.video[0].codec_context
        with suppress(av.FFmpegError):
            frames = [*decoder.decode(packet), *decoder.decode(None)]
            decoder.flush_buffers()
            return self._frame(frames[0], index) if frames else None
        return None

    def _decode(self, packet: av.Packet) -> list[av.VideoFrame]:
        try:
            return [frame for frame in packet.decode() if isinstance(frame, av.VideoFrame)]
        except av.FFmpegError:
            self.damaged = True
            return []

    def _frame(self, frame: av.VideoFrame, index: int) -> Frame:
        raster = self._as_shown(frame)
        return Frame(raster, index, float(self._survey.seconds[index]), raster.scale)

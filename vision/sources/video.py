"""Frames from a video file, upright and with their own times."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, phrase
from foureyes.vision.sources.decoded import as_shown
from foureyes.vision.sources.frames import Frame, OnError, report
from foureyes.vision.sources.pictures import MAX_MEGAPIXELS
from foureyes.vision.sources.skimming import Skimmer
from foureyes.vision.sources.stillness import survey
from foureyes.vision.sources.timing import Timeline, marking_held

_USUAL_RATE = 30.0
# A sound track often outlasts the pictures a little. A longer shortfall means a cut-off file.
_SHORTFALL_SECONDS = 1.5
# Frames that a decoder may hold back: 16 to reorder, and one for each of its 16 threads.
_DECODER_DELAY = 32
# FFmpeg would draw these text formats as if they were pictures.
_TEXT_FORMATS = frozenset({"tty", "bin", "xbin", "adf", "idf"})
# Before PyAV 19, a title that is not UTF-8 fails the whole file without this argument. From 19 on,
# which pip picks on Python 3.12, the argument is gone.
_ANY_TITLE: dict[str, Any] = {"metadata_errors": "replace"}
if int(av.__version__.partition(".")[0]) >= 19:
    _ANY_TITLE = {}


def open_url(url: str, options: dict[str, str], timeout: float | None = None) -> InputContainer:
    """Raises `av.FFmpegError`."""
    # As `options`, these crash PyAV before 17.1 on FLV, whose header does not list the streams.
    return av.open(url, "r", container_options=options, timeout=timeout, **_ANY_TITLE)


def open_container(path: Path) -> InputContainer:
    """Raises `av.FFmpegError`."""
    # A playlist must not make a local file reach out to the network.
    return open_url(f"file:{path}", {"protocol_whitelist": "file"})


class Video:
    """A video file. One that is damaged or cut off gives all the frames that it has."""

    photos = False

    def __init__(self, path: Path, on_error: OnError | None = None, *, skim: bool = False) -> None:
        """With `skim`, a movement may give only 15 frames a second, and a still stretch four."""
        self._path, self._on_error, self._skim = path, on_error, skim
        with self._open() as container:
            stream = container.streams.video[0]
            self._rate = float(stream.average_rate or _USUAL_RATE)
            self.duration = (container.duration or 0) / av.time_base
            if stream.duration and stream.time_base:
                self.duration = float(stream.duration * stream.time_base)
            self._listed = stream.frames
        self.count = self._listed or round(self.duration * self._rate) or None

    def __iter__(self) -> Iterator[Frame]:
        last, damage = None, list[int]()
        for last in marking_held((self._skimmed if self._skim else self._frames)(damage)):
            yield last
        if last is None:
            raise self._refusal(phrase("no frame of this video can be decoded"))
        frames, seconds = last.index + 1, last.seconds or 0.0
        # The last frame of a slow video is itself shown for a while.
        missing = self.duration - seconds - 1 / self._rate
        if damage or (frames != self._listed and missing > _SHORTFALL_SECONDS):
            cause = phrase(
                "the video is cut off or damaged; it was read to {seconds} s",
                seconds=round(seconds, 1),
            )
            report(self._on_error, frames, self._refusal(cause))

    def _skimmed(self, damage: list[int]) -> Iterator[Frame]:
        with self._open() as container:
            surveyed = survey(container)
        if surveyed is None:
            yield from self._frames(damage)
            return
        with self._open() as container, self._open() as scout:
            yield from (skimmer := Skimmer(surveyed, container, scout))
        if skimmer.damaged:
            damage.append(0)

    def _frames(self, damage: list[int]) -> Iterator[Frame]:
        """Notes in `damage` the frames before which something could not be decoded."""
        index, timeline = 0, Timeline()
        first: float | None = None
        with self._open() as container:
            shown = as_shown(container.streams.video[0])
            for frame in _decoded(container):
                if frame is None:
                    damage.append(index)
                    continue
                clips = timeline.restarts
                time = timeline.place(index / self._rate if frame.time is None else frame.time)
                if timeline.restarts > clips:
                    # Where clips are joined, FFmpeg takes the packets at the seam for corrupt.
                    damage[:] = [at for at in damage if at < index - _DECODER_DELAY]
                first = time if first is None else first
                raster = shown(frame)
                yield Frame(raster, index, time - first, raster.scale)
                index += 1

    def _refusal(self, cause: Text) -> InputError:
        return InputError(joined([f"{self._path}:", cause]))

    def _open(self) -> InputContainer:
        cause = phrase("not a video, or one that was cut off before it was finished")
        try:
            container = open_container(self._path)
        except av.FFmpegError as error:
            if isinstance(error, PermissionError):
                cause = phrase("permission denied")
            raise self._refusal(cause) from error
        videos = container.streams.video
        codec = videos[0].codec_context if videos else None
        if codec and container.format.name not in _TEXT_FORMATS:
            if codec.width * codec.height <= MAX_MEGAPIXELS * 1e6:
                return container
            cause = phrase(
                "the frames are over the limit of {most} megapixels", most=MAX_MEGAPIXELS
            )
        container.close()
        raise self._refusal(cause)


def _decoded(container: InputContainer) -> Iterator[av.VideoFrame | None]:
    """Each frame, and None for each stretch that cannot be decoded."""
    stream = container.streams.video[0]
    stream.codec_context.thread_type = "AUTO"
    try:
        for packet in container.demux(stream):
            if packet.is_corrupt:
                yield None
            try:
                yield from packet.decode()
            except av.FFmpegError:
                yield None
    except av.FFmpegError:
        yield None

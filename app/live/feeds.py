"""Where live pictures come from: a camera, a file played in real time, or a browser."""

import hashlib
import os
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, phrase, rewritten
from foureyes.referee.events import Event
from foureyes.refereeing.sequence import open_game
from foureyes.vision.sources.camera import Camera, Newest
from foureyes.vision.sources.frames import Frame, OnError, Source

# Long enough to hear each move announced.
PHOTO_SECONDS = 1.0
FILES = "files"
MOST_TROUBLES = 3
"""In one sentence."""


class Feed(Protocol):
    @property
    def name(self) -> Text: ...

    @property
    def photos(self) -> bool:
        """Whether each frame is a photo, as opposed to a frame of a video."""

    @property
    def trouble(self) -> Text | None:
        """A sentence on why pictures are missing, if they are."""

    @property
    def finished(self) -> bool: ...

    def take(self, timeout: float) -> Frame | None:
        """The next frame, or None if none comes in time."""

    def close(self) -> None: ...


Opener = Callable[[Path, OnError], tuple[Source, list[Event]]]
"""`open_game`, told what is known of the game."""


def open_feed(camera: str, opener: Opener = open_game, *, trusted: bool = False) -> Feed:
    """What `--camera` names: a number, a device, a URL, a video or a folder of photos."""
    if device := re.fullmatch(r"\s*(?:/dev/video)?([0-9]{1,4})\s*", camera):
        return Camera(int(device[1]))
    if "://" in camera:
        return Camera(camera.strip(), trusted=trusted)
    return Playback(Path(camera), opener=opener)


def frozen(feed: Feed) -> bool:
    """Whether a live picture has stopped, so that its last frame no longer shows the table."""
    return feed.trouble is not None and not isinstance(feed, Playback)


def camera_of(feed: Feed) -> str:
    """The same text for the same camera, which tells nothing of it. All files count as one."""
    if isinstance(feed, Playback):
        return FILES
    name = f"browser {feed.sender}" if isinstance(feed, BrowserCamera) else str(feed.name)
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]


def without_folder(error: InputError, folder: Path) -> Text:
    """Its sentence, in which a file of that folder goes by its own name."""

    def shortened(part: Text) -> str | None:
        return part.removeprefix(f"{folder}{os.sep}") if isinstance(part, str) else None

    return rewritten(error.args[0], shortened)


class Playback:
    """A video or a folder of photos, at its own pace. A slow machine lags, and misses nothing."""

    def __init__(
        self,
        path: Path,
        name: Text | None = None,
        *,
        pause: float = PHOTO_SECONDS,
        opener: Opener = open_game,
    ) -> None:
        """`pause` is the time between photos."""
        self.name = name or path.name
        self.trouble: Text | None = None
        self.finished = False
        self.progress = 0.0
        self.path, self._pause = path, pause
        self.on_close: Callable[[], None] = lambda: None
        self._folder = path if name and path.is_dir() else path.parent
        self.skipped: list[Text] = []
        """Each `trouble` so far."""
        self._troubles = deque[Text]()
        source, self.notes = opener(path, lambda _, error: self._report(error))
        self.photos, self._count = source.photos, source.count
        self._frames = iter(source)
        if (first := next(self._frames, None)) is None:
            raise InputError(joined([*self._troubles][:MOST_TROUBLES], "; "))
        self.first = first
        self._next: Frame | None = first
        self._began: float | None = None
        self._decoding = threading.Lock()

    def take(self, timeout: float) -> Frame | None:
        with self._decoding:
            frame = self._next = self._next or next(self._frames, None)
        if self._troubles:
            # One at a time, so that each is told.
            self.trouble = self._troubles.popleft()
            self.skipped.append(self.trouble)
            return None
        if frame is None:
            time.sleep(timeout if self.finished else 0)
            self.finished = True
            return None
        wait = self._wait_for(frame)
        time.sleep(min(max(wait, 0), timeout))
        if wait > timeout:
            return None
        self._next = None
        self.progress = min((frame.index + 1) / self._count, 1.0) if self._count else 0.0
        return frame

    def close(self) -> None:
        # Dropping the frames closes the file, which Windows must see before it can be deleted.
        with self._decoding:
            self._next, self._frames = None, iter(())
        self.on_close()

    def _wait_for(self, frame: Frame) -> float:
        self._began = self._began or time.monotonic()
        due = frame.index * self._pause if self.photos else frame.seconds or 0.0
        return self._began + due - time.monotonic()

    def _report(self, error: InputError) -> None:
        self._troubles.append(without_folder(error, self._folder))


class BrowserCamera(Newest):
    """The frames that one page sends from its device's camera."""

    name = phrase("a browser's camera")
    photos = False
    finished = False

    def __init__(self, sender: str | None = None) -> None:
        super().__init__()
        self.sender = sender

    @property
    def trouble(self) -> Text | None:
        if self.sender is None:
            return phrase("Waiting for the phone: scan the code, then tap 'Use this camera'.")
        if self.stalled:
            return phrase("The picture has frozen. On the device that films, tap 'Go on filming'.")
        return None

    def close(self) -> None:
        """The page stops sending once it is told that it is no longer the camera."""

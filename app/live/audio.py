"""What a watched table hears: a page's microphone, and the sound of a video that it plays."""

import threading

from foureyes.hearing.calls import awaits_calls, tell
from foureyes.hearing.listener import Call, Listener
from foureyes.hearing.soundtrack import calls_in
from foureyes.live.feeds import Feed, Playback
from foureyes.live.watcher import Watcher
from foureyes.vision.sources.frames import Frame

# Our question could itself be half heard as a call, and must not then be asked for ever.
_SECONDS_BETWEEN_QUESTIONS = 10.0


class Microphone:
    """One stream at a time, since two would each report the same call."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._lock = threading.Lock()
        self._stream = 0
        self._listener: Listener | None = None
        self._saying: str | None = None
        self._next_question = 0.0
        watcher.on_speech.append(self._own_voice)

    @property
    def opened(self) -> bool:
        return self._listener is not None

    def open(self, rate: int) -> int:
        """Begin a stream in place of any other, and return its number."""
        with self._lock:
            self._listener, self._next_question = Listener(rate), 0.0
            self._listener.own_voice(self._saying)
            self._stream += 1
            return self._stream

    def hear(self, stream: int, pcm: bytes) -> bool:
        """False if the stream has been replaced."""
        with self._lock:
            if self._listener is None or stream != self._stream:
                return False
            calls = [call for call in self._listener.hear_bytes(pcm) if self._worth_telling(call)]
        for call in calls:
            _announce(self._watcher, call)
        return True

    def _worth_telling(self, call: Call) -> bool:
        if not call.sure:
            if call.seconds < self._next_question:
                return False
            self._next_question = call.seconds + _SECONDS_BETWEEN_QUESTIONS
        return True

    def _own_voice(self, words: str | None) -> None:
        with self._lock:
            self._saying = words
            if self._listener:
                self._listener.own_voice(words)


class SoundTrack:
    """Called with each frame of a video, it passes on the calls made up to then."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._feed: Feed | None = None
        self._calls: list[Call] = []

    def __call__(self, frame: Frame) -> None:
        feed, now = self._watcher.feed, frame.seconds
        if not isinstance(feed, Playback) or now is None:
            return
        if feed is not self._feed:
            if not awaits_calls(self._watcher.table):
                return
            self._feed = feed
            self._calls = [call for call in calls_in(feed.path) if call.seconds >= now]
        while self._calls and (self._calls[0].seconds <= now or feed.finished):
            _announce(self._watcher, self._calls.pop(0))


def _announce(watcher: Watcher, call: Call) -> None:
    frame = watcher.frame
    index, seconds = (frame.index, frame.seconds) if frame else (0, None)
    watcher.do(lambda session: tell(session.table, session.apply, call.sure, index, seconds))

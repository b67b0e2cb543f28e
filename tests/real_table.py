"""A watched table, with its page, that is read by the real networks."""

from contextlib import ExitStack, contextmanager

from foureyes.referee.protocol import Settings
from foureyes.vision.sources.frames import Frame
from tests.app.conftest import Live


class Table(Live):
    def put(self, image):
        self.shown += 1
        self.hands.waiting.put(frame := Frame(image, self.shown, None))
        self.until(lambda: self.watcher.frame is frame)


@contextmanager
def real_table():
    with ExitStack() as stack:
        yield Table(stack, Settings())

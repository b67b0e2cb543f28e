"""A session with a short method for each input, for tests that show it readings and no frames."""

from foureyes.profiles.wording import Wording
from foureyes.recordings.library import Library
from foureyes.recordings.reading import read_record
from foureyes.referee import inputs
from foureyes.refereeing.session import Session

ENGLISH = Wording(None)


class Driven:
    """Whatever else is asked of it is asked of its table. Cells and pieces are indices.

    Its events and its state are said in its `wording`, as people get them.
    """

    def __init__(self, settings=None, records=None):
        self.wording = ENGLISH
        self.session = Session(settings, library=records and Library(records))
        self._unsaid = []

    @classmethod
    def resume(cls, place):
        """From a record or a folder of them. What it says of that comes with the next events."""
        named = place.is_file()
        driven = cls(records=place.parent if named else place)
        driven._unsaid = driven.session.resume(place if named else None)[1]
        return driven

    def __getattr__(self, name):
        return getattr(self.session.table, name)

    @property
    def record_path(self):
        return self.session.path

    def apply(self, given):
        events = self.session.apply(given)
        unsaid, self._unsaid = self._unsaid, []
        return [*map(self.wording.event, unsaid + events)]

    def state(self):
        return self.wording.fields(self.session.state())

    def see(self, seen, frame, seconds=None, *, photo=False, advice=""):
        return self.apply(inputs.See(seen, frame, seconds, photo, advice))

    def wait(self, frame, seconds=None, *, moving=True):
        return self.apply(inputs.Tick(frame, seconds, moving))

    def call(self, player=None):
        return self.apply(inputs.Call(player))

    def hand(self, piece):
        return self.apply(inputs.Hand(self.game.grid.contents[piece]))

    def press(self, label):
        """A button by its label, with or without the players' names."""
        buttons = self.referee.buttons().items()
        (does,) = [d for text, d in buttons if label in map(str, (text, self.naming.words(text)))]
        return self.apply(inputs.Press(does.name, does.player))

    def answer(self, option):
        question = self.game.question
        return self.apply(inputs.Answer(question.id if question else 0, option))

    def correct(self, cell, content):
        grid = self.game.grid
        return self.apply(inputs.Correct(grid.cell_name(cell), grid.contents[content]))

    def accept(self):
        return self.apply(inputs.Accept())

    def undo(self):
        return self.apply(inputs.Undo())

    def rename(self, names):
        return self.apply(inputs.Rename(tuple(names)))

    def started_by(self, seat):
        return self.apply(inputs.Starter(seat))

    def new_game(self, settings=None):
        return self.apply(inputs.Configure(settings or self.settings))

    def finish(self):
        return self.apply(inputs.Finish())

    def suspend(self):
        return self.session.close()


def recorded_events(path, on_damage=None):
    record = read_record(path)
    if on_damage and record.damage:
        on_damage(record.damage)
    return [*map(ENGLISH.event, (record if on_damage else record.whole()).announced())]


def stored_game(path):
    return read_record(path).whole().game

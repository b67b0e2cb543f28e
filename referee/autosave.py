"""Stands between a game and its players, so that a move is saved before it is announced."""

from dataclasses import replace
from pathlib import Path

from foureyes.engine.wording import phrase
from foureyes.referee.events import Event, event
from foureyes.referee.journal import Entry
from foureyes.referee.record_file import RecordError
from foureyes.referee.recorder import Recorder


class Autosave:
    """While the disk refuses, it warns once, the game goes on aloud, and saving is tried again."""

    def __init__(self, recorder: Recorder | None) -> None:
        self.recorder = recorder
        self._journal: list[Entry] = []
        self._unsaved: list[Entry] = []
        self.trouble: str | None = None
        self.said: list[Event] = []

    def note(self, entry: Entry) -> None:
        self._journal.append(entry)

    def publish(self, *, closing: bool = False) -> list[Event]:
        """Save the journal, and return the events that may now be announced."""
        entries, self._journal = self._journal, []
        events = [said for entry in entries for said in entry.events]
        self.said += events
        if not self.recorder:
            return events
        self._unsaved += entries
        try:
            if self._unsaved:
                self.recorder.append(self._unsaved)
            self._unsaved, self.trouble = [], None
        except OSError as error:
            events = self._warn(error, closing, self.said[-1]) + events
        if closing:
            self.recorder.close()
        return events

    def suspend(self) -> Path | None:
        """Leave the game to be resumed. Returns its record, or raises if that is not whole."""
        if not self.recorder:
            return None
        try:
            self.recorder.append(self._unsaved + self._journal)
        except OSError as error:
            cause = error.strerror or error
            raise RecordError(f"the game could not be saved in full: {cause}") from error
        finally:
            self.recorder.close()
        self._unsaved, self._journal = [], []
        return self.recorder.path

    def _warn(self, error: OSError, closing: bool, now: Event) -> list[Event]:
        cause = error.strerror or str(error)
        message = (
            phrase("I cannot save the game: {cause}. Its last moves are lost.", cause=cause)
            if closing
            else phrase(
                "I cannot save the game: {cause}. Play on, and I will keep trying.", cause=cause
            )
        )
        if message == self.trouble:
            return []
        self.trouble = message
        return [replace(event("unclear", message, cells=[]), frame=now.frame, seconds=now.seconds)]

"""Writes a recording: a folder with the logs of some games, and their whole photos."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from foureyes.calibration import profile_file
from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, phrase
from foureyes.recordings.expected import EXPECTED, facts_of, json_lines, read_expected
from foureyes.recordings.folders import replace_file
from foureyes.recordings.keeper import Keeper, leave_room, next_number
from foureyes.recordings.log import Entry, Log
from foureyes.recordings.log_file import Claim, LogFile
from foureyes.recordings.reading import log_name, logs_in, read_record
from foureyes.recordings.shots import Shot, Sight
from foureyes.referee.events import Event
from foureyes.vision.sources.pictures import encode_jpeg

ANNOUNCED = "events.jsonl"


class RecordingKeeper(Keeper):
    """It adds to what the folder holds. Raises `InputError` if another table is doing so."""

    _keeps_whole = True

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._claim = Claim(folder / "recording")
        self._logs: list[Log] = []
        self._unwritten: list[Event] = []
        self._open()

    def go_on_with(self, log: Log) -> None:
        """A game has been resumed. What the folder lacks of it is added, without photos."""
        last, entries = logs_in(self.folder)[-1:], [e for e in log.entries if not e.photo]
        if last and read_record(last[0]).log.head.key == log.head.key:
            self.file = self._new_file()
            self.file.take_up(last[0])
            self._logs = [self.file.log]
            entries = entries[sum(not entry.photo for entry in self.file.log.entries) :]
            starts = [n for n, fact in enumerate(self._before) if fact["event"] == "started"]
            del self._before[max(starts, default=0) :]
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        if entry.format and not self._is_open:
            self._open()
        super().add(entry)
        self._unwritten += entry.events

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._claim.close()
            self._is_open = False

    def _open(self) -> None:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if not self._claim.take():
                raise InputError(f"another foureyes is recording in {self.folder}")
            (self.folder / ANNOUNCED).touch()
        except OSError as error:
            raise InputError(f"cannot keep photos in {self.folder}: {error.strerror}") from None
        self._before = read_expected(self.folder) if (self.folder / EXPECTED).exists() else []
        """What is expected of earlier runs. A person may have put that right."""
        self._logs, self._number, self._is_open = [], next_number(self.folder), True
        self._count = sum(path.stem.isdecimal() for path in self.folder.glob("*.jpg"))
        self._expected: bytes | None = None

    def _new_file(self) -> LogFile:
        file = LogFile(self._free_paths, claiming=False)
        self._logs.append(file.log)
        return file

    def _free_paths(self) -> Iterable[Path]:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        names = [path.name for path in logs_in(self.folder)]
        last = next(n for n in count(1) if not names or log_name(n) == names[-1])
        return (self.folder / log_name(number) for number in count(last))

    def _warning(self, cause: str) -> Text:
        return phrase("I cannot keep the photos: {cause}. The game goes on.", cause=cause)

    def _add_photo(self, file: LogFile, shot: Shot) -> None:
        """One frame can end a game and begin the next. Both logs then name one photo."""
        earlier = (log.photos.get(shot.number) for log in self._logs[-2:-1] if log is not file.log)
        if (photo := next(earlier, None)) and self._sight and self._sight[1] is shot.sight:
            file.add(Entry(line=0, view=shot.number, photo=shot.photo(photo.name, whole=True)))
            return
        jpeg = encode_jpeg(shot.frame.image)
        leave_room(self.folder, len(jpeg))
        self._write_photo(file, shot, self.folder / f"{self._number:04}.jpg", jpeg)
        self._count, self._number = self._count + 1, self._number + 1

    def _profile(self, sight: Sight, photo: Path) -> str | None:
        if sight.profile is None:
            return None
        path = photo.with_name(f"profile-{photo.stem}.foureyes")
        replace_file(path, profile_file.encode(sight.profile))
        return path.name

    def _save(self, *, checking: bool = False) -> None:
        changed = self._announces or self._unwritten or self.trouble
        try:
            super()._save(checking=checking)
        finally:
            if changed:
                self._write_story()

    def _write_story(self) -> None:
        games = [log.game for log in self._logs if log.game]
        expected = json_lines([*self._before, *facts_of(games)])
        if expected != self._expected:
            replace_file(self.folder / EXPECTED, expected)
            self._expected = expected
        frame = max(self._count - 1, 0)
        data = json_lines(replace(e, frame=frame, seconds=None).to_json() for e in self._unwritten)
        with (self.folder / ANNOUNCED).open("ab", buffering=0) as file:
            size = file.tell()
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:
                file.truncate(size)  # Half a line would spoil all that is added later.
                raise
        self._unwritten = []

"""One zip of a game, for a bug report."""

import io
import json
import platform
import zipfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, phrase, plural
from foureyes.recordings import migrations
from foureyes.recordings.expected import EXPECTED, facts_of, json_lines
from foureyes.recordings.library import Library
from foureyes.recordings.log import RecordError
from foureyes.recordings.reading import contents, is_record, log_name, read_record
from foureyes.recordings.unpacking import ABOUT, FORMAT, MOST_BYTES, VERSION
from foureyes.referee.game import Game

_RECORD, _WRITTEN = log_name(1), "game.txt"
_PURPOSES = {
    ABOUT: phrase("Settings, and the versions of foureyes and its libraries"),
    _RECORD: phrase("The game's record, with the players' names"),
    _WRITTEN: phrase("The game's record, with the players' names"),
    migrations.SCRIPT: phrase("Times, calls, taps and answers"),
    EXPECTED: phrase("The moves and the result, as corrected"),
}
_LIBRARIES = ("foureyes", "av", "numba", "numpy", "onnxruntime", "opencv-python-headless", "pillow")
_IDLE = frozenset({"started", "resumed", "seated", "unclear", "ended"})


@dataclass(frozen=True)
class Report:
    name: str
    files: dict[str, bytes]
    shows: Text
    """What its photos hold."""

    @classmethod
    def of(cls, library: Library, name: Path | str | None = None) -> "Report":
        """Of anything that `Library.opened` takes, or by default of the last game."""
        path = library.path_named(Path(name)) if name else _last_game(library)
        if is_record(path):
            return cls._of(path, library.photos_of(path), path.stem)
        with library.opened(path) as games:
            assert games[-1].path
            return cls._of(games[-1].path, games[-1].photos, path.stem)

    @classmethod
    def _of(cls, record: Path, folder: Path | None, stem: str) -> "Report":
        """A damaged record is taken as it is, since that may be the bug."""
        files, game = {_RECORD if is_record(record) else _WRITTEN: contents(record)}, None
        whole = False
        with suppress(RecordError):
            found = read_record(record, folder)
            game, names = found.game, [photo.name for photo in found.log.photos.values()]
            whole = any(photo.whole for photo in found.log.photos.values())
            files[EXPECTED] = json_lines(facts_of([game]))
            if folder and (older := migrations.report_files(files[_RECORD], folder, game)):
                files, names = files | older, sorted(path.name for path in folder.glob("*.jpg"))
            room = MOST_BYTES - sum(map(len, files.values())) - 2**20
            for name in names if folder else ():
                with suppress(OSError):  # Photos can be deleted at any time.
                    data = Path(folder or "", name).read_bytes()
                    files |= {name: data} if (room := room - len(data)) > 0 else {}
        files = {ABOUT: _about(game), **files}
        return cls(f"foureyes-report-{stem}.zip", files, _what_photos_show(game, whole))

    @property
    def photos(self) -> list[str]:
        return [name for name in self.files if name.endswith(".jpg")]

    def contents(self) -> list[tuple[Text, Text]]:
        """What is inside, for the person who is about to send it: names, and what each is."""
        listing = [(name, purpose) for name, purpose in _PURPOSES.items() if name in self.files]
        if not self.photos:
            return [*listing, (phrase("no photos"), phrase("None were kept of this game"))]
        return [*listing, (plural("{count} photo", "{count} photos", len(self.photos)), self.shows)]

    def zipped(self) -> bytes:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files.items():
                archive.writestr(name, data)
        return stream.getvalue()


def _last_game(library: Library) -> Path:
    """The last in which something happened: clearing the board begins an empty one."""
    summaries = sorted(library.summaries(), key=lambda each: (each.played, each.order))[::-1]
    for each in summaries:
        if each.damage or any(e.name not in _IDLE for e in read_record(each.path).log.events):
            return each.path
    if not summaries:
        raise InputError(phrase("there is no game to report yet"))
    return summaries[0].path


def _what_photos_show(game: Game | None, whole: bool) -> Text:
    if whole:
        return phrase("All that the camera saw, people too")
    if game and game.grid.upright:
        return phrase("The tray, and whoever is behind or beside it. The rest is grey")
    return phrase("The board, the table round it, and whoever is there. The rest is grey")


def _about(game: Game | None) -> bytes:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    settings = {k: v for k, v in asdict(game.settings).items() if k != "names"} if game else {}
    system = f"{platform.system()} {platform.machine()}"
    about = {"settings": settings, "versions": versions, "system": system}
    return json.dumps({"format": FORMAT, "version": VERSION, **about}, indent=2).encode()

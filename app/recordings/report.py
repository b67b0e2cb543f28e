"""One zip of a game for a bug report: making it, and opening it again."""

import io
import json
import platform
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase, plural
from foureyes.recordings.archive import photos_of
from foureyes.recordings.recorder import ANNOUNCED
from foureyes.recordings.script import SCRIPT, is_recording
from foureyes.recordings.story import EXPECTED
from foureyes.referee.record_file import RecordError, contents, records_by_age, salvage

FORMAT = "foureyes-report"
VERSION = 1
MOST_BYTES = 128 * 2**20
"""Unpacked."""

_ABOUT, _RECORD = "report.json", "record.jsonl"
_PURPOSES = {
    _ABOUT: phrase("Settings, and the versions of foureyes and its libraries"),
    _RECORD: phrase("The game's record, with the players' names"),
    SCRIPT: phrase("Times, calls, taps and answers"),
    ANNOUNCED: phrase("What was announced at each photo"),
    EXPECTED: phrase("The moves and the result, as corrected"),
}
_LIBRARIES = ("foureyes", "av", "numba", "numpy", "onnxruntime", "opencv-python-headless", "pillow")
_SETTINGS = ("game", "rules", "strict", "family", "players", "options")
_IDLE = frozenset({"started", "resumed", "seated", "unclear", "ended"})
_MOST_FILES = 10_000


@dataclass(frozen=True)
class Report:
    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, record: Path, records: Path) -> "Report":
        """A damaged record is taken as it is, since that may be the bug."""
        files = {_ABOUT: _about(record), _RECORD: contents(record)}
        # The script is read first, so that it names no photo that came after the rest.
        if is_recording(folder := photos_of(record, records)):
            files |= {n: (folder / n).read_bytes() for n in _PURPOSES if (folder / n).is_file()}
            files |= {path.name: path.read_bytes() for path in sorted(folder.glob("*.jpg"))}
        return cls(f"foureyes-report-{record.stem}.zip", files)

    @property
    def photos(self) -> list[str]:
        return [name for name in self.files if name.endswith(".jpg")]

    def contents(self) -> list[tuple[str, str]]:
        """What is inside, for the person who is about to send it: names, and what each is."""
        listing = [(name, purpose) for name, purpose in _PURPOSES.items() if name in self.files]
        if not self.photos:
            return [*listing, (phrase("no photos"), phrase("None were kept of this game"))]
        return [
            *listing,
            (
                plural("{count} photo", "{count} photos", len(self.photos)),
                phrase("The table, with the rest made grey"),
            ),
        ]

    def zipped(self) -> bytes:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files.items():
                archive.writestr(name, data)
        return stream.getvalue()


def last_game(records: Path, current: Path | None = None) -> Path:
    """The newest record in which something happened: clearing the board begins an empty one."""
    newest = None
    for record in (*([current] if current else ()), *records_by_age(records)):
        newest = newest or record
        try:
            entries = salvage(record).entries
        except RecordError:
            return record
        if any(said.name not in _IDLE for entry in entries for said in entry.events):
            return record
    if newest is None:
        raise InputError("there is no game to report yet")
    return newest


def is_report(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A report's recording, or its record if it has no photos, for as long as the block lasts."""
    with TemporaryDirectory(prefix="foureyes-") as name:
        folder = Path(name)
        try:
            _unpack(path, folder)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError):
            raise InputError(f"{path} is not a foureyes report, or a damaged one") from None
        yield folder if is_recording(folder) and any(folder.glob("*.jpg")) else folder / _RECORD


def _unpack(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if len(members) > _MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
            raise InputError(f"{path} is over a report's limit of {MOST_BYTES >> 20} MB unpacked")
        about = json.loads(archive.read(_ABOUT))
        if not isinstance(about, dict) or about["format"] != FORMAT:
            raise ValueError
        if about["version"] not in range(1, VERSION + 1):
            raise InputError(f"{path} was written by a newer foureyes: please upgrade")
        archive.extractall(folder)


def _about(record: Path) -> bytes:
    versions, settings = {"python": platform.python_version()}, {}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    with suppress(RecordError):
        start = salvage(record).entries[0].change
        settings = {name: start.get(name) for name in _SETTINGS}
    system = f"{platform.system()} {platform.machine()}"
    about = {"settings": settings, "versions": versions, "system": system}
    return json.dumps({"format": FORMAT, "version": VERSION, **about}, indent=2).encode()

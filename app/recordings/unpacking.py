"""Opens a report, which may come from a stranger, into a folder."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from foureyes.engine.errors import InputError

FORMAT = "foureyes-report"
VERSION = 2
ABOUT = "report.json"
MOST_BYTES = 128 * 2**20
"""Unpacked."""
_MOST_FILES = 10_000


def is_report(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A report's files, as a recording, for as long as the block lasts."""
    with TemporaryDirectory(prefix="foureyes-") as name:
        try:
            _unpack(path, Path(name))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError):
            raise InputError(f"{path} is not a foureyes report, or a damaged one") from None
        yield Path(name)


def _unpack(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if len(members) > _MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
            raise InputError(f"{path} is over a report's limit of {MOST_BYTES >> 20} MB unpacked")
        # Python unpacks the other methods whole, whatever size the zip has stated.
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise InputError(f"{path} is not a foureyes report: it is not zipped with Deflate")
        for member in members:
            if not member.is_dir():
                name = folder / Path(member.filename.replace("\\", "/")).name
                with archive.open(member) as packed, name.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    about = json.loads((folder / ABOUT).read_bytes()) if (folder / ABOUT).exists() else None
    if not isinstance(about, dict) or about["format"] != FORMAT:
        raise ValueError
    if about["version"] not in range(1, VERSION + 1):
        raise InputError(f"{path} was written by a newer foureyes: please upgrade")

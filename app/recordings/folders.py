"""Where a user's games are kept, and small jobs on files."""

from contextlib import suppress
from pathlib import Path

from foureyes.data_folder import data_folder


def records_folder() -> Path:
    return data_folder() / "records"


def size_of(folder: Path) -> int:
    """Of the files in it, in bytes."""
    with suppress(OSError):
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0


def replace_file(path: Path, data: bytes) -> None:
    """It is hidden until it is whole, so that a kill leaves no broken file. Raises `OSError`."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()

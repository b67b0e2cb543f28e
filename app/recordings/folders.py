"""Where a user's games are kept. Nobody else on the computer may read them."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def records_folder() -> Path:
    return user_data_path("foureyes", appauthor=False) / "records"


def make_private(folder: Path) -> None:
    """Make the folder if need be, and close it to other users. Raises `OSError`."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # Some file systems have no permissions to set.
    with suppress(OSError):
        folder.chmod(folder.stat().st_mode & ~0o077)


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

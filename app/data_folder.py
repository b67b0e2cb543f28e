"""The folder of a user's games, photos and profiles. Nobody else on the computer may read it."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """It need not exist yet. If it does, as an older version left it, it is closed to others."""
    close_to_others(folder := user_data_path("foureyes", appauthor=False))
    return folder


def make_private(folder: Path) -> None:
    """Make the folder if need be, for its owner alone. Raises `OSError`."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    close_to_others(folder)


def close_to_others(folder: Path) -> None:
    # Some file systems have no permissions to set.
    with suppress(OSError):
        if (mode := folder.stat().st_mode) & 0o077:
            folder.chmod(mode & ~0o077)

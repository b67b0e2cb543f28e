"""Where this user's profiles are kept: one file each, written whole or not at all."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from foureyes.calibration import profile_file
from foureyes.calibration.profile import Profile
from foureyes.data_folder import data_folder
from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed, phrase
from foureyes.games.registry import GAMES
from foureyes.profiles.contents import check_contents

SUFFIX = ".foureyes"
USUAL_NAME = "my-set"

_NAME = re.compile(r"[^\W_][\w-]{0,39}")
# Windows keeps these for devices, whatever the ending.
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def folder() -> Path:
    return data_folder() / "profiles"


def tidy_name(name: str) -> str:
    """The same on every file system: "My Bricks" is "my-bricks"."""
    tidy = "-".join(unicodedata.normalize("NFC", name).lower().split())
    if not _NAME.fullmatch(tidy) or _DEVICE.fullmatch(tidy):
        raise InputError(
            phrase(
                "{name} cannot name a profile: use up to 40 letters, digits and hyphens",
                name=repr(name[:60]),
            )
        )
    return tidy


def names() -> list[str]:
    return sorted(unicodedata.normalize("NFC", path.stem) for path in folder().glob(f"*{SUFFIX}"))


def path_of(name: str) -> Path:
    return folder() / (tidy_name(name) + SUFFIX)


def stored(name: str) -> Profile:
    """As it was saved. Its fit may belong to an earlier release's networks."""
    return read_file(_existing(name))


def stored_or_new(name: str) -> Profile:
    return stored(name) if tidy_name(name) in names() else Profile()


def load(name: str, game: str | None = None) -> Profile:
    """Ready to read with. `game` is the one that was asked for, if any."""
    from foureyes.vision.teaching.fitting import refreshed

    profile = saved = stored(name)
    if game and saved.game and (wanted := GAMES.named(game)).grid.game != saved.game:
        taught = GAMES.named(saved.game).title
        raise InputError(
            phrase(
                "the profile {profile} is of {taught}, not of {game}",
                profile=tidy_name(name),
                taught=taught,
                game=wanted.title,
            )
        )
    if saved.game and (profile := refreshed(GAMES.kind(saved.game), saved)) is not saved:
        # On a read-only disk it is simply fitted again next time.
        with suppress(InputError), editing():
            if same(stored(name), saved):
                save(name, profile)
    return profile


def same(one: Profile, other: Profile) -> bool:
    """Whether they hold the same, but for the fit, which can be computed again."""
    held = [
        (
            {**vars(profile), "lessons": None, "fit": None},
            [(lesson.jpeg, lesson.cells) for lesson in profile.lessons],
        )
        for profile in (one, other)
    ]
    return held[0] == held[1]


@contextmanager
def editing() -> Iterator[None]:
    """Hold this from reading a profile to saving it, and any other foureyes waits its turn."""
    from filelock import FileLock

    lock = FileLock(folder().with_suffix(".lock"), is_singleton=True)
    with ExitStack() as held:
        with suppress(OSError):  # Writing will say why.
            folder().mkdir(parents=True, exist_ok=True)
            held.enter_context(lock)
            for left_by_a_kill in folder().glob(".*.part"):
                left_by_a_kill.unlink()
        yield


def save(name: str, profile: Profile) -> Path:
    with editing():
        write_file(path := path_of(name), profile)
    return path


def delete(name: str) -> None:
    """Works on a damaged profile too."""
    with editing():
        _existing(name).unlink()


def read_file(path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            profile = profile_file.decode(file.read(profile_file.MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    except profile_file.ProfileError as error:
        raise InputError(f"{path} {error}") from error
    try:
        check_contents(profile)
    except InputError as error:
        raise InputError(
            phrase("{path} is damaged: {cause}", path=str(path), cause=error.args[0])
        ) from error
    return profile


def write_file(path: Path, profile: Profile) -> None:
    data = profile_file.encode(profile)
    draft = path.with_name(f".{path.name}.part")
    if len(data) > profile_file.MAX_BYTES:
        raise InputError(
            phrase("the profile would be over its size limit: teach it from fewer photos")
        )
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            phrase("cannot write {path}: {cause}", path=str(path), cause=str(error.strerror))
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _existing(name: str) -> Path:
    if not (path := path_of(name)).exists():
        known = (
            phrase("choose from {choices}", choices=listed(names(), "or"))
            if names()
            else phrase("`foureyes calibrate` makes one")
        )
        raise InputError(
            phrase(
                "there is no profile called {profile}: {remedy}",
                profile=tidy_name(name),
                remedy=known,
            )
        )
    return path

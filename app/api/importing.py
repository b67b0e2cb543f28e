"""Stores the games of a video, or of any other source, in a library."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from msgspec import structs

from foureyes.api.replaying import Replay
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.profiles.choice import Choice
from foureyes.recordings.amending import amend
from foureyes.recordings.library import Library
from foureyes.recordings.log import Source
from foureyes.recordings.log_file import Claim
from foureyes.recordings.stored import Stored, holds_games
from foureyes.referee.evening import SEATS
from foureyes.referee.events import Event
from foureyes.referee.inputs import NamePlayers
from foureyes.referee.protocol import Settings

if TYPE_CHECKING:
    from foureyes.vision.finding.corners import Corners
    from foureyes.vision.sources import frames

# A long file is known by its size and by this many pieces, spread over it.
_SAMPLES, _SAMPLE_BYTES = 64, 2**16
_STAGING = ".import-"


@dataclass
class Import:
    """Iterate over it for a replay's events. Each game is stored whole, once it has ended."""

    run: Replay
    library: Library
    name: str | None = None
    """What to call the source, if its path does not say."""
    games: list[Stored] = field(default_factory=list, init=False)
    """Those with moves, as they are stored."""
    repeats: int = field(default=0, init=False)
    """How many of them an earlier import had stored."""
    _known: dict[int, Path] = field(default_factory=dict, init=False)
    """Those, by their number in the source."""

    def __iter__(self) -> Iterator[Event]:
        path = self.run.path = self.library.path_or_itself(self.run.path)
        if path.resolve().parent == self.library.records.resolve():
            raise InputError(phrase("that game is stored already"))
        name = (self.name or path.name).encode(errors="replace").decode()
        source = Source(name, _digest(path), 0)
        with _staging(self.library, source.digest) as staged:
            for known in self.library.summaries():
                if known.source and known.source.digest == source.digest:
                    self._known[known.source.number] = known.path
            if holds_games(path):
                yield from self.run
                with self.library.opened(path, self.run.settings) as found:
                    for each in found:
                        self._store(each, source, each.started)
                return
            self.run.library, began = staged, _when_filmed(path)
            for said in self.run:
                for summary in staged.summaries() if said.name == "ended" else ():
                    if (each := staged.read(summary.path)).game.end:
                        seconds = round(each.game.acts[0].seconds or 0)
                        self._store(each, source, began + timedelta(seconds=seconds))
                        staged.delete(summary.path.stem)
                yield said

    def _store(self, found: Stored, source: Source, started: datetime | None) -> None:
        if not found.game.moves:
            return
        source = structs.replace(source, number=len(self.games) + 1)
        known = self._known.get(source.number)
        stored = self.library.read(known) if known else self.library.add(found, source, started)
        self.repeats += bool(known)
        # Whoever forgot the names may give them the second time.
        people = (*self.run.settings.names, *[""] * SEATS)
        if stored.id and any(people) and not any(stored.game.names):
            names = tuple(people[seat - 1] for seat in stored.game.seats)
            stored = amend(self.library, stored.id, NamePlayers(names))
        self.games.append(stored)


class _CancelledError(Exception):
    pass


def import_games(
    path: Path,
    library: Library,
    settings: Settings | None = None,
    *,
    choice: Choice | None = None,
    corners: "Corners | None" = None,
    name: str | None = None,
    photos: bool = True,
    on_progress: Callable[[float], object] = lambda _: None,
    cancelled: Callable[[], bool] = lambda: False,
    on_error: Callable[[InputError], object] | None = None,
) -> list[Stored]:
    """Returns the games as they are stored, with any that an earlier import had stored.

    Progress is from 0 to 1. Once `cancelled`, it returns the games that were whole. Raises
    `InputError` if there is no game. A source that is cut off or has unreadable photos has its
    games stored; then `on_error` is told of that, or else it is raised.
    """

    def watched(source: "frames.Source") -> Iterator["frames.Frame"]:
        for frame in source:
            if cancelled():
                raise _CancelledError
            on_progress(min(frame.index / source.count, 1.0) if source.count else 0.0)
            yield frame

    def renamed(error: InputError) -> InputError:
        return InputError(str(error).replace(str(path), name, 1)) if name else error

    points = None if corners is None else [(x, y) for x, y in corners]
    run = Replay(path, settings or Settings(), (), choice or Choice(), points, watched)
    job = Import(replace(run, photos=photos), library, name)
    try:
        for _ in job:
            pass
    except _CancelledError:
        return job.games
    except InputError as error:
        raise renamed(error) if str(path) in str(error) else error from None
    for trouble in map(renamed, job.run.errors):
        if not (on_error and job.games):
            raise trouble
        on_error(trouble)
    if not job.games:
        raise no_game_in(name or path.name)
    on_progress(1.0)
    return job.games


def no_game_in(name: str) -> InputError:
    return InputError(phrase("no move of any game was seen in {name}", name=name))


@contextmanager
def games_in(library: Library, name: Path | str | None) -> Iterator[list[Stored]]:
    """As `Library.opened`. A video, photos or an older recording is refereed, and not stored.

    If it has been imported, it gives the stored games, with their names and corrections.
    """
    path = library.path_named(Path(name)) if name else library.records
    if not name or holds_games(path) or (path.is_dir() and not _has_photos(path)):
        with library.opened(name) as found:
            yield found
        return
    digest = _digest(path)
    known = [each for each in library.summaries() if each.source and each.source.digest == digest]
    if known:
        yield [library.read(each.path) for each in known]
        return
    with TemporaryDirectory(prefix="foureyes-") as folder:
        yield import_games(path, Library(Path(folder, "records")))


@contextmanager
def _staging(library: Library, digest: str) -> Iterator[Library]:
    """A library for the games until they are whole. What a killed import has left is removed."""
    home = library.records.parent
    claim = Claim(folder := home / f"{_STAGING}{digest}")
    try:
        library.make_private()
        for old in home.glob(f"{_STAGING}*"):
            with closing(Claim(old)) as its:
                if its.take():
                    shutil.rmtree(old, ignore_errors=True)
        if not claim.take():
            raise InputError(phrase("another foureyes is importing that file"))
    except OSError as error:
        raise InputError(f"games cannot be saved in {home}: {error.strerror}") from None
    with closing(claim):
        try:
            yield Library(folder / "records")
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _has_photos(folder: Path) -> bool:
    from foureyes.vision.sources.pictures import SUFFIXES

    return any(path.suffix.lower() in SUFFIXES for path in folder.glob("*"))


def _digest(path: Path) -> str:
    """Of a file's contents, or a folder's, whatever their names."""
    if path.is_dir():
        files = (each for each in path.iterdir() if each.is_file() and each.name[0] != ".")
        return hashlib.sha256("".join(sorted(map(_digest, files))).encode()).hexdigest()[:32]
    try:
        digest = hashlib.sha256(str(size := path.stat().st_size).encode())
        with path.open("rb") as file:
            for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
                file.seek(start)
                digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    return digest.hexdigest()[:32]


def _when_filmed(path: Path) -> datetime:
    """In local time: by a video's own word, or else by its file's time."""
    import av

    from foureyes.vision.sources.video import open_container

    when = datetime.fromtimestamp(int(path.stat().st_mtime))
    with suppress(av.FFmpegError, LookupError, ValueError, OverflowError, OSError):
        with open_container(path) as container:
            stated = datetime.fromisoformat(container.metadata["creation_time"])
        # A camera whose clock was never set says 1904 or 1970.
        when = (
            stated.astimezone().replace(tzinfo=None, microsecond=0) if stated.year > 2000 else when
        )
    return when

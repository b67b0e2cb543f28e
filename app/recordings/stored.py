"""A game that has been read from a file of any kind, with its photos."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from msgspec import structs

from foureyes.engine.errors import InputError, NotationError
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES
from foureyes.recordings.log import Log, Source
from foureyes.recordings.log_file import is_in_play
from foureyes.recordings.photos import with_photos
from foureyes.recordings.reading import is_record, logs_in
from foureyes.recordings.unpacking import is_report
from foureyes.referee import game_text
from foureyes.referee.game import Act, Game
from foureyes.referee.protocol import Settings
from foureyes.text_files import read_lines

# A written match of QuadroPlace takes about 5 kB.
_LARGEST_TEXT = 2**20


@dataclass(frozen=True)
class Stored:
    game: Game
    """Its acts have the photos that are still kept."""
    started: datetime | None = None
    path: Path | None = None
    """Of its log or its text. None for a game that is only in memory."""
    photos: Path | None = None
    source: Source | None = None
    """The file that it was imported from."""
    evening: str = ""
    """The `key` of the evening in whose score it counts."""
    amended: bool = False
    """The last thing that was done to it was done after it was stored, and can be taken back."""

    @classmethod
    def of(cls, log: Log, path: Path | None, photos: Path | None) -> "Stored":
        assert log.game
        there = {path.name for path in photos.glob("*.jpg")} if photos else set()
        kept = {view: photo for view, photo in log.photos.items() if photo.name in there}
        head, evening = log.head, log.arrangement.evening.key
        game, amended = with_photos(log.game, kept), log.entries[-1].amends
        return cls(game, head.started, path, photos, head.source, evening, amended)

    @property
    def id(self) -> str | None:
        return self.path.stem if self.path else None

    def photo_path(self, act: Act) -> Path | None:
        return self.photos / act.photo.name if self.photos and act.photo else None

    def open_to_review(self) -> Game:
        """The game as far as it can be gone over with no live line given away."""
        game = self.game
        if not game.keeps_secrets:
            return game
        if self.path is None or is_in_play(self.path):
            raise InputError(
                phrase("that game is still in play: it can be reviewed when it is over")
            )
        # It may yet be resumed, and only its last move can have made a line that is still live.
        standing = game.standing
        last = standing.index(game.moves[-1]) if game.moves else 1
        return structs.replace(game, acts=tuple(standing[:last]), question=None)


def is_written_game(path: Path) -> bool:
    return path.suffix.lower() == game_text.SUFFIX and not path.is_dir()


def holds_games(path: Path) -> bool:
    """Whether it says what was played, so that nothing need be refereed."""
    if path.is_dir():
        return bool(logs_in(path))
    return is_record(path) or is_report(path) or is_written_game(path)


def read_written(path: Path, given: Settings | None = None) -> list[Stored]:
    """`given` supplies what the file does not say."""
    lines, given = read_lines(path, _LARGEST_TEXT), given or Settings()
    try:
        games = game_text.read(GAMES, lines, replace(given, game=given.game or GAMES.usual))
    except InputError as error:
        raise NotationError(f"{path}: {error}") from None
    return [Stored(each.game, each.date, path) for each in games]

"""Imports dropped videos in the background, one after another, at full speed."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from foureyes.api.importing import import_games
from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, listed
from foureyes.games.registry import GAMES
from foureyes.live.feeds import MOST_TROUBLES, without_folder
from foureyes.profiles.choice import Choice
from foureyes.recordings.library import Library
from foureyes.referee import story
from foureyes.referee.game import Game
from foureyes.referee.protocol import Settings
from foureyes.vision.finding.corners import Corners

# Outcomes that are kept until someone closes them.
_MOST_OUTCOMES = 20


@dataclass
class Job:
    path: Path
    name: Text
    on_done: Callable[[], None]
    settings: Settings = field(default_factory=Settings)
    choice: Choice = field(default_factory=Choice)
    corners: Corners | None = None
    photos: bool = True
    """Whether its games keep their photos."""
    progress: float = 0.0
    cancelled: bool = False


class Importer:
    """Its methods may come from any thread."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._waiting = deque[Job]()
        """The first is under way."""
        self._outcomes = deque[dict[str, Any]](maxlen=_MOST_OUTCOMES)

    def add(self, job: Job) -> None:
        with self._lock:
            self._waiting.append(job)
            if len(self._waiting) == 1:
                threading.Thread(target=self._work, args=(job,), daemon=False).start()

    def cancel(self) -> None:
        """All that are waiting, too. The games that are whole stay stored."""
        with self._lock:
            for job in self._waiting:
                job.cancelled = True

    def dismiss(self) -> None:
        with self._lock:
            self._outcomes.clear()

    def state(self) -> dict[str, Any]:
        with self._lock:
            running = next(({"name": j.name, "progress": j.progress} for j in self._waiting), None)
            return {"running": running, "finished": [*self._outcomes]}

    def _work(self, job: Job) -> None:
        games: list[Game] = []
        troubles: list[InputError] = []
        try:
            games = self._imported(job, troubles.append)
        except InputError as refusal:
            troubles.append(refusal)
        finally:
            folder = job.path if job.path.is_dir() else job.path.parent
            error = joined(
                (without_folder(each, folder) for each in troubles[:MOST_TROUBLES]), "; "
            )
            job.on_done()
            outcome = {"name": job.name, "error": error, "cancelled": job.cancelled}
            with self._lock:
                self._outcomes.append(outcome | {"games": [*map(_in_words, games)]})
                self._waiting.popleft()
                if self._waiting:
                    threading.Thread(target=self._work, args=(self._waiting[0],)).start()

    def _imported(self, job: Job, on_error: Callable[[InputError], None]) -> list[Game]:
        def cancelled() -> bool:
            # Python waits for this thread when Ctrl-C has ended the main one.
            return job.cancelled or not threading.main_thread().is_alive()

        if cancelled():
            return []
        stored = import_games(
            job.path,
            self._library,
            job.settings,
            choice=job.choice,
            corners=job.corners,
            name=str(job.name) if job.path.is_dir() else None,
            on_error=on_error,
            photos=job.photos,
            on_progress=lambda share: setattr(job, "progress", share),
            cancelled=cancelled,
        )
        return [each.game for each in stored]


def _in_words(game: Game) -> dict[str, Any]:
    naming = story.naming_of(game)
    return {
        "seconds": game.moves[0].seconds if game.moves else None,
        "title": GAMES.named(game.grid.game).title,
        "players": listed(naming.of(player) for player in range(1, len(game.names) + 1)),
        "message": naming.words(story.last_word(game).message),
    }

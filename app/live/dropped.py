"""What dropped files are to a watched table: more of its game or another, with which corners."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from foureyes.engine.wording import Text
from foureyes.games.registry import GAMES
from foureyes.live.feeds import FILES, Playback
from foureyes.live.importing import Job
from foureyes.live.tapped_corners import kept_corners
from foureyes.live.watcher import Watcher
from foureyes.profiles.choice import Choice
from foureyes.referee.events import Event
from foureyes.referee.game import Game
from foureyes.referee.inputs import Starter
from foureyes.referee.protocol import Settings
from foureyes.refereeing.sequence import open_game
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners
from foureyes.vision.reading.view import View
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.frames import Frame

_DEPARTURES = frozenset({"started", "illegal", "taken_back", "reopened", "unclear"})
# Someone who photographs each move may miss one.
_MOST_PLACED = 2


class DroppedFiles:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._starters: dict[Hashable, int] = {}
        """By drop: the seat that began its game. Dropped again, that game has the same winner."""
        self._latest: tuple[Hashable, Game | None] | None = None
        """The last drop that began a game, and the table's game before that one."""

    def play(
        self, path: Path, name: Text, on_close: Callable[[], None], *, same: bool | None
    ) -> bool:
        """Show the files to the table, as more of its game if they are the `same` one.

        With None, their first picture decides. If that would end a game in play, it does nothing
        and returns False, for the players to be asked.
        """
        watcher, (corners, _) = self._watcher, _corners_for(self._watcher, path)
        opener = partial(open_game, profile=watcher.profile, corners=corners)
        feed = Playback(path, name, pause=0, opener=opener)
        if same is None:
            same = (corners is None) == (watcher.corners is None) and _follows(watcher, feed.first)
            game = watcher.table.game
            if not same and game and game.moves and not game.over:
                feed.close()
                return False
        feed.on_close = on_close
        watcher.announce(feed.notes)
        if same:
            watcher.use(feed, forget_corners=corners is None)
        else:
            watcher.do(lambda _: self._begin(feed, forget_corners=corners is None))
        return True

    def as_at_the_table(self, job: Job) -> Job:
        """With the table's names, mode, set and corners. The video may be of any game."""
        watcher = self._watcher
        settings, (corners, game) = watcher.table.settings, _corners_for(watcher, job.path)
        # Only unusual rules are a choice, which a video of another game is then refused for.
        usual = {GAMES.named(name).rule_sets[0] for name in GAMES}
        rules = None if settings.rules in usual else settings.rules
        return replace(
            job,
            settings=replace(settings, game=game, rules=rules),
            choice=Choice(watcher.profile),
            corners=corners,
            photos=watcher.session.keeps_photos,
        )

    def _begin(self, feed: Playback, *, forget_corners: bool) -> list[Event]:
        watcher, table = self._watcher, self._watcher.table
        if self._latest and self._latest[1] is table.previous and table.game:
            # The players may have put its starter right.
            self._starters[self._latest[0]] = table.game.seats[0]
        files = feed.path.iterdir() if feed.path.is_dir() else [feed.path]
        drop = frozenset((path.name, path.stat().st_size) for path in files)
        watcher.use(feed, new_table=True, forget_corners=forget_corners)
        seats = table.evening.seats(table.settings.players or 2)
        starter, self._latest = self._starters.setdefault(drop, seats[0]), (drop, table.previous)
        return watcher.session.apply(Starter(starter)) if starter in seats[1:] else []


def _follows(watcher: Watcher, first: Frame) -> bool:
    """Whether a picture shows what could come next after the last one that was dropped."""
    last, game = watcher.frame, watcher.table.game
    if not (last and game and isinstance(watcher.feed, Playback)):
        return False
    trial = Session(game.settings, profile=watcher.profile, corners=watcher.corners)
    trial.see(replace(last, index=0, seconds=None))
    said = [event.name for event in trial.see(replace(first, index=1, seconds=None))]
    return _DEPARTURES.isdisjoint(said) and said.count("placed") <= _MOST_PLACED


def _corners_for(watcher: Watcher, path: Path) -> tuple[Corners | None, str | None]:
    """Those tapped on earlier files, and their game, unless these are read better without."""
    corners, game = kept_corners(watcher.table, FILES)
    frame = next(iter(open_source(path, lambda index, error: None)), None) if corners else None
    if (
        not (corners and frame)
        or (np.divide(corners, frame.scale) > frame.image.shape[1::-1]).any()
    ):
        return None, None

    def doubt(corners: Corners | None, game: str | None) -> float:
        trial = Session(Settings(game), profile=watcher.profile, corners=corners)
        trial.read(frame, photo=True)
        view = trial.view
        return len(view.unsure) / len(view.board) if isinstance(view, View) else math.inf

    return (corners, game) if doubt(corners, game) <= doubt(None, None) else (None, None)

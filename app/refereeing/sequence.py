"""Opens a stored game so that it makes sense as one: in the right order, and at the right pace."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from foureyes.calibration.profile import Profile
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES
from foureyes.referee.events import Event, event
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners
from foureyes.vision.reading.view import View
from foureyes.vision.sources.files import Photos, open_source
from foureyes.vision.sources.frames import Frame, OnError, Source

# Nobody keeps up more than a piece a second, and misreading does not add three pieces.
_FASTEST_PACE, _FEWEST_PIECES = 1.0, 3
_SAMPLES = 5
_UPSETS = frozenset({"illegal", "taken_back", "corrected", "reopened"})

Trial = Callable[[], Session]
"""Makes a session that nobody hears."""


def open_game(
    path: Path,
    on_error: OnError,
    settings: Settings | None = None,
    profile: Profile | None = None,
    corners: Corners | None = None,
    *,
    skim: bool = False,
) -> tuple[Source, list[Event]]:
    """The source, and what to tell of how it is read. `corners` are in full-size pixels."""

    def trial() -> Session:
        given = settings or Settings()
        # Rules are left out: they may be another game's, which is for the real run to say.
        return Session(
            Settings(given.game, options=given.options), profile=profile, corners=corners
        )

    source = open_source(path, on_error, skim=skim)
    quiet = open_source(path, lambda index, error: None)
    if not isinstance(source, Photos) or not isinstance(quiet, Photos):
        if _is_time_lapse(quiet, trial):
            # Any of its frames may hold a move, so none is skimmed over.
            return _TimeLapse(open_source(path, on_error)), []
        return source, []
    by_time = quiet.by_time()
    if by_time and (upsets := _upsets(quiet, trial)) and _upsets(by_time, trial) < upsets:
        message = phrase(
            "The photos make better sense in the order that they were taken, so I use that."
        )
        note = event("reordered", message, photos=[photo.name for photo in by_time.paths])
        return replace(by_time, on_error=on_error), [note]
    return source, []


@dataclass(frozen=True)
class _TimeLapse:
    video: Source
    photos = False

    @property
    def count(self) -> int | None:
        return self.video.count

    @property
    def duration(self) -> float | None:
        return self.video.duration

    def __iter__(self) -> Iterator[Frame]:
        return (replace(frame, settled=True) for frame in self.video)


def _is_time_lapse(video: Source, trial: Trial) -> bool:
    """Whether pieces arrive faster than people can play them."""
    needed = max(_FEWEST_PIECES, _FASTEST_PACE * (video.duration or 0))
    cells, fewest = max(GAMES.grid(name).size for name in GAMES), 0
    last, session, seen = (video.count or 1) - 1, trial(), False
    samples = {round(last * part / (_SAMPLES - 1)) for part in range(_SAMPLES)}
    for frame in video if needed <= cells else ():
        if frame.index not in samples:
            continue
        session.read(frame, photo=True)
        if isinstance(view := session.view, View) and not view.reading.hand_over_board:
            pieces = sum(map(bool, view.board))
            fewest, seen = min(fewest, pieces) if seen else pieces, True
            if pieces - fewest >= needed:
                return True
            if len(view.board) < needed:
                break
    return False


def _upsets(photos: Photos, trial: Trial) -> int:
    """How often a replay departs from one game that is played from the start, a move a photo."""
    session, events = trial(), list[Event]()
    for frame in photos:
        events += session.see(replace(frame, seconds=None))
    boards = [said.fields["board"] for said in events if said.name == "started"]
    placements = Counter(said.frame for said in events if said.name == "placed")
    return (
        sum(said.name in _UPSETS for said in events)
        + len(boards[1:])
        + sum(bool(board.strip("./ ")) for board in boards)
        + sum(count - 1 for count in placements.values())
    )

"""Chooses the frames that are worth keeping as photos."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from foureyes.calibration.profile import Profile
from foureyes.engine.observation import Observation
from foureyes.referee.events import Event
from foureyes.referee.game import Photo
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Frame

# Whoever looks into one of these needs the views before and after it too.
_DISPUTES = frozenset({"illegal", "question", "corrected"})
# A game is known to have begun a view or two after it did.
_RECENT = 3


@dataclass(frozen=True, eq=False)
class Sight:
    """How the pictures are read. Each time that this is set, there is a new one."""

    profile: Profile | None = None
    tapped: bool = False
    """A person has said where the board is."""
    searches: bool = False


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame in which the board was read."""

    frame: Frame
    view: View
    seen: Observation
    number: int
    """The table's count of views."""
    turn: Sequence[int]
    """For each cell of the game, the view's cell."""
    sight: Sight

    @property
    def clear(self) -> bool:
        """No hand was by the board."""
        return self.seen.covered is None

    def photo(self, name: str, *, whole: bool) -> Photo:
        pose = self.view.pose
        cells = [self.turn[cell] for cell in (0, pose.columns - 1, -1, -pose.columns)]
        a, b, c, d = map(tuple, pose.centres[cells].round(1).tolist())
        width, height = map(int, pose.picture_size)
        return Photo(name, (width, height), (a, b, c, d), self.clear, whole)


class Picker:
    """Each change on the board, each visit of a hand, and both sides of each dispute."""

    def __init__(self) -> None:
        self._recent = deque[Shot](maxlen=_RECENT)
        self._kept: Shot | None = None
        self._wants_next = False

    def at_the_start(self, shot: Shot | None, began: int, turn: Sequence[int]) -> list[Shot]:
        """For a game that began at the view numbered `began`."""
        recent = [*self._recent, *([shot] if shot else ())]
        since = [each for each in recent if each.number >= began] or recent[-1:]
        self._recent.extend([shot] if shot and shot.clear else ())
        alike = [replace(each, turn=turn) for each in since if len(each.turn) == len(turn)]
        self._kept, self._wants_next = alike[-1] if alike else None, not (shot and shot.clear)
        return alike

    def picked(self, shot: Shot | None, events: Sequence[Event], *, told: bool) -> list[Shot]:
        """After one input. It is `told` if it came from a person."""
        news = any(said.name != "unclear" for said in events)
        disputed = told or any(said.name in _DISPUTES for said in events)
        last = self._kept.number if self._kept else 0
        shots = [each for each in [*self._recent][-1:] if disputed and each.number > last]
        if shot and (news or self._is_wanted(shot)):
            shots.append(shot)
            self._wants_next = not shot.clear
        self._wants_next |= disputed
        self._kept = shots[-1] if shots else self._kept
        self._recent.extend([shot] if shot and shot.clear else ())
        return shots

    def _is_wanted(self, shot: Shot) -> bool:
        """A change is kept even if nothing is said of it yet."""
        if not self._kept or self._kept.sight is not shot.sight:
            return True
        if shot.clear and (self._wants_next or shot.seen.visit):
            return True
        view, before = shot.view, self._kept.view
        pairs = enumerate(zip(view.board, before.board, strict=False))
        return any(now != was and cell not in view.unsure for cell, (now, was) in pairs)

"""From frames to events: the one way that photos, video and cameras all take."""

from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike
from platformdirs import user_data_path

from foureyes.calibration.profile import Profile
from foureyes.engine.observation import Observation
from foureyes.games.registry import GAMES
from foureyes.referee.events import Event
from foureyes.referee.table import Table
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.raster import Image, Raster

if TYPE_CHECKING:
    from foureyes.vision.following.follower import Follower
    from foureyes.vision.reader import BoardReader


def records_folder() -> Path:
    """Where games are saved for this user."""
    return user_data_path("foureyes", appauthor=False) / "records"


class Pipeline:
    """Reads each frame, and shows the table what it read. For one thread at a time."""

    def __init__(
        self,
        table: Table,
        *,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
        searches: bool = False,
    ) -> None:
        """`corners` has shape (4, 2), in the frames' pixels.

        With `searches`, each new scene is searched for a piece that has been handed over.
        """
        self.table = table
        self._profile, self._corners, self._searches = profile, corners, searches
        self._follower: Follower | None = None
        self._game: str | None = None

    @property
    def view(self) -> View | NoBoard | None:
        """Of the latest frame that was read."""
        return self._follower.view if self._follower else None

    @property
    def moving(self) -> bool:
        """Something has changed since then."""
        return self._follower is not None and self._follower.moving

    @property
    def reader(self) -> "BoardReader":
        return self._following().reader

    def see(
        self,
        image: Image | Raster,
        frame: int,
        seconds: float | None = None,
        *,
        photo: bool = False,
        refereeing: bool = True,
    ) -> list[Event]:
        """A `photo`, or a frame with no time, is a settled view by itself.

        Without `refereeing` the frame is read, and the table is told nothing.
        """
        follower = self._following()
        seen = (
            follower.see_photo(image) if photo or seconds is None else follower.see(image, seconds)
        )
        if isinstance(follower.view, View) and self._corners is not None:
            self._corners = follower.view.pose.corners  # The next reader starts from here.
        if not refereeing:
            return []
        if seen is None:
            events = self.table.wait(frame, seconds, moving=follower.moving)
        elif isinstance(seen, NoBoard):
            return self.table.see(None, frame, seconds, photo=photo, advice=seen.advice)
        else:
            events = self.table.see(seen, frame, seconds, photo=photo)
        return events

    def see_last(self, frame: int, seconds: float | None) -> list[Event]:
        """The video has ended, maybe before its last change had settled."""
        seen = self._follower and self._follower.see_last()
        return self.table.see(seen, frame, seconds) if isinstance(seen, Observation) else []

    def use_profile(
        self, profile: Profile | None, frame: int, seconds: float | None
    ) -> list[Event]:
        """Read the board again with another profile. What then differs was misread, not played."""
        self._profile, follower = profile, self._following()
        follower.reader = GAMES.reader(self._game, profile=profile, corners=self._corners)
        seen = follower.see_again()
        return self.table.see(seen, frame, seconds) if seen else []

    def _following(self) -> "Follower":
        from foureyes.vision.following.follower import Follower

        game = self.table.expected_game
        if not self._follower or game != self._game:
            reader = GAMES.reader(game, profile=self._profile, corners=self._corners)
            self._follower = self._follower or Follower(reader, searches=self._searches)
            self._follower.reader, self._game = reader, game
        return self._follower

"""When to tell the players that the board cannot be seen."""

from foureyes.engine.observation import Observation
from foureyes.engine.wording import Text, phrase

# Hands come and go all through a game. In video, only one that stays is worth a word. Seconds.
_WORTH_SAYING = 3.0
# After this many photos in a row, a "hand" is more likely an elbow at rest or a mistake than a
# move being made, and the cells that it leaves in view are judged.
_RESTING_PHOTOS = 3

_NO_BOARD = phrase("I cannot see the board.")
_HAND = phrase("A hand is over the board.")


class Obstruction:
    def __init__(self) -> None:
        self.message: Text | None = None
        """What has been in the way for long enough to matter."""
        self._cause: Text | None = None
        self._since = 0.0
        self._views = 0
        self._told: Text | None = None

    @property
    def is_a_hand(self) -> bool:
        """One was over the board in the last view."""
        return self._cause == _HAND

    def lets_through(self, seen: Observation | None, clock: float, *, photo: bool) -> bool:
        cause = _NO_BOARD if seen is None else _HAND if seen.reading.hand_over_board else None
        if cause != self._cause:
            self._cause, self._since, self._views, self._told = cause, clock, 0, None
        self._views += 1
        clear = cause is None or (cause == _HAND and photo and self._views > _RESTING_PHOTOS)
        lasted = clock - self._since
        self.message = cause if not clear and (photo or lasted > _WORTH_SAYING) else None
        return clear

    def news(self) -> Text | None:
        """`message`, the first time that it is asked for."""
        news = self.message if self.message != self._told else None
        self._told = self.message
        return news

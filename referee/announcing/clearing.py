"""Keeps the clearing of a board from deciding its game.

To the tracker, some orders of clearing are take-backs and others are faults, and a board that
empties is all but proof that the game was over. But players also clear a game that they give up.
"""

from foureyes.referee.announcing.announcer import Odds
from foureyes.referee.announcing.questions import is_disputed
from foureyes.referee.tracking.history import History
from foureyes.referee.tracking.hypothesis import Hypothesis


class Clearing:
    """Holds the odds from when the board last stood whole."""

    def __init__(self) -> None:
        self.suspended: Odds | None = None
        """A result was in doubt, and pieces have been lifted since. It waits for a person."""
        self._disputed: Odds | None = None
        self._uncalled: Odds | None = None
        """A line stood that might be called."""

    @property
    def whole(self) -> Odds | None:
        """Those to end the game on, in place of the latest."""
        return self._uncalled or self.suspended

    def see(self, odds: Odds, told: History) -> None:
        """Before anything is said of new odds."""
        self.suspended = self._disputed if self._suspends(odds.chosen, told) else None
        if not self.suspended:
            self._disputed = odds if is_disputed(odds.beam, told) else None
        if not self._keeps_the_uncalled(odds.chosen):
            self._uncalled = odds if odds.chosen.referee.callable else None

    def heard(self) -> None:
        """A person has spoken, and the result may follow from that."""
        self.suspended = self._disputed = None

    def _suspends(self, now: Hypothesis, told: History) -> bool:
        """Once it does, putting the pieces back does not end it."""
        if not self._disputed:
            return False
        before = self._disputed.chosen
        untold = len(now.history.first_game.outcome) > len(told.outcome)
        lifted = self.suspended is not None or _has_lifted(before, now)
        return untold and lifted and not _has_played_on(before, now)

    def _keeps_the_uncalled(self, now: Hypothesis) -> bool:
        if not self._uncalled:
            return False
        before = self._uncalled.chosen
        ruled = now.history.first_game.outcome != before.history.outcome
        return _has_lifted(before, now) and not (ruled or _has_played_on(before, now))


def _has_lifted(before: Hypothesis, now: Hypothesis) -> bool:
    fewer = sum(map(bool, now.physical)) < sum(map(bool, before.physical))
    return fewer or len(now.history.starts) > 1


def _has_played_on(before: Hypothesis, now: Hypothesis) -> bool:
    since, plies = before.history.last.occurrence.time.spell, now.history.first_game.plies
    return any(ply.mover and ply.occurrence.time.spell > since for ply in plies)

from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.observation import Observation, Visit
from foureyes.games.registry import GAMES
from foureyes.recordings.observations import packed, unpacked, with_reading
from tests.app.painted import CORNERS
from tests.referee.sight import reading_of

GRID = GAMES.grid("quarto")
BOARD = GAMES.named("quarto").parse_board("..../..a./.7../21..")


@pytest.mark.parametrize("quarters", range(4))
def test_cues_fit_a_photo_that_is_read_from_another_side(quarters):
    visit = Visit(0.9, None, np.array([0.5] + [np.inf] * 15), np.arange(16) / 10)
    live = replace(reading_of(GRID, BOARD), corners=CORNERS)
    seen = Observation(live, watched=True, visit=visit, covered=np.arange(16) < 2, handed=3)
    stored = unpacked(packed(seen))
    assert stored.reading.probabilities == pytest.approx(live.probabilities, rel=0.1)
    turned = reading_of(GRID, BOARD, quarters=quarters)
    again = with_reading(stored, replace(turned, corners=np.roll(CORNERS, -quarters, axis=0)))
    assert np.array_equal(again.reading.probabilities, live.probabilities)
    assert (again.watched, again.handed, again.changed) == (True, 3, None)
    assert (again.visit.hand, again.visit.side, again.visit.nearest.argmin()) == (0.9, None, 0)
    assert (again.covered.dtype, again.covered.sum()) == (bool, 2)

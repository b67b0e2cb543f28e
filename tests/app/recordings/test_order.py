from datetime import datetime
from itertools import permutations
from unittest.mock import Mock

import pytest

from tests.app.shelf import WON, play


@pytest.mark.parametrize("games", [*permutations(WON, 2)], ids="+".join)
def test_games_that_begin_in_one_second_are_listed_as_they_were_played(games, library, monkeypatch):
    one_second = Mock(now=lambda: datetime(2026, 5, 1, 20))
    monkeypatch.setattr("foureyes.recordings.log.datetime", one_second)
    played = [play(library, WON[game], game).id for game in (*games, games[0])]
    assert len({row["started"] for row in library.rows()}) == 1
    assert [row["id"] for row in library.rows()] == played

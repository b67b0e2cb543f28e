"""Whatever happens, every account of a game agrees with what was announced.

The accounts are the live game, the resumed game, the list, the record, the export, the report and
the recording. They agree on moves, players, result and doubts.

For a long search:  FOUREYES_EVENINGS=2000 pytest -s tests/app/recordings/test_invariant.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from foureyes.games.registry import GAMES
from foureyes.referee.protocol import MODES, Settings
from tests.app.recordings.random_evening import DEEDS, RandomEvening

EVENINGS = int(os.environ.get("FOUREYES_EVENINGS", 3))
"""For each game."""
_IN_TURN = """move doubtful_move answer kill move tap rename fill_the_disk call undo put_back wait
    move clear fill_the_disk amend move meddle accept press stop new_game"""
EVERY_DEED = [(occurrence, 1, 2) for occurrence in _IN_TURN.split()]
small = st.integers(0, 7)


@pytest.mark.parametrize("game", list(GAMES))
def test_all_accounts_of_a_game_agree(game, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    rules, counts = GAMES.named(game), []

    @settings(
        max_examples=EVENINGS,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @example(rules.rule_sets[0], "strict", 2, True, EVERY_DEED)
    @given(
        st.sampled_from(rules.rule_sets),
        st.sampled_from(MODES),
        st.sampled_from(rules.player_counts),
        st.booleans(),
        st.lists(st.tuples(st.sampled_from(DEEDS), small, small), min_size=8, max_size=24),
    )
    def search(rule_set, mode, players, video, occurrences):
        with TemporaryDirectory() as folder:
            chosen = Settings(game, rule_set, players=players).in_mode(mode)
            evening = RandomEvening(Path(folder), chosen, video)
            evening.play(occurrences)
            counts.append(evening.check())

    search()
    print(f"{game}: {sum(counts)} games in {len(counts)} evenings")
    assert sum(counts) >= EVENINGS / 2

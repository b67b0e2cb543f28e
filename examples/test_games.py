"""Tests over your own photos and games. Ours are rendered: name your own files here.

pytest examples/test_games.py
"""

from pathlib import Path

import pytest

from foureyes.testing import assert_reads, assert_replays

ROOT = Path(__file__).parents[1]
# Each was left by `foureyes watch --record`, or has an expected.txt that a person wrote.
GAMES = sorted({path.parent for path in ROOT.glob("fixtures/formats/*/expected.*")})


def test_a_photo_shows_this_board() -> None:
    assert_reads(ROOT / "games/quarto/demo/04.jpg", "...e/..../..../2.85")


def test_some_photos_show_these_moves() -> None:
    assert_replays(ROOT / "fixtures/sequences/quarto-take-back", moves="a@b3 4@a1", winner=0)


@pytest.mark.parametrize("folder", GAMES, ids=lambda path: path.name)
def test_a_game_is_still_refereed_as_it_was_played(folder: Path) -> None:
    assert_replays(folder)

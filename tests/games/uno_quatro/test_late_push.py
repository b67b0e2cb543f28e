"""A Push tile that is pushed only after later tiles have been dropped."""

import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import moves

LATE = {
    "beside": ("a1=r2 a2=r5 a3=r1p d1=g3", "a1=r5 a2=r1p a3=.", "a2=r1p d1=g3"),
    "to its left": ("f1=r2 f2=r5 f3=r1p b1=g3", "f1=r5 f2=r1p f3=.", "f2=r1p b1=g3"),
    "on top": ("a1=r2 a2=r5 a3=r1p a4=g1", "a1=r5 a2=r1p a3=g1 a4=.", "a2=r1p a3=g1"),
    "twice": ("d1=r2 d2=r5 d3=r1p g1=g3 a1=b3", "d1=r5 d2=r1p d3=.", "d2=r1p g1=g3 a1=b3"),
}


@both_ways
@pytest.mark.parametrize(("played", "push", "told"), LATE.values(), ids=LATE)
def test_tiles_keep_the_order_in_which_they_were_seen_to_come(played, push, told, video):
    camera = Camera("uno-quatro", video=video)
    camera.play(played)
    said = camera.show(*push.split())
    assert moves(said) == [(1 + n % 2, *move.split("=")) for n, move in enumerate(told.split())]
    assert len(moves(said)) > 2 or not any("guessed" in each.fields for each in said)

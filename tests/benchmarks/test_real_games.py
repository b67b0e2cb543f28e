from pathlib import Path

import pytest

from benchmarks.real_games import Footage, marked


def boards(*rows):
    return [tuple(row.ljust(64, ".")) for row in rows]


GAME = Footage(Path(), "quadroplace", boards("xx", "xx.o", "xx.o.x"), "look", False)


@pytest.mark.parametrize(
    ("followed", "seen", "invented", "whole"),
    [
        (("xx", "xx", "xx.o", "xx.o.x"), 2, 0, 1),
        (("xx", "xx.o.x"), 0, 1, 0),
        (("xx", "xx.x", "xx.x.x"), 1, 1, 0),
        (("xx", "xx.o", "xx.oo", "xx.o", "xx.o.x"), 2, 2, 0),
        ((), 0, 0, 0),
    ],
)
def test_a_move_is_seen_only_alone_and_in_its_colour(followed, seen, invented, whole):
    counts = marked(GAME, boards(*followed))
    assert (counts["seen"], counts["missed"]) == (seen, 2 - seen)
    assert (counts["invented"], counts["whole"]) == (invented, whole)

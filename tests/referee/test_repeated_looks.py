"""A look counts once, however often a still camera repeats it, and in whatever order."""

from random import Random

import pytest

from tests.referee.any_game import Camera
from tests.referee.play import TALL_ROW

seeded = pytest.mark.parametrize("seed", range(6))


def some_camera(seed):
    """With photos or video, and the cues of a view from its tripod or from a swaying hand."""
    return Camera("quarto", video=bool(seed % 2)), {"drift": [0.0, 0.01, 0.3][seed % 3]}


def with_noise(chance, likelier, other, share):
    share += chance.uniform(-0.1, 0.1) * share * (1 - share)
    return {likelier: share, other: 1 - share}


def facts(events):
    return [e.fields["player"] for e in events if e.name == "won" and "guessed" not in e.fields]


@seeded
def test_a_piece_that_is_missed_again_and_again_makes_no_wrong_winner(seed):
    (camera, cues), chance = some_camera(seed), Random(seed)
    share = chance.uniform(0.7, 0.9)
    camera.play("a4=2 b4=7 c4=b")
    camera.show("a1=0", reads={"a1": with_noise(chance, ".", "0", share)})
    for _ in range(chance.choice([12, 60])):
        camera.show(reads={"a1": with_noise(chance, ".", "0", share)}, hand=False, **cues)
    camera.show("d4=e", reads={"a1": with_noise(chance, ".", "0", share)})
    assert 2 not in facts(camera.said + camera.table.finish())


@seeded
def test_a_piece_that_is_misread_again_and_again_makes_no_line(seed):
    (camera, cues), chance = some_camera(seed), Random(seed)
    share = chance.uniform(0.7, 0.97)
    camera.play(" ".join(TALL_ROW[:-1]))
    camera.show("d4=c", reads={"d4": with_noise(chance, "e", "c", share)})
    for _ in range(60):
        camera.show(reads={"d4": with_noise(chance, "e", "c", share)}, hand=False, **cues)
    assert not facts(camera.said + camera.table.finish())


@seeded
def test_sixty_equal_looks_say_what_one_says(seed):
    (camera, cues), chance = some_camera(seed), Random(seed)
    share = chance.uniform(0.55, 0.85) if seed else 0.7
    camera.show("b2=3", reads={"b2": {"3": share, "2": 1 - share}})
    first = camera.chance("b2", "3")
    for _ in range(60):
        camera.show(reads={"b2": with_noise(chance, "3", "2", share)}, hand=False, **cues)
    assert camera.chance("b2", "3") == pytest.approx(first, abs=0.01)
    assert first == pytest.approx(share, abs=0.05)


@seeded
def test_the_order_of_looks_does_not_matter(seed):
    chance = Random(seed)
    shares = [chance.uniform(0.7, 0.9), chance.uniform(0.1, 0.3)] if seed else [0.8, 0.2]

    def after(first, second):
        camera, cues = some_camera(seed)
        camera.show("b2=3", reads={"b2": {"3": first, "2": 1 - first}})
        for _ in range(chance.randint(1, 5)):
            camera.show(reads={"b2": {"3": second, "2": 1 - second}}, hand=False, **cues)
        return camera.chance("b2", "3")

    assert after(*shares) == pytest.approx(after(*shares[::-1]), abs=0.01)

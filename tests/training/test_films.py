"""Rendered films are fair: their digits can be read and their boards can be seen."""

from dataclasses import replace

import numpy as np
import pytest

from foureyes.games.registry import GAMES
from training.films.scripts import script_for
from training.render import tile_art


@pytest.mark.parametrize("game", list(GAMES))
def test_a_film_of_two_games_clears_the_board_by_handfuls_between_them(game):
    script = script_for(game, 20_004, games=2)
    (_, first), (start, second) = script.games

    assert first == script_for(game, 20_004)
    assert second.settings == first.settings and second.moves != first.moves
    counts = [np.count_nonzero(beat.board) for beat in script.beats[len(first.beats) - 1 :]]
    clearing = counts[: start - len(first.beats) + 2]
    assert len(clearing) > 2 and clearing[-1] == 0 and (np.diff(clearing) < 0).all()
    assert script.seat(start + 1, 1) == script.seat(1, 2)


@pytest.mark.parametrize("held_out", [False, True])
def test_every_listed_font_has_ten_different_digits(held_out):
    try:
        families = tile_art.typefaces(held_out)
    except FileNotFoundError as error:
        pytest.skip(str(error))
    for font in (font for family in families for font in family):
        assert len({tile_art.lettering(font, digit).tobytes() for digit in "0123456789"}) == 10


def test_a_thing_between_the_camera_and_the_board_is_found_by_its_tags():
    pytest.importorskip("moderngl", reason="the renderer is not installed")
    from training import held_out
    from training.films.studio import out_of_the_way
    from training.render import meshes
    from training.render.scene import Material, Solid

    table, rng = held_out.tabletop("quarto", 1, (25, 30))
    camera = table.camera(rng, (960, 540), 0.6)
    towards = (camera.position - table.middle) * [1, 1, 0]
    towards *= 4.5 / np.linalg.norm(towards)
    mug = Solid(meshes.slab(meshes.circle(), 1, 3), np.eye(4), Material(np.ones(3)))
    front, behind = (
        replace(mug, placement=meshes.placement(table.set.table_top + side * towards))
        for side in (1, -1)
    )

    assert out_of_the_way(table, camera, [front, behind]) == [behind]

"""A cell that has changed for good is a move, a fault, a question or a remark, within 3 s."""

from dataclasses import replace

import numpy as np
import pytest

from tests.referee.any_game import Camera, both_ways
from tests.referee.play import moves, names, only
from tests.referee.sight import photo_of

GAMES = [
    ("quarto", "a4=2 b3=5", "c2=9"),
    ("uno-quatro", "b1=r2 c1=r5", "c2=r3"),
    ("quadroplace", "c4=x e5=o", "c2=x"),
]
any_game = pytest.mark.parametrize(("game", "played", "move"), GAMES)


def read_as(move, chance):
    return {move[:2]: {move[3:]: chance, ".": 1 - chance}}


@any_game
@pytest.mark.parametrize("hand", [True, False], ids=["hand seen", "hand missed"])
@pytest.mark.parametrize("chance", [0.6, 0.8, 0.9, 0.99])
def test_a_faint_new_piece_is_spoken_of(game, played, move, chance, hand):
    camera = Camera(game, video=True)
    camera.play(played)
    said = camera.show(move, reads=read_as(move, chance), hand=hand) + camera.wait(0.5)
    assert any(e.fields.get("cell") == "c2" or e.fields.get("cells") == ["c2"] for e in said)


@any_game
@pytest.mark.parametrize("chance", [0.0001, 0.01])
def test_so_is_one_that_only_the_pixels_show_after_a_hand(game, played, move, chance):
    camera = Camera(game, video=True)
    camera.play(played)
    unseen = read_as(move, chance)
    assert only(camera.show(move, reads=unseen) + camera.wait(0.5), "unclear")["cells"] == ["c2"]
    assert not camera.show(reads=unseen, hand=False) + camera.wait(9)
    camera.correct(*move.split("="))
    assert camera.table.referee.board == tuple(camera.board)


@any_game
def test_so_is_a_piece_that_seems_to_have_gone(game, played, move):
    camera = Camera(game, video=True)
    camera.play(f"{played} {move}")
    first = played.split()[0]
    said = camera.show(f"{first[:2]}=.", reads=read_as(first, 0.3), hand=False) + camera.wait(0.5)
    assert [each.fields["cells"] for each in said] == [[first[:2]]]


def test_of_two_faint_pieces_in_photos_one_is_asked_about_and_the_other_is_spoken_of():
    camera, faint = Camera("quarto"), read_as("c2=9", 0.55) | read_as("a1=0", 0.55)
    camera.play("a4=2 b3=5")
    for _ in range(12):  # From a timer, so that a move between two is unlikely.
        camera.show()
    said = camera.show("c2=9", "a1=0", reads=faint) + camera.show(reads=faint)
    assert names(said) == ["question", "unclear"]
    assert sorted(cell for each in said for cell in each.fields["cells"]) == ["a1", "c2"]


def test_glare_that_passes_is_not_spoken_of():
    camera = Camera("quadroplace", video=True)
    camera.play("c4=x e5=o")
    glare = list(camera.board)
    glare[0] = 1
    for board, before in ((glare, camera.board), (camera.board, glare)):
        faint = {0: ({1: 0.6, 0: 0.4}, 1)} if board is glare else {}
        seen = replace(photo_of(camera.grid, board, before=before, cells=faint), watched=True)
        assert not camera.table.see(seen, camera.frame, camera.seconds) + camera.wait(1)
    assert not camera.wait(9)


@both_ways
def test_a_disc_that_is_none_of_our_colours_is_told_and_its_colour_asked(video):
    camera, before = Camera("uno-quatro", video=video), [0] * 42
    flat = dict.fromkeys(range(1, len(camera.grid.contents)), 1 / 160)
    for number, (cell, colour) in enumerate(
        zip([35, 36, 28, 29, 21, 22, 14], "RYRYRYY", strict=True)
    ):
        camera.board[cell] = 1
        discs = dict.fromkeys(np.flatnonzero(camera.board).tolist(), (flat, 1))
        seen = photo_of(camera.grid, camera.board, before=before, cells=discs)
        said = camera.see(replace(seen, reading=replace(seen.reading, unnumbered=np.ones(42))))
        name, before = camera.grid.cell_name(cell), list(camera.board)
        assert [move[:2] for move in moves(said)] == [(1 + number % 2, name)]
        assert "won" not in names(said)
        question = only(said, "question")
        # The last may make a line, which is asked about instead: the answer is Yes.
        assert question["cells"] == ([name] if number < 6 else ["a1", "a2", "a3", "a4"])
        said = camera.table.answer(next(o for o in question["options"] if o[0] == colour))
    assert only(said, "won")["player"] == 1

"""The shipped models, on rendered pictures that they never trained on."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES
from foureyes.games.uno_quatro.hand import tiles_shown
from foureyes.vision.reading.overlay import draw_overlay
from foureyes.vision.reading.view import NoBoard
from foureyes.vision.sources.pictures import read_picture
from training.labels import compare, read_labels

PICTURES = Path(__file__).parents[2] / "fixtures" / "pictures"
LABELS = {
    label.file.removesuffix(".jpg"): label for label in read_labels(PICTURES / "labels.jsonl")
}


def picture(name):
    return read_picture(PICTURES / f"{name}.jpg").image


def errors(name, view, corners=None):
    return compare(LABELS[name], view, view.pose.corners if corners is None else corners)[1]


@pytest.mark.parametrize("game", ["quarto", "uno-quatro", "quadroplace"])
def test_the_game_is_recognised_and_every_cell_is_read(game):
    view = GAMES.reader().read(picture(game))
    assert view.reading.grid.game == game
    assert errors(game, view) == []
    assert not view.reading.hand_over_board


def test_tall_counters_on_round_cells_are_read():
    view = GAMES.reader().read(picture("quadroplace-round"))
    assert errors("quadroplace-round", view) == []


def test_a_small_board_in_a_large_picture_is_found():
    canvas = cv2.resize(picture("no-board"), (2400, 1600))
    canvas[900:1380, 1500:2140] = picture("quarto")
    view = GAMES.reader().read(canvas)
    assert errors("quarto", view, view.pose.corners - [1500, 900]) == []


def test_a_picture_on_its_side_reads_the_same():
    image = picture("quarto")
    view = GAMES.reader().read(np.ascontiguousarray(np.rot90(image)))
    x, y = view.pose.corners.T
    assert errors("quarto", view, np.column_stack([image.shape[1] - 1 - y, x])) == []


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [2, 1, 0, 3]])
def test_tapped_corners_give_the_board_whichever_way_round_they_go(order):
    reader = GAMES.reader(corners=LABELS["quarto"].corners[order] + 5)
    assert errors("quarto", reader.read(picture("quarto"))) == []


def test_corners_that_cross_are_refused():
    with pytest.raises(InputError, match="round the board"):
        GAMES.reader(corners=LABELS["quarto"].corners[[0, 2, 1, 3]])


def test_cells_out_of_frame_are_unsure_and_named():
    right = int(LABELS["quarto"].corners[:, 0].max()) - 45
    view = GAMES.reader().read(picture("quarto")[:, :right])
    outside = np.flatnonzero(view.pose.centres[:, 0] > right + 30)
    assert len(outside) and set(outside) <= set(view.unsure)
    assert "cuts off" in " ".join(map(str, view.advice))


def test_the_grid_of_a_board_that_has_not_moved_stays_exactly_where_it_was():
    reader, image = GAMES.reader(), picture("quarto")
    first = reader.read(image)
    assert np.array_equal(reader.read(image // 2, after=first).pose.corners, first.pose.corners)
    nudged = reader.read(np.roll(image, 9, axis=1), after=first)
    assert np.abs(nudged.pose.corners - first.pose.corners - [9, 0]).max() < 4


def test_a_hand_is_noticed_and_what_it_hides_is_unsure():
    clear = GAMES.reader().read(picture("quarto"))
    view = GAMES.reader().read(picture("quarto-hand"), after=clear)
    assert view.reading.hand_over_board
    assert view.unsure
    assert all(
        view.board[cell] == clear.board[cell] for cell in range(16) if cell not in view.unsure
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [("quarto-steep", "too steep"), ("quarto-low", "too low"), ("one-colour", "told apart")],
)
def test_a_poor_view_gets_advice(name, words):
    assert words in " ".join(map(str, GAMES.reader().read(picture(name)).advice))


@pytest.mark.parametrize(
    ("name", "part", "words"),
    [
        ("no-board", np.s_[:], "No board found"),
        ("tray-from-behind", np.s_[:], "from behind"),
        ("uno-quatro", np.s_[:, :400], "cut off"),
        ("ten-by-ten", np.s_[:], "10 by 10"),
        ("quarto", np.s_[:1, :1], "too small"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(name, part, words):
    refusal = GAMES.reader().read(picture(name)[part])
    assert isinstance(refusal, NoBoard)
    assert words in refusal.advice


@pytest.mark.parametrize("shape", [(40, 3000), (3000, 40), (33, 33), (480, 640)])
@pytest.mark.parametrize("levels", [1, 256])
def test_blank_and_noisy_pictures_of_any_shape_hold_no_board(shape, levels):
    image = np.random.default_rng(0).integers(0, levels, (*shape, 3), np.uint8)
    assert isinstance(GAMES.reader().read(image), NoBoard)


def test_an_overlay_draws_on_a_copy_and_only_near_the_board():
    image = picture("quarto")
    view = GAMES.reader().read(image)
    changed = (draw_overlay(image, view, [0]) != image).any(axis=2)
    assert np.array_equal(image, picture("quarto"))
    assert changed.any()
    assert not changed[:5, :5].any()


def beside_the_board(name, cells, low, high):
    """A wider picture, with copies of some cells at its right; and the view of its board."""
    image = picture(name)
    canvas = cv2.copyMakeBorder(image, 0, 0, 0, 260, cv2.BORDER_CONSTANT, value=(170, 175, 180))
    view = GAMES.reader().read(canvas)
    for index, cell in enumerate(cells):
        centre = np.array(divmod(cell, view.pose.columns)[::-1])
        (left, top), (right, bottom) = view.pose.project([centre + low, centre + high]).astype(int)
        x = image.shape[1] + 20 + 80 * index
        canvas[200 : 200 + bottom - top, x : x + right - left] = image[top:bottom, left:right]
    return canvas, view


def test_tiles_held_up_beside_the_tray_are_read_from_left_to_right():
    cells = [35, 36, 39]
    canvas, view = beside_the_board("uno-quatro", cells, -0.46, 0.46)
    assert all(view.board[cell] for cell in cells)
    assert tiles_shown(GAMES.reader(), canvas, view) == [view.board[cell] for cell in cells]


def test_the_one_piece_set_apart_is_read_and_a_huddle_of_spares_is_not():
    for name, expected in [("quarto-handed", 1 + 0xA), ("quarto", None)]:
        reader, image = GAMES.reader(), picture(name)
        assert reader.read(image, spares=True).piece_set_apart == expected


@pytest.mark.parametrize("thing", ["mug", "pen"])
def test_a_mug_or_a_pen_by_the_board_is_neither_a_handed_piece_nor_a_second_one(thing):
    reader, image = GAMES.reader(), picture("quarto-handed")
    if thing == "mug":
        cv2.ellipse(image, (450, 400), (30, 20), 0, 0, 360, (215, 215, 210), -1)
        cv2.rectangle(image, (420, 335), (480, 400), (215, 215, 210), -1)
        cv2.ellipse(image, (450, 335), (30, 20), 0, 0, 360, (240, 240, 235), -1)
        cv2.ellipse(image, (450, 335), (24, 15), 0, 0, 360, (40, 50, 70), -1)
    else:
        cv2.line(image, (440, 330), (460, 430), (40, 50, 150), 14)
    assert reader.read(image, spares=True).piece_set_apart == 1 + 0xA

from dataclasses import fields

import cv2
import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.reading import Reading
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.games.registry import GAMES
from foureyes.vision.reading.cells import Cells, read_cells
from foureyes.vision.reading.view import SURE


def decode(grid, evidence):
    """`evidence` maps a cell to {notation: probability}. Other cells are clearly empty."""
    chances = np.full((grid.size, len(grid.contents)), 1e-9)
    for cell in range(grid.size):
        for notation, chance in evidence.get(grid.cell_name(cell), {".": 1}).items():
            chances[cell, grid.contents.index(notation)] = chance
    reading = Reading(grid, chances / chances.sum(axis=1, keepdims=True), np.ones(grid.size))
    board, confidence = GAMES.kind(grid.game).decoder.decode(reading)
    return {
        name: (
            grid.contents[board[grid.parse_cell(name)]],
            confidence[grid.parse_cell(name)] >= SURE,
        )
        for name in evidence
    }


def test_a_doubtful_quarto_piece_is_settled_by_its_twin_standing_elsewhere():
    read = decode(QUARTO, {"a1": {"3": 0.999, "b": 0.001}, "c2": {"3": 0.6, "b": 0.4}})
    assert read == {"a1": ("3", True), "c2": ("b", True)}


def test_two_cells_that_could_each_hold_either_piece_are_both_unsure():
    read = decode(QUARTO, {"a1": {"3": 0.6, "b": 0.4}, "c2": {"3": 0.55, "b": 0.45}})
    assert read == {"a1": ("3", False), "c2": ("b", False)}


def test_a_clear_duplicate_is_reported_and_not_explained_away():
    clear = {"3": 0.9999, "b": 0.0001}
    assert decode(QUARTO, {"a1": clear, "c2": clear}) == {"a1": ("3", True), "c2": ("3", True)}


def test_a_piece_that_is_hard_to_name_is_still_a_piece():
    blurred = {".": 0.2} | {f"{piece:x}": 0.1 for piece in range(8)}
    assert decode(QUARTO, {"b2": blurred})["b2"][0] != "."


def test_a_hidden_cell_on_a_crowded_board_stays_unsure():
    evidence = {QUARTO.cell_name(cell): {f"{cell:x}": 1} for cell in range(15)}
    evidence["d1"] = {".": 0.5} | {f"{piece:x}": 0.5 / 16 for piece in range(16)}
    assert decode(QUARTO, evidence)["d1"][1] is np.False_


def test_a_doubtful_cell_under_a_clear_tile_holds_a_tile():
    read = decode(UNO_QUATRO, {"a1": {".": 0.7, "r3": 0.3}, "a2": {"b1": 1}})
    assert read["a1"] == ("r3", True)


def test_something_behind_the_tray_high_above_the_tiles_is_no_tile():
    assert decode(UNO_QUATRO, {"c5": {".": 0.2, "r3": 0.8}})["c5"] == (".", True)


def test_a_tile_that_clearly_floats_is_reported():
    assert decode(UNO_QUATRO, {"c5": {".": 1e-5, "r3": 1}})["c5"][0] == "r3"


def opinion(state, traits, **more):
    blank = {field.name: np.zeros((len(state), 3)) for field in fields(Cells)}
    plain = {"in_frame": np.ones(len(state)), "marked": np.zeros(len(state))}
    return Cells(**blank | plain | more | {"state": state, "traits": traits})


@pytest.mark.parametrize("number", [7, 10, None])
def test_a_tile_is_one_whether_or_not_its_print_can_be_read(number):
    traits = np.eye(1, 23) * 9
    if number:
        traits[0, 4 + number] = 5
    cells = opinion(np.array([[3.0, 8, -8, 8]]), traits, middles=np.eye(1, 3))
    assert GAMES.kind("uno-quatro").decoder.occupied(cells)[0] > 0.9


@pytest.mark.parametrize(("colour", "tile"), [((0.1, 0.1, 0.4), False), ((0.8, 0.1, 0.1), True)])
def test_a_plain_face_of_the_frames_own_colour_is_the_case_behind_it(colour, tile):
    traits, frame = np.eye(23)[None, [0, 14]].sum(1) * 9, np.array([[0.15, 0.15, 0.6]])
    state, middles = np.array([[3.0, 8, -8, 8]]), np.array([colour])
    cells = opinion(state, traits, middles=middles, between=frame)
    assert (GAMES.kind("uno-quatro").decoder.occupied(cells)[0] > 0.5) == tile


@pytest.mark.parametrize(
    ("face", "number", "named"),
    [
        ((0.05, 0.05, 0.06), 10, False),
        ((0.9, 0.88, 0.8), 10, False),
        ((0.1, 0.15, 0.4), 10, True),
        ((0.9, 0.9, 0.9), 7, True),
    ],
)
def test_a_black_or_white_disc_has_none_of_our_colours(face, number, named):
    traits = np.eye(23)[None, [3, 4 + number]].sum(1) * 9
    cells = opinion(np.array([[3.0, 8, -8, 8]]), traits, middles=np.array([face]))
    colours = GAMES.kind("uno-quatro").decoder.pieces(cells).reshape(4, -1).sum(axis=1)
    assert (colours.max() > SURE, colours.max() < 0.3) == (named, not named)


@pytest.mark.parametrize(("yellow", "red", "discs"), [(4, 0, 4), (16, 14, 30), (30, 2, 2)])
def test_far_more_plain_faces_of_one_colour_than_of_the_other_are_a_backing(yellow, red, discs):
    colours = [1] * yellow + [0] * red
    traits = (np.eye(23)[colours] + np.eye(23)[14]) * 9
    state = np.tile([3.0, 8, -8, 8], (len(colours), 1))
    cells = opinion(state, traits, middles=np.eye(3)[colours])
    assert (GAMES.kind("uno-quatro").decoder.occupied(cells) > 0.5).sum() == discs


def chances_of_the_darker_side(colours, opinions, pictured=None):
    """For clear counters of these colours, which the reader thinks darker by these log-odds."""
    count, colours = len(colours), np.array(colours)
    measures = np.pad(colours, ((0, 0), (0, 1))) + np.random.default_rng(0).normal(
        0, 0.02, (count, 4)
    )
    state, traits = np.tile([8.0, 8, -8, 8], (count, 1)), np.outer(opinions, [0, 1])
    middles = colours if pictured is None else np.array(pictured)
    cells = opinion(state, traits, measures=measures, middles=middles, between=middles)
    return GAMES.kind("quadroplace").decoder.pieces(cells)[:, 0]


def test_two_sides_of_equal_brightness_are_kept_apart_by_colour():
    opinions = np.random.default_rng(0).normal(0, 1.4, 12)
    darker = chances_of_the_darker_side([[0.8, 0.2, 0.2], [0.2, 0.5, 0.3]] * 6, opinions)
    assert np.abs(darker - 0.5).min() > 0.45
    assert len(set(darker[::2] > 0.5)) == 1
    assert set(darker[1::2] > 0.5) == set(darker[::2] < 0.5)


def test_the_darker_side_is_the_one_that_measures_darker():
    blue, orange = [0.2, 0.4, 0.7], [0.85, 0.4, 0.1]
    darker = chances_of_the_darker_side([blue, orange] * 6, [-2, 2] * 6)
    assert (darker[::2] > SURE).all()
    assert (darker[1::2] < 1 - SURE).all()


def test_two_dim_hues_are_two_sides_though_the_reader_calls_both_dark():
    darker = chances_of_the_darker_side([[0.04, 0.12, 0.12], [0.16, 0.13, 0.26]] * 6, [5] * 12)
    assert (darker > 0.5).tolist() == [True, False] * 6


def test_the_picture_has_the_last_word_on_which_side_is_darker():
    purple = [0.4, 0.2, 0.55]
    judged, pictured = [[0.2, 0.6, 0.5], purple] * 6, [[0.05, 0.2, 0.2], purple] * 6
    darker = chances_of_the_darker_side(judged, [0, 1] * 6, pictured)
    assert (darker > 0.5).tolist() == [True, False] * 6


def test_grey_on_black_that_the_reader_takes_for_white_is_not_surely_light():
    judged, pictured = (
        [[level] * 3 for level in levels]
        for levels in ((0.9, 0.83, 0.85, 0.63), (0.87, 0.36, 0.8, 0.32))
    )
    darker = chances_of_the_darker_side(judged, [-4, 1, -4, 4], pictured)
    assert (darker > 0.5).tolist() == [False, True, False, True]


@pytest.mark.parametrize("hub", [0, 0.12])
def test_a_counter_is_measured_over_its_face_and_not_by_a_hub_in_its_middle(hub):
    pose = BoardPose.from_corners([(80, 80), (360, 80), (360, 360), (80, 360)], 8, 8, (440, 440))
    image, green = np.full((440, 440, 3), 190, np.uint8), (60, 120, 20)
    for radius, colour in ((0.42, green), (hub, (200, 200, 200))):
        cv2.circle(image, (200, 200), round(40 * radius), colour, -1)
    cells = read_cells(image, pose, GAMES.kind("quadroplace").network)
    assert np.abs(cells.middles[27] - np.array(green[::-1]) / 255).max() < 0.15


def test_a_counter_that_looks_like_neither_side_is_unsure():
    colours = [[0.1] * 3, [0.9] * 3] * 6 + [[0.55] * 3]
    assert 1 - SURE < chances_of_the_darker_side(colours, [4, -4] * 6 + [0])[-1] < SURE

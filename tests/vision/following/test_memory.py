"""The shipped change reader on drawn boards, beside a still reader that is as wrong as we like."""

import cv2
import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.vision.following.memory import Memory
from foureyes.vision.reading.changes import looks_of
from tests.referee.sight import reading_of

CELL = 40
RED, YELLOW, BLACK, WHITE = (30, 30, 200), (30, 200, 230), (25, 25, 25), (245, 245, 245)


class Table:
    def __init__(self, grid):
        self.grid, self.memory, self.rng = grid, None, np.random.default_rng(0)
        right, foot = CELL * (grid.columns + 1), CELL * (grid.rows + 1)
        corners = [(2 * CELL, 2 * CELL), (right, 2 * CELL), (right, foot), (2 * CELL, foot)]
        self.size = right + 2 * CELL, foot + 2 * CELL
        self.pose = BoardPose.from_corners(corners, grid.rows, grid.columns, self.size)

    def at(self, name):
        return np.rint(self.pose.centres[self.grid.parse_cell(name)]).astype(int).tolist()

    def show(self, image, told=(), sure=0.965):
        """The cells that then hold a piece. The still reader is `sure` of the pieces `told`.

        By default it is as sure as it was, in the median, that real white discs were not there.
        """
        board = [dict(told).get(self.grid.cell_name(cell), 0) for cell in range(self.grid.size)]
        reading = reading_of(self.grid, board, sure)
        noisy = cv2.GaussianBlur(image, (0, 0), 0.8) + self.rng.normal(0, 2, image.shape)
        looks = looks_of(noisy.clip(0, 255).astype(np.uint8), self.pose)
        memory = self.memory or Memory.first(looks, reading)
        read, _, self.memory = memory.read(looks, reading, np.zeros(self.grid.size, bool))
        self.filled = 1 - read.probabilities[:, 0]
        return {self.grid.cell_name(cell) for cell in np.flatnonzero(self.filled > 0.5)}


class Tray(Table):
    def __init__(self):
        super().__init__(UNO_QUATRO)
        self.show(self.drawn())

    def drawn(self, discs=(), coat=None, light=1.0):
        behind = np.full((*self.size[::-1], 3), (90, 120, 140), np.uint8)
        if coat:
            cv2.ellipse(behind, self.at(coat), (70, 130), 10, 0, 360, RED, -1)
        for name, colour in dict(discs).items():
            cv2.circle(behind, self.at(name), 19, colour, -1)
            cv2.circle(behind, self.at(name), 10, np.multiply(colour, 0.8).tolist(), 1)  # A ridge.
        windows = np.zeros(behind.shape[:2], np.uint8)
        for centre in np.rint(self.pose.centres).astype(int).tolist():
            cv2.circle(windows, centre, 15, 1, -1)
        return (np.where(windows[..., None], behind, (150, 60, 10)) * light).astype(np.uint8)


@pytest.mark.parametrize("colour", [RED, YELLOW, BLACK, WHITE])
def test_each_drop_is_seen_though_the_still_reader_is_sure_that_the_tray_is_empty(colour):
    tray, discs = Tray(), {}
    for name in ("d1", "d2", "a1"):
        discs[name] = colour
        assert tray.show(tray.drawn(discs)) == set(discs)
    assert tray.show(tray.drawn()) == set()


@pytest.mark.parametrize("where", ["b1", "d2", "g1"])
def test_a_red_coat_behind_the_tray_is_no_disc_and_leaves_none(where):
    tray = Tray()
    assert tray.show(tray.drawn(coat=where)) == set()
    assert tray.show(tray.drawn()) == set()


def test_a_drop_that_a_passer_by_obscured_is_found_afterwards():
    tray = Tray()
    tray.show(tray.drawn({"d1": RED}, coat="d2"))
    assert tray.show(tray.drawn({"d1": RED})) == {"d1"}


def test_a_change_of_light_is_no_move():
    tray = Tray()
    tray.show(tray.drawn({"d1": YELLOW}))
    for light in (0.5, 1.2, 0.7):
        assert tray.show(tray.drawn({"d1": YELLOW}, light=light)) == {"d1"}


def test_looking_again_makes_it_no_surer():
    tray = Tray()
    tray.memory, chances = None, []
    for _ in range(12):
        tray.show(tray.drawn({"d1": RED}), {"d1": 1}, sure=0.4)
        chances.append(tray.filled[UNO_QUATRO.parse_cell("d1")])
    assert np.ptp(chances) < 0.05


def test_glare_that_passed_for_a_counter_is_empty_once_play_has_shown_both_sides():
    board, counters = Table(QUADROPLACE), {}
    y, x = np.mgrid[: board.size[1], : board.size[0]]
    dark = ((x + CELL // 2) // CELL + (y + CELL // 2) // CELL) % 2 == 1
    across, down = board.at("e5")
    glare = 0.8 * np.exp(-((np.hypot(x - across, y - down) / 16) ** 2))[..., None]
    squares = np.where(dark[..., None], 35, (170, 200, 215)) * (1 - glare) + 240 * glare

    def shown():
        image = squares.astype(np.uint8)
        for name, side in counters.items():
            cv2.circle(image, board.at(name), 16, (20, 20, 20), -1)
            cv2.circle(image, board.at(name), 15, (RED, (200, 235, 245))[side - 1], -1)
        return board.show(image, counters | {"e5": 2}, sure=0.98)

    assert shown() == {"e5"}
    for name, side in (("b2", 1), ("g7", 2), ("c3", 1)):
        counters[name] = side
        held = shown()
    assert held == set(counters)


def test_a_still_reader_that_is_sure_of_a_coming_and_a_going_is_believed_where_no_change_shows():
    tray = Tray()
    for told in ({"d1": 1}, {"d1": 1}, {}):
        assert tray.show(tray.drawn(), told, sure=0.9999) == set(told)
        assert abs(tray.filled[UNO_QUATRO.parse_cell("d1")] - 0.5) > 0.49

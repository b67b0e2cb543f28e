import numpy as np
import pytest

from foureyes.calibration.pose import BoardPose, corner_centres
from foureyes.games.registry import GAMES
from foureyes.refereeing.gauge import gauged
from foureyes.vision.reading.view import NoBoard, View
from tests.referee.sight import reading_of

SIZE = (960, 600)


def picture(level=140):
    return np.full((SIZE[1], SIZE[0], 3), level, np.uint8)


def view(degrees=55, distance=11, game="quarto", aside=0, advice=()):
    """An empty board, from a camera in front of its near edge. `distance` is in cells."""
    grid, angle = GAMES.grid(game), np.radians(degrees)
    x, y = (corner_centres(grid.rows, grid.columns) - (grid.columns - 1) / 2).T
    depth = distance - y * np.cos(angle)
    corners = np.column_stack([x + aside, y * np.sin(angle)]) / depth[:, None] * SIZE[0]
    pose = BoardPose.from_corners(corners + np.array(SIZE) / 2, grid.rows, grid.columns, SIZE)
    return View(
        GAMES.kind(game), pose, reading_of(grid, grid.empty_board), grid.empty_board, (), advice
    )


def test_a_good_view_hides_nothing_and_needs_no_tip():
    gauge = gauged(picture(), view())
    assert (gauge.level, gauge.tip, gauge.hidden) == ("good", "", ())


def test_from_low_down_tall_pieces_will_hide_cells_but_never_the_near_row():
    gauge = gauged(picture(), view(28))
    assert (gauge.level, str(gauge.tip)[:16]) == ("fair", "Raise the camera")
    assert gauge.hidden and max(gauge.hidden) < 12
    assert gauged(picture(), view(28, 16, "quadroplace")).hidden == ()


def test_cells_that_are_cut_off_or_in_glare_are_named():
    gauge = gauged(picture(), view(aside=4))
    assert (gauge.level, "back" in str(gauge.tip), {cell % 4 for cell in gauge.hidden}) == (
        "poor",
        True,
        {3},
    )
    image, (x, y) = picture(), view().pose.centres[5].astype(int)
    image[y - 9 : y + 9, x - 9 : x + 9] = 255
    assert gauged(image, view()).hidden == (5,)
    assert gauged(picture(255), view()).level == "good"


@pytest.mark.parametrize(
    ("image", "seen", "tip"),
    [
        (picture(30), view(28), "add light"),
        (picture(), view(distance=40), "closer"),
        (picture(), view(88, advice=("Too steep.",)), "Too steep."),
        (picture(), NoBoard("No board found."), "No board found."),
    ],
)
def test_a_poor_view_gets_the_one_tip_that_helps_most(image, seen, tip):
    gauge = gauged(image, seen)
    assert (gauge.level, tip in str(gauge.tip)) == ("poor", True)

from dataclasses import replace

import cv2
import numpy as np
import pytest

from foureyes.calibration.lens import Optics, SeenPose
from foureyes.calibration.profile import MOST_LESSONS, Fit, Lesson, Profile
from foureyes.calibration.profile_file import decode
from foureyes.engine.errors import InputError
from foureyes.engine.quarto.grid import QUARTO
from foureyes.games.registry import GAMES
from foureyes.vision.teaching.course import Course
from foureyes.vision.teaching.fitting import refreshed
from foureyes.vision.teaching.lessons import opened, with_lessons
from tests.home_made import (
    BOARD,
    CORNERS,
    FIXTURES,
    PLAY,
    corner_error,
    is_turn_of,
    lessons,
    parse,
    taught,
    teach_from,
)


def test_a_set_that_is_misread_is_read_rightly_once_taught():
    (profile, check), image = taught(), cv2.imread(PLAY)
    assert not is_turn_of(GAMES.reader("quarto").read(image).board, BOARD)
    assert is_turn_of(GAMES.reader(profile=profile).read(image).board, BOARD)
    assert "top" in check.learnt
    assert check.right_before < check.right <= check.cells == 48
    assert profile.optics((800, 450)).plain


def test_a_mirrored_camera_is_noticed_and_corners_stay_in_its_own_pixels():
    profile, _ = teach_from((cv2.flip(image, 1), board) for image, board in lessons())
    assert profile.mirrored
    image, corners = cv2.flip(cv2.imread(PLAY), 1), CORNERS * (-1, 1) + (799, 0)
    for taps in (None, corners):
        view = GAMES.reader(profile=profile, corners=taps).read(image)
        assert is_turn_of(view.board, BOARD)
        assert corner_error(view.pose.corners, corners) < 10


def test_a_known_lens_is_taken_out_and_corners_stay_in_its_own_pixels():
    optics = Optics((800, 450), -0.3)
    margin = (np.array(optics.straight_size) - optics.size) / 2
    sources = optics.to_straight(np.stack(np.meshgrid(range(800), range(450)), axis=-1)) - margin
    bent = cv2.remap(cv2.imread(PLAY), np.float32(sources), None, cv2.INTER_CUBIC)
    reader = GAMES.reader(profile=replace(taught()[0], bend=-0.3))
    view = reader.read(bent, after=reader.read(bent))
    assert is_turn_of(view.board, BOARD)
    assert corner_error(view.pose.corners, optics.to_picture(CORNERS + margin)) < 10


@pytest.mark.parametrize("claimed", ["0123/4567/89ab/cdef", "..../.3../..f./...."])
def test_a_photo_of_some_other_position_is_refused(claimed):
    with pytest.raises(InputError, match="do not seem to stand"):
        Course(GAMES.kind("quarto"), Profile("quarto")).add(lessons()[0][0], parse(claimed))


def test_a_repeated_photo_and_unmoved_pieces_are_refused_and_any_photo_can_be_taken_again():
    (first, full), (second, fewer), _ = lessons()
    course = Course(GAMES.kind("quarto"), Profile("quarto"))
    course.add(first, full)
    dimmer, mirrored = cv2.convertScaleAbs(first, alpha=0.93), cv2.flip(first, 1)
    with pytest.raises(InputError, match="photo 1 again"):
        course.add(dimmer, full)
    for unmoved in (dimmer, mirrored):
        with pytest.raises(InputError, match="still stand as in photo 1"):
            course.add(unmoved, fewer)
    course.add(second, fewer)
    with pytest.raises(InputError, match="still stand as in photo 2"):
        course.add(second, full, at=0)
    course.add(dimmer, full, at=0)
    assert course.photos == 2


def test_the_first_released_format_is_fitted_again_and_reads_its_set():
    profile = decode((FIXTURES / "formats/profile-1.foureyes").read_bytes())
    assert (profile.game, profile.words["hollow"], len(profile.lessons)) == ("quarto", "taped", 3)
    stale = replace(profile, fit=Fit("of an earlier network", profile.fit.arrays))
    fresh = refreshed(GAMES.kind("quarto"), stale)
    assert fresh.fit.seal != stale.fit.seal
    assert refreshed(GAMES.kind("quarto"), fresh) is fresh
    assert is_turn_of(GAMES.reader(profile=fresh).read(cv2.imread(PLAY)).board, BOARD)


def test_the_first_released_format_reads_its_set_no_worse_than_its_own_release_did():
    reader = GAMES.reader(profile=decode((FIXTURES / "formats/profile-1.foureyes").read_bytes()))
    photos = [*lessons(), (cv2.imread(PLAY), BOARD)]
    views = [reader.read(image) for image, _ in photos]
    assert all(
        is_turn_of(view.board, board) for view, (_, board) in zip(views, photos, strict=True)
    )
    assert not any(view.unsure for view in views)


def test_a_profile_of_one_game_leaves_another_as_it_is():
    image = cv2.imread(FIXTURES / "pictures/quadroplace.jpg")
    plain, lent = (GAMES.reader("quadroplace", profile=p).read(image) for p in (None, taught()[0]))
    assert np.array_equal(plain.reading.probabilities, lent.reading.probabilities)


def test_a_lesson_keeps_nothing_of_the_room():
    image, _, _ = opened(taught()[0].lessons[0], QUARTO)
    assert np.ptp(image[:, :40]) < 3
    assert np.ptp(lessons()[0][0][:, :40]) > 30


def test_a_full_profile_forgets_its_oldest_correction_and_keeps_what_was_taught():
    many = [Lesson(bytes([n]), CORNERS, (), correction=n > 2) for n in range(MOST_LESSONS + 1)]
    kept = with_lessons(Profile("quarto"), [*many, many[0]]).lessons
    assert [lesson.jpeg[0] for lesson in kept] == [0, 1, 2, *range(4, MOST_LESSONS + 1)]


def test_a_strongly_bent_grid_gives_its_lens_away_with_no_profile():
    image, reader = cv2.imread(FIXTURES / "pictures/quadroplace.jpg"), GAMES.reader("quadroplace")
    straight = reader.read(image)
    # The lens is centred beside the board, which is where it bends a grid most.
    low, high = straight.pose.corners.min(axis=0), straight.pose.corners.max(axis=0)
    optics = Optics(tuple(((high - low) * (1.5, 1.3)).astype(int).tolist()), -0.5)
    shift = (low + high - optics.straight_size) / 2 + (high - low) * (0.15, 0)
    pixels = np.stack(np.meshgrid(*map(range, optics.size)), axis=-1)
    bent = cv2.remap(image, np.float32(optics.to_straight(pixels) + shift), None, cv2.INTER_CUBIC)
    view = reader.read(bent)
    assert not isinstance(straight.pose, SeenPose)
    # The reader pulls centres towards where it expected them, so one look falls short.
    assert -0.6 < view.pose.optics.bend < -0.2
    assert sorted(view.board) == sorted(straight.board)
    true = optics.to_picture(straight.pose.corners - shift)
    assert corner_error(view.pose.corners, true) < 0.15 * view.pose.cell_pixels


@pytest.mark.parametrize(("game", "colours"), [("uno-quatro", "rb"), ("quadroplace", "xo")])
def test_tiles_and_counters_are_read_as_their_owner_sorts_them(game, colours):
    image, contents = cv2.imread(FIXTURES / f"pictures/{game}.jpg"), GAMES.grid(game).contents
    exchange = str.maketrans(colours, colours[::-1])
    usual = GAMES.reader(game).read(image).board
    theirs = tuple(contents.index(contents[held].translate(exchange)) for held in usual)
    lit = [(np.uint8(255 * (image / 255) ** gamma), theirs) for gamma in (0.8, 1.25)]
    profile, check = teach_from(lit, Profile(game))
    assert "colour" in check.learnt
    assert GAMES.reader(profile=profile).read(image).board == theirs

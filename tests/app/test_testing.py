import pytest

import foureyes
from foureyes.testing import assert_reads
from tests.app.painted import save

BOARD = "..../..a./.7../2..."


@pytest.fixture
def photo(painted, tmp_path):
    return save(tmp_path / "0.png", BOARD)


def test_a_board_may_be_written_from_any_side_but_not_in_a_mirror(painted, tmp_path):
    photo = save(tmp_path / "0.png", "..../..a./.7../21..")
    assert assert_reads(photo, "..../..a./.7../21..").found
    assert_reads(photo, "2.../17../..a./....")
    with pytest.raises(AssertionError):
        assert_reads(photo, "..../.a../..7./..12")


def test_a_misread_photo_shows_both_boards_from_the_writers_side(photo):
    with pytest.raises(AssertionError) as failure:
        assert_reads(photo, "2.../.f../..a./....")
    assert str(failure.value).splitlines()[:5] == [
        f"{photo} is read differently on b3:",
        "",
        "     expected           seen",
        "  4  2  .  .  .      4  2  .  .  .",
        "  3  .  f* .  .      3  .  7* .  .",
    ]


def test_another_game_fails_the_test_and_a_typing_mistake_is_an_input_error(photo):
    with pytest.raises(AssertionError, match="as quarto, not quadroplace"):
        assert_reads(photo, "8/8/8/8/8/8/8/8")
    with pytest.raises(foureyes.InputError):
        assert_reads(photo, "..../..a./.7..")

import pytest

import foureyes
from foureyes.testing import assert_reads, assert_replays
from tests.app.painted import GAME, paint, save, save_video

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


MOVES = "2@a1 7@b2 a@c3 f@d4"


@pytest.fixture
def photos(painted, tmp_path):
    for number, board in enumerate(GAME):
        save(tmp_path / f"photos/{number}.png", board)
    return tmp_path / "photos"


def failure(*arguments, **expected):
    with pytest.raises(AssertionError) as failed:
        assert_replays(*arguments, **expected)
    return str(failed.value)


def test_moves_a_board_and_a_winner_may_be_written_from_any_side(photos):
    assert assert_replays(photos, moves=MOVES, board=GAME[-1], winner=2)[-1]["event"] == "ended"
    turned = "1. 2@a4 2. 7@B3  # From the left.\n3. a@c2, f@d1"
    assert_replays(photos, moves=turned, board="2.../.7../..a./...f")
    assert_replays(photos, mode="strict", winner=0)
    assert_replays(photos, mode="strict", calls=[(4, 1)], winner=1)


@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ({"moves": "2@a1 6@b2 a@c3 f@d4"}, "Expected 6@b2 as move 2, but saw 7@b2 as move 2"),
        ({"moves": "2@a4 7@b3 a@c2"}, "Expected no more, but saw f@d1 as move 4"),
        ({"moves": "7@b2 2@a1 a@c3 f@d4"}, "Expected 7@b2 as move 1"),
        ({"moves": ""}, "Expected no more"),
        ({"board": "...f/..a./.7../3..."}, "differs on a1"),
        ({"winner": 1}, "Expected player 1 to win, but player 2 won."),
        ({"winner": 0}, "Expected nobody to win"),
    ],
)
def test_any_difference_fails_and_is_named(photos, expected, said):
    assert said in failure(photos, **expected)


def test_a_wrong_move_shows_both_boards_after_it(photos):
    assert "  2  .  6* .  .      2  .  7* .  ." in failure(photos, moves="2@a1 6@b2").splitlines()


def test_moves_go_on_from_the_board_where_the_game_was_joined(photos):
    (photos / "0.png").unlink()
    assert_replays(photos, moves="7@b3 a@c2 f@d1")


@pytest.mark.parametrize("expected", [{"moves": "2@a9"}, {"moves": ["2@a1"]}, {"winner": "Ann"}])
def test_a_mistyped_expectation_is_an_input_error(photos, expected):
    with pytest.raises(foureyes.InputError):
        assert_replays(photos, **expected)


def test_a_check_takes_a_written_game_with_comments_and_its_rules(photos, run):
    expected = photos / "expected.txt"
    text = f"# Our first game\r\nrules: anti # A line loses.\r\n{MOVES} # Oops\r\n"
    expected.write_text(text, "utf-16")
    assert assert_replays(photos)[-1]["winner"] == 1
    expected.write_text(MOVES.replace("7@", "6@"))
    ran = run("replay", photos, "--check")
    assert (ran.status, "expected           seen" in ran.out) == (3, True)
    expected.write_text(f"turn/2 {MOVES}")
    assert "by player 2 as move 1, but saw 2@a1 by player 1" in failure(photos)


def test_a_video_is_checked_game_by_game_against_the_file_beside_it(painted, tmp_path):
    frames = [paint(board) for board in [*GAME, *GAME[:1] * 3, *GAME[1:3]] for _ in range(10)]
    video = save_video(tmp_path / "evening.mp4", frames)
    with pytest.raises(foureyes.InputError, match=r"evening\.expected\.txt"):
        assert_replays(video)
    assert "Expected 1 game, but it shows 2" in failure(video, winner=2)
    written = f"game: quarto\n{MOVES}\ngame: quarto\n2@d4 7@c3"
    (tmp_path / "evening.expected.txt").write_text(written)
    assert_replays(video)
    (tmp_path / "evening.expected.txt").write_text(f"{written} 0@a1")
    assert "Game 2:\nExpected 0@a1 by player 1 as move 3, but saw no more" in failure(video)


def test_a_written_game_overrides_what_a_recording_expects(painted, tmp_path):
    referee = foureyes.Referee(rules="anti", record=tmp_path)
    for board in GAME:
        referee.see(paint(board))
    referee.finish()
    (tmp_path / "expected.txt").write_text(MOVES)
    assert assert_replays(tmp_path)[-1]["winner"] == 1
    (tmp_path / "expected.txt").write_text("2@a1")
    assert "as expected.txt says" in failure(tmp_path)


def test_plain_discs_are_compared_by_colour_alone(tmp_path):
    (game := tmp_path / "game.txt").write_text("game: uno-quatro\npieces: plain\nr3@a1 y1@b1")
    assert_replays(game, moves="r0@a1 y0@b1")
    assert "Expected r0@b1" in failure(game, moves="r0@a1 r0@b1")

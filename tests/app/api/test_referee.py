import inspect
import math

import numpy as np
import pytest

import foureyes
from foureyes import InputError, Referee
from foureyes.games.registry import GAMES
from tests.app.painted import CORNERS, GAME, paint, save

pytestmark = pytest.mark.usefixtures("painted")

# What is released stays: add to these, and never change or remove.
PROPERTIES = ("board", "centres", "position", "seen", "spares")
METHODS = {
    "answer": "(self, option)",
    "call": "(self, player=None)",
    "correct": "(self, cell, piece)",
    "finish": "(self)",
    "hand_over": "(self, piece)",
    "to_board": "(self, x, y, height=0)",
    "to_picture": "(self, x, y, height=0)",
    "see": "(self, frame, seconds=None, *, photo=False, rgb=False)",
    "started_by": "(self, seat)",
    "undo": "(self)",
}


def shown(referee, boards):
    return [said for board in boards for said in referee.see(paint(board))]


def names(events):
    return [said["event"] for said in events]


def test_its_members_are_these_and_no_others():
    assert {name for name in dir(Referee()) if name[0] != "_"} == {*PROPERTIES, *METHODS}
    for name, expected in METHODS.items():
        parameters = inspect.signature(getattr(Referee, name)).parameters.values()
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        assert str(bare) == expected


def test_photos_give_the_events_of_replay_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    referee = Referee()
    events = shown(referee, GAME) + referee.finish()
    assert not list(tmp_path.iterdir())
    for number, board in enumerate(GAME):
        save(tmp_path / f"{number}.png", board)
    assert events == foureyes.replay(tmp_path)


def test_video_is_followed_in_a_buffer_that_the_camera_reuses():
    referee, buffer, events = Referee(), paint(GAME[0]), []
    for frame in range(10 * len(GAME)):
        buffer[:] = paint(GAME[frame // 10])[..., ::-1]
        events += referee.see(buffer, np.float32(frame / 10), rgb=True)
    assert names(events) == ["started", *["placed"] * 4, "won"]
    assert [int(said["seconds"]) for said in events] == [0, 1, 2, 3, 4, 4]


def test_two_referees_do_not_disturb_each_other():
    strict, lenient = Referee(strict=True, names=["Ann", "Bob"]), Referee(rules="anti")
    for board in GAME:
        last = [names(referee.see(paint(board))) for referee in (strict, lenient)]
    assert last == [["placed"], ["placed", "won"]]
    assert "Bob" in strict.call(player=2)[-1]["message"]
    assert [referee.finish()[-1]["winner"] for referee in (strict, lenient)] == [2, 1]


def test_a_correction_and_an_undo_change_the_board():
    referee = Referee()
    assert referee.board is None
    shown(referee, GAME[:3])
    assert names(referee.correct("B2", "tall dark round hollow")) == ["corrected"]
    assert referee.board == "..../..../.f../2..."
    assert names(referee.undo()) == ["taken_back"]
    assert referee.board == GAME[1]


def test_the_position_has_the_handed_piece_and_the_player_to_act():
    referee = Referee()
    assert (referee.position, referee.centres, referee.spares) == (None, {}, [])
    shown(referee, GAME[:4])
    assert referee.position == foureyes.Position(GAME[3])
    assert names(referee.hand_over("tall dark round hollow")) == ["handed"]
    assert (referee.position.hand, referee.position.player) == ("f", 2)
    assert referee.position.solve().move == "d4"
    shown(referee, GAME[4:])
    assert referee.position.outcome().winner == 2


def test_the_position_of_a_strict_game_gives_no_uncalled_line_away():
    referee = Referee(strict=True)
    shown(referee, GAME)
    assert referee.position.outcome() is None


@pytest.mark.parametrize(
    ("game", "piece", "hand"), [("uno-quatro", "r1", None), ("quadroplace", "o", "x")]
)
def test_the_position_of_any_game_has_the_referees_player(game, piece, hand):
    referee, grid = Referee(), GAMES.grid(game)
    board = (*grid.empty_board[1:], grid.contents.index(piece))
    for each in (grid.empty_board, board):
        referee.see(paint(each, game))
    position = referee.position
    assert (position.board, position.player, position.hand) == (referee.board, 2, hand)


def test_no_centre_is_given_for_a_frame_that_shows_no_board():
    referee = Referee()
    referee.see(paint(GAME[1], size=(3200, 1800)))
    assert referee.centres["a1"] == pytest.approx(CORNERS[3] * 5, abs=1)
    referee.see(np.zeros((360, 640, 3), np.uint8))
    assert referee.centres == {}


def test_corners_are_in_the_pixels_of_the_frames_as_given():
    referee = Referee(game="quarto", corners=(CORNERS * 5).tolist())
    referee.see(paint(GAME[2], size=(3200, 1800), findable=False))
    assert referee.board == GAME[2]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda referee: referee.see(None), "None"),
        (lambda referee: referee.see(paint(GAME[1]), math.nan), "seconds"),
        (lambda referee: referee.see(paint(GAME[1]), "3"), "seconds"),
        (lambda referee: referee.call(3), "no player 3"),
        (lambda referee: referee.call("Ann"), "number from 1"),
        (lambda referee: referee.answer("Yes"), "no question"),
        (lambda referee: referee.correct("e9", "f"), "not a cell"),
        (lambda referee: referee.correct("a1", 15), "texts"),
        (lambda referee: referee.hand_over(15), "text"),
        (lambda referee: referee.hand_over("z"), "z"),
        (lambda _: Referee().to_board(1, 1), "no board"),
        (lambda _: Referee().correct("a1", "f"), "no board"),
        (lambda _: Referee(rules="fast"), "no game has rules"),
        (lambda _: Referee(names="Ann"), "list"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, cause):
    referee = Referee()
    shown(referee, GAME[:1])
    with pytest.raises(InputError, match=cause):
        mistake(referee)
    assert [(said["event"], said["frame"]) for said in shown(referee, GAME[1:2])] == [("placed", 1)]

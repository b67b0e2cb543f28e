"""`foureyes replay`, from files to lines, with a reader that reads a board painted in greys."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from foureyes.calibration.pose import BoardPose
from foureyes.cli import main
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board
from foureyes.games.registry import GAMES
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading.view import NoBoard, View
from tests.referee.sight import reading_of

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "record-1.jsonl"
GAME = [
    "..../..../..../....",
    "2.../..../..../....",
    "27../..../..../....",
    "27../..../..../0...",
    "27b./..../..../0...",
    "27be/..../..../0...",
]
CELL = 64
GREYS = np.array([0, *range(80, 240, 10), 255])
"""One for each content, and white for no board."""
POSE = BoardPose.from_corners([[32, 32], [224, 32], [224, 224], [32, 224]], 4, 4, (256, 256))


def painted(board):
    greys = GREYS[np.reshape(parse_board(board), (4, 4))]
    return np.kron(greys[..., None], np.ones((CELL, CELL, 3))).astype(np.uint8)


@pytest.fixture(autouse=True)
def reader_of_greys(monkeypatch):
    def read(self, image, after=None, spares=False):
        board = tuple(abs(image[32::CELL, 32::CELL, :1] - GREYS).argmin(axis=2).ravel().tolist())
        if max(board) >= len(QUARTO.contents):
            return NoBoard("Point the camera at the board.")
        return View(GAMES.kind("quarto"), POSE, reading_of(QUARTO, board, 0.999), board, ())

    monkeypatch.setattr(BoardReader, "read", read)


@pytest.fixture
def folder(tmp_path):
    for number, board in enumerate(GAME, 7):
        cv2.imwrite(str(tmp_path / f"IMG_{number}.png"), painted(board))
    return tmp_path


@pytest.fixture
def replay(capsys):
    def replay(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(["replay", *map(str, arguments)])
        out, err = capsys.readouterr()
        lines = out.splitlines()
        return exit.value.code, [*map(json.loads, lines)] if "--json" in arguments else lines, err

    return replay


def story(lines):
    return [(line["event"], line["frame"]) for line in lines]


def test_a_folder_is_refereed_photo_by_photo(folder, replay):
    status, lines, err = replay(folder, "--json")
    assert (status, err) == (0, "")
    moves = [("placed", frame) for frame in range(1, 6)]
    assert story(lines) == [("started", 0), *moves, ("won", 5), ("ended", 5)]
    assert (lines[-1]["board"], lines[-1]["winner"]) == (GAME[-1], 1)
    assert foureyes.replay(folder) == lines


def test_without_json_each_event_is_a_sentence_and_the_last_board_a_diagram(folder, replay):
    *_, won, ended, top, _, _, bottom, letters = replay(folder)[1]
    assert ("/" in ended, top[:9], bottom, letters.split()) == (
        False,
        "        4",
        "        1  0 . . .",
        [*"abcd"],
    )
    assert won == (
        "    5  Quarto! Player 1 wins with four tall pieces in the row along the far edge "
        "(a4, b4, c4, d4)."
    )


def test_a_call_is_made_after_its_frame(folder, replay):
    _, lines, _ = replay(folder, "--json", "--strict", "--call", "5:2", "--call", "2:1")
    assert ("unclear", 2) in story(lines)
    assert story(lines)[-3:] == [("missed_call", 5), ("won", 5), ("ended", 5)]
    assert foureyes.replay(folder, strict=True, calls=[(5, 2), (2, 1)]) == lines


def test_a_video_gives_each_move_within_its_time(tmp_path, replay):
    path = tmp_path / "game.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 20, (256, 256))
    for board in GAME:
        for _ in range(20):
            writer.write(painted(board))
    writer.release()
    status, lines, _ = replay(path, "--json")
    delays = [line["seconds"] - move for move, line in enumerate(lines[1:6], 1)]
    assert (status, lines[-1]["winner"]) == (0, 1)
    assert all(0 < delay < 0.7 for delay in delays)


def test_a_broken_photo_gets_its_own_line_and_the_rest_are_read(folder, replay):
    (folder / "IMG_9.png").write_bytes(b"no picture")
    status, lines, err = replay(folder, "--json")
    assert status == 2
    assert "IMG_9.png" in err
    assert [line["frame"] for line in lines if "error" in line] == [2]
    assert lines[-1]["board"] == GAME[-1]
    with pytest.raises(foureyes.InputError, match="IMG_9"):
        foureyes.replay(folder)


def test_a_photo_with_no_board_is_said_and_shows_in_the_status(folder, replay):
    cv2.imwrite(str(folder / "IMG_9b.png"), np.full((256, 256, 3), 255, np.uint8))
    status, lines, _ = replay(folder, "--json")
    assert (status, lines[-1]["winner"]) == (1, 1)
    assert lines[3]["message"] == "Point the camera at the board."


def test_a_record_is_replayed(replay):
    status, lines, _ = replay(SAMPLE, "--json")
    assert (status, lines[-1]["winner"]) == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--call", "9"], "9:2"),
        (["--call", "6:1"], "no frame 6"),
        (["--call", "1:3"], "no player 3"),
        (["--rules", "hard"], "no rules called"),
        (["--game", "chess"], "not a game"),
        (["--players", "3"], "for 2 players"),
    ],
)
def test_a_bad_option_gets_one_line(folder, replay, arguments, cause):
    status, lines, err = replay(folder, *arguments)
    assert (status, lines, err.count("\n")) == (2, [], 1)
    assert cause in err

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.app.painted import CORNERS, NO_BOARD, PaintedReader, save

pytestmark = pytest.mark.usefixtures("painted")

OPEN, WON = "..../..a./.7../2...", "...f/..a./.7../2..."


def test_json_has_the_board_its_corners_and_the_win(run, tmp_path):
    outcome = run("read", save(tmp_path / "a.jpg", WON), "--json")
    assert outcome.status == 0
    assert outcome.lines == [
        {
            "source": str(tmp_path / "a.jpg"),
            "found": True,
            "game": "quarto",
            "board": WON,
            "unsure": [],
            "corners": CORNERS.tolist(),
            "wins": [{"cells": ["a1", "b2", "c3", "d4"], "shared": ["tall"]}],
            "problems": [],
            "camera_advice": [],
            "unnumbered": [],
        }
    ]


def test_a_pattern_that_the_shell_left_alone_is_expanded(run, tmp_path):
    photos = [save(tmp_path / "club [1]" / f"{n}.jpg", OPEN) for n in (9, 10)]
    lines = run("read", tmp_path / "club [1]" / "*.jpg", tmp_path / "*.png", "--json").lines
    assert [line["source"] for line in lines[:2]] == list(map(str, photos))
    assert "*.png" in lines[2]["error"]


def test_plain_output_names_the_pieces_the_line_and_its_attribute(run, tmp_path):
    out = run("read", save(tmp_path / "a.png", WON)).out
    assert "b2  7  tall dark round solid" in out
    assert "The position is legal." in out
    assert "Quarto! a1, b2, c3 and d4 are all tall." in out


def test_in_french_only_the_sentences_change(run, tmp_path):
    photo = save(tmp_path / "a.png", "27be/..../..../2...")
    text = run("read", photo, "--lang", "fr").out
    assert "b4  7  haute foncée ronde pleine" in text
    assert "a4, b4, c4 et d4 sont toutes hautes." in text
    (english,), (french,) = (
        run("read", photo, "--json", "--lang", code).lines for code in ("en", "fr")
    )
    assert {key for key in english if english[key] != french[key]} == {"problems"}


def test_a_line_through_an_unsure_cell_is_not_called(run, tmp_path, monkeypatch):
    b2, read = 9, PaintedReader.read
    monkeypatch.setattr(PaintedReader, "read", lambda *given: replace(read(*given), unsure=(b2,)))
    out = run("read", save(tmp_path / "a.png", WON)).out
    assert "Perhaps a quarto: a1, b2, c3 and d4 may all be tall. Check b2 by eye." in out
    assert "Quarto!" not in out


def test_rules_decide_what_wins(run, tmp_path):
    block = save(tmp_path / "a.png", "..../..../af../27..")
    assert not run("read", block, "--json").lines[0]["wins"]
    assert run("read", block, "--json", "--rules", "Squares").lines[0]["wins"]
    assert "no game has rules called 'fast'" in run("read", block, "--rules", "fast").err
    assert run("read", block, "--json", "--rules", "hard").lines[0]["error"]


def test_an_impossible_board_says_why(run, tmp_path):
    outcome = run("read", save(tmp_path / "a.png", "7.../..../.7../...."), "--hand", "0")
    assert "No legal game leads here" in outcome.out
    assert "a4" in outcome.out.partition("leads here")[2]


def test_a_hand_gets_a_move(run, tmp_path):
    photo = save(tmp_path / "a.png", OPEN)
    advice = run("read", photo, "--hand", "Tall dark round hollow", "--json").lines[0]["advice"]
    assert (advice["cell"], advice["value"]) == ("d4", "win")
    assert "d4" in run("read", photo, "--hand", "f").out.partition("Advice (a proven win)")[2]
    refused = run("read", photo, "--hand", "7")
    assert (refused.status, OPEN in refused.out, "b2" in refused.err) == (2, True, True)


def test_a_won_board_gets_its_verdict_and_no_move(run, tmp_path):
    outcome = run("read", save(tmp_path / "a.png", WON), "--hand", "0")
    assert (outcome.status, "Quarto!" in outcome.out, "Advice" in outcome.out) == (0, True, False)


def test_a_bad_file_gets_its_own_line_and_the_rest_are_read(run, tmp_path):
    good, bare = save(tmp_path / "a.png", OPEN), save(tmp_path / "b.png", OPEN, findable=False)
    outcome = run("read", tmp_path / "gone.jpg", bare, good, "--json")
    assert outcome.status == 2
    assert [(line["found"], "error" in line) for line in outcome.lines] == [
        (False, True),
        (False, False),
        (True, False),
    ]
    outcome = run("read", good, bare)
    assert (outcome.status, NO_BOARD in outcome.out) == (1, True)


def test_corners_are_in_pixels_of_the_full_picture_both_ways(run, tmp_path):
    big = save(tmp_path / "a.jpg", OPEN, size=(3840, 2160), findable=False)
    anticlockwise = str((CORNERS[[0, 3, 2, 1]] * 6).tolist())
    (line,) = run("read", big, "--corners", anticlockwise, "--json").lines
    assert line["board"] == OPEN
    assert np.array(line["corners"]) == pytest.approx(CORNERS * 6, abs=0.1)


@pytest.mark.parametrize("text", ["1,2 3,4", "0,0 9,9 9,0 0,9", "a,b c,d e,f g,h", "nan " * 8])
def test_corners_that_frame_no_board_are_refused(run, text):
    outcome = run("read", "a.jpg", "--corners", text)
    assert (outcome.status, "corners" in outcome.err) == (2, True)


def test_photos_of_one_name_get_an_overlay_each(run, tmp_path):
    photos = [save(tmp_path / folder / "a.png", WON) for folder in "xy"]
    assert run("read", photos[0], photos[1].parent, "--overlay", tmp_path / "out").status == 0
    assert len(list((tmp_path / "out").glob("a*.jpg"))) == 2


def test_reading_does_not_load_the_search(tmp_path):
    script = """
import sys, foureyes.vision.reader, tests.app.painted
foureyes.vision.reader.BoardReader = tests.app.painted.PaintedReader
from foureyes.cli import main
try:
    main(["read", *sys.argv[1:]])
finally:
    print("numba" in sys.modules)
"""
    photos = [
        save(tmp_path / f"{game}.png", (0,) * (size - 1) + (1,), game)
        for game, size in {"quarto": 16, "uno-quatro": 42, "quadroplace": 64}.items()
    ]
    done = subprocess.run([sys.executable, "-c", script, *photos], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "False"), done.stderr

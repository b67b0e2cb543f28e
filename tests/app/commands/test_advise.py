import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.app.painted import save

ONE_AWAY = "27b./..../..../0..."
WON_LATER = {"board": "4.../..a./f3../.8.d", "hand": "c", "rules": "standard"}
RECORD = Path(__file__).parents[3] / "fixtures" / "formats" / "record-1.jsonl"


def test_a_typed_position_gets_a_move_and_a_reason(run):
    ran = run("advise", *ONE_AWAY.split("/"), "--hand", "Tall, white, round, hole")
    assert ran.status == 0
    assert ran.out.startswith("Place it on d4.\nA proven win. It wins at once")


def test_json_has_the_promised_fields(run):
    (line,) = run("advise", WON_LATER["board"], "--hand", "c", "--json").lines
    assert (line["value"], line["proven"]) == ("win", True)
    assert line["cell"] and line["give"] and line["reason"]


def test_a_position_can_come_from_a_text_file(run, tmp_path):
    (tmp_path / "p.txt").write_text(ONE_AWAY.replace("/", "\r\n"), "utf-16")
    assert run("advise", tmp_path / "p.txt", "--hand", "e", "--json").lines[0]["cell"] == "d4"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["3.../..3./..../....", "--hand", "1"], "duplicate piece"),
        ([ONE_AWAY, "--hand", "7"], "already on the board"),
        (["27b./....", "--hand", "1"], "wrong length"),
        (["27be/..../..../....", "--hand", "1"], "the game is over"),
        (["5e1b/96f4/0d8a/23c7"], "the board is full"),
        (["..../..../..../.abcd"], "wrong length"),
        ([ONE_AWAY, "--rules", "hard"], "no rules called"),
        ([ONE_AWAY, "--game", "chess"], "not a game"),
        ([ONE_AWAY, "--seconds", "nan"], "above 0 seconds"),
        ([ONE_AWAY, "--set", "colour=red"], "KEY=VALUE"),
        (["missing.jpg"], "missing.jpg"),
        (["--batch", "missing.jsonl"], "missing.jsonl"),
        ([], "give a position"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(run, arguments, cause):
    ran = run("advise", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_a_batch_answers_every_line_in_order_whatever_is_wrong_with_some(run, tmp_path):
    lines = [
        json.dumps(WON_LATER),
        "",
        "[" * 5000,
        json.dumps({"hand": "1"}),
        json.dumps({"board": {"a1": 3}}),
        json.dumps({"Board": ONE_AWAY.split("/"), "Hand": 3}),
    ]
    (tmp_path / "batch").write_text("\r\n".join(lines), "utf-8-sig")
    ran = run("advise", "--batch", tmp_path / "batch")
    assert ran.status == 2
    assert [line.get("value") or line["line"] for line in ran.lines] == ["win", 3, 4, 5, "win"]
    assert ran.lines[0]["seconds"] > 0


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([WON_LATER] * 2, indent=2),
        f"```json\n// two\n{json.dumps(WON_LATER)},\n{json.dumps(WON_LATER)[:-1]},}}\n```",
    ],
)
def test_a_batch_is_read_as_people_paste_it(run, tmp_path, text):
    (tmp_path / "batch").write_text(text)
    ran = run("advise", "--batch", tmp_path / "batch")
    assert [line["value"] for line in ran.lines] == ["win", "win"]


def test_a_misspelt_key_in_a_batch_is_an_error_and_an_id_comes_back(run, tmp_path):
    lines = [WON_LATER | {"id": 7}, WON_LATER | {"id": "b", "rule": "anti"}]
    (tmp_path / "batch").write_text("\n".join(map(json.dumps, lines)))
    good, bad = run("advise", "--batch", tmp_path / "batch").lines
    assert (good["id"], good["value"], bad["id"]) == (7, "win", "b")
    assert 'unknown key "rule"' in bad["error"]


def test_a_batch_line_may_name_another_game(run, tmp_path):
    tray = "/".join([". . . . . . ."] * 5 + ["r1 r2 r3 . . . ."])
    (tmp_path / "batch").write_text(json.dumps({"game": "uno-quatro", "board": tray, "hand": "r4"}))
    assert run("advise", "--batch", tmp_path / "batch").lines[0]["column"] == "d"


def test_a_photo_is_read_and_advised_on(run, painted, tmp_path):
    (line,) = run("advise", save(tmp_path / "a.png", ONE_AWAY), "--hand", "e", "--json").lines
    assert (line["board"], line["cell"], line["unsure"]) == (ONE_AWAY, "d4", [])


def test_a_photo_with_no_board_exits_with_1(run, painted, tmp_path):
    ran = run("advise", save(tmp_path / "a.png", ONE_AWAY, findable=False), "--hand", "e")
    assert ran.status == 1
    assert "No board found" in ran.err


def test_an_error_about_a_photo_says_what_was_read(run, painted, tmp_path):
    ran = run("advise", save(tmp_path / "a.png", ONE_AWAY), "--hand", "7")
    assert ran.status == 2
    assert f"reads as {ONE_AWAY}" in ran.err


def test_a_record_is_reviewed_move_by_move(run):
    moves = run("review", RECORD, "--json").lines
    assert (moves[0]["player"], moves[0]["value"]) == (2, "draw")
    assert [move["verdict"] for move in moves].count("lost_the_game") == 1
    assert "This lost the game." in run("review", RECORD).out


def test_a_review_needs_a_record(run, tmp_path):
    assert "no stored game" in run("review", tmp_path).err
    (tmp_path / "notes.jsonl").write_text("hello\n")
    assert run("review", tmp_path / "notes.jsonl").status == 2


@pytest.mark.parametrize(
    ("board", "game"),
    [(". . . . . . ./" * 5 + "r4 . b1p . . . .", "uno-quatro"), ("8/" * 7 + "xo6", "quadroplace")],
)
def test_another_games_board_is_met_with_the_option_that_it_needs(run, board, game):
    ran = run("advise", board)
    assert (ran.status, f"add --game {game}" in ran.err) == (2, True)


def test_no_search_is_loaded_before_a_position_has_been_accepted():
    code = "import sys, foureyes.games.registry as r; [*map(r.GAMES.adviser, r.GAMES)]"
    subprocess.run(
        [sys.executable, "-P", "-c", f"{code}; exit('numba' in sys.modules)"], check=True
    )

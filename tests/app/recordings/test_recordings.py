"""Games are recorded from painted pictures, and then replayed and checked."""

import errno
import json
from dataclasses import replace

import pytest

import foureyes
from foureyes import InputError, Referee
from foureyes.testing import assert_replays
from tests.app.api.test_referee import GAME, names, shown
from tests.app.painted import CORNERS, PaintedReader, paint, save
from tests.referee.sight import reading_of

pytestmark = pytest.mark.usefixtures("painted")

WATCH = ("watch", "--no-browser", "--port", "0", "--json")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "recording"


@pytest.fixture
def won(folder):
    """A strict game whose quarto was called by the player who did not make it."""
    referee = Referee(strict=True, names=["Ann", "Bob"], record=folder)
    return shown(referee, GAME) + referee.call(1) + referee.finish()


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def film(referee, boards, start=0):
    frames = range(10 * len(boards))
    return [e for n in frames for e in referee.see(paint(boards[n // 10]), start + n / 10)]


def doubt_the_last_piece(monkeypatch):
    """It may be tall, and win, or short."""
    read = PaintedReader.read

    def doubtful(self, image, after=None, spares=False):
        view = read(self, image, after)
        cells = {3: ({16: 0.5, 14: 0.5}, 1)} if view.board[3] else None
        return replace(view, reading=reading_of(view.reading.grid, view.board, 0.9995, cells=cells))

    monkeypatch.setattr(PaintedReader, "read", doubtful)


def test_settings_names_and_calls_are_replayed_with_no_flags(won, folder):
    assert names(won)[-3:] == ["missed_call", "won", "ended"]
    assert foureyes.replay(folder) == assert_replays(folder) == won
    assert lines_of(folder / "events.jsonl") == won


def test_calls_and_rules_that_are_passed_go_before_those_recorded(won, folder):
    assert foureyes.replay(folder, calls=[(4, 2)])[-1]["winner"] == 2
    assert foureyes.replay(folder, rules="anti", calls=[(4, 2)])[-1]["winner"] == 1
    with pytest.raises(InputError, match="no frame 5"):
        foureyes.replay(folder, calls=[(5, 2)])


def test_video_keeps_a_photo_of_each_change_with_its_time_and_needs_no_finish(folder):
    live = film(Referee(record=folder), [*GAME[:4], "..../..a./.7../...2", *GAME[3:]])
    again = assert_replays(folder)[:-1]
    assert {"illegal", "restored", "won"} <= set(names(live))
    assert [said | {"frame": 0} for said in again] == [said | {"frame": 0} for said in live]
    assert len(list(folder.glob("*.jpg"))) == 7


def test_the_views_on_both_sides_of_a_correction_are_kept(folder):
    referee = Referee(record=folder)
    shown(referee, [*GAME[:3], GAME[2], GAME[2]])
    referee.correct("b2", "f")
    shown(referee, [GAME[2]] * 3)
    lines = lines_of(folder / "record.jsonl")
    assert [line["view"] for line in lines if "photo" in line] == [1, 2, 3, 5, 6]


def test_a_call_with_a_hand_still_on_the_piece_is_as_good_in_the_replay(folder):
    referee = Referee(strict=True, record=folder)
    film(referee, GAME[:4])
    assert referee.see(paint(GAME[4]), 4.0) == referee.call(2) == []
    film(referee, GAME[4:], 4.1)
    assert assert_replays(folder)[-1]["winner"] == 2


def test_a_game_that_had_to_be_corrected_replays_as_corrected_and_fails_its_check(folder, run):
    referee = Referee(record=folder)
    shown(referee, GAME[:3])
    referee.correct("b2", "f")
    assert foureyes.replay(folder)[-1]["board"] == "..../..../.f../2..."
    outcome = run("replay", folder, "--check")
    assert outcome.status == 3
    assert "- placed: player 2, piece f, cell b2\n" in outcome.out
    assert "+ placed: player 2, piece 7, cell b2\n" in outcome.out
    with pytest.raises(AssertionError, match="1 correction"):
        assert_replays(folder)

    save(folder / "0002.jpg", "..../..../.f../2...")  # As if the reader had been mended.
    assert run("replay", folder, "--check", "--json").lines == [{"matches": True, "difference": []}]


@pytest.mark.parametrize(("option", "winner"), [("Yes", 2), ("No", None)])
def test_an_answer_is_given_again_unless_its_question_is_gone(folder, monkeypatch, option, winner):
    with monkeypatch.context() as patch:
        doubt_the_last_piece(patch)
        referee = Referee(record=folder)
        assert shown(referee, GAME)[-1]["options"] == ["Yes", "No"]
        referee.answer(option)
        ended = assert_replays(folder)[-1]
        assert (ended["winner"], "guessed" in ended) == (winner, False)
    events = foureyes.replay(folder)
    assert events[-1]["winner"] == 2
    assert any("answer is left out" in said["message"] for said in events)


def test_corners_and_an_undo_are_replayed(folder):
    referee = Referee(game="quarto", corners=CORNERS.tolist(), record=folder)
    for board in GAME[:3]:
        referee.see(paint(board, findable=False))
    referee.undo()
    assert assert_replays(folder)[-1]["board"] == GAME[1]


def test_a_later_sitting_is_added_under_its_own_settings(won, folder):
    with (folder / "record.jsonl").open("a") as script:
        script.write('{"do": "se')  # A kill cut it off.
    shown(Referee(rules="anti", record=folder), GAME)
    assert [e["winner"] for e in assert_replays(folder) if e["event"] == "ended"] == [1, 1]


def test_a_resumed_game_is_one_game(run, tmp_path, folder, monkeypatch):
    monkeypatch.setattr("foureyes.live.feeds.Playback._wait_for", lambda self, frame: 0)
    first = [*GAME[:3], "..../..../.7../...2", GAME[2]]
    for name, boards, flags in (("a", first, ["--rules", "anti"]), ("b", GAME[2:], ["--resume"])):
        for number, board in enumerate(boards):
            save(tmp_path / name / f"{number}.png", board)
        assert run(*WATCH, "--camera", tmp_path / name, "--record", folder, *flags).status == 0
    events = assert_replays(folder)
    assert [names(events).count(name) for name in ("started", "illegal", "placed")] == [1, 1, 4]
    assert events[-1]["winner"] == 1


def test_wording_and_times_are_not_compared_but_a_result_is(won, folder):
    edited = [said | {"message": "?", "frame": 9, "seconds": 9} for said in won]
    (folder / "expected.jsonl").write_text("\r\n".join(map(json.dumps, edited)), "utf-16")
    assert_replays(folder)
    (folder / "expected.jsonl").write_text("\n".join(map(json.dumps, edited[:-3] + edited[-2:])))
    with pytest.raises(AssertionError, match=r"\+ missed_call: player 2"):
        assert_replays(folder)


def test_a_full_disk_is_mentioned_once_and_the_game_goes_on(folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    referee = Referee(record=folder)
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.write_bytes", full)
        assert names(shown(referee, GAME[:3])) == ["unclear", "started", "placed", "placed"]
    shown(referee, GAME[3:])
    assert foureyes.replay(folder)[-1]["winner"] == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":4', '"version":5', "newer foureyes"),
        ("foureyes-record", "other", "not a foureyes record"),
        ('"do":"call"', '"do":"call', "damaged at line 11"),
        ('"do":"call"', '"do":"dance"', "damaged at line 11"),
        ('"strict":true', '"strict":1', "damaged"),
        ("0001.jpg", "../0001.jpg", "damaged at line 4"),
        ("0001.jpg", "gone.jpg", "no such file"),
    ],
)
def test_a_damaged_recording_gets_one_line(won, folder, run, old, new, cause):
    script = folder / "record.jsonl"
    script.write_text(script.read_text().replace(old, new))
    for flags in ((), ("--check",)):
        outcome = run("replay", folder, *flags)
        assert (outcome.status, outcome.err.count("\n"), cause in outcome.err) == (2, 1, True)


def test_who_went_first_is_told_again(folder):
    referee = Referee(names=["Ann", "Bob"], mode="family", record=folder)
    shown(referee, GAME)
    referee.started_by(2)
    assert referee.finish()[-1]["name"] == "Ann"
    assert [(said["event"], said["name"]) for said in assert_replays(folder)[-3:]] == [
        (event, "Ann") for event in ("missed_call", "won", "ended")
    ]


def test_a_recording_of_version_1_need_not_have_the_missed_call_at_its_end(folder):
    shown(referee := Referee(strict=True, record=folder), GAME)
    referee.finish()
    (folder / "record.jsonl").unlink()
    script, expected = folder / "recording.jsonl", folder / "expected.jsonl"
    head = {"format": "foureyes-recording", "version": 2, "do": "open", "resumed": False}
    photos = [{"do": "see", "photo": f"{n:04}.jpg", "seconds": None} for n in range(len(GAME))]
    script.write_text("\n".join(map(json.dumps, [head | {"settings": {"strict": True}}, *photos])))
    lines = expected.read_text().splitlines(keepends=True)
    expected.write_text("".join(line for line in lines if "missed_call" not in line))
    with pytest.raises(AssertionError, match="missed_call"):
        assert_replays(folder)
    script.write_text(script.read_text().replace('"version": 2', '"version": 1'))
    assert_replays(folder)


def test_a_folder_with_nothing_expected_cannot_be_checked(folder):
    save(folder / "0.png", GAME[0])
    with pytest.raises(InputError, match=r"no expected\.jsonl"):
        assert_replays(folder)

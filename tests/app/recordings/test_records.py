"""Records survive kills and full disks."""

import errno
import os
import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from foureyes.games.registry import GAMES
from foureyes.recordings.log import RecordError
from foureyes.referee.account import history_of
from tests.app.shelf import play
from tests.referee.driven import Driven, recorded_events, stored_game
from tests.referee.play import TALL_ROW, Players, names, only

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "record-1.jsonl"


def full_disk(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def played(folder, moves):
    players = Players(records=folder)
    players.play(*TALL_ROW[:moves])
    return players


def placements(path):
    return [said.fields["cell"] for said in recorded_events(path) if said.name == "placed"]


def test_a_record_replays_as_it_was_announced(tmp_path):
    players = Players(records=tmp_path, names=("Zoë", ""))
    events = players.opening + players.play(*TALL_ROW)
    path = players.table.record_path
    assert recorded_events(path)[:-1] == events
    assert recorded_events(path) == events + players.table.finish() == recorded_events(path)


def test_the_stored_sample_of_version_1_opens():
    events = recorded_events(SAMPLE)
    assert names(events)[-3:] == ["missed_call", "won", "ended"]
    history = history_of(GAMES, stored_game(SAMPLE))
    game, positions = history.setup.game.grid.game, history.positions()
    assert game == "quarto"
    assert [position.placed for position in positions] == [0, 1, 2, 3, 4, 5]


def test_the_stored_sample_of_version_2_opens_with_its_revision_and_its_tap(tmp_path):
    sample = SAMPLE.with_name("record-2.jsonl")
    assert names(recorded_events(sample))[-4:] == ["corrected", "reopened", "won", "ended"]
    history = history_of(GAMES, stored_game(sample))
    assert [position.placed for position in history.positions()] == [0, 1, 2, 3, 4, 5]
    (tmp_path / sample.name).write_bytes(sample.read_bytes())
    resumed = Players("27be/..../..../0.5.", table=Driven.resume(tmp_path))
    assert (resumed.accepted, resumed.table.state()["winner"]) == ("27be/..../..../0...", 1)


def test_a_game_killed_at_any_byte_resumes_with_every_whole_move(tmp_path):
    players = Players(records=tmp_path)
    players.play(*TALL_ROW[:3])
    path = players.table.suspend()
    whole = path.read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole) + 1, 97):
        path.write_bytes(whole[:length])
        resumed = Players("27../..../..../0...", table=Driven.resume(tmp_path))
        assert names(resumed.opening).count("placed") == 4 - whole[: length + 1].count(b"\n")
        resumed.table.suspend()
        assert names(recorded_events(path)).count("placed") == 3


def test_a_game_that_was_stopped_goes_on_in_the_same_record(tmp_path):
    players = Players(records=tmp_path, strict=True)
    players.play(*TALL_ROW)
    players.table.finish()
    table = Driven.resume(tmp_path)
    assert only(table.call(2), "won")["player"] == 2
    table.finish()
    (path,) = tmp_path.iterdir()
    assert only(recorded_events(path), "ended")["winner"] == 2


def test_a_move_can_be_taken_back_after_resuming(tmp_path):
    played(tmp_path, 3).table.suspend()
    resumed = Players("27../..../..../....", table=Driven.resume(tmp_path))
    assert names(resumed.opening) == ["resumed", "taken_back"]


def test_a_full_disk_is_said_once_and_the_game_goes_on_and_is_saved_later(tmp_path, monkeypatch):
    players = Players(records=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        warning, *moves = players.play(*TALL_ROW[:2])
        assert "No space left" in warning.message == players.table.state()["unclear"]
        assert names(moves) == ["placed"] * 2
    assert names(players.play(TALL_ROW[2])) == ["placed"]
    assert placements(players.table.record_path) == ["a4", "b4", "a1"]


def test_a_game_that_the_disk_refuses_is_not_said_to_be_saved(tmp_path, monkeypatch):
    players = Players(records=tmp_path)
    monkeypatch.setattr(os, "fsync", full_disk)
    players.play(TALL_ROW[0])
    with pytest.raises(RecordError, match="No space left"):
        players.table.suspend()


@pytest.mark.parametrize(
    "mishap",
    [Path.unlink, lambda path: path.write_bytes(b""), lambda path: shutil.rmtree(path.parent)],
    ids=["deleted", "emptied", "folder-deleted"],
)
def test_a_record_that_goes_missing_is_written_again_and_stays_locked(tmp_path, mishap):
    players = played(tmp_path / "records", 3)
    mishap(path := players.table.record_path)
    assert names(players.play(*TALL_ROW[3:])) == ["placed", "placed", "won"]
    with pytest.raises(RecordError, match="another foureyes"):
        Driven.resume(path)
    mishap(path)
    assert players.table.suspend() == path
    assert only(recorded_events(path), "ended")["winner"] == 1


def test_a_record_that_someone_else_writes_to_is_left_to_them(tmp_path):
    players = played(tmp_path, 2)
    (theirs := players.table.record_path).write_text("my notes")
    players.play(TALL_ROW[2])
    assert theirs.read_text() == "my notes"
    assert placements(players.table.record_path) == ["a4", "b4", "a1"]


def test_a_game_in_play_is_not_resumed_by_another_table(tmp_path):
    stopped = played(tmp_path, 1).table.suspend()
    playing = played(tmp_path, 2)
    resumed = Driven.resume(tmp_path)
    assert resumed.record_path == stopped
    for records in (tmp_path, playing.table.record_path):
        with pytest.raises(RecordError, match="being played in another foureyes"):
            Driven.resume(records)


def test_a_program_that_is_killed_frees_its_game(tmp_path):
    path = played(tmp_path, 1).table.suspend()
    hold = (
        "import sys, pathlib; from foureyes.recordings.log_file import Claim;"
        "held = Claim(pathlib.Path(sys.argv[1])); held.take(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, path], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(RecordError, match="another foureyes"):
            Driven.resume(path)
        other.kill()
    assert Driven.resume(path).suspend() == path
    assert list(tmp_path.iterdir()) == [path]


def test_a_record_with_a_hole_gives_what_it_still_holds_and_can_be_resumed(tmp_path):
    path, errors = played(tmp_path, 5).table.suspend(), []
    lines = path.read_bytes().splitlines(keepends=True)
    lines[3] = lines[3][:20] + bytes(len(lines[3]) - 20)
    path.write_bytes(damaged := b"".join(lines))
    events = recorded_events(path, errors.append)
    assert " ".join(names(events)) == "started placed placed unclear placed placed won ended"
    assert (events[-1].fields["winner"], "line 4" in str(errors[0])) == (1, True)

    resumed = Players("27../..../..../0...", table=Driven.resume(path))
    assert names(resumed.opening) == ["resumed", "unclear", "placed"]
    assert placements(path) == ["a4", "b4", "a1"]
    assert path.with_suffix(".jsonl.damaged").read_bytes() == damaged


@pytest.mark.parametrize("seed", range(6))
def test_a_stretch_of_random_bytes_costs_only_its_own_lines(tmp_path, seed):
    lines = SAMPLE.with_name("record-4.jsonl").read_bytes().splitlines(keepends=True)
    lines[3] = random.Random(seed).randbytes(300 + seed).replace(b"\r", b"") + b"\n"
    (path := tmp_path / "game.jsonl").write_bytes(b"".join(lines))
    events = recorded_events(path, (errors := []).append)
    assert ("line 4" in str(errors[0]), events[1].fields["name"]) == (True, "Zoë")


def test_a_game_that_cannot_be_saved_at_all_is_refereed_after_a_warning(tmp_path):
    (tmp_path / "file").touch()
    players = Players(records=tmp_path / "file" / "records")
    assert names(players.opening + players.play("a4=2")) == ["unclear", "started", "placed"]


def test_games_begun_in_the_same_second_get_their_own_records(tmp_path):
    players = Players(records=tmp_path)
    for _ in range(3):
        players.table.new_game()
    last = players.table.suspend()
    assert len(list(tmp_path.iterdir())) == 4
    assert Driven.resume(tmp_path).record_path == last


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "not a foureyes record"),
        (lambda text: '{"board": "x"}\n', "not a foureyes record"),
        (lambda text: text.replace('"version": 1', '"version": 5'), "newer"),
        (lambda text: text.replace('"version": 1', '"version": "1"'), "not a number"),
        (lambda text: text.replace("\n", "\n{oops\n", 1), "line 2"),
        (lambda text: text.replace('["a4"]', '["z9"]'), "damaged"),
    ],
)
def test_a_damaged_record_is_refused_with_the_cause(tmp_path, damage, cause):
    path = tmp_path / "game.jsonl"
    path.write_text(damage(SAMPLE.read_text()))
    with pytest.raises(RecordError, match=cause):
        recorded_events(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n\r\n"])
def test_a_record_saved_again_by_an_editor_reads_and_resumes_the_same(tmp_path, encoding, ending):
    path = played(tmp_path, 2).table.suspend()
    events = recorded_events(path)
    path.write_bytes(ending.join(path.read_text().splitlines()).encode(encoding))
    assert recorded_events(path) == events
    Players("27../..../..../0...", table=Driven.resume(tmp_path))
    assert placements(path) == ["a4", "b4", "a1"]


def test_no_damage_gives_anything_but_a_record_error(tmp_path):
    chance, path, words = random.Random(1), tmp_path / "game.jsonl", SAMPLE.read_text().split(" ")
    for _ in range(300):
        damaged = list(words)
        damaged[chance.randrange(len(words))] = chance.choice(
            [*words, *["null,", "-1,", "[],"] * 99]
        )
        path.write_text(" ".join(damaged))
        with suppress(RecordError):
            assert recorded_events(path, lambda _: None)[-1].name == "ended"


def test_there_is_nothing_to_resume_in_an_empty_folder(tmp_path):
    with pytest.raises(RecordError, match="no game to resume"):
        Driven.resume(tmp_path / "none")


def test_a_game_opens_though_its_rules_asked_a_question_with_a_move(library):
    stored = play(library, "c1=g2s f1=b4s a1=g1s", "uno-quatro")
    assert "question" in {said.name for act in stored.game.acts for said in act.events}
    assert len(stored.game.moves) == 3

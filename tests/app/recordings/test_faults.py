"""Ways in which what was stored once differed from what was announced."""

import errno
import json
import os
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

import foureyes
from foureyes import InputError
from foureyes.data_folder import data_folder
from foureyes.games.registry import GAMES
from foureyes.recordings import keeper
from foureyes.recordings.amending import amend
from foureyes.recordings.library import Library
from foureyes.recordings.log_file import LogFile
from foureyes.recordings.report import Report
from foureyes.referee import inputs
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.testing import assert_replays
from foureyes.vision.sources.frames import Frame
from foureyes.vision.sources.pictures import read_picture
from tests.app.commands.test_games import FORMATS
from tests.app.commands.test_watch import WATCH, photos
from tests.app.painted import GAME, paint
from tests.referee.driven import Driven
from tests.referee.play import TALL_ROW, Players, cell, content, names, only

DOUBT = {"d4": ({"e": 0.55, "c": 0.45}, 1)}
"""Tall, which wins, or short."""


@pytest.fixture
def library(tmp_path, monkeypatch):
    records = tmp_path / "data/records"
    monkeypatch.setattr("foureyes.recordings.folders.records_folder", lambda: records)
    monkeypatch.setattr("foureyes.live.feeds.Playback._wait_for", lambda self, frame: 0)
    return Library(records)


def demo(session, *numbers):
    folder = GAMES.folder("quadroplace") / "demo"
    frames = (Frame(read_picture(folder / f"{n:02}.jpg").image, n, None) for n in numbers)
    return [said for frame in frames for said in session.see(frame)]


def resumed(library, **keeping):
    session = Session(library=library, **keeping)
    session.resume()
    return session


def exported(run, library, tmp_path):
    (path := tmp_path / "game.txt").write_text(run("games", "--export", library.last().id).out)
    return foureyes.replay(path)


@pytest.mark.parametrize(
    ("before", "tap", "after"),
    [((0, 1, 2, 3), ("e5", "."), (4, 7, 8, 9)), ((0, 1, 2, 3, 4), ("c4", "o"), ())],
)
def test_a_corrected_game_of_quadroplace_opens_and_resumes_as_announced(
    run, library, tmp_path, before, tap, after
):
    session = Session(library=library)
    demo(session, *before)
    session.apply(inputs.Correct(*tap))
    demo(session, *after)
    live, path = session.table, session.close()
    assert run("games").status == 0
    for events in (foureyes.replay(path), exported(run, library, tmp_path)):
        assert events[-1]["board"] == live.game.board
    again = resumed(library).table
    assert (again.game, again.referee.player) == (live.game, live.referee.player)


def test_a_recording_with_missed_moves_passes_its_check(tmp_path):
    demo(Session(recording=tmp_path), 0, 1, 2, 8, 9)
    assert_replays(tmp_path)


@pytest.mark.parametrize("second", ["first", "another"])
def test_a_recording_passes_its_check_after_a_resume_in_a_fault(painted, library, tmp_path, second):
    def show(session, boards):
        return [e for n, b in enumerate(boards) for e in session.see(Frame(paint(b), n, None))]

    session, fault = Session(library=library, recording=tmp_path / "first"), "..../..../.7../...2"
    assert "illegal" in names(show(session, [*GAME[:3], fault]))
    session.close()
    session = resumed(library, recording=tmp_path / second)
    assert names(show(session, [fault, *GAME[2:]])) == ["restored", "placed", "placed", "won"]
    told = [said["event"] for said in assert_replays(tmp_path / second)]
    assert [told.count(name) for name in ("started", "illegal", "placed", "won")] == [1, 1, 4, 1]


def doubtful_game(library):
    players = Players(records=library.records, names=("Ann", "Bob"))
    players.play(*TALL_ROW[:-1])
    players.photo("d4=e", reads=DOUBT)
    return players


def test_a_guessed_winner_is_a_guess_in_every_account(run, library, tmp_path):
    *_, ended = doubtful_game(library).table.finish()
    assert ended.fields["guessed"] is ended.game.guessed is True
    assert run("games", "--json").lines[0]["guessed"] is True
    assert "won by Ann (a guess)" in run("games").out
    assert run("games", "--csv").out.split()[-1].endswith(",won,True")
    for events in (foureyes.replay(library.last().id), exported(run, library, tmp_path)):
        assert [said.get("guessed") for said in events[-2:]] == [True, True]


@pytest.mark.parametrize("same_version", [True, False])
def test_a_doubt_is_still_a_doubt_after_resuming(library, monkeypatch, same_version):
    doubtful_game(library).table.suspend()
    if not same_version:
        monkeypatch.setattr("foureyes.recordings.resuming.applied_again", lambda log: None)
    table = Driven.resume(library.records)
    assert (table.game.winner, table.game.question.cells) == (None, ("a4", "b4", "c4", "d4"))
    assert table.game.doubts["d4"]["e"] == pytest.approx(0.55, abs=0.1)
    assert only(table.finish(), "won")["guessed"]


@pytest.mark.parametrize("cleared", [False, True])
@pytest.mark.parametrize(("option", "winner"), [("Yes", 1), ("No", None)])
def test_a_question_that_was_left_open_can_be_answered_later(library, cleared, option, winner):
    players = doubtful_game(library)
    id = players.table.session.id
    players.clear()
    players.photo() + players.photo() if cleared else players.table.finish()
    game = library.get(id).game
    assert (game.winner, game.guessed, bool(game.end)) == (1, True, True)
    players.table.session.amend(id, inputs.Answer(game.question.id, option))
    (row,) = library.rows()
    assert (row["winner"], row["guessed"], row["moves"]) == (winner, False, 5)
    assert foureyes.replay(id)[-1]["winner"] == winner
    assert players.table.state()["wins"][:2] == [winner or 0, 0]


def test_a_stored_game_takes_another_player_and_other_names_and_can_be_deleted(library):
    players = Players(records=library.records, names=("Ann", "Bob"))
    players.play(*TALL_ROW)
    session, id = players.table.session, players.table.session.id
    with pytest.raises(InputError, match="still in play"):
        amend(library, id, inputs.Credit(2))
    players.clear()
    players.photo()
    session.amend(id, inputs.Credit(2))
    assert (str(library.rows()[0]["winner_name"]), session.state()["wins"][:2]) == ("Bob", [0, 1])
    session.amend(id, inputs.NamePlayers(("Bob", "Ann")))
    assert (foureyes.replay(id)[-1]["name"], session.state()["wins"][:2]) == ("Ann", [1, 0])
    before = library.path_of(id).read_bytes()
    with pytest.raises(InputError, match="not a cell"):
        session.amend(id, inputs.Correct("z9", "f"))
    assert library.path_of(id).read_bytes() == before
    session.delete(id)
    assert (library.rows(), session.state()["wins"][:2]) == ([], [0, 0])


def test_a_game_that_ends_on_a_full_disk_is_saved_once_there_is_room(library, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    players = Players(records=library.records)
    with monkeypatch.context() as patch:
        patch.setattr(LogFile, "save", full)
        players.play(*TALL_ROW)
        players.clear()
        assert "ended" in names(players.photo() + players.photo())
    players.table.suspend()
    assert [(row["winner"], row["moves"]) for row in library.rows()] == [(1, 5)]


def test_photos_leave_the_last_room_on_a_disk_to_the_log(painted, run, library, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=keeper.LOGS_ROOM))
    assert run(*WATCH, "--camera", photos(library.records.parent.parent / "a", GAME)).status == 0
    assert (library.photo_bytes(), library.rows()[0]["winner"]) == (0, 2)


def test_no_photos_holds_after_resuming(painted, run, library, tmp_path):
    run(*WATCH, "--camera", photos(tmp_path / "a", GAME[:3]), "--no-photos")
    run(*WATCH, "--camera", photos(tmp_path / "b", GAME[2:]), "--resume")
    assert (library.photo_bytes(), library.rows()[0]["moves"]) == (0, 4)


def test_photos_that_were_turned_off_between_two_games_stay_off(library):
    players = Players(records=library.records)
    players.play(*TALL_ROW)
    players.clear()
    players.photo() + players.photo()
    players.table.session.keep_photos(False)
    players.table.suspend()
    assert not resumed(library).keeps_photos


def test_a_record_that_cannot_be_read_is_not_passed_over_in_silence(library):
    Players(records=library.records).table.suspend()
    (library.records / "last.jsonl").write_text("oops\n")
    warning, *_ = Session(library=library).resume()[1]
    assert "last.jsonl is not a foureyes record" in warning.message


def test_a_second_run_cannot_record_in_the_same_folder(painted, run, library, tmp_path):
    first = foureyes.Referee(record=tmp_path / "kept")
    second = (*WATCH, "--camera", photos(tmp_path / "a", GAME), "--record", tmp_path / "kept")
    outcome = run(*second)
    assert (outcome.status, "another foureyes is recording" in outcome.err) == (2, True)
    first.finish()
    assert run(*second).status == 0


def test_an_export_opens_after_a_correction_has_made_an_earlier_win(run, library, tmp_path):
    players = Players(records=library.records)
    players.play(*TALL_ROW[:-1], "d4=c", "b1=1", "c1=5")
    players.table.correct(cell("d4"), content("e"))
    live = players.table.game
    last = exported(run, library, tmp_path)[-1]
    assert (last["winner"], last["board"]) == (live.winner, live.board)
    assert live.winner == 1


def test_a_game_that_was_cleared_away_stays_ended_and_a_touch_brings_none_back(library):
    Players(records=library.records).play(*TALL_ROW[:2])
    shutil.copy(FORMATS / "record-3.jsonl", library.records / "2026-05-01-193000-quarto.jsonl")
    older = list(library.records.glob("*.jsonl"))
    players = Players(records=library.records, family=True)
    players.play(*TALL_ROW)
    players.clear()
    players.photo() + players.photo()
    players.table.suspend()
    for path in older:
        os.utime(path, (2**32, 2**32))
    rows, session = library.rows(), resumed(library)
    assert (session.table.game, session.state()["wins"][:2]) == (None, [1, 0])
    assert (library.rows(), rows[-1]["winner"]) == (rows, 1)


def test_a_missing_line_is_named_as_damage_by_every_command(run, library):
    players = Players(records=library.records)
    players.play(*TALL_ROW)
    lines = (path := players.table.suspend()).read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:2] + lines[3:]))
    for command in (["games"], ["replay", path], ["review", path], ["games", "--export", path]):
        outcome = run(*command)
        assert (outcome.status, "line 3: a line is missing" in outcome.err) == (2, True)


def test_a_report_of_a_strict_game_in_play_hides_its_line(painted, library, tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "only_the_table", lambda image, view: image)
    session = Session(Settings(strict=True), library=library)
    for number, board in enumerate(GAME):
        session.see(Frame(paint(board), number, None))
    report = Report.of(library)
    (tmp_path / "report.zip").write_bytes(report.zipped())
    texts = b"".join(data for name, data in report.files.items() if name not in report.photos)
    assert (len(report.photos), b"four tall" in texts, b'"missed_call"' in texts) == (5, 0, 0)
    told = {said["event"] for said in assert_replays(tmp_path / "report.zip")}
    assert told == {"started", "placed", "ended"}


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_DEFLATED])
def test_a_report_that_understates_its_size_is_refused(run, tmp_path, method):
    with zipfile.ZipFile(tmp_path / "small.zip", "w", method) as archive:
        archive.writestr("report.json", bytes(2**20))
        archive.infolist()[0].file_size = 100
    outcome = run("replay", tmp_path / "small.zip")
    assert (outcome.status, "not a foureyes report" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("first", "status", "words"),
    [
        ({"cell": "a1"}, 0, "as expected"),
        ({"cell": "d1"}, 3, "d1"),
        ({"cel": "a1"}, 2, "'cel'"),
    ],
)
def test_each_expected_line_counts_on_its_own_fields(painted, run, tmp_path, first, status, words):
    lines = [{"event": name} for name in ("started", "placed", "placed", "ended")]
    lines[1] |= first
    (photos(tmp_path, GAME[:3]) / "expected.jsonl").write_text("\n".join(map(json.dumps, lines)))
    outcome = run("replay", tmp_path, "--check")
    assert (outcome.status, words in outcome.out + outcome.err) == (status, True)


def test_a_written_game_has_as_many_players_as_it_names(tmp_path):
    text = "game: uno-quatro\nplayer 1: A\nplayer 2: B\nplayer 3: C\nr1@a1 r2@b1 r3@c1 r5@d1"
    (tmp_path / "game.txt").write_text(text)
    assert foureyes.replay(tmp_path / "game.txt")[-1]["name"] == "A"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a user's folders to them")
def test_the_data_folder_is_for_its_owner_alone_even_if_it_was_not(tmp_path, monkeypatch):
    monkeypatch.setattr("foureyes.data_folder.user_data_path", lambda *_, **__: tmp_path / "data")
    Players(records=data_folder() / "records")
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700
    (tmp_path / "data").chmod(0o755)
    assert data_folder().stat().st_mode & 0o777 == 0o700


def test_many_older_records_are_read_once_and_then_only_if_they_change(library, monkeypatch):
    monkeypatch.setattr("foureyes.recordings.listing._WORTH_KEEPING", 2)
    library.make_private()
    for name in "abc":
        shutil.copy(FORMATS / "record-3.jsonl", library.records / f"{name}.jsonl")
    rows = library.rows()
    with monkeypatch.context() as patch:
        patch.setattr("foureyes.recordings.listing.read_record", None)
        assert library.rows() == rows
    amend(library, "a", inputs.NamePlayers(("Cy", "Di")))
    shutil.copy(FORMATS / "record-1.jsonl", library.records / "b.jsonl")
    library.delete("c")
    assert not any(b"Bob" in path.read_bytes() for path in library.records.glob(".*"))
    assert sorted(str(row["winner_name"]) == "Cy" for row in library.rows()) == [False, True]


def test_a_log_that_has_no_room_for_views_still_resumes_and_reports(
    painted, run, library, tmp_path, monkeypatch
):
    monkeypatch.setattr(keeper, "VIEWS_UNTIL", 3000)
    monkeypatch.setattr(keeper, "only_the_table", lambda image, view: image)
    kept = ("--record", tmp_path / "kept")
    run(*WATCH, "--camera", photos(tmp_path / "a", GAME[:4]), *kept)
    run(*WATCH, "--camera", photos(tmp_path / "b", GAME[3:]), *kept, "--resume")
    assert library.last().path.read_text().count('"observation"') < 3
    run("report", "-o", tmp_path / "report.zip")
    for source in ("kept", "report.zip"):
        assert assert_replays(tmp_path / source)[-1]["winner"] == 2


@pytest.mark.parametrize("sample", ["record-4.jsonl", "game-2.txt"])
def test_the_samples_of_a_corrected_game_open(run, sample):
    assert foureyes.replay(FORMATS / sample)[-1]["name"] == "Bob"
    assert "7@b4 1@a1" in run("games", "--export", FORMATS / sample).out


@pytest.mark.parametrize("sample", ["recording-3", "report-2.zip"])
def test_the_samples_with_photos_pass_their_check(library, sample):
    assert assert_replays(FORMATS / sample)[1]["name"] == "Ann"
    with library.opened(FORMATS / sample) as (stored,):
        assert stored.photo_path(stored.game.moves[0]).name == "0001.jpg"

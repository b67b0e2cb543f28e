"""`replay --save` and `import_games`, on painted videos."""

import shutil

import pytest

import foureyes
from foureyes import InputError
from foureyes.api.importing import import_games
from foureyes.recordings import keeper
from foureyes.recordings.library import Library
from foureyes.testing import assert_replays
from tests.app.commands.test_games import FORMATS
from tests.app.painted import GAME, paint, save, save_video

NAMES = ("--name", "Ann", "--name", "Bob")


@pytest.fixture
def library(painted, tmp_path, monkeypatch):
    # A painted picture names its game in a corner, far from the table.
    monkeypatch.setattr(keeper, "only_the_table", lambda image, view: image)
    monkeypatch.chdir(tmp_path)
    return Library(tmp_path / "data/records")


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Two games, each won by whoever moved second."""
    boards = [*GAME, GAME[0], *GAME]
    path = tmp_path_factory.mktemp("video") / "evening.mp4"
    return save_video(path, [paint(board) for board in boards for _ in range(12)])


def test_each_game_is_stored_once_with_its_people_times_and_photos(run, library, evening):
    outcome = run("replay", evening, "--save", *NAMES)
    first, second = library.games()
    assert outcome.status == 0
    assert outcome.out.splitlines()[-2:] == [
        f" 0:01 -  0:05  {first.id}  Quarto, Ann and Bob, won by Bob, 4 moves",
        f" 0:08 -  0:12  {second.id}  Quarto, Bob and Ann, won by Ann, 4 moves",
    ]
    for stored in (first, second):
        assert len({stored.photo_path(act).read_bytes() for act in stored.game.acts}) == 5
    shutil.copy(evening, "renamed.mp4")
    again = run("replay", "renamed.mp4", "--save", "--json")
    assert [line["id"] for line in again.lines if line["event"] == "stored"] == [
        first.id,
        second.id,
    ]
    assert ("2 games were stored already" in again.err, len(library.rows())) == (True, 2)
    assert sorted(path.name for path in library.records.parent.iterdir()) == ["photos", "records"]


def test_names_that_were_forgotten_can_be_given_the_second_time(run, library, evening):
    run("replay", evening, "--save")
    run("replay", evening, "--save", *NAMES)
    assert [str(row["winner_name"]) for row in library.rows()] == ["Bob", "Ann"]


def test_an_import_is_never_resumed_and_no_limit_takes_its_photos(run, library, evening):
    games = import_games(evening, library)
    library.trim_photos(0, sparing=library.records)
    assert all(each.photo_path(each.game.moves[-1]).exists() for each in games)
    assert library.by_interest(resuming=True) == []


def test_a_cancelled_import_leaves_whole_games_and_can_be_finished(library, evening):
    shares = [0]
    kept = import_games(
        evening, library, on_progress=shares.append, cancelled=lambda: shares[-1] > 0.85
    )
    assert [each.game.winner for each in kept] == [row["winner"] for row in library.rows()] == [2]
    assert (shares == sorted(shares), len(list(library.records.iterdir()))) == (True, 1)
    assert len(import_games(evening, library, photos=False)) == len(library.rows()) == 2
    assert [path.name for path in library.photos_of(kept[0].path).parent.iterdir()] == [kept[0].id]


def test_a_file_that_is_cut_off_has_its_games_stored_and_says_so(run, library, tmp_path):
    images = [paint(board) for board in [*GAME, *GAME[-1:] * 6] for _ in range(12)]
    whole = save_video(tmp_path / "whole.mkv", images).read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: len(whole) * 7 // 10])
    outcome = run("replay", "cut.mkv", "--save")
    assert (outcome.status, "cut off" in outcome.err, len(library.rows())) == (2, True, 1)
    with pytest.raises(InputError, match=r"^phone\.mkv: the video is cut off"):
        import_games(tmp_path / "cut.mkv", library, name="phone.mkv")


def test_what_shows_no_game_gets_one_line_and_stores_nothing(run, library, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    save(tmp_path / "empty/0.png", GAME[0])
    causes = {"notes.mp4": "not a video", "empty": "no move of any game", "gone": "no such file"}
    for name, cause in causes.items():
        outcome = run("replay", name, "--save")
        assert (bool(outcome.status), outcome.err.count("\n"), cause in outcome.err) == (1, 1, 1)
    assert list(library.records.iterdir()) == []


def test_every_command_takes_a_game_by_any_of_its_names(run, library, evening, tmp_path):
    referee = foureyes.Referee(record="recording", names=["Bob", "Ann"])
    for board in GAME:
        referee.see(paint(board))
    referee.finish()
    stored = import_games(tmp_path / "recording", library)[0]
    run("report", stored.id, "-o", "report.zip")
    (tmp_path / "game.txt").write_text(text := run("games", "--export", stored.id).out)
    assert assert_replays("report.zip")[-1]["name"] == "Ann"
    for name in (stored.id, stored.path, "recording", "report.zip", "game.txt"):
        assert run("replay", name, "--json").lines[-1]["name"] == "Ann"
        assert run("games", "--export", name).out.split("\n")[2:] == text.split("\n")[2:]
        assert run("report", name, "-o", "again.zip").status == 0
        assert run("replay", "again.zip", "--json").lines[-1]["name"] == "Ann"
    assert "All that the camera saw" in run("report", stored.id, "-o", "again.zip").out


def test_an_older_recording_is_refereed_for_a_command_that_needs_its_game(run, tmp_path):
    assert run("games", "--export", FORMATS / "recording-2").out.endswith("\n2@a1 end\n")


def test_a_file_of_several_written_games_is_stored_with_their_dates(run, library, tmp_path):
    game = "format: foureyes-game 2\ndate: 2026-05-0{} 19:30\n2@a4 7@b4 0@a1 b@c4 e@d4\n"
    (tmp_path / "club.txt").write_text(game.format(1) + game.format(2))
    assert run("replay", "club.txt", "--save", *NAMES).status == 0
    assert [(row["id"], str(row["winner_name"])) for row in library.rows()] == [
        (f"2026-05-0{day}-193000-quarto", "Ann") for day in (1, 2)
    ]

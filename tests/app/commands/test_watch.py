import _thread
import errno
import json
import re
import socket
import threading

import httpx
import pytest

import foureyes
from foureyes.calibration.profile import Profile
from foureyes.commands import checks
from foureyes.commands.replay import print_event
from foureyes.games.registry import GAMES
from foureyes.profiles import store
from tests.app.painted import CORNERS, GAME, paint, save, save_video

pytestmark = pytest.mark.usefixtures("painted")

WATCH = ("watch", "--no-browser", "--port", "0", "--json")


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr("foureyes.live.feeds.Playback._wait_for", lambda self, frame: 0)


def photos(folder, boards):
    for number, board in enumerate(boards):
        save(folder / f"{number}.png", board)
    return folder


def story(lines):
    return [line.get("cell", line["event"]) for line in lines]


def test_a_video_is_refereed_spoken_and_kept_as_a_sequence(run, tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr("foureyes.live.voice.Voice.say", lambda self, text: said.append(text))
    video = save_video(tmp_path / "a.mp4", [paint(board) for board in GAME for _ in range(12)])
    outcome = run(*WATCH, "--camera", video, "--record", tmp_path / "kept", "--name", "Zoë")
    assert outcome.status == 0
    assert story(outcome.lines) == ["started", "a1", "b2", "c3", "d4", "won", "ended"]
    assert said[1].startswith("Zoë places")
    assert "Quarto!" in said[-1]
    assert story(foureyes.replay(tmp_path / "kept")) == story(outcome.lines)


def test_a_game_that_is_interrupted_goes_on_with_resume(run, tmp_path, monkeypatch):
    def interrupt_at_c3(event, as_json):
        if event.fields.get("cell") == "c3":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("foureyes.commands.hosting.print_event", interrupt_at_c3)
        outcome = run(*WATCH, "--camera", photos(tmp_path / "a", GAME), "--rules", "anti")
    assert (outcome.status, "--resume" in outcome.err) == (0, True)
    lines = run(*WATCH, "--camera", photos(tmp_path / "b", GAME[3:]), "--resume").lines
    assert story(lines) == ["resumed", "d4", "won", "ended"]
    assert lines[-1]["winner"] == 1


def test_resume_keeps_the_computer_the_profile_the_corners_and_the_mode(run, tmp_path, monkeypatch):
    monkeypatch.setattr("foureyes.profiles.store.folder", lambda: tmp_path)
    store.save("lego", Profile(game="quarto", words={"tall": "towering"}))
    hosted = []
    monkeypatch.setattr(
        "foureyes.commands.hosting.build_site", lambda *parts, **_: hosted.append(parts)
    )
    monkeypatch.setattr("foureyes.live.opponent.Opponent._play", lambda self: None)
    for number, board in enumerate(GAME):
        save(tmp_path / f"{'ab'[number > 2]}/{number}.png", board, findable=False)
    corners = " ".join(f"{x},{y}" for x, y in CORNERS)
    first = ("--corners", corners, "--profile", "lego", "--computer", "hard", "--mode", "family")
    run(*WATCH, "--camera", tmp_path / "a", *first, "--name", "Ann", "--name", "Hal")
    lines = run(*WATCH, "--camera", tmp_path / "b", "--resume").lines
    assert story(lines) == ["resumed", "c3", "d4", "missed_call", "won", "ended"]
    assert lines[1]["message"].startswith("Ann places the towering light")
    assert (hosted[1][1].player, hosted[1][1].strength) == (2, "hard")


def test_a_quiet_french_voice_says_only_the_result_and_no_coordinate(run, tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr("foureyes.live.voice.Voice.say", lambda self, text: said.append(text))
    run(*WATCH, "--camera", photos(tmp_path, GAME), "--voice", "quiet", "--lang", "fr")
    (result,) = said
    assert result.endswith("hautes dans la diagonale passant par le coin avant gauche.")


def test_resume_takes_the_game_that_is_named(run, tmp_path):
    run(*WATCH, "--camera", photos(tmp_path / "a", GAME[:4]))
    (first,) = (tmp_path / "data/records").iterdir()
    run(*WATCH, "--camera", photos(tmp_path / "b", GAME[:2]))
    lines = run(*WATCH, "--camera", photos(tmp_path / "c", GAME[3:]), "--resume", first.stem).lines
    assert story(lines) == ["resumed", "d4", "won", "ended"]


def test_ctrl_c_on_a_full_disk_says_that_the_game_is_not_saved(run, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_disk_then_interrupt(event, as_json):
        monkeypatch.setattr("os.fsync", full)
        if event.fields.get("cell") == "c3":
            raise KeyboardInterrupt

    monkeypatch.setattr("foureyes.commands.hosting.print_event", fill_the_disk_then_interrupt)
    outcome = run(*WATCH, "--camera", photos(tmp_path / "a", GAME))
    assert (outcome.status, "--resume" in outcome.err) == (2, False)
    assert "could not be saved in full: No space left" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--camera", "9999"], "camera 9999"),
        (["--camera", "gone.mp4"], "no such file"),
        (["--camera", "gopher://127.0.0.1"], "URL begins with"),
        (["--resume"], "no "),
        (["--resume", "gone"], "no record called gone"),
        (["game.mp4"], "--camera for a video"),
        (["--resume", "--strict"], "keeps the stored"),
        (["--strict", "--mode", "family"], "strict is a mode too"),
        (["--mode", "kind"], "announce, family or strict"),
        (["--voice", "loud"], "all, quiet or off"),
        (["--rules", "fast"], "no game has rules"),
    ],
)
def test_bad_input_ends_it_with_one_line(run, arguments, cause):
    outcome = run(*WATCH, *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err


@pytest.mark.parametrize("command", ["watch", "calibrate"])
def test_a_camera_is_trusted_only_with_the_flag(run, monkeypatch, command):
    def camera(url, *, trusted):
        raise foureyes.InputError(f"trusted: {trusted}")

    monkeypatch.setattr("foureyes.live.feeds.Camera", camera)
    asked = command, "--port", "0", "--camera", "https://127.0.0.1/video"
    assert "trusted: False" in run(*asked).err
    assert "trusted: True" in run(*asked, "--trust-camera").err


def test_a_used_port_is_named(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = run("watch", "--no-browser", "--port", port, "--camera", photos(tmp_path, GAME))
    assert (outcome.status, f"port {port} is in use" in outcome.err) == (2, True)


@pytest.mark.parametrize("bad", ["01", "12", "45"])
def test_each_bad_photo_is_reported_and_the_game_goes_on(run, tmp_path, bad):
    folder = photos(tmp_path / "a", GAME[:4] + GAME[4:] * 2)
    save(folder / "3b.png", GAME[-1])
    for number in bad:
        (folder / f"{number}.png").write_bytes(b"")
    outcome = run(*WATCH, "--camera", folder)
    assert outcome.status == 2
    assert all(f"{number}.png: the file is empty" in outcome.err for number in bad)
    assert outcome.lines[-1]["board"] == GAME[-1]


def test_files_dropped_under_no_browser_are_refereed_until_ctrl_c(run, tmp_path, monkeypatch):
    monkeypatch.setattr("foureyes.live.feeds.Playback._wait_for", lambda _, frame: frame.index)
    answers, won = [], threading.Event()

    def print_and_note(event, as_json):
        print_event(event, as_json)
        if event.name == "won":
            won.set()

    def drop(url, token):
        def post(step, params=(), **sent):
            query = {**dict(params), "token": token}
            return httpx.post(f"{url}/{step}", params=query, trust_env=False, timeout=60, **sent)

        try:
            for photo in sorted(photos(tmp_path / "b", GAME).iterdir()):
                begun = post("begin", json={"bytes": photo.stat().st_size, "files": 1}).json()
                post("file", begun | {"name": photo.name}, content=photo.read_bytes())
                answers.append(post("finish", json=begun | {"same": True}).status_code)
            won.wait(60)
        finally:
            _thread.interrupt_main()

    def on_note(text):
        if page := re.search(r"The page is at (\S+)\?token=(\S+)", str(text)):
            threading.Thread(target=drop, args=(f"{page[1]}drop", page[2])).start()

    monkeypatch.setattr("foureyes.terminal.note", on_note)
    monkeypatch.setattr("foureyes.commands.hosting.print_event", print_and_note)
    outcome = run(*WATCH, "--camera", photos(tmp_path / "a", GAME[:2]))
    assert (outcome.status, answers, story(outcome.lines)[-1]) == (0, [200] * 5, "won")


def test_a_time_lapse_is_watched_frame_by_frame(run, tmp_path):
    video = save_video(tmp_path / "a.mp4", [paint(board) for board in GAME])
    lines = run(*WATCH, "--camera", video).lines
    assert [line["frame"] for line in lines if line["event"] == "placed"] == [1, 2, 3, 4]


def test_rules_of_another_game_give_way_with_a_word(run, tmp_path):
    lines = run(*WATCH, "--camera", photos(tmp_path / "a", GAME), "--rules", "hard").lines
    assert "no rules called 'hard'" in lines[0]["message"]
    assert lines[-1]["winner"] == 2


@pytest.fixture
def demos(monkeypatch, tmp_path):
    script = {
        "version": 1,
        "title": "A missed call",
        "strict": True,
        "calls": [{"frame": 4, "player": 1}],
        "captions": {"4": "Player 2 does not notice."},
    }
    (photos(tmp_path / "demo", GAME) / "demo.json").write_text(json.dumps(script))
    monkeypatch.setattr(GAMES, "folder", lambda game: tmp_path)


def test_a_demo_follows_its_script_and_saves_nothing(run, demos, tmp_path):
    lines = run("demo", "--json").lines
    assert story(lines)[4:] == ["d4", "caption", "caption", "missed_call", "won", "ended"]
    assert "Player 2 does not notice." in run("demo").out
    assert not (tmp_path / "data").exists()


def test_the_doctor_goes_on_past_a_broken_part(run, demos, monkeypatch):
    def broken():
        raise ImportError("libheif is missing")

    monkeypatch.setattr(checks, "_install", broken)
    monkeypatch.setattr(GAMES, "packages", {"quarto": "foureyes.games.quarto"})
    monkeypatch.setattr("foureyes.vision.sources.devices.list_cameras", dict)
    outcome = run("doctor", "--json")
    statuses = {line["check"]: line["status"] for line in outcome.lines}
    assert outcome.status == 2
    assert " ".join(statuses) == "install cameras speech records search models speed"
    assert (statuses["install"], statuses["cameras"]) == ("failed", "warning")
    assert "quarto picture is read in" in outcome.lines[-1]["message"]

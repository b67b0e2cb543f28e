"""The commands that the README and the guide show, and the links of every page."""

import _thread
import re
import shlex
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from foureyes.live.feeds import Playback
from foureyes.live.watcher import Watcher
from training.films.clips import write_video

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "games/quarto/demo"
GUIDE = sorted((ROOT / "docs/guide").glob("*.md"))
INTERRUPTED = 130
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "models").glob("*.md")]


def commands_in(page):
    lines = re.findall(r"^    foureyes (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture
def home(monkeypatch, tmp_path, run):
    """The files that the manual names, a stored game, and a camera that shows one move."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("foureyes.recordings.folders.records_folder", lambda: tmp_path / "records")
    monkeypatch.setattr("foureyes.profiles.store.folder", lambda: tmp_path / "profiles")
    shutil.copy(DEMO / "04.jpg", "photo.jpg")
    (tmp_path / "photos").mkdir()
    photos = [shutil.copy(DEMO / name, "photos") for name in ("00.jpg", "01.jpg")]
    write_video(tmp_path / "game.mp4", np.repeat([*map(cv2.imread, photos)], 6, axis=0), rate=10)

    def until_ctrl_c(watcher, run=Watcher.run, *, until_finished=False):
        run(watcher, until_finished=True)
        if not until_finished:
            raise KeyboardInterrupt

    def camera(*_, **__):
        return Playback(Path("photos"))

    monkeypatch.setattr(Watcher, "run", until_ctrl_c)
    monkeypatch.setattr(Playback, "_wait_for", lambda self, frame: 0)
    monkeypatch.setattr("foureyes.commands.watch._first_feed", camera)
    monkeypatch.setattr("foureyes.live.preloading.Preloader.__call__", lambda *_: None)
    assert run("calibrate", "my-set", "--not-mirrored").status == 0


@pytest.mark.parametrize("page", [ROOT / "README.md", *GUIDE], ids=lambda page: page.name)
def test_every_command_on_a_page_runs(page, home, run, monkeypatch):
    commands = commands_in(page)
    assert commands
    if page.name == "troubleshooting.md":
        commands.insert(0, ["watch"])
    for command in commands:
        # These wait for a browser, so Ctrl-C is pressed once the page has been opened.
        opened = (lambda link: _thread.interrupt_main()) if "--page" in command else id
        monkeypatch.setattr("webbrowser.open", opened)
        ran = run(*command)
        assert "--page" not in command or "http://" in ran.err
        assert ran.status in ((0, INTERRUPTED) if "--page" in command else (0,)), (command, ran.err)


def test_the_example_hand_of_uno_quatro_is_in_the_box(run):
    for command in commands_in(ROOT / "docs/reference/rules/uno-quatro.md"):
        if "--hand" in command:
            hand = command[command.index("--hand") + 1]
    ran = run("advise", "empty", "--game", "uno-quatro", "--hand", hand, "--seconds", "0.05")
    assert (ran.status, "tile list" in ran.out) == (0, False)


def anchors_in(page):
    titles = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"\s]+)', page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken


def test_the_guide_stays_under_4000_words():
    assert sum(len(page.read_text("utf-8").split()) for page in GUIDE) < 4000

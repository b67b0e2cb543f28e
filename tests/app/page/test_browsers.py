"""What other browsers do differently, against stand-ins in Chromium."""

import re
from importlib import resources
from pathlib import Path

import pytest

from tests.app.page.conftest import SMALL_PHONE

expect = pytest.importorskip("playwright.sync_api").expect

_WAKE_LOCKS = """
window.locks = [];
navigator.wakeLock.request = async () => locks[locks.push(new EventTarget()) - 1];
"""
# Its time limit passes ten times as fast.
_FIRST_PICTURE_HANGS = """
const [realFetch, realTimeout] = [fetch, setTimeout];
window.setTimeout = (act, after) => realTimeout(act, window.hung ? after : after / 10);
window.fetch = (url, options) => url.startsWith("/picture") && !window.hung
  ? new Promise((_, fail) => (window.hung = options.signal).addEventListener("abort", fail))
  : realFetch(url, options);
"""
# As Safari lists them on a French Mac.
_VOICES = """
window.SpeechSynthesisUtterance = class {};
speechSynthesis.speak = (utterance) => (window.said = utterance);
speechSynthesis.getVoices = () => [
  ["fr-FR", "com.apple.voice.compact.fr-FR.Thomas"],
  ["en-US", "com.apple.speech.synthesis.voice.Albert"],
  ["en-GB", "com.apple.voice.compact.en-GB.Daniel"],
].map(([lang, voiceURI]) => ({ lang, voiceURI, default: true, localService: true }));
"""


def test_no_script_has_a_lookbehind_which_safari_before_16_4_cannot_parse():
    folders = [Path(str(resources.files(package))) for package in ("foureyes", "foureyes.games")]
    scripts = [path for folder in folders for path in folder.rglob("*.js")]
    assert {"dom.js", "panel.js"} <= {path.name for path in scripts}
    assert not [path for path in scripts if re.search(r"\(\?<[=!]", path.read_text("utf-8"))]


def test_the_wake_lock_is_taken_again_when_the_page_returns(live, visit):
    page = visit(live().server.url, script=_WAKE_LOCKS)
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    assert page.evaluate("locks.length") == 1
    page.evaluate("locks[0].dispatchEvent(new Event('release'))")
    for _ in range(2):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("locks.length") == 2


def test_a_plain_english_voice_speaks_whatever_the_systems_language(live, visit):
    table = live()
    page = visit(table.server.url, script=_VOICES)
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    table.show("..../..../..../....")
    expect(page.locator("#diagram")).to_be_visible()
    assert page.evaluate("[said.lang, said.voice.lang]") == ["en-GB", "en-GB"]


def test_a_request_for_the_picture_that_hangs_is_given_up(live, visit):
    table = live()
    table.show("..../..../..../....")
    page = visit(table.server.url, script=_FIRST_PICTURE_HANGS)
    expect(page.locator("#picture")).to_have_attribute("src", re.compile("blob:"))
    assert page.evaluate("hung.aborted")


def test_a_device_that_films_with_no_wake_lock_is_told_to_keep_its_screen_on(live, visit, shoot):
    page = visit(live().server.url, SMALL_PHONE, "delete Navigator.prototype.wakeLock;")
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    expect(page.locator("#notices")).to_be_empty()
    page.get_by_role("button", name="Use this camera").click()
    expect(page.locator("#notices")).to_contain_text("Turn off Auto-Lock")
    shoot(page, "no-wake-lock")

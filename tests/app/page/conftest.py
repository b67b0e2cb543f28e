import os
import shutil
from importlib.metadata import version
from pathlib import Path

import av
import numpy as np
import pytest

from tests.app.hearing.sounds import save_wave, track
from tests.app.painted import CORNERS, SIZE, paint

DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 740}
SMALL_PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1280, "height": 800}
FILMED = ["..../..../..../....", "..../..../..../2...", "..../..../.7../2..."]
"""The boards that Chromium's camera shows, for two seconds each and the last for longer."""

# Headless Chromium has no voices, so what would be said is written down.
_RECORD_SPEECH = """
window.spoken = [];
speechSynthesis.speak = (utterance) => { spoken.push(utterance.text); utterance.onend({}); };
"""
_NOTE_THE_DROP = """() => {
  window.dropped = new Promise((done) => {
    addEventListener("drop", () => done(), { once: true });
    setTimeout(done, 60000, "the browser lost the drop");
  });
}"""


def assert_on_one_screen(page, *more, calls=True):
    from playwright.sync_api import expect

    page.evaluate("scrollTo(0, 0)")
    for selector in ("#picture", "#prompt", ".player", *["button.call"] * calls, "#undo", *more):
        expect(page.locator(selector).first).to_be_visible()
        for part in page.locator(selector).all():
            expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator("#picture").bounding_box()["height"] > 100


def _film(path):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("wrapped_avframe", rate=1)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = 640, 360, "yuv420p"
        for board in [FILMED[0]] * 2 + [FILMED[1]] * 2 + [FILMED[2]] * 20:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(paint(board), format="bgr24")))
        file.mux(stream.encode())
    return path


def _program(*names):
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"there is no {names[0]} on the PATH")
    return program


@pytest.fixture(scope="package")
def driver():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=60_000)
        yield driver


@pytest.fixture
def browser(request):
    """Chromium, unless a test names another."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def firefox(driver):
    if tuple(map(int, version("playwright").split(".")[:2])) >= (1, 63):
        pytest.skip(
            "this Playwright is newer than the test extra allows, and may not drive Firefox"
        )
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    program = _program("firefox-esr", "firefox")
    with driver.firefox.launch(channel="moz-firefox", executable_path=program) as firefox:
        yield firefox


@pytest.fixture(scope="package")
def chromium(driver, tmp_path_factory):
    program = _program("chromium", "chromium-browser", "google-chrome")
    film = _film(tmp_path_factory.mktemp("camera") / "game.y4m")
    calling = save_wave(film.with_name("call.wav"), track(2, ("call-english", 1.5)))
    flags = [
        "--disable-gpu",
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
        f"--use-file-for-fake-audio-capture={calling}",
    ]
    return driver.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, live):
    """Open a page. The test fails if a script does, or if the page is wider than its screen."""
    pages, errors = [], []

    def visit(url, screen=DESKTOP, script=""):
        page = browser.new_context(viewport=screen, ignore_https_errors=True).new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda m: errors.append(m.text) if m.type == "warning" else None)
        page.add_init_script(_RECORD_SPEECH + script)
        page.goto(url)
        pages.append(page)
        return page

    yield visit
    overflows = [page.evaluate("document.body.scrollWidth > innerWidth") for page in pages]
    failures = list(errors)
    for page in pages:
        page.context.close()
    assert not failures
    assert not any(overflows)


@pytest.fixture(
    params=[SMALL_PHONE, *[LAPTOP] * ("FOUREYES_SCREENSHOTS" in os.environ)],
    ids=lambda screen: screen["width"],
)
def screen(request):
    """A small phone, where a page has least room. A laptop too, if screenshots are wanted."""
    return request.param


def drop(page, *paths):
    """Files or folders, as a mouse drops them."""
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    page.evaluate(_NOTE_THE_DROP)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})
    assert not page.evaluate("dropped")


def tap_corners(page):
    page.get_by_role("button", name="Set the corners").click()
    box = page.locator("#overlay").bounding_box()
    sides = np.array([box["width"], box["height"]])
    for x, y in (CORNERS - np.divide(SIZE, 2)) * min(sides / SIZE) + sides / 2:
        page.locator("#overlay").click(position={"x": x, "y": y})
    page.locator("#ask").get_by_role("button", name="Quarto", exact=True).click()


@pytest.fixture
def shoot():
    """Save a screenshot, if FOUREYES_SCREENSHOTS names a folder."""

    def shoot(page, name):
        # In Firefox a screenshot adds a style to the page, which the page's policy refuses.
        chromium = page.context.browser.browser_type.name == "chromium"
        if chromium and (folder := os.environ.get("FOUREYES_SCREENSHOTS")):
            path = Path(folder) / f"{name}-{page.viewport_size['width']}.png"
            page.screenshot(path=path, full_page=not page.locator("dialog[open]").count())

    return shoot

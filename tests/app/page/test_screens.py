"""The overlay, and pages that stay open while foureyes is started again."""

from contextlib import ExitStack

import cv2
import numpy as np
import pytest

from foureyes.referee import inputs
from foureyes.referee.protocol import Settings
from tests.app.conftest import Live
from tests.app.painted import GAME

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_overlay_is_transparent_and_gives_no_strict_line_away(live, visit, shoot):
    table = live(strict=True, names=("Ann", "Bob"))
    page = visit(table.server.viewer_url("overlay"))
    page.emulate_media(color_scheme="dark")
    for board in (*GAME[:4], "...0/..a./.7../2..."):
        table.show(board)
    expect(page.locator("[data-key=d4]")).to_have_attribute("data-piece", "0")
    harmless = page.evaluate(_WITHOUT_PIECES)

    table = live(strict=True, names=("Ann", "Bob"))
    page.goto(table.server.viewer_url("overlay"))
    for board in GAME:
        table.show(board)
    expect(page.locator("[data-key=d4]")).to_have_attribute("data-piece", "f")
    assert page.evaluate(_WITHOUT_PIECES) == harmless

    table.watcher.apply(inputs.Call(2))
    expect(page.locator("#prompt")).to_have_text("Bob has won.")
    expect(page.locator(".wins")).to_have_text(["0", "1"])
    expect(page.locator(".line")).to_have_count(4)
    expect(page.locator("#scoreboard")).to_be_in_viewport(ratio=1)
    shot = np.frombuffer(page.screenshot(omit_background=True), np.uint8)
    assert (cv2.imdecode(shot, cv2.IMREAD_UNCHANGED)[..., 3] == 0).mean() > 0.5
    shoot(page, "overlay")


def test_open_pages_come_back_by_themselves_after_a_restart(painted, visit):
    with ExitStack() as first_run:
        server = Live(first_run, Settings()).server
        page, screen = visit(server.url), visit(server.viewer_url("screen"))
        for each in (page, screen):
            expect(each.locator("#prompt")).to_have_text("Show me the board.")
        port = server.doors[0].listener.getsockname()[1]
    expect(page.locator("#notices")).to_contain_text("No connection")
    with ExitStack() as second_run:
        table = Live(second_run, Settings(), port=port)
        for board in GAME[:2]:
            table.show(board)
        for each in (page, screen):
            expect(each.locator("#diagram .wood")).to_have_count(1)
            expect(each.locator("#picture")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        table.until(lambda: table.named("taken_back"))


_WITHOUT_PIECES = """() => {
  const body = document.body.cloneNode(true);
  for (const cell of body.querySelectorAll(".cell")) cell.querySelector("svg")?.remove();
  return body.innerHTML.replace(/data-piece="."/g, "");
}"""

import re
from contextlib import ExitStack

import pytest

from foureyes.live.feeds import BrowserCamera
from foureyes.referee.protocol import Settings
from tests.app.conftest import Live
from tests.app.page.conftest import FILMED, PHONE, tap_corners
from tests.app.painted import CORNERS, NO_BOARD

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_phone_films_the_game_over_https(live, visit, shoot, tmp_path):
    table = live(BrowserCamera(), phone=tmp_path)
    computer = visit(table.server.url)
    expect(computer.locator("#phone-code")).to_be_visible()
    shoot(computer, "invitation")

    phone = visit(re.sub(r"//[^:]+", "//127.0.0.1", table.server.phone_url), PHONE)
    phone.get_by_role("button", name="Use this camera").click()
    expect(computer.locator("#diagram [data-key=b2]")).to_have_attribute("data-piece", "7")
    expect(computer.locator("#picture")).to_be_visible()
    expect(phone.locator("#own-camera")).to_be_visible()
    assert table.watcher.table.state()["board"] == FILMED[-1]
    assert "token" not in phone.url
    shoot(phone, "filming")


def test_a_frozen_phone_is_noticed_and_one_tap_goes_on(live, visit, shoot, tmp_path, monkeypatch):
    monkeypatch.setattr("foureyes.vision.sources.camera.STALL_SECONDS", 1)
    table = live(BrowserCamera(), phone=tmp_path)
    phone = visit(re.sub(r"//[^:]+", "//127.0.0.1", table.server.phone_url), PHONE)
    coaching = phone.locator("#coaching")
    phone.get_by_role("button", name="Use this camera").click()
    expect(coaching).to_contain_text("in view")
    feed = table.watcher.feed
    for mishap in (lambda: phone.evaluate("document.querySelector('video').pause()"), phone.reload):
        mishap()
        expect(coaching).to_contain_text("frozen")
        shoot(phone, "frozen")
        phone.get_by_role("button", name="Go on filming").click()
        expect(coaching).to_contain_text("in view")
    assert table.watcher.feed is feed


def test_a_tab_that_is_closed_and_opened_again_is_the_same_camera(live, visit, screen, monkeypatch):
    monkeypatch.setattr("foureyes.vision.sources.camera.STALL_SECONDS", 1)
    table = live(BrowserCamera(), game="quarto")
    other = visit(table.server.url, screen)
    for label in ("Use this camera", "Go on filming"):
        tab = other.context.new_page()
        tab.goto(table.server.url)
        tab.get_by_role("button", name=label).click()
        expect(tab.locator("#coaching")).to_contain_text("in view")
        if not table.watcher.corners:
            table.post("/corners", corners=CORNERS.tolist()).raise_for_status()
        expect(tab.get_by_role("button", name="Forget the corners")).to_be_visible()
        tab.close()
    assert len(table.named("started")) == 1


def test_a_phone_films_again_by_itself_when_foureyes_is_started_again(painted, visit, tmp_path):
    with ExitStack() as first_run:
        table = Live(first_run, Settings(), BrowserCamera(), tmp_path)
        phone = visit(re.sub(r"//[^:]+", "//127.0.0.1", table.server.phone_url), PHONE)
        phone.get_by_role("button", name="Use this camera").click()
        expect(phone.locator("#coaching")).to_contain_text("in view")
        port = table.server.doors[0].listener.getsockname()[1]
    expect(phone.locator("#notices")).to_contain_text("No connection")
    with ExitStack() as second_run:
        table = Live(second_run, Settings(), BrowserCamera(), tmp_path, port)
        table.until(lambda: table.named("started"))


def test_four_taps_set_a_board_that_is_not_found_and_it_asks_of_which_game(live, visit, shoot):
    table = live()
    page = visit(table.server.url)
    table.show(FILMED[-1], findable=False)
    expect(page.locator("#coaching")).to_have_text(NO_BOARD)
    expect(page.locator("#set-corners")).to_have_class("primary")
    tap_corners(page)
    expect(page.locator("#diagram [data-key=b2]")).to_have_attribute("data-piece", "7")
    expect(page.get_by_role("button", name="Forget the corners")).to_be_visible()

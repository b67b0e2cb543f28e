import re
from contextlib import ExitStack

import numpy as np
import pytest

from foureyes.live.feeds import BrowserCamera
from foureyes.referee.protocol import Settings
from tests.app.conftest import Live
from tests.app.page.conftest import FILMED, PHONE
from tests.app.painted import CORNERS, GAME, NO_BOARD, SIZE, save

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


def test_chosen_photos_are_refereed_in_natural_order(live, visit, shoot, tmp_path):
    table = live()
    page = visit(table.server.url)
    photos = [save(tmp_path / f"IMG_{8 + n}.png", board) for n, board in enumerate(FILMED)]
    (tmp_path / "notes.jpg").write_text("not a picture")
    (tmp_path / "other.jpg").touch()
    twin = save(tmp_path / "IMG_E8.png", FILMED[0])
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    page.get_by_role("button", name="Camera", exact=True).click()
    shoot(page, "cameras")
    page.locator("#file").set_input_files([*tmp_path.glob("*.jpg"), twin, *reversed(photos)])
    expect(page.locator("#toast")).to_have_text(re.compile("otes.jpg: not a .*other.jpg: the file"))
    assert table.watcher.feed.name == "IMG_10.png"
    assert [event.fields["cell"] for event in table.named("placed")] == ["a1", "b2"]


def test_a_drop_asks_before_it_ends_a_game_and_waits_for_the_drop_before(live, visit, tmp_path):
    def drop(boards):
        folder = tmp_path / f"{len(boards)} photos"
        for number, board in enumerate(boards):
            save(folder / f"{number}.png", board)
        (folder / ".DS_Store").touch()
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})

    table = live()
    page = visit(table.server.url)
    devtools = page.context.new_cdp_session(page)
    for board in GAME[:2]:
        table.show(board)
    expect(page.locator("#moves [data-event=placed]")).to_have_count(1)
    drop(GAME)
    page.locator("#ask").get_by_role("button", name="Cancel").click()
    drop(GAME)
    drop(GAME[:3])
    assert not table.named("ended")
    page.get_by_role("button", name="Another game").click()
    table.until(lambda: len(table.named("placed")) == 7)
    assert " ".join(said.fields["cell"] for said in table.named("placed")) == "a1 a1 b2 c3 d4 a1 b2"
    assert (len(table.named("won")), page.locator("#toast").inner_text()) == (1, "")


def test_four_taps_set_a_board_that_is_not_found_and_it_asks_of_which_game(live, visit, shoot):
    table = live()
    page = visit(table.server.url)
    table.show(FILMED[-1], findable=False)
    expect(page.locator("#coaching")).to_have_text(NO_BOARD)
    expect(page.locator("#set-corners")).to_have_class("primary")
    page.get_by_role("button", name="Set the corners").click()
    box = page.locator("#overlay").bounding_box()
    sides = np.array([box["width"], box["height"]])
    for x, y in (CORNERS - np.divide(SIZE, 2)) * min(sides / SIZE) + sides / 2:
        page.locator("#overlay").click(position={"x": x, "y": y})
    shoot(page, "corners")
    page.locator("#ask").get_by_role("button", name="Quarto", exact=True).click()
    expect(page.locator("#diagram [data-key=b2]")).to_have_attribute("data-piece", "7")
    expect(page.get_by_role("button", name="Forget the corners")).to_be_visible()

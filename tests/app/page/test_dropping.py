"""Photos and videos that are dropped on the page."""

import re
import threading

import pytest

from foureyes.recordings.library import Library
from foureyes.server.serving import Server
from foureyes.server.stored_site import build_stored_site
from tests.app.page.conftest import drop, tap_corners
from tests.app.painted import GAME, PaintedReader, paint, save, save_video

expect = pytest.importorskip("playwright.sync_api").expect


def cells(table):
    return " ".join(said.fields["cell"] for said in table.named("placed"))


def opened(table, visit, screen):
    page = visit(table.server.url, screen)
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    return page


def film(path, boards, **options):
    return save_video(path, [image for b in boards for image in [paint(b, **options)] * 12])


def test_chosen_photos_are_refereed_in_natural_order(live, visit, shoot, screen, tmp_path):
    table = live()
    page = opened(table, visit, screen)
    photos = [save(tmp_path / f"IMG_{8 + n}.png", board) for n, board in enumerate(GAME[:3])]
    (tmp_path / "notes.jpg").write_text("not a picture")
    (tmp_path / "other.jpg").touch()
    (clip := tmp_path / "IMG_9.MOV").touch()
    twin = save(tmp_path / "IMG_E8.png", GAME[0])
    page.get_by_role("button", name="Camera", exact=True).click()
    shoot(page, "cameras")
    page.locator("#file").set_input_files([*tmp_path.glob("*.jpg"), clip, twin, *photos[::-1]])
    expect(page.locator("#notices")).to_contain_text(
        re.compile(" notes.jpg: not .* other.jpg: the")
    )
    assert (cells(table), page.locator("#toast").inner_text()) == ("a1 b2", "")


def test_a_drop_asks_before_it_ends_a_game_and_a_game_dropped_twice_has_one_winner(
    live, visit, shoot, screen, tmp_path
):
    table = live(names=("Ann", "Bob"))
    page = opened(table, visit, screen)
    for number, board in enumerate(GAME):
        save(tmp_path / f"game/{number}.png", board)
    (tmp_path / "game/.DS_Store").touch()
    for board in GAME[:2]:
        table.show(board)
    drop(page, tmp_path / "game")
    page.locator("#ask").get_by_role("button", name="Cancel").click()
    drop(page, tmp_path / "game")
    drop(page, tmp_path / "game")
    assert not table.named("ended")
    page.get_by_role("button", name="Another game").click()
    table.until(lambda: len(table.named("won")) == 2)
    assert cells(table) == "a1 a1 b2 c3 d4 a1 b2 c3 d4"
    assert [said.fields["name"] for said in table.named("won")] == ["Bob", "Bob"]
    expect(page.locator(".wins").first).to_have_text("0")
    shoot(page, "dropped-twice")


def test_photos_dropped_one_by_one_are_one_game_and_keep_their_corners(
    live, visit, shoot, screen, tmp_path
):
    table = live()
    page = opened(table, visit, screen)
    photos = [save(tmp_path / f"{n}.png", board, findable=False) for n, board in enumerate(GAME)]
    drop(page, photos[0])
    tap_corners(page)
    table.until(lambda: table.named("started"))
    for photo in photos[1:]:
        drop(page, photo)
    expect(page.locator("#prompt")).to_have_text("Player 2 has won.")
    assert (cells(table), len(table.named("started"))) == ("a1 b2 c3 d4", 1)
    shoot(page, "one-by-one")
    drop(page, *photos[:3])
    table.until(lambda: cells(table) == "a1 b2 c3 d4 a1 b2")
    expect(page.get_by_role("button", name="Forget the corners")).to_be_visible()


def test_a_video_is_imported_beside_the_game_in_play_and_can_be_cancelled(
    storing, visit, shoot, screen, tmp_path, monkeypatch
):
    def slowly(self, image, after=None, spares=False):
        view = read(self, image)
        if "f" in view.reading.grid.format_board(view.board):
            reached.set()
            assert going.wait(60)
        return view

    page, reached, going = opened(storing, visit, screen), threading.Event(), threading.Event()
    storing.tell("rename", names=["Ann", "Bob"])
    for board in GAME[:2]:
        storing.show(board)
    read = PaintedReader.read
    monkeypatch.setattr(PaintedReader, "read", slowly)
    video = film(tmp_path / "evening.mp4", [*GAME, GAME[0], *GAME])
    drop(page, video)
    expect(page.locator("#importing")).to_contain_text("Importing evening.mp4")
    assert reached.wait(60)
    page.reload()
    expect(page.locator("#importing")).to_be_visible()
    shoot(page, "importing")
    with page.expect_response("**/imports/cancel"):
        page.locator("#importing").get_by_role("button", name="Cancel").click()
    going.set()
    expect(page.locator("#imported")).to_contain_text("Cancelled. Games stored from evening.mp4: 0")
    page.locator("#imported").get_by_role("button", name="Close").click()

    drop(page, video)
    games = page.locator("#imported li")
    expect(games).to_contain_text(["won by Bob", "won by Ann"])
    shoot(page, "imported")
    assert sorted(row["moves"] for row in storing.watcher.library.rows()) == [1, 4, 4]
    assert (storing.state["moves"], storing.named("ended")) == (1, [])


def test_a_video_whose_board_is_not_found_is_imported_once_its_corners_are_set(
    storing, visit, shoot, screen, tmp_path
):
    page = opened(storing, visit, screen)
    video = film(tmp_path / "dots.mp4", [GAME[0]] * 3 + GAME, findable=False)
    drop(page, video)
    expect(page.locator("#imported")).to_contain_text("set its corners")
    shoot(page, "import-failed")
    page.get_by_role("button", name="Play it here").click()
    tap_corners(page)
    expect(page.get_by_role("button", name="Forget the corners")).to_be_visible()
    drop(page, video)
    expect(page.locator("#imported li")).to_contain_text("won by Player 2")


def test_the_page_of_stored_games_imports_a_video_too(visit, shoot, screen, tmp_path):
    with Server(0) as server:
        server.serve(build_stored_site(Library(tmp_path / "data/records"), "en"))
        page = visit(server.url, screen)
        expect(page.locator("#past-games")).to_contain_text("No game")
        page.locator("#file").set_input_files(film(tmp_path / "game.mp4", GAME))
        expect(page.locator("#past-games")).to_contain_text("won by Player 2")
        shoot(page, "stored-import")

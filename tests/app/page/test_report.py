"""The photos that are kept, and those that a report would send."""

import zipfile

import pytest

from tests.app.painted import GAME

expect = pytest.importorskip("playwright.sync_api").expect


def test_every_photo_of_a_report_is_shown_before_it_is_saved(storing, visit, shoot, screen):
    page = visit(storing.server.url, screen)
    for board in GAME[:3]:
        storing.show(board)
    storing.tell("undo")
    page.get_by_role("button", name="Report a mistake").click()
    expect(page.locator("#report")).to_contain_text("with anyone who is in them")
    shown = [
        storing.page.get(image.get_attribute("src")).content
        for image in page.locator("#report img").all()
    ]
    storing.show(GAME[3])
    shoot(page, "report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the zip").click()
    assert download.value.suggested_filename.endswith("-quarto.zip")
    with zipfile.ZipFile(download.value.path()) as report:
        assert b'"do":"undo"' in report.read("record.jsonl")
        assert [report.read(name) for name in report.namelist() if ".jpg" in name] == shown
    assert len(shown) == 3


def test_the_page_says_that_photos_are_kept_and_can_stop_and_delete_them(
    storing, visit, shoot, screen, tmp_path
):
    page = visit(storing.server.url, screen)
    for board in GAME[:3]:
        storing.show(board)
    expect(page.locator("footer")).to_contain_text("Photos of the table are kept")
    page.get_by_role("button", name="Change or delete").click()
    page.get_by_label("Keep photos").click()
    expect(page.get_by_label("Keep photos")).not_to_be_checked()
    expect(page.locator("footer")).to_contain_text("No new photo")
    shoot(page, "photos")
    page.locator("#delete-photos").click()
    assert len([*tmp_path.rglob("*.jpg")]) == 3
    page.locator("#ask").get_by_role("button", name="Delete the photos").click()
    expect(page.locator("#photos-size")).to_have_text("No photo is stored.")
    storing.show(GAME[3])
    assert not [*tmp_path.rglob("*.jpg")]
    assert [row["moves"] for row in storing.watcher.library.rows()] == [3]

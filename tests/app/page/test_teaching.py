import cv2
import pytest

from foureyes.calibration.profile import Profile
from foureyes.profiles import store
from tests.home_made import PLAY, lessons
from tests.real_table import real_table

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def painted(monkeypatch, tmp_path):
    """These tests need the real networks."""
    monkeypatch.setattr(store, "folder", lambda: tmp_path)


def test_a_set_is_taught_named_and_corrected_in_the_page(visit, shoot, screen):
    store.save("other", Profile())
    with real_table() as table:
        page = visit(table.server.url, screen)
        expect(page.locator("#prompt")).to_have_text("Show me the board.")
        page.get_by_role("button", name="My set").click()
        page.get_by_label("Its name").fill("Collars")
        shoot(page, "teach-begin")
        page.get_by_role("button", name="Teach it").click()
        page.get_by_text("What you call your pieces").click()
        page.locator("#teaching").get_by_role("textbox", name="hollow").fill("taped")
        page.keyboard.press("Tab")
        step, take = page.locator("#teaching h2"), page.get_by_role("button", name="Take the photo")
        images = [image for image, _ in lessons()]
        for number, image in enumerate(images, 1):
            expect(step).to_have_text(f"Photo {number} of 3")
            if number == 2:
                # A second tap from another page, and then pieces that have not been moved.
                assert "photo 2 is the one" in table.post("/teach/photo", photo=1).json()["error"]
                take.click()
                expect(page.locator("#toast")).to_contain_text("still stand as in photo 1")
                page.get_by_role("button", name="My set").click()
                page.get_by_role("button", name="other", exact=True).click()
                expect(page.locator("#ask")).to_contain_text("This discards the photos")
                shoot(page, "teach-discard")
                page.locator("#ask").get_by_role("button", name="Cancel").click()
                page.locator("#profiles").get_by_role("button", name="Close").click()
            table.put(image)
            expect(page.locator("#teaching .changed")).to_have_count((0, 4, 8)[number - 1])
            shoot(page, "teach-photo")
            take.dblclick()
        for leave in (page.get_by_role("button", name="Back"), take):
            page.get_by_role("button", name="Retake photo 1").click()
            expect(step).to_have_text("Photo 1 of 3")
            table.put(images[0])
            shoot(page, "teach-retake")
            leave.click()
            expect(page.locator("#teaching")).to_contain_text("of 48 cells right")
        shoot(page, "teach-report")
        table.put(cv2.imread(PLAY))
        page.get_by_role("button", name="Save and play").click()

        page.locator("#diagram [aria-label*=taped]").first.click()
        page.locator("#picker").get_by_role("button", name="short light square taped").click()
        expect(page.locator("#learn")).to_be_visible()
        shoot(page, "teach-correction")
        page.get_by_role("button", name="Learn", exact=True).click()
        expect(page.locator("#toast")).to_contain_text("the profile collars")
        assert store.stored("collars").lessons[-1].correction
        page.goto("about:blank")

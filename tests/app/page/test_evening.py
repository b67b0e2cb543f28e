"""Whole evenings in the page, by people who make mistakes."""

from contextlib import ExitStack

import pytest

from foureyes.games.registry import GAMES
from foureyes.recordings.library import Library
from foureyes.vision.sources.pictures import decode_picture
from tests.app.conftest import Live
from tests.app.page.conftest import DESKTOP, SMALL_PHONE, assert_on_one_screen
from tests.app.painted import CORNERS, GAME, PaintedReader

expect = pytest.importorskip("playwright.sync_api").expect

EMPTY = GAME[0]


@pytest.fixture
def table(painted, tmp_path, monkeypatch):
    """One that keeps its games and their photos."""
    monkeypatch.setattr("foureyes.games.quarto.review.REVIEW_SECONDS", 0.05)
    records = tmp_path / "data/records"
    with ExitStack() as stack:
        yield Live(stack, None, library=Library(records))


def test_a_family_evening(table, visit, shoot):
    page, phone = visit(table.server.url, DESKTOP), visit(table.server.url, SMALL_PHONE)
    screen = visit(table.server.viewer_url("screen"), DESKTOP)
    table.show(EMPTY)
    expect(page.locator("#coaching meter")).to_be_visible()

    page.get_by_role("button", name="New game").click()
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Sits, in the picture").first.select_option("left")
    page.get_by_label("When a quarto is made").select_option("strict")
    page.get_by_label("Player 2", exact=True).fill("Bob")
    page.keyboard.press("Enter")
    expect(page.locator("#playing")).to_contain_text("strict")
    expect(page.locator("#overlay .person")).to_have_text("Ann")
    page.get_by_role("button", name="Voice on").click()
    page.evaluate("spoken.length = 0")

    # A sleeve catches a piece, and then Bob makes a quarto that nobody sees.
    for board in (*GAME[1:4], "..../..a./.7../..2."):
        table.show(board)
    expect(phone.locator("#overlay .arrow.fault")).to_have_count(1)
    assert phone.locator(".notice.fault").inner_text().count("Not allowed") == 1
    for each in (page, phone):
        assert_on_one_screen(each, ".notice.fault")
    shoot(phone, "evening-fault")
    for board in (GAME[3], GAME[4], EMPTY, EMPTY):
        table.show(board)
    for each in (page, screen):
        expect(each.locator("#recap")).to_contain_text("Move 4 Bob did not call four tall pieces")
        expect(each.locator("#recap .photo polyline")).to_have_count(1)
    photo = page.request.get(
        table.server.address + page.locator("#recap image").get_attribute("href")[1:]
    )
    kept = PaintedReader([GAMES.kind("quarto")], corners=CORNERS).read(
        decode_picture(photo.body()).image
    )
    assert GAMES.grid("quarto").format_board(kept.board) == GAME[4]
    spoken = page.evaluate("spoken")
    assert "the diagonal from the corner on Ann's right." in spoken[-1]
    assert not any("places" in sentence for sentence in spoken), "the voice is quiet"
    assert screen.locator("button:visible, input:visible, select:visible").count() == 0
    shoot(page, "evening-recap")

    # It is Bob's turn to begin, so the fourth piece is Ann's. Her button has stayed on the left.
    for board in GAME[1:]:
        table.show(board)
    expect(page.locator("#recap")).to_be_hidden()
    expect(page.locator("#moves [data-event=placed]").last).to_contain_text("Ann places")
    page.keyboard.press("2")
    expect(page.locator("#prompt")).to_have_text("Bob has won.")
    page.locator("#undo").dblclick()
    expect(page.locator(".wins")).to_have_count(0)
    page.keyboard.press("1")
    expect(phone.locator(".wins")).to_have_text(["1", "0"])

    table.show(EMPTY)
    page.get_by_label("Language").select_option("fr")
    expect(phone.locator("#prompt")).to_have_text("Bob choisit la pièce que posera Ann.")
    page.get_by_role("button", name="Parties").click()
    expect(page.locator("#past li")).to_have_count(2)
    with page.expect_download() as export:
        page.get_by_role("link", name="Exporter").first.click()
    assert export.value.path().read_text().endswith("2@a1 7@b2 a@c3 f@d4 call/2\n")
    page.locator("#past li button").last.click()
    page.locator("#review li button").nth(3).click()
    expect(page.locator("#lesson .photo")).to_be_visible()
    page.get_by_role("button", name="Voir la meilleure suite").click()
    expect(page.locator("#lesson")).to_contain_text("Ann donne la pièce basse")
    page.get_by_role("button", name="Retour à la partie").click()
    page.get_by_role("button", name="Rejouer").click()
    page.locator("#lesson .pieces [data-key=f]").click()
    expect(page.locator("#lesson")).to_contain_text("L'ordinateur gagne.")
    shoot(page, "evening-retry")


def test_the_longest_names_and_a_question_in_french_fit_a_phone(live, visit, shoot):
    table = live(names=("Marie-Christine de la Rochefoucauld, 2e", "<b>x</b> " + "W" * 31))
    page = visit(table.server.url, SMALL_PHONE)
    for board in (*GAME[:4], "0..f/..a./.7../2..."):
        table.show(board)
    table.tell("sides", sides=["left", "right"])
    page.get_by_label("Language").select_option("fr")
    expect(page.locator(".notice.question")).to_contain_text("Qui a joué")
    expect(page.locator("#overlay .person")).to_have_text(["Marie-C…2e", "<b>x</b…WW"])
    shoot(page, "long-names")
    assert_on_one_screen(page, ".notice.question button")

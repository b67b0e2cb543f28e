import re

import pytest

from tests.app.page.conftest import DESKTOP, PHONE, SMALL_PHONE, assert_on_one_screen

expect = pytest.importorskip("playwright.sync_api").expect

EMPTY = "..../..../..../...."
DIAGONAL = [
    "..../..../..../2...",
    "..../..../.7../2...",
    "..../..a./.7../2...",
    "...f/..a./.7../2...",
]
"""Four tall pieces, from a1 to d4."""


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    """What is checked here is proven at once. The opening need not be."""
    monkeypatch.setattr("foureyes.games.quarto.adviser.DEFAULT_SECONDS", 0.2)
    monkeypatch.setattr("foureyes.games.quarto.review.REVIEW_SECONDS", 0.05)


def cell(page, name):
    return page.locator(f"#diagram [data-key={name}]")


@pytest.mark.parametrize(
    ("browser", "screen"),
    [("chromium", DESKTOP), ("chromium", PHONE), ("firefox", DESKTOP)],
    ids=["desktop", "phone", "firefox"],
    indirect=["browser"],
)
def test_a_whole_game_is_shown_advised_spoken_and_reviewed(live, visit, shoot, screen):
    table = live()
    page = visit(table.server.url, screen)
    expect(page.locator("#prompt")).to_have_text("Show me the board.")
    shoot(page, "waiting")

    table.show(EMPTY)
    page.get_by_role("button", name="New game").click()
    page.get_by_label("Player 2", exact=True).fill("<b>Zoë</b>")
    shoot(page, "settings")
    page.get_by_role("button", name="Save players").click()
    expect(page.locator("#players")).to_contain_text("<b>Zoë</b>")

    for board in DIAGONAL[:3]:
        table.show(board)
    expect(cell(page, "c3")).to_have_attribute("aria-label", "c3, tall light square hollow")
    page.get_by_role("button", name="Advise me").click()
    expect(page.locator("#game-panel [data-key=f]")).to_have_attribute(
        "aria-label", re.compile("loses")
    )
    shoot(page, "gifts")
    page.locator("#game-panel [data-key=f]").click()
    expect(page.locator("#advice")).to_contain_text("Proven win")
    expect(cell(page, "d4")).to_have_attribute("aria-label", "d4, empty, advised")
    expect(page.locator("#overlay polygon.advised")).to_have_count(1)
    shoot(page, "advice")

    table.show(DIAGONAL[3])
    expect(page.locator("#prompt")).to_have_text("<b>Zoë</b> has won.")
    expect(page.locator("#overlay polygon.line")).to_have_count(4)
    expect(page.locator("#moves [data-event=placed]")).to_have_count(4)
    assert "Quarto!" in page.evaluate("spoken.at(-1)")
    assert page.locator("b").count() == 0
    shoot(page, "won")

    page.get_by_role("button", name="Review").click()
    expect(page.locator("#review li").nth(3)).to_contain_text("3. losing Player 1 places")
    expect(page.locator("#review li").nth(3)).to_contain_text("Player 1 gave")
    page.locator("#review li button").nth(2).click()
    expect(page.locator("#review .wood")).to_have_count(2)
    shoot(page, "review")


def test_strict_mode_gives_nothing_away_until_a_player_calls_by_key(live, visit, shoot):
    table = live(strict=True)
    page = visit(table.server.url)
    for board in [EMPTY, *DIAGONAL]:
        table.show(board)
    expect(cell(page, "d4")).to_have_attribute("data-piece", "f")
    expect(page.locator(".line")).to_have_count(0)
    expect(page.get_by_role("button", name="Advise me")).to_be_hidden()
    expect(page.get_by_role("button", name="Review")).to_be_hidden()
    assert not any("Quarto!" in text for text in page.evaluate("spoken"))

    page.keyboard.press("1")
    expect(page.locator("#prompt")).to_have_text("Player 1 has won.")
    expect(page.locator("#moves [data-event=missed_call]")).to_contain_text("Player 2")
    shoot(page, "missed-call")


def test_a_fault_is_shown_until_it_is_put_right_or_accepted(live, visit, shoot):
    table = live()
    page = visit(table.server.url)
    for board in [EMPTY, *DIAGONAL[:3], "..../..a./.7../..2."]:
        table.show(board)
    expect(page.locator(".notice.fault")).to_contain_text("back in the near left corner.")
    expect(cell(page, "a1")).to_have_attribute("aria-label", re.compile("at fault"))
    shoot(page, "fault")
    table.show(DIAGONAL[2])
    expect(page.locator(".notice.fault")).to_have_count(0)

    table.show("..../..a./.7../..2.")
    for place in ("#notices", "#ask"):
        assert table.state["board"] == DIAGONAL[2]
        page.locator(place).get_by_role("button", name="Play on as it stands").click()
    expect(cell(page, "c1")).to_have_attribute("data-piece", "2")


def test_a_cell_is_corrected_and_a_move_undone_by_keyboard(live, visit, shoot):
    table = live()
    page = visit(table.server.url, PHONE)
    for board in [EMPTY, *DIAGONAL[:2]]:
        table.show(board)
    expect(cell(page, "b2")).to_have_attribute("data-piece", "7")
    cell(page, "a4").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#picker-title")).to_have_text("What is on b2?")
    shoot(page, "picker")
    page.locator("#picker").get_by_label("short dark round solid").press("Enter")
    expect(cell(page, "b2")).to_have_attribute("data-piece", "5")
    expect(cell(page, "b2")).to_be_focused()

    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator("#moves [data-event=taken_back]")).to_have_count(1)


def test_the_computer_is_chosen_in_the_page_and_marks_its_move(live, visit, shoot):
    table = live()
    page = visit(table.server.url)
    for board in [EMPTY, *DIAGONAL[:3]]:
        table.show(board)
    expect(cell(page, "c3")).to_have_attribute("data-piece", "a")
    page.get_by_role("button", name="New game").click()
    page.get_by_label("The computer plays").select_option("2")
    page.get_by_role("button", name="Save players").click()
    page.locator("#game-panel [data-key=f]").click()
    expect(page.locator(".notice.computer")).to_contain_text("in the far right corner")
    expect(page.locator("#overlay .arrow.computer")).to_have_count(1)
    expect(cell(page, "d4")).to_have_attribute("aria-label", "d4, empty, the computer's move")
    shoot(page, "computer")


@pytest.mark.parametrize("screen", [DESKTOP, SMALL_PHONE], ids=["desktop", "phone"])
def test_a_question_is_shown_and_one_tap_answers_it(live, visit, shoot, screen):
    table = live()
    page = visit(table.server.url, screen)
    for board in (EMPTY, *DIAGONAL[:3], "0..f/..a./.7../2..."):
        table.show(board)
    question = page.locator(".notice.question")
    expect(question).to_contain_text("Who played in the far right corner?")
    assert not table.named("won")
    assert_on_one_screen(page, ".notice.question button")
    shoot(page, "question")
    question.get_by_role("button", name="Player 1").click()
    expect(page.locator("#prompt")).to_have_text("Player 1 has won.")
    expect(question).to_have_count(0)

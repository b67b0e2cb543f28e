import pytest

from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.referee import inputs
from tests.app.page.conftest import PHONE

expect = pytest.importorskip("playwright.sync_api").expect


def boards(grid, *placements):
    """The empty board, and the board after each "cell piece"."""
    board = list(grid.empty_board)
    yield tuple(board)
    for cell, piece in map(str.split, placements):
        board[grid.parse_cell(cell)] = grid.contents.index(piece)
        yield tuple(board)


def test_uno_quatro_keeps_a_hand_on_its_own_phone_and_takes_a_pass(live, visit, shoot):
    table = live()
    shared, mine = visit(table.server.url), visit(table.server.url, PHONE)
    *opening, last = boards(UNO_QUATRO, "a1 r1", "g1 y5m", "b1 r2", "g2 b5", "c1 r3", "d1 r4")
    for board in opening:
        table.show(board, "uno-quatro")
    expect(shared.locator("#moves [data-event=placed]")).to_have_count(5)
    shared.get_by_role("button", name="Pass").dblclick(delay=60)
    expect(shared.locator(".player.active")).to_contain_text("Player 1")
    assert len(table.named("passed")) == 1

    # The table changes under a half-typed hand.
    mine.get_by_label("Type your hand").press_sequentially("R4, ")
    table.watcher.apply(inputs.Rename(("Ann", "Bob")))
    expect(mine.locator(".player.active")).to_contain_text("Ann")
    mine.keyboard.type("g0")
    expect(mine.get_by_label("Type your hand")).to_have_value("R4, g0")
    mine.keyboard.press("Enter")
    mine.locator("#hand-status").get_by_role("button", name="Ann").click()
    mine.get_by_label("Add a tile").click()
    mine.locator("#picker").get_by_role("button", name="blue", exact=True).click()
    mine.locator("#picker").get_by_role("button", name="push", exact=True).click()
    shoot(mine, "uno-picker")
    mine.get_by_label("blue 1 push").click()
    expect(mine.locator(".hand .tile")).to_have_count(3)
    expect(mine.locator("#advice")).to_contain_text("Play the red 4 in column 4 from the left")
    shoot(mine, "uno-phone")
    assert "red 4" not in shared.content()
    assert "red 4" not in str(table.state)

    shared.get_by_role("button", name="Advise me").click()
    expect(shared.locator("#advice")).to_contain_text("wins in column 4")
    shoot(shared, "uno-desktop")

    # Ann plays her green 0 instead, and takes it back.
    detour = [*opening[-1]]
    detour[UNO_QUATRO.parse_cell("e1")] = UNO_QUATRO.contents.index("g0")
    table.show(tuple(detour), "uno-quatro")
    expect(mine.get_by_label("Type your hand")).to_have_value("r4 b1p")
    expect(mine.locator("#hand-status")).to_have_text("Advice comes at your turn.")
    shared.get_by_role("button", name="Undo").click()
    table.until(lambda: table.named("taken_back"))
    table.show(opening[-1], "uno-quatro")
    expect(mine.locator(".hand .tile")).to_have_count(3)
    screen = visit(table.server.viewer_url("screen"))
    expect(screen.locator("#diagram .tile")).to_have_count(5)
    assert screen.locator(".hand").count() == 0
    table.show(last, "uno-quatro")
    expect(shared.locator("#diagram .line")).to_have_count(4)
    expect(shared.locator(".player.active")).to_contain_text("Ann★ Winner")


def test_tiles_stay_ones_own_out_of_turn_in_words_and_through_a_reload(live, visit, shoot, screen):
    table = live(names=("Ann", "Bob"))
    *opening, anns, bobs = boards(UNO_QUATRO, "a1 r1", "b1 r2", "c1 r3", "g1 g0")
    for board in opening:
        table.show(board, "uno-quatro")
    page = visit(table.server.url, screen)
    field, status = page.get_by_label("Type your hand"), page.locator("#hand-status")
    field.fill("purple 9")
    field.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Unknown tile")
    field.fill("Red three, blue 5 and green 0")
    field.press("Enter")
    expect(status).to_contain_text("Whose tiles are these?")
    shoot(page, "whose-tiles")
    status.get_by_role("button", name="Bob").click()
    page.reload()
    expect(status).to_have_text("Advice comes at your turn.")
    expect(page.locator("#advice")).to_be_empty()

    # Ann plays a tile like one of his.
    table.show(anns, "uno-quatro")
    expect(page.locator("#advice")).to_contain_text("It wins at once")
    expect(field).to_have_value("r3 b5 g0")
    shoot(page, "own-tiles")
    table.show(bobs, "uno-quatro")
    expect(field).to_have_value("r3 b5")
    field.fill("r3 b5 y1")
    field.press("Enter")
    expect(page.locator(".hand .tile")).to_have_count(3)
    table.show(anns, "uno-quatro")
    expect(field).to_have_value("r3 b5 g0")


def test_tiles_held_up_to_the_camera_become_the_hand(live, visit, monkeypatch):
    shown = []
    monkeypatch.setattr("foureyes.games.uno_quatro.hand.tiles_shown", lambda *seen: shown)
    table = live()
    table.show(UNO_QUATRO.empty_board, "uno-quatro")
    page = visit(table.server.url, PHONE)
    page.get_by_role("button", name="Read the tiles").click()
    expect(page.locator("#toast")).to_contain_text("I see no tiles")
    shown += map(UNO_QUATRO.contents.index, ["r3", "b1p"])
    page.get_by_role("button", name="Read the tiles").click()
    expect(page.get_by_label("Type your hand")).to_have_value("r3 b1p")


def test_quadroplace_shows_targets_threats_clocks_and_the_score(live, visit, shoot):
    table = live()
    page = visit(table.server.url)
    moves = "c3 x", "a8 o", "d3 x", "h8 o", "c4 x", "h1 o", "d4 x"
    *opening, last = boards(QUADROPLACE, *moves)
    for board in opening:
        table.show(board, "quadroplace")
    expect(page.locator("#diagram .targets rect")).to_have_count(16)
    expect(page.locator("#diagram [data-key=d4]")).to_have_attribute(
        "aria-label", "d4, empty, threatened"
    )
    expect(page.locator(".clock")).to_have_count(2)
    shoot(page, "quadroplace")

    table.show(last, "quadroplace")
    expect(page.locator(".sheet .total td")).to_have_text(["3", "0"])
    page.set_viewport_size(PHONE)
    shoot(page, "quadroplace-phone")

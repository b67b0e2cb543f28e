"""The page of `games --page`, and the page that is shared, in a browser."""

import zipfile

import pytest

from foureyes.server.serving import Server
from foureyes.server.stored_site import build_stored_site
from tests.app.page.conftest import SMALL_PHONE
from tests.app.painted import GAME
from tests.app.shelf import DOUBTFUL_DIAGONAL, TALL_DIAGONAL, WON, play

expect = pytest.importorskip("playwright.sync_api").expect

_SHOWN = """pieces => pieces.filter((piece) => getComputedStyle(piece).opacity > 0)
    .map((piece) => piece.getAttribute('href')).filter((id) => id.length < 10).sort()"""


@pytest.fixture
def url(library):
    with Server(0) as server:
        server.serve(build_stored_site(library, "en"))
        yield server.url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_a_stored_game_is_answered_corrected_renamed_reported_and_deleted(library, url, visit):
    stored = play(library, DOUBTFUL_DIAGONAL, names=("Ann", "<b>Bob</b>"))
    other = play(library, WON["uno-quatro"], "uno-quatro", names=("Ann", "Cy"))
    page = visit(url)
    title, first = page.locator("#review-title"), page.locator("#standings tr").nth(1)
    expect(page.locator("#past-list li").last).to_contain_text("won by <b>Bob</b> a guess")
    page.locator("#past-list button").last.click()
    press(page, "No")
    expect(title).to_contain_text("Unfinished")
    press(page, "Undo the last correction")
    press(page, "Yes")
    expect(title).to_have_text("<b>Bob</b> wins Quarto · Ann and <b>Bob</b>")

    press(page, "That was Ann's move")
    expect(title).to_contain_text("Ann wins")
    press(page, "Rename")
    page.get_by_label("Player 1").fill("Cy")
    page.keyboard.press("Enter")
    expect(title).to_contain_text("Cy wins")
    expect(first.locator("th, td")).to_have_text(["Cy", "2", "2", "0", "0", "0"])

    page.locator("#review li button").nth(1).click()
    expect(page.locator("#lesson .photo image")).to_have_count(1)
    expect(page.locator("#lesson .wood")).to_have_count(1)
    page.locator("#lesson [data-key=a1]").click()
    page.locator("#picker [data-key='0']").click()
    expect(title).to_contain_text("Unfinished")
    assert library.get(stored.id).game.board == "...f/..a./.7../0..."

    press(page, "Report a mistake")
    with page.expect_download() as report:
        press(page, "Save the zip")
    assert zipfile.ZipFile(report.value.path()).read("record.jsonl") == stored.path.read_bytes()
    page.keyboard.press("Escape")

    press(page, "Delete")
    press(page, "Cancel")
    press(page, "Delete")
    press(page, "Delete the game")
    expect(page.locator("#past-list li")).to_have_count(1)
    assert [each.id for each in library.games()] == [other.id]
    assert not stored.photos.exists()


def test_the_live_page_offers_to_share_a_game_once_it_is_over(live, visit):
    table = live()
    page = visit(table.server.url)
    for board in GAME[:-1]:
        table.show(board)
    expect(page.locator("#diagram .wood")).to_have_count(3)
    expect(page.locator("#open-share")).to_be_hidden()
    table.show(GAME[-1])
    page.locator("#open-share").click()
    page.get_by_role("button", name="Subtitles").click()
    expect(page.locator("#share [role=alert]")).to_contain_text("no times for subtitles")
    page.get_by_role("button", name="An animation").click()
    expect(page.locator("#share img")).to_have_js_property("naturalWidth", 440)


def test_the_shared_page_steps_through_each_game_with_no_script_and_no_network(
    library, url, visit, tmp_path, shoot
):
    names = ("Marie-Christine de la Rochefoucauld, 2e", "W" * 40)
    play(library, DOUBTFUL_DIAGONAL, names=names)
    play(library, WON["quadroplace"], "quadroplace", names=names)
    play(library, TALL_DIAGONAL, names=("Left", "Out"))
    page = visit(url, SMALL_PHONE)
    page.get_by_label("Language").select_option("fr")
    expect(page.locator("#standings")).to_contain_text("Classement")
    page.locator("#past-list input").first.uncheck()
    press(page, "Partager les parties cochées")
    page.get_by_role("button", name="Une page à envoyer").click()
    with page.expect_download() as made:
        press(page, "Enregistrer")
    made.value.save_as(file := tmp_path / made.value.suggested_filename)
    assert "<script" not in file.read_text(encoding="utf-8")

    shared, requests = visit("about:blank", SMALL_PHONE), []
    shared.on("request", lambda request: requests.append(request.url))
    shared.goto(file.as_uri())
    expect(shared.locator(".game")).to_have_count(2)
    game, other = shared.locator("#game-1"), shared.locator("#game-2")

    def pieces():
        return "".join(id[-1] for id in game.locator(".board use").evaluate_all(_SHOWN))

    assert pieces() == "27af"
    game.locator("label.back:visible").click()
    expect(game.locator(".step:visible h3")).to_have_text("Coup 3 sur 4")
    assert pieces() == "27a"
    shared.keyboard.press("ArrowLeft")
    assert pieces() == "27"
    game.locator(".moves label").first.click()
    assert pieces() == ""
    expect(other.locator(".step:visible h3")).to_have_text("Coup 7 sur 7")
    assert other.locator("img").evaluate("photo => photo.naturalWidth")
    assert [each for each in requests if not each.startswith("data:")] == [file.as_uri()]
    shoot(shared, "shared")

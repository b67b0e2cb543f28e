"""Nothing is thrown away unasked, and the parts of the page agree with its headline."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from foureyes.calibration.profile import Profile
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.profiles import store
from foureyes.profiles.contents import configured
from foureyes.referee.inputs import Tick
from foureyes.vision.reading import camera_advice
from tests.app.page.conftest import assert_on_one_screen
from tests.app.page.test_other_games import boards
from tests.app.painted import GAME, PaintedReader
from tests.engine.uno_quatro.trays import board as tray
from tests.referee.sight import reading_of

expect = pytest.importorskip("playwright.sync_api").expect

CLOSER = (800, 450)
"""The size of a painted picture after the camera has been moved."""


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True)


def test_enter_saves_a_name_in_mid_match_and_another_games_set_asks(live, visit, shoot, screen):
    store.save("wood", configured(Profile(), "quarto"))
    table = live()
    page = visit(table.server.url, screen)
    for board in boards(QUADROPLACE, "a1 x", "h8 o"):
        table.show(board, "quadroplace")
    expect(page.locator("#moves [data-event=placed]")).to_have_count(2)
    button(page, "New game").click()
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_contain_text("Ann")

    button(page, "My set").click()
    button(page, "wood").click()
    expect(page.locator("#ask")).to_contain_text("This ends the game in play")
    shoot(page, "ask-profile")
    button(page, "Cancel", "#ask").click()
    assert (table.named("ended"), table.state["moves"]) == ([], 2)
    button(page, "wood").click()
    button(page, "Change the set").click()
    table.until(lambda: table.named("ended"))


def test_a_won_game_has_one_winner_who_keeps_the_win(live, visit, shoot, screen):
    def save(label, change):
        button(page, "New game").click()
        change(page.get_by_label(label, exact=label.startswith("Player")))
        button(page, "Save players").click()
        expect(page.locator("#settings")).to_be_hidden()

    table = live(names=("Ann", "Bob"))
    page = visit(table.server.url, screen)
    for board in GAME:
        table.show(board)
    banner, winner = page.locator("#banner"), page.locator(".player.active strong")
    expect(banner).to_contain_text("Bob wins")
    button(page, "Actually, Bob placed first").click()
    expect(page.locator("#prompt")).to_have_text("Ann has won.")
    assert "Bob wins" not in page.locator("body").inner_text()
    expect(page.locator(".wins")).to_have_text(["1", "0"])
    shoot(page, "one-winner")

    save("Player 1", lambda field: field.fill("Cy"))
    expect(winner).to_have_text("Ann")
    expect(page.locator("#prompt")).to_have_text("Ann has won.")
    save("Player 1", lambda field: field.fill("Ann"))
    save("The computer plays", lambda field: field.select_option("1"))
    expect(winner).to_have_text("Ann")
    shoot(page, "computer-takes-a-seat")
    for _ in range(2):
        table.show(GAME[0])
    expect(page.locator(".player strong")).to_have_text(["Computer", "Bob"])
    expect(page.locator(".wins")).to_have_count(0)
    save("The computer plays", lambda field: field.select_option(""))
    save("Player 1", lambda field: field.fill("Ann"))
    expect(page.locator(".wins")).to_have_text(["1", "0"])


def test_a_result_that_is_asked_about_is_a_guess(live, visit, shoot, screen, monkeypatch):
    def doubtful(self, image, after=None, spares=False):
        view = read(self, image)
        cells = {3: ({16: 0.001, 14: 0.999}, 1)} if len(table.named("won")) else {}
        return replace(view, reading=reading_of(view.reading.grid, view.board, 0.9995, cells=cells))

    read = PaintedReader.read
    monkeypatch.setattr(PaintedReader, "read", doubtful)
    table = live(names=("Ann", "Bob"))
    page = visit(table.server.url, screen)
    for board in GAME:
        table.show(board)
    table.show(GAME[4], size=CLOSER)
    expect(page.locator(".notice.question")).to_be_visible()
    expect(page.locator("#prompt")).to_have_text("My best guess: Bob has won.")
    expect(page.locator(".player.active")).to_contain_text("Winner, I think")
    expect(page.locator("#moves [data-event=won]")).to_contain_text("My best guess")
    expect(page.locator("#overlay .ring")).to_be_visible()
    shoot(page, "guess")


def test_card_pass_and_advice_wait_for_a_swap(live, visit, shoot, screen):
    table = live(names=("Ann", "Bob"))
    page = visit(table.server.url, screen)
    row = "r1 r2 r3 g3 g4 g5 b5"
    for rows in (row, f"r0s/{row}"):
        table.show(tray(rows), "uno-quatro")
    expect(page.locator("#prompt")).to_have_text("Bob to swap two columns.")
    expect(page.locator(".player.active strong")).to_have_text("Bob")
    for name in ("Pass", "Advise me"):
        expect(button(page, name)).to_be_hidden()
    shoot(page, "mid-swap")
    table.show(tray(". r0s/r2 r1 r3 g3 g4 g5 b5"), "uno-quatro")
    expect(page.locator(".player.active strong")).to_have_text("Ann")
    for name in ("Pass", "Advise me"):
        expect(button(page, name)).to_be_visible()


def test_card_and_advice_wait_for_a_capture_and_end_with_the_time(live, visit, shoot, screen):
    table = live(names=("Ann", "Bob"), game="quadroplace", rules="hard")
    page = visit(table.server.url, screen)
    moves = "c4 x", "d4 o", "e4 x", "a8 o", "d5 x", "b8 o", "d3 x"
    for board in boards(QUADROPLACE, *moves):
        table.show(board, "quadroplace")
    expect(page.locator("#prompt")).to_contain_text("Ann may capture")
    expect(page.locator(".player.active strong")).to_have_text("Ann")
    expect(button(page, "Advise me")).to_be_hidden()
    shoot(page, "mid-capture")
    button(page, "Bob's turn", "main").click()
    expect(page.locator(".player.active strong")).to_have_text("Bob")
    expect(button(page, "Advise me")).to_be_visible()

    for seconds in (0, 9999):
        table.watcher.apply(Tick(9, seconds, moving=False))
    expect(page.locator("#prompt")).to_contain_text("time is up")
    expect(page.locator(".player.active")).to_have_count(0)
    expect(button(page, "Advise me")).to_be_hidden()
    shoot(page, "time-up")


def test_no_to_a_swap_shows_the_fault_until_its_remedy_is_followed(live, visit, shoot, screen):
    table = live()
    page = visit(table.server.url, screen)
    _, swap, _ = steps = [*boards(UNO_QUATRO, "a1 b3s", "d1 y1")]
    for board in steps:
        table.show(board, "uno-quatro")
    button(page, "No", ".question").click()
    expect(page.locator(".notice.fault")).to_contain_text("Take the new tile out, and swap first.")
    assert_on_one_screen(page, ".notice.fault", calls=False)
    shoot(page, "no-swap")
    table.show(swap, "uno-quatro")
    expect(page.locator(".notice.fault")).to_have_count(0)
    table.show(tray(". b3s"), "uno-quatro")
    expect(page.locator("#moves [data-event=swapped]")).to_have_count(1)


def test_camera_advice_has_the_games_cell_names_and_yields_to_a_question(
    live, visit, shoot, screen, monkeypatch
):
    def half_hidden(self, image, after=None, spares=False):
        cells = SimpleNamespace(
            under_hand=(none := np.zeros(16)), in_frame=none + 1, visibility=none
        )
        view = read(self, image)
        advice = camera_advice.about(image, view.reading.grid, view.pose, cells, (0,))
        return replace(view, advice=tuple(advice))

    read = PaintedReader.read
    monkeypatch.setattr(PaintedReader, "read", half_hidden)
    table = live()
    page = visit(table.server.url, screen)
    for board in GAME[:4]:
        table.show(board)
    expect(page.locator("#coaching")).to_contain_text("I can't see a4 well")
    table.show("...2/..7./.a../....", size=CLOSER)
    expect(page.locator("#coaching")).to_contain_text("I can't see d1 well")
    page.get_by_label("Language").select_option("fr")
    expect(page.locator("#coaching")).to_contain_text("d1")
    expect(page.locator("#coaching")).to_contain_text("caméra")

    table.show("...2/..7./.a../f..0", size=CLOSER)
    expect(page.locator("#overlay .ring")).to_be_visible()
    assert_on_one_screen(page, ".notice.question button")
    assert page.locator("#picture").bounding_box()["height"] > 180
    shoot(page, "question-with-advice")


def test_errors_of_setting_up_are_in_the_tables_language(live, tmp_path):
    table = live(game="quarto")
    table.post("/language", language="fr")
    table.show(GAME[0])
    refusals = [
        table.post("/camera", number=9999),
        table.post("/corners", corners=[[9, 9], [99, 99], [99, 9], [9, 99]]),
        table.post("/corners", corners=[[-9, 9]] * 4),
        table.post("/profile", name="nobodys"),
        table.post("/teach/begin", name="a/b", game="quarto"),
        table.post("/teach/begin", name="tray", game="uno-quatro", tray="99x1"),
        table.post("/teach/begin", name="tray", game="uno-quatro", tray="big"),
        table.post("/teach/begin", name="tray", game="uno-quatro", tiles="pink"),
        table.post("/teach/save"),
        table.tell("rename", names=["x" * 41]),
        table.tell("undo"),
        table.drop({"a.mp4": b"no video"}),
        table.drop({"a.jpg": b"no photo", "b.jpg": b""}),
        table.drop({"a.doc": b"", "b.doc": b""}),
    ]
    for refusal in refusals:
        error = refusal.json()["error"]
        assert not {"the", "is", "not", "no", "of", "to"} & set(error.split()), error

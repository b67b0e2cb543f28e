import zipfile
from contextlib import ExitStack

import pytest

from foureyes.recordings.library import Library
from foureyes.referee.protocol import Settings
from tests.app.conftest import Live
from tests.app.page.conftest import PHONE


@pytest.fixture
def game(painted, tmp_path):
    records = tmp_path / "data/records"
    with ExitStack() as stack:
        yield Live(stack, Settings(), library=Library(records))


def test_a_report_is_shown_and_then_saved(game, visit, shoot):
    page = visit(game.server.url, PHONE)
    for board in ("..../..../..../....", "..../..../..../2...", "..../..../.7../2..."):
        game.show(board)
    page.get_by_role("button", name="Undo").click()
    game.until(lambda: game.named("taken_back"))
    page.get_by_role("button", name="Report a mistake").click()
    page.locator("#report").get_by_text("3 photos").wait_for()
    page.get_by_alt_text("The last of its photos").wait_for()
    shoot(page, "report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the zip").click()
    assert download.value.suggested_filename.endswith("-quarto.zip")
    with zipfile.ZipFile(download.value.path()) as report:
        assert b'"do":"undo"' in report.read("record.jsonl")

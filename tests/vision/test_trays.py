"""The tray as it is sold, and any tray from a camera that is any way up."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from foureyes.games.registry import GAMES
from tests.vision.test_reader import LABELS, errors, picture
from training.films.clips import write_video

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the pictures are not in ../shared")


def turned(image, quarters):
    return np.ascontiguousarray(np.rot90(image, quarters))


def turned_points(points, image, quarters):
    for done in range(quarters):
        points = np.column_stack([points[:, 1], image.shape[1 - done % 2] - 1 - points[:, 0]])
    return points


@pytest.mark.parametrize("name", ["tray-slotted", "tray-slotted-empty"])
def test_a_slotted_tray_with_no_marks_between_its_rows_is_found_and_read(name):
    assert errors(name, GAMES.reader().read(picture(name))) == []


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("name", ["uno-quatro", "tray-slotted", "tray-discs"])
def test_a_tray_reads_the_same_any_way_up(name, quarters):
    reader, image = GAMES.reader(), picture(name)
    upright, view = reader.read(image), reader.read(turned(image, quarters))
    assert view.board == upright.board
    expected = turned_points(upright.pose.corners, image, quarters)
    assert np.abs(view.pose.corners - expected).max() < 0.3 * view.pose.cell_pixels


@pytest.mark.parametrize("quarters", [1, 2])
def test_tapped_corners_give_the_tray_any_way_up(quarters):
    image = picture("uno-quatro")
    taps = turned_points(LABELS["uno-quatro"].corners, image, quarters)
    view = GAMES.reader("uno-quatro", corners=taps).read(turned(image, quarters))
    assert view.board == GAMES.reader().read(image).board


def test_the_numbers_alone_tell_which_way_up_a_full_tray_is():
    reader, image = GAMES.reader(), picture("tray-full")
    upright = reader.read(image).board
    assert all(upright)
    assert reader.read(turned(image, 2)).board == upright


def test_a_tile_stuck_at_the_top_of_an_empty_tray_does_not_turn_it_over():
    view = GAMES.reader().read(picture("tray-stuck"))
    assert view.pose.corners[0, 1] < view.pose.corners[3, 1]


@pytest.mark.parametrize(("quarters", "form"), [(1, "photos"), (2, "video"), (3, "photos")])
def test_a_game_is_followed_the_same_any_way_up(quarters, form, tmp_path):
    folder = ROOT / "fixtures/sequences/uno-quatro-push"
    photos = [turned(cv2.imread(path), quarters) for path in sorted(folder.glob("*.jpg"))]
    if form == "video":
        write_video(tmp_path / "game.mp4", np.repeat(photos, 6, axis=0), rate=10)
    for index, photo in enumerate(photos * (form == "photos")):
        cv2.imwrite(tmp_path / f"{index}.png", photo)
    (tmp_path / "expected.txt").write_text((folder / "expected.txt").read_text())
    events = foureyes.testing.assert_replays(tmp_path / "game.mp4" if form == "video" else tmp_path)
    told = [said["event"] for said in events if said["event"] != "unclear"]
    assert told == ["started", *["placed"] * 4, "pushed", "ended"]


@needs_shared
def test_trays_that_someone_else_drew_are_read():
    for label in map(json.loads, (SHARED / "trays/labels.jsonl").read_text().splitlines()):
        assert foureyes.read(SHARED / "trays" / label["file"]).board == label["board"]


@needs_shared
def test_discs_with_stickers_are_all_seen_while_people_pass_behind():
    reader = GAMES.reader()
    for path in sorted((SHARED / "footage/people-behind-tray").glob("*.jpg"))[::4]:
        view = reader.read(cv2.imread(path))
        discs = np.flatnonzero(np.arange(6)[::-1, None] < [3, 5, 1, 6, 5, 3, 2])
        assert set(discs) <= set(np.flatnonzero(view.board)) <= {*discs, *view.unsure}

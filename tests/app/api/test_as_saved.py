"""One game gives the same moves, however a device or a habit has saved it."""

import json
from pathlib import Path

import pytest
from PIL import Image

import foureyes
from tests.app.commands.test_watch import GAME
from tests.app.painted import paint, save_video

SHARED = Path(__file__).parents[4] / "shared"
FORMS = (
    "animated.gif",
    "counter-wraps",
    "joined-clips.ts",
    "mirror-flag.mp4",
    "one-frame-a-second.mp4",
    "random-names",
    "time-lapse.mp4",
    "wide-pixels.mp4",
)
MISHAPS = [f"mishaps/{name}.mp4" for name in ("blackout", "blitz", "ends-at-once", "resting-hand")]
PLAYED = ["started", "a1", "b2", "c3", "d4", "won", "ended"]


def story(lines):
    return [line.get("cell", line["event"]) for line in lines]


def photograph(folder, names, minutes):
    for board, name, minute in zip(GAME, names, minutes, strict=True):
        exif = Image.Exif()
        if minute is not None:
            exif.get_ifd(0x8769)[0x9003] = f"2024:01:02 10:{minute:02}:00"
        Image.fromarray(paint(board)[..., ::-1]).save(folder / f"{name}.jpg", quality=95, exif=exif)
    return folder


@pytest.mark.parametrize("source", [*(f"as-saved/{form}" for form in FORMS), *MISHAPS])
@pytest.mark.footage
def test_a_traced_game_gives_its_moves_in_each_form_and_through_each_mishap(source):
    if not (SHARED / "as-saved").is_dir():
        pytest.skip("there is no ../shared/as-saved")
    truth = json.loads((SHARED / "traced-games/22-at-50/truth.json").read_text())["moves"]
    lines = foureyes.replay(SHARED / source)
    placed = [line for line in lines if line["event"] == "placed"]
    assert [int(line["piece"], 16) for line in placed] == [piece for _, piece in truth]
    cells = "c1 c4 d2 b4 b1 c2 b3 a1 d4 d1"
    if "mirror" in source:
        cells = cells.translate(str.maketrans("abcd", "dcba"))
    assert " ".join(line["cell"] for line in placed) == cells
    assert lines[-1]["winner"] == 2
    assert not [line for line in lines if line.get("guessed") or line["event"] == "illegal"]


@pytest.mark.parametrize("names", ["90123", "89012", "67890", "31402"])
def test_the_order_of_taking_is_used_and_said_where_it_makes_the_game(painted, tmp_path, names):
    lines = foureyes.replay(photograph(tmp_path, names, range(5)))
    assert story(lines) == ["reordered", *PLAYED]
    assert lines[0]["photos"] == [f"{name}.jpg" for name in names]


def test_the_order_of_names_stands_when_the_clock_was_reset(painted, tmp_path):
    assert story(foureyes.replay(photograph(tmp_path, "01234", [8, 9, 0, 1, 2]))) == PLAYED


def test_the_order_of_names_stands_unless_every_photo_has_a_time(painted, tmp_path):
    lines = foureyes.replay(photograph(tmp_path, "89012", [0, 1, None, 3, 4]))
    assert (lines[0]["event"], lines[0]["board"]) == ("started", GAME[2])


@pytest.mark.parametrize(("each", "rate"), [(1, 30), (3, 30), (1, 5), (1, 1), (1, 0.2)])
@pytest.mark.parametrize("codec", ["mpeg4", "h264"])
def test_a_time_lapse_or_slow_video_gives_each_move_its_frame(painted, tmp_path, each, rate, codec):
    images = [paint(board) for board in GAME for _ in range(each)]
    times = [n / rate for n in range(len(images))]
    video = save_video(tmp_path / "a.mp4", images, times, codec)
    lines = foureyes.replay(video)
    assert story(lines) == PLAYED
    assert [line["frame"] // each for line in lines[1:5]] == [1, 2, 3, 4]

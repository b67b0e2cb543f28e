import socket
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from foureyes.engine.errors import InputError
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.raster import Raster, scaling
from tests.app.painted import save_video


def photo(path, grey=0, taken=None):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(0x8769).update({0x9003: f"2024:01:02 {taken}", 0x9291: "25"})
    Image.new("RGB", (8, 8), (grey,) * 3).save(path, exif=exif)


def noise(count):
    return list(np.random.default_rng(0).integers(0, 256, (count, 48, 64, 3), np.uint8))


def test_a_folder_is_read_in_natural_order_without_its_junk(tmp_path):
    for grey, name in enumerate(["IMG_9.png", "img_10.PNG", "IMG_10 (2).png", "IMG_011.png"]):
        photo(tmp_path / name, grey)
    for junk in (".DS_Store", "._IMG_9.png", "Thumbs.db", "events.jsonl"):
        (tmp_path / junk).write_text("junk")
    (tmp_path / "folder.jpg").mkdir()
    frames = list(open_source(tmp_path))
    assert [(frame.index, frame.image[0, 0, 0]) for frame in frames] == [(n, n) for n in range(4)]


def test_photos_are_timed_by_exif_and_time_never_runs_back(tmp_path):
    for number, taken in enumerate(["10:00:00", "10:01:05", None, "09:00:00"]):
        photo(tmp_path / f"{number}.jpg", taken=taken)
    assert [frame.seconds for frame in open_source(tmp_path)] == [0, 65, None, 65]


def test_a_bad_photo_is_reported_and_keeps_its_number(tmp_path):
    for number in range(3):
        photo(tmp_path / f"{number}.jpg")
    (tmp_path / "1.jpg").write_bytes(b"")
    failed = []
    frames = open_source(tmp_path, lambda index, error: failed.append(index))
    assert ([frame.index for frame in frames], failed) == ([0, 2], [1])
    with pytest.raises(InputError, match="empty"):
        list(open_source(tmp_path))


def test_frames_of_a_variable_rate_video_have_their_own_times(tmp_path):
    times = [0, 0.1, 0.15, 1.0, 4.0, 4.04]
    video = open_source(save_video(tmp_path / "a.mp4", noise(6), times))
    assert [frame.seconds for frame in video] == pytest.approx(times, abs=0.002)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_rotated_or_mirrored_video_comes_out_as_a_player_shows_it(tmp_path, quarters, mirror):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[:16, :16] = 40, 120, 250
    path = save_video(tmp_path / "a.mov", [stored], rotation=90 * quarters, mirror=mirror)
    (frame,) = open_source(path)
    shown = np.rot90(stored, quarters)[:, :: -1 if mirror else 1]
    assert np.abs(frame.image - shown.astype(int)).mean() < 3
    # The small copy that is watched for motion is made from the decoder's own planes.
    warp = scaling(*np.divide(frame.pixels.size, 16))
    small = frame.pixels.sampled(warp, 16), Raster(frame.image).sampled(warp, 16)
    assert np.abs(np.subtract(*small, dtype=int)).mean() < 2


@pytest.mark.parametrize("name", ["a.mkv", "a.avi"])
def test_a_cut_off_video_gives_the_frames_that_it_has_and_says_so(tmp_path, name):
    path, errors = save_video(tmp_path / name, noise(60)), []
    assert len(list(open_source(path))) == 60
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 20 < len(list(open_source(path, lambda _, error: errors.append(str(error))))) < 50
    assert len(errors) == 1
    assert "cut off" in errors[0]


def test_an_edited_twin_is_skipped_and_shifts_no_number(tmp_path):
    for name in ("IMG_0001.png", "IMG_0002.png", "IMG_E0001.jpg", "IMG_E0003.jpg"):
        photo(tmp_path / name)
    assert [frame.index for frame in open_source(tmp_path)] == [0, 1, 3]


def test_a_frame_that_is_held_is_a_settled_view(tmp_path):
    video = open_source(save_video(tmp_path / "a.mp4", noise(6), [0, 2, 2.1, 2.2, 2.7, 3.7]))
    assert [frame.settled for frame in video] == [True, False, False, True, True, True]


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])
def test_an_animation_gives_every_frame_with_its_time(tmp_path, suffix):
    first, *rest = (Image.new("RGB", (8, 8), (grey,) * 3) for grey in (0, 100, 200))
    path = tmp_path / f"game{suffix}"
    first.save(path, save_all=True, append_images=rest, duration=[2000, 500, 500])
    frames = list(open_source(path))
    assert [(frame.seconds, frame.settled) for frame in frames] == [(0, 1), (2, 1), (2.5, 1)]
    assert [frame.image.mean() for frame in frames] == pytest.approx([0, 100, 200], abs=3)


def test_a_cut_off_animation_gives_the_frames_that_it_has_and_says_so(tmp_path):
    first, *rest = map(Image.fromarray, noise(9))
    first.save(path := tmp_path / "game.gif", save_all=True, append_images=rest)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    errors = []
    assert len(list(open_source(path, lambda _, error: errors.append(error)))) == 4
    assert len(errors) == 1


def test_pixels_that_are_not_square_come_out_square(tmp_path):
    with av.open(str(path := tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("mpeg4", 10, width=64, height=48)
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)
        frame = av.VideoFrame.from_ndarray(noise(1)[0], format="bgr24")
        container.mux([*stream.encode(frame), *stream.encode()])
    assert [frame.image.shape for frame in open_source(path)] == [(48, 96, 3)]


def test_joined_clips_follow_each_other(tmp_path):
    clip = save_video(tmp_path / "clip.ts", noise(21), codec="libx264").read_bytes()
    (path := tmp_path / "joined.ts").write_bytes(clip * 3)
    assert [frame.seconds for frame in open_source(path)] == pytest.approx(np.arange(63) / 10)


def test_what_is_no_source_is_refused_with_the_cause(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("a list of moves\n" * 100)
    (tmp_path / "cut.mp4").write_bytes(save_video(tmp_path / "a.mp4", noise(9)).read_bytes()[:900])
    causes = {"gone": "no such", "folder": "no photos", "cut.mp4": "cut off"}
    for name, cause in (causes | dict.fromkeys(["empty.mp4", "notes.txt"], "not a video")).items():
        with pytest.raises(InputError, match=cause):
            open_source(tmp_path / name)


def test_a_title_that_is_not_utf_8_does_not_spoil_a_video(tmp_path):
    path = tmp_path / "game.mkv"
    with av.open(str(path), "w") as container:
        container.metadata["title"] = "soiree"
        stream = container.add_stream("mpeg4", 10, width=64, height=48)
        frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), format="bgr24")
        container.mux([*stream.encode(frame), *stream.encode()])
    path.write_bytes(path.read_bytes().replace(b"soiree", b"soir\xe9e"))
    assert len(list(open_source(path))) == 1


def test_a_video_whose_header_lists_no_streams_is_read(tmp_path):
    with av.open(path := tmp_path / "recorded.flv", "w") as container:
        video = container.add_stream("flv", 10, width=64, height=48)
        for frame in [*map(av.VideoFrame.from_ndarray, noise(3)), None]:
            container.mux(video.encode(frame))
    assert [frame.image.shape for frame in open_source(path)] == [(48, 64, 3)] * 3


def test_a_playlist_is_refused_and_fetches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        part = f"http://127.0.0.1:{server.getsockname()[1]}/0.ts"
        (path := tmp_path / "game.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n"
        )
        with pytest.raises(InputError):
            list(open_source(path))
        with pytest.raises(BlockingIOError):
            server.accept()

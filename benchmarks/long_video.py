"""What `replay` costs beside decoding a video, and whether skipping frames changes its events.

    python -m benchmarks.long_video FILM [--minutes 10] [--pace 30] [--height 1080] [--x264 ...]

FILM is a brisk game from a fixed camera. It is drawn out to a move every `pace` seconds, at 30
frames a second with fresh sensor noise, and begins again when it ends. If there is time, its third
move is first made and then played backwards, all between two keyframes. The video is kept in
runs/films. It needs the `ffmpeg` command.
"""

import argparse
import os
import subprocess
from collections.abc import Callable, Iterator
from itertools import cycle, islice, pairwise, repeat
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

import av
import cv2
import numpy as np

import foureyes
from foureyes.vision.sources import video
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.frames import Image
from training.films.camcorder import Camcorder

T = TypeVar("T")

_FOLDER = Path("runs/films/long")
_RATE, _TAKEN_BACK = 30, 2
_KEYFRAME_INTERVAL = 250


def _drawn_out(film: Path, size: tuple[int, int], pace: float) -> Iterator[Image]:
    frames = list(open_source(film))
    times = [frame.seconds or 0.0 for frame in frames]
    # The scene is at rest where a move is announced.
    rests = sorted({e["seconds"] for e in foureyes.replay(film) if e["event"] == "placed"})
    written = 0
    for number, (start, end) in cycle(enumerate(pairwise([0.0, *rests]))):
        shown = np.searchsorted(times, np.arange(start, end + 1e-3, 1 / _RATE) + 1e-3) - 1
        move = [np.asarray(cv2.resize(frames[index].image, size), np.uint8) for index in shown]
        scene = [move[0]] * (round(pace * _RATE) - len(move)) + move
        mistake = [*move, *repeat(move[-1], _RATE), *reversed(move)]
        at = -written % _KEYFRAME_INTERVAL + _KEYFRAME_INTERVAL + 1
        if number == _TAKEN_BACK and at + len(mistake) < len(scene) - len(move):
            scene[at : at + len(mistake)] = mistake
        written += len(scene)
        yield from scene


def _write(path: Path, film: Path, options: argparse.Namespace) -> None:
    size = options.height * 16 // 9, options.height
    camcorder = Camcorder(np.random.default_rng(0), size, options.noise)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(draft := path.with_suffix(".part")), "w", "mp4") as container:
        settings = dict(setting.split("=", 1) for setting in options.x264)
        stream = container.add_stream("libx264", _RATE, settings, width=size[0], height=size[1])
        assert isinstance(stream, av.VideoStream)
        images = _drawn_out(film, size, options.pace)
        for image in islice(images, round(options.minutes * 60 * _RATE)):
            frame = av.VideoFrame.from_ndarray(camcorder.film(image), format="bgr24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    draft.replace(path)


def _timed(label: str, work: Callable[[], T]) -> tuple[T, float]:
    began = sum(os.times()[:4])
    result = work()
    print(f"{label:<28}{(spent := sum(os.times()[:4]) - began):7.1f} s CPU", flush=True)
    return result, spent


def _decode(path: Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "null", "-"], check=True)


def _told(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{k: v for k, v in e.items() if k not in ("frame", "seconds")} for e in events]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("film", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--pace", type=float, default=30, help="seconds a move, at least")
    parser.add_argument("--height", type=int, default=1080)
    parser.add_argument("--noise", type=float, default=2, help="in grey levels")
    parser.add_argument("--x264", nargs="+", default=["preset=veryfast"], metavar="OPTION=VALUE")
    options = parser.parse_args()
    made_of = (
        options.film.parent.name,
        f"{options.minutes:g}",
        f"{options.pace:g}",
        options.height,
        f"{options.noise:g}",
        *options.x264,
    )
    path = _FOLDER / ("-".join(map(str, made_of)).replace(":", "-") + ".mp4")
    if not path.exists():
        _write(path, options.film, options)

    foureyes.replay(options.film)  # So that loading the models is charged to no one.
    quick, spent = _timed("replay", lambda: foureyes.replay(path))
    _, decoding = _timed("ffmpeg -f null", lambda: _decode(path))
    with patch.object(video, "survey", lambda container: None):
        full, _ = _timed("replay of every frame", lambda: foureyes.replay(path))
    names = [event["event"] for event in full]
    print(f"{names.count('placed')} moves, {names.count('taken_back')} taken back")
    print(f"replay costs {spent / decoding:.2f} times as much as decoding")
    if _told(quick) != _told(full):
        raise SystemExit(f"the events differ:\n{_told(quick)}\n{_told(full)}")
    apart = max(abs(a["seconds"] - b["seconds"]) for a, b in zip(quick, full, strict=True))
    print(f"the same {len(full)} events, at most {apart:.2f} s apart")


if __name__ == "__main__":
    main()

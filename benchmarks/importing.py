"""The time and memory that `replay --save` takes over 10 and 100 minutes of 1080p video.

    python -m benchmarks.importing FILM [--minutes 10 100] [--pace 30]

FILM is a brisk game from a fixed camera. Each of its moves is encoded once, as is two seconds of
the still, noisy scene before it. Those packets are then copied into an evening with a move every
`pace` seconds, in which the game is played again and again. Files are kept in runs/importing.
"""

import argparse
import json
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import cycle, islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

_FOLDER = Path("runs/importing")
_SIZE, _RATE, _STILL_SECONDS = (1920, 1080), 30, 2
_NOISE = 2
"""In grey levels."""

Clip = list[tuple[bytes, bool]]
"""Each frame's packet, and whether it is a keyframe."""


def _encoded(images: Iterable[np.ndarray], noises: Iterator[np.ndarray]) -> Clip:
    encoder = av.VideoCodecContext.create("libx264", "w")
    encoder.width, encoder.height = _SIZE
    encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, _RATE)
    encoder.options = {"preset": "superfast", "bf": "0"}
    packets = []
    for index, image in enumerate(images):
        noisy = np.asarray(cv2.add(image, next(noises), dtype=cv2.CV_8U), np.uint8)
        frame = av.VideoFrame.from_ndarray(noisy, format="bgr24")
        frame.pts = index
        packets += encoder.encode(frame)
    return [(bytes(packet), packet.is_keyframe) for packet in packets + encoder.encode()]


def _moves(film: Path) -> Iterator[tuple[Clip, Clip]]:
    """The still scene before each move, and the move. The last has the final board alone."""
    import foureyes
    from foureyes.vision.sources.files import open_source

    rng, shape = np.random.default_rng(0), (*_SIZE[::-1], 3)
    noises = cycle([rng.normal(0, _NOISE, shape).round().astype(np.int8) for _ in range(7)])
    frames = list(open_source(film))
    times = [frame.seconds or 0.0 for frame in frames]
    # The scene is at rest where a move is announced.
    rests = sorted({e["seconds"] for e in foureyes.replay(film) if e["event"] == "placed"})
    for start, end in pairwise([0.0, *rests, rests[-1]]):
        shown = np.searchsorted(times, np.arange(start, end + 1e-3, 1 / _RATE) + 1e-3) - 1
        still = [cv2.resize(frames[shown[0]].image, _SIZE)] * (_STILL_SECONDS * _RATE)
        move = (cv2.resize(frames[index].image, _SIZE) for index in shown)
        yield _encoded(still, noises), _encoded(move, noises)


def _write(path: Path, film: Path, minutes: float, pace: float) -> None:
    kept = _FOLDER / f"{film.parent.name}.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(list(_moves(film))))
    packets = [
        packet
        for still, move in pickle.loads(kept.read_bytes())
        for packet in still * max(round((pace * _RATE - len(move)) / len(still)), 1) + move
    ]
    with av.open(str(path), "w") as video:
        stream = video.add_mux_stream("h264", _RATE, width=_SIZE[0], height=_SIZE[1])
        for index, (data, key) in enumerate(islice(cycle(packets), round(minutes * 60 * _RATE))):
            packet = av.Packet(data)
            packet.pts = packet.dts = index
            packet.is_keyframe, packet.time_base, packet.stream = key, Fraction(1, _RATE), stream
            video.mux(packet)


def _measure(path: Path, minutes: float) -> None:
    with TemporaryDirectory() as home:
        command = [sys.executable, "-m", "foureyes", "replay", str(path), "--save", "--json"]
        environment, began = os.environ | {"XDG_DATA_HOME": home, "HOME": home}, time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as child:
            lines = [json.loads(line) for line in child.stdout or ()]
            usage = os.wait4(child.pid, 0)[2]
        games = [line for line in lines if line["event"] == "stored"]
        kept = {
            suffix: [each.stat().st_size for each in Path(home).rglob(f"*{suffix}")] or [0]
            for suffix in (".jsonl", ".jpg")
        }
    print(
        f"{minutes:g} minutes: {usage.ru_utime + usage.ru_stime:.0f} s CPU, "
        f"{time.perf_counter() - began:.0f} s wall, peak {usage.ru_maxrss / 1024:.0f} MB; "
        f"{len(games)} games, {sum(game['result'] == 'won' for game in games)} won; "
        f"largest log {max(kept['.jsonl']) / 1000:.0f} kB, photos {sum(kept['.jpg']) / 1e6:.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("film", type=Path)
    parser.add_argument("--minutes", type=float, nargs="+", default=[10, 100])
    parser.add_argument("--pace", type=float, default=30, help="seconds a move")
    options = parser.parse_args()
    _FOLDER.mkdir(parents=True, exist_ok=True)
    for minutes in options.minutes:
        path = _FOLDER / f"{options.film.parent.name}-{minutes:g}.mp4"
        # In a process of its own, because a child's peak memory starts from its parent's.
        writer = get_context("spawn").Process(
            target=_write, args=(path, options.film, minutes, options.pace)
        )
        writer.start()
        writer.join()
        _measure(path, minutes)
        path.unlink()


if __name__ == "__main__":
    main()

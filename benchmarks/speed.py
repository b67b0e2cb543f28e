"""How fast pictures are read and video is followed, and in how much memory.

    python -m benchmarks.speed [PART...] [--game GAME] [--minutes 10]

The videos are rendered once, at 1280x720 and 30 frames a second, and kept in runs/films. Each has
eight moves, with hands, noise and 8 s of thought before each; a longer one is that clip repeated.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, cycle, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.pictures import measure
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.vision.sources.frames import Image

_FOLDER = Path("runs/films/speed")
_SIZE, _RATE, _MOVES, _THOUGHT = (1280, 720), 30, 8, 8
_SEED = 1002
_DECODE = """
import sys
from foureyes.vision.sources.files import open_source
for frame in open_source(sys.argv[1]): pass
"""


def prepare(game: str) -> None:
    """Write the clip and the photos. Only this needs OpenGL, so it runs in its own process."""
    import cv2

    from training.films.clips import write_video
    from training.films.film import Film
    from training.films.scripts import script_for

    script = script_for(game, _SEED)
    film = Film(replace(script, beats=script.beats[: 1 + _MOVES]), _SEED, _SIZE)
    takes = film.video(_RATE, (_THOUGHT, _THOUGHT), plain=True)
    _FOLDER.mkdir(parents=True, exist_ok=True)
    write_video(_FOLDER / f"{game}.mp4", (take.image for take in takes), _RATE)
    photo = [*film.photos()][-1].image
    large = cv2.copyMakeBorder(
        cv2.resize(photo, (8000, 4500)), 750, 750, 0, 0, cv2.BORDER_REPLICATE
    )
    cv2.imwrite(str(_FOLDER / f"{game}-48mp.jpg"), large)
    cv2.imwrite(str(_FOLDER / f"{game}.jpg"), photo)


def _frames(game: str) -> Iterator["Image"]:
    from foureyes.vision.sources.files import open_source

    return (frame.image for frame in open_source(_FOLDER / f"{game}.mp4"))


def _follow(frames: Iterator["Image"]) -> Iterator[tuple[float, float]]:
    """The wall time and the CPU time that the session takes over each frame."""
    from foureyes.refereeing.session import Session
    from foureyes.vision.sources.frames import Frame

    session = Session()
    for index, image in enumerate(frames):
        wall, cpu = time.perf_counter(), time.process_time()
        session.see(Frame(image, index, index / _RATE))
        yield time.perf_counter() - wall, time.process_time() - cpu
    if session.table.game is None:
        raise SystemExit("no board was found, so these times would say nothing")


def _repeated(game: str, minutes: float) -> Path:
    """A video of that length. The clip's packets are copied, which takes no time."""
    import av

    path = _FOLDER / f"{game}-long.mp4"
    with av.open(str(_FOLDER / f"{game}.mp4")) as clip, av.open(str(path), "w") as video:
        source = clip.streams.video[0]
        assert source.time_base
        stream = video.add_stream_from_template(source)
        packets = [(bytes(p), p.pts, p.dts, p.is_keyframe) for p in clip.demux(source) if p.size]
        for index, (data, pts, dts, key) in enumerate(
            islice(cycle(packets), round(minutes * 60 * _RATE))
        ):
            packet, start = av.Packet(data), index // len(packets) * (source.duration or 0)
            packet.pts, packet.dts = (pts or 0) + start, (dts or 0) + start
            packet.is_keyframe, packet.time_base, packet.stream = key, source.time_base, stream
            video.mux(packet)
    return path


def _replay(label: str, path: Path) -> None:
    measure(label, "-m", "foureyes", "replay", "--json", str(path))


def cold(game: str, minutes: float) -> None:
    """A 720p frame read from nothing, the game not named, the models loaded."""
    from foureyes.vision.sources.pictures import read_picture

    image, times = read_picture(_FOLDER / f"{game}.jpg").image, []
    for _ in range(11):
        wall, cpu = time.perf_counter(), time.process_time()
        view = GAMES.reader().read(image)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    print(f"{type(view).__name__} in {wall:.0f} ms wall, {cpu:.0f} ms CPU (median of 11)")


def read(game: str, minutes: float) -> None:
    """`foureyes read` as a whole process."""
    for label, name in (("720p", f"{game}.jpg"), ("48 megapixels", f"{game}-48mp.jpg")):
        measure(label, "-m", "foureyes", "read", "--json", str(_FOLDER / name))


def follow(game: str, minutes: float) -> None:
    """Frames a second through follower, reader and referee, decoding left out."""
    walls, cpus = zip(*list(_follow(_frames(game)))[_RATE:], strict=True)
    worst = max(sum(walls[start : start + _RATE]) for start in range(len(walls)))
    print(f"{len(walls) / sum(walls):.0f} frames a second")
    print(f"{1000 * statistics.mean(cpus):.2f} ms of CPU a frame")
    print(f"the busiest second of video took {worst:.2f} s")


def still(game: str, minutes: float) -> None:
    """The share of one core that a still, noisy scene takes at 30 frames a second."""
    second = list(islice(_frames(game), _RATE))
    cpus = [cpu for _, cpu in _follow(chain.from_iterable(repeat(second, 31)))][_RATE:]
    print(f"{statistics.mean(cpus) * _RATE:.1%} of one core, capture left out")


def replay(game: str, minutes: float) -> None:
    """`foureyes replay` of a video, against decoding alone and against a tenth of the length."""
    _replay(f"replay {minutes / 10:g} min", _repeated(game, minutes / 10))
    path = _repeated(game, minutes)
    _replay(f"replay {minutes:g} min", path)
    measure(f"decode {minutes:g} min", "-c", _DECODE, str(path))
    path.unlink()


def photos(game: str, minutes: float) -> None:
    """`foureyes replay` of a folder, and of ten times the photos."""
    for count in (10, 100):
        folder = _FOLDER / f"{game}-{count}"
        folder.mkdir(exist_ok=True)
        for index in range(count):
            (folder / f"{index}.jpg").write_bytes((_FOLDER / f"{game}.jpg").read_bytes())
        _replay(f"{count} photos", folder)


PARTS: dict[str, Callable[[str, float], None]] = {
    # Whole processes come first, because a child's peak memory starts from its parent's.
    part.__name__: part
    for part in (read, photos, replay, cold, follow, still)
}


def main() -> None:
    parts = "\n".join(f"{name:<8}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=parts, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="all of them, if left out")
    parser.add_argument("--game", choices=list(GAMES), help="all three, if left out")
    parser.add_argument("--minutes", type=float, default=10, help="the long video's length")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}: choose from {', '.join(PARTS)}")
    games = [options.game] if options.game else list(GAMES)
    for game in games:
        if not (_FOLDER / f"{game}.jpg").exists():
            code = f"from benchmarks.speed import prepare; prepare({game!r})"
            subprocess.run([sys.executable, "-c", code], check=True)
    for name, part in PARTS.items():
        for game in games if name in (options.parts or PARTS) else ():
            print(f"\n{name}, {game}", flush=True)
            part(game, options.minutes)


if __name__ == "__main__":
    main()

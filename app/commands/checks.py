"""What works on this computer, and what to do about the rest."""

import platform
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from typing import Literal

from foureyes.engine.compiled import cache_root, discard_damaged
from foureyes.engine.wording import counted
from foureyes.games.registry import GAMES
from foureyes.models.loader import load, model_names, weights

Status = Literal["ok", "warning", "failed"]
Results = Iterator[tuple[Status, str]]

# The follower reads a settled board a few times, and a verdict should come within a second.
_SLOW_SECONDS = 0.3
_TIMED_READS = 3
_LIBRARIES = ("av", "cv2", "numba", "numpy", "onnxruntime", "PIL", "pillow_heif")


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str


def findings() -> Iterator[Finding]:
    checks: dict[str, Callable[[], Results]] = {
        "install": _install,
        "cameras": _cameras,
        "speech": _speech,
        "records": _records,
        "search": _search,
        "models": _models,
        "speed": _speed,
    }
    for name, check in checks.items():
        try:
            for status, message in check():
                yield Finding(name, status, message)
        except Exception as error:  # Whatever is broken, the other checks must still run.
            yield Finding(name, "failed", " ".join(f"{type(error).__name__}: {error}".split()))


def _install() -> Results:
    python = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    yield "ok", f"foureyes {version('foureyes')} on {python}"
    yield "ok", ", ".join(f"{name} {import_module(name).__version__}" for name in _LIBRARIES)


def _cameras() -> Results:
    from foureyes.vision.sources.camera import Camera, CameraError
    from foureyes.vision.sources.devices import list_cameras

    working = False
    for number, device in list_cameras().items():
        try:
            with closing(Camera(number)) as camera:
                frame = camera.take(0)
        except CameraError as error:
            yield "warning", str(error)
            continue
        if frame:
            working = True
            height, width = frame.image.shape[:2]
            yield "ok", f"--camera {number}: {device.name}, {width}x{height}"
    if not working:
        yield "warning", "no camera works here; a phone can be one, with `foureyes watch --phone`"


def _speech() -> Results:
    from foureyes.live.voice import speech_program

    if program := speech_program():
        yield "ok", f"the browser speaks, or with --no-browser {program[0]}"
    else:
        yield "warning", "the browser speaks; for a voice with --no-browser, install espeak-ng"


def _records() -> Results:
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library

    folder = records_folder()
    try:
        Library(folder).make_private()
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        yield "warning", f"games cannot be saved in {folder}: {error.strerror}"
    else:
        yield "ok", f"games are saved in {folder}"


def _search() -> Results:
    if damaged := discard_damaged(cache_root()):
        removed = f"removed {counted(damaged, 'damaged file')} from {cache_root()}"
        yield "warning", f"{removed}, so the next advice will compile the search again"
    else:
        yield "ok", f"the compiled search is kept in {cache_root()}"


def _models() -> Results:
    if not model_names():
        yield "failed", "no models are installed: install foureyes again"
    for name in model_names():
        load(name)
        yield "ok", f"{name}.onnx loads, {len(weights(name)) / 1e6:.1f} MB"


def _speed() -> Results:
    from foureyes.vision.reading.view import View
    from foureyes.vision.sources.files import photos_in
    from foureyes.vision.sources.pictures import read_picture

    for game in GAMES:
        image, reader = (
            read_picture(photos_in(GAMES.folder(game) / "demo")[-1]).image,
            GAMES.reader(game),
        )
        if not isinstance(reader.read(image), View):
            yield "failed", f"the {game} board in the demo's picture was not found"
            continue
        times = []
        for _ in range(_TIMED_READS):
            began = time.perf_counter()
            reader.read(image)
            times.append(time.perf_counter() - began)
        seconds = statistics.median(times)
        size = f"{image.shape[1]}x{image.shape[0]}"
        message = f"a {size} {game} picture is read in {seconds * 1000:.0f} ms"
        if seconds > _SLOW_SECONDS:
            yield "warning", f"{message}, so live verdicts will lag"
        else:
            yield "ok", message

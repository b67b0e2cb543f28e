"""The processor time of every command and API call, on a small and a large input.

    python -m benchmarks.commands [WORD...]    # only the rows whose label has one of the words

Commands are timed as whole processes, and calls within one process that has loaded the models.
Each figure is the median of three runs, after one that fills the caches. The inputs are made from
the fixtures, in a temporary data folder. `benchmarks.speed` times long videos.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image

import foureyes
from foureyes.terminal import NO_BOARD

ROOT = Path(__file__).parents[1]
DEMO, TRAY_DEMO = ROOT / "games/quarto/demo", ROOT / "games/uno_quatro/demo"
PHOTO, PICTURES = DEMO / "04.jpg", ROOT / "fixtures/pictures"
RECORD, LESSONS = "record.jsonl", ROOT / "fixtures/teaching/lessons"
_RUNS, _MANY_GAMES, _MANY_POSITIONS, _MANY_ROUNDS = 3, 2000, 1000, 5

Rows = Iterator[tuple[str, Callable[[], object]]]


def played(game: str, moves: int, seed: int = 0) -> foureyes.Position:
    """After so many random turns that do not end the game."""
    random, position = Random(seed), foureyes.Position(game=game)
    for _ in range(moves):
        following = map(position.play, random.sample(legal := position.legal_moves(), len(legal)))
        position = next((each for each in following if not each.outcome()), position)
    return position


def long_game(turns: int) -> str:
    """A written round of QuadroPlace that nobody wins."""
    random, position, words = Random(0), foureyes.Position(game="quadroplace"), []
    for _ in range(turns):
        moves = random.sample(legal := position.legal_moves(), len(legal))
        move = next(each for each in moves if not position.play(each).outcome())
        words.append(f"{'move:' * ('-' in move)}{position.hand}@{move}")
        position = position.play(move)
    return "\n".join(["game: quadroplace", *words])


def prepare(folder: Path) -> None:
    Image.open(PHOTO).resize((8760, 5475)).save(folder / "48mp.jpg", quality=90)
    (folder / "photos").mkdir()
    for index, photo in enumerate(sorted(DEMO.glob("*.jpg")) * _MANY_ROUNDS):
        shutil.copy(photo, folder / f"photos/{index}.jpg")
    positions = (played("quarto", 7 + seed % 5, seed) for seed in range(_MANY_POSITIONS))
    lines = [json.dumps({"board": each.board, "hand": each.hand}) for each in positions]
    for turns in (20, 200, 2000):
        (folder / f"{turns}.txt").write_text(long_game(turns))
    (folder / "batch.jsonl").write_text("\n".join(lines))
    command(folder, "replay", DEMO, "--save")()
    shutil.copy(next(folder.glob("one/foureyes/records/*.jsonl")), folder / RECORD)
    (records := folder / "many/foureyes/records").mkdir(parents=True)
    for number in range(_MANY_GAMES):
        started = datetime(2026, 5, 1) + timedelta(hours=number)
        shutil.copy(folder / RECORD, records / f"{started:%Y-%m-%d-%H%M%S}-quarto.jsonl")


def command(folder: Path, *arguments: object, data: str = "one") -> Callable[[], object]:
    """`data` names its data folder."""

    def run() -> None:
        line = [sys.executable, "-m", "foureyes", *map(str, arguments)]
        places = {"XDG_DATA_HOME": str(folder / data)}
        ran = subprocess.run(line, cwd=folder, env=os.environ | places, capture_output=True)
        if ran.returncode not in (0, NO_BOARD) or b"Traceback" in ran.stderr:
            sys.exit(ran.stderr.decode())

    return run


def commands(folder: Path) -> Rows:
    run = partial(command, folder)

    def typed(position: foureyes.Position) -> tuple[str, ...]:
        return "advise", position.board, "--game", position.game, "--hand", str(position.hand)

    yield "--help", run("--help")
    yield "read, 0.6 megapixels", run("read", PHOTO)
    yield "read, 48 megapixels", run("read", "48mp.jpg")
    yield "read, 12-megapixel HEIC with no board", run("read", PICTURES / "twelve-megapixels.heic")
    yield "read, a folder of 50", run("read", "photos")
    for pieces in (2, 4, 11):
        yield f"advise, Quarto with {pieces} pieces", run(*typed(played("quarto", pieces + 1)))
    yield "advise, a photo", run("advise", PHOTO, "--hand", "9")
    yield "advise, 1,000 positions", run("advise", "--batch", "batch.jsonl")
    yield "advise, UNO Quatro", run(*typed(played("uno-quatro", 2)))
    yield "advise, QuadroPlace", run(*typed(played("quadroplace", 3)))
    yield "demo", run("demo")
    yield "replay, 10 photos", run("replay", DEMO)
    yield "replay, 50 photos", run("replay", "photos")
    yield "replay, a record", run("replay", RECORD)
    for turns in (20, 2000):
        yield f"replay, {turns} written moves", run("replay", f"{turns}.txt")
        yield f"games --export, {turns} written moves", run("games", "--export", f"{turns}.txt")
    for kind, turns in (("html", 20), ("html", 2000), ("gif", 20), ("gif", 200)):
        shared = run("share", f"{turns}.txt", "--output", f"shared.{kind}")
        yield f"share as {kind}, {turns} written moves", shared
    yield "watch, 10 photos", run("watch", "--camera", DEMO, "--no-browser", data="watched")
    for label, data in (("1 stored game", "one"), ("2,000 stored games", "many")):
        yield f"games, {label}", run("games", data=data)
        yield f"games --standings, {label}", run("games", "--standings", data=data)
        yield f"review, {label}", run("review", data=data)
        yield f"report, {label}", run("report", "--output", "report.zip", data=data)
    teach, forget = run("calibrate", "a", "--from", LESSONS), run("profiles", "delete", "a")
    yield "calibrate, 3 photos, and profiles delete", lambda: (teach(), forget())
    yield "profiles", run("profiles")
    yield "print-board", run("print-board")
    yield "doctor", run("doctor")


def calls(folder: Path) -> Rows:
    def fed(photos: Path) -> foureyes.Referee:
        referee = foureyes.Referee()
        for photo in sorted(photos.glob("*.jpg"))[:-1]:
            referee.see(photo)
        return referee

    yield "read(), 0.6 megapixels", partial(foureyes.read, PHOTO)
    yield "read(), 48 megapixels", partial(foureyes.read, folder / "48mp.jpg")
    yield "read(), no board", partial(foureyes.read, PICTURES / "no-board.jpg")
    yield "read().spares", lambda: foureyes.read(PHOTO).spares
    yield "advise(), a photo", partial(foureyes.advise, PHOTO, "9")
    yield "replay(), 10 photos", partial(foureyes.replay, DEMO)
    yield "replay(), a record", partial(foureyes.replay, folder / RECORD)
    for game, moves in (("quarto", 5), ("uno-quatro", 30), ("quadroplace", 200)):
        yield f"Position, {moves} random turns of {game}", partial(played, game, moves)
        yield f"Position.solve(), after 2 turns of {game}", played(game, 2).solve
    for game, photos, cell in (("quarto", DEMO, "b2"), ("uno-quatro", TRAY_DEMO, "g1")):
        yield f"Referee.see(), 9 photos of {game}", partial(fed, photos)
        yield (
            f"Referee.correct(), {game}",
            partial(lambda at, r: r.correct(at, "."), cell, fed(photos)),
        )


def processor_seconds(work: Callable[[], object]) -> float:
    def now() -> float:
        spent = os.times()
        return time.process_time() + spent.children_user + spent.children_system

    began = now()
    work()
    return now() - began


def main() -> None:
    if sys.platform != "linux":
        sys.exit("This runs only on Linux. Elsewhere it would write to your own data folder.")
    with tempfile.TemporaryDirectory() as name:
        prepare(folder := Path(name))
        for rows in (commands, calls):
            for label, work in rows(folder):
                if not sys.argv[1:] or any(word in label for word in sys.argv[1:]):
                    seconds = [processor_seconds(work) for _ in range(1 + _RUNS)]
                    print(f"| {label} | {statistics.median(seconds[1:]):.3f} s |", flush=True)


if __name__ == "__main__":
    main()

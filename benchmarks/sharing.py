"""The time and size of `foureyes share` for ten games: `python -m benchmarks.sharing`.

The games are random. In Quarto the players give no piece that loses at once, so games are long and
the solver has all its work. QuadroPlace has four rounds. Every position has a photo: the last of
that game's demo, enlarged to 1920 pixels wide, with noise. Nothing is cached between runs but the
compiled search. Each time is the median of three whole processes.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

import foureyes
from foureyes.engine.grid import Board
from foureyes.engine.observation import Observation
from foureyes.engine.quarto.players import greedy_move
from foureyes.engine.reading import Reading
from foureyes.games.registry import GAMES
from foureyes.recordings.library import Library
from foureyes.recordings.log import Entry
from foureyes.referee.game import Photo
from foureyes.referee.inputs import Finish, See
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.sources.pictures import encode_jpeg

_GAMES, _RUNS, _ENLARGED, _MOST_MOVES_A_ROUND = 10, 3, 2, 40
_CASES = [
    ("quarto", "standard"),
    ("quarto", "squares"),
    ("uno-quatro", None),
    ("quadroplace", None),
]


def _round(settings: Settings, random: Random) -> list[Board]:
    """The boards of a game that ends, without the empty one."""
    rules = GAMES.named(str(settings.game))
    while True:
        position: Any = rules.start(settings.rules or rules.rule_sets[0], 2)
        boards: list[Board] = []
        while not position.outcome() and len(boards) < _MOST_MOVES_A_ROUND:
            quarto = settings.game == "quarto"
            move = (
                greedy_move(position, random) if quarto else random.choice(position.legal_moves())
            )
            position = position.play(move)
            boards += [position.board] * any(position.board)
        if position.outcome():
            return boards


def _views(settings: Settings, random: Random) -> Iterator[Observation]:
    grid = GAMES.grid(str(settings.game))
    for _ in range(4 if settings.game == "quadroplace" else 1):
        for board in (grid.empty_board, *_round(settings, random)):
            chances = np.eye(len(grid.contents))[list(board)] + 1e-6
            chances /= chances.sum(axis=1, keepdims=True)
            yield Observation(Reading(grid, chances, np.ones(grid.size), False))


def _store(library: Library, settings: Settings) -> None:
    picture = GAMES.folder(str(settings.game)) / "demo/09.jpg"
    corners: Any = np.multiply(foureyes.read(picture).corners or 0, _ENLARGED).tolist()
    image = cv2.resize(np.asarray(cv2.imread(str(picture))), None, fx=_ENLARGED, fy=_ENLARGED)
    noisy = image + np.random.default_rng(0).normal(0, 4, image.shape)
    jpeg, size = encode_jpeg(noisy.clip(0, 255).astype(np.uint8)), (image.shape[1], image.shape[0])
    for seed in range(_GAMES):
        session = Session(settings, library=library)
        for frame, seen in enumerate(_views(settings, Random(seed))):
            session.apply(See(seen, frame, 10.0 * frame + 10_000 * seed, photo=True))
        path = session.path
        session.apply(Finish())
        session.close()
        assert path
        (folder := library.photos_of(path)).mkdir(parents=True, exist_ok=True)
        (folder / "0000.jpg").write_bytes(jpeg)
        with closing(library.new_file()) as file:
            for view in {act.view for act in file.take_up(path).game.acts}:
                file.add(Entry(line=0, view=view, photo=Photo("0000.jpg", size, corners)))
            file.save()


def _timed(data: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "foureyes", "share", *map(str, arguments)]
    places, times = {"XDG_DATA_HOME": str(data)}, []
    for _ in range(_RUNS):
        started, before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(command, env=os.environ | places, check=True, capture_output=True)
        times.append((time.perf_counter() - started, sum(os.times()[2:4]) - before))
    return "{:.1f} s ({:.1f} s)".format(*map(statistics.median, zip(*times, strict=True)))


def main() -> None:
    print("By the clock, and in brackets in processor time.\n")
    print("| Ten games of | Moves a game | Page | kB a game | Subtitles | GIF of the last | kB |")
    print("|---|---|---|---|---|---|---|")
    for game, rules in _CASES:
        with tempfile.TemporaryDirectory() as name:
            data, library = Path(name), Library(Path(name, "foureyes/records"))
            _store(library, Settings(game, rules, names=("Ann", "Bob")))
            moves = [row["moves"] for row in library.rows()]
            assert len(moves) == _GAMES
            page, gif = data / "games.html", data / "game.gif"
            cells = [
                f"{game} {rules or ''}".strip(),
                f"{statistics.mean(moves):.0f}",
                _timed(data, "--last", _GAMES, "-o", page),
                f"{page.stat().st_size / 1000 / _GAMES:.0f}",
                _timed(data, "--last", _GAMES, "-o", data / "games.vtt"),
                _timed(data, "-o", gif),
                f"{gif.stat().st_size / 1000:.0f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

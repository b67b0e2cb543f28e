"""Keeps what is slow to make of each film: its pictures, its truth and its observations."""

import json
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import numpy as np

from foureyes.engine.grid import Board
from foureyes.engine.observation import Observation
from foureyes.engine.reading import Reading
from foureyes.games.registry import GAMES
from foureyes.vision.following.follower import Follower
from foureyes.vision.reading.networks import CHANGES, COMPARER, SPARE_FINDER
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg
from training.films.clips import RATE, write_video
from training.films.script import Script
from training.films.scripts import script_for

FOLDER = Path("runs/films")
_SCORED = {"quarto": 100, "uno-quatro": 40, "quadroplace": 30}
_FIRST_SCORED_SEED = 20_000

Seen = Observation | Literal["no board", "moving", "still"]


@dataclass(frozen=True)
class Truth:
    """About one frame."""

    beat: int
    taken: int
    hand_near: bool
    corners: list[list[int]]

    def order(self, reading: Reading) -> list[int]:
        """For each cell of a reading of this frame, the script's cell that it shows."""
        turns = reading.grid.turns()
        rolled = [np.roll(self.corners, -quarters, axis=0) for quarters in range(len(turns))]
        gaps = np.linalg.norm(np.array(rolled) - reading.corners, axis=2).sum(axis=1)
        return list(turns[int(gaps.argmin())])


@dataclass(frozen=True)
class StoredFilm:
    """Each part is made when it is first asked for. Only the pictures need the renderer."""

    game: str
    seed: int
    photos: bool = False
    games: int = 1
    """How many are played in it, one after another."""

    @property
    def folder(self) -> Path:
        several = f"-{self.games}-games" if self.games > 1 else ""
        return FOLDER / self.game / f"{self.seed}-{'photos' if self.photos else 'video'}{several}"

    @property
    def source(self) -> Path:
        """What `foureyes replay` takes."""
        return self.folder if self.photos else self.folder / "film.mp4"

    @cached_property
    def script(self) -> Script:
        return script_for(self.game, self.seed, self.games)

    @property
    def conditions(self) -> dict[str, Any]:
        return self._truth["conditions"]

    @cached_property
    def frames(self) -> list[Truth]:
        return [Truth(*frame) for frame in self._truth["frames"]]

    @property
    def is_observed(self) -> bool:
        """Whether `observations` has nothing left to render or read."""
        return self._observations_path.exists()

    @property
    def _observations_path(self) -> Path:
        return self.folder / f"observations-{_digest_of_models(self.game)}.pickle"

    def observations(self, *, again: bool = False) -> list[Seen]:
        """What the vision made of each frame. They are read again once a model has changed."""
        path = self._observations_path
        if again or not path.exists():
            _write(path, pickle.dumps(list(self._observed())))
        return pickle.loads(path.read_bytes())

    def labelled(self) -> list[tuple[Observation, Board, Truth]]:
        """Each observation, with the board that stood, in the reading's order of cells."""
        pairs = zip(self.observations(), self.frames, strict=True)
        return [
            (
                seen,
                tuple(self.script.beats[truth.beat].board[c] for c in truth.order(seen.reading)),
                truth,
            )
            for seen, truth in pairs
            if isinstance(seen, Observation)
        ]

    def _observed(self) -> Iterator[Seen]:
        follower, count = Follower(GAMES.reader(self.game)), len(self.frames)
        for index, frame in zip(range(count), open_source(self.source), strict=False):
            image, seconds = frame.pixels, frame.seconds or 0.0
            seen = follower.see_photo(image) if self.photos else follower.see(image, seconds)
            if seen is None and index == count - 1:
                seen = follower.see_last()
            if seen is None:
                yield "moving" if follower.moving else "still"
            else:
                yield seen if isinstance(seen, Observation) else "no board"

    @cached_property
    def _truth(self) -> dict[str, Any]:
        path = self.folder / "truth.json"
        if not path.exists():
            _write(path, json.dumps(self._shoot()).encode())
        return json.loads(path.read_bytes())

    def _shoot(self) -> dict[str, Any]:
        from training.films.film import Film

        film, frames = Film(self.script, self.seed), []
        columns = GAMES.grid(self.game).columns

        def pictures() -> Iterator[Image]:
            for take in film.photos() if self.photos else film.video():
                corners = take.centres[[0, columns - 1, -1, -columns]].round().astype(int)
                frames.append([take.beat, take.taken, bool(take.hand_near), corners.tolist()])
                yield take.image

        self.folder.mkdir(parents=True, exist_ok=True)
        if self.photos:
            for index, picture in enumerate(pictures()):
                (self.folder / f"{index:03}.jpg").write_bytes(encode_jpeg(picture))
        else:
            write_video(self.source, pictures(), RATE)
        return {"conditions": film.conditions, "frames": frames}


def films_to_score() -> list[StoredFilm]:
    """From seeds that neither training nor the fit saw. Any start of the list has all games.

    One film in ten, the fifth of each kind first, has two games in it.
    """
    films = [
        (index / count, StoredFilm(game, _FIRST_SCORED_SEED + index, games=1 + (index % 10 == 4)))
        for game, count in _SCORED.items()
        for index in range(count)
    ]
    return [film for _, film in sorted(films, key=lambda pair: pair[0])]


def films_to_fit() -> list[StoredFilm]:
    """No benchmark scores these."""
    videos = {
        "quarto": range(7060, 7120),
        "uno-quatro": range(8010, 8030),
        "quadroplace": range(7020, 7030),
    }
    folders = {"quarto": 12, "uno-quatro": 3, "quadroplace": 3}
    return [StoredFilm(game, seed) for game, seeds in videos.items() for seed in seeds] + [
        StoredFilm(game, 1050 + n, True) for game, count in folders.items() for n in range(count)
    ]


@cache
def _digest_of_models(game: str) -> str:
    kind = GAMES.kind(game)
    names = [kind.pattern.finder, kind.network.name]
    names += [SPARE_FINDER, COMPARER] if kind.network.crop.standing else [CHANGES]
    models = (Path(__file__).parents[2] / "models" / f"{name}.onnx" for name in names)
    return sha256(b"".join(path.read_bytes()[-4096:] for path in models)).hexdigest()[:8]


def _write(path: Path, data: bytes) -> None:
    """Whole or not at all, so that a run that was stopped can go on."""
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(data)
    unfinished.replace(path)

"""Which of a game's photos shows each position, and where its cells are in that photo."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foureyes.calibration.pose import BoardPose, cell_centres
from foureyes.engine.grid import Board, Grid
from foureyes.recordings.script import file_in, read_json_lines
from foureyes.referee.places import Places, seen_from
from foureyes.referee.record_file import DAMAGE

ALBUM = "album.jsonl"
FORMAT, VERSION = "foureyes-album", 1

_CELL_OUTLINE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

Outlines = list[list[list[float]]]
"""Four points for each of the game's cells, in pixels."""


@dataclass(frozen=True)
class Photo:
    path: Path
    board: Board
    size: tuple[int, int]
    outlines: Outlines

    def places(self, grid: Grid) -> Places:
        corners = (0, grid.columns - 1, -1, -grid.columns)
        centres = [np.mean(self.outlines[cell], axis=0).tolist() for cell in corners]
        return seen_from(grid, range(grid.size), centres)


def outlines_of(pose: BoardPose, turn: Sequence[int]) -> Outlines:
    """`turn` gives the pose's cell for each of the game's."""
    centres = cell_centres(pose.rows, pose.columns)
    return pose.project(centres[list(turn), None] + _CELL_OUTLINE).round(1).tolist()


def add_photo(photo: Photo, grid: Grid) -> None:
    line = {"format": FORMAT, "version": VERSION, "photo": photo.path.name}
    shown = {"cells": [grid.contents[held] for held in photo.board], "size": photo.size}
    with suppress(OSError), photo.path.with_name(ALBUM).open("a", encoding="utf-8") as file:
        file.write(json.dumps(line | shown | {"outlines": photo.outlines}) + "\n")


def read_album(folder: Path, grid: Grid) -> list[Photo]:
    """Nothing if it is missing or damaged: a game can be gone over without its photos."""
    with suppress(*DAMAGE):
        return [
            Photo(
                file_in(folder, line["photo"]),
                tuple(map(grid.contents.index, line["cells"])),
                tuple(line["size"]),
                np.reshape(line["outlines"], (grid.size, 4, 2)).astype(float).tolist(),
            )
            for line in read_json_lines(folder / ALBUM, "photo")
            if line["version"] == VERSION
        ]
    return []


def photo_of(album: Sequence[Photo], board: Board) -> Photo | None:
    """The latest with pieces on the same cells, since a piece may have been named anew since."""
    alike = [p for p in reversed(album) if [*map(bool, p.board)] == [*map(bool, board)]]
    return max(alike, key=lambda photo: photo.board == board, default=None)

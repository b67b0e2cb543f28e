"""The labels of a folder of pictures, and how one reading measures up to them.

docs/internals/training.md describes the file.
"""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foureyes.calibration.pose import Points
from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Grid
from foureyes.games.registry import GAMES
from foureyes.text_files import read_lines
from foureyes.vision.reading.view import View

Facts = dict[str, object]
"""What is known of a cell: "occupied", and any of its piece's attributes."""

QUARTO_WORDS = ("light", "dark"), ("short", "tall"), ("square", "round"), ("solid", "hollow")
# A board counts as found when every corner is within this many cells of its label.
_FOUND_WITHIN = 0.5


@dataclass(frozen=True, eq=False)
class Label:
    file: str
    split: str
    grid: Grid | None
    """None for a picture that holds no board."""
    corners: Points
    cells: list[Facts]


def facts_of(game: str, notation: str) -> Facts:
    if notation in ("?", ".", "*"):
        return {} if notation == "?" else {"occupied": notation == "*"}
    if game == "quarto":
        bits = int(notation, 16)
        return {"occupied": True} | {
            pair[1]: bool(bits >> i & 1) for i, pair in enumerate(QUARTO_WORDS)
        }
    details = {"number": notation[1], "action": notation[2:]} if notation[1:] else {}
    return {"occupied": True, "colour": notation[0], **details}


def _parse(entry: dict, game: str) -> Label:
    if "board" not in entry:
        return Label(entry["file"], entry.get("split", ""), None, np.zeros((4, 2)), [])
    grid = GAMES.grid(str(entry.get("game", game)))
    rows = [row.split() if grid.separator else list(row) for row in entry["board"].split("/")]
    cells = [facts_of(grid.game, cell) for row in rows for cell in row]
    if len(cells) != grid.size:
        raise ValueError(f"the board has {len(cells)} cells, not {grid.size}")
    for name, words in entry.get("partly", {}).items():
        known = {
            pair[1]: word == pair[1]
            for word in words.split()
            for pair in QUARTO_WORDS
            if word in pair
        }
        cells[grid.parse_cell(name)] = {"occupied": True, **known}
    return Label(
        entry["file"], entry.get("split", ""), grid, np.array(entry["corners"], float), cells
    )


def read_labels(path: Path, split: str | None = None) -> list[Label]:
    """A label that names no game is of the game that the file is named after."""
    labels = []
    for number, line in read_lines(path):
        try:
            labels.append(_parse(json.loads(line), path.stem))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}, line {number}: not a label ({error!r})") from error
    return [label for label in labels if split in (None, label.split)]


def to_hand(labels: Path, folder: Path, split: str | None) -> list[Label]:
    """Those of one split, or of all, whose pictures are in the folder."""
    return [label for label in read_labels(labels, split) if (folder / label.file).exists()]


def compare(label: Label, view: View, corners: Points) -> tuple[Counter[str], list[str]]:
    """Counts for one reported board, whose `corners` are in the label's pixels, and its errors."""
    grid = view.reading.grid
    if label.grid is None or label.grid.game != grid.game:
        sure = grid.size - len(view.unsure)
        return Counter(reported=1, **({"sure": sure, "sure wrong": sure} if label.grid else {})), [
            f"taken for {grid.game}"
        ]
    cell = np.linalg.norm(label.corners - np.roll(label.corners, 1, axis=0), axis=1).max() / (
        grid.columns - 1
    )
    gaps = [
        np.linalg.norm(np.roll(corners, -n, axis=0) - label.corners, axis=1).max()
        for n in range(len(grid.turns()))
    ]
    turn, found = grid.turns()[int(np.argmin(gaps))], min(gaps) < _FOUND_WITHIN * cell
    counts, errors = Counter(reported=1, found=int(found)), [] if found else ["misplaced"]
    for index, truth in enumerate(label.cells):
        if not truth:
            continue
        content, sure = view.board[turn[index]], turn[index] not in view.unsure
        read = facts_of(grid.game, grid.contents[content])
        wrong = [name for name in truth if read.get(name) != truth[name]]
        counts.update({"sure": int(sure), "sure wrong": int(sure and bool(wrong))})
        if found:
            attributes = len(truth) - 1
            counts.update({"cells": 1, "cells right": int(not wrong), "attributes": attributes})
            counts["occupancy right"] += "occupied" not in wrong
            counts["attributes right"] += attributes - len(set(wrong) - {"occupied"})
            if wrong:
                what = "missed" if content == EMPTY else "+".join(wrong)
                errors.append(f"{grid.cell_name(turn[index])} {what}{'!' * sure}")
    counts["boards right"] = int(not errors)
    return counts, errors

"""Renders a few pictures of one table, between which pieces, light, people and the camera move."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.uno_quatro.tiles import colour_of, number_of
from training.render import backings, room
from training.render.chance import Rng, chance, colour, household_colour, pick
from training.render.counters import CounterSet
from training.render.game_set import GameSet
from training.render.meshes import Array
from training.render.scene import FIRST_PIECE, HAND, SURROUNDINGS, Solid, Texture
from training.render.slotted_tray import SlottedTraySet
from training.render.tabletop import Shot, Tabletop
from training.render.tray import TraySet, boxed_tile

KINDS = TRAYS, COUNTERS = "tray-series", "counter-series"
PICTURES = 4
"""In each series."""
_SIZE = 352, 304


@dataclass(frozen=True, eq=False)
class Series:
    """The first axis of each array is the picture."""

    rows: int
    columns: int
    upright: bool
    images: Texture
    masks: Texture
    """Shape (pictures, height, width, 3): the surroundings, hands and pieces, each 0 to 255."""
    corners: Array
    pieces: Array
    """Shape (pictures, cells): 0 if empty. Pieces that look alike have the same number."""
    under_hand: Array


def _random_set(kind: str, rng: Rng) -> GameSet:
    if kind == COUNTERS:
        return CounterSet(rng, dished=chance(rng, 0.12), tall=chance(rng, 0.3))
    if chance(rng, 0.3):
        return SlottedTraySet(rng)
    tray = TraySet(rng, faces=pick(rng, ["discs", "tiles"], [5, 1]), confusing=True)
    if chance(rng, 0.35):
        black = colour(rng, saturation=(0, 0.3), value=(0.03, 0.2))
        white = colour(rng, saturation=(0, 0.15), value=(0.75, 1))
        pair = pick(rng, [(black, white), (black, household_colour(rng)), (white, colour(rng))])
        for hue, rgb in zip(tray.hues, pair, strict=True):
            tray.disc_colours[hue] = rgb
    return tray


def _any_piece(rng: Rng, game_set: GameSet) -> int:
    if game_set.game == "uno-quatro":
        return boxed_tile(rng)
    return int(rng.integers(1, 3))


def _played_on(rng: Rng, game_set: GameSet, board: Board) -> Board:
    """Some cells filled, emptied or given another piece. In a tray, mostly at a column's top."""
    cells = np.array(board)
    odds = np.full(len(cells), pick(rng, [0.04, 0.12, 0.3]))
    if game_set.game == "uno-quatro":
        held = (cells != EMPTY).reshape(game_set.rows, -1)
        above = np.vstack([np.zeros_like(held[:1]), held[:-1]])
        below = np.vstack([held[1:], np.ones_like(held[:1])])
        odds = np.where((below & ~above).ravel(), odds + 0.25, odds / 3)
    for cell in np.flatnonzero(rng.random(len(cells)) < odds):
        lifted = cells[cell] != EMPTY and chance(rng, 0.6)
        cells[cell] = EMPTY if lifted else _any_piece(rng, game_set)
    return tuple(cells.tolist())


def _likeness(game_set: GameSet, content: int) -> int:
    if content == EMPTY or game_set.game != "uno-quatro":
        return content
    if getattr(game_set, "faces", None) == "discs":
        return 1 + colour_of(content) % 2
    return 1 + colour_of(content) + 4 * number_of(content)


def _intruders(rng: Rng, table: Tabletop) -> list[Solid]:
    game_set, solids = table.set, []
    if game_set.game == "uno-quatro" and chance(rng, 0.4):
        solids += backings.people(rng, game_set.table_top)
    if chance(rng, 0.22):
        over = rng.uniform(-0.5, game_set.columns - 0.5, 2)
        solids += table.hand(rng, over, game_set.piece_height + rng.uniform(0, 0.8))
        if chance(rng, 0.4):
            solids += table.held_piece(rng, over, _any_piece(rng, game_set), rng.uniform(0.3, 0.9))
    return solids


def _shots(rng: Rng, game_set: GameSet) -> Iterator[Shot]:
    table = Tabletop(game_set, int(rng.integers(2**31)))
    board, lens, fill = game_set.random_board(rng), int(rng.integers(2**31)), rng.uniform(0.8, 0.95)
    viewpoint, sway = np.array([table.bearing, table.elevation]), pick(rng, [0, 2, 8], [5, 3, 1])
    for _ in range(PICTURES):
        bearing, elevation = viewpoint + rng.normal(0, sway, 2)
        camera = table.camera(
            np.random.default_rng(lens), _SIZE, fill, (bearing, min(elevation, 89.5))
        )
        yield table.shoot(board, camera, _intruders(rng, table), oversample=1.3)
        board = _played_on(rng, game_set, board)
        if chance(rng, 0.25):  # Every piece is nudged.
            table.seed += 1
        if chance(rng, 0.15):
            lighting = room.lighting(rng, table.bearing)
            table.lighting = replace(lighting, falloff=lighting.falloff * 3 / game_set.reach)
        if game_set.game == "uno-quatro" and chance(rng, 0.1):
            table.room = room.table_and_room(rng, game_set.table_top, game_set.reach, table.bearing)


def _masks(shot: Shot) -> Texture:
    parts = shot.tags == SURROUNDINGS, shot.tags == HAND, shot.tags >= FIRST_PIECE
    masks = np.dstack(parts).astype(np.uint8) * 255
    return np.asarray(cv2.resize(masks, _SIZE, interpolation=cv2.INTER_LINEAR))


def save(folder: Path, kind: str, seeds: range) -> None:
    """Render the seeds that the folder does not hold yet."""
    (folder / kind).mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        path = folder / kind / f"{seed:07}.json"
        if path.exists():
            continue
        rng = np.random.default_rng([90 + KINDS.index(kind), seed])
        game_set = _random_set(kind, rng)
        shots = list(_shots(rng, game_set))
        labels = {
            "rows": game_set.rows,
            "columns": game_set.columns,
            "upright": kind == TRAYS,
            "corners": [shot.corners.tolist() for shot in shots],
            "pieces": [[_likeness(game_set, held) for held in shot.board] for shot in shots],
            "under_hand": [shot.under_hand.tolist() for shot in shots],
        }
        full_colour = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
        images = np.vstack([shot.image for shot in shots])
        cv2.imwrite(path.with_suffix(".jpg"), images, [cv2.IMWRITE_JPEG_QUALITY, 95, *full_colour])
        cv2.imwrite(path.with_suffix(".png"), np.vstack([_masks(shot) for shot in shots]))
        path.with_suffix(".part").write_text(json.dumps(labels))
        path.with_suffix(".part").replace(path)


@cache
def load(path: Path) -> Series:
    """Kept in memory, at 2.5 MB each, since decoding would take a fifth of the training time."""
    fields = json.loads(path.read_text())
    fields |= {name: np.array(value) for name, value in fields.items() if isinstance(value, list)}
    images, masks = (
        np.asarray(cv2.imread(path.with_suffix(suffix))).reshape(PICTURES, *_SIZE[::-1], 3)
        for suffix in (".jpg", ".png")
    )
    return Series(images=images, masks=masks, **fields)

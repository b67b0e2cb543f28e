"""How well `Verdict.spares` names and places the Quarto pieces beside the board.

    python -m benchmarks.spares [--scenes 40]
    python -m benchmarks.spares --traced ../shared/traced-games

The sets are held-out renders, seen from 35 to 85 degrees, and are drawn once, into runs/spares.
`--traced` scores the photos of another renderer, against model-labelled feet. A spare is in clear
view if nearly all of its top and half of its body show. Its error is the distance on the table
between its true foot and the reported one.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import foureyes
from benchmarks.taught_pictures import Picture, cached
from foureyes.calibration.pose import cell_centres, transform

_TRACED_LABELS = Path(__file__).parent / "traced-spares.jsonl"
_ELEVATIONS, _SIZE = (35, 85), (960, 540)
_TOP_SEEN, _BODY_SEEN = 0.85, 0.5
# In cells: the target, and how far away a reported spare can still be the same one.
_WELL_PLACED, _SAME_SPARE = 0.2, 0.5


def scenes(count: int) -> Iterator[Picture]:
    from training.films.spares import Spares
    from training.held_out import tabletop
    from training.render.meshes import placement
    from training.render.scene import BOARD, FIRST_PIECE
    from training.render.tabletop import shares_seen

    for seed in range(count):
        table, rng = tabletop("quarto", seed, _ELEVATIONS)
        homes, order, played = Spares(table, rng).homes, rng.permutation(16), rng.integers(0, 11)
        board = rng.permutation(np.where(np.arange(16) < played, order + 1, 0))
        spares = {}
        for number in order[played:].tolist():
            piece = table.set.piece(rng, 0, number + 1)
            move = homes[number] - piece.solids[0].placement[:3, 3]
            at = placement(move) @ piece.solids[0].placement
            solid = replace(piece.solids[0], placement=at, tag=FIRST_PIECE + 16 + number)
            spares[number] = replace(
                piece, solids=[solid], face=piece.face + move, body=piece.body + move
            )
        table.furniture = [solid for solid in table.furniture if solid.tag == BOARD]
        table.furniture += [piece.solids[0] for piece in spares.values()]
        camera = max(
            (table.camera(rng, _SIZE, fill) for fill in rng.uniform(0.4, 0.6, 4)),
            key=lambda camera: (camera.project(homes) // _SIZE == 0).all(axis=1).sum(),
        )
        shot = table.shoot(tuple(board.tolist()), camera, oversample=1)
        truth = []
        for number, piece in spares.items():
            top, body, _ = shares_seen(piece, piece.solids[0].tag, camera, shot.tags)
            framed = (camera.project(homes[number]) // _SIZE == 0).all()
            clear = bool(framed and top >= _TOP_SEEN and body >= _BODY_SEEN)
            truth.append({"piece": f"{number:x}", "at": homes[number, :2].tolist(), "clear": clear})
        across, down, up, origin = camera.projection.T
        to_table = np.linalg.inv(np.column_stack([across, down, origin + homes[0, 2] * up]))
        group = "boxed" if getattr(table.set, "stock", False) else "home-made"
        yield shot.image, {"spares": truth, "to_table": to_table.tolist(), "group": group}


def traced(folder: Path) -> Iterator[dict[str, Any]]:
    """The labelled photos, described as `scenes` describes its own."""
    for label in map(json.loads, _TRACED_LABELS.read_text().splitlines()):
        game = (folder / label["file"]).parent
        centres = json.loads((game / "truth.json").read_text())["cells"]
        to_table = cv2.findHomography(np.array(centres), cell_centres(4, 4))[0]
        spares = [
            {"piece": piece, "at": transform(to_table, foot), "clear": True}
            for piece, foot in label["feet"].items()
        ]
        yield {"file": label["file"], "spares": spares, "to_table": to_table, "group": game.name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=40)
    parser.add_argument("--traced", type=Path, metavar="FOLDER")
    asked = parser.parse_args()
    folder = asked.traced or Path(f"runs/spares/{asked.scenes}")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in traced(folder) if asked.traced else cached(folder, lambda: scenes(asked.scenes)):
        found = foureyes.read(folder / entry["file"], game="quarto").spares
        feet = transform(
            np.array(entry["to_table"]), np.reshape([s.centre for s in found], (-1, 2))
        )
        count = counts[entry["group"]]
        count["scenes"] += 1
        for spare in (spare for spare in entry["spares"] if spare["clear"]):
            errors = np.linalg.norm(feet - spare["at"], axis=1)
            count["in clear view"] += 1
            if errors.min(initial=np.inf) > _SAME_SPARE:
                count["missed"] += 1
                continue
            piece, placed = found[errors.argmin()].piece, int(errors.min() < _WELL_PLACED)
            right = piece == spare["piece"]
            count["named rightly" if right else "named wrongly" if piece else "unsure"] += 1
            count["placed"] += placed
            count["named and placed"] += right and placed
    for sets, count in counts.items():
        print(sets, dict(count))


if __name__ == "__main__":
    main()

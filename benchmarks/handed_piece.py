"""How often the piece set apart beside the board is read, on held-out rendered sets.

python -m benchmarks.handed_piece --scenes 40
"""

import argparse
from collections import Counter
from dataclasses import replace

import numpy as np

from foureyes.games.registry import GAMES
from foureyes.vision.reading.view import View
from training.held_out import tabletop
from training.render.chance import direction
from training.render.scene import BOARD, SURROUNDINGS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=40)
    reader, outcomes = GAMES.reader("quarto"), Counter[str]()
    for seed in range(parser.parse_args().scenes):
        table, rng = tabletop("quarto", seed)
        contents = rng.permutation(16) + 1
        board = tuple((contents * (rng.permutation(16) < rng.integers(2, 12))).tolist())
        handed = next(int(content) for content in contents if content not in board)
        beside = direction(table.bearing + rng.choice([-90, 90]), 0)
        spot = table.set.table_top + beside * min(4.7, table.set.reach * 1.4 + 0.4)
        piece = table.held_piece(rng, spot[:2], handed, spot[2])
        table.furniture = [solid for solid in table.furniture if solid.tag == BOARD]
        camera = table.camera(rng, (1280, 720), 0.55)
        between = camera.project(np.array([spot, table.middle])).mean(axis=0)
        camera = replace(camera, centre=camera.centre + np.array([640, 360]) - between)
        image = table.shoot(
            board, camera, [replace(solid, tag=SURROUNDINGS) for solid in piece], oversample=1
        ).image
        view = reader.read(image, spares=True)
        read = view.piece_set_apart if isinstance(view, View) else None
        outcomes["no answer" if read is None else "right" if read == handed else "wrong"] += 1
    print(dict(outcomes))


if __name__ == "__main__":
    main()

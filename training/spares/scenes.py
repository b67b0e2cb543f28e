"""Renders Quarto boards with their spares beside them, and says where each spare is."""

from dataclasses import replace

import numpy as np

from training.render.chance import Rng, chance, pick
from training.render.meshes import placement
from training.render.quarto import QuartoSet
from training.render.scene import BOARD, FIRST_PIECE
from training.render.tabletop import Shot, Tabletop, shares_seen
from training.spares import layout

_SIZES = [(768, 432), (672, 504)], [2, 1]


def render(rng: Rng, pieces: QuartoSet) -> Shot:
    table = Tabletop(pieces, int(rng.integers(2**31)))
    contents = rng.permutation(16) if chance(rng, 0.6) else rng.integers(0, 16, 16)
    played = int(rng.integers(0, 14))
    board = rng.permutation(np.where(np.arange(16) < played, contents + 1, 0))
    spares = []
    for index, spot in enumerate(layout.spots(rng, pieces, 16 - played), played):
        piece, move = pieces.piece(rng, 0, int(contents[index]) + 1), placement(spot)
        (solid,) = piece.solids
        move[2, 3] -= solid.placement[2, 3]
        solid = replace(solid, placement=move @ solid.placement, tag=FIRST_PIECE + 16 + index)
        face, body = piece.face + move[:3, 3], piece.body + move[:3, 3]
        spares.append((replace(piece, solids=[solid], face=face, body=body), contents[index]))
    table.furniture = [
        *(piece.solids[0] for piece, _ in spares),
        *(solid for solid in table.furniture if solid.tag == BOARD),
    ]
    size, feet = pick(rng, *_SIZES), np.array([p.solids[0].placement[:3, 3] for p, _ in spares])
    camera = max(
        (table.camera(rng, size, fill, roll=rng.normal(0, 4)) for fill in rng.uniform(0.4, 0.7, 4)),
        key=lambda camera: (camera.project(feet) // size == 0).all(axis=1).sum(),
    )
    hand = []
    if chance(rng, 0.12):
        hand = table.hand(rng, rng.uniform(-3, 6, 2), pieces.piece_height + rng.uniform(0, 1))
    backdrop = pick(rng, [None, 255, 0], [20, 1.5, 0.5])
    shot = table.shoot(tuple(board.tolist()), camera, hand, backdrop, oversample=1)
    rows = [
        [
            *camera.project(foot),
            content,
            *shares_seen(piece, piece.solids[0].tag, camera, shot.tags)[:2],
        ]
        for (piece, content), foot in zip(spares, feet, strict=True)
    ]
    return replace(shot, spares=np.array(rows).reshape(-1, 5))

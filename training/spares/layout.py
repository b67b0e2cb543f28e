"""Where the Quarto pieces that are not on the board stand in a training scene."""

import numpy as np

from training.render.chance import Rng, chance, direction, pick
from training.render.meshes import Array
from training.render.quarto import QuartoSet


def spots(rng: Rng, board: QuartoSet, count: int) -> Array:
    """Shape (at most count, 3): ranks, huddles and strays, on the table and the board's margin."""
    edges = 90 * rng.permutation(4) + 45 * board.diagonal
    used, ranked = pick(rng, [1, 2, 4], [2, 4, 1]), chance(rng, 0.45)
    rank, step = int(rng.integers(3, 9)), rng.uniform(0.7, 1.2)
    mess, depth = pick(rng, [0.02, 0.12]), rng.uniform(0.6, 2.2)
    gap, on_margin = 2.9 * max(board.pieces.radius, board.pieces.half_side), chance(rng, 0.12)
    found: list[Array] = []
    for index in range(8 * count):
        at, side = divmod(index, used)
        out, along = rng.uniform(0, depth), rng.uniform(-0.5, 0.5) * rank
        if ranked:
            out, along = np.array([at // rank, at % rank - rank / 2]) * step + rng.normal(
                0, mess, 2
            )
        spot = board.table_top + direction(edges[side], 0) * (board.reach + 0.55 + out)
        spot = spot + direction(edges[side] + 90, 0) * along
        if on_margin and board.diagonal and chance(rng, 0.5):
            corner = direction(90 * rng.integers(4) + rng.normal(0, 9), 0)
            spot = np.array([1.5, 1.5, 0]) + corner * rng.uniform(2.6, board.reach * 1.15)
        if len(found) < count and all(np.linalg.norm((spot - other)[:2]) > gap for other in found):
            found.append(spot)
    return np.array(found).reshape(-1, 3)

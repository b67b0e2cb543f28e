"""The Quarto pieces that wait beside the board, and the one that is handed over."""

from dataclasses import replace

import numpy as np

from foureyes.engine.grid import EMPTY, Board
from training.render import room
from training.render.chance import Rng, direction, pick
from training.render.meshes import Array, placement
from training.render.quarto import QuartoSet
from training.render.scene import SURROUNDINGS, Solid
from training.render.tabletop import Tabletop

_MUG_TRIES = 2


class Spares:
    """Each piece has a home in ranks or a huddle, on one or two sides away from the camera."""

    def __init__(self, table: Tabletop, rng: Rng) -> None:
        pieces = table.set
        assert isinstance(pieces, QuartoSet)
        self._table = table
        edges = 90 * np.arange(4) + 45 * pieces.diagonal
        # From the edge that lies most to one side of the picture, to the nearest or the farthest.
        away = np.cos(np.radians(edges - table.bearing))
        edges = edges[np.argsort(np.abs(away) + (away > 0.6))]
        used, mess = pick(rng, [1, 2], [1, 3]), pick(rng, [0.02, 0.1])
        rank, step = (6 if used == 1 else pick(rng, [3, 4])), rng.uniform(0.85, 1.1)

        def spot(edge: float, out: float, along: float) -> Array:
            offset = direction(edge, 0) * (pieces.reach + out) + direction(edge + 90, 0) * along
            return pieces.table_top + offset + rng.normal(0, mess, 3) * [1, 1, 0]

        places = (divmod(index, used) for index in range(16))
        homes = [
            spot(edges[side], 0.6 + at // rank * step, (at % rank - (rank - 1) / 2) * step)
            for at, side in places
        ]
        self.homes = np.array(homes)[rng.permutation(16)]
        """Shape (16, 3), by piece."""
        self.apart = spot(edges[used], rng.uniform(0.5, 1), rng.uniform(-1.5, 1.5))
        """Where a piece is stood to hand it over."""
        self.mugs = []
        """One mug at each of a few places round the board. Some will be in the camera's way."""
        mug = room.clutter(rng, np.zeros(3), 0, table.bearing, 1)[0]
        for edge in np.tile(edges[used:], _MUG_TRIES):
            at = spot(edge, rng.uniform(2, 3.5), rng.uniform(-4, 4))
            move = placement(at - mug.placement[:3, 3] * [1, 1, 0])
            self.mugs.append(replace(mug, placement=move @ mug.placement))

    def solids(self, board: Board, taken: int, *, set_apart: bool) -> list[Solid]:
        """`taken` is the content that has left its home, and is not on the board yet."""
        spots = {piece + 1: home for piece, home in enumerate(self.homes) if piece + 1 not in board}
        if taken != EMPTY:
            del spots[taken]
            spots |= {taken: self.apart} if set_apart else {}
        return [self._standing(*each) for each in spots.items()]

    def _standing(self, content: int, at: Array) -> Solid:
        rng = np.random.default_rng([self._table.seed, content])
        (solid,) = self._table.held_piece(rng, at[:2], content, at[2])
        return replace(solid, tag=SURROUNDINGS)

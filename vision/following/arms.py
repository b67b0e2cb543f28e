"""Finds the arm in a frame, and sums its frames up as one visit.

The reader misses fingertips, and would take the piece in them for a move. But a piece in the air
has an arm behind it, which reaches out of the scene, and one that has been put down has none.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, Points
from foureyes.engine.observation import Visit
from foureyes.vision.following.motion import NEIGHBOURS, Mask, Scene, any_in
from foureyes.vision.reading.cells import read_cells
from foureyes.vision.reading.networks import CellNetwork
from foureyes.vision.sources.frames import Image

GRASP = 1.0
"""In cells: fingers this near a piece may be holding it."""
# In cells: an arm covers at least this area, which a piece's long shadow does not.
_LEAST_ARM = 1.0


@dataclass(frozen=True, eq=False)
class Arm:
    """Something new that reaches in from outside the scene. It may be glare, or a shadow."""

    mask: Mask
    tip: Points
    """Shape (2,), thumbnail pixels, as is `elbow`."""
    elbow: Points
    over_board: bool

    @classmethod
    def in_(cls, scene: Scene) -> "Arm | None":
        shown = scene.in_frame
        changes = cv2.bitwise_and(scene.clear.changes(scene.latest), shown)
        if 2 * cv2.countNonZero(changes) > cv2.countNonZero(shown):
            return None
        # Drop thin lines, such as those of a board that was bumped, and then join the fingers.
        changes = cv2.morphologyEx(changes, cv2.MORPH_OPEN, NEIGHBOURS)
        changes = cv2.morphologyEx(changes, cv2.MORPH_CLOSE, NEIGHBOURS, iterations=2)
        _, patches, sizes, _ = cv2.connectedComponentsWithStats(changes)
        edge = shown > cv2.erode(shown, NEIGHBOURS, iterations=2, borderValue=0)
        large = sizes[:, cv2.CC_STAT_AREA] >= _LEAST_ARM * scene.cell_area
        arms = [patch for patch in np.unique(patches[edge]) if patch and large[patch]]
        if not arms:
            return None
        on_board = np.bincount(patches[scene.board > 0], minlength=len(sizes))
        mask = patches == max(arms, key=lambda arm: (on_board[arm], sizes[arm, cv2.CC_STAT_AREA]))
        pixels, elbow = np.argwhere(mask)[:, ::-1], np.argwhere(mask & edge)[:, ::-1].mean(axis=0)
        order = np.argsort(((pixels - elbow) ** 2).sum(axis=1))
        tip = pixels[order[-round(scene.cell_area / 2) - 1 :]].mean(axis=0)
        mask = mask.astype(np.uint8) * 255
        return cls(mask, tip, elbow, any_in(mask, scene.board))

    def is_a_hand(self, scene: Scene, image: Image, network: CellNetwork) -> float:
        """The chance, as the reader sees its parts nearest the board, less what it saw before.

        Off the board, the reader takes bare wood for a hand too.
        """
        core = cv2.erode(self.mask, NEIGHBOURS, iterations=2)
        points = scene.board_at(np.argwhere(core if core.any() else self.mask)[:, ::-1])
        order = np.argsort(((points - scene.pose.middle) ** 2).sum(axis=1))
        anchors = points[order[len(order) * np.array([1, 3, 8]) // 20]]
        now = under_hand(image, scene.tracked, network, anchors)
        if now.max() < 0.5:
            return 0.0
        return float(
            max(0, (now - under_hand(scene.raster.image, scene.pose, network, anchors)).max())
        )

    def out_of_reach(self, scene: Scene) -> Mask:
        """The part of the board that its fingers cannot be touching."""
        return scene.board * (self._away > GRASP * np.sqrt(scene.cell_area))

    def distances(self, scene: Scene) -> tuple[Points, Points]:
        """Each of shape (cells,), in cells: from a piece on each to the arm, and to its tip."""
        at, cell, away = scene.piece_pixels, np.sqrt(scene.cell_area), self._away
        x, y = np.moveaxis(np.clip(at, 0, len(away) - 1).astype(int), -1, 0)
        to_tip = np.linalg.norm(at - self.tip, axis=2)
        return away[y, x].min(axis=0) / cell, to_tip.min(axis=0) / cell

    @cached_property
    def _away(self) -> Points:
        """In thumbnail pixels: from each to the arm."""
        return np.asarray(cv2.distanceTransform(cv2.bitwise_not(self.mask), cv2.DIST_L2, 3))


def under_hand(image: Image, pose: BoardPose, network: CellNetwork, anchors: Points) -> Points:
    return read_cells(image, pose, network, anchors).under_hand


class VisitLog:
    """What arms have done since the last clear view. Cells are in that view's order."""

    def __init__(self, cells: int) -> None:
        self.hand = 0.0
        self._nearest, self._dwelt = np.full(cells, np.inf), np.zeros(cells)
        self._side = 0j
        self._over = self._last_over = self._most_over = 0
        """Pixels of arm over the board: now, a frame ago, and at most."""
        self._sides = np.zeros(cells, complex)
        """As `_side`, for the arm whose tip was last by each cell."""

    @property
    def is_leaving(self) -> bool:
        return self._over < self._last_over or not self._over

    @property
    def has_withdrawn(self) -> bool:
        """A hand was known for one, and what is left over the board is much less than that."""
        return self.hand > 0.5 and 2 * self._over < self._most_over

    def note(self, scene: Scene, arm: Arm, seconds: float) -> None:
        """`seconds` is how long this frame stood."""
        to_arm, to_tip = arm.distances(scene)
        self._nearest = np.minimum(self._nearest, to_arm)
        self._last_over = self._over
        self._over = cv2.countNonZero(cv2.bitwise_and(arm.mask, scene.board))
        self._most_over = max(self._most_over, self._over)
        by_cell = np.exp(-((to_tip / GRASP) ** 2))
        self._dwelt += seconds * by_cell
        x, y = np.diff(scene.picture_at(np.array([arm.tip, arm.elbow])), axis=0)[0]
        # Of two arms with no pause between them, it is the later that has played.
        side = complex(x, y) / max(np.hypot(x, y), 1)
        self._side += float(by_cell.max()) / 2 * (side - self._side)
        self._sides += by_cell / 2 * (side - self._sides)

    def note_hand(self, covered: Points) -> None:
        """The reader has seen a hand by these cells."""
        self.hand, self._nearest = 1.0, np.where(covered, 0, self._nearest)

    def visit(self, order: list[int], at: int | None = None) -> Visit | None:
        """With its cells in another order. None if nothing came within reach of a piece.

        While a hand is over the board, the arm that counts is the one that came to the cell `at`.
        """
        if self._nearest.min() > GRASP:
            return None
        direction = self._side if at is None else self._sides[order[at]]
        side = float(np.angle(direction)) if direction else None
        return Visit(self.hand, side, self._nearest[order], self._dwelt[order])

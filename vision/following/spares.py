"""Finds and reads the pieces that stand beside the board in one picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, Points, cell_centres
from foureyes.vision.following.motion import TALLEST
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading import crops
from foureyes.vision.reading.cells import read_cells
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image

# The table is searched at points this many cells apart. The reader sees a piece that stands up to
# about a third of a cell off its anchor.
_STEP = 0.5
# Only so many of them are read: those with the most upright edges, which take in 98% of spares.
_SEARCHED, _GLANCE = 128, crops.CropShape(12, 20, 0.55, standing=True)
# The chance of one particular piece from which it is read clearly. Half of it is a trace of one.
_CLEAR = 0.75
# Red, green and blue run from 0 to 1. Pieces of one colour in one set lie closer than this.
_SAME_COLOUR = 0.2
APART = 0.75
"""In cells: two pieces stand no nearer than this."""
_AROUND = cell_centres(3, 3) - 1


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What stands round one board in one picture."""

    reader: BoardReader
    image: Image
    view: View
    pose: BoardPose
    """Points are in its board coordinates."""

    def places(self) -> Points:
        """Shape (n, 2): a lattice over the table round the board, so far as it can be seen."""
        points = self._lattice()
        return points[~self.behind_a_piece(points)]

    def _lattice(self) -> Points:
        side = 2 * round(6 / _STEP) + 1
        offsets = (cell_centres(side, side) - side // 2) * _STEP
        off_grid = (np.abs(offsets) > self.pose.middle + 0.9).any(axis=1)
        points = offsets[off_grid & (np.linalg.norm(offsets, axis=1) <= 6)] + self.pose.middle
        inside = (self.pose.project(points) // self.pose.picture_size == 0).all(axis=1)
        return points[inside]

    def behind_a_piece(self, points: Points) -> Points:
        """For each point, whether a piece on the board could be taken for one that stands there."""
        columns = self.view.pose.project(upright(self._occupied, TALLEST)).reshape(-1, 2)
        gaps = np.linalg.norm(self.pose.project(points)[:, None] - columns, axis=2)
        return gaps.min(axis=1, initial=np.inf) < _STEP * self.pose.cell_pixels

    def search(self, places: Points, most: int = _SEARCHED) -> Points:
        """Where pieces stand among some places, the clearest first. Only `most` are read."""
        if not len(places):
            return places
        glances = crops.cut(self.image, self.pose, places, _GLANCE).pixels
        edges = np.abs(np.diff(np.log(glances[:, 8:18] + 20.0).mean(axis=1), axis=1))
        places = places[np.sort(np.argsort(-edges.sum(axis=(1, 2)))[:most])]
        standing = self.pieces_at(places)[0].max(axis=1)
        found = places[np.argsort(-standing)[: np.count_nonzero(standing > _CLEAR / 3)]]
        found = found[distinct(found)][: len(self.view.kind.grid.contents)]
        tries = found + _AROUND[[1, 3, 4, 5, 7], None] * _STEP * 0.4
        weights = self.pieces_at(tries.reshape(-1, 2))[0].max(axis=1).reshape(len(tries), -1)
        centred = (tries * weights[..., None] ** 4).sum(axis=0) / (weights**4).sum(axis=0)[:, None]
        return centred[weights.max(axis=0) > _CLEAR / 2]

    def pieces_at(self, points: Points) -> tuple[Points, Points]:
        """At each point, the chance that each piece is in clear view, and that the table is."""
        if not len(points):
            return np.zeros((0, len(self.view.kind.grid.contents) - 1)), np.zeros(0)
        batches = map(self._read, np.array_split(points, 1 + len(points) // 48))
        chances, bare, _ = zip(*batches, strict=True)
        return np.vstack(chances), np.concatenate(bare)

    def set_apart(self, point: Points) -> int | None:
        """The content at a point, if it is clearly a piece of this set and stands alone.

        A mug reads as a hollow, round piece. But it is as wide as several, and of its own colour.
        """
        near, far = (point + _AROUND * reach for reach in (_STEP / 3, 2 * _STEP))
        chances, _, colours = self._read(np.vstack([near, np.delete(far, 4, axis=0)]))
        piece = np.sort(chances[:9], axis=0)[-3:].mean(axis=0)
        content, colour = 1 + int(piece.argmax()), colours[chances[:9].max(axis=1).argmax()]
        fellows = self._fellows
        alone = (chances[9:].max(axis=1) > _CLEAR).sum() <= 1
        kin = [self._shade(self.view.board[cell]) == self._shade(content) for cell in fellows]
        gaps = np.linalg.norm(colours[len(chances) :][kin] - colour, axis=1)
        clear = piece.max() > _CLEAR and content not in self.view.board
        return content if clear and alone and min(gaps, default=0) < _SAME_COLOUR else None

    def only_piece_set_apart(self) -> tuple[int, Points] | None:
        """It reads the whole table, since any neighbour that a quick search missed would count."""
        places = self._lattice()
        standing = self.pieces_at(places)[0].max(axis=1)
        traces = places[np.argsort(-standing)[: np.count_nonzero(standing > _CLEAR / 2)]]
        found = []
        while len(traces):
            # Pieces that stand within about a cell and a half are one huddle.
            near, huddle = np.abs(traces[:, None] - traces).max(axis=2) < 1.6, [0]
            while len(more := np.flatnonzero(near[huddle].any(axis=0)).tolist()) > len(huddle):
                huddle = more
            if np.ptp(traces[huddle], axis=0).max() <= 1 and (content := self.set_apart(traces[0])):
                found.append((content, traces[0]))
            traces = np.delete(traces, huddle, axis=0)
        return found[0] if len(found) == 1 else None

    @property
    def _occupied(self) -> Points:
        return cell_centres(self.pose.rows, self.pose.columns)[np.flatnonzero(self.view.board)]

    @property
    def _fellows(self) -> list[int]:
        """A few occupied cells, against whose pieces height and colour are judged."""
        return np.flatnonzero(self.view.board)[-4:].tolist()

    def _shade(self, content: int) -> int:
        """The class of a piece in the trait that changes from each piece to the next."""
        return (content - 1) % len(self.view.kind.traits[-1].words)

    def _read(self, points: Points) -> tuple[Points, Points, Points]:
        """As `pieces_at`, and the colours there and on `_fellows`.

        Off the board the reader takes any clutter for "occupied", but only a piece is clear.
        """
        view, pose = self.view, self.pose
        inverse = np.linalg.inv(pose.homography)
        fellows = cv2.perspectiveTransform(view.pose.centres[None], inverse)[0][self._fellows]
        anchors = np.vstack([points, fellows])
        cells = read_cells(self.image, pose, view.kind.network, anchors)
        occupied, pieces = self.reader.contents(
            self.image, view.kind.grid.game, pose, cells, anchors
        )
        clear = pieces * (occupied * cells.visibility)[:, None]
        bare = (1 - occupied) * cells.visibility
        return clear[: len(points)], bare[: len(points)], cells.measures[:, :3]


def piece_set_apart(reader: BoardReader, image: Image, view: View) -> int | None:
    """The content index of the piece that stands alone beside the board, if exactly one does."""
    found = Surroundings(reader, image, view, view.pose).only_piece_set_apart()
    return found[0] if found else None


def upright(points: Points, height: float) -> Points:
    """Shape (4, n, 3): from the foot to the top of a piece at each point."""
    return np.stack([np.insert(points, 2, z, axis=1) for z in np.linspace(0, height, 4)])


def distinct(points: Points) -> list[int]:
    """The index of each point that is no second sighting of an earlier one."""
    kept: list[int] = []
    for index, point in enumerate(points):
        if (np.linalg.norm(points[kept] - point, axis=1) > APART).all():
            kept.append(index)
    return kept

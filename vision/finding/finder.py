"""Finds boards in a picture: a network marks cell centres, and geometry fits a grid to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from foureyes.calibration.lattice import grids_through, grids_within, polished
from foureyes.calibration.pose import BoardPose, Points, cell_centres, transform
from foureyes.models.loader import load
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.networks import (
    DISH_FINDER,
    FINDER,
    FINDER_MULTIPLE,
    FINDER_STRIDE,
    Pattern,
)
from foureyes.vision.sources.frames import Image

Map = NDArray[np.float32]
Box = tuple[Points, Points]

_FINDERS = DISH_FINDER, FINDER
# The whole picture is looked at with these areas, in pixels: the second finds a distant board.
_WHOLE_AREAS = 256 * 224, 576 * 448
_LONGEST_INPUT = 1024
# A closer look has this side, of which the grid takes the share that training showed most.
_CLOSE_SIDE, _CLOSE_SHARE = 256, 0.68
# Two places whose bounds differ by less than this share need only one such look.
_SAME_PLACE = 0.025
# One network's place is worth the other's close look if its area is marked this strongly.
_PLAINLY_MARKED = 0.7
_CLEAR_SPANS = 110, 250
_LEAST_PEAK, _MOST_PEAKS = 0.16, 150
# Scores: true boards mostly pass the first, and chance alignments rarely reach the second.
_CLEAR, _WORTH_CHECKING = 0.72, 0.22
# Grids that score this near the best are polished, and then this near are offered as rivals.
_POLISHED_WITHIN, _RIVAL_WITHIN, _MOST_RIVALS = 0.25, 0.12, 3
# The heat of a cell out of frame, which neither supports a grid nor rules it out.
_OUT_OF_FRAME = 0.25
# In pixels of a map. A smaller cell cannot be told from its neighbours.
_LEAST_CELL_AREA = 6
# A tray's area ends between these distances from its outer cells. Against the heat of the cells,
# that edge has this much say.
_ASTRIDE_THE_EDGE, _EDGE_SAY = (0.25, 0.75), 0.6
_STEPS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: BoardKind
    pose: BoardPose
    score: float
    """From 0 to 1: how strongly the network marks this grid's cells, and none round it."""
    measured: tuple[int, int]
    """The rows and columns that the marked cells really span."""


@dataclass(frozen=True, eq=False)
class _Maps:
    """The network's maps of one part of a picture."""

    network: str
    maps: Map
    to_picture: Points
    picture_size: tuple[int, int]

    def layers(self, kind: BoardKind) -> tuple[Map, Map]:
        return self.maps[kind.pattern], self.maps[len(Pattern) + kind.pattern]

    def sample(self, layer: Map, pixels: Points, outside: float = np.nan) -> Points:
        """The layer's values at picture pixels, or `outside` beyond what was looked at."""
        at = np.atleast_2d(pixels[..., 0], pixels[..., 1])
        x, y = (
            (axis.astype(np.float32) - float(origin)) / float(step)
            for axis, step, origin in zip(
                at, self.to_picture.diagonal(), self.to_picture[:, 2], strict=False
            )
        )
        (left, top), (right, bottom) = self._bounds
        inside = (x > left) & (x < right) & (y > top) & (y < bottom)
        values = cv2.remap(layer, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.where(inside, values, outside).reshape(pixels.shape[:-1])

    @cached_property
    def _bounds(self) -> list[list[float]]:
        """Of what lies in both the maps and the picture, in the maps' pixels."""
        picture = transform(np.linalg.inv(self.to_picture), [(0, 0), self.picture_size])
        return np.clip(picture, -0.5, np.array(self.maps.shape[:0:-1]) - 0.5).tolist()


def candidates(image: Image, kinds: Sequence[BoardKind]) -> Iterator[Candidate]:
    """Likely boards, the quickest to find first. Stop asking once one has been confirmed."""
    size, looked = np.array(image.shape[1::-1], float), list[tuple[str, Box]]()
    own = {name: [kind for kind in kinds if kind.pattern.finder == name] for name in _FINDERS}
    for area, network in product(_WHOLE_AREAS, filter(own.get, _FINDERS)):
        # Either network knows every pattern at a glance. A close look takes the better one.
        glimpsed = kinds if network == DISH_FINDER else own[network]
        scale = min(np.sqrt(area / size.prod()), _LONGEST_INPUT / size.max())
        whole = _look(image, network, (np.zeros(2), size), scale)
        found = _rivals(whole, _lattices(whole, glimpsed), 0)
        if found and _is_clear(found[0], scale):
            yield found.pop(0)
        for better, box in _regions(whole, glimpsed):
            if not any(better == name and _alike(box, other) for name, other in looked):
                looked.append((better, box))
                yield from _close_look(image, own[better], box)
        yield from (candidate for candidate in found[:1] if candidate.kind in own[network])


def near(image: Image, kind: BoardKind, pose: BoardPose) -> Candidate | None:
    """The likeliest board within a line or two of a grid."""
    margin = pose.cell_pixels / 2
    box = pose.corners.min(axis=0) - margin, pose.corners.max(axis=0) + margin
    return next(_close_look(image, [kind], box), None)


def _close_look(image: Image, kinds: Sequence[BoardKind], box: Box) -> Iterator[Candidate]:
    """The best grid, and its close rivals. Doubtful grids are polished first."""
    reach, middle = (box[1] - box[0]).max() / _CLOSE_SHARE / 2, (box[0] + box[1]) / 2
    around = middle - reach, middle + reach
    look = _look(image, kinds[0].pattern.finder, around, _CLOSE_SIDE / (2 * reach))
    placed = _lattices(look, kinds)
    best = _rivals(look, placed, _POLISHED_WITHIN)
    if best and best[0].score > _CLEAR:
        yield from _rivals(look, placed, _RIVAL_WITHIN)
        return
    rough = [(found.kind, found.pose) for found in best] + _outlined(look, kinds)
    placed = [(kind, _polished(look, kind, pose)) for kind, pose in rough]
    for leader in _rivals(look, placed, 0)[:1]:
        yield leader
        # The commonest mistake is a grid that lies one line off.
        for step in _STEPS.tolist():
            placed.append((leader.kind, _polished(look, leader.kind, leader.pose.shifted(step))))
        rivals = _rivals(look, placed, _RIVAL_WITHIN)
        yield from (rival for rival in rivals if rival.pose is not leader.pose)


def _is_clear(found: Candidate, scale: float) -> bool:
    return found.score > _CLEAR and _CLEAR_SPANS[0] < _span(found.pose) * scale < _CLEAR_SPANS[1]


def _alike(box: Box, other: Box) -> bool:
    return bool(np.abs(np.subtract(box, other)).max() < _SAME_PLACE * (box[1] - box[0]).max())


def _span(pose: BoardPose) -> float:
    return float(np.ptp(pose.corners, axis=0).max()) * pose.columns / (pose.columns - 1)


def _look(image: Image, network: str, box: Box, scale: float) -> _Maps:
    size = image.shape[1], image.shape[0]
    low = np.clip(np.floor(box[0]), 0, np.array(size) - 1).astype(int)
    high = np.clip(np.ceil(box[1]), low + 1, size).astype(int)
    part = image[low[1] : high[1], low[0] : high[0]]
    shape = np.maximum(1, np.rint((high - low) * scale)).astype(int)
    # Averaging by a whole factor is several times faster than by any other.
    if scale < 0.5:
        part = np.asarray(
            cv2.resize(
                part,
                tuple(shape * 2),
                interpolation=cv2.INTER_LINEAR if scale > 0.15 else cv2.INTER_AREA,
            )
        )
    part = np.asarray(
        cv2.resize(
            part, tuple(shape), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        )
    )
    spare = -shape % FINDER_MULTIPLE
    (left, top), (right, bottom) = spare // 2, spare - spare // 2
    padded = cv2.copyMakeBorder(
        part, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(128,) * 3
    )
    (logits,) = load(network).run(None, {"pixels": padded[None]})
    step = (high - low) / shape
    origin = low + (FINDER_STRIDE / 2 - spare // 2) * step - 0.5
    to_picture = np.vstack([np.column_stack([np.diag(step * FINDER_STRIDE), origin]), [0, 0, 1]])
    return _Maps(network, 1 / (1 + np.exp(-np.clip(logits[0], -30, 30))), to_picture, size)


def _regions(look: _Maps, kinds: Sequence[BoardKind]) -> list[tuple[str, Box]]:
    """The two places most like a grid: the network for each, and its bounds in picture pixels."""
    found = []
    for network in sorted({kind.pattern.finder for kind in kinds}):
        area = np.max([look.layers(k)[1] for k in kinds if k.pattern.finder == network], axis=0)
        mask = area > max(0.12, 0.4 * area.max())
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        weights = np.bincount(labels.ravel(), (area * mask).ravel())
        for weight, box in zip(weights, boxes, strict=True):
            if network == look.network or weight > _PLAINLY_MARKED * box[cv2.CC_STAT_AREA]:
                bounds = np.cumsum([box[:2], box[2:4]], axis=0) - 0.5
                found.append((weight, network, tuple(transform(look.to_picture, bounds))))
    found.sort(key=lambda region: -region[0])
    return [(network, box) for weight, network, box in found[:2] if weight > 8]


def _peaks(heat: Map) -> tuple[Points, Points]:
    """Local maxima, placed between pixels by a parabola, and their heights."""
    y, x = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > _LEAST_PEAK))
    strongest = np.argsort(-heat[y, x])[:_MOST_PEAKS]
    y, x = y[strongest] + 1, x[strongest] + 1
    logs = np.log(np.pad(heat, 1, "edge") + 1e-4)
    before, after = (
        np.stack([logs[y, x - 1], logs[y - 1, x]], 1),
        np.stack([logs[y, x + 1], logs[y + 1, x]], 1),
    )
    shift = (after - before) / (2 * (2 * logs[y, x, None] - before - after) + 1e-6)
    return np.column_stack([x, y]) - 1 + shift, heat[y - 1, x - 1].astype(float)


def _lattices(look: _Maps, kinds: Sequence[BoardKind]) -> list[tuple[BoardKind, BoardPose]]:
    """The grids that many peaks lie on."""
    placed = []
    for kind in kinds:
        shape = kind.grid.rows, kind.grid.columns
        for homography in grids_through(*_peaks(look.layers(kind)[0]), *shape):
            pose = BoardPose(look.to_picture @ homography, *shape, look.picture_size)
            placed.append((kind, pose))
    return placed


def _outlined(look: _Maps, kinds: Sequence[BoardKind]) -> list[tuple[BoardKind, BoardPose]]:
    """The grids that fill what is marked as a tray. Its slots may show columns and no rows."""
    placed = []
    for kind in (kind for kind in kinds if kind.pattern == Pattern.TRAY):
        shape, marked = (kind.grid.rows, kind.grid.columns), look.layers(kind)[1] > 0.5
        parts = cv2.findContours(marked.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        largest = max(parts[0], key=cv2.contourArea, default=None)
        if largest is not None and cv2.contourArea(largest) > _LEAST_CELL_AREA * kind.grid.size:
            for homography in grids_within(cv2.convexHull(largest)[:, 0], *shape):
                pose = BoardPose(look.to_picture @ homography, *shape, look.picture_size)
                placed.append((kind, pose))
    return [(kind, pose) for kind, pose in placed if pose.is_plausible]


def _polished(look: _Maps, kind: BoardKind, pose: BoardPose) -> BoardPose:
    """Cells are drawn to the heat, and a tray's edges to those of its area."""
    heat, area = look.layers(kind)
    cells = cell_centres(pose.rows, pose.columns)
    nodes = [cells]
    if kind.pattern == Pattern.TRAY:
        stepped = cells + _STEPS[:, None]
        at_edge = ((stepped < 0) | (stepped >= (pose.columns, pose.rows))).any(axis=2)
        nodes += [(cells + reach * _STEPS[:, None])[at_edge] for reach in _ASTRIDE_THE_EDGE]

    def mean(layer: Map, pixels: Points, power: float = 1) -> Points:
        return (look.sample(layer, pixels, _OUT_OF_FRAME) ** power).mean(axis=1)

    def worth(pixels: Points) -> Points:
        total = mean(heat, pixels[:, : len(cells)], 0.5)
        if len(nodes) > 1:
            within, beyond = np.split(pixels[:, len(cells) :], 2, axis=1)
            total += _EDGE_SAY * (mean(area, within) - mean(area, beyond))
        return total

    return polished(pose, np.concatenate(nodes), worth)


def _rivals(
    look: _Maps, placed: list[tuple[BoardKind, BoardPose]], within: float
) -> list[Candidate]:
    """The best-scoring grids that differ from one another, best first."""
    scored = [(_score(look, kind, pose), kind, pose) for kind, pose in placed if pose.is_plausible]
    scored.sort(key=lambda entry: -entry[0])
    kept: list[Candidate] = []
    for score, kind, pose in scored:
        if len(kept) == _MOST_RIVALS or score < max(_WORTH_CHECKING, scored[0][0] - within):
            break
        if all(other.pose.distance_to(pose) > 0.3 for other in kept):
            kept.append(Candidate(kind, pose, score, _measure(look, kind, pose)))
    return kept


def _score(look: _Maps, kind: BoardKind, pose: BoardPose) -> float:
    grid = kind.grid
    nodes = cell_centres(grid.rows + 2, grid.columns + 2) - 1
    within = ((nodes >= 0) & (nodes < (grid.columns, grid.rows))).all(axis=1)
    heat, area = (look.sample(layer, pose.project(nodes)) for layer in look.layers(kind))
    marked = 0.7 * heat + 0.3 * area
    return float(
        np.nan_to_num(marked[within], nan=_OUT_OF_FRAME).mean()
        - np.nansum(marked[~within]) / grid.size / 2
    )


def _measure(look: _Maps, kind: BoardKind, pose: BoardPose) -> tuple[int, int]:
    """Count the lines of marked cells in and beyond the grid. Lines out of frame count as ours."""
    grid, beyond = kind.grid, 3
    nodes = cell_centres(grid.rows + 2 * beyond, grid.columns + 2 * beyond) - beyond
    heat = look.sample(look.layers(kind)[0], pose.project(nodes)).reshape(
        grid.rows + 2 * beyond, -1
    )

    def lines(values: Points) -> int:
        values = values[:, beyond:-beyond]
        seen = np.isfinite(values).sum(axis=1)
        means = np.nansum(values, axis=1) / np.maximum(seen, 1)
        usual = np.median(means[beyond:-beyond])
        missing = (means < 0.12 * usual) & (seen == values.shape[1])
        extra = means > 0.65 * usual
        outer = np.cumprod(extra[beyond - 1 :: -1]).sum() + np.cumprod(extra[-beyond:]).sum()
        return int(outer + (~missing[beyond:-beyond]).sum())

    return lines(heat), lines(heat.T)

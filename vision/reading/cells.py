"""Runs a cell reader over a board, and says where the cells really are."""

from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from foureyes.calibration.lattice import fit_homography
from foureyes.calibration.pose import BoardPose, Points, cell_centres, transform
from foureyes.models.loader import load
from foureyes.vision.reading import crops
from foureyes.vision.reading.networks import SWATCHES, CellNetwork
from foureyes.vision.sources.frames import Image

# A cell whose centre is found this far off the fitted grid, in cells, has half the say in the fit.
_STRAY = 0.08
LUMA = np.array([0.299, 0.587, 0.114])
"""How bright red, green and blue look."""


def sigmoid(logits: Points) -> Points:
    return (1 + np.tanh(logits / 2)) / 2


def softmax(logits: Points) -> Points:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Cells:
    """A reader's raw opinion. Every array has a row for each place that it looked at."""

    state: Points
    """Logits: holds a piece; is a cell; is under a hand; is in view."""
    traits: Points
    """The logits of each trait's classes, side by side."""
    measures: Points
    """A piece's red, green and blue in neutral light, and its height in cells."""
    features: Points
    centres: Points
    """Picture pixels."""
    in_frame: Points
    middles: Points
    """Red, green and blue from 0 to 1: of the picture itself, over most of a flat piece's face.

    Its very centre may be a hole, a hub or a crown.
    """
    between: Points
    """The same at the corners of each crop, which on a tray show its frame."""
    swatches: Points
    """Shape (n, patches, 3): blue, green and red in each crop, with its two halves folded."""
    to_camera: Points
    marked: Points
    """0 for a cell. For a spare, up to 1: how strongly its foot was marked."""

    @property
    def occupied(self) -> Points:
        return sigmoid(self.state[:, 0])

    @property
    def is_cell(self) -> Points:
        return sigmoid(self.state[:, 1])

    @property
    def under_hand(self) -> Points:
        return sigmoid(self.state[:, 2]) * self.in_frame

    @property
    def visibility(self) -> Points:
        return sigmoid(self.state[:, 3]) * (1 - self.under_hand)

    def trait_logits(self, network: CellNetwork) -> list[Points]:
        return np.split(self.traits, np.cumsum(network.traits)[:-1], axis=1)

    def averaged_with(self, other: "Cells") -> "Cells":
        names = [field.name for field in fields(self)]
        return Cells(*((getattr(self, name) + getattr(other, name)) / 2 for name in names))

    def joined(self, other: "Cells") -> "Cells":
        names = [field.name for field in fields(self)]
        return Cells(*(np.concatenate([getattr(self, n), getattr(other, n)]) for n in names))


def read_cells(
    image: Image,
    pose: BoardPose,
    network: CellNetwork,
    anchors: Points | None = None,
    mirrored: bool = False,
) -> Cells:
    """Read every cell, or the board points `anchors`. A `mirrored` look is a second opinion."""
    anchors = cell_centres(pose.rows, pose.columns) if anchors is None else anchors
    cut = crops.cut(image, pose, anchors, network.crop)
    flip = np.array([-1 if mirrored else 1, 1, 1], np.float32)
    inputs = {
        "pixels": np.ascontiguousarray(cut.pixels[None, :, :, :: int(flip[0])]),
        "towards_camera": cut.towards_camera[None] * flip,
        "to_camera": cut.to_camera[None],
    }
    outputs = (output[0].astype(float) for output in load(network.name).run(None, inputs))
    state, offsets, measures, traits, features = outputs
    pixels = pose.project(anchors)
    in_frame = ((pixels >= 0) & (pixels < pose.picture_size)).all(axis=1).astype(float)
    centres, (height, width) = cut.to_picture(offsets * flip[:2]), cut.pixels.shape[1:3]
    top, left = height * 3 // 10, width * 3 // 10
    colours = cut.pixels[:, top:-top, left:-left].mean(axis=(1, 2))[:, ::-1] / 255
    inset = round(width / 12)
    between = cut.pixels[:, [inset, -inset]][:, :, [inset, -inset], ::-1].mean(axis=(1, 2)) / 255
    opinion = state, traits, measures, features, centres, in_frame
    return Cells(*opinion, colours, between, _swatches(cut.pixels), cut.to_camera, 0 * in_frame)


def _swatches(pixels: Points) -> Points:
    rows, columns = SWATCHES
    column = pixels.reshape(-1, *pixels.shape[2:])
    small = cv2.resize(column, (columns, rows * len(pixels)), interpolation=cv2.INTER_AREA) / 510
    return (small + small[:, ::-1])[:, : columns // 2].reshape(len(pixels), -1, 3)


def refined(pose: BoardPose, cells: Cells, say: Points | None = None) -> BoardPose:
    """The grid that best fits the centres that the reader found.

    `say` has shape (cells, 2): how much each counts across the board and down it, if not alike.
    """
    nodes = cell_centres(pose.rows, pose.columns)
    trust = cells.is_cell * cells.in_frame * (0.3 + cells.visibility) * (1 - cells.under_hand)
    # The old grid keeps a small say everywhere, which holds the fit where no cell is trusted.
    weights = np.tile(np.concatenate([trust, np.full(len(nodes), 0.03)])[:, None], 2)
    to_picture = np.eye(3)
    if say is not None:
        weights *= np.tile(say, (2, 1))
        to_picture = pose.homography  # The fit is then made where a column runs along an axis.
    sources = np.tile(nodes, (2, 1))
    points = transform(np.linalg.inv(to_picture), np.concatenate([cells.centres, pose.centres]))
    fitted = transform(to_picture @ fit_homography(sources, points, weights), nodes)
    misses = np.linalg.norm(fitted - cells.centres, axis=1, keepdims=True) / pose.cell_pixels
    weights[: len(nodes)] /= 1 + (misses / _STRAY) ** 2
    better = replace(pose, homography=to_picture @ fit_homography(sources, points, weights))
    return better if better.is_plausible else pose


def share_of_cells(cells: Cells) -> float:
    """Of the places in view, the share that look like cells. A few are not enough."""
    weights = cells.in_frame * (1 - cells.under_hand)
    return float(weights @ cells.is_cell / max(weights.sum(), 0.3 * weights.size))


def support(pose: BoardPose, cells: Cells) -> float:
    """From 0 to 1: how well the reader agrees that every row and column is made of cells."""
    weights = (cells.in_frame * (1 - cells.under_hand)).reshape(pose.rows, pose.columns)
    agreed, overall = weights * cells.is_cell.reshape(weights.shape), share_of_cells(cells)
    lines = [(agreed.sum(axis) + overall / 2) / (weights.sum(axis) + 0.5) for axis in (0, 1)]
    return float(overall + np.concatenate(lines).min()) / 2

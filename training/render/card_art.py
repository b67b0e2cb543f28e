"""Tile faces laid out like playing cards, as reviews describe the boxed set's: a large number,
with icons and colour-blind marks in the corners."""

import cv2
import numpy as np

from training.render import meshes
from training.render.chance import Rng, chance, pick
from training.render.meshes import Array
from training.render.paint import Paint
from training.render.scene import Texture
from training.render.tile_art import BLACK, MASK, WHITE, TileArt, arrow, lettering

_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_ICON_CORNERS = [(0, 2), (1, 3), (0, 1, 2, 3), (0, 1), (0,), (1,), (2, 3)], [6, 3, 3, 1, 1, 1, 0.5]


def _filled(*polygons: Array) -> Texture:
    mask = np.zeros((MASK, MASK), np.uint8)
    for points in polygons:
        cv2.fillPoly(mask, [((points * 0.42 + 0.5) * MASK).astype(np.int32)], 255, cv2.LINE_AA)
    return mask


def _marks(rng: Rng, held_out: bool) -> list[Texture]:
    """A mask for each colour."""
    family = (
        "stars" if held_out else pick(rng, ["polygons", "wedges", "pips", "bars"], [3, 3, 1, 1])
    )
    box = meshes.square(0.001, 8).points
    if family == "stars":
        dents = [np.resize([1, 0.45], (2 * tips, 1)) for tips in (3, 4, 5, 6)]
        masks = [_filled(meshes.circle(len(dent)).points * dent) for dent in dents]
    elif family == "polygons":
        turn = meshes.placement(turn=rng.integers(8) * np.pi / 4)[:2, :2]
        masks = [_filled(meshes.circle(n).points @ turn) for n in (3, 4, pick(rng, [5, 6]), 16)]
    elif family == "wedges":
        wedge, bar = _CORNERS[[0, 1, 3]], np.array([[0.7, -1], [1, -0.7], [-0.7, 1], [-1, 0.7]])
        masks = [_filled(wedge), _filled(bar), _filled(bar, 0.3 - wedge * 0.7), _filled(-wedge)]
    elif family == "pips":
        pip = meshes.circle(8).points * 0.33
        masks = [_filled(*(pip + at * 0.55 for at in _CORNERS[:n])) for n in range(1, 5)]
    else:
        rows = [np.arange(n) * 0.55 - (n - 1) * 0.275 for n in range(1, 5)]
        masks = [_filled(*(box * [0.9, 0.16] + [0, y] for y in ys)) for ys in rows]
    if family in ("polygons", "stars") and chance(rng, 0.5):
        masks = [mask - np.asarray(cv2.erode(mask, np.ones((19, 19))), np.uint8) for mask in masks]
    return [masks[index] for index in rng.permutation(4)]


def _pictograms(rng: Rng) -> tuple[Texture, Texture]:
    """Swap and Push as pictures of what they do, where `TileArt` has bare arrows."""
    pen, box = (int(rng.integers(7, 13)), rng.uniform(14, 20), True), meshes.square(0.2).points
    form = pick(rng, ["columns", "crossed", "up and down", "bent"])
    stroke = {
        "columns": [[0, -0.65], [0.8, -0.65]],
        "crossed": [[-0.8, 0.65], [0.7, -0.6]],
        "up and down": [[0.45, -0.85], [0.45, 0.75]],
        "bent": [[-0.7, 0.1], [-0.7, -0.5], [0.7, -0.5]],
    }[form]
    bars = [box * [0.25, 0.5] + [x, 0.5] for x in (-0.5, 0.5)]
    swap = _filled(*bars * (form == "columns"))
    other = {"columns": [-1, 1], "crossed": [1, -1]}.get(form, [-1, -1])
    for flip in ([1, 1], other):
        arrow(swap, np.array(stroke) * flip, *pen)
    form = pick(rng, ["onto a tile", "from a tile", "wedges"])
    if form == "wedges":
        wedge = np.array([[-0.75, -0.45], [0.75, -0.45], [0, 0.45]])
        return swap, _filled(*(wedge + np.array([0, y]) for y in (-0.45, 0.5)))
    onto = form == "onto a tile"
    start = -1 if onto else -0.2
    push = _filled(box * [0.5, 0.33] + [0, 0.7 if onto else -0.7])
    arrow(push, np.array([[0, start], [0, start + 1.05]]), pen[0] + 4, 22, True)
    return swap, push


class CardArt(TileArt):
    """With `held_out`, the colour-blind marks are stars, which training never sees."""

    def __init__(self, rng: Rng, held_out: bool, outline: meshes.Outline) -> None:
        super().__init__(rng, held_out, outline)
        for index, drawn in enumerate(_pictograms(rng)):
            self.icons[index] = pick(rng, [self.icons[index], drawn], [3, 2])
        self.size, self.icon_size = rng.uniform(0.55, 0.85), rng.uniform(0.2, 0.34)
        reach = np.abs(outline.points).sum(axis=1).max() / 2  # of the tile, along its diagonals
        self.inset = min(0.93, reach + 0.05) - self.icon_size * rng.uniform(0.85, 1.1)
        self.size = min(self.size, self.inset + 0.22)
        self.corners = pick(rng, *_ICON_CORNERS)
        self.lower_turned = self.corners[0] < 2 and chance(rng, 0.3)
        self.plate = pick(rng, [None, WHITE, BLACK], [5, 1, 1])
        self.indexed = chance(rng, 0.3)
        """A tile with no action repeats its number where the icons would be."""
        self.mark_masks, self.mark_size = _marks(rng, held_out), rng.uniform(0.1, 0.2)
        free = [_CORNERS[corner] * self.inset for corner in range(4) if corner not in self.corners]
        edge = np.array(pick(rng, [(0, 0.8), (0, -0.8), (0.76, 0), (-0.76, 0)]))
        places = [[], [edge], [edge, -edge], free[:1] or [edge], free[-2:] or [edge]]
        self.mark_places = pick(rng, places, [0.5, 2, 1, 3, 3])

    def face(self, hue: int, number: int, action: int) -> Texture:
        paint, ink, number_ink = self._ground(hue)
        self._stamp(paint, self._digit(number), np.zeros(2), self.size, number_ink, self.stroke)
        for at in self.mark_places:
            self._stamp(paint, self.mark_masks[hue], at, self.mark_size, ink, 0)
        if not action and not self.indexed:
            return paint.pixels
        icon = self.icons[action - 1] if action else lettering(self.font, str(number))
        for corner in self.corners:
            turned = self.lower_turned and corner >= 2
            shown = np.ascontiguousarray(icon[::-1, ::-1]) if turned else icon
            self._in_corner(paint, shown, _CORNERS[corner] * self.inset, ink)
        return paint.pixels

    def _in_corner(self, paint: Paint, icon: Texture, at: Array, ink: Array) -> None:
        if self.plate is None:
            stroke = max(self.stroke, 6) if self.panel else self.stroke
            self._stamp(paint, icon, at, self.icon_size, ink, stroke)
        else:
            paint.shape(meshes.square(0.7), at, self.icon_size, self.plate)
            opposite = BLACK if self.plate is WHITE else WHITE
            self._stamp(paint, icon, at, self.icon_size * 0.9, opposite, 0)

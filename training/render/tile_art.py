"""The faces of UNO Quatro tiles. We do not know the real artwork, so we draw many kinds."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.render import meshes
from training.render.chance import Rng, chance, colour, pick
from training.render.meshes import Array
from training.render.paint import Paint
from training.render.scene import Texture

_FONT_FOLDERS = ("/usr/share/fonts", "/Library/Fonts", "C:/Windows/Fonts")
# Each family by the start of its files' names. The list is fixed, since a font that happens to be
# installed may have no digits, and draws an empty box for each.
_TRAINING_FAMILIES = (
    *("Cabin-", "Cantarell-", "ComicNeue-", ("Inter-", "InterDisplay-"), "Jura-", "Play-", "C059-"),
    *("P052-", "URWBookman-", "URWGothic-", "Carlito-", ("DejaVuSans", "DejaVuSerif")),
    *(("FreeMono", "FreeSans", "FreeSerif"), "Karla-", "Lato-", "Liberation", "OpenSans-"),
    *("Oxygen", "Quicksand-", ("Roboto-", "RobotoCondensed-")),
)
_HELD_OUT_FAMILIES = "Dosis-", "LeagueSpartan-", "Nimbus", "Comfortaa-", "Caladea-", "Manrope-"
_TOO_FINE = ("thin", "hair", "light")
MASK = 96
_HUES = (-8, 10), (42, 58), (85, 155), (195, 228)
WHITE, BLACK = np.full(3, 0.96), np.full(3, 0.08)


@cache
def typefaces(held_out: bool) -> list[list[Path]]:
    """The files of each font family: those for training, or those kept for testing."""
    installed = sorted(
        path
        for folder in _FONT_FOLDERS
        for path in Path(folder).rglob("*.[ot]tf")
        if not any(word in path.name.lower() for word in _TOO_FINE)
    )
    families = []
    for start in _HELD_OUT_FAMILIES if held_out else _TRAINING_FAMILIES:
        families.append([path for path in installed if path.name.startswith(start)])
        if not families[-1]:
            raise FileNotFoundError(f"the font {start} is not installed: see the training page")
    return families


def tile_colours(rng: Rng) -> list[Array]:
    """Red, yellow, green and blue."""
    values = (0.55, 1), (0.75, 1), (0.4, 0.85), (0.5, 0.95)
    return [colour(rng, hue, (0.62, 1), value) for hue, value in zip(_HUES, values, strict=True)]


@cache
def lettering(font: Path, text: str) -> Texture:
    """A mask of the text, with room round it for an outline."""
    face = ImageFont.truetype(font, MASK * (0.9 if len(text) == 1 else 0.72))
    left, top, right, bottom = face.getbbox(text)
    mask = Image.new("L", (MASK, MASK))
    at = (MASK - left - right) / 2, (MASK - top - bottom) / 2
    ImageDraw.Draw(mask).text(at, text, 255, face)
    return np.asarray(mask)


def arrow(mask: Texture, path: Array, width: int, head: float, filled: bool) -> None:
    """`path` has shape (n, 2), from -1 to 1."""
    path = (path * 0.42 + 0.5) * MASK
    along = (path[-1] - path[-2]) / np.linalg.norm(path[-1] - path[-2]) * head
    across = along[::-1] * [1, -1]
    tip = np.array([path[-1] - along + across, path[-1] + along * 0.4, path[-1] - along - across])
    cv2.polylines(mask, [path.astype(np.int32)], False, 255, width, cv2.LINE_AA)
    if filled:
        cv2.fillPoly(mask, [tip.astype(np.int32)], 255, cv2.LINE_AA)
    else:
        cv2.polylines(mask, [tip.astype(np.int32)], False, 255, width, cv2.LINE_AA)


def _icons(rng: Rng, font: Path) -> list[Texture]:
    """Masks for Swap (arrows both ways), Push (arrows down) and Minus 2."""
    swap, push = np.zeros((2, MASK, MASK), np.uint8)
    pen = int(rng.integers(7, 15)), rng.uniform(13, 21), chance(rng, 0.75)
    angles = np.linspace(0.45, 2.7, 8)
    stroke = pick(
        rng,
        [
            np.array([[-0.8, -0.45], [0.8, -0.45]]),
            np.array([[0, 0], [0.85, 0]]),
            np.array([[0.1, -0.1], [0.8, -0.1]]) @ meshes.placement(turn=0.6)[:2, :2],
            np.stack([np.cos(angles), np.sin(angles)], axis=1) * 0.7,
        ],
    )
    arrow(swap, stroke, *pen)
    arrow(swap, -stroke, *pen)
    form = pick(rng, ["arrow", "onto a bar", "from a bar", "chevrons"], [3, 1, 1, 1])
    for start, end in [(-0.5, -0.2), (0.3, 0.6)] if form == "chevrons" else [(-0.8, 0.62)]:
        arrow(push, np.array([[0, start], [0, end]]), pen[0] + 3, pen[1] * 1.4, pen[2])
    if "bar" in form:
        y = 88 if form == "onto a bar" else 10
        cv2.line(push, (18, y), (78, y), 255, pen[0] - 2)
    return [swap, push, lettering(font, "-2")]


class TileArt:
    """One set's design. A face covers the square from -1 to 1."""

    def __init__(self, rng: Rng, held_out: bool, outline: meshes.Outline) -> None:
        self.outline, self.colours = outline, tile_colours(rng)
        self.font = pick(rng, pick(rng, typefaces(held_out)))
        self.icons = _icons(rng, self.font)
        self.panel = pick(rng, [None, "oval", "ring", "disc"], [5, 2, 1.5, 1])
        self.border = pick(rng, [None, WHITE, BLACK], [3, 1, 1])
        self.dark_ground = self.panel is None and chance(rng, 0.12)
        self.ink = pick(rng, [WHITE, BLACK], [5, 1])
        self.stroke = (
            pick(rng, [0, 3, 5]) if self.panel in ("oval", "disc") else pick(rng, [0, 3, 5, 8])
        )
        self.shadow = rng.uniform(0, 0.07) * chance(rng, 0.4)
        self.slant = pick(rng, [0, rng.uniform(0, 0.2)], [3, 1])
        self.underline = chance(rng, 0.5)
        self.size, self.stretch = rng.uniform(0.68, 1.05), rng.uniform(0.85, 1.2)
        where = pick(rng, [(0, 1), (0, -1), (1, 1), (1, -1), (-1, -1), (-1, 1), (1, 0)])
        towards = np.array(where) / np.linalg.norm(where)
        self.icon_size = rng.uniform(0.28, 0.44)
        self.icon_at = towards * (0.9 - self.icon_size * 0.85)
        self.number_beside_icon = -towards * rng.uniform(0.2, 0.3), rng.uniform(0.58, 0.72)
        self.always_aside = chance(rng, 0.25)
        if chance(rng, 0.15):
            self.icon_at, self.icon_size = -towards * 0.2, rng.uniform(0.48, 0.6)
            self.number_beside_icon, self.always_aside = (towards * 0.55, 0.42), False
        side = towards[::-1] * [1, -1] * pick(rng, [-1, 1])
        self.mark_at = side * rng.uniform(0.65, 0.8) if chance(rng, 0.7) else None
        self.marks = rng.permutation([3, 4, 5, 12])
        # Training bends the digits, so that a few typefaces stand for many.
        self.quirks = np.mgrid[:MASK, :MASK].T.astype(np.float32)
        if not held_out and chance(rng, 0.6):
            bends = rng.normal(0, 2, (5, 5, 2)).astype(np.float32)
            self.quirks += cv2.resize(bends, (MASK, MASK), interpolation=cv2.INTER_CUBIC)

    def _ground(self, hue: int) -> tuple[Paint, Array, Array]:
        """A face with nothing stamped on it yet, and the inks for its symbols and its number."""
        own = self.colours[hue]
        paint = Paint(1, BLACK if self.dark_ground else own, 96)
        ink = own if self.dark_ground else self.ink
        number_ink = own if self.panel in ("oval", "disc") else ink
        oval = meshes.circle().points * [0.55, 0.9] @ meshes.placement(turn=-0.5)[:2, :2]
        if self.panel == "disc":
            paint.shape(meshes.circle(), (0, 0), 0.7, WHITE)
        elif self.panel:
            paint.polygon(oval, WHITE, 0.06 if self.panel == "ring" else None)
        if self.border is not None or self.dark_ground:
            paint.shape(self.outline, (0, 0), 0.97, own if self.dark_ground else self.border, 0.14)
        return paint, ink, number_ink

    def _digit(self, number: int) -> Texture:
        bent = cv2.remap(lettering(self.font, str(number)), self.quirks, None, cv2.INTER_LINEAR)
        digit = np.asarray(bent, np.uint8)
        if self.underline and number in (6, 9):
            cv2.line(digit, (30, 88), (66, 88), 255, 5)
        return digit

    def face(self, hue: int, number: int, action: int) -> Texture:
        paint, ink, number_ink = self._ground(hue)
        if self.mark_at is not None:
            paint.shape(meshes.circle(self.marks[hue]), self.mark_at, 0.11, ink, 0.04)
        aside = action or self.always_aside
        at, size = self.number_beside_icon if aside else (np.zeros(2), self.size)
        self._stamp(paint, self._digit(number), at, size, number_ink, self.stroke)
        if action:
            stroke = max(self.stroke, 7) if self.panel else self.stroke
            self._stamp(paint, self.icons[action - 1], self.icon_at, self.icon_size, ink, stroke)
        return paint.pixels

    def blank(self, rng: Rng) -> Texture:
        """A face with nothing printed on it."""
        paint = Paint(1, own := pick(rng, self.colours), 96)
        paint.shape(meshes.circle(), (0, 0), rng.uniform(0.3, 0.9), own * 0.75, 0.06)
        return paint.pixels

    def back(self, rng: Rng) -> Texture:
        """The reverse of a tile: blank, or a maker's badge."""
        paint = Paint(1, pick(rng, [BLACK, WHITE * 0.9], [5, 1]), 96)
        if chance(rng, 0.6):
            paint.shape(
                meshes.circle(), (0, 0), (0.8, 0.5), pick(rng, [self.colours[0], BLACK * 2])
            )
            paint.word(rng, (-0.6, 0.2), 0.4, pick(rng, [self.colours[1], WHITE]))
        return paint.pixels

    def _stamp(
        self, paint: Paint, mask: Texture, at: Array, size: float, ink: Array, stroke: int
    ) -> None:
        edge = BLACK if ink is not BLACK else WHITE
        bold = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (stroke * 2 + 1,) * 2))
        layers = [(bold, at + self.shadow, edge)] if self.shadow else []
        layers += [(bold, at, edge)] if stroke else []
        linear = np.array([[self.stretch, -self.slant], [0, 1]]) * size * 2 * paint.scale / MASK
        for shape, centre, rgb in [*layers, (mask, at, ink)]:
            warp = np.column_stack(
                [linear, paint.to_pixels(centre) - linear @ [MASK / 2, MASK / 2]]
            )
            cover = cv2.warpAffine(shape, warp, paint.pixels.shape[:2]).astype(np.float32) / 255
            paint.pixels[:] = cv2.blendLinear(
                Paint(1, rgb, 96).pixels, paint.pixels, cover, 1 - cover
            )

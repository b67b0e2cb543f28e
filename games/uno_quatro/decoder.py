"""From a reader's opinion of a tray's cells to its tiles."""

import numpy as np

from foureyes.calibration.pose import BoardPose, Points
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.reading import Reading
from foureyes.engine.uno_quatro.grid import TILE_ACTIONS, TILE_COLOURS, TILE_NUMBERS, UNO_QUATRO
from foureyes.engine.uno_quatro.tiles import ACTION_NAMES, COLOUR_NAMES, make_tile
from foureyes.vision.reading.cells import Cells, sigmoid, softmax
from foureyes.vision.reading.crops import CropShape
from foureyes.vision.reading.kind import COLOUR, BoardKind, Trait
from foureyes.vision.reading.networks import CellNetwork, Pattern

_TILES = len(TILE_COLOURS), len(TILE_NUMBERS), len(TILE_ACTIONS)
# No number of a plain disc is likelier than this, even where a profile lists only some numbers.
_BY_CHANCE = 0.25
# The share of each trait's probability that is spread evenly. The real action symbols are unknown.
_DOUBTS = 0.002, 0.002, 0.01
# A face is grey if its channels differ by less than the first share of the brightest, and coloured
# from the second on. Below the last level, colour is noise.
_GREY, _NOISE = (0.12, 0.22), 0.05
# The odds of a tile above a gap. Low enough to overrule a doubtful cell, and not a clear one.
_FLOATING = 0.004
# The next three costs keep a backing from passing for tiles in a first picture, which has no other
# to be compared with. A tile has one of four colours: between these chances of the likeliest, its
# log-odds of being a tile fall by this much.
_COLOURED, _COLOURLESS_COST = (0.5, 0.9), 2.5
# Plain discs come in two colours, in about equal numbers. One of a third colour, or of one that
# outnumbers the next by between these counts, is likelier to be what lies behind the tray. The
# log-odds were set on one real sequence.
_ODD_COLOUR_COST, _OUTNUMBERING = 6.0, (5, 18)
# Log-odds. The network saw one tile in twelve upside down, which is taken out of its answer; and
# the most that one tile's print can say.
_RARELY_TURNED, _PLAINEST_PRINT = 2.4, 5.0
# The sine of a camera's angle below the tray's face, and the log-odds against it. They never turn a
# grid round by themselves, since a tray that leans back may well be seen so.
_FAR_BELOW, _FROM_BELOW_COST = 0.5, 1.8
# No set has plain discs of its frame's colour, but a case behind the holes has. Between these
# values of `_unlikeness` to the frame, a disc's log-odds fall by this much.
_LIKE_THE_FRAME, _CASE_COST = (0.08, 0.16), 5.0
# Degrees between the camera and the tray's face, below which the frame hides part of each tile.
_TOO_OBLIQUE = 42


def _unlikeness(colours: Points, other: Points) -> Points:
    """Mostly in chromaticity, since one plastic may be lit or shaded. White is not black."""
    colours, other = colours + 0.02, other + 0.02
    brighter = colours.sum(axis=1, keepdims=True) / other.sum()
    apart = np.linalg.norm(colours / brighter - other, axis=1) / other.sum()
    return apart + 0.05 * np.log(brighter[:, 0]) ** 2


def _odd_colour(colour: Points, discs: Points) -> Points:
    """Shape (cells,): the chance of a colour that far too few of the other discs have, or too many.

    `colour` has each cell's chances of each, and `discs` its chance of holding a plain one.
    """
    others = discs @ colour - discs[:, None] * colour
    second = np.sort(others, axis=1)[:, -2:-1]
    too_few = np.clip(1 - 3 * (others + 1) / (second + 1), 0, 1)
    return (colour * (too_few + np.interp(others - second, _OUTNUMBERING, (0, 1)))).sum(axis=1)


def _fillings(empty: Points, unseen: Points | float = 0.0) -> tuple[Points, Points]:
    """Every way to fill a column, top first, and each column's log-likelihood of each way.

    `empty` has shape (rows, columns): the chance that each cell is. One that is `unseen` may be
    either, at no cost.
    """
    rows, empty = len(empty), empty.clip(1e-9, 1 - 1e-9)
    fillings = np.arange(2**rows)[:, None] >> np.arange(rows) & 1
    gaps = (fillings[:, :-1] > fillings[:, 1:]).sum(axis=1)
    scores = fillings @ np.log(1 - empty + unseen) + (1 - fillings) @ np.log(empty)
    return fillings, scores.T + gaps * np.log(_FLOATING)


def _likeliest_tiles(reading: Reading) -> tuple[Points, Points]:
    """For each cell, its tile if it holds one, and the chance that this is right."""
    tiles = reading.probabilities[:, 1:] / reading.probabilities[:, 1:].sum(axis=1, keepdims=True)
    tile, share = 1 + tiles.argmax(axis=1), tiles.max(axis=1)
    for cell, blank in enumerate(() if reading.unnumbered is None else reading.unnumbered):
        if reading.is_unnumbered(cell):
            colours = tiles[cell].reshape(len(TILE_COLOURS), -1).sum(axis=1)
            # With a number for each colour, discs match by number only where they do by colour.
            colour = int(colours.argmax())
            tile[cell], share[cell] = make_tile(colour, number=colour), colours[colour] * blank
    return tile, share


class TrayDecoder:
    # Colour; number, the last class being none; action; seen from behind; upside down.
    network = CellNetwork("uno-quatro", CropShape(64, 64, 0.6), (4, 11, 4, 2, 2))
    mirrors = False

    def occupied(self, cells: Cells) -> Points:
        colour, number, *_ = map(softmax, cells.trait_logits(self.network))
        colourless = np.interp(colour.max(axis=1), _COLOURED, (_COLOURLESS_COST, 0))
        unlike = _unlikeness(cells.middles, np.median(cells.between, axis=0))
        case = np.interp(unlike, _LIKE_THE_FRAME, (_CASE_COST, 0)) * number[:, -1]
        odd = _odd_colour(colour, cells.occupied * number[:, -1]) * number[:, -1]
        return sigmoid(cells.state[:, 0] - colourless - case - _ODD_COLOUR_COST * odd)

    def pieces(self, cells: Cells) -> Points:
        colour, number, action, *_ = map(softmax, cells.trait_logits(self.network))
        # A plain disc that is black, grey or white is none of ours, whatever the reader says.
        chroma = np.ptp(cells.middles, axis=1) / (cells.middles.max(axis=1) + _NOISE)
        grey = (np.interp(chroma, _GREY, (1, 0)) * number[:, -1])[:, None]
        colour = colour * (1 - grey) + grey / colour.shape[1]
        number = number[:, :-1] + number[:, -1:] / (number.shape[1] - 1)
        traits = [
            trait * (1 - doubt) + doubt / trait.shape[1]
            for trait, doubt in zip((colour, number, action), _DOUBTS, strict=True)
        ]
        return np.einsum("ic,in,ia->icna", *traits).reshape(len(colour), -1)

    def unnumbered(self, cells: Cells, pieces: Points) -> Points:
        """Teaching may have made a number of marks that the network takes for none."""
        blank = softmax(cells.trait_logits(self.network)[1])[:, -1]
        named = pieces.reshape(-1, *_TILES).sum(axis=(1, 3)).max(axis=1)
        return np.minimum(blank, (1 - named) / (1 - _BY_CHANCE))

    def decode(self, reading: Reading) -> tuple[Board, Points]:
        """Weighs every way to fill each column, since tiles rest on one another."""
        empty = reading.probabilities[:, EMPTY].reshape(reading.grid.rows, -1)
        fillings, scores = _fillings(empty)
        weights = softmax(scores)
        filled, chance = fillings[weights.argmax(axis=1)].T.ravel(), (weights @ fillings).T.ravel()
        tile, share = _likeliest_tiles(reading)
        return tuple((filled * tile).tolist()), np.where(filled, chance * share, 1 - chance)

    def uprightness(self, pose: BoardPose, cells: Cells) -> Points:
        """Tiles fall down, their numbers stand up, and cameras seldom look from below."""
        clear = cells.is_cell * cells.in_frame * (1 - cells.under_hand)
        tiles = self.occupied(cells) * clear
        empty = (1 - tiles).reshape(pose.rows, pose.columns)
        unseen = (1 - clear).reshape(empty.shape)
        scores = np.array(
            [
                _fillings(np.rot90(empty, n), np.rot90(unseen, n))[1].max(axis=1).sum()
                for n in range(4)
            ]
        )
        _, number, _, behind, way_up = cells.trait_logits(self.network)
        printed = tiles * (1 - softmax(number)[:, -1]) * softmax(behind)[:, 0]
        odds = way_up[:, 1] - way_up[:, 0] + _RARELY_TURNED
        turned = printed @ odds.clip(-_PLAINEST_PRINT, _PLAINEST_PRINT)
        turned /= np.sqrt(max(printed.sum(), 1))  # One design misleads in all its tiles alike.
        x, y, _ = (offset := pose.camera - [*pose.middle, 0]) / np.linalg.norm(offset)
        from_below = np.interp([y, -x, -y, x], (0, _FAR_BELOW), (0, _FROM_BELOW_COST))
        return scores + np.array([-turned, 0, turned, 0]) / 2 - from_below

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        if cells.in_frame.mean() < 0.93:
            return (
                "The tray is cut off by the edge of the picture: move the camera back until all "
                "of it shows."
            )
        if measured != (pose.rows, pose.columns):
            return (
                f"This tray seems to have {measured[1]} columns of {measured[0]}, not "
                f"{pose.columns} of {pose.rows}: show all of it, or teach its size with "
                "`foureyes calibrate`."
            )
        if self._share(cells, trait=3) > 0.6:
            return "The tray is seen from behind: turn it so that the numbers face the camera."
        return None

    def advice(self, pose: BoardPose, cells: Cells) -> list[str]:
        advice = []
        if self._share(cells, trait=1) > 0.6:
            advice.append(
                "These pieces show no numbers, so only their colours are read. If they are UNO "
                "Quatro tiles, the tray may be seen from behind."
            )
        if pose.elevation < _TOO_OBLIQUE:
            advice.append("The tray is seen too much from the side: put the camera in front of it.")
        return advice

    def _share(self, cells: Cells, trait: int) -> float:
        """The share of the tiles that are of the trait's last class."""
        last = softmax(cells.trait_logits(self.network)[trait])[:, -1]
        tiles = (cells.occupied > 0.9) * (1 - cells.under_hand)
        return float(tiles @ last / (tiles.sum() + 0.3))


KIND = BoardKind(
    UNO_QUATRO,
    Pattern.TRAY,
    TrayDecoder(),
    (
        Trait(COLOUR, COLOUR_NAMES),
        Trait("number", tuple(map(str, TILE_NUMBERS)), renamable=False),
        Trait("action", ACTION_NAMES, renamable=False),
    ),
)

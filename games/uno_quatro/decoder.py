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
# The odds of a tile above a gap. Low enough to overrule a doubtful cell, and not a clear one.
_FLOATING = 0.004
# A tile shows a number, or plainly none. A pattern or a spare tile behind the tray shows neither:
# between these chances of the likeliest number, its log-odds of being a tile fall by this much.
_LEGIBLE, _ILLEGIBLE_COST = (0.3, 0.55), 4.0
# Degrees between the camera and the tray's face, below which the frame hides part of each tile.
_TOO_OBLIQUE = 42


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
    # Colour; number, the last class being none; action; seen from behind.
    network = CellNetwork("uno-quatro", CropShape(64, 64, 0.6), (4, 11, 4, 2))
    mirrors = False

    def occupied(self, cells: Cells) -> Points:
        legible = softmax(cells.trait_logits(self.network)[1]).max(axis=1)
        return sigmoid(cells.state[:, 0] - np.interp(legible, _LEGIBLE, (_ILLEGIBLE_COST, 0)))

    def pieces(self, cells: Cells) -> Points:
        colour, number, action, _ = map(softmax, cells.trait_logits(self.network))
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
        rows, columns = reading.grid.rows, reading.grid.columns
        empty = reading.probabilities[:, EMPTY].reshape(rows, columns).clip(1e-9, 1 - 1e-9)
        fillings = np.arange(2**rows)[:, None] >> np.arange(rows) & 1
        gaps = (fillings[:, :-1] > fillings[:, 1:]).sum(axis=1)
        scores = fillings @ np.log(1 - empty) + (1 - fillings) @ np.log(empty)
        weights = softmax(scores.T + gaps * np.log(_FLOATING))
        filled, chance = fillings[weights.argmax(axis=1)].T.ravel(), (weights @ fillings).T.ravel()
        tile, share = _likeliest_tiles(reading)
        return tuple((filled * tile).tolist()), np.where(filled, chance * share, 1 - chance)

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        if cells.in_frame.mean() < 0.93:
            return (
                "The tray is cut off by the edge of the picture: move the camera back until all "
                "of it shows."
            )
        if measured != (pose.rows, pose.columns):
            return (
                f"This tray seems to have {measured[1]} columns of {measured[0]}, not "
                f"{pose.columns} of {pose.rows}: show all of it, upright, or teach its size with "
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

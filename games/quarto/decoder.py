"""From a reader's opinion of sixteen cells to a Quarto position."""

from functools import lru_cache

import numpy as np

from foureyes.calibration.pose import BoardPose, Points
from foureyes.engine.grid import Board
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import ATTRIBUTES
from foureyes.engine.reading import Reading
from foureyes.games.quarto.distinct import posterior
from foureyes.vision.reading.cells import Cells, sigmoid
from foureyes.vision.reading.comparison import compared
from foureyes.vision.reading.crops import CropShape
from foureyes.vision.reading.kind import COLOUR, BoardKind, Trait
from foureyes.vision.reading.networks import CellNetwork, Pattern

_PIECES = 16
_HAS_TRAIT = np.arange(_PIECES)[:, None] >> np.arange(4) & 1
# No attribute is taken as surer than this: real sets hold surprises that renders do not.
_LEAST_DOUBT = 0.002
# The odds of a piece standing twice. A hollow one upside down does look like its solid twin.
_DUPLICATE = 0.015
# On real photos, a board with many doubtful cells is also wrong in some that look clear.
_CONTAGION = 0.25
# In degrees. Below the first, holes close to slits; above the second, heights look alike.
_TOO_LOW, _TOO_STEEP = 27, 76


class QuartoDecoder:
    # Dark, tall, round, hollow.
    network = CellNetwork("quarto", CropShape(64, 112, 0.65, standing=True), (2, 2, 2, 2))
    mirrors = True

    def occupied(self, cells: Cells) -> Points:
        return _judged(cells)[0]

    def pieces(self, cells: Cells) -> Points:
        return _judged(cells)[1]

    def unnumbered(self, cells: Cells, pieces: Points) -> None:
        return None

    def decode(self, reading: Reading) -> tuple[Board, Points]:
        found = posterior(np.log(reading.probabilities + 1e-12), _DUPLICATE)
        confidence = found.chances[np.arange(len(found.board)), found.board]
        return found.board, confidence * (1 - _CONTAGION * (1 - confidence.mean()))

    def uprightness(self, pose: BoardPose, cells: Cells) -> Points:
        return np.zeros(4)

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        return None

    def advice(self, pose: BoardPose, cells: Cells) -> list[str]:
        if pose.elevation < _TOO_LOW:
            return [
                "The camera is too low to see the holes and the back row: raise it to look down "
                "at about 50 degrees."
            ]
        if pose.elevation > _TOO_STEEP:
            return [
                "The camera is too steep to tell tall from short: lower it to look down at about "
                "50 degrees."
            ]
        return []


@lru_cache(maxsize=1)
def _judged(cells: Cells) -> tuple[Points, Points]:
    """Whether each row is a piece, and which. Only the spares are held to be one of a kind here."""
    real, traits = compared(cells)
    has = np.clip(sigmoid(traits), _LEAST_DOUBT, 1 - _LEAST_DOUBT)[:, None]
    occupied, pieces = cells.occupied, np.where(_HAS_TRAIT, has, 1 - has).prod(axis=2)
    if (beside := cells.marked > 0).any():
        scores = np.column_stack([-real, np.log(pieces)])[beside]
        chances = posterior(scores, _DUPLICATE).chances[:, 1:] + 1e-12
        occupied[beside] = chances.sum(axis=1)
        pieces[beside] = chances / occupied[beside, None]
    return occupied, pieces


KIND = BoardKind(
    QUARTO,
    Pattern.DISHES,
    QuartoDecoder(),
    tuple(map(Trait, ("top", "shape", "height", COLOUR), ATTRIBUTES[::-1])),
)

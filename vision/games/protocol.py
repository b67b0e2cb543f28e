"""What the board reader needs from each game."""

from typing import Protocol

from foureyes.calibration.pose import BoardPose, Points
from foureyes.engine.grid import Board
from foureyes.engine.reading import Reading
from foureyes.vision.cells import Cells
from foureyes.vision.networks import CellNetwork


class Interpreter(Protocol):
    network: CellNetwork
    mirrors: bool
    """Whether a piece is the same in a mirror. A digit is not."""

    def occupied(self, cells: Cells) -> Points:
        """Shape (cells,): the chance that each holds a piece."""

    def pieces(self, cells: Cells) -> Points:
        """Shape (cells, contents - 1): which piece each cell holds, if it holds one."""

    def decode(self, reading: Reading) -> tuple[Board, Points]:
        """The likeliest whole board, and the probability that each of its cells is right."""

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        """Why this board cannot be read at all, given the rows and columns that it has."""

    def advice(self, pose: BoardPose, cells: Cells) -> list[str]:
        """What would give a better reading."""

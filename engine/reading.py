"""What one picture says about each cell: the value that passes from vision to the referee."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.grid import Grid


@dataclass(frozen=True, eq=False)
class Reading:
    """Evidence, cell by cell, with no knowledge of the rules or of earlier pictures.

    Cells are in `Board` order as the camera sees the board, so a flat board may be a quarter
    turn or more away from the previous reading.
    """

    grid: Grid
    probabilities: NDArray[np.float64]
    """Shape (cells, contents). Each row sums to 1, and is nearly flat in what cannot be seen."""
    visibility: NDArray[np.float64]
    """Shape (cells,). 1 is in full view; 0 is out of frame, behind a piece or under a hand."""
    hand_over_board: bool = False
    corners: NDArray[np.float64] | None = None
    """Shape (4, 2), picture pixels: the centres of the corner cells, clockwise from the first."""
    unnumbered: NDArray[np.float64] | None = None
    """Shape (cells,): the chance that a piece there shows no number, as a plain disc does. Its
    `probabilities` are then spread over the numbers. None if the game's pieces have none."""

    def is_unnumbered(self, cell: int) -> bool:
        """Whether a piece in that cell is likelier than not to show no number."""
        return self.unnumbered is not None and bool(self.unnumbered[cell] > 0.5)

    def __post_init__(self) -> None:
        shape = (self.grid.size, len(self.grid.contents))
        if self.probabilities.shape != shape or self.visibility.shape != shape[:1]:
            raise ValueError(f"a {self.grid.game} reading needs probabilities of shape {shape}")
        totals = self.probabilities.sum(axis=1)
        if (self.probabilities < 0).any() or not np.allclose(totals, 1, atol=1e-3):
            raise ValueError("each cell's probabilities must sum to 1")

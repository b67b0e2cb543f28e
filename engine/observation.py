"""What the camera saw in one quiet spell: the value that passes from vision to the referee."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foureyes.engine.reading import Reading


@dataclass(frozen=True, eq=False)
class Visit:
    """Something shaped like an arm reached in. Arrays have shape (cells,)."""

    hand: float
    """The chance that it was a hand, and not glare or a shadow."""
    side: float | None
    """The direction in the picture, in radians, from its fingertips to its elbow."""
    nearest: NDArray[np.float64]
    """How near any of it came to each cell, in cells."""
    dwelt: NDArray[np.float64]
    """Seconds that its tip spent by each cell."""


@dataclass(frozen=True, eq=False)
class Observation:
    """A reading, and whatever else is known of the time since the last. Every cue is optional.

    Cells are in the reading's order.
    """

    reading: Reading
    watched: bool = False
    """Video showed all of that time, so no `visit` means that no hand came."""
    visit: Visit | None = None
    changed: NDArray[np.float64] | None = None
    """Shape (cells, 2): the share of each cell's pixels whose colour changed, and whose detail."""
    covered: NDArray[np.bool_] | None = None
    """Shape (cells,), while a hand lingers: the cells that it may be hiding or touching."""
    turned: int = 0
    """Quarter turns by which the reading's first corner has moved on round the board."""
    slipped: float | None = None
    """How far the board lies from where it was expected, in board widths."""
    drift: float | None = None
    """How far it has moved in the picture, in board widths."""
    taken: NDArray[np.float64] | None = None
    """Shape (contents,): the chance that each piece has left its place beside the board."""
    handed: int | None = None
    """The content that stands set apart beside the board."""
    spares: NDArray[np.float64] | None = None
    """Shape (contents,): the chance that each piece is in clear view beside the board."""
    new_reader: bool = False
    """The last picture again, read with another profile."""

    @property
    def follows_the_spares(self) -> bool:
        """The table was compared with the last view's, so a newly `handed` piece was put there."""
        return self.spares is not None or self.taken is not None

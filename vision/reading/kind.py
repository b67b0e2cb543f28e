"""A kind of board: all that the vision is told about a game."""

from dataclasses import dataclass, replace
from typing import Protocol

from foureyes.calibration.pose import BoardPose, Points
from foureyes.calibration.profile import Profile
from foureyes.engine.grid import Board, Grid
from foureyes.engine.reading import Reading
from foureyes.vision.reading.cells import Cells
from foureyes.vision.reading.networks import CellNetwork, Pattern

COLOUR = "colour"
"""The name of the trait that can be measured straight from the picture."""


class Decoder(Protocol):
    """Turns a network's opinion of the cells into a position."""

    network: CellNetwork
    mirrors: bool
    """Whether a piece is the same in a mirror. A digit is not."""

    def occupied(self, cells: Cells) -> Points:
        """Shape (cells,): the chance that each holds a piece."""

    def pieces(self, cells: Cells) -> Points:
        """Shape (cells, contents - 1): which piece each cell holds, if it holds one."""

    def unnumbered(self, cells: Cells, pieces: Points) -> Points | None:
        """As `Reading.unnumbered`. `pieces` are as above, after any teaching."""

    def decode(self, reading: Reading) -> tuple[Board, Points]:
        """The likeliest whole board, and the probability that each of its cells is right."""

    def uprightness(self, pose: BoardPose, cells: Cells) -> Points:
        """Shape (4,): the log-likelihood of the grid as it lies and after each `BoardPose.turned`.

        It is about 0 where the cells are clear and make sense so, as on a flat board they all do.
        """

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        """Why this board cannot be read at all, given the rows and columns that it has."""

    def advice(self, pose: BoardPose, cells: Cells) -> list[str]:
        """What would give a better reading."""


@dataclass(frozen=True)
class Trait:
    """Something that can be taught about pieces. A piece is one choice from every trait."""

    name: str
    words: tuple[str, ...]
    renamable: bool = True


@dataclass(frozen=True)
class BoardKind:
    grid: Grid
    pattern: Pattern
    decoder: Decoder
    traits: tuple[Trait, ...]
    """In the order of `Grid.contents`: the last trait changes from each piece to the next."""

    @property
    def network(self) -> CellNetwork:
        return self.decoder.network

    def sized(self, profile: Profile | None) -> "BoardKind":
        """At the profile's size, if it is a profile of this game."""
        if profile is None or profile.game != self.grid.game or profile.shape is None:
            return self
        rows, columns = profile.shape
        return replace(self, grid=replace(self.grid, rows=rows, columns=columns))

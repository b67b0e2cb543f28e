"""What the networks take and give. Training and reading both follow these figures."""

from dataclasses import dataclass
from enum import IntEnum

from foureyes.vision.reading.crops import CropShape

FINDER, DISH_FINDER = "finder", "dish-finder"
"""Two sets of weights for one network. Those that learnt slotted trays read Quarto less well."""
FINDER_STRIDE = 4
"""Pixels of the finder's input to one of its maps."""
FINDER_MULTIPLE = 32
"""Both sides of its input must be multiples of this."""
SPARE_FINDER, SPARE_CELL_PIXELS = "spare-finder", 26
"""The network that marks the feet of standing pieces, and a cell's width in its input."""
COMPARER, SWATCHES = "comparer", (14, 8)
"""The network that judges pieces against each other, and the patches into which it parts a crop."""
CHANGES, CHANGE_CROP = "changes", CropShape(40, 40, 0.95)
"""The network that compares two crops of a cell. Half of each neighbour shows in them, since a
passer-by or a shadow spreads over several cells and a piece does not."""


class Change(IntEnum):
    """What the change reader tells apart."""

    EMPTY = 0
    """In both crops."""
    FILLED = 1
    EMPTIED = 2
    SAME = 3
    """A piece in both, of the same side, or of the same colour and number."""
    OTHER = 4
    HIDDEN = 5
    """A hand covers the cell in the later crop."""


class Pattern(IntEnum):
    """What the finder knows. It maps the cell centres of each, and then the area of each."""

    DISHES = 0
    """Round marks or hollows on a board that lies flat."""
    TRAY = 1
    """The windows or slots of an upright tray."""
    SQUARES = 2
    """A ruled or chequered board."""

    @property
    def finder(self) -> str:
        return DISH_FINDER if self == Pattern.DISHES else FINDER


@dataclass(frozen=True)
class CellNetwork:
    """A reader takes all the crops of one board together, so that it can compare the pieces."""

    name: str
    crop: CropShape
    traits: tuple[int, ...]
    """How many classes each trait of a piece has."""

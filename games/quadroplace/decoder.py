"""From a reader's opinion of an 8x8 board to two sides of counters."""

import numpy as np

from foureyes.calibration.pose import BoardPose, Points
from foureyes.engine.grid import Board
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.reading import Reading
from foureyes.vision.reading.cells import LUMA, Cells, sigmoid
from foureyes.vision.reading.crops import CropShape
from foureyes.vision.reading.kind import COLOUR, BoardKind, Trait
from foureyes.vision.reading.networks import CellNetwork, Pattern

_LEAST_DOUBT = 0.002
# Distances between colours, whose red, green and blue run from 0 to 1. The two sides of a set
# lie further apart than the first; the second is the scatter within one side in even light.
_TWO_SIDES, _SCATTER = 0.22, 0.06
# Colours scatter with long tails, so a counter that glare makes unlike both sides is in doubt.
_TAILS = 2.5
# Sides alternate, so this many counters of one colour alone cannot be one side's.
_TOO_MANY_ALIKE = 4
# The share of a counter's colour that is taken straight from the picture.
_AS_PICTURED = 0.4
# Shade changes a counter's brightness and leaves its hue, which so counts this many times.
_HUE = 2
_TOO_LOW = 28  # degrees


def _colours(cells: Cells) -> Points:
    """The reader sees through glare and shade, but can take grey on black for white on grey."""
    judged, counters = cells.measures[:, :3], _counters(cells)
    exposure = (judged[counters].sum() + 0.5) / (cells.middles[counters].sum() + 0.5)
    colours = judged * (1 - _AS_PICTURED) + cells.middles * exposure * _AS_PICTURED
    greys = (colours @ LUMA)[:, None]
    return greys + (colours - greys) * _HUE


def _two_colours(colours: Points) -> tuple[Points, Points] | None:
    """Whether each counter is of the second of two colours, and those colours; or None."""
    if len(colours) < 2:
        return None
    centred = colours - colours.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    ordered, counts = np.sort(along), np.arange(1, len(along))
    split = np.argmax(np.cumsum(ordered)[:-1] ** 2 / (counts * counts[::-1]))
    second = along > ordered[split]
    if not second.any():
        return None
    means = np.array([colours[~second].mean(axis=0), colours[second].mean(axis=0)])
    return (second, means) if np.linalg.norm(means[0] - means[1]) > _TWO_SIDES else None


def _counters(cells: Cells) -> Points:
    return (cells.occupied > 0.7) & (cells.under_hand < 0.3) & (cells.in_frame > 0)


class CounterDecoder:
    # Of the darker side.
    network = CellNetwork("quadroplace", CropShape(40, 40, 0.75), (2,))
    mirrors = True

    def occupied(self, cells: Cells) -> Points:
        return cells.occupied

    def pieces(self, cells: Cells) -> Points:
        """Counters are sorted by colour first, so two equally bright sides stay apart."""
        darker = cells.traits[:, 1] - cells.traits[:, 0]
        colours, counters = _colours(cells), _counters(cells)
        sides = _two_colours(colours[counters])
        if sides is not None:
            second, means = sides
            # The reader's sense of "darker" is unreliable between two vivid colours. Measure it:
            # glare seldom moves the median of a whole side.
            light = cells.middles[counters] @ LUMA
            if np.median(light[second]) > np.median(light[~second]):
                second, means = ~second, means[::-1]
            seen = darker[counters]
            darker = darker * np.sign(seen[second].mean() - seen[~second].mean())
            away = ((colours[:, None] - means) ** 2).sum(axis=2)
            scatter = _SCATTER**2 + away[counters].min(axis=1).mean()
            misfit = _TAILS * np.log1p(away / scatter)
            darker = np.clip(misfit[:, 0] - misfit[:, 1], -8, 8) + np.clip(darker / 2, -2, 2)
        chance = np.clip(sigmoid(darker), _LEAST_DOUBT, 1 - _LEAST_DOUBT)
        return np.column_stack([chance, 1 - chance])

    def unnumbered(self, cells: Cells, pieces: Points) -> None:
        return None

    def decode(self, reading: Reading) -> tuple[Board, Points]:
        chances = reading.probabilities
        return tuple(chances.argmax(axis=1).tolist()), chances.max(axis=1)

    def uprightness(self, pose: BoardPose, cells: Cells) -> Points:
        return np.zeros(4)

    def refusal(self, pose: BoardPose, cells: Cells, measured: tuple[int, int]) -> str | None:
        # One line more may be a patterned border, and one fewer may be under an arm.
        # With no counters to vouch for it, such a grid is as likely to be graph paper.
        if abs(measured[0] - pose.rows) + abs(measured[1] - pose.columns) <= _counters(cells).any():
            return None
        return (
            f"This board seems to have {measured[1]} by {measured[0]} cells: QuadroPlace needs "
            f"{pose.columns} by {pose.rows}."
        )

    def advice(self, pose: BoardPose, cells: Cells) -> list[str]:
        advice = []
        colours = _colours(cells)[_counters(cells)]
        if len(colours) >= _TOO_MANY_ALIKE and _two_colours(colours) is None:
            advice.append(
                "The two sides cannot be told apart: all the counters look alike. Use two "
                "clearly different colours."
            )
        if pose.elevation < _TOO_LOW:
            advice.append("The camera is too low: raise it to look down on the board.")
        return advice


KIND = BoardKind(
    QUADROPLACE, Pattern.SQUARES, CounterDecoder(), (Trait(COLOUR, ("dark", "light")),)
)

"""Places a grid on a picture: from nothing, from where it last was, or from given corners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foureyes.calibration.pose import BoardPose
from foureyes.vision.finding import finder
from foureyes.vision.reading.cells import Cells, read_cells, refined, support
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.networks import Pattern
from foureyes.vision.sources.frames import Image

# Belief in a board is the reader's support times this power of the finder's score. The reader
# has more say, because it tells a grid that is half a cell off from the true one far better.
_FINDER_SAY = 0.3
# The search stops at the first belief; the best candidate must reach the second.
_CONFIRMED, _ACCEPTED = 0.85, 0.68
# Clutter passes more easily for a grid of this few cells, or for a tray's bare slots, so those
# must reach a higher one.
_FEW_CELLS, _ACCEPTED_IF_PLAIN = 16, 0.73
_MOST_CANDIDATES = 7
# Beside a board, one under this share of its size is the picture on a box.
_DWARFED = 0.4
# A board half way between the two beliefs is then sure of no cell.
_DOUBT_PER_BELIEF = 1.5
# Below this many degrees, rows lie so close together that a grid half a row off fits as well.
_EDGE_ON, _DOUBT_PER_DEGREE = 20, 0.02
# In cells. Readers were trained on poses about this wrong; a worse one is corrected and read again.
_WELL_PLACED = 0.09
# A board is where it was if the reader supports it this well, and moves it no further than this.
_STILL_THERE, _NUDGED = 0.9, 0.25
# A smaller shift is the reader's own scatter. Following it would do harm: from above, a thirtieth
# of a cell at one corner tilts the pieces' axis by ten degrees.
_UNMOVED = 0.06
# Log-odds, all. A tray that reads this badly is tried the other way up. It is turned if it is then
# empty, or its tiles tell by the second that they belong so: one clear tile does. It takes three
# floating tiles to tell that it is another size of tray, with rows for columns.
_UNCLEAR, _TELLING, _ON_END = 2.0, 3.0, 12.0


@dataclass(frozen=True, eq=False)
class Detection:
    """A grid in a picture, and what its cells look like."""

    kind: BoardKind
    pose: BoardPose
    cells: Cells
    shift: float
    """How far the reader moved the pose that it was given, in cells."""
    measured: tuple[int, int]
    """The rows and columns that the board seems to have."""
    doubt: float = 0.0
    """The chance that the grid lies wrong, and with it every cell."""
    unmoved: bool = False
    """`pose` is that of an earlier picture, which still fits."""

    @property
    def support(self) -> float:
        return support(self.pose, self.cells)

    @property
    def well_placed(self) -> bool:
        return self.shift < _WELL_PLACED


def sight(image: Image, kind: BoardKind, pose: BoardPose, mirrored: bool = False) -> Detection:
    cells = read_cells(image, pose, kind.network, mirrored=mirrored)
    better = refined(pose, cells, slotted=kind.pattern == Pattern.TRAY)
    return Detection(kind, better, cells, pose.distance_to(better), (pose.rows, pose.columns))


def look_again(image: Image, first: Detection) -> Detection:
    """Read the cells again from the corrected pose, and pool the two opinions."""
    mirrored = first.kind.decoder.mirrors
    if first.shift < _UNMOVED and not mirrored:  # It would see the same crops again.
        return first
    second = sight(image, first.kind, first.pose, mirrored)
    other = first
    if first.shift > 2 * _WELL_PLACED:
        other, second = second, sight(image, first.kind, second.pose)
    pose = first.pose if first.unmoved else second.pose
    return replace(first, pose=pose, cells=other.cells.averaged_with(second.cells))


def right_way_up(image: Image, found: Detection) -> Detection:
    """A tray has a top, wherever the picture has its own.

    Cells are read poorly the wrong way up, so each other way gets a reading of its own.
    """
    pose, uprightness = found.pose, found.kind.decoder.uprightness
    scores = uprightness(pose, found.cells)
    if scores[0] > -_UNCLEAR:
        return found
    # In a hard picture every way scores badly, so another must be far better.
    best, most, square = found, scores[0] / 2, pose.rows == pose.columns
    for quarters in (1, 2, 3) if square else (2,):
        other = sight(image, found.kind, pose.turned(quarters))
        score, _, reversed_, _ = uprightness(other.pose, other.cells)
        empty = found.kind.decoder.occupied(other.cells).max() < 0.5
        if score > most and (empty or score - reversed_ > _TELLING):
            best, most = replace(other, measured=found.measured, doubt=found.doubt), score
    if not square and max(scores[1::2]) > max(most, scores[0] + _ON_END):
        return replace(found, measured=found.measured[::-1])
    return best


def find(image: Image, kinds: Sequence[BoardKind]) -> Detection | None:
    best, most = None, _ACCEPTED
    for count, candidate in enumerate(finder.candidates(image, kinds), 1):
        dwarfed = best and candidate.pose.cell_pixels < _DWARFED * best.pose.cell_pixels
        if candidate.score**_FINDER_SAY > most and not dwarfed:
            detection = sight(image, candidate.kind, candidate.pose)
            belief = candidate.score**_FINDER_SAY * detection.support
            belief *= 1 - detection.cells.under_hand.mean() ** 2
            plain = candidate.kind.grid.size <= _FEW_CELLS or candidate.kind.pattern == Pattern.TRAY
            if belief > most and (not plain or belief > _ACCEPTED_IF_PLAIN):
                doubt = max(0.0, _CONFIRMED - belief) * _DOUBT_PER_BELIEF
                doubt += max(0.0, _EDGE_ON - detection.pose.elevation) * _DOUBT_PER_DEGREE
                best, most = replace(detection, measured=candidate.measured, doubt=doubt), belief
        if most > _CONFIRMED or count == _MOST_CANDIDATES:
            break
    return best


def follow(image: Image, kind: BoardKind, earlier: BoardPose) -> Detection | None:
    """The board, if it is still about where it was."""
    if earlier.picture_size != (image.shape[1], image.shape[0]):
        return None
    detection = sight(image, kind, earlier)
    if detection.shift >= _NUDGED or detection.support <= _STILL_THERE:
        return None
    return (
        replace(detection, pose=earlier, unmoved=True) if detection.shift < _UNMOVED else detection
    )

"""Places a grid on a picture, from nothing or from a rough pose, and has the reader check it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foureyes.calibration.pose import BoardPose, Points, corner_centres, transform
from foureyes.vision.finding import dots, finder, slots
from foureyes.vision.reading.cells import Cells, read_cells, refined, share_of_cells, support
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
# On a tray it stops at this much support too: an empty slot is never marked strongly, and the
# reader likes rival rows in it as well as the true ones.
_FLAWLESS = 0.94
# A tray's true grid mostly has a `_flaw` of half this.
_FLAWED = 0.13
# A grid that is one line off still has half of its corners on cells.
_SOME_CORNERS = 0.4
# Beside a board, one under this share of its size is the picture on a box.
_DWARFED = 0.4
# A board half way between the two beliefs is then sure of no cell.
_DOUBT_PER_BELIEF = 1.5
# Below this many degrees, rows lie so close together that a grid half a row off fits as well.
_EDGE_ON, _DOUBT_PER_DEGREE = 20, 0.02
# In cells. Readers were trained on poses about this wrong; a worse one is corrected and read again.
_WELL_PLACED = 0.09
# A smaller shift is the reader's own scatter. Following it would do harm: from above, a thirtieth
# of a cell at one corner tilts the pieces' axis by ten degrees.
UNMOVED = 0.06
# Print that is less sure than the first gets a closer look, which reaches the second from its
# middle, in cells. On rendered tiles it mends about two mistakes in five.
_PLAIN_PRINT, _CLOSER = 0.98, 0.51
# A grid is full from this share of its cells. A piece or two at the back may be hidden.
_FULL = 0.8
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
    if kind.pattern == Pattern.TRAY:
        cells = slots.recentred(pose, cells)
        better = refined(pose, cells, slots.say(pose, cells))
        shift = slots.gap(pose, better, cells)
    else:
        better = refined(pose, cells)
        shift = pose.distance_to(better)
    return Detection(kind, better, cells, shift, (pose.rows, pose.columns))


def look_again(image: Image, first: Detection) -> Detection:
    """Read the cells again from the corrected pose, and pool the two opinions."""
    mirrored = first.kind.decoder.mirrors
    if first.shift < UNMOVED and not mirrored:  # It would see the same crops again.
        return first
    second = sight(image, first.kind, first.pose, mirrored)
    other = first
    if first.shift > 2 * _WELL_PLACED:
        other, second = second, sight(image, first.kind, second.pose)
    pose = first.pose if first.unmoved else second.pose
    return replace(first, pose=pose, cells=other.cells.averaged_with(second.cells))


def look_closer(image: Image, first: Detection) -> Detection:
    """Read doubtful print again, enlarged about each piece's own centre, and pool the opinions."""
    cells, network = first.cells, first.kind.network
    printed, named = _print(first)
    doubtful = printed & (named < _PLAIN_PRINT)
    if not doubtful.any():
        return first
    anchors = transform(np.linalg.inv(first.pose.homography), cells.centres[doubtful])
    closer = replace(network, crop=replace(network.crop, half_width=_CLOSER))
    traits = cells.traits.copy()
    traits[doubtful] += read_cells(image, first.pose, closer, anchors).traits
    return replace(first, cells=replace(cells, traits=traits / (1 + doubtful[:, None])))


def _print(found: Detection) -> tuple[Points, Points]:
    """Each of shape (cells,): whether it shows a numbered piece, and how surely that is named."""
    decoder, cells = found.kind.decoder, found.cells
    pieces = decoder.pieces(cells)
    blank = decoder.unnumbered(cells, pieces)
    shown = cells.occupied * cells.is_cell * (1 - cells.under_hand)
    return shown * (0 if blank is None else 1 - blank) > 0.5, pieces.max(axis=1)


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
        emptied = _is_empty(other) and not _is_empty(found)
        if score > most and (emptied or score - reversed_ > _TELLING):
            best, most = replace(other, measured=found.measured, doubt=found.doubt), score
    if not square and max(scores[1::2]) > max(most, scores[0] + _ON_END):
        return replace(found, measured=found.measured[::-1])
    return best


def right_rows(image: Image, found: Detection) -> Detection:
    """Rows that were guessed too close show some tiles twice, once too high and once too low.

    Those errors cancel in a fit, so wider rows get a reading of their own.
    """
    stacked = found.kind.pattern == Pattern.TRAY and slots.has_a_stack(found.pose, found.cells)
    if not stacked or _flaw(found) < _FLAWED:
        return found
    other = sight(image, found.kind, slots.spread(found.pose))
    if other.support > _CONFIRMED:
        other = sight(image, found.kind, other.pose)
    if _flaw(other) < min(_FLAWED, _flaw(found) * 2 / 3):
        return replace(other, measured=found.measured, doubt=found.doubt)
    return found


def _flaw(tray: Detection) -> float:
    return 1 - tray.support + slots.off_their_rows(tray.pose, tray.cells)


def _is_empty(found: Detection) -> bool:
    return bool(found.kind.decoder.occupied(found.cells).max() < 0.5)


def find(image: Image, kinds: Sequence[BoardKind]) -> Detection | None:
    best: Detection | None = None
    most = _ACCEPTED
    for count, candidate in enumerate(finder.candidates(image, kinds), 1):
        dwarfed = best and candidate.pose.cell_pixels < _DWARFED * best.pose.cell_pixels
        shape = candidate.pose.rows, candidate.pose.columns
        slipped = best and best.measured == shape != candidate.measured
        could_win = candidate.score**_FINDER_SAY > most and not dwarfed and not slipped
        if could_win and (count == 1 or _has_corners(image, candidate)):
            detection = sight(image, candidate.kind, candidate.pose)
            belief = candidate.score**_FINDER_SAY * detection.support
            belief *= 1 - detection.cells.under_hand.mean() ** 2
            plain = candidate.kind.grid.size <= _FEW_CELLS or candidate.kind.pattern == Pattern.TRAY
            if belief > most and (not plain or belief > _ACCEPTED_IF_PLAIN):
                doubt = _doubt(detection, belief)
                best, most = replace(detection, measured=candidate.measured, doubt=doubt), belief
        flawless = best and best.kind.pattern == Pattern.TRAY and best.support > _FLAWLESS
        if most > _CONFIRMED or flawless or count == _MOST_CANDIDATES:
            break
    return None if best and _are_spares(image, best) else best


def _are_spares(image: Image, found: Detection) -> bool:
    """No empty cell shows that these pieces stand on a board, and an empty board is beside them."""
    full = found.kind.network.crop.standing and found.cells.occupied.mean() > _FULL
    return full and dots.dotted_board_beside(image, found.pose)


def _doubt(found: Detection, belief: float) -> float:
    """Clutter shows no numbers, so each that is plainly read halves the finder's doubt."""
    printed, named = _print(found)
    legible = np.count_nonzero(printed & (named > _PLAIN_PRINT))
    doubt = max(0.0, _CONFIRMED - belief) * _DOUBT_PER_BELIEF / 2.0**legible
    return doubt + max(0.0, _EDGE_ON - found.pose.elevation) * _DOUBT_PER_DEGREE


def _has_corners(image: Image, candidate: finder.Candidate) -> bool:
    """Four crops rule out most clutter, for a fraction of the cost of all."""
    pose = candidate.pose
    cells = read_cells(image, pose, candidate.kind.network, corner_centres(pose.rows, pose.columns))
    return share_of_cells(cells) > _SOME_CORNERS

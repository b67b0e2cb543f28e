"""Collects the photos from which a set is taught, and works out how each shows its arrangement."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from foureyes.calibration.lattice import fit_homography
from foureyes.calibration.lens import Sample
from foureyes.calibration.pose import BoardPose, Points, cell_centres
from foureyes.calibration.profile import MOST_LESSONS, Lesson, Profile
from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board
from foureyes.engine.wording import phrase
from foureyes.vision.finding import detection
from foureyes.vision.finding.distortion import evident_bend, grid_sample
from foureyes.vision.finding.locator import Locator
from foureyes.vision.reading.camera_advice import hand_over_board
from foureyes.vision.reading.cells import Cells
from foureyes.vision.reading.kind import COLOUR, BoardKind
from foureyes.vision.sources.frames import Image
from foureyes.vision.teaching.fitting import Check, teach
from foureyes.vision.teaching.lessons import lesson_from, with_lessons
from foureyes.vision.teaching.traits import answers, split

# Agreement is counted in cells' worth. A camera is taken for mirrored only on a clear lead.
_MIRROR_LEAD = 1.5
# A photo shows some other position if occupancy differs in this share of the cells that either
# fills, or if its pieces agree with the arrangement no better than shuffled ones do.
_TOO_DIFFERENT, _BY_CHANCE = 0.45, 0.28
_ENOUGH_PIECES = 10
# As a share of the brightness. On rendered sets, noise and exposure change a cell by up to 0.03,
# and a counter of the least contrast by 0.09.
_SAME_LOOK = 0.05
# The reader's word on whether a cell is filled counts against a person's only from this chance.
_PLAIN = 0.9


class NotFoundError(InputError):
    """A photo in which the board was not found."""


@dataclass(frozen=True, eq=False)
class _Photo:
    image: Image
    board: Board
    centres: Points
    """Shape (cells, 2), picture pixels: the cells as they were found."""
    sample: Sample
    cells: Cells
    orders: list[Points]
    """As it is, and mirrored: for each cell of the arrangement, the found cell that shows it."""
    agreements: Points


class Course:
    """Photos are added to whatever lessons `profile` has."""

    def __init__(self, kind: BoardKind, profile: Profile, *, mirror_known: bool = False) -> None:
        self.profile = profile
        self._kind = kind.sized(profile)
        self._mirror_known = mirror_known or profile.mirrored or bool(profile.lessons)
        self._photos: list[_Photo] = []

    @property
    def photos(self) -> int:
        return len(self._photos)

    def add(
        self, image: Image, board: Board, corners: ArrayLike | None = None, *, at: int | None = None
    ) -> None:
        """The photo may show `board` from any side. It replaces the one `at` an index, if given.

        Raises `InputError`, and changes nothing, for a photo that would teach something wrong.
        """
        kind = self._kind
        if at is not None and not 0 <= at < self.photos:
            raise InputError(phrase("there is no photo {number} to take again", number=at + 1))
        at = self.photos if at is None else at
        if at == MOST_LESSONS:
            raise InputError(phrase("a profile holds at most {most} photos", most=MOST_LESSONS))
        optics, _, detected = Locator([kind], self.profile, corners).locate(image)
        if detected is None:
            raise NotFoundError(
                phrase("I cannot find the board: show all of it, or set its corners.")
            )
        cells = detected.cells
        if hand_over_board(cells):
            raise InputError(phrase("a hand is over the board"))
        if cells.in_frame.mean() < 1:
            raise InputError(phrase("the picture cuts off part of the board: move the camera back"))
        for index, other in enumerate(self._photos):
            if index != at:
                _check_new(kind, cells, board, other, index + 1)
        orders, agreements = _best_orders(kind, cells, np.array(board))
        choice = 0 if self._mirror_known else int(agreements.argmax())
        _check_copy(cells, np.array(board), orders[choice], agreements[choice])
        centres, sample = optics.to_picture(detected.pose.centres), grid_sample(optics, detected)
        self._photos[at : at + 1] = [
            _Photo(image, board, centres, sample, cells, orders, agreements)
        ]

    def finish(self) -> tuple[Profile, Check]:
        plain, mirror = np.mean([photo.agreements for photo in self._photos], axis=0)
        turned = not self._mirror_known and bool(mirror > plain + _MIRROR_LEAD)
        profile = self._with_lens(replace(self.profile, mirrored=self.profile.mirrored or turned))
        lessons = [self._lesson(profile, photo, photo.orders[turned]) for photo in self._photos]
        return teach(self._kind, with_lessons(profile, lessons))

    def _with_lens(self, profile: Profile) -> Profile:
        sizes = {photo.sample.size for photo in self._photos}
        if profile.aspect is not None or len(sizes) > 1:
            return profile
        bend = evident_bend([photo.sample for photo in self._photos])
        width, height = sizes.pop()
        return replace(profile, bend=bend, aspect=width / height) if bend else profile

    def _lesson(self, profile: Profile, photo: _Photo, order: Points) -> Lesson:
        grid, optics = self._kind.grid, profile.optics(photo.sample.size)
        nodes, image = cell_centres(grid.rows, grid.columns), optics.straighten(photo.image)
        homography = fit_homography(nodes, optics.to_straight(photo.centres[order]))
        pose = BoardPose(homography, grid.rows, grid.columns, optics.straight_size)
        return lesson_from(image, detection.sight(image, self._kind, pose).pose, grid, photo.board)


def _ways_round(kind: BoardKind) -> Points:
    """Shape (2, turns, cells): each order in which a photo may show the cells, and mirrored."""
    grid = kind.grid
    reflection = np.arange(grid.size).reshape(grid.rows, -1)[:, ::-1].ravel()
    turns = np.array(grid.turns())
    return np.stack([turns, reflection[turns]])


def _best_orders(kind: BoardKind, cells: Cells, board: Points) -> tuple[list[Points], Points]:
    """The likeliest way round, unmirrored and mirrored, and how well each agrees."""
    best = []
    for orders in _ways_round(kind):
        scores = [_agreement(kind, cells, board, order) for order in orders]
        best.append((orders[int(np.argmax(scores))], max(scores)))
    return [order for order, _ in best], np.array([score for _, score in best])


def _agreement(kind: BoardKind, cells: Cells, board: Points, order: Points) -> float:
    """Untaught, the reader may get a trait backwards or miss it, and still tell the way round."""
    truth, held = answers(kind, board), board > 0
    chances = split(kind, cells.occupied, kind.decoder.pieces(cells))
    score = 2 * _covariance(chances[0][order], truth[:, 0])
    if held.sum() < 2:
        return score
    for index, trait in enumerate(kind.traits, 1):
        classes = truth[held, index]
        together = _covariance(chances[index][order][held], classes)
        score += max(together, -0.7 * together)
        if trait.name == COLOUR:
            score += _sorted_by(cells.measures[order][held, :3], classes) * held.sum() / 2
    return score


def _covariance(chances: Points, classes: Points) -> float:
    """The probability given to the true classes, beyond what shuffled cells would get."""
    return float((chances - chances.mean(axis=0))[np.arange(len(classes)), classes].sum())


def _sorted_by(colours: Points, classes: Points) -> float:
    """The share of the colours' scatter that the classes explain, beyond chance."""
    kinds = np.unique(classes)
    if len(classes) <= len(kinds):
        return 0.0
    within = sum(
        colours[classes == kind].var(axis=0).sum() * (classes == kind).sum() for kind in kinds
    )
    overall = colours.var(axis=0, ddof=1).sum() + 1e-4
    return float(1 - within / (len(classes) - len(kinds)) / overall)


def _check_new(kind: BoardKind, cells: Cells, board: Board, other: _Photo, number: int) -> None:
    """Refuse a photo that repeats the `other`, or that still shows the other's arrangement."""
    now, before = (each.swatches / each.swatches.mean() for each in (cells, other.cells))
    repeated = np.abs(now - before).mean(axis=(1, 2)).max() < _SAME_LOOK
    repeated &= np.abs(cells.occupied - other.cells.occupied).max() < 0.5
    if repeated and board == other.board:
        cause = phrase(
            "this is photo {number} again: turn the board, or move the camera", number=number
        )
        raise InputError(cause)
    if repeated or _still_shows(kind, cells, np.array(other.board) > 0, np.array(board) > 0):
        cause = phrase(
            "the pieces still stand as in photo {number}: change them first", number=number
        )
        raise InputError(cause)


def _still_shows(kind: BoardKind, cells: Cells, old: Points, new: Points) -> bool:
    """Whether the filled cells are plainly the `old` ones, from any side, and not the `new`."""
    seen = kind.decoder.occupied(cells)[_ways_round(kind)]
    changes = np.count_nonzero(old != new)
    against_old = ((seen > 0.5) != old).sum(axis=-1).min()
    against_new = (np.abs(seen - new) > _PLAIN).sum(axis=-1).min()
    known_board = cells.is_cell.mean() > _PLAIN
    return bool(known_board and against_old <= changes / 2 < against_new - against_old)


def _check_copy(cells: Cells, board: Points, order: Points, agreement: float) -> None:
    held, seen = board > 0, cells.occupied[order] > 0.5
    pieces = agreement - 2 * _covariance(np.column_stack([~seen, seen]) * 1.0, held * 1)
    elsewhere = (held != seen).sum() > _TOO_DIFFERENT * max((held | seen).sum(), _ENOUGH_PIECES)
    shuffled = held.sum() >= _ENOUGH_PIECES and pieces < _BY_CHANCE * held.sum()
    # On a board that the reader does not know, only the pieces themselves can be judged.
    if shuffled or (elsewhere and cells.is_cell.mean() > 0.9):
        raise InputError(
            phrase("the pieces do not seem to stand as in the arrangement: check them")
        )

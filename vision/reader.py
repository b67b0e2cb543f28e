"""Reads one picture: finds the board, confirms it cell by cell, and decodes the position."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from foureyes.calibration.lens import Optics
from foureyes.calibration.pose import BoardPose, Points, cell_centres
from foureyes.calibration.profile import Profile
from foureyes.engine.reading import Reading
from foureyes.vision.finding import detection
from foureyes.vision.finding.detection import Detection
from foureyes.vision.finding.locator import SMALLEST_PICTURE, Locator
from foureyes.vision.reading import camera_advice
from foureyes.vision.reading.cells import Cells
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.spares import Spares, read_spares
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image

if TYPE_CHECKING:
    from foureyes.vision.teaching.known_set import KnownSet

_LEAST_DOUBT = 0.0005
# The odds of a piece that a profile's list lacks. The list may be wrong, so it never rules one out.
_UNLISTED = 0.05
# A person who taps a board knows better than the reader what its cells look like. This much doubt
# lets a game be followed there, and keeps its pieces short of SURE until the set is taught.
_STRANGE_BUT_TAPPED = 0.08
_LOST = "I have lost the board: uncover it, put it back where it was, or set its corners again."


class BoardReader:
    """Reads a board of any of `kinds`. A profile of another game lends only its camera.

    `corners` place a board that the finder misses, as for a `Locator`.
    """

    def __init__(
        self,
        kinds: Sequence[BoardKind],
        *,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
    ) -> None:
        profile = profile or Profile()
        self._kinds = {kind.grid.game: kind for kind in kinds}
        self._locator = Locator(kinds, profile, corners)
        self._tapped = corners is not None
        own = list(self._kinds) == [profile.game]
        self._known = _known_set(kinds[0], profile) if own and profile.lessons else None
        self._most_strange = _STRANGE_BUT_TAPPED if self._tapped else 1.0
        if self._known:
            self._most_strange = 0.0
        self._listed = profile.pieces if own else ()

    def read(
        self, image: Image, after: View | None = None, *, spares: bool = False
    ) -> View | NoBoard:
        """`after` is an earlier view from the same camera: the board is sought there first.

        Standing pieces beside the board are read if it is in doubt, or in any case with `spares`.
        """
        if min(image.shape[:2]) < SMALLEST_PICTURE:
            return NoBoard("The picture is too small to show a board.")
        optics, straight, detected = self._locator.locate(image, after)
        if detected is None:
            return NoBoard(_LOST if self._tapped else camera_advice.no_board(image))
        first, view = detected, self._view(straight, optics, detected)
        if isinstance(view, View) and (view.unsure or not detected.well_placed):
            detected = detection.look_again(straight, detected)
        if isinstance(view, View):
            detected = detection.look_closer(straight, detected)
        if detected is not first:
            view = self._view(straight, optics, detected)
        if isinstance(view, NoBoard) or view.reading.hand_over_board:
            return view
        network = view.kind.network
        wanted = network.crop.standing and (spares or view.unsure)
        beside = read_spares(straight, detected.pose, network) if wanted else None
        return self._view(straight, optics, detected, beside) if beside else view

    def contents(
        self, image: Image, game: str, pose: BoardPose, cells: Cells, anchors: Points | None = None
    ) -> tuple[Points, Points]:
        """The chance that each cell is occupied, and of each piece if it is, as the profile has it.

        `anchors` are the board points at which `cells` were read, if not the board's own.
        """
        kind = self._kinds[game]
        occupied, pieces = kind.decoder.occupied(cells), kind.decoder.pieces(cells)
        if self._known:
            taught, pieces = self._known.correct(image, pose, cells, pieces, anchors)
            occupied = np.where(cells.marked > 0, occupied, taught)
        if self._listed:
            pieces = pieces * np.where(np.isin(kind.grid.contents[1:], self._listed), 1, _UNLISTED)
            pieces /= pieces.sum(axis=1, keepdims=True)
        return occupied, pieces

    def _view(
        self,
        image: Image,
        optics: Optics,
        detected: Detection,
        beside: tuple[Points, Cells] | None = None,
    ) -> View | NoBoard:
        kind, pose, cells = detected.kind, detected.pose, detected.cells
        grid, decoder = kind.grid, kind.decoder
        hand = camera_advice.hand_over_board(cells)
        refusal = None if hand else decoder.refusal(pose, cells, detected.measured)
        if refusal:
            return NoBoard(refusal)
        occupied, pieces, spares = self._with_spares(image, detected, beside)
        unnumbered = decoder.unnumbered(cells, pieces)
        # What is hidden, or not like a cell at all, says nothing either way.
        strange = np.clip((1 - cells.is_cell) ** 2, detected.doubt, 1).clip(max=self._most_strange)
        blind = np.maximum(cells.under_hand**2, strange)
        blind = np.maximum(blind, (1 - cells.in_frame) * (1 - cells.visibility))[:, None]
        occupied = np.clip(occupied, _LEAST_DOUBT, 1 - _LEAST_DOUBT)[:, None]
        occupied = occupied * (1 - blind) + blind / 2
        pieces = pieces * (1 - blind) + blind / pieces.shape[1]
        chances = np.hstack([1 - occupied, occupied * pieces])
        seen = optics.seen_pose(pose)
        reading = Reading(grid, chances, cells.visibility, hand, seen.corners, unnumbered)
        view = View.of(kind, seen, reading)
        causes = camera_advice.about(image, grid, pose, cells, view.unsure)
        return replace(view, advice=(*decoder.advice(pose, cells), *causes), spares=spares)

    def _with_spares(
        self, image: Image, detected: Detection, beside: tuple[Points, Cells] | None
    ) -> tuple[Points, Points, Spares | None]:
        """As `contents`, with the spares as the measure of the set; and what they are."""
        grid, pose, cells = detected.kind.grid, detected.pose, detected.cells
        if beside is None:
            return *self.contents(image, grid.game, pose, cells), None
        anchors, size = np.vstack([cell_centres(grid.rows, grid.columns), beside[0]]), grid.size
        there, pieces = self.contents(image, grid.game, pose, cells.joined(beside[1]), anchors)
        return there[:size], pieces[:size], Spares(beside[0], (pieces * there[:, None])[size:])


def _known_set(kind: BoardKind, profile: Profile) -> "KnownSet | None":
    """None if the lessons taught nothing."""
    from foureyes.vision.teaching.fitting import refreshed
    from foureyes.vision.teaching.known_set import KnownSet

    known = KnownSet.from_fit(kind, refreshed(kind, profile).fit)
    return known if known and known.heads else None

"""Reads one picture: finds the board, confirms it cell by cell, and decodes the position."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from foureyes.calibration.lens import Optics, SeenPose
from foureyes.calibration.pose import BoardPose, Points
from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.grids import GRIDS
from foureyes.engine.reading import Reading
from foureyes.vision import bending, coaching, search
from foureyes.vision.cells import Cells
from foureyes.vision.corners import checked_corners
from foureyes.vision.games import INTERPRETERS
from foureyes.vision.search import Sighting
from foureyes.vision.tapped import TappedBoard
from foureyes.vision.taught.traits import grid_of
from foureyes.vision.view import Image, NoBoard, View

if TYPE_CHECKING:
    from foureyes.vision.taught.known_set import KnownSet

_LEAST_DOUBT = 0.0005
_SMALLEST_PICTURE = 32
# The odds of a piece that a profile's list lacks. The list may be wrong, so it never rules one out.
_UNLISTED = 0.05
# A person who taps a board knows better than the reader what its cells look like. This much doubt
# lets a game be followed there, and keeps its pieces short of SURE until the set is taught.
_STRANGE_BUT_TAPPED = 0.08
_LOST = "I have lost the board: uncover it, put it back where it was, or set its corners again."


class BoardReader:
    """Recognises the game too, unless `game` or the profile names it.

    A profile of another game than `game` lends only its camera.

    `corners`, of shape (4, 2) in picture pixels, are the centres of the corner cells in the first
    picture, for a board that the finder misses. From there on the board is tracked.
    """

    def __init__(
        self,
        game: str | None = None,
        *,
        profile: Profile | None = None,
        corners: ArrayLike | None = None,
    ) -> None:
        self._profile = profile = profile or Profile()
        game = game or profile.game
        if game is not None and game not in GRIDS:
            raise InputError(f"unknown game {game!r}: choose from {', '.join(GRIDS)}")
        self._grids = [grid_of(name, profile) for name in ([game] if game else GRIDS)]
        self._corners = (
            None
            if corners is None
            else np.array(checked_corners(np.asarray(corners, float).tolist()))
        )
        self._tapped = TappedBoard(self._grids)
        self._known = _known_set(profile) if profile.game == game and profile.lessons else None
        self._most_strange = 1.0 if corners is None else _STRANGE_BUT_TAPPED
        if self._known:
            self._most_strange = 0.0
        self._listed = profile.pieces if profile.game == game else ()

    def read(self, image: Image, after: View | None = None) -> View | NoBoard:
        """`after` is an earlier view from the same camera: the board is sought there first."""
        if min(image.shape[:2]) < _SMALLEST_PICTURE:
            return NoBoard("The picture is too small to show a board.")
        optics, straight, sighting = self._locate(image, after)
        if sighting is None:
            return NoBoard(coaching.no_board(image) if self._corners is None else _LOST)
        view = self._view(straight, optics, sighting)
        if isinstance(view, View) and (view.unsure or not sighting.well_placed):
            view = self._view(straight, optics, search.look_again(straight, sighting))
        return view

    def locate(self, image: Image) -> tuple[Optics, Sighting] | None:
        """The board in the picture as the optics straighten it, even if it cannot be read."""
        if min(image.shape[:2]) < _SMALLEST_PICTURE:
            return None
        optics, _, sighting = self._locate(image, None)
        return None if sighting is None else (optics, sighting)

    def contents(
        self, image: Image, game: str, pose: BoardPose, cells: Cells, anchors: Points | None = None
    ) -> tuple[Points, Points]:
        """The chance that each cell is occupied, and of each piece if it is, as the profile has it.

        `anchors` are the board points at which `cells` were read, if not the board's own.
        """
        interpreter = INTERPRETERS[game]
        occupied, pieces = interpreter.occupied(cells), interpreter.pieces(cells)
        if self._known:
            occupied, pieces = self._known.correct(image, pose, cells, pieces, anchors)
        if self._listed:
            pieces = pieces * np.where(
                np.isin(GRIDS[game].contents[1:], self._listed), 1, _UNLISTED
            )
            pieces /= pieces.sum(axis=1, keepdims=True)
        return occupied, pieces

    def _locate(self, image: Image, after: View | None) -> tuple[Optics, Image, Sighting | None]:
        size = image.shape[1], image.shape[0]
        optics = self._profile.optics(size)
        if self._corners is not None:
            straight, corners = optics.straighten(image), optics.to_straight(self._corners)
            corners = corners[[1, 0, 3, 2]] if optics.mirrored else corners
            return optics, straight, self._tapped.sight(straight, corners)
        lens_known = bool(optics.bend)
        if after is not None and after.pose.picture_size != size:
            after = None
        if after is not None and isinstance(after.pose, SeenPose):
            optics = after.pose.optics
        straight, sighting = optics.straighten(image), None
        if after is not None:
            sighting = search.follow(straight, after.reading.grid, optics.straight_pose(after.pose))
        sighting = sighting or search.find(straight, self._grids)
        if sighting and not lens_known and (bend := bending.harmful_bend(optics, sighting)):
            seen, optics = optics.seen_pose(sighting.pose), replace(optics, bend=bend)
            straight = optics.straighten(image)
            better = search.sight(straight, sighting.grid, optics.straight_pose(seen))
            sighting = replace(better, measured=sighting.measured, doubt=sighting.doubt)
        return optics, straight, sighting

    def _view(self, image: Image, optics: Optics, sighting: Sighting) -> View | NoBoard:
        grid, pose, cells = sighting.grid, sighting.pose, sighting.cells
        interpreter = INTERPRETERS[grid.game]
        hand = coaching.hand_over_board(cells)
        refusal = None if hand else interpreter.refusal(pose, cells, sighting.measured)
        if refusal:
            return NoBoard(refusal)
        occupied, pieces = self.contents(image, grid.game, pose, cells)
        # What is hidden, or not like a cell at all, says nothing either way.
        strange = np.clip((1 - cells.is_cell) ** 2, sighting.doubt, 1).clip(max=self._most_strange)
        blind = np.maximum(cells.under_hand**2, strange)
        blind = np.maximum(blind, (1 - cells.in_frame) * (1 - cells.visibility))[:, None]
        occupied = np.clip(occupied, _LEAST_DOUBT, 1 - _LEAST_DOUBT)[:, None]
        occupied = occupied * (1 - blind) + blind / 2
        pieces = pieces * (1 - blind) + blind / pieces.shape[1]
        chances = np.hstack([1 - occupied, occupied * pieces])
        seen = optics.seen_pose(pose)
        reading = Reading(grid, chances, cells.visibility, hand, seen.corners)
        view = View.of(seen, reading, *interpreter.decode(reading))
        causes = coaching.about(image, grid, pose, cells, view.unsure)
        return replace(view, advice=(*interpreter.advice(pose, cells), *causes))


def _known_set(profile: Profile) -> "KnownSet | None":
    """None if the lessons taught nothing."""
    from foureyes.vision.taught.known_set import KnownSet
    from foureyes.vision.taught.teaching import refreshed

    known = KnownSet.from_fit(str(profile.game), refreshed(profile).fit)
    return known if known and known.heads else None

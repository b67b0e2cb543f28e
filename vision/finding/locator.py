"""Finds a board through a camera's lens: by search, where it last was, or from tapped corners."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from foureyes.calibration.lens import Optics, SeenPose
from foureyes.calibration.profile import Profile
from foureyes.vision.finding import detection, distortion, tracking
from foureyes.vision.finding.corners import checked_corners
from foureyes.vision.finding.detection import Detection
from foureyes.vision.finding.tapped import TappedBoard
from foureyes.vision.reading.kind import BoardKind
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image

SMALLEST_PICTURE = 32


class Locator:
    """`corners`, of shape (4, 2) in picture pixels, are the centres of the corner cells in the
    first picture, for a board that the finder misses. From there on the board is tracked.
    """

    def __init__(
        self, kinds: Sequence[BoardKind], profile: Profile, corners: ArrayLike | None = None
    ) -> None:
        self._kinds, self._profile = kinds, profile
        self._corners = (
            None
            if corners is None
            else np.array(checked_corners(np.asarray(corners, float).tolist()))
        )
        self._tapped = TappedBoard(kinds)

    def locate(
        self, image: Image, after: View | None = None
    ) -> tuple[Optics, Image, Detection | None]:
        """The optics, the picture as they straighten it, and the board in that picture.

        `after` is an earlier view from the same camera: the board is sought there first.
        """
        size = image.shape[1], image.shape[0]
        optics = self._profile.optics(size)
        if min(size) < SMALLEST_PICTURE:
            return optics, image, None
        if self._corners is not None:
            straight, corners = optics.straighten(image), optics.to_straight(self._corners)
            corners = corners[[1, 0, 3, 2]] if optics.mirrored else corners
            tapped = self._tapped.sight(straight, corners)
            return optics, straight, tapped and detection.right_way_up(straight, tapped)
        lens_known = bool(optics.bend)
        if after is not None and after.pose.picture_size != size:
            after = None
        if after is not None and isinstance(after.pose, SeenPose):
            optics = after.pose.optics
        straight, detected = optics.straighten(image), None
        if after is not None:
            detected = tracking.follow(straight, after.kind, optics.straight_pose(after.pose))
        settled = after and detected and tracking.keeps_its_way_up(after, detected)
        detected = detected or detection.find(straight, self._kinds)
        if detected and not settled:
            detected = detection.right_way_up(straight, detected)
        detected = detected and detection.right_rows(straight, detected)
        if detected and not lens_known and (bend := distortion.harmful_bend(optics, detected)):
            seen, optics = optics.seen_pose(detected.pose), replace(optics, bend=bend)
            straight = optics.straighten(image)
            better = detection.sight(straight, detected.kind, optics.straight_pose(seen))
            detected = replace(better, measured=detected.measured, doubt=detected.doubt)
        return optics, straight, detected

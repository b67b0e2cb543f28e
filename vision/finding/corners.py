"""The four points by which a person says where the board is."""

import math
from collections.abc import Sequence

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase

Corners = Sequence[tuple[float, float]]


def checked_corners(corners: Corners) -> Corners:
    """The same four points, clockwise from the first. They must go round a board."""
    if len(corners) != 4:
        raise InputError(phrase("a board has four corners, not {number}", number=len(corners)))
    bends = []
    for index in range(4):
        (ax, ay), (bx, by), (cx, cy) = (corners[(index + step) % 4] for step in range(3))
        bends.append((bx - ax) * (cy - by) - (by - ay) * (cx - bx))
    if all(0 < bend < math.inf for bend in bends):
        return corners
    if all(0 < -bend < math.inf for bend in bends):
        return (corners[0], *corners[:0:-1])
    raise InputError(
        phrase("the four corners must go round the board, each at a corner cell's centre")
    )

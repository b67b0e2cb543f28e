"""Tells spare pieces that wait in rows from a full board, by the empty board beside them.

Pieces hide what they stand on, so the networks cannot tell the two apart. They prefer any empty
board that they know, but they do not know one whose cells are marked only with dots.
"""

import cv2
import numpy as np

from foureyes.calibration.lattice import grids_through
from foureyes.calibration.pose import BoardPose, Points, cell_centres, transform
from foureyes.vision.sources.frames import Image

# The picture is reduced until the pieces stand this many pixels apart. A dot then fits within the
# inner ring, and the next dot lies outside the outer one, even from a low camera.
_PITCH, _RINGS = 48, (8, 11)
# In levels of 255: a fainter spot is noise. It must also exceed the ring's own unevenness so often.
_LEAST_CONTRAST, _LEAST_CLARITY = 10, 3.0
_MOST_DOTS = 60
# In cells: how far a dot may lie from its place in the grid.
_ON_ITS_NODE = 0.15
# A piece may hide this many of a board's dots, and as many stray spots may lie in line round it.
# With more round it, the dots are a pattern on the table.
_EXCEPTIONS = 2


def dotted_board_beside(image: Image, pieces: BoardPose) -> bool:
    """Whether the picture shows a grid of dots with as many rows and columns as `pieces`."""
    rows, columns = pieces.rows, pieces.columns
    scale = min(1.0, _PITCH / pieces.cell_pixels)
    dots, clarity = _dots(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    nodes = cell_centres(rows + 2, columns + 2) - 1
    within = ((nodes >= 0) & (nodes < (columns, rows))).all(axis=1)
    for homography in grids_through(dots, clarity, rows, columns):
        grid = BoardPose(np.diag([1, 1, scale]) @ homography, rows, columns, pieces.picture_size)
        # Holes in the tops of the pieces are dots too.
        if grid.is_plausible and grid.distance_to(pieces) > columns - 1:
            placed = transform(np.linalg.inv(homography), dots)
            dotted = np.linalg.norm(nodes[:, None] - placed, axis=2).min(axis=1) < _ON_ITS_NODE
            if max((~dotted[within]).sum(), dotted[~within].sum()) <= _EXCEPTIONS:
                return True
    return False


def _dots(image: Points) -> tuple[Points, Points]:
    """Small spots on an even ground: pixels of shape (n, 2), and how clear each is."""
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), 1.2)
    distances = np.hypot(*np.mgrid[-_RINGS[1] : _RINGS[1] + 1, -_RINGS[1] : _RINGS[1] + 1])
    ring = ((distances >= _RINGS[0]) & (distances <= _RINGS[1])).astype(np.float32)
    ground, squares = (cv2.filter2D(x, -1, ring / ring.sum()) for x in (smooth, smooth**2))
    contrast = np.linalg.norm(smooth - ground, axis=2)
    unevenness = np.sqrt((squares - ground**2).sum(axis=2).clip(min=1))
    clarity = np.where(contrast > _LEAST_CONTRAST, contrast / unevenness, 0)
    peaks = (clarity > _LEAST_CLARITY) & (clarity == cv2.dilate(clarity, np.ones(ring.shape)))
    y, x = np.nonzero(peaks)
    clearest = np.argsort(-clarity[y, x])[:_MOST_DOTS]
    return np.column_stack([x, y])[clearest].astype(float), clarity[y, x][clearest].astype(float)

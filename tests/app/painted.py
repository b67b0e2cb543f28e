"""Pictures that spell out their board in flat colours, and a reader for them.

They stand in for photos and models, so that all around the vision can be tested quickly and
exactly, through real files, uploads and browser cameras.
"""

from fractions import Fraction

import av
import cv2
import numpy as np

from foureyes.calibration.pose import BoardPose, cell_centres
from foureyes.games.registry import GAMES
from foureyes.vision.reading.view import NoBoard, View
from tests.referee.sight import reading_of

SIZE = (640, 360)
CORNERS = np.array([[220, 80], [420, 80], [470, 280], [170, 280]], float)
NO_BOARD = "Move the camera back, so that it sees the whole board."
GAME = [
    "..../..../..../....",
    "..../..../..../2...",
    "..../..../.7../2...",
    "..../..a./.7../2...",
    "...f/..a./.7../2...",
]
"""Player 2 completes a tall diagonal."""
# Six levels a channel survive JPEG, and spell 216 numbers.
_STEP = 51
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def _colour(number):
    return [int(digit) * _STEP for digit in np.base_repr(number, 6).zfill(3)]


def _number(image, point):
    x, y = np.round(point).astype(int)
    return int(np.round(image[y, x] / _STEP) @ [36, 6, 1])


def paint(board, game="quarto", size=SIZE, findable=True):
    """`board` is in notation or a tuple. A corner of the picture names the game."""
    grid = GAMES.grid(game)
    board = GAMES.named(game).parse_board(board) if isinstance(board, str) else board
    image = np.full((size[1], size[0], 3), (110, 140, 170), np.uint8)
    image[:24, :24] = _colour(1 + list(GAMES).index(game) if findable else 0)
    pose = BoardPose.from_corners(CORNERS * size[0] / SIZE[0], grid.rows, grid.columns, size)
    for centre, held in zip(cell_centres(grid.rows, grid.columns), board, strict=True):
        for half, colour in ((0.47, (255,) * 3 if held else (0,) * 3), (0.3, _colour(held))):
            cv2.fillConvexPoly(image, pose.project(centre + half * _SQUARE).astype(int), colour)
    return image


def save(path, board, game="quarto", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, paint(board, game, **options))[1].tobytes())
    return path


def save_video(path, images, times=None, codec="mpeg4", rotation=0, container=None, mirror=False):
    """Ten frames a second, unless `times` gives each its own."""
    with av.open(str(path), "w", format=container) as file:
        stream = file.add_stream(codec, rate=10)
        encoder = stream.codec_context
        encoder.height, encoder.width = images[0].shape[:2]
        encoder.bit_rate, encoder.time_base = 4_000_000, Fraction(1, 1000)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame.pts = round(1000 * (times[index] if times else index / 10))
            frame.time_base = Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    if rotation or mirror:
        # Not every PyAV can write a display matrix. The track's is the last in the file.
        before, _, after = path.read_bytes().rpartition(_display_matrix(0))
        path.write_bytes(before + _display_matrix(rotation, -1 if mirror else 1) + after)
    return path


def _display_matrix(degrees, across=1):
    cos, sin = (round(of(np.radians(degrees))) << 16 for of in (np.cos, np.sin))
    return np.array([across * cos, -sin, 0, across * sin, cos, 0, 0, 0, 1 << 30], ">i4").tobytes()


class PaintedReader:
    def __init__(self, kinds, *, profile=None, corners=None):
        self.game, self.corners = kinds[0].grid.game if len(kinds) == 1 else None, corners

    def read(self, image, after=None, spares=False):
        size = image.shape[1::-1]
        named = dict(enumerate(GAMES, 1)).get(_number(image, (8, 8)))
        if self.corners is None and (not named or self.game not in (None, named)):
            return NoBoard(NO_BOARD)
        grid = GAMES.grid(self.game or named or "quarto")
        corners = CORNERS * size[0] / SIZE[0] if self.corners is None else self.corners
        pose = BoardPose.from_corners(corners, grid.rows, grid.columns, size)
        board = tuple(_number(image, centre) for centre in pose.centres)
        if max(board) >= len(grid.contents):
            return NoBoard(NO_BOARD)
        return View(GAMES.kind(grid.game), pose, reading_of(grid, board, 0.9995), board, ())

"""Which of a game's photos shows each act, and where the cells are in a photo."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs

from foureyes.calibration.pose import BoardPose, cell_centres
from foureyes.engine.grid import Grid
from foureyes.referee.announcing.places import Places, seen_from
from foureyes.referee.game import Game, Photo

_CELL_OUTLINE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

Outlines = list[list[list[float]]]
"""Four points for each of the game's cells, in pixels."""


def outlines_of(pose: BoardPose, turn: Sequence[int]) -> Outlines:
    """`turn` gives the pose's cell for each of the game's."""
    centres = cell_centres(pose.rows, pose.columns)
    return pose.project(centres[list(turn), None] + _CELL_OUTLINE).round(1).tolist()


def outlines(photo: Photo, grid: Grid) -> Outlines:
    pose = BoardPose.from_corners(photo.corners, grid.rows, grid.columns, photo.size)
    return outlines_of(pose, range(grid.size))


def places_in(photo: Photo, grid: Grid) -> Places:
    return seen_from(grid, range(grid.size), photo.corners)


def with_photos(game: Game, photos: Mapping[int, Photo]) -> Game:
    """`photos` are by view. Each position gets its first, or its first with no hand in it."""
    acts, filled = list(game.acts), [[*map(bool, game.contents(a.board))] for a in game.acts]
    firsts = [n for n in range(len(acts)) if not n or filled[n] != filled[n - 1]]
    cleared = game.ended_at[2] if game.ended_at and game.end == "cleared" else np.inf
    for first, following in zip(firsts, [*firsts[1:], len(acts)], strict=True):
        until = acts[following].view if following < len(acts) else cleared
        since = acts[first].view
        shown = [photos[view] for view in sorted(photos) if since <= view < max(until, since + 1)]
        photo = max(shown, key=lambda photo: photo.clear, default=None)
        acts[first:following] = [structs.replace(act, photo=photo) for act in acts[first:following]]
    return structs.replace(game, acts=tuple(acts))

"""Follows a board through photos or video, and runs the networks only on what is new."""

import math
from dataclasses import replace

import numpy as np

from foureyes.calibration.lens import SeenPose
from foureyes.calibration.pose import Points
from foureyes.engine.observation import Observation
from foureyes.vision.following.arms import GRASP, Arm
from foureyes.vision.following.motion import Scene, Thumbnail, any_in
from foureyes.vision.following.observer import Observer
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image

# Seconds, all. A scene that has been still for this long has settled.
_SETTLE = 0.19
# What keeps moving and is no hand, such as glare or people behind a tray, is looked past after this
# long, and so is a hand that keeps still. Any longer between frames, and a hand could be missed.
_PATIENCE = 0.6
# A hand that never keeps still is looked past after the first, and is furniture after the second.
_FIDGETING, _RESTING = 3.0, 8.0
# In cells: a hand that the reader knows for one covers at least this much of a board.
_LEAST_HAND = 3


class Follower:
    def __init__(self, reader: BoardReader, *, searches: bool = False) -> None:
        """With `searches`, a piece that was set apart before it looked is found too."""
        self.reader = reader
        self.view: View | NoBoard | None = None
        """Of the latest frame that was read."""
        self.moving = False
        """Something has changed, and has not been read yet."""
        self._observer = Observer(searches=searches)
        self._now = self._read_at = self._stirred_at = self._checked_at = -math.inf
        self._moving_since = self._hand_at = self._table_stirred_at = -math.inf
        self._arm_since = math.inf
        self._anchors: tuple[Thumbnail, Thumbnail] | None = None
        """The scene when the board last changed, and when anything did."""
        self._jumps = 0
        """Frames since the last reading that differed on the board from the one before."""
        self._watched = False

    def see_photo(self, image: Image) -> Observation | NoBoard:
        scene, self._watched = self._scene_for(image), False
        if scene:
            scene.follow(image)
        return self._read(image, None, after=None)

    def see_again(self) -> Observation | None:
        """The last clear view, as another reader sees it."""
        scene, before = self._observer.scene, self._observer.view
        view = self.reader.read(scene.image, after=before, spares=True) if scene else None
        if not scene or not isinstance(view, View):
            return None
        fresh, self.view = Scene(scene.image, scene.pose), view
        self._observer.scene, self._anchors = fresh, None
        seen = self._observe(scene.image, view, watched=True, near=None)
        return replace(seen, new_reader=True)

    def see(self, image: Image, seconds: float) -> Observation | NoBoard | None:
        """A frame of video. None unless it has been read."""
        passed, self._now = seconds - self._now, seconds
        self._watched &= 0 <= passed <= _PATIENCE
        scene = self._scene_for(image)
        if passed < 0:
            self._read_at = self._moving_since = self._stirred_at = self._hand_at = -math.inf
            self._table_stirred_at = self._checked_at = -math.inf
        if not scene:
            due = seconds - self._read_at >= _PATIENCE
            return self._read(image, None, after=None) if due else None
        self._watch(scene, image)
        if not self.moving:
            return None
        # An arm takes several frames to come in. A cut may leave a piece at the picture's edge.
        cut = self._jumps == 1 and self._arm_since == math.inf
        if arm := None if cut else Arm.in_(scene):
            self._note(arm, scene, image, min(abs(passed), _PATIENCE))
        if not self._is_due(arm):
            return None
        after = self._observer.view
        if after and not isinstance(after.pose, SeenPose):
            after = replace(after, pose=scene.tracked)
        return self._read(image, arm, after)

    def _scene_for(self, image: Image) -> Scene | None:
        scene = self._observer.scene
        return scene if scene and scene.image.shape == image.shape else None

    def _watch(self, scene: Scene, image: Image) -> None:
        # A cut comes out of stillness. A quick hand crosses the table first.
        previous = scene.latest
        calm = not scene.camera_moved and self._now - self._table_stirred_at >= _SETTLE
        scene.follow(image)
        board, table = self._anchors or (scene.clear, scene.clear)
        changes = table.changes(scene.latest)
        if any_in(changes, scene.in_frame()):
            table, self._table_stirred_at = scene.latest, self._now
        if any_in(board.changes(scene.latest), scene.board):
            board, self._stirred_at = scene.latest, self._now
            jumped = any_in(previous.changes(scene.latest), scene.board)
            self._jumps += 1 if jumped and calm else 2
        self._anchors = board, table
        view = self._observer.view
        spares = view is not None and view.kind.network.crop.standing
        stirred = max(self._stirred_at, self._table_stirred_at if spares else -math.inf)
        strayed = scene.tracked.distance_to(scene.pose) > 0.5 if scene.camera_moved else False
        if not self.moving and (stirred == self._now or strayed or not self._watched):
            self.moving, self._moving_since = True, self._now

    def _note(self, arm: Arm, scene: Scene, image: Image, seconds: float) -> None:
        arms, view = self._observer.arms, self._observer.view
        arms.note(scene, arm, seconds)
        self._arm_since = min(self._arm_since, self._now if arm.over_board else math.inf)
        pause = 2 * _SETTLE if self._checked_at == self._hand_at else _SETTLE
        if view and arm.over_board and self._now - self._checked_at >= pause:
            hand, self._checked_at = arm.is_a_hand(scene, image, view.kind.network), self._now
            arms.hand = max(arms.hand, hand)
            if hand > 0.5:
                self._hand_at = self._now

    def _holds_back(self, arm: Arm | None) -> bool:
        """Whether a hand is over the board, and has not been there for too long."""
        lately = self._now - self._hand_at < _PATIENCE and self._now - self._arm_since < _RESTING
        return bool(arm and arm.over_board and lately)

    def _is_due(self, arm: Arm | None) -> bool:
        now, waited = self._now, self._now - max(self._moving_since, self._read_at)
        still, all_still = (
            now - self._stirred_at,
            now - max(self._stirred_at, self._table_stirred_at),
        )
        if self._holds_back(arm):
            return waited >= _FIDGETING or (still >= _PATIENCE and self._read_at < self._stirred_at)
        if isinstance(self.view, NoBoard) and now - self._read_at < _PATIENCE:
            return False
        if arm and arm.over_board:
            news = self._read_at < self._stirred_at or now - self._arm_since >= _FIDGETING
            return news and waited >= _PATIENCE
        if self._read_at > max(self._stirred_at, min(now - all_still, self._moving_since)):
            # The reader saw a hand that has not stirred since.
            return waited >= _PATIENCE
        if self._stirred_at < self._moving_since:  # Only the table round the board has changed.
            return all_still >= _SETTLE or waited >= _FIDGETING
        settled = still >= (2 * _SETTLE if arm and all_still < _SETTLE else _SETTLE)
        return settled or min(waited, now - self._hand_at + _SETTLE) >= _PATIENCE

    def _read(self, image: Image, arm: Arm | None, after: View | None) -> Observation | NoBoard:
        view = self.view = self.reader.read(image, after=after, spares=True)
        observer, self._read_at = self._observer, self._now
        if isinstance(view, NoBoard):
            self._watched &= self._now - self._moving_since < _FIDGETING
            return view
        scene, near = observer.scene, None
        if scene and arm and arm.over_board:
            away = arm.distances(scene)[0]
            # The reader misses fingertips, but not a hand that lies over a third of the cells.
            # What shows through a tray is mostly people, and a tile in the air there is no move.
            lately = self._now - self._arm_since < _FIDGETING and not observer.arms.has_withdrawn
            fingertips = lately and 3 * np.mean(away == 0) < 1 and not view.kind.grid.upright
            if self._holds_back(arm) or fingertips:
                near = away < GRASP
        if view.reading.hand_over_board:
            self._hand_at, self._arm_since = self._now, min(self._arm_since, self._now)
            if self._now - self._arm_since >= _RESTING or self._nothing_reaches_in(arm):
                view = replace(view, reading=replace(view.reading, hand_over_board=False))
        # One jump from one still picture to another is a cut, as in a slide show.
        watched = self._watched and self._jumps != 1
        seen = self._observe(image, view, watched=watched, near=near)
        self._watched, self._jumps = True, 0
        if observer.scene is not scene:
            self.moving, self._anchors, self._arm_since = False, None, math.inf
        return seen

    def _nothing_reaches_in(self, arm: Arm | None) -> bool:
        """Counters of the colour of skin can pass for a hand, which would cover far more."""
        scene = self._observer.scene
        if not (scene and self._watched) or (arm and arm.over_board):
            return False
        return scene.cells_changed() < _LEAST_HAND

    def _observe(
        self, image: Image, view: View, *, watched: bool, near: Points | None
    ) -> Observation:
        seen = self._observer.observe(image, view, watched=watched, near=near)
        if view.kind.grid.upright and self._observer.scene:
            self._observer.scene.watch_face_alone()
        return seen

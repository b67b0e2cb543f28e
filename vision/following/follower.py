"""Follows a board through photos or video, and runs the networks only on what is new."""

import math
from copy import copy
from dataclasses import replace

import cv2
import numpy as np

from foureyes.calibration.lens import SeenPose
from foureyes.calibration.pose import Points
from foureyes.engine.observation import Observation
from foureyes.vision.following.arms import GRASP, Arm
from foureyes.vision.following.motion import NEIGHBOURS, Scene, Thumbnail, any_in
from foureyes.vision.following.observer import Observer
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading import camera_advice
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.raster import Image, Raster, raster_of

# Seconds, all. A scene that has been still for this long has settled.
_SETTLE = 0.19
# Frames that come sooner than this after the last are passed over: 15 a second show every hand.
_SHORTEST_STEP = 0.045
# What keeps moving and is no hand, such as glare or people behind a tray, is looked past after this
# long, and so is a hand that keeps still. Any longer between frames, and a hand could be missed.
_PATIENCE = 0.6
# A hand that never keeps still is looked past after the first, and is furniture after the second.
_FIDGETING, _RESTING = 3.0, 8.0
# In cells: a hand that the reader knows for one covers at least this much of a board.
_LEAST_HAND = 3
# In cells: a piece that has been put down changes at least this much of the picture.
_LEAST_PIECE = 0.15
# The scene is read again once the light is this many times brighter or dimmer, since a dim
# picture is too coarse to compare a bright one with.
_RELIT = 2.0


class Follower:
    def __init__(self, reader: BoardReader, *, searches: bool = False) -> None:
        """With `searches`, a piece that was set apart before it looked is found too."""
        self.reader = reader
        self.view: View | NoBoard | None = None
        """Of the latest frame that was read."""
        self.picture: Raster | None = None
        """That frame. In quick play it may be the one before the frame that was just given."""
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
        self._latest: Raster | None = None
        """The last frame of video, whether it was looked at or not."""
        self._news_since = math.inf
        """Since when the board has shown a change out of every hand's reach."""
        self._lull: tuple[Raster, Arm | None, Scene] | None = None
        """The frame before, if a hand had just left the board. The next hand may come too soon."""

    @property
    def clear_view(self) -> View | None:
        """The last view with no hand in it."""
        return self._observer.view

    @property
    def tracked_view(self) -> View | None:
        """That view, with the board where it lies in the latest frame. None if it is lost."""
        scene = self._observer.scene
        return self._expected(scene) if scene and isinstance(self.view, View) else None

    def see_photo(self, image: Image | Raster) -> Observation | NoBoard:
        raster, self._watched, self._latest = raster_of(image), False, None
        if scene := self._scene_for(raster):
            scene.follow(raster)
        return self._read(raster, None, after=None)

    def see_again(self) -> Observation | None:
        """The last clear view, as another reader sees it."""
        scene, before = self._observer.scene, self._observer.view
        view = self.reader.read(scene.raster.image, after=before, spares=True) if scene else None
        if not scene or not isinstance(view, View):
            return None
        self._observer.scene, self._anchors = Scene(scene.raster, scene.pose), None
        self._observer.forget()
        seen = self._observe(scene.raster, view, watched=True, near=None)
        return replace(seen, new_reader=True)

    def see(self, image: Image | Raster, seconds: float) -> Observation | NoBoard | None:
        """A frame of video. None unless it has been read."""
        raster, passed, previous = raster_of(image), seconds - self._now, self._latest
        self._latest = raster
        if 0 < passed < _SHORTEST_STEP:
            return None
        self._now = seconds
        self._watched &= 0 <= passed <= _PATIENCE
        if raster is previous and self._watched and not self.moving:  # A held picture.
            return None
        scene = self._scene_for(raster)
        if passed < 0:
            self._read_at = self._moving_since = self._stirred_at = self._hand_at = -math.inf
            self._table_stirred_at = self._checked_at = -math.inf
        if scene:
            self._watch(scene, raster)
        if not scene or scene.is_dark:
            due = seconds - max(self._read_at, self._moving_since) >= _PATIENCE
            return self._read(raster, None, after=None) if due else None
        if not self.moving:
            return None
        # An arm takes several frames to come in. A cut may leave a piece at the picture's edge.
        cut = self._jumps == 1 and self._arm_since == math.inf
        arm, lull, self._lull = None if cut else Arm.in_(scene), self._lull, None
        if not (arm and arm.over_board):
            self._lull = (raster, arm, copy(scene)) if self._observer.arms.hand > 0.5 else None
        elif lull and _LEAST_PIECE <= lull[2].cells_changed() < _LEAST_HAND:
            raster, arm, self._observer.scene = lull
            return self._read(raster, arm, self._expected(lull[2]))
        if arm:
            self._note(arm, scene, raster, min(abs(passed), _PATIENCE))
        due = self._has_news(scene, arm) | self._is_due(arm)
        return self._read(raster, arm, self._expected(scene)) if due else None

    def see_last(self) -> Observation | NoBoard | None:
        """The video has ended. Its last frame is read, if anything had changed and not settled."""
        raster, self._latest = self._latest, None
        if not raster or not (scene := self._scene_for(raster)):
            return None
        self._watch(scene, raster)
        if scene.is_dark or not self.moving:
            return None
        # No later view will come, and a hand that has drawn back has let go.
        arm = None if self._observer.arms.has_withdrawn else Arm.in_(scene)
        return self._read(raster, arm, self._expected(scene))

    def _scene_for(self, raster: Raster) -> Scene | None:
        scene = self._observer.scene
        return scene if scene and scene.raster.size == raster.size else None

    def _expected(self, scene: Scene) -> View | None:
        """The last clear view, with the board where the camera's movement has put it."""
        view = self._observer.view
        return (
            replace(view, pose=scene.tracked)
            if view and not isinstance(view.pose, SeenPose)
            else view
        )

    def _watch(self, scene: Scene, raster: Raster) -> None:
        # A cut comes out of stillness. A quick hand crosses the table first.
        previous = scene.latest
        calm = not scene.camera_moved and self._now - self._table_stirred_at >= _SETTLE
        scene.follow(raster)
        self._watched &= not scene.is_dark
        board, table = self._anchors or (scene.clear, scene.clear)
        changes = table.changes(scene.latest)
        if any_in(changes, scene.in_frame):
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
        stale = strayed or not self._watched or not 1 / _RELIT < scene.light < _RELIT
        if not self.moving and (stirred == self._now or stale):
            self.moving, self._moving_since = True, self._now

    def _note(self, arm: Arm, scene: Scene, raster: Raster, seconds: float) -> None:
        arms, view = self._observer.arms, self._observer.view
        arms.note(scene, arm, seconds)
        self._arm_since = min(self._arm_since, self._now if arm.over_board else math.inf)
        pause = 2 * _SETTLE if self._checked_at == self._hand_at else _SETTLE
        if view and arm.over_board and self._now - self._checked_at >= pause:
            hand, self._checked_at = (
                arm.is_a_hand(scene, raster.image, view.kind.network),
                self._now,
            )
            arms.hand = max(arms.hand, hand)
            if hand > 0.5:
                self._hand_at = self._now

    def _holds_back(self, arm: Arm | None) -> bool:
        """Whether a hand is over the board, and has not been there for too long."""
        lately = self._now - self._hand_at < _PATIENCE and self._now - self._arm_since < _RESTING
        return bool(arm and arm.over_board and lately)

    def _has_news(self, scene: Scene, arm: Arm | None) -> bool:
        """Whether a piece has settled out of reach of a hand that is not leaving.

        In quick play one hand comes as the other goes, and the whole board is never clear.
        """
        if not (arm and self._observer.arms.hand > 0.5):
            self._news_since = math.inf
            return False
        changes = cv2.bitwise_and(scene.clear.changes(scene.latest), arm.out_of_reach(scene))
        changes = cv2.morphologyEx(changes, cv2.MORPH_OPEN, NEIGHBOURS)
        news = cv2.countNonZero(changes) >= _LEAST_PIECE * scene.cell_area
        self._news_since = min(self._news_since, self._now) if news else math.inf
        return self._now - self._news_since >= _SETTLE and not self._observer.arms.is_leaving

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

    def _read(self, raster: Raster, arm: Arm | None, after: View | None) -> Observation | NoBoard:
        observer, image, scene = self._observer, raster.image, self._scene_for(raster)
        self._read_at, self._news_since, self._lull = self._now, math.inf, None
        self.picture = raster
        if scene and scene.is_dark and camera_advice.is_dark(image):
            self.view = NoBoard(camera_advice.no_board(image))
            return self.view
        view = self.view = self.reader.read(image, after=after, spares=True)
        if isinstance(view, NoBoard):
            self._watched &= self._now - self._moving_since < _FIDGETING
            return view
        near, rests = None, False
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
            alone = not (arm and arm.over_board)
            rests = self._now - self._arm_since >= _RESTING or (
                observer.works_round_a_hand and alone
            )
            if not rests and self._nothing_reaches_in(arm):
                view = replace(view, reading=replace(view.reading, hand_over_board=False))
        # One jump from one still picture to another is a cut, as in a slide show.
        watched = self._watched and self._jumps != 1
        seen = self._observe(raster, view, watched=watched, near=near, rests=rests)
        self._watched, self._jumps = True, 0
        if observer.scene is not scene:
            self.moving, self._anchors, self._arm_since = False, None, math.inf
        elif scene and arm:
            scene.accept(arm.out_of_reach(scene))
        return seen

    def _nothing_reaches_in(self, arm: Arm | None) -> bool:
        """Counters of the colour of skin can pass for a hand, which would cover far more."""
        scene = self._observer.scene
        if not (scene and self._watched) or (arm and arm.over_board):
            return False
        return scene.cells_changed() < _LEAST_HAND

    def _observe(
        self, raster: Raster, view: View, *, watched: bool, near: Points | None, rests: bool = False
    ) -> Observation:
        seen, self.view = self._observer.observe(
            raster, view, watched=watched, near=near, rests=rests
        )
        if view.kind.grid.upright and self._observer.scene:
            self._observer.scene.watch_face_alone()
        return seen

"""Teaches a set at a watched table: from arrangements that are copied, and from corrections."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.wording import Text, phrase
from foureyes.games.registry import GAMES
from foureyes.live.feeds import frozen
from foureyes.live.watcher import Watcher
from foureyes.profiles import store
from foureyes.profiles.contents import arrangements_for, configured, game_options
from foureyes.profiles.merging import merged
from foureyes.profiles.wording import Wording, renamable
from foureyes.referee.protocol import Settings
from foureyes.vision.reading.view import View
from foureyes.vision.sources.frames import Image
from foureyes.vision.teaching.traits import UNKNOWN

if TYPE_CHECKING:
    from foureyes.vision.teaching.course import Course

_BOX_OPTIONS = "tray", "tiles"


@dataclass
class _Teaching:
    name: str
    game: Game
    course: "Course"
    boards: list[Board]
    """One for each photo, taken or still to take."""
    known: Profile
    """What was stored under that name when teaching began."""
    before: tuple[Profile | None, Settings]
    """What was in use, to go back to."""
    result: tuple[Profile, list[str]] | None = None
    """What was learnt, and the sentences on how well."""
    retaking: int | None = None
    """The index of a photo that is to be taken again."""
    images: list[Image] = field(default_factory=list)
    version: str = ""
    """Changes with the `images`."""

    @property
    def step(self) -> int:
        """The index of the photo to take, or of the last."""
        following = min(self.course.photos, len(self.boards) - 1)
        return following if self.retaking is None else self.retaking

    @property
    def optional(self) -> bool:
        """The photo to take is a second try or an extra one, which can be done without."""
        extra = self.result is not None and self.course.photos < len(self.boards)
        return extra or self.retaking is not None

    @property
    def photo_due(self) -> bool:
        return self.optional or self.result is None


class Tutor:
    """Its methods may come from any thread. `name` is that of the profile in use."""

    def __init__(self, watcher: Watcher, name: str | None = None) -> None:
        self._watcher, self.name = watcher, name and store.tidy_name(name)
        self._teaching: _Teaching | None = None
        self._lock = threading.RLock()

    @property
    def name(self) -> str | None:
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        self._name = name
        self._watcher.keep(profile=name)

    def state(self) -> dict[str, Any]:
        words = self._watcher.wording.words
        teaching = self._teaching
        return {
            "name": self.name,
            "words": words,
            "teaching": teaching and _shown(teaching, self._watcher.language),
        }

    def ends_game(self, name: str | None) -> bool:
        """Whether using that profile would, as it is of another game or box."""
        return (
            self._settings_for(store.load(name) if name else None) != self._watcher.table.settings
        )

    def use(self, name: str | None) -> None:
        """Read with a stored profile from now on, or with none."""
        with self._lock:
            profile = store.load(name) if name else None
            self._teaching, self.name = None, name and store.tidy_name(name)
            self._switch(profile)

    def begin(
        self, name: str, game: str, *, tray: str | None = None, tiles: str | None = None
    ) -> None:
        """Ends the game on the table. The referee is silent until `save` or `cancel`."""
        from foureyes.vision.teaching.course import Course

        with self._lock:
            name = store.tidy_name(name)
            known = store.load(name) if name in store.names() else Profile()
            draft = configured(known, game, tray=tray, tiles=tiles)
            played, boards = arrangements_for(draft)
            in_use = self._watcher.profile, self._watcher.table.settings
            before = self._teaching.before if self._teaching else in_use
            self._teaching = _Teaching(
                name, played, Course(GAMES.kind(played.grid.game), draft), boards, known, before
            )
            self._switch(draft, refereeing=False)

    def rename(self, ours: str, theirs: str) -> None:
        with self._lock:
            teaching = self._begun()
            course, game = teaching.course, teaching.game.grid.game
            course.profile = configured(course.profile, game, words={ours: theirs})
            self._watcher.announce([])

    def put(self, cell: str, piece: str) -> None:
        """The arrangement differs from the one shown, as when the box lacks that tile."""
        with self._lock:
            teaching = self._begun(photo_due=True)
            game, step = teaching.game, teaching.step
            index, content = game.grid.parse_cell(cell), _content(game, piece)
            was = teaching.boards[step][index]
            for later, board in enumerate(teaching.boards[step:], step):
                if board[index] == was and (later == step or later >= teaching.course.photos):
                    teaching.boards[later] = (*board[:index], content, *board[index + 1 :])
            self._watcher.announce([])

    def take_photo(self, number: int) -> None:
        """By its number, so that a second tap cannot take the next. After the last, it learns."""
        from foureyes.profiles.report import report_sentences

        with self._lock:
            teaching = self._begun(photo_due=True)
            course, step = teaching.course, teaching.step
            if number != step + 1:
                raise InputError(phrase("photo {number} is the one to take now", number=step + 1))
            image, view = self._still_picture()
            tapped = view.pose.corners if view and self._watcher.corners else None
            course.add(
                image, teaching.boards[step], tapped, at=step if step < course.photos else None
            )
            teaching.images[step : step + 1], teaching.version = [image], secrets.token_hex(4)
            if course.photos == len(teaching.boards):
                teaching.result = None
                profile, check = course.finish()
                teaching.result = profile, report_sentences(profile, check, self._watcher.language)
            teaching.retaking = None
            self._watcher.announce([])

    def retake(self, number: int | None) -> None:
        """Go to a photo that has been taken, from 1. None leaves a second try or an extra photo."""
        with self._lock:
            teaching = self._begun()
            if number is not None:
                self.photo(number)
            if teaching.result:
                del teaching.boards[teaching.course.photos :]
            teaching.retaking = None if number is None else number - 1
            self._watcher.announce([])

    def photo(self, number: int) -> Image:
        if not 1 <= number <= len(images := self._begun().images):
            raise InputError(phrase("there is no photo {number} to take again", number=number))
        return images[number - 1]

    def one_more(self) -> None:
        with self._lock:
            teaching = self._begun()
            if not teaching.photo_due:
                teaching.boards.append(teaching.boards[-1])
            self._watcher.announce([])

    def save(self) -> None:
        with self._lock:
            teaching = self._begun()
            if not teaching.result:
                raise InputError(phrase("take the photos first"))
            profile = replace(teaching.result[0], words=teaching.course.profile.words)
            with store.editing():
                if not store.same(stored := store.stored_or_new(teaching.name), teaching.known):
                    profile = merged(teaching.known, profile, stored, teaching.game.grid.game)
                store.save(teaching.name, profile)
            self._teaching, self.name = None, teaching.name
            self._watcher.remark(
                "taught",
                phrase("Saved. Next time, choose the profile {profile}.", profile=self.name),
            )
            self._switch(profile)

    def cancel(self) -> None:
        with self._lock:
            before, self._teaching = self._begun().before, None
            self._watcher.use_profile(*before)

    def learn_correction(self, cell: str) -> Text:
        """Keep a photo with the cell as it has been corrected. Returns a sentence on the effect."""
        from foureyes.vision.teaching.fitting import teach
        from foureyes.vision.teaching.lessons import lesson_from, with_lessons

        with self._lock:
            table, (image, view) = self._watcher.table, self._still_picture()
            if not table.game or not table.referee or not view or self._teaching:
                raise InputError(phrase("I cannot see the board just now"))
            grid, board, turn = table.game.grid, table.referee.board, table.turn
            corrected, contents = grid.parse_cell(cell), [UNKNOWN] * grid.size
            # Other cells count only where the picture and the game so far agree beyond doubt.
            for index, seen in enumerate(turn):
                agreed = view.board[seen] == board[index] and seen not in view.unsure
                if agreed or index == corrected:
                    contents[seen] = board[index]
            lesson = lesson_from(image, view.pose, grid, contents, correction=True)
            with store.editing():
                name, known = self._profile_for(grid.game)
                known = configured(known, grid.game)
                if GAMES.kind(grid.game, known).grid != grid:
                    raise InputError(
                        phrase("the profile {profile} is now of another board", profile=name)
                    )
                profile, check = teach(view.kind, with_lessons(known, [lesson]))
                store.save(name, profile)
            self.name = name
            self._switch(profile)
            if check.learnt:
                return phrase("Learnt, and kept in the profile {profile}.", profile=name)
            return phrase(
                "Kept in the profile {profile}. It takes effect once more corrections bear it out.",
                profile=name,
            )

    def _profile_for(self, game: str) -> tuple[str, Profile]:
        """The one in use if it suits the game; else one kept for that game's corrections."""
        profile = self._watcher.profile
        if self.name and profile and profile.game in (None, game):
            # It may have been taught more since it was loaded.
            return self.name, store.stored(self.name) if self.name in store.names() else profile
        name = f"my-{game}"
        known, camera = (
            store.stored_or_new(name),
            profile or Profile(),
        )
        return name, replace(
            known, mirrored=camera.mirrored, bend=camera.bend, aspect=camera.aspect
        )

    def _switch(self, profile: Profile | None, *, refereeing: bool = True) -> None:
        """A game goes on under another profile, unless that is of another game or box."""
        watcher, wanted = self._watcher, self._settings_for(profile)
        afresh = wanted != watcher.table.settings or refereeing != watcher.refereeing
        watcher.use_profile(profile, wanted if afresh else None, refereeing=refereeing)

    def _settings_for(self, profile: Profile | None) -> Settings:
        settings = self._watcher.table.settings
        options = {k: v for k, v in settings.options.items() if k not in _BOX_OPTIONS}
        wanted = replace(settings, options=options | game_options(profile))
        if profile and profile.game not in (None, self._game_name()):
            return replace(wanted, game=profile.game, rules=None, players=None)
        return wanted

    def _game_name(self) -> str | None:
        table = self._watcher.table
        return table.game.grid.game if table.game else table.settings.game

    def _begun(self, *, photo_due: bool = False) -> _Teaching:
        if not self._teaching:
            raise InputError(phrase("no set is being taught"))
        if photo_due and not self._teaching.photo_due:
            raise InputError(phrase("all the photos have been taken"))
        return self._teaching

    def _still_picture(self) -> tuple[Image, View | None]:
        frame, view, moving = self._watcher.latest()
        if frame is None:
            raise InputError(phrase("there is no picture yet"))
        if frozen(self._watcher.feed):
            raise InputError(phrase("the picture is frozen: get the camera going, and try again"))
        if moving or (isinstance(view, View) and view.reading.hand_over_board):
            raise InputError(phrase("keep hands off the board for a moment, and try again"))
        return frame.image, view if isinstance(view, View) else None


def _content(game: Game, piece: str) -> int:
    return EMPTY if piece == game.grid.contents[EMPTY] else game.parse_piece(piece)


def _shown(teaching: _Teaching, language: str) -> dict[str, Any]:
    game, grid, course = teaching.game, teaching.game.grid, teaching.course
    wording, step = Wording(course.profile, language=language), teaching.step
    board, earlier = teaching.boards[step], teaching.boards[max(step - 1, 0)]
    return {
        "name": teaching.name,
        "game": grid.game,
        "rows": grid.rows,
        "columns": grid.columns,
        "upright": grid.upright,
        "photo": step + 1,
        "photos": len(teaching.boards),
        "taken": len(teaching.images),
        "optional": teaching.optional,
        "version": teaching.version,
        "cells": [
            {
                "name": grid.cell_name(cell),
                "piece": grid.contents[held],
                "words": wording.theirs(game.describe(held) if held else phrase("empty")),
                "changed": held != earlier[cell],
            }
            for cell, held in enumerate(board)
        ],
        "renamable": renamable(grid.game),
        "words": wording.words,
        "report": teaching.result[1] if teaching.result and not teaching.photo_due else None,
    }

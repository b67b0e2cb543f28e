"""The verdict on one photo: what stands on the board, who has won, and what is wrong."""

import base64
import html
from dataclasses import asdict, dataclass, field
from typing import Any, cast

import numpy as np

from foureyes.api.photo import Photo
from foureyes.api.pictures import PictureLike, name_of, picture_of
from foureyes.api.places import Places, Point, Spare
from foureyes.engine.errors import InputError
from foureyes.engine.game import NumberedGame, choose_rules
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice, chosen
from foureyes.profiles.wording import Wording
from foureyes.referee.events import cell_names
from foureyes.vision.finding.corners import Corners, checked_corners
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading.overlay import draw_overlay
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import Picture, encode_jpeg

_NO_PICTURE = "this verdict holds no picture: only `foureyes.read` gives one"


@dataclass(frozen=True)
class WinningGroup:
    """Cells whose pieces win together."""

    cells: list[str]
    shared: list[str]
    """What the pieces have in common, such as "tall" or "red"."""


@dataclass(frozen=True)
class Verdict:
    """What `foureyes read` says of one picture. Cells and boards are in notation."""

    source: str
    found: bool
    game: str | None = None
    board: str | None = None
    """The best guess for every cell."""
    unsure: list[str] = field(default_factory=list)
    """The cells that we would not swear to."""
    corners: list[list[float]] | None = None
    """The centres of the corner cells, clockwise from far left, in the full upright picture."""
    wins: list[WinningGroup] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why no legal game leads to this board."""
    camera_advice: list[str] = field(default_factory=list)
    unnumbered: list[str] = field(default_factory=list)
    """The cells whose piece shows no number. In `board`, only their colour means anything."""

    # No field: verdicts compare, print and convert by the fields above alone.
    _photo = cast("Photo | None", None)

    @property
    def probabilities(self) -> dict[str, dict[str, float]]:
        """For each cell, the chance of each content, likeliest first. "." is empty."""
        return self._photo.probabilities if self._photo else {}

    @property
    def centres(self) -> dict[str, Point]:
        """Each cell's centre as (x, y), in pixels of the full upright picture."""
        return self._places().centres if self._photo and self.found else {}

    @property
    def spares(self) -> list[Spare]:
        """The Quarto pieces that stand beside the board, from left to right in the picture."""
        return list(self._photo.spares) if self._photo else []

    @property
    def hand(self) -> str | None:
        """The Quarto piece that is set apart, or the UNO Quatro tiles that are held up."""
        return self._photo.hand if self._photo else None

    def to_board(self, x: float, y: float, height: float = 0) -> Point:
        """From pixels to board coordinates in cells: a1 is (0, 0), and c2 is (2, 1).

        The pixel shows something that is `height` cells above the board.
        """
        return self._places().to_board(x, y, height)

    def to_picture(self, x: float, y: float, height: float = 0) -> Point:
        """From board coordinates, and a height above the board in cells, to pixels."""
        return self._places().to_picture(x, y, height)

    def overlay(self, *, rgb: bool = False) -> Image:
        """The picture with the reading drawn on it, reduced if it was big. BGR, unless `rgb`."""
        if not self._photo:
            raise InputError(_NO_PICTURE)
        image = overlay_of(self, self._photo.image, self._photo.view)
        return np.ascontiguousarray(image[..., ::-1]) if rgb else image

    def _places(self) -> Places:
        if not (places := self._photo and self._photo.places):
            raise InputError(_NO_PICTURE if self.found else f"no board was found in {self.source}")
        return places

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        lines = [f"{self.game}: {self.board}" if self.found else "No board was found."]
        lines += [f"Wins: {', '.join(win.cells)} ({', '.join(win.shared)})" for win in self.wins]
        lines += [f"Unsure of {', '.join(self.unsure)}"] if self.unsure else []
        lines += [f"No number on {', '.join(self.unnumbered)}"] if self.unnumbered else []
        caption = "<br>".join(map(html.escape, [*lines, *self.problems, *self.camera_advice]))
        jpeg = base64.b64encode(encode_jpeg(self.overlay()) if self._photo else b"").decode()
        image = f'<img src="data:image/jpeg;base64,{jpeg}" width="640" alt="The reading">'
        return f"<figure>{image if jpeg else ''}<figcaption>{caption}</figcaption></figure>"


class PhotoReader:
    """Reads photo after photo with the same choices, loading the models once."""

    def __init__(
        self,
        game: str | None = None,
        rules: str | None = None,
        corners: Corners | None = None,
        choice: Choice | None = None,
    ) -> None:
        self.choice = choice or Choice()
        game = game or self.choice.game
        self._game = game and GAMES.named(game).grid.game
        self._rules, self._corners = rules, corners
        self._reader: BoardReader | None = None
        check_rules(self._game, rules)

    def look(self, picture: Picture) -> View | NoBoard:
        profile = self.choice.profile
        if self._corners is not None:
            corners = picture.from_full(self._corners)
            return GAMES.reader(self._game, profile=profile, corners=corners).read(picture.image)
        self._reader = self._reader or GAMES.reader(self._game, profile=profile)
        return self._reader.read(picture.image)

    def read(self, source: str, picture: Picture) -> Verdict:
        """A verdict that keeps its picture."""
        verdict = self.judge(source, picture, view := self.look(picture))
        photo = Photo(picture, view, self.choice, self._rules, tapped=self._corners is not None)
        object.__setattr__(verdict, "_photo", photo)
        return verdict

    def judge(self, source: str, picture: Picture, view: View | NoBoard) -> Verdict:
        # What is said of the light must not be put in the owner's word for a light piece.
        translated = Wording(None, language=self.choice.language).theirs
        if isinstance(view, NoBoard):
            return Verdict(
                source, found=False, game=self._game, camera_advice=[translated(view.advice)]
            )
        grid = view.reading.grid
        game = GAMES.on(grid)
        if isinstance(game, NumberedGame):
            game = game.without_numbers(view.unnumbered)
        rules = choose_rules(game, self._rules)
        return Verdict(
            source,
            found=True,
            game=grid.game,
            board=grid.format_board(view.board),
            unsure=cell_names(grid, view.unsure),
            corners=picture.to_full(view.pose.corners).round(1).tolist(),
            wins=[
                WinningGroup(cell_names(grid, win.cells), list(win.shared))
                for win in game.wins(view.board, rules)
            ],
            problems=list(map(self.choice.wording.theirs, game.problems(view.board, rules))),
            camera_advice=[*map(translated, view.advice)],
            unnumbered=cell_names(grid, view.unnumbered),
        )


def read(
    path: PictureLike,
    *,
    game: str | None = None,
    rules: str | None = None,
    corners: Corners | None = None,
    profile: str | None = None,
    rgb: bool = False,
    lang: str | None = None,
) -> Verdict:
    """Read the board in a picture. Raises `InputError` for a bad picture or choice.

    `path` may also be a file's bytes, an open file, a PIL image or an array, which is BGR as
    OpenCV gives it, unless `rgb`.
    """
    points = None if corners is None else checked_corners(corners)
    reader = PhotoReader(game, rules, points, chosen(profile, game, lang))
    return reader.read(name_of(path), picture_of(path, rgb=rgb))


def overlay_of(verdict: Verdict, image: Image, view: View | NoBoard) -> Image:
    """The picture with the reading drawn on it, and the winning cells boxed."""
    if isinstance(view, NoBoard):
        return image
    names = {name for win in verdict.wins for name in win.cells}
    return draw_overlay(image, view, map(view.reading.grid.parse_cell, sorted(names)))


def check_rules(game: str | None, rules: str | None) -> None:
    """Refuse rules that the game, or every game, lacks before any picture is read."""
    if rules is None:
        return
    known: dict[str, None] = {}
    for candidate in map(GAMES.named, [game] if game else list(GAMES)):
        try:
            choose_rules(candidate, rules)
        except InputError:
            if game:
                raise
            known |= dict.fromkeys(candidate.rule_sets)
        else:
            return
    raise InputError(f"no game has rules called {rules!r}: choose from {', '.join(known)}")

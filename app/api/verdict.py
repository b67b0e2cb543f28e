"""The verdict on one photo: what stands on the board, who has won, and what is wrong."""

import base64
import html
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from foureyes.api.pictures import PictureLike, name_of, picture_of
from foureyes.engine.errors import InputError
from foureyes.engine.game import NumberedGame, choose_rules
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice, chosen
from foureyes.profiles.wording import Wording
from foureyes.referee.events import cell_names
from foureyes.vision.finding.corners import Corners, checked_corners
from foureyes.vision.reading.overlay import draw_overlay
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import Picture, decode_picture, encode_jpeg

if TYPE_CHECKING:
    from foureyes.vision.reader import BoardReader


@dataclass(frozen=True)
class WinningGroup:
    """Cells whose pieces win together."""

    cells: list[str]
    shared: list[str]
    """What the pieces have in common, such as "tall" or "red"."""


@dataclass(frozen=True)
class _Details:
    """What a verdict knows beyond its JSON."""

    probabilities: dict[str, dict[str, float]] = field(default_factory=dict)
    centres: dict[str, tuple[float, float]] = field(default_factory=dict)
    overlay: bytes = b""
    """As a JPEG, so that a list of a thousand verdicts fits in memory."""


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
    _details = _Details()

    @property
    def probabilities(self) -> dict[str, dict[str, float]]:
        """For each cell, the chance of each content, likeliest first. "." is empty."""
        return self._details.probabilities

    @property
    def centres(self) -> dict[str, tuple[float, float]]:
        """Each cell's centre as (x, y), in pixels of the full upright picture."""
        return self._details.centres

    def overlay(self, *, rgb: bool = False) -> Image:
        """The picture with the reading drawn on it, reduced if it was big. BGR, unless `rgb`."""
        if not self._details.overlay:
            raise InputError("this verdict holds no picture: only `foureyes.read` gives one")
        image = decode_picture(self._details.overlay).image
        return np.ascontiguousarray(image[..., ::-1]) if rgb else image

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        lines = [f"{self.game}: {self.board}" if self.found else "No board was found."]
        lines += [f"Wins: {', '.join(win.cells)} ({', '.join(win.shared)})" for win in self.wins]
        lines += [f"Unsure of {', '.join(self.unsure)}"] if self.unsure else []
        lines += [f"No number on {', '.join(self.unnumbered)}"] if self.unnumbered else []
        caption = "<br>".join(map(html.escape, [*lines, *self.problems, *self.camera_advice]))
        jpeg = base64.b64encode(self._details.overlay).decode()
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
    picture = picture_of(path, rgb=rgb)
    view = reader.look(picture)
    verdict = reader.judge(name_of(path), picture, view)
    overlay = encode_jpeg(overlay_of(verdict, picture.image, view))
    details = _Details(overlay=overlay)
    if isinstance(view, View):
        grid, places = view.reading.grid, picture.to_full(view.pose.centres).round(1).tolist()
        centres = {grid.cell_name(cell): (x, y) for cell, (x, y) in enumerate(places)}
        details = _Details(_probabilities(view), centres, overlay)
    object.__setattr__(verdict, "_details", details)
    return verdict


def overlay_of(verdict: Verdict, image: Image, view: View | NoBoard) -> Image:
    """The picture with the reading drawn on it, and the winning cells boxed."""
    if isinstance(view, NoBoard):
        return image
    names = {name for win in verdict.wins for name in win.cells}
    return draw_overlay(image, view, map(view.reading.grid.parse_cell, sorted(names)))


def _probabilities(view: View) -> dict[str, dict[str, float]]:
    """The board's own content has the chance that the whole board gives it, as `unsure` does.

    The other contents share the rest as the cell by itself suggests.
    """
    grid, chances = view.reading.grid, view.reading.probabilities + 1e-12
    board, confidence = view.kind.decoder.decode(view.reading)
    chosen = np.arange(grid.size), np.array(board)
    chances[chosen] = 0
    chances *= (1 - confidence.clip(0, 1))[:, None] / chances.sum(axis=1, keepdims=True)
    chances[chosen] = confidence.clip(0, 1)
    return {
        grid.cell_name(cell): {grid.contents[held]: float(row[held]) for held in np.argsort(-row)}
        for cell, row in enumerate(chances)
    }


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

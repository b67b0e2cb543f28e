"""A picture that has been read, kept so that more can be asked of it later."""

from functools import cached_property

import numpy as np

from foureyes.api.places import Places, Spare
from foureyes.calibration.pose import Points
from foureyes.games.advice import HandReader
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice
from foureyes.vision.reader import BoardReader
from foureyes.vision.reading.view import NoBoard, View
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import Picture, decode_picture, encode_jpeg

_QUALITY = 93


class Photo:
    """What stands beside the board is read only when it is first asked for."""

    def __init__(
        self,
        picture: Picture,
        view: View | NoBoard,
        choice: Choice,
        rules: str | None,
        *,
        tapped: bool,
    ) -> None:
        self.view, self.choice, self.rules = view, choice, rules
        self._scale, self._tapped = picture.scale, tapped
        # As a JPEG, so that a list of a thousand verdicts fits in memory.
        self._jpeg = encode_jpeg(picture.image, _QUALITY)

    @property
    def image(self) -> Image:
        return decode_picture(self._jpeg).image

    @property
    def places(self) -> Places | None:
        return Places(self.view, self._scale) if isinstance(self.view, View) else None

    @cached_property
    def probabilities(self) -> dict[str, dict[str, float]]:
        return _probabilities(self.view) if isinstance(self.view, View) else {}

    @cached_property
    def spares(self) -> list[Spare]:
        places, view = self.places, self._with_spares
        return places.spares(view, view.board) if places and view else []

    @cached_property
    def hand(self) -> str | None:
        if (view := self._with_spares) is None:
            return None
        adviser = GAMES.adviser(view.reading.grid.game)
        if not isinstance(adviser, HandReader):
            return None
        return adviser.hand_in(self._reader(view), self.image, view)

    @cached_property
    def _with_spares(self) -> View | None:
        if not isinstance(view := self.view, View):
            return None
        if view.spares or not view.kind.network.crop.standing:
            return view
        again = self._reader(view).read(self.image, after=view, spares=True)
        return again if isinstance(again, View) else view

    def _reader(self, view: View) -> BoardReader:
        corners: Points | None = view.pose.corners if self._tapped else None
        return GAMES.reader(view.reading.grid.game, profile=self.choice.profile, corners=corners)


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

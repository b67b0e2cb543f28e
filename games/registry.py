"""The one list of games, and the way to each one's parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game, plain_name
from foureyes.engine.grid import Board, Grid

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from foureyes.calibration.profile import Profile
    from foureyes.games.advice import Adviser, Reviewer
    from foureyes.games.moves import Moves
    from foureyes.games.shapes import Look
    from foureyes.referee.protocol import Referee
    from foureyes.vision.reader import BoardReader
    from foureyes.vision.reading.kind import BoardKind


class Registry:
    """Iterates over the games' names. A part is imported when it is first asked for.

    Each method raises `InputError` for a name that is no game's.
    """

    def __init__(self, packages: dict[str, str]) -> None:
        self.packages = packages
        """The package of each game, by the name that `--game` and records give it."""

    def __iter__(self) -> Iterator[str]:
        return iter(self.packages)

    @property
    def usual(self) -> str:
        """The game that is meant when nothing says which: the first."""
        return next(iter(self))

    def named(self, name: str) -> Game:
        """The game's rules and notation, on its stock board."""
        return self._module(name).GAME

    def grid(self, name: str) -> Grid:
        return self.named(name).grid

    def on(self, grid: Grid) -> Game:
        """The game that is played on a grid, which a profile may have resized."""
        game_class: Any = type(self.named(grid.game))
        return game_class(grid)

    def referee(self, name: str) -> "type[Referee]":
        return self._module(name, ".referee").REFEREE

    def adviser(self, name: str) -> "Adviser[Any]":
        return self._module(name, ".adviser").ADVISER

    def reviewer(self, name: str) -> "Reviewer | None":
        exists = (self.folder(name) / "review.py").is_file()
        return self._module(name, ".review").REVIEWER if exists else None

    def piece_sizes(self, name: str) -> tuple[float, float, float] | None:
        """If pieces can hide one another: their radius, least and greatest height, in cells."""
        return getattr(self._module(name), "PIECE_SIZES", None)

    def moves(self, name: str) -> "Moves[Any]":
        return self._module(name, ".moves").MOVES

    def look(self, name: str) -> "Look":
        return self._module(name, ".look")

    def kind(self, name: str, profile: "Profile | None" = None) -> "BoardKind":
        """What the camera must know of the game's board, at the size that a profile gives it."""
        return self._module(name, ".decoder").KIND.sized(profile)

    def reader(
        self,
        name: str | None = None,
        *,
        profile: "Profile | None" = None,
        corners: "ArrayLike | None" = None,
    ) -> "BoardReader":
        """A reader of the named game, or else of the profile's, or else of whichever it sees."""
        from foureyes.vision.reader import BoardReader

        name = name or (profile.game if profile else None)
        kinds = [self.kind(each, profile) for each in ([name] if name else self)]
        return BoardReader(kinds, profile=profile, corners=corners)

    def arrangements(self, grid: Grid, pieces: Sequence[str] = ()) -> list[Board]:
        """The boards to copy for teaching. `pieces` are the set's, if it is not the stock one."""
        contents = [grid.contents.index(piece) for piece in pieces]
        return self._module(grid.game, ".teaching").arrangements(grid, contents)

    def box_parser(self, name: str) -> Callable[[Mapping[str, object], Grid], Any] | None:
        """If boxes differ: from the options `tray` and `tiles` to a box's `grid` and `tiles`."""
        return getattr(self._module(name, ".teaching"), "parse_box", None)

    def folder(self, name: str) -> Path:
        """Where the game's `panel.js` and `demo` are."""
        return Path(self._module(name).__file__).parent

    def _module(self, name: str, part: str = "") -> Any:
        if (key := plain_name(name)) not in self.packages:
            raise InputError(f"{name!r} is not a game: choose from {', '.join(self)}")
        return import_module(self.packages[key] + part)


GAMES = Registry(
    {
        "quarto": "foureyes.games.quarto",
        "uno-quatro": "foureyes.games.uno_quatro",
        "quadroplace": "foureyes.games.quadroplace",
    }
)

"""What a profile says about a game's box: the size of its board, its pieces and their names."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foureyes.calibration.pose import BoardPose
from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import counted, phrase
from foureyes.games.registry import GAMES
from foureyes.profiles.wording import checked_words

_FARTHEST_PIXEL = 1e5


def configured(
    profile: Profile,
    game: str,
    *,
    tray: str | None = None,
    tiles: str | None = None,
    words: Mapping[str, str] | None = None,
) -> Profile:
    """The profile as one of `game`, with whatever is given changed."""
    wanted = GAMES.named(game)
    game = wanted.grid.game
    if profile.game not in (None, game):
        taught = GAMES.named(profile.game).title
        raise InputError(
            phrase(
                "that profile is of {taught}: give the {game} set another name",
                taught=taught,
                game=wanted.title,
            )
        )
    profile = replace(profile, game=game, words=checked_words(game, profile.words, words or {}))
    if tray is None and tiles is None:
        return profile
    if (parse_box := GAMES.box_parser(game)) is None:
        raise InputError(f"{wanted.title} has no tray or tiles to describe")
    grid = GAMES.kind(game, profile).grid
    box = parse_box({"tray": tray, "tiles": tiles}, grid)
    if profile.lessons and box.grid != grid:
        raise InputError(
            phrase("that profile was taught on a tray of another size: use another name")
        )
    pieces = profile.pieces if tiles is None else tuple(grid.contents[t] for t in box.tiles)
    return replace(profile, shape=(box.grid.rows, box.grid.columns), pieces=pieces)


def arrangements_for(profile: Profile) -> tuple[Game, list[Board]]:
    """The game that a profile names, and the boards to copy for teaching it."""
    grid = GAMES.kind(str(profile.game), profile).grid
    return GAMES.on(grid), GAMES.arrangements(grid, profile.pieces)


def game_options(profile: Profile | None) -> dict[str, str]:
    """The box, as referees and advisers take it."""
    options = {}
    if profile and profile.shape:
        options["tray"] = f"{profile.shape[1]}x{profile.shape[0]}"
    if profile and profile.pieces:
        options["tiles"] = " ".join(profile.pieces)
    return options


def summary(profile: Profile) -> str:
    """One line for a list."""
    corrections = sum(lesson.correction for lesson in profile.lessons)
    parts = [
        GAMES.named(profile.game).title if profile.game else "a camera alone",
        profile.shape and f"{profile.shape[1]} columns of {profile.shape[0]}",
        profile.pieces and counted(len(profile.pieces), "tile"),
        profile.lessons and counted(len(profile.lessons) - corrections, "photo"),
        corrections and counted(corrections, "correction"),
        profile.bend and f"lens {profile.bend:+.2f}",
        profile.mirrored and "mirrored",
        *(f"{ours}={theirs}" for ours, theirs in profile.words.items()),
    ]
    return ", ".join(str(part) for part in parts if part)


def check_contents(profile: Profile) -> None:
    """Refuse a well-formed file that makes no sense in its game."""
    if profile.game is None:
        if profile.lessons or profile.words or game_options(profile):
            raise InputError("it names no game")
        return
    if profile.game not in GAMES:
        raise InputError(f"this foureyes knows no game called {profile.game[:40]!r}")
    if profile.shape and min(profile.shape) < 0:
        raise InputError("its board has no size")
    blank = Profile(words=profile.words)
    again = configured(blank, profile.game, words={}, **game_options(profile))
    if (again.words, again.pieces) != (profile.words, profile.pieces):
        raise InputError("its words or pieces are not as foureyes writes them")
    grid = GAMES.kind(profile.game, profile).grid
    for lesson in profile.lessons:
        if len(lesson.cells) != grid.size or not {*lesson.cells} <= {None, *grid.contents}:
            raise InputError("a photo's position is not one of its game")
        if not _is_board(lesson.corners, grid):
            raise InputError("a photo's corners are not those of a board")


def _is_board(corners: np.ndarray, grid: Grid) -> bool:
    if np.abs(corners).max() > _FARTHEST_PIXEL:
        return False
    with np.errstate(all="ignore"):
        return BoardPose.from_corners(corners, grid.rows, grid.columns, (1, 1)).is_plausible

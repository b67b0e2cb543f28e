"""The options that several commands share."""

import re
from typing import Annotated

import typer

from foureyes import terminal
from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed
from foureyes.games.registry import GAMES
from foureyes.languages import chosen_language, codes
from foureyes.vision.finding.corners import Corners, checked_corners

GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help=f"{listed(GAMES, 'or')}. Recognised from the picture when left out.",
    ),
]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="Quarto: standard, squares, anti, points, points-squares. "
        "QuadroPlace: easy, medium, hard.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
StrictOption = Annotated[
    bool, typer.Option("--strict", help="A quarto wins only when a player calls it.")
]
ModeOption = Annotated[
    str | None,
    typer.Option(
        "--mode",
        metavar="MODE",
        help="announce: a quarto is called at once. family: it waits, hints, then calls. "
        "strict: as --strict.",
    ),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="LANG",
        help=f"{listed(codes(), 'or')}. The system's when left out, but English with --json.",
    ),
]
PlayersOption = Annotated[
    int | None, typer.Option("--players", metavar="N", help="How many play UNO Quatro: 2 to 4.")
]
TimeLimitOption = Annotated[
    float | None,
    typer.Option(
        "--time-limit",
        metavar="MINUTES",
        min=0.1,
        max=600,
        help="Of a QuadroPlace round; 10 usually.",
    ),
]
HandOption = Annotated[
    str | None,
    typer.Option(
        "--hand",
        metavar="PIECE",
        help='The piece to place, as "f" or "tall dark round hollow"; or tiles, as "r4 b3 g2".',
    ),
]
SecondsOption = Annotated[
    float | None, typer.Option("--seconds", metavar="S", help="How long the search may take.")
]
PortOption = Annotated[
    int | None,
    typer.Option(
        "--port",
        metavar="N",
        min=0,
        max=65535,
        help="The page's port. The first free one from 8640 when left out.",
    ),
]
NoBrowserOption = Annotated[
    bool, typer.Option("--no-browser", help="Do not open the page; the system's voice speaks.")
]
LinkOnlyOption = Annotated[
    bool, typer.Option("--no-browser", help="With --page, only print the page's address.")
]
TrustCameraOption = Annotated[
    bool,
    typer.Option("--trust-camera", help="Accept any certificate from an https or rtsps --camera."),
]
CornersOption = Annotated[
    str | None,
    typer.Option(
        "--corners",
        metavar='"X,Y X,Y X,Y X,Y"',
        help="Where the board is, if it is not found: the centres of its four corner cells in "
        "pixels, clockwise from far left.",
    ),
]
ProfileOption = Annotated[
    str | None,
    typer.Option("--profile", metavar="NAME", help="A set that `foureyes calibrate` has taught."),
]


def speak(lang: str | None, as_json: bool) -> str:
    """Set the terminal's language from `--lang`, and return its code."""
    terminal.speak_in(code := chosen_language(lang, system=not as_json))
    return code


def game_options(time_limit: float | None) -> dict[str, float]:
    """The referee counts in seconds, and people in minutes."""
    return {"time_limit": 60 * time_limit} if time_limit else {}


def parse_corners(text: str | None) -> Corners | None:
    """Four points, from eight numbers with any commas, spaces or brackets between them."""
    if text is None:
        return None
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise InputError(f'--corners needs four points, as "X,Y X,Y X,Y X,Y", not {text!r}')
    return checked_corners(tuple(zip(numbers[::2], numbers[1::2], strict=True)))

"""The corners that were tapped in each camera's picture. They are kept in the game's record."""

from contextlib import suppress

from foureyes.games.registry import GAMES
from foureyes.recordings.log import DAMAGE
from foureyes.referee.inputs import Keep
from foureyes.referee.table import Table
from foureyes.refereeing.session import Session
from foureyes.vision.finding.corners import Corners, checked_corners


def keep_corners(
    session: Session, camera: str, corners: Corners | None, *, tapped: bool = True
) -> None:
    """In the camera's full-size pixels. None forgets them. Not `tapped`, they were followed."""
    table = session.table
    kept = table.kept.get("corners")
    others = {k: v for k, v in kept.items() if k != camera} if isinstance(kept, dict) else {}
    if corners is not None:
        points = [[round(x), round(y)] for x, y in corners]
        others[camera] = {"game": table.expected_game, "points": points}
    if others != (kept or {}):
        session.apply(Keep({"corners": others}, chosen=tapped))


def kept_corners(table: Table, camera: str) -> tuple[Corners | None, str | None]:
    """The corners and their game, unless the table is now at another."""
    with suppress(*DAMAGE):
        kept = table.kept["corners"][camera]
        game = kept["game"] and GAMES.named(kept["game"]).grid.game
        if table.expected_game in (None, game) or game is None:
            return checked_corners(kept["points"]), game
    return None, None

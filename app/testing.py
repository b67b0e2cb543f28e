"""Photos and games as tests."""

from pathlib import Path
from typing import Any

from foureyes.api import matching
from foureyes.api.pictures import PictureLike
from foureyes.api.verdict import Verdict, read
from foureyes.engine.wording import listed
from foureyes.profiles.choice import chosen
from foureyes.vision.finding.corners import Corners

__all__ = ["assert_reads", "assert_replays"]


def assert_reads(
    picture: PictureLike,
    board: str,
    *,
    game: str | None = None,
    corners: Corners | None = None,
    profile: str | None = None,
    rgb: bool = False,
) -> Verdict:
    """Read a picture, and compare it with a board in notation, under any quarter turn.

    Raises `AssertionError` with both boards side by side, and `InputError` for a bad argument.
    """
    __tracebackhide__ = True  # So that pytest points at the test.
    rules, expected = matching.written_board(board, game, chosen(profile, game))
    verdict = read(picture, game=game, corners=corners, profile=profile, rgb=rgb)
    grid, source = rules.grid, verdict.source
    if verdict.board is None:
        raise AssertionError(f"{source}: {' '.join(verdict.camera_advice)}")
    if verdict.game != grid.game:
        raise AssertionError(f"{source} is read as {verdict.game}, not {grid.game}")
    seen = rules.parse_board(verdict.board)
    seen = matching.turned(seen, matching.closest_turn(grid, expected, seen))
    if wrong := matching.differing(expected, seen):
        title = f"{source} is read differently on {listed(sorted(map(grid.cell_name, wrong)))}:"
        raise AssertionError("\n".join([title, "", *matching.side_by_side(grid, expected, seen)]))
    return verdict


def assert_replays(recording: Path | str) -> list[dict[str, Any]]:
    """Referee a recording or a report again, as `foureyes replay --check` does.

    Raises `AssertionError` with the difference, if the moves, faults, calls or result are not as
    recorded, and `InputError` if it cannot be read. Returns the events.
    """
    from foureyes.api.checking import check
    from foureyes.api.replaying import Replay
    from foureyes.referee.protocol import Settings

    __tracebackhide__ = True
    checked = check(Replay(Path(recording), Settings()))
    if checked.difference:
        raise AssertionError("\n".join(checked.difference))
    return checked.events

"""Photos and games as tests."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from foureyes.api import matching
from foureyes.api.pictures import PictureLike
from foureyes.api.verdict import Verdict, read
from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed
from foureyes.profiles.choice import chosen
from foureyes.vision.finding.corners import Corners, checked_corners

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


def assert_replays(
    recording: Path | str,
    *,
    moves: str | None = None,
    board: str | None = None,
    winner: int | None = None,
    game: str | None = None,
    rules: str | None = None,
    mode: str | None = None,
    players: int | None = None,
    calls: Iterable[tuple[int, int]] = (),
    corners: Corners | None = None,
    profile: str | None = None,
) -> list[dict[str, Any]]:
    """Referee photos, a video, a recording or a report, and return the events.

    Its one game must have the `moves`, last `board` and `winner` that are given, under any quarter
    turn. The winner 0 is nobody. With none of the three, this does as `foureyes replay --check`.
    Raises `AssertionError` with the difference, and `InputError` for a bad argument or file.
    """
    from foureyes.api import checking, comparing
    from foureyes.api.replaying import Call, Replay
    from foureyes.referee.protocol import Settings

    __tracebackhide__ = True
    if not isinstance(moves, str | None):
        raise InputError(f'moves must be text, such as "0@c1 9@c4", not {type(moves).__name__}')
    if winner is not None and (type(winner) is not int or winner < 0):
        raise InputError(f"the winner is a player's number, or 0 for nobody, not {winner!r}")
    choice, settings = chosen(profile, game), Settings(game, rules, False, players).in_mode(mode)
    made = [Call(player, frame) for frame, player in calls]
    points = None if corners is None else checked_corners(corners)
    run = Replay(Path(recording), settings, made, choice, points)
    if (moves, board, winner) == (None, None, None):
        checked = checking.check(run)
        if checked.difference:
            raise AssertionError("\n".join(checked.difference))
        return checked.events

    checked = checking.unaided(run)
    if not (lines := comparing.count_difference(1, checked.games)):
        (seen,) = checked.games
        if moves is not None:
            lines += comparing.moves_difference(moves, seen)
        if board is not None:
            last = matching.written_board(board, seen.grid.game, choice)[1]
            lines += comparing.board_difference(last, seen)
        if winner is not None:
            lines += comparing.winner_difference(winner or None, seen)
    if lines:
        raise AssertionError("\n".join([f"{recording} is refereed differently.", *lines]))
    return checked.events

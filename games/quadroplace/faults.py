"""Which rule of QuadroPlace a board breaks, and how to put it right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foureyes.engine.errors import IllegalMoveError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.inference import too_alike, too_many
from foureyes.engine.quadroplace.patterns import CELLS, DIAGONAL_NEIGHBOURS, STRAIGHT_NEIGHBOURS
from foureyes.engine.quadroplace.position import Move, Position, Turn
from foureyes.engine.quadroplace.rules import SIDE_NAMES, SIDES, opponent
from foureyes.engine.wording import Text, in_turn, joined, of_several, phrase, plural, who
from foureyes.referee.events import cells_at
from foureyes.referee.faults import displaced
from foureyes.referee.protocol import UNDER_WAY, Fault


@dataclass(frozen=True)
class _Change:
    board: Board
    seen: Board

    def lost(self, side: int) -> tuple[int, ...]:
        return tuple(cell for cell in CELLS if self.board[cell] == side != self.seen[cell])

    def gained(self, side: int) -> tuple[int, ...]:
        return tuple(cell for cell in CELLS if self.seen[cell] == side != self.board[cell])

    @property
    def cells(self) -> tuple[int, ...]:
        return tuple(cell for cell in CELLS if self.board[cell] != self.seen[cell])

    def fault(self, kind: str, reason: Text) -> Fault:
        repairs = []
        for side in SIDES:
            lost, gained = self.lost(side), self.gained(side)
            if len(lost) == len(gained) == 1:
                repairs.append(
                    phrase(
                        "take the piece {now} and put it back {where}",
                        now=_at(gained),
                        where=_at(lost),
                    )
                )
                continue
            colour = {"kind": phrase(SIDE_NAMES[side]), "kinds": of_several(SIDE_NAMES[side])}
            if gained:
                repairs.append(
                    plural(
                        "take off the {kind} piece {where}",
                        "take off the {kinds} pieces {where}",
                        len(gained),
                        where=_at(gained),
                        **colour,
                    )
                )
            if lost:
                repairs.append(
                    plural(
                        "put a {kind} piece back {where}",
                        "put {kinds} pieces back {where}",
                        len(lost),
                        where=_at(lost),
                        **colour,
                    )
                )
        return Fault(kind, self.cells, joined([reason, in_turn(repairs) if repairs else ""]))


def _at(cells: Sequence[int]) -> Text:
    return cells_at(QUADROPLACE, cells)


def fault_in(
    game: Game, positions: Sequence[Position], last: Turn | None, seen: Board
) -> Fault | None:
    """`positions` are those that the board may be in."""
    position = positions[0]
    change = _Change(position.board, seen)
    if false_capture := _false_capture(change, last):
        return false_capture
    # Far-fetched readings of a joined board would excuse nearly anything.
    arrivals = [arrived for each in positions[:2] for arrived in _turns_making(each, change)]
    if not change.cells or arrivals:
        return UNDER_WAY if arrivals and not any(arrivals) else None
    recoloured = [cell for cell in change.cells if EMPTY not in (seen[cell], position.board[cell])]
    if len(recoloured) > 1 and (problems := too_alike(seen)):
        return Fault("sides_alike", change.cells, problems[0])
    if not recoloured and (problems := too_many(seen)):
        return change.fault("too_many", joined(problems))

    movers = [side for side in SIDES if change.gained(side)]
    if len(movers) == 1 and len(change.lost(movers[0])) <= 1 and not recoloured:
        own = (each for each in positions if each.side == movers[0])
        return _bad_turn(next(own, position), movers[0], change, last)
    taken = change.lost(opponent(position.side))
    if position.level.captures and len(taken) == 1 and taken == change.cells:
        return _no_pattern(position, change)
    return displaced(game, position.board, seen) or change.fault(
        "extra", phrase("These pieces were not placed in turn.")
    )


def _false_capture(change: _Change, last: Turn | None) -> Fault | None:
    """One missing piece may be lifted to move. Beside the piece just played, it was captured."""
    if last and last.before.level.captures and len(change.cells) == 1:
        beside = STRAIGHT_NEIGHBOURS[last.move.cell] + DIAGONAL_NEIGHBOURS[last.move.cell]
        for cell in change.lost(opponent(last.before.side)):
            if cell in beside and cell not in last.still_earned()[0]:
                return _no_pattern(last.before, change)
    return None


def _no_pattern(position: Position, change: _Change) -> Fault:
    return change.fault(
        "no_pattern", phrase("No capture: {why}.", why=position.why_no_capture(change.cells[0]))
    )


def _turns_making(position: Position, change: _Change) -> Iterator[bool]:
    """For each legal turn that makes all these changes, whether its own piece has arrived."""
    other = opponent(position.side)
    lifted, gained = set(change.lost(position.side)), change.gained(position.side)
    taken = set(change.lost(other))
    if change.gained(other):
        return
    for move in position.plain_moves():
        if lifted <= {move.origin}:
            victims, recoveries = position.earned(move)
            arrived = move.cell in gained and (move.origin is None or bool(lifted))
            if taken <= set(victims) and len(gained) <= recoveries + arrived:
                yield arrived


def _bad_turn(position: Position, side: int, change: _Change, last: Turn | None) -> Fault:
    """The fault in what one side has done."""
    gained, origin = change.gained(side), next(iter(change.lost(side)), None)
    if side != position.side and not (position.placing and origin is not None):
        if last and origin is None and not position.placing:
            return change.fault(
                "no_recovery", phrase("No recovery: {why}.", why=position.why_no_recovery())
            )
        reason = phrase(
            "It is {player}'s turn, with {side}.",
            player=who(position.player),
            side=phrase(SIDE_NAMES[position.side]),
        )
        return change.fault("wrong_turn", joined([reason, *too_alike(change.seen)]))

    # Of several new pieces, the one that makes a legal move is taken to be the turn's own.
    legal = [cell for cell in gained if Move(cell, origin) in position.plain_moves()]
    cell = (legal or gained)[0]
    extras = tuple(other for other in gained if other != cell)
    if extras and origin is None and not position.removed(side):
        return change.fault(
            "extra",
            phrase("{player} may place only one piece a turn.", player=who(position.player)),
        )
    try:
        position.check(Move(cell, origin, change.lost(opponent(side)), extras))
    except IllegalMoveError as error:
        return change.fault(error.kind, in_turn([error.args[0]]))
    return change.fault("moved", phrase("No one turn makes these changes."))

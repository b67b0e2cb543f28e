"""The referee of a QuadroPlace match.

A turn counts as soon as its piece arrives, and stays open until the opponent moves: a capture or
a recovery that comes in a later touch is added to it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, Self

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quadroplace import inference
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.match import PLAYERS, Clocks, Match
from foureyes.engine.quadroplace.patterns import TARGETS
from foureyes.engine.quadroplace.position import Position, RoundOutcome, Turn
from foureyes.engine.quadroplace.rules import DEFAULT_TIME_LIMIT, LEVELS, SIDE_NAMES, SIDES
from foureyes.engine.wording import Text, phrase, who
from foureyes.games.quadroplace import steps as touches
from foureyes.games.quadroplace import words as commentary
from foureyes.games.quadroplace.faults import fault_in
from foureyes.referee.events import Event, event
from foureyes.referee.protocol import (
    UNDER_WAY,
    Action,
    Clues,
    Fault,
    Referee,
    Settings,
    Step,
    Trait,
)


@dataclass(frozen=True)
class QuadroPlaceReferee(Referee):
    game: Game
    match: Match
    strict: bool = False
    """Threats are not shown."""
    others: tuple[Position, ...] = ()
    """What else the board may show, until a move tells whose turn it was."""
    numbered: bool = False
    """A move has shown which side is player 1."""
    turn: Turn | None = None
    """The last one, while more may be added to it."""
    declared: RoundOutcome | None = None
    left: Board | None = None
    """What is still on the board, once a finished round is being cleared away."""
    stopped: bool = False
    """The players ended the match between two rounds."""

    traits = tuple(Trait.of(phrase(SIDE_NAMES[side]), QUADROPLACE, side.__eq__) for side in SIDES)
    # Of two colours that are about as bright, either may be read as the darker.
    relabellings = ((EMPTY, *SIDES[::-1]),)
    finishing = ("capture", "recover", "slide")

    @classmethod
    def begin(cls, game: Game, settings: Settings, board: Board, seconds: float) -> Self:
        position, *others = inference.positions_on(board, LEVELS[settings.rules or "easy"])
        clocks = Clocks(_time_limit(settings), since=seconds if any(board) else None)
        return cls(game, Match(position, clocks), settings.strict, tuple(others))

    @property
    def position(self) -> Position:
        return self.match.position

    @property
    def board(self) -> Board:
        return self.position.board if self.left is None else self.left

    @property
    def player(self) -> int:
        return self.position.player

    @property
    def actor(self) -> int | None:
        if self.over or self.match.outcome() or (self._either and any(self.board)):
            return None
        return self.turn.before.player if self.turn and self.unfinished else self.player

    @property
    def unfinished(self) -> bool:
        return bool(self.turn and not self.match.outcome() and any(self.turn.still_earned()))

    @property
    def _either(self) -> bool:
        """It is not known which side is to move."""
        return any(other.side != self.position.side for other in self.others)

    @property
    def over(self) -> bool:
        return self.stopped or (self.declared is not None and self.match.over)

    @property
    def winner(self) -> int | None:
        return self.match.leader if self.over else None

    @property
    def timed(self) -> bool:
        return self.match.clocks.since is not None

    @property
    def takes_back(self) -> bool:
        return not self.declared

    def steps(self, clues: Clues) -> Iterator[Step]:
        if self.over:
            return
        if self.declared or (self.match.earlier and any(self.board)):
            yield touches.clearing(self.board, finished=bool(self.declared))
        if self.turn:
            yield from touches.additions(self.turn, clues)
        if not self.match.outcome():
            yield from touches.turns((self.position, *self.others), clues)
            yield from touches.lost_at_once(self.position, clues)

    def rewound(self, later: Self, seconds: float) -> Self:
        """Each player keeps the time that they have used, and the clock runs from now."""
        clocks = self.match.clocks
        if clocks.since is None:
            return self
        same_round = later.match.round == self.match.round
        used = later.match.thinking_times(seconds) if same_round else clocks.used
        return replace(self, match=replace(self.match, clocks=Clocks(clocks.limit, used, seconds)))

    def play(self, action: Action, seconds: float) -> tuple[Self, Sequence[Event]]:
        match action.name:
            case "place" | "move":
                return self._begin_turn(action, seconds)
            case "capture" | "recover" | "slide":
                return self._add_to_turn(action, seconds)
            case "lose":
                return self._play_all(touches.parts_of_loss(self.position, action), seconds)
            case "clear":
                return self._clear(action.cells)
            case "time" if not self.declared:
                return replace(self, match=self.match.time_out(seconds))._declare()
            case "declare" if self.match.outcome():
                return self._declare()
            case "pause" | "resume" if self._in_play:
                running = action.name == "resume"
                said = (
                    phrase("The clocks are running.")
                    if running
                    else phrase("The clocks are stopped.")
                )
                match = self.match.with_clocks(seconds, running=running)
                return replace(self, match=match), [event("clocks", said, running=running)]
            case "turn" if action.player in PLAYERS and not self.match.outcome():
                return self._give_turn(action.player, seconds)
            case "end":
                return self._end()
            case "call":
                raise InputError("QuadroPlace has no calls: a win counts as soon as it is made")
        raise InputError(f"QuadroPlace has no use for {action.name!r} just now")

    @property
    def _in_play(self) -> bool:
        return any(self.board) and not self.match.outcome()

    def _play_all(self, actions: Sequence[Action], seconds: float) -> tuple[Self, Sequence[Event]]:
        referee, events = self, list[Event]()
        for action in actions:
            referee, said = referee.play(action, seconds)
            events += said
        return referee, events

    def _begin_turn(self, action: Action, seconds: float) -> tuple[Self, Sequence[Event]]:
        move = touches.move_of(action)
        fitting = (
            position
            for position in (self.position, *self.others)
            if position.side == action.piece and position.placing == (move.origin is None)
        )
        before = next(fitting, self.position)
        match = replace(self.match, position=before).play(move, seconds)
        turn = Turn(before, move)
        played = replace(self, match=match, turn=turn, others=(), numbered=True)
        return played, commentary.touches(self.game, turn)

    def _add_to_turn(self, action: Action, seconds: float) -> tuple[Self, Sequence[Event]]:
        if not self.turn:
            raise InputError("there is no turn to add that to")
        turn = touches.added(self.turn, action)
        played = replace(self, match=self.match.amend(turn, seconds), turn=turn)
        return played, commentary.touches(self.game, turn, self.turn)

    def _clear(self, cells: Sequence[int]) -> tuple[Self, Sequence[Event]]:
        left = tuple(EMPTY if cell in cells else side for cell, side in enumerate(self.board))
        if any(left):
            return replace(self, left=left), []
        match = self.match.cleared()
        fresh = type(self)(self.game, match, self.strict, numbered=True)
        return fresh, [commentary.round_started(match, again=not self.declared)]

    def _declare(self) -> tuple[Self, Sequence[Event]]:
        declared = replace(self, declared=self.match.outcome(), turn=None, others=())
        return declared, commentary.round_ended(self.match)

    def _give_turn(self, player: int, seconds: float) -> tuple[Self, Sequence[Event]]:
        match = self.match.with_clocks(seconds, running=self.match.clocks.since is not None)
        position = replace(self.position, side=self.position.side_of(player))
        given = replace(
            self, match=replace(match, position=position), turn=None, others=(), numbered=True
        )
        message = phrase("It is {player}'s turn.", player=who(player))
        return given, [event("turn", message, player=player)]

    def _end(self) -> tuple[Self, Sequence[Event]]:
        """Between rounds the score stands as the result. In a round, there is none."""
        if self.over or self._in_play or not self.match.rounds:
            return self, []
        ended, events = (self, []) if self.declared else self._declare()
        return replace(ended, stopped=True), events

    def with_board(self, board: Board) -> Self:
        if self.left is not None or self.match.timed_out:
            return replace(self, left=board)
        # The match's first piece is dark or light only by contrast with the second.
        alone = not self.match.earlier and len(self.board) - self.board.count(EMPTY) == 1
        if not self.numbered or alone:
            position, *others = inference.positions_on(board, self.position.level)
        else:
            position, *others = inference.corrected(self.position, board, self.match.starter)
        match = replace(self.match, position=position)
        declared = self.declared if match.outcome() == self.declared else None
        numbered = self.numbered and bool(any(board) or match.earlier)
        return replace(
            self, match=match, others=tuple(others), numbered=numbered, turn=None, declared=declared
        )

    def fault(self, seen: Board) -> Fault | None:
        if self.declared:
            return UNDER_WAY
        return fault_in(self.game, (self.position, *self.others), self.turn, seen)

    def lines(self) -> list[tuple[int, ...]]:
        return [target.cells for target in TARGETS if all(self.board[c] for c in target.cells)]

    def due(self, seconds: float) -> Action | None:
        if self.declared:
            return None
        if outcome := self.match.outcome():
            return Action("declare", cells=outcome.cells)
        return Action("time") if self.match.time_left(seconds) <= 0 else None

    def buttons(self) -> Mapping[Text, Action]:
        if self.match.outcome():
            return {}
        # In mid-capture, the other player's button gives up the rest of the turn.
        buttons: dict[Text, Action] = {
            phrase("{player}'s turn", player=who(other)): Action("turn", player=other)
            for other in PLAYERS
            if other != self.actor
        }
        if self._in_play and self.match.clocks.since is None:
            buttons[phrase("Start the clocks")] = Action("resume")
        elif self._in_play:
            buttons[phrase("Stop the clocks")] = Action("pause")
        return buttons

    def details(self, seconds: float) -> Mapping[str, Any]:
        return {
            "prompt": commentary.prompt(self.match, self.turn, either=self._either),
            **commentary.score_sheet(self.match, seconds),
            **commentary.marks(self.match, self.turn, threats=not self.strict),
        }


def _time_limit(settings: Settings) -> float:
    limit = settings.options.get("time_limit", DEFAULT_TIME_LIMIT)
    if (
        isinstance(limit, bool)
        or not isinstance(limit, int | float)
        or not isfinite(limit)
        or limit <= 0
    ):
        raise InputError(f"the time limit must be a number of seconds above 0, not {limit!r}")
    return float(limit)


REFEREE = QuadroPlaceReferee

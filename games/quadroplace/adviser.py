"""Advice and a computer opponent for QuadroPlace."""

import re
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from foureyes.engine.errors import IllegalPositionError, NotationError
from foureyes.engine.game import choose_rules
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.inference import positions_on, problems
from foureyes.engine.quadroplace.notation import (
    LONGEST_TEXT,
    describe_move,
    parse_board,
    parse_side,
)
from foureyes.engine.quadroplace.patterns import TARGETS, Target
from foureyes.engine.quadroplace.position import Move, Position
from foureyes.engine.quadroplace.rules import LEVELS, PIECES_A_SIDE, SIDE_NAMES, SIDES, opponent
from foureyes.engine.typed import tidy
from foureyes.engine.wording import Text, counted, in_points, joined, listed, phrase, place, plural
from foureyes.games.advice import Advice, Question, Strength, Value
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.engine.quadroplace.search import SearchResult

DEFAULT_SECONDS = 1.0
_LIMITS: dict[Strength, dict[str, int]] = {"easy": {"depth": 1}, "medium": {"depth": 2}, "hard": {}}
_EASY_LAPSES = 0.4
"""The share of its moves that the easy computer makes without looking, unless it can win."""


class QuadroPlaceAdviser:
    details = "player", "unplaced"

    def position(self, question: Question) -> Position:
        level = LEVELS[choose_rules(GAMES.named(QUADROPLACE.game), question.rules)]
        board = parse_board(question.board) if isinstance(question.board, str) else question.board
        if found := problems(board, level):
            raise IllegalPositionError(joined(found))
        positions = positions_on(board, level)
        if (mover := question.hand or question.details.get("player")) is not None:
            side = parse_side(str(mover))
            positions = [position for position in positions if position.side == side]
            if not positions:
                name = SIDE_NAMES[side]
                raise IllegalPositionError(
                    f"it is not {name}'s turn: {name} has placed more pieces"
                )
        if (unplaced := question.details.get("unplaced")) is not None:
            return _with_unplaced(positions[0], str(unplaced), side_given=mover is not None)
        return positions[0]

    def prepare(self) -> None:
        _search(self.position(Question(QUADROPLACE.empty_board)), DEFAULT_SECONDS, depth=1)

    def advise(
        self, position: Position, seconds: float | None = None, *, hints: bool = False
    ) -> Advice[Text]:
        result = _search(position, DEFAULT_SECONDS if seconds is None else seconds)
        value: Value = "unknown" if not result.proven else "win" if result.score > 0 else "loss"
        advice = _advice(position, result.move, _reason(position, result))
        fields = {**advice.fields, "depth": result.depth}
        return replace(advice, value=value, proven=result.proven, fields=fields)

    def computer_move(self, position: Position, strength: Strength, random: Random) -> Advice[Text]:
        move = _search(position, DEFAULT_SECONDS, random=random, **_LIMITS[strength]).move
        if (
            strength == "easy"
            and random.random() < _EASY_LAPSES
            and not position.play(move).outcome()
        ):
            move = random.choice(position.legal_moves())
        return replace(
            _advice(position, move, ""),
            move=joined([phrase("My move."), describe_move(move, position.side)]),
        )


def _with_unplaced(position: Position, text: str, *, side_given: bool) -> Position:
    """`text` is dark's and light's pieces yet to place, or one number for both."""
    numbers = re.fullmatch(r"(\d{1,2})(?:[\s:,/]+(\d{1,2}))?", tidy(text, LONGEST_TEXT))
    if not numbers:
        raise NotationError("unplaced is dark's and light's pieces yet to place, such as 3:2, or 0")
    dark, light = int(numbers[1]), int(numbers[2] or numbers[1])
    position = replace(position, unplaced=(dark, light))
    for side in SIDES:
        total = position.board.count(side) + position.to_place(side)
        if total > PIECES_A_SIDE or (total < PIECES_A_SIDE and not position.level.captures):
            raise IllegalPositionError(
                f"unplaced {dark}:{light} gives {SIDE_NAMES[side]} {counted(total, 'piece')} "
                f"in all, and a side has {PIECES_A_SIDE}"
            )
    if not side_given and dark != light:
        position = replace(position, side=max(SIDES, key=position.to_place))
    if position.to_place(position.side) - position.to_place(opponent(position.side)) not in (0, 1):
        raise IllegalPositionError(
            f"the sides place in turn, so {SIDE_NAMES[position.side]} cannot be to move "
            f"with unplaced {dark}:{light}"
        )
    return position


def _advice(position: Position, move: Move, reason: Text) -> Advice[Text]:
    name = QUADROPLACE.cell_name
    origins = () if move.origin is None else (move.origin,)
    return Advice(
        value="unknown",
        proven=False,
        move=describe_move(move, position.side),
        reason=reason,
        cells=(*origins, move.cell, *move.captures, *move.recoveries),
        board_after=position.board_after(move),
        fields={
            "cell": name(move.cell),
            "from": next(map(name, origins), None),
            "captures": [name(cell) for cell in move.captures],
            "recoveries": [name(cell) for cell in move.recoveries],
            "side": QUADROPLACE.contents[position.side],
            "unplaced": list(position.unplaced),
        },
    )


def _search(position: Position, seconds: float, **options: Any) -> "SearchResult":
    # Importing it loads numba and may compile, which a refusal must not wait for.
    from foureyes.engine.quadroplace.search import search

    return search(position, seconds, **options)


def _reason(position: Position, result: "SearchResult") -> Text:
    after = position.play(result.move)
    if outcome := after.outcome():
        deeds = {
            "block": phrase("leaves your opponent no move"),
            "removals": phrase("removes the ninth piece"),
        }
        deed = deeds.get(outcome.how, phrase("fills a target"))
        return phrase(
            "This {deed}, and wins the round for {points}.",
            deed=deed,
            points=in_points(outcome.points),
        )
    purpose = _purpose(position, result.move, after)
    if not result.proven:
        return joined(
            [
                purpose,
                plural(
                    "This is an estimate, looking {count} turn ahead.",
                    "This is an estimate, looking {count} turns ahead.",
                    result.depth,
                ),
            ]
        )
    moves = plural("{count} move", "{count} moves", (result.plies + 1) // 2)
    if result.score > 0:
        return joined(
            [purpose, phrase("You can force a win within {moves}, counting this one.", moves=moves)]
        )
    loss = phrase("Your opponent can force a win within {moves}.", moves=moves)
    return joined([loss, phrase("This holds out longest.")])


def _purpose(position: Position, move: Move, after: Position) -> Text:
    side = position.side
    stopped = dict(position.threats(opponent(side))).keys() - dict(after.threats(opponent(side)))
    deeds = [
        phrase("stops your opponent filling {target}", target=_named(target))
        for target in TARGETS
        if target in stopped
    ]
    if threatened := [_named(target) for target, _ in after.threats(side)]:
        deeds.append(phrase("threatens to fill {target}", target=listed(threatened)))
    if move.captures:
        deeds.append(
            plural("captures {count} piece", "captures {count} pieces", len(move.captures))
        )
    if move.recoveries:
        deeds.append(
            plural("recovers {count} piece", "recovers {count} pieces", len(move.recoveries))
        )
    if after.can_jump(move.cell):
        deeds.append(phrase("makes a line to jump from"))
    target = next(target for target in TARGETS if move.cell in target.cells)
    if not deeds and move.origin not in target.cells:
        contents = [position.board[cell] for cell in target.cells]
        if opponent(side) not in contents:
            deeds.append(
                phrase(
                    "builds on {target}, worth {points}",
                    target=_named(target),
                    points=in_points(target.points),
                )
            )
        elif side not in contents:
            deeds.append(phrase("denies your opponent {target}", target=_named(target)))
    if not deeds:
        return phrase("It leaves you best placed for the open targets.")
    return phrase("It {deeds}.", deeds=listed(deeds))


def _named(target: Target) -> Text:
    return place("group", map(QUADROPLACE.cell_name, target.cells), target.name)


ADVISER = QuadroPlaceAdviser()

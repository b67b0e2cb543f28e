"""What the QuadroPlace referee says, and what it gives the page to show."""

from typing import Any

from foureyes.engine.game import Game
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.match import PLAYERS, Match
from foureyes.engine.quadroplace.patterns import CELLS, TARGETS
from foureyes.engine.quadroplace.position import RoundOutcome, Turn
from foureyes.engine.quadroplace.rules import REMOVALS_TO_WIN, ROUNDS_A_MATCH, SIDE_NAMES, SIDES
from foureyes.engine.wording import (
    Text,
    at,
    in_points,
    joined,
    listed,
    marked,
    phrase,
    place,
    plural,
    who,
)
from foureyes.referee.events import Event, cell_names, cells_at, event, placed, won

_name = QUADROPLACE.cell_name


def touches(game: Game, turn: Turn, told: Turn | None = None) -> list[Event]:
    """The events of a turn, less those of the part that has been `told`."""
    move, player, side = turn.move, turn.before.player, turn.before.side
    events = []
    if told and told.move.cell != move.cell:
        board = QUADROPLACE.format_board(turn.before.board)
        events.append(event("taken_back", phrase("That piece was still on its way."), board=board))
        told = None
    if not told:
        events.append(_arrival(game, turn))
    for cell in move.captures[len(told.move.captures) if told else 0 :]:
        message = phrase(
            "{player} captures the piece {where}.", player=who(player), where=at(_name(cell))
        )
        events.append(event("captured", message, player=player, cell=_name(cell)))
    for cell in move.recoveries[len(told.move.recoveries) if told else 0 :]:
        message = phrase(
            "{player} recovers a piece {where}.", player=who(player), where=at(_name(cell))
        )
        piece = QUADROPLACE.contents[side]
        events.append(event("recovered", message, player=player, cell=_name(cell), piece=piece))
    return events


def _arrival(game: Game, turn: Turn) -> Event:
    move, player, side = turn.move, turn.before.player, turn.before.side
    if move.origin is None:
        return placed(game, player, move.cell, side)
    name, sentence = "moved", marked("{player} moves the piece {origin}. It is now {where}.")
    if move.is_jump:
        name, sentence = (
            "jumped",
            marked("{player} jumps with the piece {origin}. It is now {where}."),
        )
    path = {"from": _name(move.origin), "cell": _name(move.cell)}
    message = phrase(sentence, player=who(player), origin=at(path["from"]), where=at(path["cell"]))
    return event(name, message, player=player, **path, piece=QUADROPLACE.contents[side])


def round_started(match: Match, *, again: bool) -> Event:
    player = match.position.player
    message = phrase(
        marked("Round {round} starts again. {player} goes first.")
        if again
        else marked("Round {round}. {player} goes first."),
        round=match.round,
        player=who(player),
    )
    return event("round_started", message, round=match.round, player=player)


def round_ended(match: Match) -> list[Event]:
    outcome = match.rounds[-1]
    scores = [_plain(score) for score in match.scores]
    message = joined([_verdict(outcome, match.round), _score(match)])
    fields = {"round": match.round, "how": outcome.how, "points": outcome.points, "scores": scores}
    if outcome.winner:
        events = [won(QUADROPLACE, outcome.winner, outcome.cells, message, **fields)]
    else:
        events = [event("drawn", message, **fields)]
    if match.over:
        events.append(event("match_over", _result(match), winner=match.leader, scores=scores))
    return events


def _verdict(outcome: RoundOutcome, number: int) -> Text:
    if not outcome.winner:
        return phrase(
            "Time is up with equal thinking times, so nobody scores in round {round}.", round=number
        )
    names = cell_names(QUADROPLACE, outcome.cells)
    deed = {
        "target": phrase("fills {target}", target=place("group", names, listed(names))),
        "block": phrase("leaves the opponent no move"),
        "removals": phrase("has removed {number} pieces", number=REMOVALS_TO_WIN),
        "time": phrase("has thought for less time now that time is up"),
    }[outcome.how]
    return phrase(
        "{player} {deed}, and wins round {round} for {points}.",
        player=who(outcome.winner),
        deed=deed,
        round=number,
        points=in_points(outcome.points),
    )


def _score(match: Match) -> Text:
    first, second = match.scores
    return phrase("The score is {first} to {second}.", first=first, second=second)


def _result(match: Match) -> Text:
    if match.leader:
        return phrase("{player} wins the match.", player=who(match.leader))
    return phrase("The match is drawn.")


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def prompt(match: Match, last: Turn | None, *, either: bool) -> Text:
    """`either` says that it is not known whose turn it is."""
    position = match.position
    if match.over:
        return joined([_result(match), _score(match)])
    if outcome := match.outcome():
        clearing = phrase("Clear the board for round {round}.", round=match.round + 1)
        return joined([_verdict(outcome, match.round), clearing])
    if either:
        return (
            phrase("Either side may move.")
            if any(position.board)
            else phrase("Either side places first.")
        )
    mover: dict[str, Text] = {
        "player": who(position.player),
        "side": phrase(SIDE_NAMES[position.side]),
    }
    task = (
        phrase("{player} ({side}) places a piece, with {left} left.", left=left, **mover)
        if (left := position.to_place(position.side))
        else phrase("{player} ({side}) moves a piece.", **mover)
    )
    victims, recoveries = last.still_earned() if last else ((), 0)
    options = [phrase("capture {where}", where=cells_at(QUADROPLACE, victims))] if victims else []
    options += (
        [plural("recover {count} piece", "recover {count} pieces", recoveries)]
        if recoveries
        else []
    )
    if last and options:
        return phrase(
            "{player} may {options}. Then {task}",
            player=who(last.before.player),
            options=listed(options),
            task=task,
        )
    return task


def score_sheet(match: Match, seconds: float) -> dict[str, Any]:
    position = match.position
    times = match.thinking_times(seconds)
    return {
        "round": match.round,
        "rounds": ROUNDS_A_MATCH,
        "sheet": [
            {"round": number, "winner": ended.winner, "how": ended.how, "points": ended.points}
            for number, ended in enumerate(match.rounds, 1)
        ],
        "scores": [_plain(score) for score in match.scores],
        "clocks": [round(time, 1) for time in times],
        "running": None if match.clocks.since is None else position.player,
        "time_left": round(match.time_left(seconds), 1),
        "time_limit": match.clocks.limit,
        "sides": [
            {
                "piece": QUADROPLACE.contents[side],
                "unplaced": position.to_place(side),
                "removed": position.removed(side),
            }
            for side in map(position.side_of, PLAYERS)
        ],
    }


def marks(match: Match, last: Turn | None, *, threats: bool) -> dict[str, Any]:
    """What to draw on the board."""
    position, outcome = match.position, match.outcome()
    gaps = [
        (position.player_of(side), _name(gap), target.points)
        for side in (SIDES if threats and not outcome else ())
        for target, gap in position.threats(side)
    ]
    movable = [] if outcome or position.placing else CELLS
    return {
        "line": cell_names(QUADROPLACE, outcome.cells if outcome else ()),
        "targets": [
            {"cells": cell_names(QUADROPLACE, target.cells), "points": target.points}
            for target in TARGETS
        ],
        "threats": [{"player": p, "cell": cell, "points": points} for p, cell, points in gaps],
        "notes": [
            phrase(
                "{player} threatens to fill a {points}-point target {where}.",
                player=who(player),
                points=points,
                where=at(cell),
            )
            for player, cell, points in gaps
        ],
        "jumpers": cell_names(
            QUADROPLACE,
            (c for c in movable if position.board[c] == position.side and position.can_jump(c)),
        ),
        "capturable": cell_names(QUADROPLACE, last.still_earned()[0] if last else ()),
    }

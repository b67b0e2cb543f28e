"""A table as pages and programs see it, in plain JSON values."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

from msgspec import Meta

from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import phrase
from foureyes.referee.announcing.naming import Naming
from foureyes.referee.announcing.questions import marginals
from foureyes.referee.evening import SEATS, person, person_in
from foureyes.referee.events import RESULTS, as_a_guess, cell_names
from foureyes.referee.game import Game
from foureyes.referee.judge import Judge
from foureyes.referee.priors import CERTAIN

if TYPE_CHECKING:
    from foureyes.referee.table import Table


def _is(description: str) -> Meta:
    return Meta(description=description)


class CellState(TypedDict):
    name: Annotated[str, _is('Such as "b2".')]
    piece: Annotated[str, _is('In notation, or "." if the cell is empty.')]
    words: Annotated[str, _is("The piece in words.")]
    unsure: Annotated[bool, _is("The referee is not certain of it.")]


class FaultState(TypedDict):
    kind: Annotated[str, _is("As in the `illegal` event.")]
    cells: Annotated[list[str], _is("The cells at fault.")]
    message: Annotated[str, _is("The fault and its remedy.")]
    arrows: Annotated[
        list[list[str]], _is("For each stray piece, where it is and where it belongs.")
    ]
    acceptable: Annotated[bool, _is("The input `accept` would go on from it.")]


class QuestionState(TypedDict):
    id: Annotated[int, _is("The input `answer` must give it.")]
    message: Annotated[str, _is("The question.")]
    cells: Annotated[list[str], _is("The cells that it is about.")]
    options: Annotated[list[str], _is("What the input `answer` takes.")]
    labels: Annotated[list[str], _is("The same options, in the page's language.")]


class Control(TypedDict):
    label: Annotated[str, _is("What its button says.")]
    action: Annotated[str, _is("For the input `press`.")]
    player: Annotated[int | None, _is("For the input `press`.")]


class State(TypedDict):
    """What programs may rely on. The state's other fields serve the page."""

    game: Annotated[str | None, _is("Its name, or null until a board has been seen.")]
    rules: Annotated[str | None, _is("The name of the rule set.")]
    mode: Annotated[Literal["announce", "family", "strict"], _is("Who calls a win.")]
    board: Annotated[str | None, _is("The accepted position, in notation.")]
    cells: Annotated[list[CellState], _is("The same, row by row from the top left.")]
    moves: Annotated[int, _is("How many have been made.")]
    player: Annotated[int | None, _is("Who makes the next move.")]
    actor: Annotated[
        int | None, _is("Who has something to do now: give a piece, move, swap or capture.")
    ]
    unfinished: Annotated[bool, _is("The `actor` has made only part of a move.")]
    prompt: Annotated[str, _is("The page's headline.")]
    over: Annotated[bool, _is("The game has ended.")]
    winner: Annotated[int | None, _is("The player who has won.")]
    guessed: Annotated[bool, _is("The result is only a guess.")]
    line: Annotated[list[str], _is("The winning cells, once they have been announced.")]
    fault: Annotated[FaultState | None, _is("The broken rule that has yet to be put right.")]
    question: Annotated[QuestionState | None, _is("The open question.")]
    controls: Annotated[list[Control], _is("The buttons that can be pressed now.")]
    unclear: Annotated[str | None, _is("Why the board cannot be followed just now.")]
    names: Annotated[list[str], _is("By player. One who has no name is empty or left out.")]
    seats: Annotated[list[int], _is("By player: their place in the list of names, from 1.")]
    wins: Annotated[list[int], _is("By seat: the evening's score.")]
    draws: Annotated[int, _is("The evening's drawn games.")]


def state_of(table: "Table") -> dict[str, Any]:
    """A `State` once its texts have been said, with more for the page."""
    settings, evening, judge, played = table.settings, table.evening, table.judge, table.game
    players = judge.players if judge else settings.players or 2
    score = evening.with_result(played) if played else evening
    names = (*settings.names, *[""] * SEATS)
    people = [person(n, names[n - 1], computer=n == evening.computer) for n in range(1, SEATS + 1)]
    for player, seat in enumerate(played.seats if played else (), 1):
        people[seat - 1] = person_in(played, player) if played else ""
    state: dict[str, Any] = {
        **dict.fromkeys(("game", "title", "board", "player", "actor", "winner")),
        **dict.fromkeys(("fault", "question", "computer_player")),
        **{key: [] for key in ("cells", "line", "controls", "acts", "events", "turn")},
        "rules": settings.rules,
        "strict": settings.strict,
        "mode": settings.mode,
        "players": settings.players,
        "names": list(played.names if played else evening.by_player(settings.names, players)),
        "people": list(settings.names),
        "seats": list(evening.seats(players)),
        "sides": list(table.sides.sides),
        "wins": [score.wins.get(each, 0) for each in people],
        "draws": score.draws,
        "moves": len(played.moves) if played else 0,
        "eighths": 0,
        "rows": 0,
        "columns": 0,
        "over": False,
        "unfinished": False,
        "guessed": bool(played and played.guessed),
        "prompt": phrase("Show me the board."),
        "unclear": table.obstruction.message,
        "details": {},
    }
    if not (judge and played):
        return state
    setup, referee, grid = judge.told.setup, judge.told.referee, judge.grid
    details, naming = dict(referee.details(table.now.clock)), table.naming
    question, prompt = played.question, naming.words(details.pop("prompt"))
    told = (e.as_a_guess() if played.guessed and e.name in RESULTS else e for e in table.said)
    return state | {
        "game": grid.game,
        "title": setup.game.title,
        "rules": setup.settings.rules,
        "players": setup.settings.players,
        "computer_player": played.computer,
        "rows": grid.rows,
        "columns": grid.columns,
        "board": grid.format_board(referee.board),
        "cells": _cells(judge),
        "player": referee.player,
        "actor": referee.actor,
        "unfinished": referee.unfinished,
        "over": referee.over,
        "winner": referee.winner,
        "prompt": as_a_guess(prompt) if played.guessed else prompt,
        "line": details.pop("line"),
        "fault": _fault(judge, played, naming),
        "question": question
        and {
            "id": question.id,
            "message": question.message,
            "cells": list(question.cells),
            "options": [option.id for option in question.options],
            "labels": [option.label for option in question.options],
        },
        "unclear": table.obstruction.message or (judge.notice and naming.words(judge.notice)),
        "controls": [
            {"label": naming.words(label), "action": does.name, "player": does.player}
            for label, does in referee.buttons().items()
        ],
        "eighths": naming.places.turn if naming.places else 0,
        "acts": [
            {"action": act.action, "player": act.player, "piece": act.piece, "view": act.view}
            for act in played.standing
        ],
        "events": [said.to_json() | {"message": said.message} for said in told],
        "turn": list(judge.turn),
        "details": details | {"notes": [*map(naming.words, details.get("notes", ()))]},
    }


def _fault(judge: Judge, played: Game, naming: Naming) -> dict[str, Any] | None:
    if fault := judge.announcer.fault:
        kind, cells, message = fault.kind, cell_names(judge.grid, fault.cells), fault.message
    # One that a player has owned up to does not show on the board. It stands until the next act.
    elif said := next((e for e in played.standing[-1].events if e.name == "illegal"), None):
        kind, cells, message = said.fields["kind"], said.fields["cells"], said.message
    else:
        return None
    return {
        "kind": kind,
        "cells": cells,
        "message": naming.words(message),
        "arrows": _way_back(judge),
        "acceptable": fault is not None,
    }


def _way_back(judge: Judge) -> list[list[str]]:
    """For each piece that has strayed, where it is and where it belongs."""
    chosen, name = judge.odds.chosen, judge.grid.cell_name
    homes = {piece: cell for cell, piece in enumerate(chosen.history.layout) if piece}
    return [
        [name(cell), name(homes[piece])]
        for cell, piece in enumerate(chosen.physical)
        if homes.get(piece, cell) != cell
    ]


def _cells(judge: Judge) -> list[dict[str, Any]]:
    game, sure = judge.told.setup.game, marginals(judge.odds.beam).max(axis=1) >= CERTAIN
    return [
        {
            "name": game.grid.cell_name(cell),
            "piece": game.grid.contents[content],
            "words": phrase("empty") if content == EMPTY else game.describe(content),
            "unsure": not sure[cell],
        }
        for cell, content in enumerate(judge.told.referee.board)
    ]

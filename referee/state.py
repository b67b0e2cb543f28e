"""A table as the page shows it, in plain JSON values."""

from typing import TYPE_CHECKING, Any

from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import phrase
from foureyes.referee.evening import SEATS, person, person_in
from foureyes.referee.events import cell_names
from foureyes.referee.judge import Judge
from foureyes.referee.priors import CERTAIN
from foureyes.referee.questions import marginals

if TYPE_CHECKING:
    from foureyes.referee.table import Table


def state_of(table: "Table") -> dict[str, Any]:
    settings, evening, judge, played = table.settings, table.evening, table.judge, table.game
    players = judge.players if judge else settings.players or 2
    score, names = (
        evening.with_result(played) if played else evening,
        (*settings.names, *[""] * SEATS),
    )
    people = [person(n, names[n - 1], computer=n == evening.computer) for n in range(1, SEATS + 1)]
    for player, seat in enumerate(played.seats if played else (), 1):
        people[seat - 1] = person_in(played, player) if played else ""
    state: dict[str, Any] = {
        **dict.fromkeys(("game", "title", "board", "player", "winner", "fault", "question")),
        **{
            key: []
            for key in ("rule_sets", "player_counts", "cells", "line", "buttons", "controls")
        },
        "rules": settings.rules,
        "strict": settings.strict,
        "mode": settings.mode,
        "players": settings.players,
        "names": list(
            played.settings.names if played else evening.by_player(settings.names, players)
        ),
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
        "guessed": bool(played and played.guessed),
        "prompt": phrase("Show me the board."),
        "unclear": table.obstruction.message,
        "events": [],
        "turn": [],
        "details": {},
    }
    if not (judge and played):
        return state
    setup, referee, grid = judge.told.setup, judge.told.referee, judge.grid
    game, fault, question = setup.game, judge.announcer.fault, played.question
    details, naming = dict(referee.details(table.now.clock)), table.naming
    buttons, notice = referee.buttons(), judge.notice and naming.words(judge.notice)
    return state | {
        "game": grid.game,
        "title": game.title,
        "rules": setup.settings.rules,
        "rule_sets": list(game.rule_sets),
        "players": setup.settings.players,
        "player_counts": list(game.player_counts),
        "rows": grid.rows,
        "columns": grid.columns,
        "board": grid.format_board(referee.board),
        "cells": _cells(judge),
        "player": referee.player,
        "over": referee.over,
        "winner": referee.winner,
        "prompt": naming.words(details.pop("prompt")),
        "line": details.pop("line"),
        "fault": fault
        and {
            "kind": fault.kind,
            "cells": cell_names(grid, fault.cells),
            "message": naming.words(fault.message),
            "arrows": _way_back(judge),
        },
        "question": question
        and {
            "id": question.id,
            "message": question.message,
            "cells": list(question.cells),
            "options": [str(option.label) for option in question.options],
            "labels": [option.label for option in question.options],
        },
        "unclear": table.obstruction.message or notice,
        "buttons": [str(naming.words(label)) for label in buttons],
        "controls": [
            {
                "id": str(label),
                "label": naming.words(label),
                "action": does.name,
                "player": does.player,
            }
            for label, does in buttons.items()
        ],
        "eighths": naming.places.turn if naming.places else 0,
        "events": [said.to_json() | {"message": said.message} for said in table.said],
        "turn": list(judge.turn),
        "details": details | {"notes": [*map(naming.words, details.get("notes", ()))]},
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

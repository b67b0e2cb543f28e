"""A table as the page shows it, in plain JSON values."""

from typing import Any

from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import phrase
from foureyes.referee.evening import Evening
from foureyes.referee.events import cell_names
from foureyes.referee.priors import CERTAIN
from foureyes.referee.protocol import Settings
from foureyes.referee.questions import marginals
from foureyes.referee.sitting import Sitting


def state_of(
    settings: Settings,
    evening: Evening,
    sitting: Sitting | None,
    obstruction: str | None,
    clock: float,
) -> dict[str, Any]:
    players = sitting.players if sitting else settings.players or 2
    score = evening.with_result(sitting.played()) if sitting else evening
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
        "names": list(evening.by_player(settings.names, players)),
        "people": list(settings.names),
        "seats": list(evening.seats(players)),
        "sides": list(sitting.sides if sitting else evening.sides),
        "wins": list(score.wins),
        "draws": score.draws,
        "moves": len(sitting.told.moves()) if sitting else 0,
        "eighths": 0,
        "rows": 0,
        "columns": 0,
        "over": False,
        "prompt": phrase("Show me the board."),
        "unclear": obstruction,
        "events": [],
        "turn": [],
        "details": {},
    }
    if not sitting:
        return state
    setup, referee, grid = sitting.told.setup, sitting.told.referee, sitting.grid
    game, fault, question = setup.game, sitting.announcer.fault, sitting.announcer.question
    details, naming = dict(referee.details(clock)), sitting.naming
    buttons, notice = referee.buttons(), sitting.notice and naming.words(sitting.notice)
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
        "cells": _cells(sitting),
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
            "arrows": _way_back(sitting),
        },
        "question": question
        and {
            "message": naming.words(question.message),
            "cells": cell_names(grid, question.cells),
            "options": [str(naming.words(option)) for option in question.options],
            "labels": [naming.words(option) for option in question.options],
        },
        "unclear": sitting.autosave.trouble or obstruction or notice,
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
        "eighths": sitting.places.turn,
        "events": [said.to_json() | {"message": said.message} for said in sitting.autosave.said],
        "turn": list(grid.turns()[sitting.odds.chosen.frame.quarters]),
        "details": details | {"notes": [*map(naming.words, details.get("notes", ()))]},
    }


def _way_back(sitting: Sitting) -> list[list[str]]:
    """For each piece that has strayed, where it is and where it belongs."""
    chosen, name = sitting.odds.chosen, sitting.grid.cell_name
    homes = {piece: cell for cell, piece in enumerate(chosen.history.layout) if piece}
    return [
        [name(cell), name(homes[piece])]
        for cell, piece in enumerate(chosen.physical)
        if homes.get(piece, cell) != cell
    ]


def _cells(sitting: Sitting) -> list[dict[str, Any]]:
    game, sure = sitting.told.setup.game, marginals(sitting.odds.beam).max(axis=1) >= CERTAIN
    return [
        {
            "name": game.grid.cell_name(cell),
            "piece": game.grid.contents[content],
            "words": phrase("empty") if content == EMPTY else game.describe(content),
            "unsure": not sure[cell],
        }
        for cell, content in enumerate(sitting.told.referee.board)
    ]

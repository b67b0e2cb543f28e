"""A game that is looked back on, as the page shows it: with its steps, photos and missed calls."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote

import msgspec

from foureyes.engine.grid import Board
from foureyes.engine.wording import Text, joined, phrase, who
from foureyes.games.advice import Moment, ReviewedMove
from foureyes.games.registry import GAMES
from foureyes.live.watcher import Watcher
from foureyes.recordings import photos
from foureyes.recordings.amending import Amendment
from foureyes.recordings.stored import Stored
from foureyes.referee.account import history_of
from foureyes.referee.announcing.naming import Naming
from foureyes.referee.announcing.places import Places
from foureyes.referee.game import Game, Photo
from foureyes.referee.inputs import Call, Credit, Undo
from foureyes.sharing.marks import COLOURS, marks_of
from foureyes.sharing.standings import people_in
from foureyes.sharing.steps import Step, sentence_for, steps_of
from foureyes.sharing.summary import Summary


class PastGame:
    """A game in plain JSON values. Its places are told as the photo of each position has them."""

    def __init__(self, stored: Stored, played: Game) -> None:
        """`played` is as much of it as may be shown."""
        self.stored, self.played, self.grid = stored, played, played.grid
        self._history = history_of(GAMES, played)

    def game(self) -> dict[str, Any]:
        """Its board, and its missed calls."""
        grid = self.grid
        return {
            "id": self.stored.id,
            "game": grid.game,
            "rows": grid.rows,
            "columns": grid.columns,
            "cell_names": [grid.cell_name(cell) for cell in range(grid.size)],
            "details": self._history.plies[0].referee.details(0),
            "missed": [
                {
                    "message": self._naming(step.photo).words(sentence_for(missed)),
                    "move": missed.move,
                    "cells": missed.cells,
                    **self._position(step),
                }
                for step in steps_of(self.played)
                for missed in step.missed
            ],
        }

    def gone_over(self, review: Sequence[ReviewedMove]) -> dict[str, Any]:
        """As `game`, with its result, its open question and each step."""
        played = self.played
        summary = Summary(self.stored, played, Naming(people_in(played)), review=review)
        question, naming = played.question, self._naming(summary.steps[-1].photo)
        return self.game() | {
            "heading": summary.heading,
            "outcome": summary.outcome,
            "guessed": played.guessed,
            "names": played.names,
            "amended": self.stored.amended,
            "question": question
            and {
                "id": question.id,
                "message": naming.words(question.message),
                "cells": question.cells,
                "options": [{"id": o.id, "label": naming.words(o.label)} for o in question.options],
            },
            "steps": [self._step(summary, index) for index in range(len(summary.steps))],
        }

    def pieces(self, board: Board) -> list[str]:
        return [self.grid.contents[held] for held in board]

    def cells(self, cells: Iterable[int | None]) -> list[str]:
        return [self.grid.cell_name(cell) for cell in cells if cell is not None]

    def moments(self, moments: Sequence[Moment], eighths: int) -> list[dict[str, Any]]:
        """`eighths` is how their diagram is turned."""
        naming = Naming(self.played.names, places=Places.turned(self.grid, eighths))
        return [
            {
                "move": moment.move,
                "message": naming.words(moment.message),
                "board": self.pieces(moment.board),
                "cells": self.cells(moment.cells),
            }
            for moment in moments
        ]

    def _step(self, summary: Summary, index: int) -> dict[str, Any]:
        step, *later = summary.steps[index:]
        words, marks = self._naming(step.photo).words, marks_of(self.grid, step)
        mistake = step.mistakes[-1] if step.mistakes else None
        retried = mistake or next(iter(step.reviewed), None)
        unchanged = [
            cell
            for cell, held in enumerate(step.board)
            if all(each.board[cell] == held and each.round == step.round for each in later)
        ]
        return {
            "number": step.number,
            "label": summary.label(step),
            "message": words(joined(step.said)),
            "remarks": [{"kind": kind, "message": words(text)} for kind, text in step.remarks()],
            "guessed": step.guessed,
            "value": step.reviewed[-1].value if step.move and step.reviewed else None,
            "verdict": mistake and mistake.verdict,
            "retry": retried and summary.review.index(retried),
            "improvable": mistake is not None,
            **{kind: self.cells(c for c in marks if marks[c] == kind) for kind in COLOURS},
            "unsure": [step.move.cell] if step.move and step.move.unsure else [],
            "correctable": self.cells(unchanged),
            "amendments": [
                {"label": words(label), "input": msgspec.to_builtins(given)}
                for label, given in self._amendments(step, later)
            ],
            **self._position(step),
        }

    def _amendments(self, step: Step, later: Sequence[Step]) -> Iterator[tuple[Text, Amendment]]:
        """What a person can say of a step, other than what a cell holds."""
        referee, move = self._history.referee, step.move
        players = range(1, len(self.played.names) + 1)
        # A move is credited by its cell, which means the last one that was made there.
        since = {each.move.cells[:1] for each in later if each.move}
        if move and move.cells and move.cells[:1] not in since and self._credits_moves:
            for player in (each for each in players if each != move.player):
                label = phrase("That was {player}'s move", player=who(player))
                yield label, Credit(player, move.cells[0])
        if later:
            return
        if self.played.standing[-1].action == "call":
            yield phrase("Take back that call"), Undo()
        elif referee.callable and self.played.end:
            for player in players:
                yield phrase("{player} called it", player=who(player)), Call(player)

    @cached_property
    def _credits_moves(self) -> bool:
        """Its rules take a person's word for who made a move. Otherwise the piece says who."""
        buttons = (ply.referee.buttons().values() for ply in self._history.plies)
        return any(action.name == "credit" for actions in buttons for action in actions)

    def _position(self, step: Step) -> dict[str, Any]:
        photo = step.photo
        return {
            "board": self.pieces(step.board),
            "eighths": self._places(photo).turn,
            "photo": photo
            and {
                "url": f"/past/{quote(self.stored.id or '')}/{photo.name}",
                "size": photo.size,
                "outlines": photos.outlines(photo, self.grid),
            },
        }

    def _naming(self, photo: Photo | None) -> Naming:
        return Naming(people_in(self.played), places=self._places(photo))

    def _places(self, photo: Photo | None) -> Places:
        photo = photo or next((act.photo for act in self.played.acts if act.photo), None)
        return photos.places_in(photo, self.grid) if photo else Places(self.grid)


class Recap:
    """The section of the state that shows a game's missed calls, from its end to the next move."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._latest: tuple[object, dict[str, Any] | None] = (None, None)

    def __call__(self) -> dict[str, Any] | None:
        if self._latest[0] != (revision := self._watcher.table.revision):
            stored = self._watcher.latest_game()
            ended = stored and (stored.game.end or stored.game.over) and stored.game.missed_calls
            shown = PastGame(stored, stored.game).game() if stored and ended else None
            self._latest = revision, shown
        return self._latest[1]

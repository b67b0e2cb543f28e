"""A game that is looked back on, as the page shows it: with its photos and missed calls."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from foureyes.engine.grid import Board
from foureyes.games.advice import Moment
from foureyes.games.registry import GAMES
from foureyes.live.watcher import Watcher
from foureyes.recordings import photos
from foureyes.recordings.stored import Stored
from foureyes.referee.account import history_of
from foureyes.referee.game import Photo
from foureyes.referee.naming import Naming
from foureyes.referee.places import Places


class PastGame:
    """A game in plain JSON values. Its places are told as the photo of each position has them."""

    def __init__(self, stored: Stored) -> None:
        self.stored, self.played, self.grid = stored, stored.game, stored.game.grid

    def game(self) -> dict[str, Any]:
        grid, played = self.grid, self.played
        boards = (played.contents(played.after_move(m.move).board) for m in played.missed_calls)
        return {
            "id": self.stored.id,
            "game": grid.game,
            "rows": grid.rows,
            "columns": grid.columns,
            "cell_names": [grid.cell_name(cell) for cell in range(grid.size)],
            "details": history_of(GAMES, played).plies[0].referee.details(0),
            "missed": [
                {
                    "message": self.naming(board).words(missed.message),
                    "move": missed.move,
                    "cells": missed.cells,
                    **self.position(board),
                }
                for missed, board in zip(played.missed_calls, boards, strict=True)
            ],
        }

    def position(self, board: Board) -> dict[str, Any]:
        photo = self._photo(board)
        return {
            "board": self.pieces(board),
            "eighths": self._places(board).turn,
            "photo": photo
            and {
                "url": f"/past/{quote(self.stored.id or '')}/{photo.name}",
                "size": photo.size,
                "outlines": photos.outlines(photo, self.grid),
            },
        }

    def pieces(self, board: Board) -> list[str]:
        return [self.grid.contents[held] for held in board]

    def cells(self, cells: Iterable[int | None]) -> list[str]:
        return [self.grid.cell_name(cell) for cell in cells if cell is not None]

    def naming(self, board: Board) -> Naming:
        return Naming(self.played.names, places=self._places(board))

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

    def _places(self, board: Board) -> Places:
        photo = self._photo(board) or next((a.photo for a in self.played.acts if a.photo), None)
        return photos.places_in(photo, self.grid) if photo else Places(self.grid)

    def _photo(self, board: Board) -> Photo | None:
        text = self.grid.format_board(board)
        return next((act.photo for act in self.played.standing if act.board == text), None)


class Recap:
    """The section of the state that shows a game's missed calls, from its end to the next move."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._latest: tuple[object, dict[str, Any] | None] = (None, None)

    def __call__(self) -> dict[str, Any] | None:
        if self._latest[0] != (revision := self._watcher.table.revision):
            stored = self._watcher.latest_game()
            ended = stored and (stored.game.end or stored.game.over) and stored.game.missed_calls
            self._latest = revision, PastGame(stored).game() if stored and ended else None
        return self._latest[1]

"""A game that is looked back on, as the page shows it: with its photos and missed calls."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from foureyes.engine.grid import Board
from foureyes.games.advice import Moment
from foureyes.live.watcher import Watcher
from foureyes.recordings.album import Photo, photo_of, read_album
from foureyes.recordings.archive import photos_of
from foureyes.referee.naming import Naming
from foureyes.referee.places import Places
from foureyes.referee.played import Played


class PastGame:
    """A game in plain JSON values. Its places are told as the photo of each position has them."""

    def __init__(self, played: Played, records: Path | None) -> None:
        self.played, self.grid, self._records = played, played.history.setup.game.grid, records

    def game(self) -> dict[str, Any]:
        grid, record, history = self.grid, self.played.record, self.played.history
        return {
            "id": record and record.stem,
            "game": grid.game,
            "rows": grid.rows,
            "columns": grid.columns,
            "cell_names": [grid.cell_name(cell) for cell in range(grid.size)],
            "details": history.plies[0].referee.details(0),
            "missed": [
                {
                    "message": self.naming(missed.board).words(missed.said.message),
                    "move": missed.move,
                    "cells": missed.said.fields["cells"],
                    **self.position(missed.board),
                }
                for missed in self.played.missed_calls
            ],
        }

    def position(self, board: Board) -> dict[str, Any]:
        photo = photo_of(self._album, board)
        return {
            "board": self.pieces(board),
            "eighths": self._places(board).turn,
            "photo": photo
            and {
                "url": f"/past/{quote(photo.path.parent.name)}/{photo.path.name}",
                "size": photo.size,
                "outlines": photo.outlines,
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
        photo = photo_of(self._album, board) or next(iter(self._album), None)
        return photo.places(self.grid) if photo else Places(self.grid)

    @cached_property
    def _album(self) -> list[Photo]:
        record, records = self.played.record, self._records
        return read_album(photos_of(record, records), self.grid) if record and records else []


class Recap:
    """The section of the state that shows a game's missed calls, from its end to the next move."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._latest: tuple[object, dict[str, Any] | None] = (None, None)

    def __call__(self) -> dict[str, Any] | None:
        played = self._watcher.played()
        if not (played and played.ended and played.missed_calls):
            return None
        if self._latest[0] != (key := (played.history, played.names, played.closing)):
            self._latest = key, PastGame(played, self._watcher.records).game()
        return self._latest[1]

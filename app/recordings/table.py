"""A table that notes what its players tell it, in lines from which it can be told again."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Grid
from foureyes.engine.observation import Observation
from foureyes.recordings.script import Line, settings_from, settings_json
from foureyes.referee.evening import Evening
from foureyes.referee.events import Event
from foureyes.referee.protocol import Action, Claim, Settings
from foureyes.referee.table import Table


class RecordedTable(Table):
    """Only what the table accepts is noted. Cells and pieces are in notation."""

    on_told: Callable[[Line, list[Event]], list[Event]] | None = None
    """Is given each line with its events, and returns any more to announce."""
    observed: tuple[Observation, bool] | None = None
    """The latest observation, and whether it was of a photo."""
    _noting = False

    @property
    def moment(self) -> Line:
        """When it is, and whether a hand is about: all that a frame that is not read tells."""
        return {"seconds": self.seconds, "moving": not self._steady}

    @property
    def seconds(self) -> float | None:
        """Of play. Unlike a source's times, they never start again."""
        return None if self._now.seconds is None else round(self._now.clock, 3)

    def see(
        self,
        seen: Observation | None,
        frame: int,
        seconds: float | None = None,
        *,
        photo: bool = False,
        advice: str = "",
    ) -> list[Event]:
        self.observed = (seen, photo or seconds is None) if seen else None
        return super().see(seen, frame, seconds, photo=photo, advice=advice)

    def call(self, player: int | None = None) -> list[Event]:
        return self._noted(super().call, [player], lambda: {"do": "call", "player": player})

    def act(self, action: Action) -> list[Event]:
        return self._noted(super().act, [action], lambda: {"do": "act", **self._meaning(action)})

    def answer(self, option: str) -> list[Event]:
        answers = self._answers()
        meaning = answers.get(self._unnamed(option, answers))
        return self._noted(super().answer, [option], lambda: {"do": "answer", "says": meaning})

    def correct(self, cell: int, content: int) -> list[Event]:
        def line() -> Line:
            grid = self._grid
            return {"do": "correct", "cell": grid.cell_name(cell), "piece": grid.contents[content]}

        return self._noted(super().correct, [cell, content], line)

    def accept(self) -> list[Event]:
        return self._noted(super().accept, [], lambda: {"do": "accept"})

    def undo(self, player: int | None = None) -> list[Event]:
        line = {"do": "undo", "player": player, "pieces": self._pieces()}
        return self._noted(super().undo, [player], lambda: line)

    def rename(self, names: Sequence[str]) -> list[Event]:
        return self._noted(super().rename, [names], lambda: {"do": "rename", "names": [*names]})

    def seat(self, evening: Evening) -> list[Event]:
        return self._noted(
            super().seat, [evening], lambda: {"do": "seat", "evening": evening.to_json()}
        )

    def new_game(self, settings: Settings | None = None) -> list[Event]:
        def line() -> Line:
            return {"do": "new_game", "settings": settings_json(self.settings)}

        return self._noted(super().new_game, [settings], line)

    def finish(self, *, guessing: bool = True) -> list[Event]:
        finish = partial(super().finish, guessing=guessing)
        return self._noted(finish, [], lambda: {"do": "finish", "guessing": guessing})

    def tell_again(self, line: Line) -> list[Event]:
        """Raises `InputError` if the line makes no sense in the game as it now stands."""
        match line["do"]:
            case "call":
                return self.call(line["player"])
            case "act":
                grid, piece = self._grid, line["piece"]
                content = None if piece is None else grid.contents.index(piece)
                cells = tuple(map(grid.parse_cell, line["cells"]))
                return self.act(Action(line["action"], line["player"], cells, content))
            case "answer":
                options = (name for name, says in self._answers().items() if says == line["says"])
                if (option := next(options, None)) is None:
                    raise InputError("its question has not been asked")
                return self.answer(option)
            case "correct":
                cell = self._grid.parse_cell(line["cell"])
                return self.correct(cell, self._grid.contents.index(line["piece"]))
            case "accept":
                return self.accept()
            case "undo":
                if line["pieces"] != self._pieces():
                    raise InputError("the move that it took back has not been seen")
                return self.undo(line["player"])
            case "rename":
                return self.rename(line["names"])
            case "seat":
                return self.seat(Evening.from_json(line["evening"]))
            case "new_game":
                return self.new_game(settings_from(line["settings"]))
            case "finish":
                return self.finish(guessing=line["guessing"])
        raise ValueError(f"{line['do']!r} is not something that players do")

    @property
    def _grid(self) -> Grid:
        return self._seated().grid

    def _noted(
        self, method: Callable[..., list[Event]], arguments: list[Any], line: Callable[[], Line]
    ) -> list[Event]:
        with self._lock:
            # A call goes on to `act`, and is one line.
            if self._noting or not self.on_told:
                return method(*arguments)
            self._noting, moment = True, self.moment
            try:
                events = method(*arguments)
            finally:
                self._noting = False
            return events + self.on_told(line() | moment, events)

    def _pieces(self) -> int:
        return sum(map(bool, self.referee.board)) if self.referee else 0

    def _answers(self) -> dict[str, Line]:
        """What each option says. That is kept, since a question may one day be worded otherwise."""
        options = self.question.options if self.question else {}
        return {label: self._meaning(says) for label, says in options.items()}

    def _meaning(self, told: Action | Claim) -> Line:
        grid = self._grid
        cells = [grid.cell_name(cell) for cell in told.cells]
        if isinstance(told, Claim):
            among = [grid.contents[content] for content in np.flatnonzero(told.contents)]
            return {"cells": cells, "among": among, "holds": told.holds}
        piece = None if told.piece is None else grid.contents[told.piece]
        return {"action": told.name, "player": told.player, "cells": cells, "piece": piece}

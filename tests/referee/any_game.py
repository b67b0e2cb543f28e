"""A table of any game, whose board is changed by hand and shown as photos or as video."""

from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.observation import Visit
from foureyes.games.registry import GAMES
from foureyes.referee.announcing.questions import marginals
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.sight import photo_of

both_ways = pytest.mark.parametrize("video", [False, True], ids=["photos", "video"])


class Camera:
    """On a tripod. In `video` a hand comes before each view, and two seconds pass after it."""

    def __init__(self, game, *, video=False, **settings):
        self.table, self.grid = Driven(Settings(game, **settings)), GAMES.grid(game)
        self.video, self.frame, self.seconds = video, 0, 0.0
        self.board, self._shown = list(self.grid.empty_board), None
        self.said = []
        self.show()

    def show(self, *changes, reads=None, hidden=(), hand=True, side=None, **cues):
        """Changes are such as "a1=7". `reads` gives cells their own {piece: probability}.

        Those of them that are `hidden` are out of sight, and a change there moves no pixel.
        """
        grid, content = self.grid, self.grid.contents.index
        for where, piece in (change.split("=") for change in changes):
            self.board[grid.parse_cell(where)] = content(piece)
        cells = {
            grid.parse_cell(name): (
                {content(p): chance for p, chance in chances.items()},
                name not in hidden,
            )
            for name, chances in (reads or {}).items()
        }
        seen = photo_of(grid, self.board, before=self._shown, cells=cells)
        if self.video and self._shown:
            dwelt = np.not_equal(self.board, self._shown) + 0.1
            visit = Visit(1.0, side, np.zeros(grid.size), dwelt) if hand else None
            seen = replace(seen, watched=True, visit=visit)
        self._shown = list(self.board)
        return self.see(replace(seen, **cues))

    def see(self, seen):
        self.frame, self.seconds = self.frame + 1, self.seconds + 0.1
        said = self.note(self.table.see(seen, self.frame, self.seconds, photo=not self.video))
        return said + self.wait(2) if self.video else said

    def wait(self, seconds):
        self.frame, self.seconds = self.frame + 1, self.seconds + seconds
        return self.note(self.table.wait(self.frame, self.seconds, moving=False))

    def play(self, moves):
        """One view after each of some changes, which spaces part."""
        return [said for move in moves.split() for said in self.show(move)]

    def lift(self, cells=None):
        """Some cells by their numbers, or all."""
        for cell in range(self.grid.size) if cells is None else cells:
            self.board[cell] = 0
        return self.show()

    def correct(self, where, piece):
        cell, content = self.grid.parse_cell(where), self.grid.contents.index(piece)
        return self.note(self.table.correct(cell, content))

    def chance(self, where, piece):
        """That the piece stands there, as the referee has it."""
        chances = marginals(self.table.judge.odds.beam)
        return chances[self.grid.parse_cell(where), self.grid.contents.index(piece)]

    def note(self, events):
        self.said += events
        return events

"""A Quarto table to play at, with boards written in notation."""

from dataclasses import replace

import numpy as np

from foureyes.engine.observation import Visit
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.sight import photo_of

EMPTY_BOARD = "..../..../..../...."
# Player 1 fills row 4 with tall pieces on the fifth move. Nothing else is shared along it.
TALL_ROW = ("a4=2", "b4=7", "a1=0", "c4=b", "d4=e")
# Sixteen moves that make no quarto in a line.
DRAWN = tuple(f"{QUARTO.cell_name(cell)}={piece}" for cell, piece in enumerate("5e1b96f40d8a23c7"))


def cell(name):
    return QUARTO.parse_cell(name)


def content(piece):
    return QUARTO.contents.index(piece)


def moves(events):
    placed = (said.fields for said in events if said.name == "placed")
    return [(move["player"], move["cell"], move["piece"]) for move in placed]


def names(events):
    return [said.name for said in events]


def only(events, name):
    (found,) = [said for said in events if said.name == name]
    return found.fields


class Players:
    """They change the real board, and show it to the table as photos or as video."""

    def __init__(self, board=EMPTY_BOARD, records=None, table=None, **settings):
        self.table = table or Driven(Settings("quarto", **settings), records)
        self.board = list(parse_board(board))
        self.frame, self.seconds = -1, 0.0
        self.filmed = list(self.board)
        self.opening = self.photo()

    def change(self, *changes):
        for change in changes:
            where, piece = change.split("=")
            self.board[cell(where)] = content(piece)

    def clear(self):
        self.board = list(QUARTO.empty_board)

    def reading(self, sure=0.9995, hidden=(), reads=None, **how):
        """`reads` gives cells their own ({piece: probability}, visibility)."""
        cells = {
            cell(name): ({content(piece): chance for piece, chance in chances.items()}, visible)
            for name, (chances, visible) in (reads or {}).items()
        }
        hidden = [cell(name) for name in hidden]
        return photo_of(QUARTO, self.board, sure, hidden=hidden, cells=cells, **how)

    def photo(self, *changes, **how):
        self.change(*changes)
        self.frame, self.filmed = self.frame + 1, list(self.board)
        return self.table.see(self.reading(**how), self.frame, photo=True)

    def play(self, *moves):
        """One photo a move."""
        return [said for move in moves for said in self.photo(move)]

    def film(self, seconds, *changes, visit=True, side=None, **how):
        """A quiet spell of video from a still camera, after a hand has made the changes.

        A change that is `hidden` leaves no trace in the pixels.
        """
        self.change(*changes)
        before, self.filmed = self.filmed, list(self.board)
        arm = Visit(1.0, side, np.zeros(16), np.not_equal(self.board, before) + 0.1)
        seen = replace(
            self.reading(before=before, **how), watched=True, visit=arm if visit else None
        )
        self.frame, self.seconds = self.frame + 1, self.seconds + 0.05
        return self.table.see(seen, self.frame, self.seconds) + self.wait(seconds)

    def wait(self, seconds):
        self.frame, self.seconds = self.frame + 1, self.seconds + seconds
        return self.table.wait(self.frame, self.seconds, moving=False)

    @property
    def accepted(self):
        return self.table.state()["board"]

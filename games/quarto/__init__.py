"""Quarto at a real table."""

from foureyes.engine.quarto.game import Quarto
from foureyes.engine.quarto.grid import QUARTO

GAME = Quarto(QUARTO)
PIECE_SIZES = 0.26, 0.85, 1.33
"""In cells: a piece's radius, and the heights of a short and a tall one. Sets differ a little."""

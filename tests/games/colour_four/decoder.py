"""The tray is read as for UNO Quatro, and then each tile's number and action are forgotten."""

from foureyes.engine.uno_quatro.tiles import COLOUR_NAMES
from foureyes.games.uno_quatro.decoder import TrayDecoder
from foureyes.vision.reading.kind import COLOUR, BoardKind, Trait
from foureyes.vision.reading.networks import Pattern
from tests.games.colour_four import GAME


class ColourDecoder(TrayDecoder):
    def pieces(self, cells):
        tiles = super().pieces(cells)
        return tiles.reshape(len(tiles), len(COLOUR_NAMES), -1).sum(axis=2)

    def unnumbered(self, cells, pieces):
        return None


KIND = BoardKind(GAME.grid, Pattern.TRAY, ColourDecoder(), (Trait(COLOUR, COLOUR_NAMES),))

"""Renders the bundled demos and the tests' photo sequences: `python -m training.films.sequences`.

What the referee must say of each is written out, from these scripts, in `fixtures/sequences/`.
"""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from foureyes.engine.grid import Board
from foureyes.games.registry import GAMES
from foureyes.vision.sources.pictures import encode_jpeg
from training.films.studio import Placing, still
from training.held_out import SETS
from training.render.chance import Rng, direction
from training.render.counters import CounterSet
from training.render.scene import BOARD, Camera, Solid
from training.render.slotted_tray import SlottedTraySet
from training.render.tabletop import Tabletop
from training.scenes import FIRST_TEST_SEED

_ROOT = Path(__file__).parents[2]
_DEMO_SIZE, _FIXTURE_SIZE = (960, 600), (640, 400)
_JPEG_QUALITY = 75
# In cells. A counter that lies against a corner of its cell is read as unsure.
_NEATLY = 0.05


@dataclass(frozen=True)
class Photo:
    changes: str = ""
    """Since the photo before, such as "a1=. b2=7"."""
    caption: str = ""
    turn: float = 0.0
    """Degrees by which the board stands turned."""
    hand: str = ""
    """The cell that a hand is over."""
    lifted: tuple[int, ...] = ()
    """The columns of a slotted tray whose channels are out."""
    carried: tuple[int, float] | None = None
    """One of those, as the photo before showed it, and the column that a hand holds it over."""
    fallen: str = ""
    """A tile that has been pushed onto the table, after its cell: "d1=g1"."""


@dataclass(frozen=True)
class Sequence:
    game: str
    seed: int
    """Picks the set and the room."""
    viewpoint: tuple[float, float]
    photos: tuple[Photo, ...]
    demo: Mapping[str, object] = field(default_factory=dict)
    """The rest of `demo.json`. A sequence without it is for the tests alone."""
    slotted: bool = False


SEQUENCES = {
    "quarto-demo": Sequence(
        "quarto",
        16,
        (32, 52),
        (
            Photo("", "An empty board. In strict mode a quarto counts only if someone calls it."),
            Photo("a1=2"),
            Photo("d1=5"),
            Photo("d4=e"),
            Photo("c1=8"),
            Photo("d1=. d2=5", "A sleeve catches a piece."),
            Photo("d2=. d1=5"),
            Photo("b2=7"),
            Photo("a4=1"),
            Photo("c3=b", "Player 1 completes a tall diagonal, and does not notice."),
        ),
        {"title": "A missed call is caught", "strict": True, "calls": [{"frame": 9, "player": 2}]},
    ),
    "uno-quatro-demo": Sequence(
        "uno-quatro",
        2,
        (10, 12),
        (
            Photo("", "An empty tray."),
            Photo("b1=r2"),
            Photo("c1=r5"),
            Photo("d1=g3", "A green 3 beside a red 5."),
            Photo("d1=."),
            Photo("d1=r0"),
            Photo("c2=b5m"),
            Photo("g1=r4", "A tile with no neighbour may go anywhere."),
            Photo("e1=b0"),
            Photo("b2=b2s e1=r4 g1=b0", "A Swap tile exchanges two columns."),
        ),
        {"title": "A swap makes four in a row"},
    ),
    "quadroplace-demo": Sequence(
        "quadroplace",
        10,
        (6, 60),
        (
            Photo("", "An empty board. Four of a side inside thick lines win the round."),
            Photo("c4=x"),
            Photo("e5=o"),
            Photo("d3=x"),
            Photo("f6=o"),
            Photo("e6=o", "The lighter side goes twice."),
            Photo("e6=."),
            Photo("c3=x"),
            Photo("f5=o", "Player 2 builds a target, when it was time to block d4."),
            Photo("d4=x"),
        ),
        {"title": "A central target is filled"},
    ),
    "quarto-fault": Sequence(
        "quarto",
        52,
        (20, 55),
        (
            Photo("a1=3 d4=c b4=6"),
            Photo("d2=9"),
            Photo("a1=."),
            Photo("a1=3"),
            Photo("d4=9 d2=c"),
            Photo("d4=c d2=9"),
            Photo("b2=0"),
        ),
    ),
    "quarto-take-back": Sequence(
        "quarto",
        13,
        (-20, 55),
        (
            Photo(),
            Photo("b3=a"),
            Photo("d2=4"),
            Photo("", hand="d2"),
            Photo("d2=."),
            Photo("a1=4"),
        ),
    ),
    "quarto-turned": Sequence(
        "quarto",
        70,
        (15, 56),
        (
            Photo("a4=2 b4=7"),
            Photo("b1=8"),
            Photo("", turn=100),
            Photo("c4=b", turn=100),
            Photo("d4=e", turn=200),
        ),
    ),
    "uno-quatro-push": Sequence(
        "uno-quatro",
        7,
        (-12, 10),
        (
            Photo(),
            Photo("c1=y1"),
            Photo("d1=g1"),
            Photo("d2=g2"),
            Photo("d1=g2 d2=y2p"),
        ),
    ),
    "uno-quatro-slotted": Sequence(
        "uno-quatro",
        11,
        (8, 20),
        (
            Photo("a1=r1 a2=g1 c1=b2 e1=y5 e2=y0"),
            Photo("c2=b3s"),
            Photo("a1=. a2=.", lifted=(0,), carried=(0, 2.1)),
            Photo("e1=. e2=.", lifted=(0, 4)),
            Photo("e1=r1 e2=g1", lifted=(0,)),
            Photo("a1=y5 a2=y0"),
            Photo("e3=g3p"),
            Photo("e1=g1 e2=g3p e3=.", fallen="e1=r1"),
        ),
        slotted=True,
    ),
}


def _camera(table: Tabletop, size: tuple[int, int]) -> Camera:
    """Aimed at the middle of the board, with room for the pieces beside it."""
    back, right = direction(table.bearing, table.elevation), direction(table.bearing + 90, 0)
    axes = np.stack([right, direction(table.bearing, table.elevation - 90), -back])
    position = table.middle + back * table.set.reach * 4
    zoom = 2.2 if GAMES.grid(table.set.game).upright else 1.65
    return Camera(position, axes, size[1] * zoom, size, np.array(size) / 2)


def _waiting(table: Tabletop, board: Board) -> list[Solid]:
    """Quarto's unplayed pieces, in ranks on both sides of the board."""
    solids = []
    for content in set(range(1, 17)) - set(board):
        place, dark = divmod(content - 1, 2)
        out = direction(45 + 90 * (-1) ** dark, 0)[:2]
        along = direction(45, 0)[:2] * (place % 4 - 1.5)
        spot = table.middle[:2] + (out * (table.set.reach + 0.7 + 0.9 * (place // 4)) + along * 0.9)
        rng = np.random.default_rng([table.seed, content])
        solids += table.held_piece(rng, spot, content, table.set.table_top[2])
    return solids


def _out_of_the_tray(
    rng: Rng, table: Tabletop, tray: SlottedTraySet, photo: Photo, before: Board
) -> list[Solid]:
    grid, solids = GAMES.grid(tray.game), []
    if photo.carried:
        column, over = photo.carried
        by = np.array([over - column, -0.2, 0.4])
        solids += tray.carried(rng, column, before, by)
        solids += table.hand(rng, np.array([over, -0.8]), 0.6, seat=100)
    if photo.fallen:
        cell, tile = photo.fallen.split("=")
        column = grid.parse_cell(cell) % grid.columns
        solids.append(tray.fallen(rng, column, grid.contents.index(tile)))
    return solids


def render(name: str) -> None:
    sequence = SEQUENCES[name]
    grid, seed = GAMES.grid(sequence.game), 3 * FIRST_TEST_SEED + sequence.seed
    rng = np.random.default_rng([len(grid.game), seed])
    game_set = (SlottedTraySet if sequence.slotted else SETS[grid.game])(rng)
    if isinstance(game_set, CounterSet):
        game_set.sloppiness = _NEATLY
    table = Tabletop(game_set, seed, sequence.viewpoint)
    # The random spare pieces of a training scene would repeat those that are in play.
    shows_spares = bool(sequence.demo) and grid.game == "quarto"
    if shows_spares:
        table.furniture = [solid for solid in table.furniture if solid.tag == BOARD]
    folder = _ROOT / (
        f"games/{grid.game.replace('-', '_')}/demo"
        if sequence.demo
        else f"fixtures/sequences/{name}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    camera = _camera(table, _DEMO_SIZE if sequence.demo else _FIXTURE_SIZE)
    board, furniture = list(grid.empty_board), table.furniture
    for frame, photo in enumerate(sequence.photos):
        before = tuple(board)
        for cell, piece in (change.split("=") for change in photo.changes.split()):
            board[grid.parse_cell(cell)] = grid.contents.index(piece)
        extras = _waiting(table, tuple(board)) if shows_spares else []
        if photo.hand:
            row, column = divmod(grid.parse_cell(photo.hand), grid.columns)
            extras += table.hand(rng, np.array([column, row]), table.set.piece_height)
        if isinstance(game_set, SlottedTraySet):
            table.furniture = game_set.without(photo.lifted, furniture)
            extras += _out_of_the_tray(rng, table, game_set, photo, before)
        image = still(table, tuple(board), camera, Placing(photo.turn), extras, oversample=2)
        (folder / f"{frame:02}.jpg").write_bytes(encode_jpeg(image, _JPEG_QUALITY))
    if sequence.demo:
        captions = {frame: p.caption for frame, p in enumerate(sequence.photos) if p.caption}
        script = {"version": 1, **sequence.demo, "captions": captions}
        (folder / "demo.json").write_text(json.dumps(script, indent=2) + "\n")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or SEQUENCES:
        render(chosen)

"""Boards and sides as people type them, and moves in words."""

from foureyes.engine.errors import NotationError
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.patterns import WIDTH
from foureyes.engine.quadroplace.position import Move
from foureyes.engine.quadroplace.rules import DARK, LIGHT, SIDE_NAMES
from foureyes.engine.typed import EMPTY_MARKS, ROW_BREAK, tidy
from foureyes.engine.wording import Text, at, counted, in_turn, marked, phrase, plural

# A labelled diagram with wide spacing takes about 400 characters.
LONGEST_TEXT = 2000

_MARKS = {
    **dict.fromkeys(EMPTY_MARKS + "+", EMPTY),
    **dict.fromkeys("xb\N{MULTIPLICATION SIGN}\N{BLACK CIRCLE}\N{MEDIUM BLACK CIRCLE}", DARK),
    **dict.fromkeys("o0w\N{WHITE CIRCLE}\N{MEDIUM WHITE CIRCLE}", LIGHT),
}
_WORDS = {
    "dark": DARK,
    "darker": DARK,
    "black": DARK,
    "light": LIGHT,
    "lighter": LIGHT,
    "white": LIGHT,
}
_FILLERS = {"a", "the", "piece", "side"}
_RUNS = "12345678"
_COLUMN_NAMES = "abcdefgh"
_EXAMPLE = "write 8 rows like ..x.o..., joined by /"


def parse_side(text: str) -> int:
    word = " ".join(word for word in tidy(text, LONGEST_TEXT).split() if word not in _FILLERS)
    if side := _WORDS.get(word) or _MARKS.get(word):
        return side
    raise NotationError(f"{word!r} is not a side: say x (dark) or o (light)")


def parse_board(text: str) -> Board:
    """A board from its rows, far to near, parted by slashes, line breaks, spaces or nothing.

    A digit stands for so many empty cells, as in chess. A diagram may keep its cell names.
    """
    lines = (
        "".join(line.replace(",", " ").split())
        for line in ROW_BREAK.split(tidy(text, LONGEST_TEXT))
    )
    rows = [_parse_row(line) for line in lines if line and line != _COLUMN_NAMES]
    board = tuple(content for row in rows for content in row)
    if len(board) == QUADROPLACE.size and not any(len(row) % WIDTH for row in rows):
        return board
    if len(rows) > 1 and len({len(row) for row in rows}) == 1:
        raise NotationError(
            f"wrong size: this board is {len(rows[0])} by {len(rows)}, "
            f"and QuadroPlace is played on {WIDTH} by {WIDTH}"
        )
    for number, row in enumerate(rows, 1):
        if len(rows) == WIDTH and len(row) != WIDTH:
            raise NotationError(
                f"wrong length: line {number} of the board has {counted(len(row), 'cell')}, not 8"
            )
    raise NotationError(
        f"wrong length: a QuadroPlace board has 64 cells, and this has {len(board)}; {_EXAMPLE}"
    )


def _parse_row(line: str) -> list[int]:
    if len(unlabelled := line.strip(_RUNS)) == WIDTH and set(unlabelled) <= _MARKS.keys():
        line = unlabelled
    cells = []
    for mark in line.replace("\N{VARIATION SELECTOR-16}", ""):
        if mark in _RUNS:
            cells += [EMPTY] * int(mark)
        elif mark in _MARKS:
            cells.append(_MARKS[mark])
        else:
            raise NotationError(
                f"{mark!r} is not a QuadroPlace piece: write x for dark, o for light, "
                "or a dot for an empty cell"
            )
    return cells


def a_piece(side: int) -> Text:
    return phrase("a {kind} piece", kind=phrase(SIDE_NAMES[side]))


def describe_move(move: Move, side: int) -> Text:
    """As an order: "Place a dark piece on b2, and capture the piece on c3."."""

    def where(*cells: int) -> Text:
        return at(*map(QUADROPLACE.cell_name, cells))

    if move.origin is None:
        parts = [phrase("place {piece} {where}", piece=a_piece(side), where=where(move.cell))]
    else:
        order = (
            marked("take the {kind} piece {origin} and jump it to stand {where}")
            if move.is_jump
            else marked("take the {kind} piece {origin} and put it {where}")
        )
        kind = phrase(SIDE_NAMES[side])
        parts = [phrase(order, kind=kind, origin=where(move.origin), where=where(move.cell))]
    if move.captures:
        parts.append(
            plural(
                "capture the piece {where}",
                "capture the pieces {where}",
                len(move.captures),
                where=where(*move.captures),
            )
        )
    if move.recoveries:
        parts.append(
            plural(
                "put {count} removed piece back {where}",
                "put {count} removed pieces back {where}",
                len(move.recoveries),
                where=where(*move.recoveries),
            )
        )
    return in_turn(parts)

"""The five rule sets, and what they make of a board."""

from dataclasses import dataclass

from foureyes.engine.errors import NotationError
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.pieces import PIECES, content_of, piece_of, shared_attributes, the_piece
from foureyes.engine.wording import Text, at, listed, of_several, phrase, place

FIRST_SCORE_BONUS = 0.5


@dataclass(frozen=True)
class Group:
    """Four cells that can make a quarto."""

    name: Text
    cells: tuple[int, ...]

    def contents(self, board: Board) -> tuple[int, int, int, int]:
        a, b, c, d = self.cells
        return board[a], board[b], board[c], board[d]


def _group(name: Text, *cells: int) -> Group:
    named = place("group", map(QUARTO.cell_name, cells), name)
    return Group(named, tuple(sorted(cells, key=QUARTO.cell_name)))


LINES = (
    *(
        _group(phrase("row {number}", number=4 - row), *range(4 * row, 4 * row + 4))
        for row in range(4)
    ),
    *(
        _group(phrase("column {letter}", letter="abcd"[column]), *range(column, 16, 4))
        for column in range(4)
    ),
    _group(phrase("the diagonal from {first} to {last}", first="a4", last="d1"), 0, 5, 10, 15),
    _group(phrase("the diagonal from {first} to {last}", first="a1", last="d4"), 3, 6, 9, 12),
)
SQUARES = tuple(
    _group(
        phrase(
            "the square from {first} to {last}",
            first=QUARTO.cell_name(cell + 4),
            last=QUARTO.cell_name(cell + 1),
        ),
        *(cell, cell + 1, cell + 4, cell + 5),
    )
    for cell in (0, 1, 2, 4, 5, 6, 8, 9, 10)
)


@dataclass(frozen=True)
class Rules:
    name: str
    groups: tuple[Group, ...]
    maker_loses: bool = False
    scores_points: bool = False
    """A quarto scores and play goes on, until all the pieces are placed."""

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Rules({self.name!r})"


STANDARD = Rules("standard", LINES)
RULES = {
    rules.name: rules
    for rules in (
        STANDARD,
        Rules("squares", LINES + SQUARES),
        Rules("anti", LINES + SQUARES, maker_loses=True),
        Rules("points", LINES, scores_points=True),
        Rules("points-squares", LINES + SQUARES, scores_points=True),
    )
}


def rules_named(name: str | None) -> Rules:
    """The rule set of this name, or the standard one for None."""
    if name is None:
        return STANDARD
    tidy = "-".join(name.lower().replace("_", " ").split())
    if tidy not in RULES:
        raise NotationError(f"Quarto has no rules called {name!r}: choose {listed(RULES, 'or')}")
    return RULES[tidy]


@dataclass(frozen=True)
class Quarto:
    """A full group whose pieces have something in common."""

    group: Group
    shared: tuple[str, ...]

    @property
    def cells(self) -> tuple[int, ...]:
        return self.group.cells

    def describe(self) -> Text:
        shared = listed(map(of_several, self.shared))
        return phrase("four {shared} pieces in {group}", shared=shared, group=self.group.name)


def quartos(board: Board, rules: Rules = STANDARD, through: int | None = None) -> list[Quarto]:
    """Every quarto on the board, or only those that include the cell `through`."""
    found = []
    for group in rules.groups:
        if through is not None and through not in group.cells:
            continue
        held = group.contents(board)
        if EMPTY not in held and (shared := shared_attributes(map(piece_of, held))):
            found.append(Quarto(group, shared))
    return found


def points(board: Board, rules: Rules, through: int | None = None) -> int:
    """What the quartos on the board, or those through one cell, score under the point rules."""
    return sum(len(quarto.shared) for quarto in quartos(board, rules, through))


def unplayed(board: Board) -> list[int]:
    """The pieces that are not on the board."""
    return [piece for piece in PIECES if content_of(piece) not in board]


def problems(board: Board) -> list[Text]:
    """Why no legal game leads to this board.

    Any board of distinct pieces can be reached, even with several quartos on it, because a
    quarto that nobody calls lapses and play goes on.
    """
    found: list[Text] = []
    for content in sorted({held for held in board if held != EMPTY and board.count(held) > 1}):
        cells = sorted(QUARTO.cell_name(cell) for cell, held in enumerate(board) if held == content)
        found.append(
            phrase(
                "duplicate piece: {piece} ({mark}) stands {where}, but a set has only one",
                piece=the_piece(piece_of(content)),
                mark=QUARTO.contents[content],
                where=at(*cells),
            )
        )
    return found

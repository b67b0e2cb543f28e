"""A photo's verdict for people: a diagram, the pieces in words, and what follows from them."""

from collections.abc import Iterator

from foureyes.api.verdict import Verdict
from foureyes.engine.game import Game, choose_rules
from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import listed
from foureyes.games.advice import Advice
from foureyes.games.registry import GAMES
from foureyes.profiles.wording import Wording
from foureyes.vision.reading.view import NoBoard, View

# Notation up to this many kinds of piece has to be spelt out; "r3" and "x" speak for themselves.
_SPELT_OUT = range(4, 20)


def describe(
    verdict: Verdict,
    view: View | NoBoard,
    rules: str | None,
    wording: Wording,
    advice: Advice | None = None,
) -> str:
    if isinstance(view, NoBoard):
        return no_board(verdict.source, view)
    game = GAMES.on(view.reading.grid)
    lines = [
        f"{verdict.source}: {game.title} ({choose_rules(game, rules)} rules)",
        "",
        *_diagram(game, view),
        "",
        *map(wording.theirs, _pieces(game, view)),
        f"Board: {verdict.board}",
        *_findings(game, verdict, wording),
    ]
    if advice:
        worth = f"a proven {advice.value}" if advice.proven else "not proven"
        lines.append(f"Advice ({worth}): {advice.move} {advice.reason}")
    return "\n".join([*lines, *(f"Camera: {sentence}" for sentence in verdict.camera_advice)])


def no_board(source: str, view: NoBoard) -> str:
    said = view.advice.lower().startswith("no board found")
    return f"{source}: {'' if said else 'No board found. '}{view.advice}"


def _diagram(game: Game, view: View) -> Iterator[str]:
    grid = game.grid
    marks = list(map(view.mark, range(grid.size)))
    width = max(map(len, grid.contents)) + 2
    for row in range(grid.rows):
        cells = marks[row * grid.columns : (row + 1) * grid.columns]
        yield f"{grid.rows - row:>3}  {''.join(mark.ljust(width) for mark in cells)}".rstrip()
    letters = (grid.cell_name(column)[0].ljust(width) for column in range(grid.columns))
    yield f"     {''.join(letters)}".rstrip()


def _pieces(game: Game, view: View) -> Iterator[str]:
    grid = game.grid
    if len(grid.contents) in _SPELT_OUT and any(view.board):
        placed = [(grid.cell_name(cell), held) for cell, held in enumerate(view.board)]
        for name, held in sorted(placed):
            if held != EMPTY:
                yield f"  {name}  {grid.contents[held]}  {game.describe(held)}"
        yield ""


def _findings(game: Game, verdict: Verdict, wording: Wording) -> Iterator[str]:
    if verdict.unsure:
        yield f"Unsure of {listed(verdict.unsure)}: what follows goes by the best guess."
    if verdict.unnumbered:
        yield f"No number shows on {listed(verdict.unnumbered)}: only the colour counts there."
    if verdict.problems:
        yield "No legal game leads here:"
        yield from (f"  - {problem}" for problem in verdict.problems)
    elif not verdict.unnumbered:
        yield "The position is legal."
    for win in verdict.wins:
        cells, shared = listed(win.cells), wording.theirs(listed(win.shared))
        if doubtful := [cell for cell in win.cells if cell in verdict.unsure]:
            check = f"Check {listed(doubtful)} by eye."
            yield f"Perhaps {game.win}: {cells} may all be {shared}. {check}"
        else:
            yield f"{game.call} {cells} are all {shared}."
    if not verdict.wins:
        yield f"No winning group {'is seen' if verdict.unsure else 'stands'} on the board."

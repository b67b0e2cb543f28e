"""A photo's verdict for people: a diagram, the pieces in words, and what follows from them."""

from collections.abc import Iterator

from foureyes.api.verdict import Verdict
from foureyes.diagram import diagram
from foureyes.engine.game import Game, choose_rules
from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import Text, joined, listed, of_several, phrase
from foureyes.games.advice import Advice
from foureyes.games.registry import GAMES
from foureyes.profiles.wording import Wording
from foureyes.terminal import in_words
from foureyes.vision.reading.view import NoBoard, View

# Notation up to this many kinds of piece has to be spelt out; "r3" and "x" speak for themselves.
_SPELT_OUT = range(4, 20)
# The notation of a board with more cells than this is of use only to programs.
_FITS_A_GLANCE = 16


def describe(
    verdict: Verdict,
    view: View | NoBoard,
    rules: str | None,
    wording: Wording,
    advice: Advice[str] | None = None,
) -> str:
    if isinstance(view, NoBoard):
        return no_board(verdict)
    game = GAMES.on(view.reading.grid)
    played = phrase(
        "{game} ({rules} rules)", game=game.title, rules=phrase(choose_rules(game, rules))
    )
    lines = [
        joined([f"{verdict.source}:", played]),
        "",
        *diagram_of(view),
        "",
        *map(wording.theirs, _pieces(game, view)),
        *[phrase("Board: {board}", board=str(verdict.board))] * (game.grid.size <= _FITS_A_GLANCE),
        *_findings(game, verdict, wording),
    ]
    if advice:
        proven = {
            "win": phrase("a proven win"),
            "draw": phrase("a proven draw"),
            "loss": phrase("a proven loss"),
        }
        worth = proven[advice.value] if advice.proven else phrase("not proven")
        lines.append(
            phrase(
                "Advice ({worth}): {advice}",
                worth=worth,
                advice=joined([advice.move, advice.reason]),
            )
        )
    lines += [phrase("Camera: {advice}", advice=sentence) for sentence in verdict.camera_advice]
    return "\n".join(map(in_words, lines))


def no_board(verdict: Verdict) -> str:
    cause, plain = verdict.camera_advice[0], in_words(phrase("No board found."))
    said = cause.startswith(plain.removesuffix("."))
    return f"{verdict.source}: {cause}" if said else f"{verdict.source}: {plain} {cause}"


def diagram_of(view: View) -> list[str]:
    grid = view.reading.grid
    return diagram(grid, view.board, [view.mark(cell) for cell in range(grid.size)])


def _pieces(game: Game, view: View) -> Iterator[Text]:
    grid = game.grid
    if len(grid.contents) in _SPELT_OUT and any(view.board):
        placed = [(grid.cell_name(cell), held) for cell, held in enumerate(view.board)]
        for name, held in sorted(placed):
            if held != EMPTY:
                yield joined([f"  {name}", grid.contents[held], game.describe(held)], "  ")
        yield ""


def _findings(game: Game, verdict: Verdict, wording: Wording) -> Iterator[Text]:
    if verdict.unsure:
        yield phrase(
            "Unsure of {cells}: what follows goes by the best guess.", cells=listed(verdict.unsure)
        )
    if verdict.unnumbered:
        yield phrase(
            "No number shows on {cells}: only the colour counts there.",
            cells=listed(verdict.unnumbered),
        )
    if verdict.problems:
        yield phrase("No legal game leads here:")
        yield from (f"  - {problem}" for problem in verdict.problems)
    elif not verdict.unnumbered:
        yield phrase("The position is legal.")
    for win in verdict.wins:
        cells, shared = listed(win.cells), wording.theirs(listed(map(of_several, win.shared)))
        if doubtful := [cell for cell in win.cells if cell in verdict.unsure]:
            yield phrase(
                "Perhaps {win}: {cells} may all be {shared}. Check {doubtful} by eye.",
                win=game.win,
                cells=cells,
                shared=shared,
                doubtful=listed(doubtful),
            )
        else:
            yield phrase(
                "{call} {cells} are all {shared}.", call=game.call, cells=cells, shared=shared
            )
    if not verdict.wins and verdict.unsure:
        yield phrase("No winning group is seen on the board.")
    elif not verdict.wins:
        yield phrase("No winning group stands on the board.")

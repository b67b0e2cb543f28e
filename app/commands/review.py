"""`foureyes review`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, speak
from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board, Grid
from foureyes.engine.wording import Text, joined, phrase, who
from foureyes.games.advice import Moment, ReviewedMove, check_seconds
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.recordings.stored import Stored
    from foureyes.referee.game import Act, Game

_VALUES = {
    "win": phrase("winning"),
    "draw": phrase("drawn"),
    "loss": phrase("losing"),
    "unknown": phrase("unproven"),
}


def review(
    record: Annotated[
        Path | None,
        typer.Argument(
            help="An id, a record, a recording, a report or a written game. By default the last."
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="How long each position's search may take.")
    ] = None,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Go over a stored game of Quarto: the value after each move, missed wins, and the move that
    lost the game.

    \b
    Examples:
      foureyes review
      foureyes review 2026-05-01-193000-quarto
      foureyes review game.jsonl --json
    """
    from foureyes.api.importing import games_in
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library

    speak(lang, as_json)
    check_seconds(seconds)
    with games_in(Library(records_folder()), record) as found:
        for stored in found:
            if len(found) > 1 and not as_json:
                terminal.say(phrase("Game {number}", number=found.index(stored) + 1))
            _review(stored, seconds, as_json)


def _review(stored: "Stored", seconds: float | None, as_json: bool) -> None:
    from foureyes.referee.account import referee_of
    from foureyes.referee.announcing.naming import Naming
    from foureyes.referee.story import last_word

    game, naming = GAMES.on(stored.game.grid), Naming(stored.game.names)
    if not (reviewer := GAMES.reviewer(game.grid.game)):
        raise InputError(f"this is a game of {game.title}, for which there is no review")
    shown = stored.open_to_review()
    if stored.game.keeps_secrets:
        terminal.note(phrase("This game may yet be resumed, so its last move is left out."))
    referee = referee_of(GAMES, shown)
    steps = reviewer.review(referee, seconds)
    for index, (step, act) in enumerate(zip(steps, _acts_for(steps, shown), strict=True)):
        line = reviewer.better_line(referee, index, seconds) if step.judgement else []
        best = _written(line, steps[index - 1].board if index else step.board, game.grid)
        if as_json:
            timed = act and act.seconds is not None
            terminal.say_json(
                {
                    "number": act and act.number,
                    "text": act and act.text,
                    "player": step.player,
                    "cell": act and act.cell,
                    "piece": act and act.piece,
                    "frame": act and act.frame,
                    "seconds": round(act.seconds or 0, 3) if act and timed else None,
                    "guessed": bool(act and (act.guessed or act.unsure)),
                    "gift": step.cell is None,
                    "move": terminal.in_words(step.move),
                    "board": game.grid.format_board(step.board),
                    "value": step.value,
                    "verdict": step.verdict,
                    "comment": terminal.in_words(naming.words(step.comment)),
                    "line": [moment.move for moment in line],
                    "best_play": best,
                }
            )
        else:
            for text in _lines(act if step.cell is None else None, step, best):
                terminal.say(naming.words(text))
    if not as_json and all(step.verdict == "best" for step in steps):
        faultless = phrase("Neither player made a mistake.")
        terminal.say(faultless if steps else phrase("No move was made in this game."))
    if not as_json and shown.guessed:
        terminal.say(naming.words(last_word(shown).message))


def _acts_for(steps: Sequence[ReviewedMove], game: "Game") -> list["Act | None"]:
    """A move is two steps: its piece is given, and then placed."""
    moves, acts = {act.cell: act for act in game.moves}, list["Act | None"]()
    for step in reversed(steps):
        placed = step.cell is not None
        acts.append(moves.get(game.grid.cell_name(step.cell or 0)) if placed else acts[-1])
    return acts[::-1]


def _written(line: Sequence[Moment], board: Board, grid: Grid) -> list[str]:
    """Its moves as a written game has them."""
    moves = []
    for moment in line:
        filled = (cell for cell, held in enumerate(moment.board) if held != board[cell])
        moves += [f"{grid.contents[moment.board[c]]}@{grid.cell_name(c)}" for c in filled]
        board = moment.board
    return moves


def _lines(act: "Act | None", step: ReviewedMove, best: Sequence[str]) -> Iterator[Text]:
    """`act` is the move that begins with this step."""
    move = f"{act.number:>3}  {act.text}{'?' * (act.guessed or act.unsure)}" if act else ""
    head, indent = f"{move:<11}{terminal.in_words(_VALUES[step.value]):<9}", " " * 20
    yield joined([head, phrase("{player} {move}.", player=who(step.player), move=step.move)])
    if step.judgement or step.comment:
        yield joined([indent, step.judgement, step.comment])
    if len(best) > 1:
        yield joined([indent, phrase("Best play from there: {moves}", moves=" ".join(best))])

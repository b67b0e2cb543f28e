"""`foureyes review`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, speak
from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase, who
from foureyes.games.advice import Moment, ReviewedMove, check_seconds
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.recordings.stored import Stored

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
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library

    speak(lang, as_json)
    check_seconds(seconds)
    with Library(records_folder()).opened(record) as found:
        for stored in found:
            _review(stored, seconds, as_json)


def _review(stored: "Stored", seconds: float | None, as_json: bool) -> None:
    from foureyes.referee.account import referee_of
    from foureyes.referee.naming import Naming

    game, naming = GAMES.on(stored.game.grid), Naming(stored.game.names)
    if not (reviewer := GAMES.reviewer(game.grid.game)):
        raise InputError(f"this is a game of {game.title}, for which there is no review")
    referee = referee_of(GAMES, stored.open_to_review())
    if stored.game.keeps_secrets:
        terminal.note(phrase("This game may yet be resumed, so its last move is left out."))
    moves = reviewer.review(referee, seconds)
    for step, move in enumerate(moves):
        line = reviewer.better_line(referee, step, seconds) if move.judgement else []
        if as_json:
            terminal.say_json(
                {
                    "player": move.player,
                    "move": terminal.in_words(move.move),
                    "board": game.grid.format_board(move.board),
                    "value": move.value,
                    "verdict": move.verdict,
                    "comment": terminal.in_words(naming.words(move.comment)),
                    "line": [moment.move for moment in line],
                }
            )
        else:
            for text in _lines(step + 1, move, line):
                terminal.say(naming.words(text))
    if not as_json and all(move.verdict == "best" for move in moves):
        faultless = phrase("Neither player made a mistake.")
        terminal.say(faultless if moves else phrase("No move was made in this game."))


def _lines(number: int, move: ReviewedMove, line: Sequence[Moment]) -> Iterator[str]:
    head, indent = f"{number:>3}  {terminal.in_words(_VALUES[move.value]):<9}", " " * 14
    yield joined([head, phrase("{player} {move}.", player=who(move.player), move=move.move)])
    if move.judgement or move.comment:
        yield joined([indent, move.judgement, move.comment])
    if len(line) > 1:
        moves = " ".join(moment.move for moment in line)
        yield joined([indent, phrase("Best play from there: {moves}", moves=moves)])

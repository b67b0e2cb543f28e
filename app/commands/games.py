"""`foureyes games`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, speak
from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, listed, phrase, plural
from foureyes.games.registry import GAMES


def games(
    export: Annotated[
        Path | None,
        typer.Option(metavar="GAME", help="Print a game in a notation that replays."),
    ] = None,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print the list for a spreadsheet.")
    ] = False,
    as_json: JsonOption = False,
    lang: LanguageOption = None,
) -> None:
    """List the stored games, oldest first. `foureyes review ID` goes over one.

    \b
    Examples:
      foureyes games
      foureyes games --csv > games.csv
      foureyes games --export 2026-05-01-193000-quarto > game.txt
    """
    from foureyes.api.importing import games_in
    from foureyes.recordings import listing
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library
    from foureyes.referee.game_text import written

    speak(lang, as_json)
    if as_csv + as_json + bool(export) > 1:
        raise InputError("choose one of --csv, --json and --export")
    library = Library(records_folder())
    if export:
        with games_in(library, export) as found:
            _write("\n".join(written(GAMES, each.game, each.started) for each in found))
        return
    damaged: list[InputError] = []
    rows = library.rows(damaged.append)
    if as_csv:
        _write(listing.as_csv(rows))
    elif not (rows or as_json):
        terminal.say(phrase("No game has been stored yet."))
    for row in () if as_csv else rows:
        if as_json:
            terminal.say_json(row)
        else:
            terminal.say(line_of(row))
    for error in damaged:
        terminal.complain(error)
    raise typer.Exit(terminal.BAD_INPUT if damaged else 0)


def _write(text: str) -> None:
    """A file's content, which is UTF-8 whatever the console's encoding."""
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def line_of(row: dict[str, Any]) -> str:
    results = {
        "won": phrase("won by {player}", player=row["winner_name"] or ""),
        "drawn": phrase("a draw"),
        "unfinished": phrase("unfinished"),
    }
    result, missed = results[row["result"]], row["missed_calls"]
    facts = [
        GAMES.named(row["game"]).title,
        listed(row["players"]),
        phrase("{result} (a guess)", result=result) if row["guessed"] else result,
        plural("{count} move", "{count} moves", row["moves"]),
        plural("{count} missed call", "{count} missed calls", missed) if missed else "",
    ]
    return joined([row["id"], joined(facts, ", ")], "  ")

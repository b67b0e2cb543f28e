"""`foureyes games`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, LinkOnlyOption, PortOption, speak
from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, listed, phrase, plural
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.recordings.library import Library, OnDamage

_NO_GAME = phrase("No game has been stored yet.")


def games(
    export: Annotated[
        Path | None,
        typer.Option(metavar="GAME", help="Print a game in a notation that replays."),
    ] = None,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print the list for a spreadsheet.")
    ] = False,
    standings: Annotated[
        bool,
        typer.Option("--standings", help="Give each person's wins, missed calls and mistakes."),
    ] = False,
    page: Annotated[
        bool,
        typer.Option("--page", help="Open the games in a page, to go over, correct or share them."),
    ] = False,
    port: PortOption = None,
    no_browser: LinkOnlyOption = False,
    as_json: JsonOption = False,
    lang: LanguageOption = None,
) -> None:
    """List the stored games, oldest first. `foureyes review ID` goes over one.

    \b
    Examples:
      foureyes games
      foureyes games --page
      foureyes games --standings
      foureyes games --csv > games.csv
      foureyes games --export 2026-05-01-193000-quarto > game.txt
    """
    from foureyes.recordings import listing
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library
    from foureyes.referee.game_text import written

    language = speak(lang, as_json)
    if as_csv + (as_json or standings) + bool(export) + page > 1:
        raise InputError("choose one of --csv, --json, --export, --page and --standings")
    library = Library(records_folder())
    if page:
        _serve(library, language, port, browser=not no_browser)
        return
    if export:
        from foureyes.api.importing import games_in

        with games_in(library, export) as found:
            _write("\n".join(written(GAMES, each.game, each.started) for each in found))
        return
    damaged: list[InputError] = []
    if standings:
        _print_standings(library, damaged.append, as_json=as_json)
    elif as_csv:
        _write(listing.as_csv(library.rows(damaged.append)))
    elif as_json:
        for row in library.rows(damaged.append):
            terminal.say_json(row)
    else:
        for line in [*map(line_of, library.rows(damaged.append))] or [_NO_GAME]:
            terminal.say(line)
    for error in damaged:
        terminal.complain(error)
    raise typer.Exit(terminal.BAD_INPUT if damaged else 0)


def _print_standings(library: "Library", on_damage: "OnDamage", *, as_json: bool) -> None:
    from rich.cells import cell_len

    from foureyes.sharing.standings import stored_standings

    label = terminal.in_words(phrase("Going over the games"))
    found = stored_standings(library, on_damage, lambda each: terminal.progress(each, label))
    if as_json:
        for person in found.people:
            terminal.say_json(person.as_json())
    elif found.people:
        rows = [[*map(terminal.in_words, row)] for row in found.table()]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = zip(row, widths, strict=True)
            terminal.say("  ".join(text + " " * (n - cell_len(text)) for text, n in cells).rstrip())
    elif not (found.people or found.unnamed):
        terminal.say(_NO_GAME)
    hint = phrase("`foureyes games --page` can name them.") if found.unnamed else ""
    if found.note() and not as_json:
        terminal.say(joined([found.note(), hint]))


def _serve(library: "Library", language: str, port: int | None, *, browser: bool) -> None:
    from foureyes.commands.hosting import invite
    from foureyes.server.serving import Server
    from foureyes.server.stored_site import build_stored_site

    with Server(port) as server, suppress(KeyboardInterrupt):
        server.serve(build_stored_site(library, language))
        invite(server, browser=browser)
        while True:
            time.sleep(0.5)


def _write(text: str) -> None:
    """A file's content, which is UTF-8 whatever the console's encoding."""
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def line_of(row: dict[str, Any]) -> Text:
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

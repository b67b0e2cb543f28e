"""`foureyes report`."""

from pathlib import Path
from typing import Annotated

import typer

from foureyes import terminal
from foureyes.commands.destination import destination
from foureyes.commands.options import JsonOption


def report(
    game: Annotated[
        Path | None,
        typer.Argument(
            help="An id, a record, a recording or a written game. The last game when left out."
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="The zip, or a folder for it.")
    ] = Path(),
    as_json: JsonOption = False,
) -> None:
    """Make one zip of a game for a bug report, and list what is in it. Nothing is sent.

    It holds the record, the settings, the versions, and photos of the table, with whoever is
    close to it or behind it.

    \b
    Examples:
      foureyes report
      foureyes report 2026-05-01-193000-quarto -o wrong-winner.zip
      foureyes replay wrong-winner.zip
    """
    from foureyes.api.importing import games_in
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library
    from foureyes.recordings.report import Report
    from foureyes.recordings.stored import holds_games

    library = Library(records_folder())
    if game is None or holds_games(library.path_named(game)):
        made = Report.of(library, game)
    else:
        with games_in(library, game) as found:
            assert found[-1].path
            made = Report.of(Library(found[-1].path.parent), found[-1].path)
    path, data = destination(output, made.name), made.zipped()
    path.write_bytes(data)
    if as_json:
        terminal.say_json({"path": str(path), "bytes": len(data), "files": list(made.files)})
        return
    terminal.say(f"Wrote {path} ({len(data) / 2**20:.1f} MB). It holds:")
    for name, purpose in made.contents():
        terminal.say(f"  {name!s:<17}{purpose}")
    terminal.say("Nothing has been sent. Look it over, then attach it to your bug report.")

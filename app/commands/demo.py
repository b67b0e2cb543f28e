"""`foureyes demo`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, LinkOnlyOption, PortOption, speak
from foureyes.commands.replay import print_event
from foureyes.commands.share import check_output, write, wrote
from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed, phrase
from foureyes.games.registry import GAMES
from foureyes.languages import chosen_language

if TYPE_CHECKING:
    from foureyes.live.demo import Demo
    from foureyes.live.watcher import Watcher

# Long enough to hear a move and its caption.
_PAGE_PAUSE_SECONDS = 3.5


def demo(
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help=f"{listed(GAMES, 'or')}.")
    ] = GAMES.usual,
    page: Annotated[
        bool, typer.Option("--page", help="Show it in the page, with the voice.")
    ] = False,
    port: PortOption = None,
    no_browser: LinkOnlyOption = False,
    share: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write it as a page (.html) or a GIF, to share."),
    ] = None,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Referee a bundled game from its pictures, which are rendered. It needs no camera.

    \b
    Examples:
      foureyes demo
      foureyes demo --game uno-quatro --page
      foureyes demo --share game.html
    """
    from foureyes.live.demo import Demo

    printed, chosen = speak(lang, as_json), Demo.of(game)
    if share:
        check_output(share)
        if page:
            raise InputError("choose one of --page and --share")
    tell = terminal.note if as_json else terminal.say
    title = phrase(chosen.title.rstrip("."))
    tell(phrase("{title}. Each move below is read from a rendered picture.", title=title))
    if share:
        _share(chosen, share, printed, as_json=as_json)
        return
    if not page:
        _print(chosen.watcher(0), printed, as_json=as_json)
        return

    from foureyes.commands.hosting import hosted
    from foureyes.live.opponent import Opponent
    from foureyes.server.serving import Server

    watcher = chosen.watcher(_PAGE_PAUSE_SECONDS)
    watcher.language = chosen_language(lang, system=True)
    with (
        Server(port) as server,
        hosted(
            watcher,
            server,
            Opponent(watcher),
            browser=not no_browser,
            as_json=as_json,
            printed=printed,
        ),
    ):
        terminal.note(phrase("The game begins when the page is open."))
        while not watcher.attended.wait(0.5):
            pass
        watcher.run()


def _print(watcher: "Watcher", language: str, *, as_json: bool) -> None:
    from foureyes.referee.inputs import Finish

    watcher.on_event.append(
        lambda event: print_event(watcher.in_print(language).event(event), as_json)
    )
    watcher.on_trouble.append(terminal.complain)
    watcher.run(until_finished=True)
    watcher.apply(Finish())


def _share(chosen: "Demo", output: Path, language: str, *, as_json: bool) -> None:
    """The game and its photos are stored only for as long as this takes."""
    from foureyes.recordings.library import Library

    with TemporaryDirectory(prefix="foureyes-") as folder:
        library = Library(Path(folder, "records"))
        _print(watcher := chosen.watcher(0, library), language, as_json=as_json)
        watcher.close_session()
        # Nobody played it on any day.
        games = [replace(stored, started=None) for stored in library.games()]
        made = write(games, output, language)
    terminal.note(wrote(len(games), output, made))

"""`foureyes demo`."""

from typing import Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, PortOption, speak
from foureyes.commands.replay import print_event
from foureyes.engine.wording import listed, phrase
from foureyes.games.registry import GAMES
from foureyes.languages import chosen_language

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
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="With --page, only print the page's address.")
    ] = False,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Referee a bundled game from its pictures, which are rendered. It needs no camera.

    \b
    Examples:
      foureyes demo
      foureyes demo --game uno-quatro --page
    """
    from foureyes.live.demo import Demo
    from foureyes.referee.inputs import Finish

    chosen = Demo.of(game)
    watcher = chosen.watcher(_PAGE_PAUSE_SECONDS if page else 0)
    printed, watcher.language = speak(lang, as_json), chosen_language(lang, system=True)
    tell = terminal.note if as_json else terminal.say
    title = phrase(chosen.title.rstrip("."))
    tell(phrase("{title}. Each move below is read from a rendered picture.", title=title))
    if not page:
        watcher.on_event.append(
            lambda event: print_event(watcher.in_print(printed).event(event), as_json)
        )
        watcher.on_trouble.append(terminal.complain)
        watcher.run(until_finished=True)
        watcher.apply(Finish())
        return

    from foureyes.commands.hosting import hosted
    from foureyes.live.opponent import Opponent
    from foureyes.server.serving import Server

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

"""The `foureyes` command."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from foureyes import terminal
from foureyes.engine.compiled import when_compiling
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.languages import ENGLISH, chosen_language

# Each is the function of the same name in the module of the same name under `commands`. Only the
# one that is run gets imported, so the list of commands appears at once.
COMMANDS = {
    "demo": "Referee a bundled game from its pictures.",
    "read": "Say what stands on the board in a photo, and the verdict.",
    "watch": "Referee live from a camera, with the page and the voice.",
    "replay": "Referee a folder of photos, a video or a stored record.",
    "advise": "Find the best move for a typed position or a photo.",
    "review": "Go over a stored game, move by move.",
    "games": "List the stored games, or export one.",
    "share": "Write games as a page to send, a GIF or subtitles.",
    "report": "Make one zip of the last game, for a bug report.",
    "calibrate": "Teach it one particular set and camera.",
    "profiles": "List, export, import or delete what has been taught.",
    "print-board": "Write a QuadroPlace board and counters as a PDF.",
    "doctor": "Check the cameras, speech, models and speed.",
}

_INTERRUPTED = 130
_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    if arguments is None:
        _tune_process()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    terminal.tolerate_any_encoding()
    terminal.speak_in(ENGLISH)
    when_compiling(lambda: terminal.note(phrase("Compiling the search; this happens only once.")))
    try:
        if arguments and arguments[0] in COMMANDS:
            _run(arguments[0], arguments[1:])
        elif not arguments:
            _welcome()
            sys.exit(0)
        else:
            _list_commands(arguments)
    except InputError as error:
        terminal.complain(error)
        sys.exit(terminal.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except OSError as error:
        cause = error.strerror or str(error)
        terminal.complain(f"{os.fsdecode(error.filename)}: {cause}" if error.filename else cause)
        sys.exit(terminal.BAD_INPUT)


def _tune_process() -> None:
    """Settings for a quick start and end, which only the owner of a process may choose."""
    # NumPy and OpenCV each start a pool of spinning threads, which our small matrices do not need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and at the end the system frees all the memory.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)


def _welcome() -> None:
    terminal.speak_in(chosen_language(None, system=True))
    terminal.say(phrase("foureyes watches a real game through a camera, and referees it."))
    terminal.say()
    steps = {
        "demo --page": phrase("Start here: see a game refereed. It needs no camera."),
        "watch": phrase("Referee your own game with a webcam."),
        "watch --phone": phrase("The same, with a phone as the camera."),
        "doctor": phrase("Check this computer if something does not work."),
        "--help": phrase("List every command."),
    }
    for command, purpose in steps.items():
        terminal.say(f"  foureyes {command:<16}{terminal.in_words(purpose)}")


def _run(name: str, arguments: list[str]) -> None:
    function, application = name.replace("-", "_"), _application()
    module = import_module(f"foureyes.commands.{function}")
    application.command(context_settings=_HELP)(getattr(module, function))
    application(arguments, prog_name=f"foureyes {name}")


def _list_commands(arguments: list[str]) -> None:
    application = _application()
    application.callback(context_settings=_HELP)(_foureyes)
    for name, summary in COMMANDS.items():
        application.command(name, short_help=summary)(lambda: None)
    application(arguments, prog_name="foureyes")


def _application() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        terminal.say(f"foureyes {version('foureyes')}")
        raise typer.Exit


def _foureyes(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A camera referee for Quarto, UNO Quatro and QuadroPlace.

    \b
    Examples:
      foureyes demo
      foureyes read photo.jpg
      foureyes watch --phone
      foureyes advise "..../.3../..f./...." --hand "tall light round solid"
    """

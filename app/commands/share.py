"""`foureyes share`."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import JsonOption, LanguageOption, speak
from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, phrase, plural

if TYPE_CHECKING:
    from foureyes.recordings.stored import Stored
    from foureyes.sharing.files import SharedFile


def share(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="It ends in .html, .gif or .vtt."),
    ],
    names: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Ids, records, recordings, reports, written games, or a video, for all "
            "its games. The last game when left out.",
        ),
    ] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Share the N latest stored games.")
    ] = None,
    no_photos: Annotated[bool, typer.Option("--no-photos", help="Leave the photos out.")] = False,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write games as a page to send, one game as a GIF, or subtitles for their video.

    The page is one file, which needs no network. With subtitles, the video's chapters are printed.

    \b
    Examples:
      foureyes share -o game.html
      foureyes share --last 5 -o tonight.html --no-photos
      foureyes share 2026-05-01-193000-quarto -o game.gif
      foureyes share evening.mp4 -o evening.vtt
    """
    from foureyes.api.importing import games_in
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library

    language, library = speak(lang, as_json), Library(records_folder())
    check_output(output)
    if names and last:
        raise InputError("name the games or give --last, and not both")
    with ExitStack() as stack:
        games = library.games(terminal.complain, last) if last else []
        for name in dict.fromkeys(names or ()):
            games += stack.enter_context(games_in(library, name))
        games = games or stack.enter_context(library.opened())
        made = write(games, output, language, photos=not no_photos)
    if as_json:
        about = {"path": str(output), "bytes": len(made.data), "games": [g.id for g in games]}
        terminal.say_json(about | {"chapters": [*made.chapters]})
    else:
        # Chapters are alone on standard output, to be piped or pasted.
        (terminal.note if made.chapters else terminal.say)(wrote(len(games), output, made))
        for chapter in made.chapters:
            terminal.say(chapter)
    if not (names or last) and (source := games[0].source) and source.number > 1:
        hint = phrase(
            "That is the last game. To share all of its video's, name {video}.", video=source.name
        )
        terminal.note(hint)


def check_output(output: Path) -> None:
    """Before any slow work."""
    from foureyes.sharing.files import check_kind

    check_kind(_kind(output))
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent}")


def write(
    games: "Sequence[Stored]", output: Path, language: str, *, photos: bool = True
) -> "SharedFile":
    from foureyes.sharing.files import shared

    progress = partial(terminal.progress, label=terminal.in_words(phrase("Going over the games")))
    made = shared(games, _kind(output), language, photos=photos, progress=progress)
    output.write_bytes(made.data)
    return made


def wrote(count: int, output: Path, made: "SharedFile") -> Text:
    return plural(
        "Wrote {count} game to {path} ({size} kB).",
        "Wrote {count} games to {path} ({size} kB).",
        count,
        path=str(output),
        size=math.ceil(len(made.data) / 1000),
    )


def _kind(output: Path) -> str:
    return output.suffix.lower().removeprefix(".")

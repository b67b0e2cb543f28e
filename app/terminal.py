"""All that foureyes prints. Names and paths come from users, so they are kept as plain text."""

import io
import json
import re
import sys
from collections.abc import Generator, Iterable, Mapping
from typing import Any, TypeVar

from foureyes.engine.wording import Text, in_english
from foureyes.languages import ENGLISH, language

T = TypeVar("T")

NO_BOARD = 1
BAD_INPUT = 2
DIFFERS = 3

# Control codes but the line feed, the marks that reverse the direction of text, and the stand-ins
# that Python uses for undecodable bytes in file names.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


_spoken = ENGLISH


def speak_in(code: str) -> None:
    """From now on, each `Text` that is printed is put in this language."""
    global _spoken
    _spoken = code


def in_words(text: object) -> str:
    """A `Text`, or an error that holds one, in the terminal's language."""
    said = text.args[0] if isinstance(text, ValueError) and len(text.args) == 1 else text
    return language(_spoken).say(said) if isinstance(said, Text) else str(text)


def printable(text: object) -> str:
    """Text that cannot move the cursor, change colours or retitle the window."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: object = "") -> None:
    """A result, on standard output."""
    print(printable(in_words(text)), flush=True)


def say_json(fields: Mapping[str, Any]) -> None:
    """A result, as one line of JSON on standard output."""
    print(json.dumps(fields, default=in_english), flush=True)


def note(text: object) -> None:
    """Progress or a remark, on standard error."""
    print(printable(in_words(text)), file=sys.stderr, flush=True)


def complain(error: object) -> None:
    """An error, as one line on standard error."""
    note(f"foureyes: {' '.join(in_words(error).splitlines())}")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Generator[T, None, None]:
    """Pass `items` through, with a progress bar if a person is watching standard error."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Results that share the terminal are printed above the bar; piped ones must stay in the pipe.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total, description=escape(printable(label)))


def tolerate_any_encoding() -> None:
    """Keep a console that lacks some letter of a name from ending the program."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")

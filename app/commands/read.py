"""`foureyes read`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import (
    CornersOption,
    GameOption,
    HandOption,
    JsonOption,
    LanguageOption,
    ProfileOption,
    RulesOption,
    SecondsOption,
    parse_corners,
    speak,
)
from foureyes.engine.errors import IllegalPositionError, InputError

if TYPE_CHECKING:
    from foureyes.api.verdict import Verdict
    from foureyes.games.advice import Advice
    from foureyes.profiles.choice import Choice
    from foureyes.vision.reading.view import NoBoard, View
    from foureyes.vision.sources.frames import Image


def read(
    images: Annotated[
        list[str], typer.Argument(metavar="IMAGE...", help="Photos, or folders of them.")
    ],
    game: GameOption = None,
    rules: RulesOption = None,
    hand: HandOption = None,
    seconds: SecondsOption = None,
    corners: CornersOption = None,
    profile: ProfileOption = None,
    overlay: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write annotated pictures here.")
    ] = None,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what stands on the board in a photo, and the verdict. With --hand, also the best move.

    Exit status: 0 done, 1 no board found in some picture, 2 bad input. A bad file does not stop
    the rest.

    \b
    Examples:
      foureyes read photo.jpg
      foureyes read photo.heic --hand "tall dark round hollow"
      foureyes read photos/*.jpg --json --overlay marked/
    """
    from foureyes.api.verdict import PhotoReader
    from foureyes.commands.verdict_text import describe
    from foureyes.games.advice import check_seconds
    from foureyes.profiles.choice import chosen
    from foureyes.vision.sources.pictures import read_picture

    check_seconds(seconds)
    choice = chosen(profile, game, speak(lang, as_json))
    reader = PhotoReader(game, rules, parse_corners(corners), choice)
    overlays = _Overlays(overlay) if overlay else None
    status, gap = 0, ""
    for source in _files(images):
        verdict, advice, failure = None, None, None
        try:
            picture = read_picture(source)
            view = reader.look(picture)
            verdict = reader.judge(source, picture, view)
            if overlays:
                overlays.write(verdict, picture.image, view)
            advice = _advice(verdict, view, hand, rules, seconds, choice)
        except InputError as error:
            failure, status = str(error), terminal.BAD_INPUT
        if verdict and not verdict.found:
            status = max(status, terminal.NO_BOARD)

        if as_json:
            line = verdict.as_json() if verdict else {"source": source, "found": False}
            extras = {"advice": advice and advice.as_json(), "error": failure}
            terminal.say_json(line | {key: value for key, value in extras.items() if value})
        elif verdict:
            terminal.say(gap + describe(verdict, view, rules, choice.wording, advice))
            gap = "\n"
        if failure:
            terminal.complain(failure if source in failure else f"{source}: {failure}")
    raise typer.Exit(status)


def _files(names: list[str]) -> Iterator[str]:
    """Each name as it was typed, for a folder its photos, and for a pattern what it matches."""
    from foureyes.vision.sources.files import matching, photos_in

    for name in (match for typed in names for match in matching(typed)):
        try:
            yield from map(str, photos_in(Path(name)))
        except InputError:
            yield name


def _advice(
    verdict: "Verdict",
    view: "View | NoBoard",
    hand: str | None,
    rules: str | None,
    seconds: float | None,
    choice: "Choice",
) -> "Advice[str] | None":
    from foureyes.api.advice import advise_on
    from foureyes.games.advice import Question
    from foureyes.vision.reading.view import View

    if hand is None or not isinstance(view, View) or verdict.problems:
        return None
    try:
        return advise_on(view.reading.grid.game, Question(view.board, hand, rules), seconds, choice)
    except IllegalPositionError:
        if verdict.wins:  # The win is the answer. Under the point rules, play goes on past it.
            return None
        raise


class _Overlays:
    """Names each after its photo, and never writes over a photo or another of this run."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write overlays to {folder}: {error.strerror}") from error
        self._folder = folder
        self._written: set[Path] = set()

    def write(self, verdict: "Verdict", image: "Image", view: "View | NoBoard") -> None:
        from foureyes.api.verdict import overlay_of
        from foureyes.vision.sources.pictures import encode_jpeg

        stem, number = Path(verdict.source).stem, 1
        path = self._folder / f"{stem}.overlay.jpg"
        while path in self._written:
            number += 1
            path = self._folder / f"{stem}-{number}.overlay.jpg"
        self._written.add(path)
        try:
            path.write_bytes(encode_jpeg(overlay_of(verdict, image, view)))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error

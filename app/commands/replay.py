"""`foureyes replay`."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.options import (
    CornersOption,
    GameOption,
    JsonOption,
    LanguageOption,
    ModeOption,
    PlayersOption,
    ProfileOption,
    RulesOption,
    StrictOption,
    TimeLimitOption,
    game_options,
    parse_corners,
    speak,
)
from foureyes.diagram import diagram_of_notation
from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase, plural

if TYPE_CHECKING:
    from foureyes.api.importing import Import
    from foureyes.api.replaying import Replay
    from foureyes.referee.events import Event
    from foureyes.vision.sources.frames import Frame, Source


_SHOWN_WITH_THE_BOARD = ("started", "resumed", "corrected", "ended")


def replay(
    source: Annotated[
        Path, typer.Argument(help="Photos, a video, an id, a record, a written game or a report.")
    ],
    game: GameOption = None,
    rules: RulesOption = None,
    mode: ModeOption = None,
    strict: StrictOption = False,
    call: Annotated[
        list[str] | None,
        typer.Option(metavar="FRAME:PLAYER", help="A player called at this frame. Repeatable."),
    ] = None,
    no_sound: Annotated[
        bool, typer.Option("--no-sound", help="With --strict, do not listen to a video for calls.")
    ] = False,
    players: PlayersOption = None,
    time_limit: TimeLimitOption = None,
    corners: CornersOption = None,
    profile: ProfileOption = None,
    name: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A player's name. Repeat it, in order.")
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Also store each game, with its photos, and list them.")
    ] = False,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Exit with 3 unless the game is as recorded, or as in expected.txt."
        ),
    ] = False,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Referee a folder of photos, a video or a stored record.

    Frames count from 0, and a folder's photos go in the natural order of their names,
    unless the order in which they were taken makes better sense as a game.

    \b
    Examples:
      foureyes replay photos/
      foureyes replay evening.mp4 --save --name Ann --name Bob
      foureyes replay game.mp4 --rules squares --json
      foureyes replay photos/ --strict --call 9:2
      foureyes replay club-night/ --check
    """
    from foureyes.api.importing import Import, no_game_in
    from foureyes.api.replaying import Call, Replay
    from foureyes.profiles.choice import chosen
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library
    from foureyes.referee.protocol import Settings

    if check and save:
        raise InputError("choose one of --check and --save")
    settings = Settings(game, rules, strict, players, tuple(name or ()), game_options(time_limit))
    run = Replay(
        source,
        settings.in_mode(mode),
        [Call(player, frame) for frame, player in map(_parse_call, call or ())],
        chosen(profile, game, speak(lang, as_json)),
        corners=parse_corners(corners),
        sound=not no_sound,
        watch=partial(_with_progress, source.name),
    )
    if check:
        raise typer.Exit(_check(run, as_json))
    job = Import(run, Library(records_folder()))
    for said in job if save else run:
        print_event(said, as_json)
    if job.games:
        _print_stored(job, as_json)
    for error in run.errors:
        terminal.complain(error)
    if save and not (job.games or run.errors):
        terminal.complain(no_game_in(source.name))
        raise typer.Exit(terminal.NO_BOARD)
    if run.errors or run.board_missing:
        raise typer.Exit(terminal.BAD_INPUT if run.errors else terminal.NO_BOARD)


def print_event(said: "Event", as_json: bool) -> None:
    """On standard output: a line of JSON, or the frame or time and then the sentence."""
    if as_json:
        terminal.say_json(said.to_json())
    elif "error" not in said.fields:
        terminal.say(joined([f"{_when(said.frame, said.seconds):>5} ", said.message]))
        board = said.fields.get("board") or ""
        if said.name in _SHOWN_WITH_THE_BOARD and board.strip("./ "):
            terminal.say("\n".join(f"      {line}" for line in diagram_of_notation(board)))


def _print_stored(job: "Import", as_json: bool) -> None:
    """A line for each game: where it is in the source, and then as `games` lists it."""
    from foureyes.commands.games import line_of
    from foureyes.recordings.listing import summary_of

    if not as_json:
        terminal.say()
    for stored in job.games:
        assert stored.path
        row, first, last = summary_of(stored.path).row, stored.game.moves[0], stored.game.moves[-1]
        if as_json:
            times = [act.seconds and round(act.seconds, 3) for act in (first, last)]
            where = {"frame": first.frame, "seconds": times[0], "until": times[1]}
            terminal.say_json({"event": "stored", **where, **row})
        else:
            span = f"{_when(first.frame, first.seconds):>5} - {_when(last.frame, last.seconds):>5}"
            terminal.say(joined([span, line_of(row)], "  "))
    if repeats := job.repeats:
        terminal.note(
            plural(
                "{count} game was stored already.", "{count} games were stored already.", repeats
            )
        )
    if any(each.game.guessed or each.game.question for each in job.games):
        terminal.note(phrase("A question is open: `foureyes games --page` can answer it."))


def _when(frame: int, seconds: float | None) -> str:
    minutes, rest = divmod(int(seconds or 0), 60)
    return str(frame) if seconds is None else f"{minutes}:{rest:02}"


def _with_progress(label: str, frames: "Source") -> Iterator["Frame"]:
    """The bar counts the frames that are skipped too."""
    with closing(terminal.progress(count(), label, frames.count)) as bar:
        done = -1
        for frame in frames:
            while done < frame.index:
                done = next(bar)
            yield frame


def _check(run: "Replay", as_json: bool) -> int:
    from foureyes.api.checking import check

    difference = check(run).difference
    if as_json:
        terminal.say_json({"matches": not difference, "difference": difference})
    else:
        terminal.say("\n".join(difference) or f"{run.path} is refereed as expected.")
    return terminal.DIFFERS if difference else 0


def _parse_call(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*:\s*([1-4])\s*", text)):
        raise InputError(f"--call needs a frame and a player, such as 9:2, not {text!r}")
    return int(match[1]), int(match[2])

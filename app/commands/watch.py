"""`foureyes watch`."""

from contextlib import closing
from functools import partial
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
    NoBrowserOption,
    PlayersOption,
    PortOption,
    ProfileOption,
    RulesOption,
    StrictOption,
    TimeLimitOption,
    TrustCameraOption,
    game_options,
    parse_corners,
    speak,
)
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.languages import chosen_language, codes

if TYPE_CHECKING:
    from foureyes.live.feeds import Feed, Opener
    from foureyes.referee.events import Event
    from foureyes.referee.table import Table

_LAST_WORDS_SECONDS = 8.0


def watch(
    stored: Annotated[
        Path | None,
        typer.Argument(
            metavar="RECORD", help="With --resume, the game to go on with.", show_default=False
        ),
    ] = None,
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="N|URL|FILE",
            help="A camera's number, a stream, a video or a folder of photos. "
            "The first camera when left out.",
        ),
    ] = None,
    trust_camera: TrustCameraOption = False,
    phone: Annotated[
        bool, typer.Option("--phone", help="Let phones open the page, to be the camera or to play.")
    ] = False,
    game: GameOption = None,
    rules: RulesOption = None,
    mode: ModeOption = None,
    strict: StrictOption = False,
    players: PlayersOption = None,
    name: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A player's name. Repeat it, in order.")
    ] = None,
    computer: Annotated[
        str | None,
        typer.Option(metavar="STRENGTH", help="The computer is player 2: easy, medium or hard."),
    ] = None,
    time_limit: TimeLimitOption = None,
    resume: Annotated[
        bool,
        typer.Option(
            "--resume",
            help="Go on with the last game that has moves and is not in use, "
            "with its settings, players and score.",
        ),
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the whole game, to replay and check.")
    ] = None,
    no_photos: Annotated[
        bool, typer.Option("--no-photos", help="Keep no photos of the table for `foureyes report`.")
    ] = False,
    corners: CornersOption = None,
    profile: ProfileOption = None,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
    speech: Annotated[
        str,
        typer.Option(
            "--voice", metavar="HOW", help="all, off, or quiet: only faults, questions and results."
        ),
    ] = "all",
    lang: LanguageOption = None,
    as_json: JsonOption = False,
    # For `calibrate`: begin by teaching the profile, which need not exist yet.
    teach: Annotated[bool, typer.Option("--teach", hidden=True)] = False,
) -> None:
    """Referee live from a camera, with the page and the voice.

    Every game is saved as it happens. With --no-browser, a file ends the command when it ends.

    \b
    Examples:
      foureyes watch
      foureyes watch --phone --strict --rules squares
      foureyes watch --mode family --name Ann --name Bob --voice quiet
      foureyes watch --camera 1 --computer hard
      foureyes watch --camera game.mp4 --no-browser --json
      foureyes watch --resume
      foureyes watch --resume 2026-05-01-193000-quarto.jsonl
    """
    from foureyes.api.verdict import check_rules
    from foureyes.commands.hosting import hosted
    from foureyes.live.audio import SoundTrack
    from foureyes.live.feeds import Playback
    from foureyes.live.opponent import Opponent, checked_strength
    from foureyes.live.tutor import Tutor
    from foureyes.live.voice import Voice, checked_speech, is_said, speech_program
    from foureyes.live.watcher import Watcher
    from foureyes.profiles.choice import chosen
    from foureyes.recordings.folders import records_folder
    from foureyes.recordings.library import Library
    from foureyes.referee.inputs import Finish, Rename
    from foureyes.referee.protocol import Settings
    from foureyes.refereeing.sequence import open_game
    from foureyes.refereeing.session import Session
    from foureyes.server.serving import Server

    printed, speech = speak(lang, as_json), checked_speech(speech)
    choice = chosen(None if teach else profile, game)
    check_rules(game or choice.game, rules)
    points, records = parse_corners(corners), records_folder()
    if resume and (game or rules or mode or strict or players or time_limit):
        raise InputError("--resume keeps the stored game, rules, mode, players and time limit")
    settings = Settings(game, rules, strict, players, tuple(name or ()), game_options(time_limit))
    settings = settings.in_mode(mode)
    if stored and not resume:
        raise InputError(f"say what {stored} is: --camera for a video, or --resume for a record")
    strength = computer and checked_strength(computer.strip().lower())
    library = Library(records)
    session = Session(choice.settings(settings), searches=True, library=library, recording=record)
    resumed: list[Event] = []
    if resume:
        path, resumed = session.resume(stored)
        terminal.note(phrase("Resuming {path}", path=str(path)))
        if not (profile or teach):
            profile = _kept_profile(session.table, session.table.settings.game)
            choice = chosen(profile)
    table = session.table
    session.aim(points, choice.profile)
    if no_photos:
        session.keep_photos(False)
    unattended = no_browser and not phone
    opener = partial(open_game, settings=table.settings, profile=choice.profile, corners=points)

    with (
        Server(port, phone=records.parent if phone else None) as server,
        closing(
            _first_feed(camera, opener, phone=phone, patient=not unattended, trusted=trust_camera)
        ) as feed,
    ):
        watcher = Watcher(session, feed)
        kept = table.kept.get("language") if lang is None else None
        watcher.language = kept if kept in codes() else chosen_language(lang, system=True)
        watcher.on_frame.append(SoundTrack(watcher))
        voice = Voice(
            speech_program() if no_browser else None, watcher.note_speech, lambda: watcher.language
        )
        watcher.on_event.append(
            lambda said: (
                voice.say(watcher.wording.theirs(said.message)) if is_said(said, speech) else None
            )
        )
        opponent = Opponent(watcher)
        tutor = Tutor(watcher, profile if choice.profile else None)
        if teach:
            tutor.begin(profile or "", game or "")
        with hosted(
            watcher,
            server,
            opponent,
            tutor=tutor,
            browser=not no_browser,
            as_json=as_json,
            printed=printed,
            voice=speech,
        ):
            watcher.announce(resumed)
            if strength:
                opponent.sit(2, strength)
            if resume and name:
                watcher.apply(Rename(tuple(name)))
            if isinstance(feed, Playback):
                watcher.announce(feed.notes)
            watcher.run(until_finished=unattended and isinstance(feed, Playback))
            if watcher.feed is not feed:
                # Someone is at the page after all, and may have more files to drop.
                watcher.run()
            seen = watcher.table.game is not None
            watcher.apply(Finish())
            watcher.close_session()
            voice.finish(_LAST_WORDS_SECONDS)
            if watcher.feed.trouble or not seen:
                raise typer.Exit(terminal.BAD_INPUT if watcher.feed.trouble else terminal.NO_BOARD)


def _kept_profile(table: "Table", game: str | None) -> str | None:
    """The profile that a resumed game was played with, if it is still there."""
    from foureyes.profiles.choice import chosen

    if not isinstance(name := table.kept.get("profile"), str):
        return None
    try:
        chosen(name, game)
    except InputError as error:
        terminal.note(phrase("Going on without its profile: {cause}", cause=str(error)))
        return None
    return name


def _first_feed(
    camera: str | None, opener: "Opener", *, phone: bool, patient: bool, trusted: bool
) -> "Feed":
    """With a page to choose another in, it is no error that the usual camera is missing."""
    from foureyes.live.feeds import BrowserCamera, open_feed
    from foureyes.vision.sources.camera import Camera
    from foureyes.vision.sources.devices import list_cameras

    if camera is not None:
        return open_feed(camera, opener, trusted=trusted)
    return BrowserCamera() if phone else Camera(min(list_cameras(), default=0), patient=patient)

"""`foureyes calibrate`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foureyes import terminal
from foureyes.commands.destination import destination
from foureyes.commands.options import (
    CornersOption,
    GameOption,
    JsonOption,
    NoBrowserOption,
    PortOption,
    TrustCameraOption,
    parse_corners,
)
from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES

if TYPE_CHECKING:
    from foureyes.calibration.profile import Profile
    from foureyes.vision.finding.corners import Corners
    from foureyes.vision.teaching.fitting import Check


def calibrate(
    name: Annotated[
        str | None,
        typer.Argument(
            help="The profile to make, or to add to. my-set when left out.", show_default=False
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR", help="Teach from photos and their positions.txt, with no page."
        ),
    ] = None,
    game: GameOption = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Print a positions.txt to copy, and do nothing else.")
    ] = False,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=YOURS", help="Your words, as light/dark=red/blue. Repeatable."),
    ] = None,
    tray: Annotated[
        str | None, typer.Option(metavar="COLUMNSxROWS", help="The size of an UNO Quatro tray.")
    ] = None,
    tiles: Annotated[
        str | None,
        typer.Option(metavar="LIST|FILE", help='Every tile in the box, as "r0 r1s ..." or a .txt.'),
    ] = None,
    mirrored: Annotated[
        bool | None,
        typer.Option(
            "--mirrored/--not-mirrored",
            help="Whether the camera mirrors its picture. Teaching finds out by itself.",
            show_default=False,
        ),
    ] = None,
    lens: Annotated[
        Path | None,
        typer.Option(metavar="DIR|IMAGE", help="Measure the lens from photos of the lens sheet."),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the lens sheet as a PDF, and do nothing else."),
    ] = None,
    corners: CornersOption = None,
    camera: Annotated[
        str | None, typer.Option(metavar="N|URL|FILE", help="The page's camera, as for watch.")
    ] = None,
    trust_camera: TrustCameraOption = False,
    phone: Annotated[bool, typer.Option("--phone", help="Let a phone be the camera.")] = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
    as_json: JsonOption = False,
) -> None:
    """Teach foureyes one set and camera. Then give --profile NAME to the other commands.

    By itself it opens the page, which shows three arrangements to copy. With --rename, --tray,
    --tiles, --mirrored or --lens and no --from, it only changes the profile.

    \b
    Examples:
      foureyes calibrate bricks
      foureyes calibrate --plan > photos/positions.txt
      foureyes calibrate bricks --from photos --rename light/dark=red/blue
      foureyes calibrate big --tray 8x7 --tiles tiles.txt
      foureyes calibrate --sheet sheet.pdf
      foureyes calibrate webcam --lens sheet-photos
    """
    from foureyes.commands.watch import watch
    from foureyes.profiles import store
    from foureyes.profiles.contents import configured
    from foureyes.profiles.wording import parse_renamings
    from foureyes.text_files import read_text

    if sheet:
        _write_sheet(sheet)
        return
    name, points = (
        store.tidy_name(store.USUAL_NAME if name is None else name),
        parse_corners(corners),
    )
    words = parse_renamings(rename or ())
    if tiles and tiles.lower().endswith(".txt"):
        tiles = read_text(tiles)
    by_page = not (plan or folder or words or lens) and (tray, tiles, mirrored) == (None,) * 3
    with nullcontext() if plan or by_page else store.editing():
        profile = store.stored_or_new(name)
        game = game or profile.game
        if not game and (tray, tiles) != (None, None):
            game = next(filter(GAMES.box_parser, GAMES))
        if game or plan or (words and not folder):
            profile = configured(profile, game or GAMES.usual, tray=tray, tiles=tiles, words=words)
        if plan:
            _print_plan(profile)
            return
        if not by_page:
            if lens:
                profile = _with_lens(profile, lens)
            check, known = None, mirrored is not None
            if mirrored is not None:
                profile = replace(profile, mirrored=mirrored)
            if folder:
                profile, check = _taught(profile, folder, words, points, mirror_known=known)
            _report(name, store.save(name, profile), profile, check, as_json)
            return
    watch(
        camera=camera,
        trust_camera=trust_camera,
        phone=phone,
        game=game or GAMES.usual,
        corners=corners,
        profile=name,
        port=port,
        no_browser=no_browser,
        as_json=as_json,
        teach=True,
    )


def _write_sheet(path: Path) -> None:
    from foureyes.profiles.lens_sheet import sheet_pdf

    path = destination(path, "lens-sheet.pdf")
    path.write_bytes(sheet_pdf())
    terminal.say(f"Wrote {path}. Print it, take a few photos of it, and give them to --lens.")


def _with_lens(profile: "Profile", source: Path) -> "Profile":
    from foureyes.profiles.lens_sheet import with_measured_lens
    from foureyes.vision.sources.files import photos_in

    return with_measured_lens(profile, photos_in(source) if source.is_dir() else [source])


def _print_plan(profile: "Profile") -> None:
    from foureyes.profiles.contents import arrangements_for

    game, boards = arrangements_for(profile)
    terminal.say("# Set up each board and take its photo, from another side each time.")
    terminal.say("# Rows run from far (or top) to near. Change the names to those of the photos.")
    if len(pieces := sorted(set(boards[0]) - {0})) == len(game.grid.contents) - 1:
        for content in pieces:
            terminal.say(f"#   {game.grid.contents[content]}  {game.describe(content)}")
    for number, board in enumerate(boards, 1):
        terminal.say(f"{number}.jpg  {game.grid.format_board(board)}")


def _taught(
    profile: "Profile",
    folder: Path,
    words: dict[str, str],
    corners: "Corners | None",
    *,
    mirror_known: bool,
) -> tuple["Profile", "Check"]:
    from foureyes.commands.positions_file import read_positions
    from foureyes.profiles.contents import configured
    from foureyes.profiles.wording import Wording
    from foureyes.vision.sources.pictures import read_picture
    from foureyes.vision.teaching.course import Course, NotFoundError

    names = [profile.game] if profile.game else list(GAMES)
    typed = Wording(replace(profile, words={**profile.words, **words}))
    game, photos = read_positions(
        folder, [GAMES.on(GAMES.kind(n, profile).grid) for n in names], typed
    )
    course = Course(
        GAMES.kind(game.grid.game),
        configured(profile, game.grid.game, words=words),
        mirror_known=mirror_known,
    )
    for each in terminal.progress(photos, "Reading the photos", len(photos)):
        picture, points = read_picture(each.photo), each.corners or corners
        try:
            course.add(picture.image, each.board, points and picture.from_full(points))
        except NotFoundError as error:
            terminal.complain(f'{each.photo}: {error} Or end its line with "@ X,Y X,Y X,Y X,Y".')
            raise typer.Exit(terminal.NO_BOARD) from error
        except InputError as error:
            raise InputError(f"{each.photo}: {error}") from error
    return course.finish()


def _report(
    name: str, path: Path, profile: "Profile", check: "Check | None", as_json: bool
) -> None:
    from foureyes.profiles.contents import summary
    from foureyes.profiles.report import report_fields, report_sentences

    if as_json:
        camera = {"bend": profile.bend, "mirrored": profile.mirrored}
        fields = {"name": name, "path": str(path), "game": profile.game, **camera}
        terminal.say_json(fields | (report_fields(profile, check) if check else {}))
        return
    for sentence in report_sentences(profile, check) if check else ():
        terminal.say(sentence)
    terminal.say(f"Saved {name} ({summary(profile)}). Use it with --profile {name}.")

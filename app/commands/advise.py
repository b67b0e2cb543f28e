"""`foureyes advise`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from foureyes import terminal
from foureyes.api.advice import advise_on, advise_on_verdict, names_a_file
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
from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, listed, phrase
from foureyes.games.advice import Advice, Question, check_seconds
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice, chosen
from foureyes.profiles.wording import Wording
from foureyes.text_files import read_text


def advise(
    position: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="POSITION|IMAGE",
            help="A board in notation, a photo, a .txt file, or - for standard input.",
            show_default=False,
        ),
    ] = None,
    hand: HandOption = None,
    game: GameOption = None,
    rules: RulesOption = None,
    seconds: SecondsOption = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="What a board does not show. Repeatable. Quarto: score=2.5:1. UNO Quatro: "
            "players=3, tray=8x7, tiles=LIST. QuadroPlace: player=x, unplaced=3:2.",
        ),
    ] = None,
    batch: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help='Answer one {"board", "hand", "rules"} object a line, in JSON.'
        ),
    ] = None,
    corners: CornersOption = None,
    profile: ProfileOption = None,
    lang: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the best move for a typed position or a photo, and say whether it is proven.

    A typed position is Quarto unless --game says otherwise. In Quarto, --hand is the piece that
    you must place; without it, the advice is which piece to give.

    \b
    Examples:
      foureyes advise "..../.3../..f./...." --hand "tall light round solid"
      foureyes advise photo.jpg --hand c --rules squares
      foureyes advise --batch positions.jsonl
    """
    check_seconds(seconds)
    source = " ".join(position or ())
    choice = chosen(profile, game, speak(lang, as_json or batch is not None))
    details = choice.options | dict(map(_parse_setting, settings or ()))
    question = Question(source, hand, rules, details)
    typed_game = GAMES.named(game or choice.game or GAMES.usual).grid.game
    if (position is None) == (batch is None):
        raise InputError("give a position or a photo, or else --batch FILE")
    if batch is not None:
        _answer_batch(batch, typed_game, question, seconds, choice.language)
        return
    try:
        if source == "-" or source.lower().endswith(".txt"):
            question = replace(question, board=read_text(source))
        elif names_a_file(source):
            _advise_on_photo(source, game, question, seconds, corners, choice, as_json)
            return
        if not (game or choice.game):
            _refuse_other_games(str(question.board))
        _print(advise_on(typed_game, question, seconds, choice), as_json)
    except InputError as error:
        if as_json:
            terminal.say_json({"error": str(error)})
        raise


def _refuse_other_games(board: str) -> None:
    """The usual game's complaint about another's board would not say what is missing."""
    for name in GAMES:
        try:
            GAMES.named(name).parse_board(board)
        except InputError:
            continue
        if name != GAMES.usual:
            raise InputError(f"this looks like {GAMES.named(name).title}: add --game {name}")
        return


def _parse_setting(text: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    known = [detail for name in GAMES for detail in GAMES.adviser(name).details]
    if not equals or key.lower() not in known:
        raise InputError(f"--set needs KEY=VALUE, where KEY is {listed(known, 'or')}: {text!r}")
    return key.lower(), value


def _answer_batch(
    path: Path, game: str, defaults: Question, seconds: float | None, lang: str
) -> None:
    from foureyes.commands.batch import answers

    status = 0
    for answer in answers(path, game, defaults, seconds):
        terminal.say_json(Wording(None, language=lang).fields(answer))
        if "error" in answer:
            terminal.complain(f"{path}, line {answer['line']}: {answer['error']}")
            status = terminal.BAD_INPUT
    raise typer.Exit(status)


def _advise_on_photo(
    source: str,
    game: str | None,
    question: Question,
    seconds: float | None,
    corners: str | None,
    choice: Choice,
    as_json: bool,
) -> None:
    from foureyes.api.verdict import PhotoReader
    from foureyes.commands.verdict_text import diagram_of, no_board
    from foureyes.vision.reading.view import View
    from foureyes.vision.sources.pictures import read_picture

    reader = PhotoReader(game, question.rules, parse_corners(corners), choice)
    verdict = reader.read(source, read_picture(source))
    if not (verdict._photo and isinstance(view := verdict._photo.view, View)):
        if as_json:
            terminal.say_json(verdict.as_json())
        terminal.complain(no_board(verdict))
        raise typer.Exit(terminal.NO_BOARD)
    advice = advise_on_verdict(verdict, question, seconds, choice)
    if not as_json:
        terminal.say("\n".join(diagram_of(view)))
        if hand := advice.fields["hand"]:
            terminal.say(phrase("Hand: {hand}", hand=str(hand)))
        terminal.say()
    _print(advice, as_json)


def _print(advice: Advice[str], as_json: bool) -> None:
    if as_json:
        terminal.say_json(advice.as_json())
        return
    terminal.say(advice.move)
    terminal.say(joined([advice.worth, advice.reason]))

"""The best move for a position, as the Python API, `advise` and `read --hand` ask for it."""

import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed, phrase
from foureyes.games.advice import Advice, Question, check_seconds
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice, chosen

if TYPE_CHECKING:
    from foureyes.api.pictures import PictureLike
    from foureyes.api.verdict import Verdict

# A file name's ending. Those made only of the letters of some notation are the end of a board.
_SUFFIX = re.compile(r"[^./]\.(?![0-9a-fxo]+$)[a-z]{3,4}$", re.IGNORECASE)


def advise(
    board: "PictureLike | Verdict",
    hand: str | None = None,
    *,
    game: str | None = None,
    rules: str | None = None,
    seconds: float | None = None,
    profile: str | None = None,
    rgb: bool = False,
    lang: str | None = None,
) -> Advice[str]:
    """The best move on a board in notation, in a picture, or in a `Verdict`.

    With no `hand`, the piece that a picture shows set apart is used. A board in notation is of the
    profile's game, or else Quarto, unless `game` names it. Raises `InputError` if there is no
    board, or no move can be made on it.
    """
    if not isinstance(hand, str | None):
        raise InputError(f"hand must be text, not {type(hand).__name__}")
    choice = chosen(profile, game, lang)
    if isinstance(board, str) and not names_a_file(board):
        game = GAMES.named(game or choice.game or GAMES.usual).grid.game
        return advise_on(game, Question(board, hand, rules), seconds, choice)

    from foureyes.api.verdict import Verdict, read

    if not isinstance(board, Verdict):
        board = read(board, game=game, rules=rules, profile=profile, rgb=rgb, lang=lang)
    elif game and board.game and GAMES.named(game).grid.game != board.game:
        raise InputError(f"{board.source} shows {board.game}, not {game}")
    elif board._photo and profile is None:
        choice = replace(board._photo.choice, language=choice.language)
    return advise_on_verdict(board, Question("", hand, rules), seconds, choice)


def names_a_file(text: str) -> bool:
    """Whether text that may be a board in notation is meant as a file's name."""
    return os.path.isfile(text) or bool(_SUFFIX.search(text))  # noqa: PTH113 (Path's can raise)


def advise_on_verdict(
    verdict: "Verdict", question: Question, seconds: float | None, choice: Choice
) -> Advice[str]:
    """The board is the verdict's, and so are the hand and the rules that `question` leaves out."""
    if verdict.game is None or verdict.board is None:
        raise InputError(f"{verdict.source}: {' '.join(verdict.camera_advice)}")
    hand = verdict.hand if question.hand is None else question.hand
    rules = question.rules or (verdict._photo.rules if verdict._photo else None)
    question = replace(question, board=verdict.board, hand=hand, rules=rules)
    try:
        advice = advise_on(verdict.game, question, seconds, choice)
    except InputError as error:
        raise InputError(f"{verdict.source} reads as {verdict.board}: {error}") from error
    if verdict.unsure:
        doubt = phrase(
            "This goes by my best guess for {cells}: check by eye.", cells=listed(verdict.unsure)
        )
        advice = replace(advice, reason=f"{advice.reason} {choice.wording.theirs(doubt)}")
    seen = {name: getattr(verdict, name) for name in ("source", "game", "board", "unsure")}
    return replace(advice, fields={**advice.fields, **seen, "hand": hand})


def advise_on(
    game: str, question: Question, seconds: float | None, choice: Choice | None = None
) -> Advice[str]:
    """With a profile, the question may be in its owner's words, and the answer is."""
    check_seconds(seconds)
    adviser, choice = GAMES.adviser(game), choice or Choice()
    ours, theirs = choice.wording.ours, choice.wording.theirs
    question = replace(
        question,
        board=ours(question.board) if isinstance(question.board, str) else question.board,
        hand=question.hand and ours(question.hand),
        details={**choice.options, **question.details},
    )
    advice = adviser.advise(adviser.position(question), seconds)
    return Advice(
        advice.value,
        advice.proven,
        theirs(advice.move),
        theirs(advice.reason),
        advice.cells,
        advice.board_after,
        choice.wording.fields(dict(advice.fields)),
    )

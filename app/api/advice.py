"""The best move for a position, as the Python API and `read --hand` ask for it."""

from dataclasses import replace

from foureyes.games.advice import Advice, Question, check_seconds
from foureyes.games.registry import GAMES
from foureyes.profiles.choice import Choice, chosen


def advise(
    board: str,
    hand: str | None = None,
    *,
    game: str | None = None,
    rules: str | None = None,
    seconds: float | None = None,
    profile: str | None = None,
    lang: str | None = None,
) -> Advice:
    """The best move on a board in notation. Raises `InputError` if no move can be made there.

    The game is the profile's, or else Quarto, unless `game` names it.
    """
    choice = chosen(profile, game, lang)
    game = GAMES.named(game or choice.game or GAMES.usual).grid.game
    return advise_on(game, Question(board, hand, rules), seconds, choice)


def advise_on(
    game: str, question: Question, seconds: float | None, choice: Choice | None = None
) -> Advice:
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
    return replace(
        advice,
        move=theirs(advice.move),
        reason=theirs(advice.reason),
        fields=choice.wording.fields(dict(advice.fields)),
    )

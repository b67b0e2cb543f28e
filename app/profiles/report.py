"""Says how well a set was learnt."""

from collections import Counter
from typing import Any

from foureyes.calibration.profile import Profile
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import Text, listed, phrase, plural
from foureyes.games.registry import GAMES
from foureyes.languages import ENGLISH
from foureyes.profiles.wording import Wording
from foureyes.vision.teaching.fitting import Check

_MOST_CONFUSIONS = 6


def report_fields(profile: Profile, check: Check) -> dict[str, Any]:
    contents = check.grid.contents
    return {
        "photos": check.photos,
        "cells": check.cells,
        "right_before": check.right_before,
        "right": check.right,
        "learnt": list(check.learnt),
        "confusions": [
            {"piece": contents[piece], "read_as": contents[read], "times": times}
            for (piece, read), times in Counter(check.mistakes).most_common()
        ],
        "message": " ".join(report_sentences(profile, check)),
    }


def report_sentences(profile: Profile, check: Check, language: str = ENGLISH) -> list[str]:
    return [*map(Wording(profile, language=language).theirs, _report(profile, check))]


def _report(profile: Profile, check: Check) -> list[Text]:
    game, cells = GAMES.on(check.grid), plural("{count} cell", "{count} cells", check.cells)
    if check.photos < 2:
        return [
            phrase(
                "Untaught, I read {right} of {cells} right. One "
                "photo leaves none to check on, so nothing is learnt until you add another.",
                right=check.right_before,
                cells=cells,
            )
        ]
    sentences: list[Text] = [
        phrase(
            "Checking each of {photos} photos by what the others taught, I read {right} "
            "of {cells} right. Untaught, I read {before}.",
            photos=check.photos,
            right=check.right,
            cells=cells,
            before=check.right_before,
        )
    ]
    if check.learnt:
        sentences.append(
            phrase("I learnt this set's {traits}.", traits=listed(map(phrase, check.learnt)))
        )
    else:
        sentences.append(
            phrase("Nothing that I could learn did better, so I read this set as usual.")
        )
    confusions = Counter(check.mistakes).most_common()
    for (piece, read), times in confusions[:_MOST_CONFUSIONS]:
        pair = {"piece": _words(game, piece), "other": _words(game, read)}
        sentences.append(
            plural(
                "I took {piece} for {other}.",
                "I took {piece} for {other} ({count} times).",
                times,
                **pair,
            )
        )
    if more := len(confusions[_MOST_CONFUSIONS:]):
        sentences.append(
            plural("There was {count} more mistake.", "There were {count} more mistakes.", more)
        )
    if confusions:
        sentences.append(
            phrase(
                "Check that those pieces stood as listed. More photos, from other sides, will help."
            )
        )
    else:
        sentences.append(phrase("I confused no pieces."))
    if profile.mirrored:
        sentences.append(phrase("The camera mirrors its picture, and I allow for that."))
    if profile.bend:
        sentences.append(phrase("The lens bends straight lines, and I allow for that."))
    return sentences


def _words(game: Game, content: int) -> Text:
    return phrase("an empty cell") if content == EMPTY else game.describe(content)

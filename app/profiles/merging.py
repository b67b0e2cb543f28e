"""Joins what two programs taught one profile at the same time."""

from dataclasses import replace

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES


def merged(base: Profile, ours: Profile, theirs: Profile, game: str) -> Profile:
    """`theirs`, with all by which `ours` differs from `base`, where both began."""
    from foureyes.vision.teaching.fitting import teach
    from foureyes.vision.teaching.lessons import with_lessons

    if theirs.game not in (None, game) or theirs.shape not in (base.shape, ours.shape):
        raise InputError(
            phrase("that profile has meanwhile been made for another board: cancel this one")
        )
    settings = ("shape", "pieces", "mirrored", "bend", "aspect")
    changed = {n: getattr(ours, n) for n in settings if getattr(ours, n) != getattr(base, n)}
    dropped = base.words.keys() - ours.words.keys()
    words = {word: own for word, own in theirs.words.items() if word not in dropped}
    words |= dict(ours.words.items() - base.words.items())
    old = {lesson.jpeg for lesson in base.lessons}
    new = [lesson for lesson in ours.lessons if lesson.jpeg not in old]
    profile = with_lessons(replace(theirs, game=game, words=words, **changed), new)
    return teach(GAMES.kind(game, profile), profile)[0]

"""Says a sentence for its hearers: in their language, and in their own words for a set's
attributes, such as "red" and "studded" for "dark" and "hollow".

Only sentences change. Notation, records and the fields that scripts read keep our words.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from foureyes.engine.errors import InputError
from foureyes.engine.wording import (
    AFTER_CONTEXT,
    PLACED,
    Phrase,
    listed,
    phrase,
    rewritten,
    translated,
)
from foureyes.games.registry import GAMES
from foureyes.languages import ENGLISH, language

if TYPE_CHECKING:
    from foureyes.calibration.profile import Profile
    from foureyes.referee.events import Event

LONGEST_WORD = 24

_WORD = re.compile(r"[^\W\d_](?:[\w' -]*[^\W_])?")
_ARTICLE = "a {kind}"
_SENTENCES = frozenset(
    ("comment", "message", "move", "prompt", "reason", "tip", "unclear", "words")
)


def renamable(game: str) -> list[tuple[str, ...]]:
    """Our words that can be renamed, attribute by attribute."""

    return [trait.words for trait in reversed(GAMES.kind(game).traits) if trait.renamable]


def parse_renamings(texts: Iterable[str]) -> dict[str, str]:
    """From "hollow=studded", or several at once: "light/dark=red/blue"."""
    words: dict[str, str] = {}
    for text in texts:
        ours, _, theirs = (side.split("/") for side in text.partition("="))
        if "=" not in text or len(ours) != len(theirs):
            raise InputError(f"--rename needs words such as light/dark=red/blue, not {text!r}")
        words |= dict(zip(ours, theirs, strict=True))
    return words


def checked_words(game: str, *layers: Mapping[str, str]) -> dict[str, str]:
    """Tidy renamings, the later over the earlier. A blank or unchanged word undoes one."""
    known = {word: word for words in renamable(game) for word in words}
    for layer in layers:
        for ours, theirs in ((_tidy(key), _tidy(value)) for key, value in layer.items()):
            if ours not in known:
                raise InputError(f"{ours!r} cannot be renamed: choose from {listed(known, 'or')}")
            if theirs and (len(theirs) > LONGEST_WORD or not _WORD.fullmatch(theirs)):
                raise InputError(
                    phrase(
                        "the word for {ours} must be up to {most} letters, not {theirs}",
                        ours=phrase(ours),
                        most=LONGEST_WORD,
                        theirs=repr(theirs[:40]),
                    )
                )
            known[ours] = theirs or ours
    for theirs in known.values():
        if len(alike := [ours for ours in known if known[ours] == theirs]) > 1:
            raise InputError(
                phrase(
                    "{ours} cannot share the word {theirs}",
                    ours=listed(map(phrase, alike)),
                    theirs=repr(theirs),
                )
            )
    return {ours: theirs for ours, theirs in known.items() if ours != theirs}


class Wording:
    """It gives plain text. A profile's words are used only in the profile's game."""

    def __init__(
        self,
        profile: "Profile | None",
        game: str | None = None,
        language: str = ENGLISH,
        *,
        coordinates: bool = True,
    ) -> None:
        """Without `coordinates`, a place on the real board is not followed by its cell's name."""
        self.words = dict(profile.words) if profile and game in (None, profile.game) else {}
        self.language, self._coordinates = language, coordinates

    def theirs(self, text: str) -> str:
        if not isinstance(text, Phrase):
            return self._said(text)
        how = self.language, self._coordinates, *self.words.items()
        return text.renderings.get(how) or text.renderings.setdefault(how, self._said(text))

    def _said(self, text: str) -> str:
        spoken = language(self.language)
        if not isinstance(text, Phrase):
            # A sentence with no values in it need not have been made a phrase.
            return spoken.messages.get(text, text)
        if self.words and self.language == ENGLISH:
            text = rewritten(text, self._with_article)
        return str(translated(text, self._template, spoken.point))

    def _with_article(self, part: str) -> str | None:
        """ "A light piece" may be "an orange piece"."""
        if not (isinstance(part, Phrase) and _ARTICLE in part.template):
            return None
        vowel = self._said(part.values["kind"]).startswith(tuple("aeiou"))
        template = part.template.replace(_ARTICLE, "an {kind}") if vowel else part.template
        return phrase(template, **part.values)

    def ours(self, typed: str) -> str:
        """A piece or board that was typed in the owner's words, in ours."""
        back = {theirs: ours for ours, theirs in self.words.items()}
        if not back:
            return typed
        plain = unicodedata.normalize("NFC", typed).lower()
        return re.sub(rf"\b(?:{_any_of(back)})\b", lambda match: back[match[0]], plain)

    def event(self, said: "Event") -> "Event":
        return replace(said, message=self.theirs(said.message))

    def fields(self, value: Any, key: str = "") -> Any:
        """JSON values, with the sentences among them reworded."""
        if isinstance(value, dict):
            return {name: self.fields(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.fields(inner, key) for inner in value]
        sentence = isinstance(value, Phrase) or (isinstance(value, str) and key in _SENTENCES)
        return self.theirs(value) if sentence else value

    def _template(self, template: str, count: float | None) -> str:
        if template == PLACED and not self._coordinates:
            return "{words}"
        own = self.words.get(template.rpartition(AFTER_CONTEXT)[2])
        return own or language(self.language).template(template, count)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _tidy(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).replace("\u2019", "'").lower().split())

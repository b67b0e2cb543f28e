"""Says a sentence for its hearers: in their language, and in their own words for a set's
attributes, such as "red" and "studded" for "dark" and "hollow".

Only sentences change. Notation, records and the fields that scripts read keep our words.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from foureyes import languages
from foureyes.engine.errors import InputError
from foureyes.engine.wording import Message, Speaker, Text, listed, phrase
from foureyes.games.registry import GAMES
from foureyes.languages import ENGLISH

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


class Wording(Speaker):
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
        self.language, self.coordinates = language, coordinates
        self._spoken = languages.language(language)
        self.point = self._spoken.point

    def theirs(self, text: Text) -> str:
        # A whole sentence with no values in it need not have been made a message.
        return self._spoken.messages.get(text, text) if isinstance(text, str) else self.say(text)

    def template(self, message: Message) -> str:
        template = self.words.get(message.template) or self._spoken.template(message)
        # "A light piece" may be "an orange piece".
        if self.words and _ARTICLE in template and self.language == ENGLISH:
            vowel = self.say(message.values["kind"]).startswith(tuple("aeiou"))
            return template.replace(_ARTICLE, "an {kind}") if vowel else template
        return template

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
        if isinstance(value, list | tuple):
            return [self.fields(inner, key) for inner in value]
        sentence = key in _SENTENCES if isinstance(value, str) else isinstance(value, Text)
        return self.theirs(value) if sentence else value


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _tidy(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).replace("\u2019", "'").lower().split())

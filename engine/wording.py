"""What foureyes has to say, as data that becomes a sentence only when a `Speaker` says it.

So the rules and the referee write each sentence once, and know nothing of who will hear it. A
template is a message of the catalogues in `app/languages/`, and must be written out where it is
used.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

_FIELD = re.compile(r"\{(\w+)\}")


class _Part(Struct, frozen=True, omit_defaults=True, tag=str.lower, tag_field="is"):
    def __str__(self) -> str:
        """In English."""
        return _ENGLISH.say(self)  # type: ignore[arg-type]


class Message(_Part, frozen=True):
    """An entry of the catalogues, and what goes in its fields."""

    template: str
    values: "dict[str, Text | int | float]" = {}
    plural: str = ""
    """The template for a `count` of several."""
    context: str = ""

    def __hash__(self) -> int:
        return hash((self.template, *self.values.values()))


class Player(_Part, frozen=True):
    number: int
    name: "Text" = ""
    """A table puts it in."""


class Place(_Part, frozen=True):
    """Cells, a group of them or a column."""

    form: Literal["at", "group", "column"]
    names: tuple[str, ...]
    words: "Text"
    real: bool = False
    """A table has put in the words of the real board, which leave out the `names`."""


class Joined(_Part, frozen=True):
    parts: "tuple[Text, ...]"
    separator: str = " "


class Capitalised(_Part, frozen=True):
    sentence: "Text"


Text: TypeAlias = str | Message | Player | Place | Joined | Capitalised
"""A `str` is said as it stands."""


class Speaker:
    """It speaks English. A subclass chooses other templates."""

    point = "."
    """The decimal mark."""
    coordinates = True
    """A place on the real board is followed by the names of its cells."""

    def template(self, message: Message) -> str:
        several = message.plural and message.values["count"] != 1
        return message.plural if several else message.template

    def say(self, text: Text | float) -> str:
        match text:
            case str():
                return text
            case Message(values=values):
                return _FIELD.sub(
                    lambda field: self.say(values.get(field[1], field[0])), self.template(text)
                )
            case Player(number, name):
                return self.say(name or phrase("Player {number}", number=number))
            case Place(_, names, words, real):
                cells = f" ({', '.join(names)})" if real and self.coordinates else ""
                return self.say(words) + cells
            case Joined(parts, separator):
                return separator.join(map(self.say, parts))
            case Capitalised(sentence):
                said = self.say(sentence)
                return said[:1].upper() + said[1:]
        return f"{text:g}".replace(".", self.point)


_ENGLISH = Speaker()


def in_english(value: object) -> str:
    """The `default` of `json.dumps`, for a text that nobody has said."""
    if not isinstance(value, Text):
        raise TypeError(f"{type(value).__name__} has no form in JSON")
    return str(value)


def phrase(template: str, /, **values: Text | float) -> Message:
    return Message(template, values)


def plural(one: str, several: str, count: float, /, **values: Text | float) -> Message:
    """Either template may use `{count}`."""
    return Message(one, {"count": count, **values}, several)


def marked(template: str) -> str:
    """Puts a word in the catalogues. It stays plain text until it is made a `phrase`."""
    return template


def of_several(adjective: Text) -> Text:
    """As it is said of several pieces, which in some languages takes another ending."""
    message = Message(adjective) if isinstance(adjective, str) else adjective
    return replace(message, context="plural") if isinstance(message, Message) else message


def joined(parts: Iterable[Text], separator: str = " ") -> Text:
    """Empty parts are left out."""
    kept = tuple(part for part in parts if part)
    return Joined(kept, separator) if kept else ""


def capitalised(sentence: Text) -> Text:
    return sentence and Capitalised(sentence)


def listed(items: Iterable[Text], conjunction: Literal["and", "or"] = "and") -> Text:
    """The items as a person would say them: "a1, b2 and c3"."""
    *most, last = list(items) or [""]
    if not most:
        return last
    first = most[0] if len(most) == 1 else joined(most, ", ")
    if conjunction == "or":
        return phrase("{first} or {last}", first=first, last=last)
    return phrase("{first} and {last}", first=first, last=last)


def in_turn(clauses: Sequence[Text]) -> Text:
    """One sentence: "Place it on b2, and give the tall piece."."""
    said = reduce(lambda a, b: phrase("{first}, and {last}", first=a, last=b), clauses)
    return joined([capitalised(said), "."], "")


def counted(number: float, noun: str) -> str:
    """The number with its noun, in English alone: "1 point", "2.5 points"."""
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def in_points(number: float) -> Message:
    return plural("{count} point", "{count} points", number)


def who(player: int) -> Player:
    """ "Player 1", until a table puts the name in."""
    return Player(player)


def place(form: Literal["at", "group", "column"], names: Iterable[str], plain: Text) -> Place:
    """It is said as `plain`, until a table puts it in the players' words."""
    return Place(form, tuple(sorted(names)), plain)


def at(*cells: str) -> Place:
    """Where something stands, from the cells' names: "on a1 and b2"."""
    return place("at", cells, phrase("on {cells}", cells=listed(sorted(cells))))


def rewritten(text: Text, change: Callable[[Text], Text | None]) -> Text:
    """With each part that `change` has an answer for replaced, from the outside in."""
    if (changed := change(text)) is not None:
        return changed
    match text:
        case Message(values=values):
            inner = {
                key: rewritten(value, change)
                for key, value in values.items()
                if isinstance(value, Text)
            }
            return replace(text, values=values | inner)
        case Place(words=words):
            return replace(text, words=rewritten(words, change))
        case Joined(parts, separator):
            return Joined(tuple(rewritten(part, change) for part in parts), separator)
        case Capitalised(sentence):
            return Capitalised(rewritten(sentence, change))
    return text

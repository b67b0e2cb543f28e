"""Sentences that can be said again: in another language, by name, or of the real board.

A `Phrase` is its English text, and remembers the template and the values that made it. So the
rules and the referee write each sentence once, and know nothing of who will hear it. A template
is a message of the catalogues in `app/languages/`, and must be written out where it is used.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Any, Literal

Translate = Callable[[str, float | None], str]
"""From a template, and the count if it has a plural, to the template to use."""

PLAYER, NAMED = "Player {number}", "{name}"
PLACE, PLACED = "{plain}", "{words} ({names})"
_JOINED, _CAPITAL = "{parts}", "{sentence}"
# As gettext writes them: between a singular and its plural, and after a context.
OR_PLURAL, AFTER_CONTEXT = "\0", "\x04"
_OF_SEVERAL = f"plural{AFTER_CONTEXT}"
_FIELD = re.compile(r"\{(\w+)\}")


class Phrase(str):
    template: str
    values: Mapping[str, Any]
    """Texts, numbers, other phrases, or lists of them."""

    @cached_property
    def renderings(self) -> dict[Hashable, str]:
        """For whoever says it again and again, as the page does each move of its list."""
        return {}


if TYPE_CHECKING:
    Message = str
else:
    Message = Phrase  # In a schema, so that a stored sentence keeps its template and values.


def phrase(template: str, /, **values: Any) -> Phrase:
    return _made(_filled(english(template, values.get("count")), values), template, values)


def plural(one: str, several: str, count: float, /, **values: Any) -> Phrase:
    """Either template may use `{count}`."""
    return phrase(one + OR_PLURAL + several, count=count, **values)


def marked(template: str) -> str:
    """Puts a word in the catalogues. It stays plain text until it is made a `phrase`."""
    return template


def of_several(adjective: str) -> str:
    """As it is said of several pieces, which in some languages takes another ending."""
    if isinstance(adjective, Phrase):
        return phrase(_OF_SEVERAL + adjective.template, **adjective.values)
    return phrase(_OF_SEVERAL + adjective)


def joined(parts: Iterable[str], separator: str = " ") -> Phrase:
    return phrase(_JOINED, parts=[part for part in parts if part], separator=separator)


def capitalised(sentence: str) -> Phrase:
    return phrase(_CAPITAL, sentence=sentence)


def listed(items: Iterable[str], conjunction: Literal["and", "or"] = "and") -> str:
    """The items as a person would say them: "a1, b2 and c3"."""
    *most, last = list(items) or [""]
    if not most:
        return last
    first = most[0] if len(most) == 1 else joined(most, ", ")
    if conjunction == "or":
        return phrase("{first} or {last}", first=first, last=last)
    return phrase("{first} and {last}", first=first, last=last)


def in_turn(clauses: Sequence[str]) -> Phrase:
    """One sentence: "Place it on b2, and give the tall piece."."""
    said = reduce(lambda a, b: phrase("{first}, and {last}", first=a, last=b), clauses)
    return joined([capitalised(said), "."], "")


def counted(number: float, noun: str) -> str:
    """The number with its noun, in English alone: "1 point", "2.5 points"."""
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def in_points(number: float) -> Phrase:
    return plural("{count} point", "{count} points", number)


@lru_cache
def who(player: int) -> Phrase:
    """ "Player 1", until a table puts the name in."""
    return phrase(PLAYER, number=player)


def place(form: Literal["at", "group", "column"], names: Iterable[str], plain: str) -> Phrase:
    """Cells, a group of them or a column: `plain`, until a table puts it in the players' words."""
    return phrase(PLACE, form=form, names=sorted(names), plain=plain)


@lru_cache(4096)
def at(*cells: str) -> Phrase:
    """Where something stands, from the cells' names: "on a1 and b2"."""
    return place("at", cells, phrase("on {cells}", cells=listed(sorted(cells))))


def english(template: str, count: float | None) -> str:
    forms = template.rpartition(AFTER_CONTEXT)[2].split(OR_PLURAL)
    return forms[0] if count == 1 else forms[-1]


def translated(text: str, translate: Translate, point: str = ".") -> str:
    """A phrase keeps its making, and so can be said in yet another way. `point` is the decimal."""
    if not isinstance(text, Phrase):
        return text
    values = {k: _each(v, lambda part: translated(part, translate, point)) for k, v in _items(text)}
    said = _filled(translate(text.template, values.get("count")), values, point)
    return _made(said, text.template, text.values)


def retexted(text: str, said: str) -> str:
    """`said`, with the making of `text`."""
    return _made(said, text.template, text.values) if isinstance(text, Phrase) else said


def rewritten(text: str, change: Callable[[str], str | None]) -> str:
    """With each part that `change` has an answer for replaced, from the outside in."""
    if (changed := change(text)) is not None:
        return changed
    if not isinstance(text, Phrase):
        return text
    values = {k: _each(v, lambda part: rewritten(part, change)) for k, v in _items(text)}
    return phrase(text.template, **values)


def to_json(value: Any) -> Any:
    if isinstance(value, Phrase):
        return {"": value.template, **{key: to_json(inner) for key, inner in _items(value)}}
    return [*map(to_json, value)] if isinstance(value, list) else value


def from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return phrase(value[""], **{key: from_json(inner) for key, inner in value.items() if key})
    return [*map(from_json, value)] if isinstance(value, list) else value


def _items(text: Phrase) -> Iterable[tuple[str, Any]]:
    return text.values.items()


def _each(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_each(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def _filled(template: str, values: Mapping[str, Any], point: str = ".") -> str:
    if template == _CAPITAL:
        return values["sentence"][:1].upper() + values["sentence"][1:]

    def text(field: re.Match[str]) -> str:
        value = values.get(field[1], field[0])
        if isinstance(value, list):
            return values.get("separator", ", ").join(value)
        return value if isinstance(value, str) else f"{value:g}".replace(".", point)

    return _FIELD.sub(text, template) if values else template


def _made(text: str, template: str, values: Mapping[str, Any]) -> Phrase:
    made = Phrase(text)
    made.template, made.values = template, values
    return made

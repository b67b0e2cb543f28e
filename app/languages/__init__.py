"""The languages that foureyes speaks: English, and one for each gettext catalogue here."""

import gettext
import io
import locale
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Message, Speaker, listed

ENGLISH = "en"
FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Language(Speaker):
    name: str = "English"
    """As its speakers call it."""
    point: str = "."
    """The decimal mark."""
    messages: Mapping[str, str] = field(default_factory=dict)
    """Those with no context and no plural, which is all that the page has."""
    catalogue: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)

    def template(self, message: Message) -> str:
        """What is not in the catalogue stays English."""
        text, count = message.template, message.values.get("count")
        if not self.messages:
            return super().template(message)
        if message.plural and isinstance(count, int | float):
            return self.catalogue.ngettext(text, message.plural, int(count))
        if (special := self.catalogue.pgettext(message.context, text)) != text:
            return special
        return self.messages.get(text, text)


def codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]


def chosen_language(asked: str | None, *, system: bool = False) -> str:
    """The code that `--lang` names. With none: the `system`'s if we have it, or English."""
    if asked is None:
        return code if system and (code := _code(_system_locale())) in codes() else ENGLISH
    if not isinstance(asked, str) or _code(asked) not in codes():
        raise InputError(f"there is no language {asked!r}: choose {listed(codes(), 'or')}")
    return _code(asked)


@cache
def language(code: str) -> Language:
    if code == ENGLISH:
        return Language()
    from babel import Locale, numbers
    from babel.messages import mofile, pofile

    with (FOLDER / f"{code}.po").open("rb") as file:
        catalogue = pofile.read_po(file, code)
    compiled = io.BytesIO()
    mofile.write_mo(compiled, catalogue)
    compiled.seek(0)
    plain = (
        m for m in catalogue if m.id and m.string and not (m.context or m.pluralizable or m.fuzzy)
    )
    return Language(
        str(Locale.parse(code).display_name).capitalize(),
        numbers.get_decimal_symbol(code),
        {str(message.id): str(message.string) for message in plain},
        gettext.GNUTranslations(compiled),
    )


def _code(name: str) -> str:
    """ "fr" from "fr_CA.UTF-8" or "FR-fr"."""
    return re.split(r"[^a-z]", name.strip().lower())[0]


def _system_locale() -> str:
    """By gettext's variables, which Windows does not set."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""

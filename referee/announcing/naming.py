"""Puts people's names, and the real board's places, into what the referee says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Place, Player, Text, phrase, rewritten
from foureyes.referee.announcing.places import Places
from foureyes.referee.events import Event

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Naming:
    names: Sequence[Text] = ()
    """By player. One who has none stays "Player 1"."""
    seats: Sequence[int] = ()
    """By player."""
    places: Places | None = None

    def words(self, text: Text) -> Text:
        """Names are put in afresh, and places only once."""
        return rewritten(text, self._changed)

    def event(self, said: Event) -> Event:
        fields = dict(said.fields)
        if "options" in fields:
            fields["options"] = [str(self.words(option)) for option in fields["options"]]
        if any(self.names) and self.seats:
            if player := fields.get("player", fields.get("winner")):
                fields |= {"name": str(self.of(player)), "seat": self.seats[player - 1]}
            if said.name in ("started", "resumed", "seated"):
                players = range(1, len(self.seats) + 1)
                fields |= {"names": [str(self.of(p)) for p in players], "seats": [*self.seats]}
        return replace(said, message=self.words(said.message), fields=fields)

    def of(self, player: int) -> Player:
        return Player(player, self.names[player - 1] if 0 < player <= len(self.names) else "")

    def _changed(self, part: Text) -> Text | None:
        match part:
            case Player(number):
                return self.of(number)
            case Place(form, names, real=False) if self.places:
                words = _in_words(self.places, form, names)
                return Place(form, names, words, real=True) if words else part
            case Place(real=True):
                return part
        return None


def _in_words(places: Places, form: str, names: Sequence[str]) -> Text | None:
    if form == "column":
        return places.column(ord(names[0]) - ord("a"))
    cells = [places.grid.parse_cell(name) for name in names]
    return places.at(cells) if form == "at" else places.group(cells)


def checked_names(typed: Sequence[str]) -> tuple[str, ...]:
    """A second Ann is "Ann 2". "Player 2" is no name, as numbers change hands."""
    names: list[str] = []
    for text in typed:
        name = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        if len(name) > _LONGEST_NAME:
            raise InputError(
                phrase("a player's name can have at most {most} characters", most=_LONGEST_NAME)
            )
        name = "" if re.fullmatch(r"Player \d", name) else name
        taken, stem = {other.casefold() for other in names if other}, name[: _LONGEST_NAME - 2]
        tries = (f"{stem} {number}" if number > 1 else name for number in count(1))
        names.append(next(each for each in tries if each.casefold() not in taken))
    return tuple(names)

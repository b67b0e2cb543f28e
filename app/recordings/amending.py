"""Puts a stored game right. What a person says is added to its log, as it would be in play."""

from contextlib import closing
from dataclasses import replace

from msgspec import Struct

from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase
from foureyes.games.registry import GAMES
from foureyes.recordings import resuming
from foureyes.recordings.library import Library
from foureyes.recordings.log import Change, Entry, Log
from foureyes.recordings.log_file import InPlayError
from foureyes.recordings.scribe import Scribe
from foureyes.recordings.stored import Stored
from foureyes.referee.announcing.naming import checked_names
from foureyes.referee.inputs import (
    Answer,
    Begin,
    Call,
    Correct,
    Credit,
    Finish,
    Input,
    NamePlayers,
    Undo,
)
from foureyes.referee.table import Table


class Revert(Struct, frozen=True, tag_field="do", tag="revert", forbid_unknown_fields=True):
    """Take back the last amendment."""


Amendment = Answer | Correct | Credit | NamePlayers | Undo | Call | Revert


def amend(library: Library, id: str, given: Amendment) -> Stored:
    """Returns the game as it now is. Raises `InputError`, and then nothing has changed."""
    path = library.path_of(id)
    with closing(library.new_file()) as file:
        try:
            log = file.take_up(path, library.photos_of(path)).whole().log
        except InPlayError:
            raise InputError(phrase("that game is still in play")) from None
        if isinstance(given, Revert):
            file.cut_to(_before_last_amendment(log))
        else:
            for entry in _entries(log, given):
                file.add(entry)
        try:
            file.save_at_once()
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
    return Stored.of(file.log, path, library.photos_of(path))


def _before_last_amendment(log: Log) -> int:
    """How many entries there were. One amendment is a person's input, between two of our own."""
    entries = log.entries
    if not entries[-1].amends:
        raise InputError(phrase("there is nothing to undo"))
    count = len(entries) - 1 - isinstance(entries[-1].input, Finish)
    before = entries[count - 1]
    return count - (before.amends and isinstance(before.input, Begin))


def _entries(log: Log, given: Input) -> list[Entry]:
    game, last = log.game, log.entries[-1]
    assert game
    if isinstance(given, NamePlayers):
        if len(given.names) > len(game.seats):
            raise InputError(phrase("that game had {number} players", number=len(game.seats)))
        change = Change(settings=replace(game.settings, names=checked_names(given.names)))
        return [Entry(line=0, input=given, view=last.view, game=change, amends=True)]
    table, inputs = resuming.applied_again(log), list[Input]([given])
    if table is None or (game.question and not game.question.asked):
        table, inputs = Table(GAMES), [resuming.checkpoint(log), given]
    if game.end:
        inputs.append(Finish(end=game.end))
    scribe = Scribe(Log([*log.entries], game, log.arrangement), amending=True)
    entries: list[Entry] = []
    for each in inputs:
        entries += scribe.entries(table, each, table.apply(each), changed=True)
        if table.opened:
            raise InputError(phrase("that would leave no game: delete it instead"))
    return entries

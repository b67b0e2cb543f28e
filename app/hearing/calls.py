"""Tells a table of a call that was heard, or asks about one that may have been."""

from collections.abc import Callable

from foureyes.engine.wording import phrase
from foureyes.referee.events import Event
from foureyes.referee.inputs import Call, Input
from foureyes.referee.table import Table

# Asked whether or not a quarto stands, or the question would give one away.
_QUESTION = phrase("Was that a call? If so, please call again.")


def awaits_calls(table: Table) -> bool:
    """Whether a game is in play in which calls count. Only Quarto has a button to call with."""
    buttons = table.referee.buttons() if table.referee else {}
    return table.settings.awaits_calls and any(does.name == "call" for does in buttons.values())


def tell(
    table: Table,
    apply: Callable[[Input], list[Event]],
    sure: bool,
    frame: int,
    seconds: float | None,
) -> list[Event]:
    """Nobody knows who spoke. The referee settles that, and asks if a piece was handed over."""
    if not awaits_calls(table):
        return []
    if sure:
        return apply(Call())
    return [Event("unclear", _QUESTION, {"kind": "unsure_call", "cells": []}, frame, seconds)]

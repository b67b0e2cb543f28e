"""The errors that the engine raises. Each message is fit to show to a player."""

from foureyes.engine.wording import Text


class InputError(ValueError):
    """Something that a person gave us cannot be used. The message names the cause."""


class NotationError(InputError):
    """Text that does not spell a cell, piece or board."""


class IllegalPositionError(InputError):
    """A well-spelt position that no legal game leads to."""


class IllegalMoveError(InputError):
    """A move that breaks a rule. `kind` names the rule, as `illegal` events do."""

    def __init__(self, kind: str, message: Text) -> None:
        super().__init__(message)
        self.kind = kind

"""The sixteen pieces. A piece is a number: dark 1 + tall 2 + round 4 + hollow 8."""

from collections.abc import Iterable
from functools import cache

from foureyes.engine.wording import Text, joined, marked, phrase

PIECES = range(16)

ATTRIBUTES = (
    (marked("light"), marked("dark")),
    (marked("short"), marked("tall")),
    (marked("square"), marked("round")),
    (marked("solid"), marked("hollow")),
)
"""For each bit of a piece, its word when the bit is clear and when it is set."""

# Size before colour before shape, as English orders its adjectives.
_SPOKEN_ORDER = (1, 0, 2, 3)


def content_of(piece: int) -> int:
    """The piece as a `Board` holds it."""
    return piece + 1


def piece_of(content: int) -> int:
    """The piece that an occupied cell of a `Board` holds."""
    return content - 1


def shared_attributes(pieces: Iterable[int]) -> tuple[str, ...]:
    """The words that are true of all these pieces."""
    all_set = all_clear = 15
    for piece in pieces:
        all_set, all_clear = all_set & piece, all_clear & ~piece
    return _words(all_set, all_set | all_clear)


@cache
def _words(piece: int, bits: int) -> tuple[str, ...]:
    return tuple(ATTRIBUTES[bit][piece >> bit & 1] for bit in _SPOKEN_ORDER if bits >> bit & 1)


@cache
def describe_piece(piece: int) -> Text:
    """The piece in words, such as "tall dark round hollow"."""
    return joined(map(phrase, shared_attributes([piece])))


@cache
def the_piece(piece: int) -> Text:
    return phrase("the {kind} piece", kind=describe_piece(piece))


def format_piece(piece: int) -> str:
    return f"{piece:x}"

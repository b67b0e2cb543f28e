"""Read text files as people's editors save them."""

import re
import sys
import unicodedata
from pathlib import Path

from foureyes.engine.errors import InputError

# Room for about 200,000 typed positions.
MAX_BYTES = 16 * 2**20

# Any bytes at all are Latin-1, so the lines round a damaged stretch can still be read.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# What word processors put in place of what was typed, and the marks that they hide.
_AS_TYPED = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u00a0\u2009\u202f", " ")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
    | {"\u2026": "..."}
)


def read_text(path: Path | str, limit: int = MAX_BYTES) -> str:
    """A file's text, with plain quotes, spaces and line feeds. "-" is standard input."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 2**20:g} MB")
    if (not (text := decoded(data)) and data.strip()) or "\0" in text:
        raise InputError(f"{path} is not a text file")
    return re.sub("\r\n?", "\n", unicodedata.normalize("NFC", text).translate(_AS_TYPED))


def decoded(data: bytes) -> str:
    """Empty if it is in no encoding that editors save."""
    import charset_normalizer

    # Notation is mostly punctuation, which the usual threshold would take for a wrong decoding.
    return str(
        charset_normalizer.from_bytes(data, threshold=1.0, cp_isolation=_ENCODINGS).best() or ""
    )


def read_lines(path: Path | str, limit: int = MAX_BYTES) -> list[tuple[int, str]]:
    """The stripped lines that are not blank or `#` comments, each with its number from 1."""
    lines = enumerate((line.strip() for line in read_text(path, limit).split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]

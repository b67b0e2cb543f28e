"""The kinds of file that games are shared as."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed, phrase
from foureyes.recordings.stored import Stored
from foureyes.sharing.summary import Summary

MEDIA_TYPES = {"html": "text/html", "gif": "image/gif", "vtt": "text/vtt"}
"""By the ending of a file's name."""
MOST_GAMES = 100

Progress = Callable[[Sequence[Summary]], Iterable[Summary]]


@dataclass(frozen=True)
class SharedFile:
    name: str
    """That suits it."""
    data: bytes
    chapters: Sequence[str] = ()
    """Of subtitles."""


def check_kind(kind: str) -> None:
    if kind not in MEDIA_TYPES:
        endings = listed([f".{ending}" for ending in MEDIA_TYPES], "or")
        raise InputError(phrase("the file's name must end in {endings}", endings=endings))


def check_count(kind: str, count: int) -> None:
    if kind == "gif" and count > 1:
        raise InputError(phrase("a GIF shows one game, and these are {number}", number=count))
    if count > MOST_GAMES:
        raise InputError(phrase("at most {most} games can be shared at once", most=MOST_GAMES))


def shared(
    games: Sequence[Stored], kind: str, language: str, *, photos: bool, progress: Progress = iter
) -> SharedFile:
    """Raises `InputError` if these games cannot be shared as that kind."""
    check_kind(kind)
    check_count(kind, len(games))
    summaries = [Summary.of(stored, language) for stored in games]
    first = games[0]
    # A player finds subtitles by their video's name.
    video = first.source and (kind == "vtt" or len(games) > 1) and Path(first.source.name).stem
    name = f"{video or first.id or first.game.grid.game}.{kind}"
    if kind == "html":
        from foureyes.sharing.page import html

        return SharedFile(name, _encoded(html(progress(summaries), photos=photos)))
    if kind == "gif":
        from foureyes.sharing.animation import gif

        return SharedFile(name, gif(summaries[0], photos=photos))
    from foureyes.sharing.subtitles import chapters, in_order_of_filming, webvtt

    summaries = in_order_of_filming(summaries)
    return SharedFile(name, _encoded(webvtt(summaries)), chapters(summaries))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")

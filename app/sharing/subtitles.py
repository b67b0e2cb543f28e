"""WebVTT subtitles for the video that games were refereed from, and its chapters."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase
from foureyes.profiles.wording import Wording
from foureyes.referee.story import told
from foureyes.sharing.summary import Summary

# A subtitle stays for as long as it takes to read, unless the next one comes first.
_LEAST_SECONDS, _MOST_SECONDS, _LETTERS_A_SECOND = 3.0, 12.0, 15
# Events closer than this share a subtitle, or the first could not be read.
_TOGETHER_SECONDS = 1.0
# YouTube wants the first chapter at 0:00, and none shorter than this.
_SHORTEST_CHAPTER = 10


@dataclass
class _Cue:
    seconds: float
    lines: list[str]


def in_order_of_filming(summaries: Sequence[Summary]) -> list[Summary]:
    """Raises `InputError` unless the games have times, and can all be of one video."""
    for summary in summaries:
        times = [act.seconds for act in summary.game.standing if act.seconds is not None]
        if len(times) < len(summary.game.standing) or times != sorted(times):
            refusal = phrase(
                "{game} was not refereed from one video, so it has no times for subtitles",
                game=summary.stored.id or summary.title,
            )
            raise InputError(refusal)
    ordered = sorted(summaries, key=_start)
    videos = {each.stored.source and each.stored.source.digest for each in ordered}
    if len(videos) > 1 or any(_end(one) > _start(other) for one, other in pairwise(ordered)):
        raise InputError(phrase("subtitles are for one video, and these games are from several"))
    return ordered


def webvtt(summaries: Sequence[Summary]) -> str:
    """The games are `in_order_of_filming`."""
    cues: list[_Cue] = []
    for seconds, line in sorted((c for each in summaries for c in _said(each)), key=lambda c: c[0]):
        if cues and seconds - cues[-1].seconds < _TOGETHER_SECONDS:
            cues[-1].lines.append(line)
        else:
            cues.append(_Cue(seconds, [line]))
    blocks = ["WEBVTT"]
    for cue, after in zip(cues, [*cues[1:], None], strict=False):
        text = "\n".join(line for line, _ in groupby(cue.lines))
        end = cue.seconds + min(max(_LEAST_SECONDS, len(text) / _LETTERS_A_SECOND), _MOST_SECONDS)
        end = min(end, after.seconds) if after else end
        blocks.append(f"{_stamp(cue.seconds)} --> {_stamp(end)}\n{html.escape(text, quote=False)}")
    return "\n\n".join(blocks) + "\n"


def chapters(summaries: Sequence[Summary]) -> list[str]:
    """Lines such as "4:05 Game 2: ...", as a video's description takes them."""
    found: list[tuple[int, str]] = []
    for number, summary in enumerate(summaries, 1):
        source = summary.stored.source
        game = phrase("Game {number}", number=source.number if source else number)
        title = joined([game, summary.heading, summary.result], " · ")
        found.append((int(_start(summary)), summary.say(title)))
        for before, step in pairwise(summary.steps):
            if step.move and not before.move and step.round > 1:
                title = joined([game, phrase("Round {round}", round=step.round)], " · ")
                found.append((int(before.seconds or 0), summary.say(title)))
    if found[0][0] >= _SHORTEST_CHAPTER:
        found.insert(0, (0, summaries[0].say(phrase("Start"))))
    return [f"{clock(seconds * (n > 0))} {title}" for n, (seconds, title) in enumerate(found)]


def clock(seconds: float) -> str:
    """ "4:05", or "1:04:05"."""
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def _said(summary: Summary) -> Iterator[tuple[float, str]]:
    """Places are in the words of the real board, which has no letters on it."""
    wording = Wording(None, language=summary.language, coordinates=False)
    *story, last = told(summary.game)
    for said in story:
        if said.spoken and said.name != "question" and said.seconds is not None:
            yield said.seconds, wording.theirs(summary.naming.words(said.message))
    results = [said for said in story if said.name in ("won", "drawn")]
    if summary.game.guessed and not (results and results[-1].fields.get("guessed")):
        yield _end(summary), wording.theirs(summary.naming.words(last.message))


def _start(summary: Summary) -> float:
    return summary.game.acts[0].seconds or 0.0


def _end(summary: Summary) -> float:
    return max(act.seconds or 0.0 for act in summary.game.standing if not act.closing)


def _stamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"

"""Calls heard and false calls, on voices outside training: `python -m benchmarks.hearing`.

Needs the voices and recordings listed in docs/internals/training.md.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path

import numpy as np

from foureyes.hearing.listener import DOUBTFUL, SURE
from foureyes.hearing.spectrum import RATE, Sound
from foureyes.hearing.spotter import Peak, Spotter
from training.hearing.corpus import TEST, TUNING, Recorded, Speaker
from training.hearing.noises import clatter, hum, music

Search = Callable[[Sound], list[Peak]]
SPEECH_OVER_NOISE_DB = (20, 10, 5)


def search_with_model(sound: Sound) -> list[Peak]:
    spotter = Spotter(threshold=-2)
    return [peak for part in np.array_split(sound, 20) for peak in spotter.feed(part)]


def search_with_pocketsphinx(sound: Sound) -> list[Peak]:
    """Keyword search in its US English model. The score is the log of its margin."""
    from pocketsphinx import Decoder

    spellings = ("K W AO R T OW", "K W AA R T OW", "K AA R T OW")
    decoder = Decoder(lm=None, dict=None, kws_threshold=1e-40, loglevel="FATAL")
    with tempfile.TemporaryDirectory() as folder:
        for index, phones in enumerate(spellings):
            decoder.add_word(f"quarto{index}", phones)
        keywords = Path(folder, "keywords")
        keywords.write_text("".join(f"quarto{index}\n" for index in range(len(spellings))))
        decoder.add_kws("call", str(keywords))
    decoder.activate_search("call")
    decoder.start_utt()
    decoder.process_raw((sound * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    found = [Peak(s.end_frame / 100, 100 * np.log(s.prob)) for s in decoder.seg() or ()]
    peaks: list[Peak] = []
    for peak in sorted(found, key=lambda peak: -peak.score):
        if all(abs(peak.seconds - better.seconds) > 0.8 for better in peaks):
            peaks.append(peak)
    return peaks


@dataclass
class Timed:
    """A search that adds up the seconds it has spent, and those it has heard."""

    search: Search
    spent: float = 0.0
    heard: float = 0.0

    def __call__(self, sound: Sound) -> list[Peak]:
        start = time.process_time()
        peaks = self.search(sound)
        self.spent += time.process_time() - start
        self.heard += len(sound) / RATE
        return peaks


class Rooms:
    """Puts speech in a room that rings for 0.2 to 0.5 s, under each noise at each level in turn."""

    def __init__(self, chatter: Sequence[Sound]) -> None:
        self._rng = rng = np.random.default_rng(1)
        length = 30 * RATE
        talk = np.concatenate(chatter)
        babble = np.sum([talk[at:][:length] for at in rng.integers(len(talk) - length, size=5)], 0)
        noises = [hum(length, rng), clatter(length, rng), music(length, rng), babble]
        self.conditions = list(product([n / n.std() for n in noises], SPEECH_OVER_NOISE_DB))

    def play(self, speech: Sound, noise: Sound, decibels: float, pause: float) -> Sound:
        ringing = np.arange(int(self._rng.uniform(0.2, 0.5) * RATE))
        echo = self._rng.standard_normal(len(ringing)) * 10 ** (-3 * ringing / len(ringing))
        echo *= 0.5 / np.linalg.norm(echo)
        echo[0] = 1
        dry = np.pad(speech / speech.std(), int(pause * RATE))
        size = 1 << (len(dry) + len(echo)).bit_length()
        wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(echo.astype(np.float32), size))
        start = self._rng.integers(len(noise))
        under = noise.take(np.arange(start, start + len(dry)), mode="wrap")
        return np.clip(0.05 * (wet[: len(dry)] + under * 10 ** (-decibels / 20)), -1, 1)


def best_scores(search: Search, clips: Sequence[Sound]) -> np.ndarray:
    """The highest peak in each clip, when they are played one after another."""
    ends = np.cumsum([len(clip) for clip in clips]) / RATE
    best = np.full(len(clips), -np.inf)
    for peak in search(np.concatenate([*clips, np.zeros(RATE, np.float32)])):
        clip = min(int(np.searchsorted(ends, peak.seconds)), len(clips) - 1)
        best[clip] = max(best[clip], peak.score)
    return best


@dataclass(frozen=True)
class Trial:
    speaker: Speaker
    kind: str
    scores: np.ndarray
    """One for each call or near miss; for talk, one for each peak."""
    minutes: float


def trials(speakers: Sequence[Speaker], search: Search, limit: int | None) -> Iterator[Trial]:
    rooms = Rooms(speakers[-1].speech().talk)
    for speaker in speakers:
        for kind, sounds in vars(speaker.speech()).items():
            if kind == "calls" and isinstance(speaker, Recorded):
                # There are so few human calls that each is tried under every condition.
                sounds = [call for call in sounds for _ in rooms.conditions]
            elif limit:
                sounds = sounds[:: max(1, len(sounds) // limit)][:limit]
            if not sounds:
                continue
            pause = 0.1 if kind == "talk" else 0.6
            cases = zip(sounds, cycle(rooms.conditions))
            clips = [rooms.play(sound, noise, level, pause) for sound, (noise, level) in cases]
            if kind == "talk":
                scores = np.array([peak.score for peak in search(np.concatenate(clips))])
            else:
                scores = best_scores(search, clips)
            yield Trial(speaker, kind, scores, sum(map(len, clips)) / RATE / 60)


def report(results: Sequence[Trial], thresholds: dict[str, float]) -> None:
    def row(label: str, parts: Sequence[np.ndarray], extent: str = "") -> None:
        scores = np.concatenate(parts)
        counts = "".join(f"{(scores > value).sum():>10}" for value in thresholds.values())
        print(f"{label:<36}{extent or len(scores):>10}{counts}")

    print(f"{'':<36}{'of':>10}" + "".join(f"{name:>10}" for name in thresholds))
    for kind in ("calls", "near_misses", "talk"):
        chosen = [trial for trial in results if trial.kind == kind]
        for label, group in [*((t.speaker.name, [t]) for t in chosen), ("all", chosen)]:
            minutes = f"{sum(t.minutes for t in group):.1f} min" if kind == "talk" else ""
            row(f"{kind}: {label}", [t.scores for t in group], minutes)
    calls = [trial.scores for trial in results if trial.kind == "calls"]
    levels = len(SPEECH_OVER_NOISE_DB)
    for index, decibels in enumerate(SPEECH_OVER_NOISE_DB):
        row(f"calls: {decibels} dB over noise", [scores[index::levels] for scores in calls])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="the voices that set the thresholds")
    parser.add_argument("--pocketsphinx", action="store_true", help="score it instead of our model")
    parser.add_argument("--limit", type=int, help="at most this many of each kind from a speaker")
    arguments = parser.parse_args()
    search = search_with_pocketsphinx if arguments.pocketsphinx else search_with_model
    timed = Timed(search)
    results = list(trials(TUNING if arguments.tuning else TEST, timed, arguments.limit))
    # Two spotters' scores are on different scales. Equal false calls put them on one.
    talk = np.concatenate([[-np.inf] * 2, *(t.scores for t in results if t.kind == "talk")])
    thresholds = {"1 false": np.sort(talk)[-2]}
    if not arguments.pocketsphinx:
        thresholds = {"sure": SURE, "or asked": DOUBTFUL} | thresholds
    report(results, thresholds)
    print(f"{timed.spent:.0f} s of processor time for {timed.heard:.0f} s of sound")


if __name__ == "__main__":
    main()

"""Who speaks in each split, and a cache of what they said. No speaker is in two splits."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foureyes.hearing.spectrum import HOP, Sound
from training.hearing.phrases import AS_WRITTEN, CZECH, ENGLISH, FRENCH, Script
from training.hearing.voices import Espeak, Festival, Flite, Piper, Voice, read_sound

CACHE = Path("runs/hearing")
_ASTERISK = Path("/usr/share/asterisk/sounds")


@dataclass(frozen=True)
class Speech:
    calls: list[Sound]
    near_misses: list[Sound]
    talk: list[Sound]


@dataclass(frozen=True)
class Synthetic:
    """A voice and how many calls it makes. It says as many near misses, and as much other talk."""

    name: str
    voice: Voice
    script: Script
    count: int

    def speech(self) -> Speech:
        return Speech(
            self._say("calls", lambda rng: rng.choice(self.script.calls)),
            self._say("near-misses", lambda rng: rng.choice(self.script.near_misses)),
            self._say("talk", lambda rng: self.script.talk(rng, longest=3)),
        )

    def _say(self, kind: str, phrase: Callable[[random.Random], str]) -> list[Sound]:
        rng = random.Random(f"{self.name} {kind}")
        texts = [phrase(rng) + rng.choice("!!.?") for _ in range(self.count)]
        return _cached(f"{self.name}-{kind}", lambda: self.voice.say(texts, rng))


@dataclass(frozen=True)
class Recorded:
    """Recordings of people, found by `patterns` under `folder`. A few happen to say "quarto"."""

    name: str
    folder: Path
    patterns: tuple[str, ...]
    calls: tuple[str, ...] = ()

    def speech(self) -> Speech:
        calls = [self.folder / name for name in self.calls]
        return Speech(
            _cached(f"{self.name}-calls", lambda: map(read_sound, calls)),
            [],
            _cached(f"{self.name}-talk", lambda: map(read_sound, sorted(self._all() - {*calls}))),
        )

    def _all(self) -> set[Path]:
        found = {path for pattern in self.patterns for path in self.folder.glob(pattern)}
        if not found:
            raise SystemExit(f"No recordings in {self.folder}; see docs/internals/training.md.")
        return {path for path in found if path.is_file() and path.parent.name != "silence"}


def _cached(name: str, make: Callable[[], Iterable[Sound]]) -> list[Sound]:
    path = CACHE / f"{name}.npz"
    if not path.exists():
        sounds = [_trimmed(sound) for sound in make() if len(sound) > HOP and sound.any()]
        CACHE.mkdir(parents=True, exist_ok=True)
        samples = np.concatenate([np.zeros(0), *sounds], dtype=np.float16)
        np.savez(path, samples=samples, ends=np.cumsum([len(s) for s in sounds], dtype=int))
    with np.load(path) as stored:
        return np.split(stored["samples"].astype(np.float32), stored["ends"])[:-1]


def _trimmed(sound: Sound) -> Sound:
    """Without the silence at each end, and with a peak of 1."""
    power = np.square(sound[: len(sound) // HOP * HOP]).reshape(-1, HOP).mean(axis=1)
    loud = np.flatnonzero(power >= power.max() * 10**-3.5)
    return sound[max(loud[0] - 2, 0) * HOP : (loud[-1] + 2) * HOP] / np.abs(sound).max()


def _prompts(speaker: str, *calls: str) -> Recorded:
    return Recorded(speaker, _ASTERISK / speaker, ("**/*.g722",), calls)


def _single_words(name: str, languages: str) -> Recorded:
    patterns = tuple(f"{language}/*" for language in languages.split())
    return Recorded(name, Path("/usr/share/ktuberling/sounds"), patterns)


def _espeak(name: str, variants: str, count: int) -> list[Synthetic]:
    english = ("en-us", "en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-us-nyc")
    return [
        Synthetic(f"{name}-english", Espeak(english, variants.split()), ENGLISH, count),
        Synthetic(f"{name}-french", Espeak(("fr", "fr-be"), variants.split()), FRENCH, count),
    ]


Speaker = Synthetic | Recorded

TRAINING: list[Speaker] = [
    *_espeak(
        "espeak-training",
        """m1 m2 m3 m4 m5 m6 f1 f2 f3 klatt klatt2 klatt3 klatt4 Alex Alicia Andrea Andy Denis Gene
        Hugo Lee Marco Mike adam anika antonio aunty boris croak david ed grandpa iven john max
        norbert paul rob steph whisper""",
        230,
    ),
    Synthetic("flite-awb", Flite("awb"), ENGLISH, 80),
    Synthetic("flite-rms", Flite("rms"), ENGLISH, 80),
    Synthetic("piper-john", Piper("en_US-john-medium"), ENGLISH, 120),
    Synthetic("piper-ljspeech", Piper("en_US-ljspeech-medium"), ENGLISH, 120),
    Synthetic("festival-dita", Festival("czech_dita"), CZECH, 70),
    Synthetic("festival-krb", Festival("czech_krb"), CZECH, 70),
    Synthetic("festival-machac", Festival("czech_machac"), CZECH, 70),
    Synthetic("festival-lj", Festival("suo_fi_lj_diphone"), AS_WRITTEN, 60),
    Synthetic("festival-mv", Festival("hy_fi_mv_diphone"), AS_WRITTEN, 60),
    Synthetic("festival-lp", Festival("lp_diphone"), AS_WRITTEN, 60),
    _prompts("en_US_f_Allison"),
    _prompts("es_MX_f_Allison", "digits/h-4.g722", "digits/h-14.g722"),
    _prompts("ru_RU_f_IvrvoiceRU"),
    # Her spelling alphabet is left out: it has no transcript, and its Q may be "quarto".
    Recorded("menardi", _ASTERISK / "it_IT_f_Menardi", ("*.wav", "digits/*"), ("digits/h-4.wav",)),
]

TUNING: list[Speaker] = [
    *_espeak("espeak-tuning", "m7 f4 Annie Jacky benjamin michel quincy", 30),
    Synthetic("festival-ph", Festival("czech_ph"), CZECH, 30),
    Synthetic("festival-ked", Festival("ked_diphone"), ENGLISH, 30),
    Recorded("armelle", _ASTERISK / "fr", ("**/*.gsm",)),
    # The patterns pass over two files that cannot be decoded, vm-first and digits/h-1.
    Recorded(
        "colombian",
        _ASTERISK / "es",
        ("[!v]*.gsm", "vm-[!f]*.gsm", "digits/[!h]*.gsm"),
        ("digits/h-4.gsm", "digits/h-14.gsm"),
    ),
    _single_words("words-tuning", "ca da de el fi ga gl lt nds nl"),
]

TEST: list[Speaker] = [
    *_espeak("espeak-test", "m8 f5 Diogo Michael belinda grandma linda pablo travis zac", 60),
    Synthetic("flite-slt", Flite("slt"), ENGLISH, 30),
    Synthetic("flite-kal", Flite("kal16"), ENGLISH, 30),
    Synthetic("piper-cori", Piper("en_GB-cori-high"), ENGLISH, 16),
    Synthetic("festival-pc", Festival("pc_diphone"), AS_WRITTEN, 30),
    _prompts("fr_CA_f_June"),
    _prompts("it_IT_m_Carlo", "digits/h-4.g722", "phonetic/q_p.g722"),
    _single_words("words-test", "en es fr it nn pt ro ru sl sv uk wa"),
]

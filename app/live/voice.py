"""Speak through the system's speech program, without ever holding up the caller."""

import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed
from foureyes.languages import ENGLISH
from foureyes.referee.events import Event
from foureyes.terminal import printable

_WINDOWS_SCRIPT = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; "
    "$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer; "
    "$voice.SelectVoiceByHints('NotSet', 'NotSet', 0, [Globalization.CultureInfo]'LANGUAGE'); "
    "$voice.Speak([Console]::In.ReadToEnd())"
)
# Each takes its text on standard input, where a player's name cannot pass for an option.
_PROGRAMS = (
    ("say",),
    ("espeak-ng", "-v", "LANGUAGE", "--stdin"),
    ("espeak", "-v", "LANGUAGE", "--stdin"),
    ("festival", "--tts"),
    ("powershell", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_SCRIPT),
)
# A voice that has fallen this many sentences behind skips the oldest.
_BACKLOG = 4
_SPEECH = ("all", "quiet", "off")
# The longest announcement takes about 15 s, so a program that takes longer has hung.
_PATIENCE_SECONDS = 30


def checked_speech(speech: str) -> str:
    if (how := speech.strip().lower()) not in _SPEECH:
        raise InputError(f"--voice is {listed(_SPEECH, 'or')}, not {speech!r}")
    return how


def is_said(event: Event, speech: str) -> bool:
    return event.spoken and (speech == "all" or (speech == "quiet" and event.pressing))


def speech_program() -> Sequence[str] | None:
    return next((program for program in _PROGRAMS if shutil.which(program[0])), None)


class Voice:
    """Says sentences in order. If the program fails or there is none, it is silent."""

    def __init__(
        self,
        program: Sequence[str] | None,
        saying: Callable[[str | None], None] = lambda _: None,
        language: Callable[[], str] = lambda: ENGLISH,
    ) -> None:
        """`saying` is told each sentence as it begins, and None as it ends."""
        self._program, self._saying, self._language = program, saying, language
        self._sentences: deque[str] = deque(maxlen=_BACKLOG)
        self._changed = threading.Condition()
        self._speaking = False
        if program:
            threading.Thread(target=self._speak, args=(program,), daemon=True).start()

    def say(self, sentence: str) -> None:
        if self._program:
            with self._changed:
                # Square brackets open embedded commands in `say` and phonemes in espeak.
                self._sentences.append(re.sub(r"[\[\]]", " ", printable(sentence)))
                self._changed.notify_all()

    def finish(self, timeout: float) -> bool:
        """Wait for the last words, and say whether they came in time."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._sentences or self._speaking), timeout)

    def _speak(self, program: Sequence[str]) -> None:
        while True:
            with self._changed:
                self._speaking = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._sentences)
                sentence, self._speaking = self._sentences.popleft(), True
            self._saying(sentence)
            with suppress(OSError, subprocess.TimeoutExpired):
                text = sentence.encode()
                command = [word.replace("LANGUAGE", self._language()) for word in program]
                subprocess.run(command, input=text, capture_output=True, timeout=_PATIENCE_SECONDS)
            self._saying(None)

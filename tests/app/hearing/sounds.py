"""Synthetic speech from voices that the model was not trained on, laid out in time."""

import wave
from pathlib import Path

import av
import numpy as np

from foureyes.hearing.soundtrack import sound_of
from foureyes.hearing.spectrum import RATE

FOLDER = Path(__file__).parents[3] / "fixtures" / "hearing"


def clip(name):
    return np.concatenate([sound for _, sound in sound_of(FOLDER / f"{name}.wav")])


def track(seconds, *words):
    """Faint hiss, with each (name, seconds) ending at its time."""
    sound = np.random.default_rng(0).normal(0, 0.001, int(seconds * RATE)).astype(np.float32)
    for name, end in words:
        said = clip(name)
        sound[int(end * RATE) - len(said) : int(end * RATE)] += said
    return sound


def pcm(sound):
    return (sound * 32767).astype("<i2").tobytes()


def save_wave(path, sound):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm(sound))
    return path


def film(path, pictures, sound, *, rate=10, pictures_start=0):
    """A video with AAC sound. Its pictures start `pictures_start` frames after the sound."""
    with av.open(str(path), "w") as file:
        video = file.add_stream("mjpeg", rate=rate, options={"qmax": "2"})
        video.codec_context.height, video.codec_context.width = pictures[0].shape[:2]
        video.pix_fmt = "yuvj420p"
        audio = None if sound is None else file.add_stream("aac", rate=44_100, layout="stereo")
        for index, picture in enumerate(pictures, pictures_start):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts = index
            file.mux(video.encode(frame))
        file.mux(video.encode())
        if audio:
            frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            file.mux([*audio.encode(frame), *audio.encode()])
    return path

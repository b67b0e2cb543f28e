"""Renders and reads the films that the benchmarks score. A stopped run goes on where it was."""

import argparse
import time

import cv2

from training.films.archive import films_to_score

argparse.ArgumentParser(description=__doc__).parse_args()
cv2.setNumThreads(1)
for film in films_to_score():
    if not film.is_observed:
        film.observations()
        print(f"{film.folder}: {len(film.frames)} frames, {time.process_time():.0f} s", flush=True)

"""Real photos filmed with shaking, glare and changing light: nothing may seem to happen in them.

    python -m benchmarks.shaken_photos FOLDER --labels benchmarks/photos/quarto.jsonl --split look

Each becomes an H.264 file of 6 s. Replaying it must start one game, with no move and no fault.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import foureyes
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import read_picture
from training.films.camcorder import Camcorder
from training.films.clips import RATE, write_video
from training.films.distractions import Glare
from training.labels import to_hand

_SECONDS, _LONGER_SIDE = 6, 960
_ACTS = frozenset({"placed", "moved", "jumped", "swapped", "pushed", "taken_back", "illegal"})


def shaken(photo: Image, seed: int) -> Iterator[Image]:
    scale = min(1.0, _LONGER_SIDE / max(photo.shape))
    height, width = (round(side * scale / 2) * 2 for side in photo.shape[:2])
    scene = np.asarray(cv2.resize(photo, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
    camcorder = Camcorder(np.random.default_rng(seed), (width, height), 5, width / 500)
    glare = Glare(np.random.default_rng(seed), (width, height))
    for frame in range(_SECONDS * RATE):
        if frame == 2 * RATE:
            camcorder.change_light()
        if frame == 4 * RATE:
            camcorder.knock()
        yield camcorder.film(glare.over(scene))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path, required=True)
    parser.add_argument("--split")
    options, counts = parser.parse_args(), Counter[str]()
    labels = to_hand(options.labels, options.folder, options.split)
    with tempfile.TemporaryDirectory() as scratch:
        video = Path(scratch) / "shaken.mp4"
        for seed, label in enumerate(labels):
            write_video(video, shaken(read_picture(options.folder / label.file).image, seed), RATE)
            events = foureyes.replay(video)
            names = [said["event"] for said in events]
            quiet = names.count("started") == 1 and _ACTS.isdisjoint(names)
            verdict = "quiet" if quiet else "false events" if "started" in names else "no board"
            counts[verdict] += 1
            print(f"{verdict:<14}{label.file}", flush=True)
            for said in events if verdict == "false events" else ():
                print(f"    {said['frame']:3} {said['message']}")
    print(", ".join(f"{verdict}: {count}" for verdict, count in counts.most_common()))


if __name__ == "__main__":
    main()

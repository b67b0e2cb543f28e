"""Does a spoilt copy of a real photo ever get another sure answer than the photo itself?

python -m benchmarks.stressed_photos ../photos/quarto benchmarks/photos/quarto.jsonl
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.stresses import STRESSES
from foureyes.calibration.pose import transform
from foureyes.games.registry import GAMES
from foureyes.vision.reading.view import View
from foureyes.vision.sources.pictures import read_picture
from training.labels import Label, compare, facts_of, to_hand


def _sure_answers(label: Label, view: View) -> Label:
    grid = view.reading.grid
    cells = [
        {} if cell in view.unsure else facts_of(grid.game, grid.contents[content])
        for cell, content in enumerate(view.board)
    ]
    return Label(label.file, label.split, grid, view.pose.corners, cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--split")
    options = parser.parse_args()
    reader, totals = GAMES.reader(), defaultdict[str, Counter[str]](Counter)
    for label in to_hand(options.labels, options.folder, options.split):
        picture = read_picture(options.folder / label.file)
        clean = reader.read(picture.image)
        for name, stress in STRESSES.items():
            image, back = stress(picture.image)
            view = reader.read(image)
            totals[name]["pictures"] += 1
            if isinstance(view, View):
                corners = transform(back, view.pose.corners)
                totals[name].update(compare(label, view, picture.to_full(corners))[0])
                if isinstance(clean, View):
                    against_clean = compare(_sure_answers(label, clean), view, corners)[0]
                    totals[name]["changed"] += against_clean["sure wrong"]
                    totals[name]["sure twice"] += against_clean["sure"]
    print(
        "| Stress | Found | Cells right | Sure and wrong | Another sure answer "
        "|\n|---|---|---|---|---|"
    )
    shares = (
        ("found", "pictures"),
        ("cells right", "cells"),
        ("sure wrong", "sure"),
        ("changed", "sure twice"),
    )
    for name, counts in totals.items():
        print(f"| {name} |", *(f"{counts[part]}/{counts[whole]} |" for part, whole in shares))


if __name__ == "__main__":
    main()

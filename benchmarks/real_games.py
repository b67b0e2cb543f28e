"""Follows real videos and photo sequences, and counts the moves seen, missed and invented.

    python -m benchmarks.real_games [FOLDER ...] [--stressed] [--split look] [--verbose]

The sequences are those of ../shared/footage/truth.jsonl and benchmarks/footage.jsonl, wherever
they are found among the folders. A move is one change of `Referee.seen`, legal or not. It counts
as seen if exactly its cells changed, to the right colours, in its turn.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import foureyes
from benchmarks.stresses import STRESSES
from foureyes.games.registry import GAMES
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.frames import Image

SHARED = Path(__file__).parents[2] / "shared" / "footage"
LISTS = SHARED / "truth.jsonl", Path(__file__).with_name("footage.jsonl")
AS_FILMED = "as filmed"
SPOILT = "dim", "tinted", "recompressed"
_UNKNOWN, _OTHER_COLOUR = "?", "*"

Colours = tuple[str, ...]
"""A board as one character for each cell: its side or colour, or "." if it is empty."""
Move = frozenset[tuple[int, str]]
"""The cells that changed, and what each then held."""


@dataclass(frozen=True)
class Footage:
    path: Path
    game: str
    boards: list[Colours]
    """In order. For photos, one for each; or a single one, if nothing is played."""
    split: str
    sides_alike: bool
    """The two sides are about equally light, so either may be called the darker."""


def _colours(board: str) -> Colours:
    cells = board.replace("/", " ").split() if " " in board else board.replace("/", "")
    return tuple(cell[0] for cell in cells)


def _boards(entry: dict[str, Any]) -> list[Colours]:
    if "boards" in entry:
        return [_colours(board) for board in entry["boards"]]
    grid, boards = GAMES.grid(entry["game"]), [_colours(entry["first"])]
    for drop in entry["drops"]:
        board = list(boards[-1])
        board[grid.parse_cell(drop["cell"])] = drop["piece"]
        boards.append(tuple(board))
    return boards


def listed(folders: Iterable[Path] = (SHARED,)) -> list[Footage]:
    """The sequences of the lists that are in one of the folders."""
    lines = [line for each in LISTS if each.exists() for line in each.read_bytes().splitlines()]
    return [
        Footage(
            path, entry["game"], _boards(entry), entry.get("split", "look"), "sides_alike" in entry
        )
        for entry in map(json.loads, lines)
        for folder in folders
        if (path := folder / entry["file"]).exists()
    ]


def followed(footage: Footage, spoil: Callable[[Image], Image]) -> Iterator[Colours]:
    """The board as the referee sees it stand after each frame, once it has seen one."""
    referee, source = foureyes.Referee(game=footage.game), open_source(footage.path)
    for frame in source:
        referee.see(spoil(frame.image), frame.seconds, photo=source.photos or frame.settled)
        if referee.seen:
            yield _colours(referee.seen)


def _moves(boards: Sequence[Colours], judged: Iterable[int], named: Iterable[str]) -> list[Move]:
    """Only the cells `judged` count, and colours that are not `named` are all one."""
    cells, names = list(judged), {".", *named}
    plain = [[held if held in names else _OTHER_COLOUR for held in board] for board in boards]
    changes = (
        frozenset((cell, after[cell]) for cell in cells if before[cell] != after[cell])
        for before, after in pairwise(plain)
    )
    return [move for move in changes if move]


def marked(footage: Footage, boards: Sequence[Colours]) -> Counter[str]:
    """The counts for the boards that were followed, in the quarter turn that suits them best."""
    truth = footage.boards
    judged = [cell for cell in range(len(truth[0])) if all(b[cell] != _UNKNOWN for b in truth)]
    named = {held for board in truth for held in board} - {_OTHER_COLOUR}
    if not any(_OTHER_COLOUR in board for board in truth):
        named |= {held for board in boards for held in board}
    true_moves, marks = _moves(truth, judged, named), []
    namings = [{}, *[{"x": "o", "o": "x"}] * footage.sides_alike]
    for turn, naming in product(GAMES.grid(footage.game).turns(), namings):
        turned = [tuple(naming.get(board[cell], board[cell]) for cell in turn) for board in boards]
        moves = _moves(turned, judged, named)
        matched = SequenceMatcher(None, true_moves, moves, autojunk=False).get_matching_blocks()
        seen = sum(block.size for block in matched)
        ends_right = bool(turned) and not _moves([truth[-1], turned[-1]], judged, named)
        counts = {"seen": seen, "missed": len(true_moves) - seen, "invented": len(moves) - seen}
        whole = ends_right and seen == len(true_moves) == len(moves)
        marks.append(
            Counter(counts | {"ends right": ends_right, "whole": int(whole), "sequences": 1})
        )
    return max(marks, key=lambda counts: (counts["seen"], counts["ends right"]))


def score(footage: Footage, stress: str = AS_FILMED) -> Counter[str]:
    def spoil(image: Image) -> Image:
        return image if stress == AS_FILMED else STRESSES[stress](image)[0]

    return marked(footage, list(followed(footage, spoil)))


def _row(name: str, counts: Counter[str]) -> str:
    whole = f"{counts['whole']}/{counts['sequences']}"
    seen = f"{counts['seen']}/{counts['seen'] + counts['missed']}"
    return f"| {name} | {whole} | {seen} | {counts['missed']} | {counts['invented']} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="*", default=[SHARED])
    parser.add_argument("--stressed", action="store_true", help="also " + ", ".join(SPOILT))
    parser.add_argument("--split", help="only the sequences of this split")
    parser.add_argument("--verbose", action="store_true", help="a row for each sequence")
    options = parser.parse_args()
    chosen = [each for each in listed(options.folders) if options.split in (None, each.split)]
    if not chosen:
        parser.exit(2, "None of the listed sequences is in those folders.\n")
    print("| Input | Wholly right | Moves seen | Missed | Invented |\n|---|---|---|---|---|")
    for stress in (AS_FILMED, *SPOILT * options.stressed):
        total = Counter[str]()
        for footage in chosen:
            total.update(counts := score(footage, stress))
            if options.verbose:
                print(_row(f"{footage.path.name}, {stress}", counts), flush=True)
        print(_row(stress, total), flush=True)


if __name__ == "__main__":
    main()

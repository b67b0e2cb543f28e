"""The referee on rendered films of whole games, scored on what it said at the time.

    python -m benchmarks.rendered_games
    python -m benchmarks.rendered_games --game quarto --first-seed 7 --games 1 --events

Sets, rooms and games come from seeds and styles that neither training nor the fit saw. A film is
rendered and read once, and kept in runs/films; after that, scoring it takes about a second.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from benchmarks.game_marking import SPOILERS, Hearing, delays, failures, stated_moves
from benchmarks.players import referee
from foureyes.games.registry import GAMES
from training.films.archive import Seen, StoredFilm
from training.films.clips import RATE
from training.films.script import Script

PROMPT = 0.7
"""Seconds after the hand leaves within which the verdict should come."""
SEEDS = {"quarto": range(7000, 7200), "uno-quatro": range(8010, 8070)}
_OTHER_SEEDS = range(7000, 7060)
# In degrees: a laptop's own camera, a tripod, a lamp arm.
_HEIGHTS = (20, 30), (35, 70), (80, 90)


def hear(film: StoredFilm, *, answering: bool, spares: bool = True) -> Hearing:
    observations = film.observations() if spares else map(_board_alone, film.observations())
    frames = zip(observations, film.frames, strict=True)
    return referee(film.script, frames, None if film.photos else RATE, answering=answering)


def _board_alone(seen: Seen) -> Seen:
    return seen if isinstance(seen, str) else replace(seen, taken=None, handed=None, spares=None)


def tally(script: Script, hearing: Hearing, label: str | None) -> Counter[str]:
    """With a `label`, each failure is printed under it."""
    found = failures(script, hearing)
    for kind, line in found if label else ():
        print(f"  {label}: {kind}: {line}", flush=True)
    counts = Counter(kind for kind, _ in found)
    counts["right"] = int(not any(counts[kind] for kind in SPOILERS))
    counts["records right"] = int(not counts["wrong record"])
    counts["faults"] = sum(beat.role == "fault" for beat in script.beats)
    counts["questions"] = sum(said.name == "question" for _, said in hearing.live)
    counts["moves stated"] = len(stated_moves(hearing))
    waits = delays(script, hearing)
    counts.update(games=1, verdicts=len(waits), prompt=sum(wait <= PROMPT for wait in waits))
    return counts


def report(title: str, unaided: Counter[str], answered: Counter[str] | None = None) -> None:
    print(f"{title}: {unaided['games']} games")
    for name, counts in {
        "unaided": unaided,
        **({"answered": answered} if answered else {}),
    }.items():
        print(f"  {name}: {counts['right']} right, {counts['records right']} records right")
        print(f"    wrong winners stated: {counts['wrong winner stated']}")
        print(f"    moves stated: {counts['moves stated']}, wrong: {counts['wrong move stated']}")
        print(f"    questions: {counts['questions']}")
        flagged = counts["faults"] - counts["missed fault"]
        print(f"    faults flagged: {flagged} of {counts['faults']}")
        print(f"    false alarms: {counts['false alarm']}")
    if answered:
        print(f"  verdicts within {PROMPT} s: {unaided['prompt']} of {unaided['verdicts']}")


def run(films: Sequence[StoredFilm], *, show_events: bool = False, spares: bool = True) -> None:
    tallies = []
    for film in films:
        unaided, label = hear(film, answering=False, spares=spares), f"seed {film.seed}"
        for beat, said in unaided.live if show_events else ():
            print(f"    {said.frame:5} {film.script.beats[beat].role:<10}{said.message}")
        first = tally(film.script, unaided, label)
        second = (
            tally(film.script, hear(film, answering=True, spares=spares), f"{label}, answered")
            if first["questions"]
            else first
        )
        tallies.append((film.conditions["elevation"], first, second))
    game = films[0].game
    report(game, *_summed(tallies))
    for low, high in () if GAMES.grid(game).upright or films[0].photos else _HEIGHTS:
        if some := [each for each in tallies if low <= each[0] <= high]:
            report(f"{game}, from {low} to {high} degrees", *_summed(some))


def _summed(tallies: Iterable[tuple[int, Counter[str], Counter[str]]]) -> list[Counter[str]]:
    totals = [Counter[str](), Counter[str]()]
    for _, *both in tallies:
        for total, counts in zip(totals, both, strict=True):
            total.update(counts)
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--game", choices=list(GAMES), help="all, if left out")
    parser.add_argument("--games", type=int, help="200 of Quarto and 60 of the others, if left out")
    parser.add_argument("--first-seed", type=int)
    parser.add_argument("--photos", action="store_true", help="one a move, each from a new angle")
    parser.add_argument("--events", action="store_true", help="print all that the referee says")
    parser.add_argument("--no-spares", action="store_true", help="as if they were out of frame")
    options = parser.parse_args()
    for game in [options.game] if options.game else GAMES:
        usual = SEEDS.get(game, _OTHER_SEEDS)
        first = usual.start if options.first_seed is None else options.first_seed
        seeds = range(first, first + (options.games or len(usual)))
        run(
            [StoredFilm(game, seed, options.photos) for seed in seeds],
            show_events=options.events,
            spares=not options.no_spares,
        )


if __name__ == "__main__":
    main()

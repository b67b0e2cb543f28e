"""The referee on rendered films of whole games, scored on what it said at the time.

    python -m benchmarks.rendered_games
    python -m benchmarks.rendered_games --stored        # only the films that are ready
    python -m benchmarks.rendered_games --game quarto --seed 20007 --events

Sets, rooms and games come from seeds and styles that neither training nor the fit saw. A film is
rendered and read once, and kept in runs/films; after that, scoring it takes about a second.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.game_marking import SPOILERS, Hearing, by_game, delays, failures, stated_moves
from benchmarks.players import referee
from foureyes.games.registry import GAMES
from training.films.archive import StoredFilm, films_to_score
from training.films.clips import RATE
from training.films.script import Script

FEW_QUESTIONS = 2
PROMPT = 0.7
"""Seconds after the hand leaves within which the verdict should come."""
# In degrees: a laptop's own camera, a tripod, a lamp arm.
_HEIGHTS = (20, 30), (35, 70), (80, 90)


def hear(film: StoredFilm, *, answering: bool) -> Hearing:
    frames = zip(film.observations(), film.frames, strict=True)
    return referee(film.script, frames, None if film.photos else RATE, answering=answering)


def tally(script: Script, hearing: Hearing, label: str | None) -> Counter[str]:
    """Over all the games of a film. With a `label`, each failure is printed under it."""
    return sum((_of_one_game(*game, label) for game in by_game(script, hearing)), Counter())


def _of_one_game(script: Script, hearing: Hearing, label: str | None) -> Counter[str]:
    found = failures(script, hearing)
    for kind, line in found if label else ():
        print(f"  {label}: {kind}: {line}", flush=True)
    counts = Counter(kind for kind, _ in found)
    counts["right"] = int(not any(counts[kind] for kind in SPOILERS))
    counts["records right"] = int(not counts["wrong record"])
    counts["no wrong move"] = int(not counts["wrong move stated"])
    counts["faults"] = sum(beat.role == "fault" for beat in script.beats)
    counts["questions"] = sum(said.name == "question" for _, said in hearing.live)
    counts["right, asking little"] = counts["right"] * (counts["questions"] <= FEW_QUESTIONS)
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
        print(f"    right with at most {FEW_QUESTIONS} questions: {counts['right, asking little']}")
        print(f"    games with no wrong move stated: {counts['no wrong move']}")
        print(f"    wrong winners stated: {counts['wrong winner stated']}")
        print(f"    moves stated: {counts['moves stated']}, wrong: {counts['wrong move stated']}")
        print(f"    questions: {counts['questions']}")
        flagged = counts["faults"] - counts["missed fault"]
        print(f"    faults flagged: {flagged} of {counts['faults']}")
        print(f"    false alarms: {counts['false alarm']}")
    if answered:
        print(f"  verdicts within {PROMPT} s: {unaided['prompt']} of {unaided['verdicts']}")


def groups(film: StoredFilm) -> Iterator[str]:
    """The parts of the report that a film counts in."""
    kind = "ordinary" if film.conditions["ordinary"] else "odd"
    yield film.game
    yield f"{film.game}, {kind} sets"
    if film.games > 1:
        yield f"{film.game}, cleared by handfuls"
    if film.game == "uno-quatro":
        yield f"{film.game}, {'slotted' if film.script.slotted else 'windowed'}"
    if film.game == "quarto":
        yield f"{film.game}, spares {'in view' if film.conditions['spares'] else 'out of frame'}"
    for low, high in () if film.photos or GAMES.grid(film.game).upright else _HEIGHTS:
        if low <= film.conditions["elevation"] <= high:
            yield f"{film.game}, from {low} to {high} degrees"
            yield f"{film.game}, from {low} to {high} degrees, {kind} sets"


def run(films: Sequence[StoredFilm], *, show_events: bool = False) -> None:
    totals = defaultdict[str, tuple[Counter[str], Counter[str]]](lambda: (Counter(), Counter()))
    for film in films:
        unaided, label = hear(film, answering=False), f"{film.game} {film.seed}"
        for beat, said in unaided.live if show_events else ():
            print(f"    {said.frame:5} {film.script.beats[beat].role:<10}{said.message}")
        first = tally(film.script, unaided, label)
        second = (
            tally(film.script, hear(film, answering=True), f"{label}, answered")
            if first["questions"]
            else first
        )
        for group in groups(film):
            totals[group][0].update(first)
            totals[group][1].update(second)
    for group in sorted(totals):
        report(group, *totals[group])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--game", choices=list(GAMES), help="all, if left out")
    parser.add_argument("--seed", type=int, nargs="+", help="only the films of these seeds")
    parser.add_argument("--stored", action="store_true", help="render and read nothing")
    parser.add_argument("--photos", action="store_true", help="one a move, each from a new angle")
    parser.add_argument("--events", action="store_true", help="print all that the referee says")
    options = parser.parse_args()
    films = [
        replace(film, photos=options.photos)
        for film in films_to_score()
        if options.game in (None, film.game) and film.seed in (options.seed or [film.seed])
    ]
    ready = [film for film in films if film.is_observed or not options.stored]
    run(ready, show_events=options.events)


if __name__ == "__main__":
    main()

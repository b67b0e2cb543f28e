"""`python -m training --help`. Each command loads only the libraries that it needs."""

from collections.abc import Collection
from math import ceil
from pathlib import Path
from typing import Annotated

import typer

from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Runs = Annotated[Path, typer.Option(help="The folder for scenes and checkpoints.")]
Out = Annotated[Path, typer.Option(help="Where the ONNX files go.")]
Networks = Annotated[list[str] | None, typer.Argument(help="All of them, if left out.")]
Share = Annotated[
    float, typer.Option(min=0.0001, max=1, help="Of the scenes and steps, for a trial run.")
]

MODELS = Path("models")
SCENES = {"quarto": 15500, "uno-quatro": 3000, "quadroplace": 1400, "none": 1200}
FURTHER_SCENES = {"quarto": 15500, "uno-quatro": 2400, "quadroplace": 3200, "none": 250}
TEST_SCENES = 150
READERS = "quarto", "uno-quatro", "quadroplace"


def _render(runs: Path, seeds: dict[str, range], share: float) -> None:
    from training import scenes

    tests = range(scenes.FIRST_TEST_SEED, scenes.FIRST_TEST_SEED + TEST_SCENES)
    for kind, training in seeds.items():
        print(f"rendering {kind}", flush=True)
        for chosen in (training, tests):
            scenes.save(runs / "scenes", kind, chosen[: ceil(len(chosen) * share)])


def _make(name: str, runs: Path, out: Path, share: float, start: Path | None = None) -> None:
    from training import export, recipes, train

    for network in [recipes.FACES] * (name == recipes.WITH_FACES) + [name]:
        recipe = recipes.RECIPES[network]
        steps = recipe.further_steps if start else recipe.steps
        train.train(network, runs, ceil(steps * share), start)
    out.mkdir(parents=True, exist_ok=True)
    export.export(name, runs, out)


def _chosen(networks: list[str] | None, known: Collection[str]) -> Collection[str]:
    if unknown := set(networks or ()) - set(known):
        raise InputError(f"unknown network {min(unknown)!r}: choose from {', '.join(known)}")
    return networks or known


@app.command()
def build(
    networks: Networks = None, runs: Runs = Path("runs"), out: Out = MODELS, share: Share = 1
) -> None:
    """Render, train and export. Run it again to resume."""
    chosen = _chosen(networks, ["finder", *READERS])
    _render(runs, {kind: range(count) for kind, count in SCENES.items()}, share)
    for name in chosen:
        _make(name, runs, out, share)


@app.command()
def refine(
    networks: Networks = None, runs: Runs = Path("runs/refine"), out: Out = MODELS, share: Share = 1
) -> None:
    """Train the shipped cell readers further, on new scenes. Run it again to resume."""
    chosen = _chosen(networks, READERS)
    seeds = {kind: range(SCENES[kind], SCENES[kind] + n) for kind, n in FURTHER_SCENES.items()}
    _render(runs, seeds, share)
    for name in chosen:
        _make(name, runs, out, share, MODELS / f"{name}.onnx")


@app.command()
def held_out(
    game: str,
    folder: Path,
    count: int = 200,
    slotted: Annotated[bool, typer.Option(help="Trays as they are sold, not frames.")] = False,
) -> None:
    """Render a labelled folder from seeds and styles that training never saw."""
    from training.held_out import write_folder

    write_folder(game, folder, count, slotted)


@app.command()
def evaluate(
    folder: Path,
    labels: Annotated[Path | None, typer.Option(help="FOLDER/labels.jsonl, if left out.")] = None,
    split: Annotated[str | None, typer.Option(help="Only the labels of this split.")] = None,
    game: Annotated[str | None, typer.Option(help="Recognised, if left out.")] = None,
    overlays: Annotated[Path | None, typer.Option(help="Write annotated pictures here.")] = None,
) -> None:
    """Score the reader on a labelled folder. "!" marks an error that it was sure of."""
    from training.evaluate import evaluate, summary
    from training.labels import read_labels

    chosen = [
        label
        for label in read_labels(labels or folder / "labels.jsonl")
        if split in (None, label.split)
    ]
    print("", *summary(evaluate(chosen, folder, GAMES.reader(game), overlays)), sep="\n")


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        raise SystemExit(str(error)) from None

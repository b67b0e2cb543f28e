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
Weights = Annotated[Path, typer.Option(help="The folder for the finished float weights.")]
Networks = Annotated[list[str] | None, typer.Argument(help="All of them, if left out.")]
Share = Annotated[
    float, typer.Option(min=0.0001, max=1, help="Of the scenes and steps, for a trial run.")
]

MODELS, WEIGHTS = Path("models"), Path("training/weights")
NETWORKS = (
    "dish-finder",
    "finder",
    "quarto",
    "spare-finder",
    "comparer",
    "uno-quatro",
    "quadroplace",
    "changes",
)
"""The comparer learns from what the two before it make of a scene."""
SCENES = {
    "quarto": range(15500),
    "uno-quatro": range(8000),
    "quadroplace": range(4600),
    "none": range(1200),
    "quarto-with-spares": range(7100),
    "quarto-traced": range(240),
    "tray-series": range(1100),
    "counter-series": range(900),
}
_OF_EVERY_KIND = {
    "quarto": range(40000, 41800),
    "uno-quatro": range(40000, 43000),
    "quadroplace": range(40000, 41200),
    "none": range(2000, 2500),
    "quarto-with-spares": range(40000, 44000),
    "tray-series": range(1100, 2200),
    "counter-series": range(900, 1800),
}
_OF_READERS = {
    "quarto": range(42000, 46000),
    "quadroplace": range(41200, 42800),
    "uno-quatro": range(43000, 43060),
    "none": range(2500, 2620),
    "quarto-traced": range(240),
}
FURTHER_SCENES = dict.fromkeys(NETWORKS, _OF_EVERY_KIND) | {
    "quarto": _OF_READERS,
    "quadroplace": _OF_READERS,
}
"""By network. The committed weights have seen these, and other seeds teach them more."""
TEST_SCENES = 80


def _render(name: str, runs: Path, seeds: dict[str, range], share: float) -> None:
    """These training scenes, and the test scenes, of each kind that a network learns from."""
    from training import recipes, scenes
    from training.changes import series

    tests = range(scenes.FIRST_TEST_SEED, scenes.FIRST_TEST_SEED + TEST_SCENES)
    for kind in recipes.RECIPES[name].mix:
        print(f"rendering {kind}", flush=True)
        save = series.save if kind in series.KINDS else scenes.save
        for chosen in (seeds.get(kind, range(0)), tests if kind != scenes.TRACED else range(0)):
            save(runs / "scenes", kind, chosen[: ceil(len(chosen) * share)])


def _train(name: str, runs: Path, weights: Path, share: float, start: Path | None = None) -> None:
    from training import recipes, train, weight_files

    for network in [recipes.FACES] * (name == recipes.WITH_FACES) + [name]:
        recipe = recipes.RECIPES[network]
        steps = recipe.further_steps if start else recipe.steps
        weight_files.save(train.train(network, runs, ceil(steps * share), start), weights, network)


def _chosen(networks: list[str] | None) -> Collection[str]:
    if unknown := set(networks or ()) - set(NETWORKS):
        raise InputError(f"unknown network {min(unknown)!r}: choose from {', '.join(NETWORKS)}")
    return networks or NETWORKS


@app.command()
def build(
    networks: Networks = None,
    runs: Runs = Path("runs"),
    out: Out = MODELS,
    weights: Weights = WEIGHTS,
    share: Share = 1,
) -> None:
    """Render, train from a pretrained ResNet, and export. Run it again to resume."""
    for name in _chosen(networks):
        _render(name, runs, SCENES, share)
        _train(name, runs, weights, share)
        export([name], runs, out, weights, share)


@app.command()
def refine(
    networks: Networks = None,
    runs: Runs = Path("runs/refine"),
    out: Out = MODELS,
    weights: Weights = WEIGHTS,
    start: Annotated[Path, typer.Option(help="The weights to go on from.")] = WEIGHTS,
    share: Share = 1,
) -> None:
    """Train finished weights further, on new scenes, and export. Run it again to resume."""
    for name in _chosen(networks):
        _render(name, runs, FURTHER_SCENES[name], share)
        _train(name, runs, weights, share, start)
        export([name], runs, out, weights, share)


@app.command()
def export(
    networks: Networks = None,
    runs: Runs = Path("runs"),
    out: Out = MODELS,
    weights: Weights = WEIGHTS,
    share: Share = 1,
) -> None:
    """Write the ONNX models from finished weights, with no training."""
    from training.export import export

    for name in _chosen(networks):
        _render(name, runs, {}, share)
        export(name, weights, runs, out)


@app.command()
def held_out(
    game: str,
    folder: Path,
    count: int = 200,
    slotted: Annotated[bool, typer.Option(help="Trays as they are sold, not frames.")] = False,
    dished: Annotated[bool, typer.Option(help="8x8 boards with round cells.")] = False,
    tall: Annotated[bool, typer.Option(help="8x8 boards with tall counters.")] = False,
) -> None:
    """Render a labelled folder from seeds and styles that training never saw."""
    from training.held_out import write_folder

    write_folder(game, folder, count, slotted=slotted, dished=dished, tall=tall)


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

    chosen = read_labels(labels or folder / "labels.jsonl", split)
    print("", *summary(evaluate(chosen, folder, GAMES.reader(game), overlays)), sep="\n")


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        raise SystemExit(str(error)) from None

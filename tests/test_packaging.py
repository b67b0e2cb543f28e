import tomllib
from importlib import resources
from pathlib import Path

from foureyes.models.loader import model_names

ROOT = Path(__file__).parent.parent


def test_every_package_folder_is_shipped():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([package, *marker.parent.relative_to(ROOT / folder).parts])
        for package, folder in setup["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(setup["packages"])


def test_every_model_has_a_card_and_together_they_stay_under_40_megabytes():
    models = resources.files("foureyes.models")
    for name in set(model_names()) - {"call"}:
        assert (ROOT / f"training/weights/{name}.safetensors").is_file()
    assert all((models / f"{name}.md").is_file() for name in model_names())
    assert sum(len((models / f"{name}.onnx").read_bytes()) for name in model_names()) < 40e6

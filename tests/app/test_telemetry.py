import os
import subprocess
import sys
from importlib import resources

import pytest

PHOTO = str(min(resources.files("foureyes.games.quarto").joinpath("demo").glob("*.jpg")))

# Stops the program before ONNX Runtime could start with its telemetry on.
GUARD = """
import os, sys

class Guard:
    def find_spec(self, name, path=None, target=None):
        if name == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            os._exit(77)

sys.meta_path.insert(0, Guard())
"""
COMMAND = """
from foureyes.cli import main
sys.argv[1:] = {}
try:
    main()
except SystemExit:
    pass
"""


@pytest.mark.parametrize(
    "program",
    [f"import foureyes; foureyes.read({PHOTO!r})", COMMAND.format(["read", PHOTO])],
    ids=["library", "command"],
)
def test_reading_a_photo_stores_no_device_id_and_queues_no_report(program, tmp_path):
    # ONNX Runtime is silent anyway where a variable shows it that it runs in CI.
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    homes = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"], str(tmp_path))
    script = f"{GUARD}\n{program}\nassert 'onnxruntime' in sys.modules"

    subprocess.run([sys.executable, "-c", script], env=kept | homes, cwd=tmp_path, check=True)

    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []

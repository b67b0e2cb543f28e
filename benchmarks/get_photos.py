"""Downloads the real photographs and sequences that the lists name, to outside the project.

python -m benchmarks.get_photos ../photos
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

LISTS, FOOTAGE = Path(__file__).with_name("photos"), Path(__file__).with_name("footage.jsonl")


def _unpacked(data: bytes, path: str, inside: str) -> bytes:
    """A picture within a slide deck or other zip, or "page/index" within a PDF."""
    if not path.lower().endswith(".pdf"):
        return zipfile.ZipFile(io.BytesIO(data)).read(inside)
    page, index = map(int, inside.split("/"))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["pdfimages", "-j", "-p", "-", f"{folder}/p"], input=data, check=True)
        for found in Path(folder).glob(f"p-{page:03}-{index:03}.*"):
            return found.read_bytes()
    raise KeyError(f"no picture {inside}")


def _wanted() -> Iterator[tuple[Path, dict[str, Any]]]:
    """Where each file goes, and its entry. A sequence with no path comes with ../shared."""
    for listing in [*sorted(LISTS.glob("*.jsonl")), FOOTAGE]:
        for entry in map(json.loads, listing.read_bytes().splitlines()):
            target = Path(listing.stem, entry["file"])
            if "path" in entry:
                yield target, entry
            for number, path in enumerate(entry.get("paths", ())):
                yield target / f"{number:02}{Path(path).suffix}", entry | {"path": path}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--site", default="https://raw.githubusercontent.com")
    options = parser.parse_args()
    missing = 0
    for place, entry in _wanted():
        if (target := options.folder / place).exists():
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        address = f"{options.site}/{entry['repo']}/{entry['commit']}/{quote(entry['path'])}"
        try:
            with urlopen(address, timeout=60) as answer:
                data = answer.read()
            target.write_bytes(
                _unpacked(data, entry["path"], entry["inside"]) if "inside" in entry else data
            )
        except (OSError, KeyError, zipfile.BadZipFile, subprocess.CalledProcessError) as error:
            missing += 1
            print(f"{address}: {error}", file=sys.stderr)
    sys.exit(f"{missing} pictures could not be had" if missing else 0)


if __name__ == "__main__":
    main()

import shutil
from pathlib import Path

from foureyes.recordings.library import Library
from foureyes.testing import assert_replays

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "recording-2"


def test_the_stored_sample_replays():
    assert [said["name"] for said in assert_replays(SAMPLE) if said["event"] == "placed"] == ["Bob"]


def test_an_older_record_has_the_photos_of_its_album_unless_that_is_damaged(tmp_path):
    def photos(album):
        (folder / "album.jsonl").write_text(album)
        return [act.photo and act.photo.name for act in library.get("game").game.acts]

    library = Library(tmp_path / "records")
    folder = shutil.copytree(SAMPLE, tmp_path / "photos/game")
    library.make_private()
    shutil.copy(SAMPLE.with_name("record-3-of-recording-2.jsonl"), library.records / "game.jsonl")
    whole = (SAMPLE / "album.jsonl").read_text()
    assert photos(whole) == ["0000.jpg", "0001.jpg"]
    assert photos(whole[:-40]) == ["0000.jpg", None]
    assert photos(whole.replace('"outlines"', '"x"')) == [None, None]

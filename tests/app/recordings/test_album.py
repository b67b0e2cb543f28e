from pathlib import Path

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.notation import parse_board
from foureyes.recordings.album import photo_of, read_album
from foureyes.testing import assert_replays

SAMPLE = Path(__file__).parents[3] / "fixtures" / "formats" / "recording-2"


def test_the_stored_sample_replays_and_has_a_photo_of_each_position():
    assert [said["name"] for said in assert_replays(SAMPLE) if said["event"] == "placed"] == ["Bob"]
    album = read_album(SAMPLE, QUARTO)
    renamed = parse_board("..../..../..../f...")
    assert [photo_of(album, b).path.name for b in (QUARTO.empty_board, renamed)] == [
        "0000.jpg",
        "0001.jpg",
    ]
    assert photo_of(album, parse_board("f.../..../..../....")) is None


def test_an_album_that_is_missing_or_damaged_has_no_photos(tmp_path):
    assert read_album(tmp_path, QUARTO) == []
    whole = (SAMPLE / "album.jsonl").read_text()
    for text, photos in ((whole[:-40], 1), (whole.replace('"outlines"', '"x"'), 0)):
        (tmp_path / "album.jsonl").write_text(text)
        assert len(read_album(tmp_path, QUARTO)) == photos

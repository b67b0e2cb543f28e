"""`foureyes share`, and `games --standings`."""

import base64
import io
import re
from html import unescape
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image

from foureyes.games.registry import GAMES
from foureyes.recordings.amending import amend
from foureyes.recordings.library import Library
from foureyes.referee.inputs import Correct, NamePlayers
from tests.app.painted import GAME, SIZE, paint, save_video
from tests.app.shelf import CENTRAL_TARGET, DOUBTFUL_DIAGONAL, TALL_DIAGONAL, WON, play

ANN_AND_BOB = ("Ann", "Bob")
LINE_COLOUR = (0xFF, 0xC8, 0x3D)


@pytest.fixture
def share(run, library, tmp_path):
    def share(name, *arguments):
        outcome = run("share", "-o", tmp_path / name, *arguments)
        assert outcome.status == 0, outcome.err
        return tmp_path / name

    return share


def words_of(path):
    body = path.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def photos_in(path):
    found = re.findall(r'src="data:image/jpeg;base64,([^"]*)"', path.read_text(encoding="utf-8"))
    return [Image.open(io.BytesIO(base64.b64decode(each))) for each in found]


def shows_a_line(image):
    distances = np.abs(np.asarray(image.convert("RGB"), int) - LINE_COLOUR).max(axis=-1)
    return (distances < 20).sum() > 100


@pytest.mark.parametrize("game", WON)
def test_a_page_has_the_result_and_a_cropped_photo_with_the_line_on_it(library, share, game):
    stored = play(library, WON[game], game, names=ANN_AND_BOB)
    page = share("game.html")
    assert words_of(page).count(f"{ANN_AND_BOB[stored.game.winner - 1]} wins") >= 1
    *earlier, last = photos_in(page)
    assert shows_a_line(last)
    assert not any(map(shows_a_line, earlier))
    # A painted picture names its game in its top left corner, which is far from the board.
    assert last.width / last.height < SIZE[0] / SIZE[1]
    assert np.abs(np.subtract(last.getpixel((3, 3)), (170, 140, 110))).max() < 12
    assert not photos_in(share("bare.html", "--no-photos"))
    french = words_of(share("french.html", "--lang", "fr"))
    assert " gagne" in french
    assert not re.search(r"\b(the|of|and|wins|Move|Start)\b", french)


def test_a_quarto_page_has_the_missed_call_the_better_move_and_who_was_winning(library, share):
    play(library, f"{TALL_DIAGONAL} call=1", names=ANN_AND_BOB, strict=True)
    page = share("game.html")
    assert "Bob did not call four tall pieces in the diagonal from a1 to d4." in words_of(page)
    assert re.search(r"Ann gave the tall .*? Giving the short .*? held the draw", words_of(page))
    leaders = re.findall(r'lead-\w+" title="([^"]*)"', page.read_text(encoding="utf-8"))
    assert leaders == ["drawn", "drawn", "Bob is winning", "Ann is winning"]


def test_a_guess_is_shown_as_one_until_it_is_settled(library, share, run):
    stored = play(library, DOUBTFUL_DIAGONAL, names=ANN_AND_BOB, start=0)
    assert "Bob wins a guess" in (words := words_of(share("game.html")))
    assert "Left open: Are the pieces" in words
    assert "My best guess: Quarto! Bob wins" in share("game.vtt").read_text()
    assert run("share", "-o", share("game.vtt")).out.endswith("Bob wins (a guess)\n")
    assert re.search(r"Bob +1 +1 \(1\?\)", run("games", "--standings").out)
    guessed = share("game.gif").read_bytes()
    amend(library, stored.id, Correct("d4", "f"))
    for text in (words_of(share("game.html")), run("games", "--standings").out):
        assert "guess" not in text
    assert share("game.gif").read_bytes() != guessed


def test_names_stay_text(library, share):
    names = ('</style><script>"{{7*7}}', "a --> <b>&amp;")
    play(library, TALL_DIAGONAL, names=names, start=0)
    play(library, TALL_DIAGONAL, names=names, start=100)
    page = share("games.html", "--last", 2)
    assert not re.search("<script|<b>&", page.read_text(encoding="utf-8"))
    assert f"{names[1]} wins" in words_of(page)
    assert f"{names[0]} places" in words_of(page)
    with av.open(share("games.vtt", "--last", 2)) as file:
        cues = [bytes(packet).decode() for packet in file.demux() if packet.size]
    assert len(cues) == 10
    assert unescape(cues[2]).startswith(f"{names[1]} places")
    assert "<" not in cues[2]


def test_a_line_that_the_players_have_yet_to_find_is_not_given_away(library, share):
    play(library, TALL_DIAGONAL, strict=True, end=None)
    words = words_of(share("game.html"))
    assert "Move 3 of 3" in words
    assert not re.search("d4|mistake|lost|tall dark round hollow", words)


@pytest.mark.parametrize("game", WON)
def test_a_gif_has_a_frame_for_each_move_and_ends_on_the_line(library, share, game):
    stored = play(library, WON[game], game, names=("Zoë", "李"))
    with Image.open(share("game.gif")) as gif, Image.open(share("bare.gif", "--no-photos")) as bare:
        assert gif.n_frames == bare.n_frames == len(stored.game.moves) + 1
        assert gif.width > bare.width
        bare.seek(bare.n_frames - 2)
        assert not shows_a_line(bare)
        bare.seek(bare.n_frames - 1)
        assert shows_a_line(bare)


def test_subtitles_are_timed_to_the_video_and_its_chapters_are_printed(library, run, tmp_path):
    first = play(library, TALL_DIAGONAL, names=ANN_AND_BOB, start=30)
    second = play(library, f"{CENTRAL_TARGET} clear= a1=o", "quadroplace", start=3600)
    outcome = run("share", second.id, first.id, "-o", tmp_path / "evening.vtt")
    assert outcome.out.splitlines() == [
        "0:00 Start",
        "0:30 Game 1 · Quarto · Ann and Bob · Bob wins",
        "1:00:00 Game 2 · QuadroPlace · Player 1 and Player 2 · Unfinished",
        "1:01:20 Game 2 · Round 2",
    ]
    with av.open(tmp_path / "evening.vtt") as file:
        cues = [
            (p.pts / 1000, p.duration / 1000, bytes(p).decode()) for p in file.demux() if p.size
        ]
    assert [start for start, _, text in cues if "Quarto! Bob wins" in text] == [70]
    assert all(one[0] + one[1] <= other[0] for one, other in pairwise(cues))


def test_a_video_gives_all_its_games_as_they_were_put_right(library, share, run, tmp_path):
    images = [paint(board) for board in GAME * 2 for _ in range(10)]
    video = save_video(tmp_path / "evening.mp4", images, [n / 5 for n in range(len(images))])
    assert words_of(share("first.html", video)).count("Player 2 wins with") == 4
    assert not library.games()
    run("replay", video, "--save", "--name", "Ann", "--name", "Bob")
    amend(library, library.games()[1].id, NamePlayers(("Cy", "Dee")))
    chapters = run("share", video, "-o", tmp_path / "evening.vtt").out.splitlines()
    assert chapters[0] == "0:00 Game 1 · Quarto · Ann and Bob · Bob wins"
    assert re.fullmatch(r"0:1[01] Game 2 · Quarto · Cy and Dee · Dee wins", chapters[1])
    assert "name evening.mp4" in run("share", "-o", tmp_path / "last.html").err


def test_what_cannot_be_shared_is_refused_and_no_file_is_written(library, run, tmp_path):
    def refusal(name, *arguments):
        outcome = run("share", "-o", tmp_path / name, *arguments)
        assert outcome.status == 2
        assert not (tmp_path / name).exists()
        return outcome.err

    assert "there is no" in refusal("game.html", "--last", 3)
    play(library, TALL_DIAGONAL, start=0)
    play(library, TALL_DIAGONAL, start=5)
    assert "these games are from several" in refusal("game.vtt", "--last", 2)
    assert "a GIF shows one game" in refusal("game.gif", "--last", 2)
    assert "must end in .html, .gif or .vtt" in refusal("game.jpg")
    assert "there is no folder" in refusal("nowhere/game.html")
    assert "no record called" in refusal("game.html", "yesterday")
    play(library, TALL_DIAGONAL)
    assert "no times for subtitles" in refusal("game.vtt")


def test_a_report_and_a_written_game_are_shared_like_a_stored_one(library, share, run, tmp_path):
    stored = play(library, TALL_DIAGONAL, names=ANN_AND_BOB)
    wanted = words_of(page := share("stored.html"))
    count = len(photos_in(page))
    run("report", "-o", tmp_path / "report.zip")
    (tmp_path / "game.txt").write_text(run("games", "--export", stored.id).out)
    library.delete(stored.id)
    for name, photos in (("report.zip", count), ("game.txt", 0)):
        page = share("again.html", tmp_path / name)
        assert words_of(page) == wanted
        assert len(photos_in(page)) == photos


def test_a_game_stays_under_a_megabyte_however_its_photos_compress(library, share):
    # Each gift after the third is a piece that wins, and each placement passes the win up.
    stored = play(library, "a1=2 b2=7 c3=a b1=f c1=3 a2=6 d2=b a3=e", names=ANN_AND_BOB)
    few = len(photos_in(share("smooth.html")))
    noise = np.random.default_rng(0).integers(0, 2, (2 * SIZE[1], 2 * SIZE[0], 3), np.uint8) * 255
    for path in stored.photos.glob("*.jpg"):
        Image.fromarray(noise).save(path, quality=95)
    page = share("noisy.html")
    assert page.stat().st_size < 10**6
    assert 0 < len(photos_in(page)) < few


def test_plain_discs_are_drawn_with_no_number(share, tmp_path):
    for heading, numbered in (("", True), ("pieces: plain", False)):
        (tmp_path / "game.txt").write_text(f"game: uno-quatro\n{heading}\nr0@a1")
        assert (">0</text>" in share("game.html", tmp_path / "game.txt").read_text()) == numbered


def test_a_photo_that_is_damaged_is_left_out(library, share):
    stored = play(library, WON["uno-quatro"], "uno-quatro")
    stored.photo_path(stored.game.moves[-1]).write_bytes(b"\xff\xd8 cut off")
    assert not photos_in(page := share("game.html"))
    assert "Player 2 wins" in words_of(page)


def test_any_game_is_shared_from_its_demo_and_nothing_is_stored(
    each_game, run, tmp_path, monkeypatch
):
    monkeypatch.setattr("foureyes.recordings.folders.records_folder", lambda: tmp_path / "records")
    outcome = run("demo", "--game", each_game.grid.game, "--share", page := tmp_path / "demo.html")
    assert outcome.status == 0
    assert f"1 game of {each_game.title}" in words_of(page)
    assert photos_in(page)
    assert page.stat().st_size < 10**6
    assert [*tmp_path.iterdir()] == [page]


def test_standings_count_each_person_across_games_and_pairs(library, run, monkeypatch):
    assert run("games", "--standings").out == "No game has been stored yet.\n"
    play(library, TALL_DIAGONAL, names=ANN_AND_BOB)
    play(library, f"{TALL_DIAGONAL} call=1", names=("Cy", "ann"), strict=True)
    play(library, WON["uno-quatro"], "uno-quatro", names=("Cy", "Bob"))
    drawn = zip(range(16), "5e1b96f40d8a23c7", strict=True)
    moves = " ".join(f"{GAMES.grid('quarto').cell_name(cell)}={piece}" for cell, piece in drawn)
    play(library, moves, names=("Dee", ""))
    keys = ("name", "games", "wins", "draws", "missed_calls", "reviewed")
    lines = run("games", "--standings", "--json").lines
    assert [[line[key] for key in keys] for line in lines] == [
        ["Bob", 2, 2, 0, 0, 1],
        ["Cy", 2, 1, 0, 0, 1],
        ["Dee", 1, 0, 1, 0, 1],
        ["Ann", 2, 0, 0, 1, 2],
    ]
    assert [lines[n]["mistakes_a_game"] for n in (0, 1, 3)] == [0, 1, 1]

    monkeypatch.setattr("foureyes.sharing.reviews.review_of", None)
    with monkeypatch.context() as patch:
        patch.setattr(Library, "read", None)
        assert run("games", "--standings", "--json").lines == lines, "no log is read in full again"
    amend(library, library.rows()[0]["id"], NamePlayers(("Eve", "Flo")))
    renamed = {line["name"]: line for line in run("games", "--standings", "--json").lines}
    assert (renamed["Flo"]["wins"], renamed["Bob"]["wins"]) == (1, 1)
    assert renamed["Eve"]["reviewed"] == 1, "the reviews are not made again"
    french = run("games", "--standings", "--lang", "fr").out.splitlines()
    assert french[0].split()[:3] == ["Joueur", "Parties", "Victoires"]
    assert "sans nom ne sont pas comptés, dans 1 partie" in french[-1]

"""Looking back from the terminal: the list, exports, and which game a review takes."""

import csv
import io
from pathlib import Path

import pytest

import foureyes
from tests.referee.play import TALL_ROW, Players

FORMATS = Path(__file__).parents[3] / "fixtures" / "formats"
JOINED = "27b./0d../..../1..."


@pytest.fixture
def records(painted, tmp_path):
    return tmp_path / "data/records"


def evening(records, **settings):
    """Two games, each won by whoever began it, and then an empty board."""
    players = Players(records=records, **settings)
    for _ in range(2):
        players.play(*TALL_ROW)
        players.table.call(1)
        players.clear()
        players.photo()
    players.table.suspend()


def test_games_lists_those_with_moves_oldest_first(run, records):
    assert "No game" in run("games").out
    evening(records, names=("Ann", "Bob"))
    first, second = run("games", "--json").lines
    assert [*first][:8] == [
        "id",
        "started",
        "game",
        "rules",
        "players",
        "winner",
        "moves",
        "missed_calls",
    ]
    assert (first["players"], first["winner"], first["winner_name"]) == (["Ann", "Bob"], 1, "Ann")
    assert (second["players"], second["winner_name"], second["moves"]) == (["Bob", "Ann"], "Bob", 5)
    assert "Bob et Ann, gagnée par Bob, 5 coups" in run("games", "--lang", "fr").out


def test_a_damaged_record_is_named_and_the_rest_are_listed(run, records):
    evening(records)
    (records / "notes.jsonl").write_text("my notes\n")
    outcome = run("games", "--json")
    assert (outcome.status, len(outcome.lines), "notes.jsonl" in outcome.err) == (2, 2, True)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@Ann", "'@Ann"),
        ("-x", "'-x"),
        ("007", "'007"),
        ("a;=b", "a;'=b"),
        ('Zoë, "Z"', 'Zoë, "Z"'),
    ],
)
def test_names_stay_text_in_a_spreadsheet(run, records, name, cell):
    evening(records, names=(name, "Bob"))
    row = next(csv.DictReader(io.StringIO(run("games", "--csv").out)))
    assert (row["winner_name"], row["players"], row["moves"]) == (cell, f"{cell} / Bob", "5")


def test_an_export_replays_and_reviews_as_its_record_does(run, records, tmp_path):
    players = Players(JOINED, records=records, strict=True, names=("Zoë", "Bob"))
    players.play("d1=4", "d4=e")
    players.table.call(1)
    name = players.table.suspend().stem
    (export := tmp_path / "game.txt").write_text(run("games", "--export", name).out, "utf-16")
    told = [
        [(line["event"], line.get("player")) for line in foureyes.replay(source)]
        for source in (export, records / f"{name}.jsonl")
    ]
    assert told[0] == told[1]
    assert run("review", export).out == run("review", name).out
    assert "Bob placed it on d4" in run("review", name).out


def test_review_takes_the_last_game_that_has_moves_and_gives_the_better_line(run, records):
    players = Players(JOINED, records=records)
    players.play("d1=e", "d4=a")
    players.clear()
    players.photo()
    lines = run("review", "--json").lines
    assert (len(lines), lines[1]["verdict"], lines[1]["line"]) == (4, "missed_win", ["d4"])


@pytest.mark.parametrize("mode", ["strict", "family"])
def test_no_other_terminal_gives_a_live_line_away(run, records, mode):
    players = Players(JOINED, records=records, **{mode: True})
    players.play("d1=4", "d4=e")
    refusal = run("review")
    assert (refusal.status, refusal.out, "still in play" in refusal.err) == (2, "", True)
    assert [(row["winner"], row["missed_calls"]) for row in run("games", "--json").lines] == [
        (None, 0)
    ]
    assert "call" not in run("replay", players.table.record_path).out
    players.table.suspend()
    stopped = run("review")
    assert ("d1" in stopped.out, "placed it on d4" in stopped.out) == (True, False)


def test_the_stored_samples_open(run):
    for sample in ("game-1.txt", "record-3.jsonl"):
        *_, missed, won, ended = foureyes.replay(FORMATS / sample, lang="fr")
        assert (missed["event"], won["player"], ended["winner"]) == ("missed_call", 1, 1)
        assert missed["message"].startswith("Bob n'a pas annoncé quatre pièces hautes")


def test_a_review_counts_moves_as_players_do_and_writes_them_as_the_export_does(run, records):
    players = Players(JOINED, records=records)
    players.film(1, "d1=e")
    players.film(1, "d4=a")
    name = players.table.suspend().stem
    assert run("games", "--export", name).out.endswith("\ne@d1 a@d4\n")
    numbered = [line.split()[:2] for line in run("review").out.splitlines() if line[:4].strip()]
    assert numbered == [["1", "e@d1"], ["2", "a@d4"]]
    keys = ("number", "player", "cell", "piece", "seconds", "gift")
    assert [[line[key] for key in keys] for line in run("review", "--json").lines[2:]] == [
        [2, 1, "d4", "a", 1.1, True],
        [2, 2, "d4", "a", 1.1, False],
    ]

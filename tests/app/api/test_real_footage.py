"""Real footage, and games from a path tracer that shares no code with our renderer."""

import json
import operator
from pathlib import Path

import pytest

import foureyes
from benchmarks import real_games
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.games.registry import GAMES
from foureyes.referee import story
from foureyes.referee.inputs import Answer
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.following.follower import Follower
from foureyes.vision.sources.files import open_source

SHARED = Path(__file__).parents[4] / "shared"
ACTS = {"placed", "moved", "jumped", "swapped", "pushed", "taken_back", "illegal", "won"}
GAMES_AND_FORMS = {
    "20-at-24": ("", "film.mp4"),
    "21-at-35": ("", "film.mp4", "hand-held.mp4"),
    "22-at-50": ("", "film.mp4", "hand-held.mp4"),
    "23-at-82": ("", "film.mp4"),
    "24-at-24": ("", "film.mp4"),
}
TRACED = [f"{game}/{form}" for game, forms in GAMES_AND_FORMS.items() for form in forms]

pytestmark = [
    pytest.mark.footage,
    pytest.mark.skipif(not (SHARED / "footage").is_dir(), reason="the footage is not in ../shared"),
]


def named(events, *names):
    return [said for said in events if said["event"] in names]


def test_walking_round_a_board_shows_five_counters_and_no_move():
    events = foureyes.replay(SHARED / "footage/walk-round.mp4")
    assert not named(events, *ACTS)
    (started,) = named(events, "started")
    cells = [cell for cell, mark in enumerate(started["board"].replace("/", "")) if mark != "."]
    assert len(cells) == 5
    assert set(cells) > {0, 7, 56, 63}


def test_each_move_that_a_hand_makes_before_all_counters_are_placed_is_a_fault():
    events = foureyes.replay(SHARED / "footage/hand-moves.mp4")
    faults = [said["cells"] for said in named(events, *ACTS)]
    assert faults[:3] == [["b2", "c1"], ["b4", "c1"], ["c1", "c5"]]
    # The finger that touches the green counter on b8 pushes it on to a7.
    assert faults[3:] == [["a7", "b8", "c1", "c5"]]


def test_people_behind_a_tray_make_no_move_and_the_doubt_is_said_once():
    events = foureyes.replay(SHARED / "footage/people-behind-tray")
    assert len(named(events, "unclear")) <= 1
    started, won, ended = (said for said in events if said["event"] != "unclear")
    assert (won["event"], ended["board"]) == ("won", started["board"])
    board = GAMES.named("uno-quatro").parse_board(started["board"])
    seen = {UNO_QUATRO.cell_name(cell) for cell, tile in enumerate(board) if tile}
    heights = zip("abcdefg", [3, 5, 1, 6, 5, 3, 2], strict=True)
    discs = {f"{column}{row + 1}" for column, height in heights for row in range(height)}
    assert seen == discs
    assert (won["cells"], won["shared"]) == (["e2", "e3", "e4", "e5"], ["yellow"])


@pytest.mark.parametrize("name", ["draughts-game", "draughts-overhead"])
def test_the_board_is_seen_as_it_stands_through_a_game_that_breaks_every_rule(name):
    lines = map(json.loads, (SHARED / "footage/truth.jsonl").read_text().splitlines())
    boards = next(line["boards"] for line in lines if line["file"] == name)
    referee, seen = foureyes.Referee(game="quadroplace"), []
    for photo in sorted((SHARED / "footage" / name).iterdir()):
        referee.see(photo)
        seen.append(referee.seen.replace("/", ""))
    grid = GAMES.grid("quadroplace")
    truth = [board.replace("/", "") for board in boards]
    assert truth in [["".join(b[cell] for cell in turn) for b in seen] for turn in grid.turns()]


def test_six_drops_into_a_dim_tray_are_told_with_their_colours():
    events = foureyes.replay(SHARED / "footage/tray-six-drops.mp4")
    told = [f"{said.get('piece', '')[:1]}@{said.get('cell')}" for said in named(events, *ACTS)]
    assert told == ["r@d1", "y@c1", "r@d2", "y@e1", "r@c2", "r@b1"]


@pytest.mark.parametrize("footage", real_games.listed(), ids=lambda footage: footage.path.name)
def test_every_move_of_a_real_sequence_is_seen_and_none_is_invented(footage):
    counts = real_games.score(footage)
    assert (counts["missed"], counts["invented"], counts["ends right"]) == (0, 0, 1)


def test_green_is_the_darker_side_beside_orange():
    verdict = foureyes.read(SHARED / "footage/green-against-orange.jpg")
    assert (
        verdict.board == "......../.x...x.o/..o...x./.o...o../..x.o.../...x.o.x/......../........"
    )


def true_ways(source):
    """The true moves, as they would be told from each side of the board."""
    path = SHARED / "traced-games" / source
    truth = json.loads((path.parent if path.suffix else path).joinpath("truth.json").read_bytes())
    return [
        [(QUARTO.cell_name(turn.index(cell)), f"{piece:x}") for cell, piece in truth["moves"]]
        for turn in QUARTO.turns()
    ]


def true_answer(question, moves):
    """To a question about what stands on the board, or who put it there."""
    board, players = dict(moves), {cell: 1 + n % 2 for n, (cell, _) in enumerate(moves)}

    def is_true(says):
        if says.action == "credit":
            return players.get(says.cells[0]) == says.player
        return all(board.get(cell, ".") in says.among for cell in says.cells) == says.holds

    (option,) = (each for each in question.options if is_true(each.says))
    return Answer(question.id, option.id)


@pytest.mark.parametrize("source", TRACED)
def test_a_traced_game_is_told_whole_and_won_as_a_fact_after_few_answers(source):
    session = Session(Settings("quarto"))
    said = [
        e for frame in open_source(SHARED / "traced-games" / source) for e in session.see(frame)
    ]

    def told():
        placed = (e.fields for e in story.told(session.table.game) if e.name == "placed")
        return [(move["cell"], move["piece"]) for move in placed]

    moves = max(true_ways(source), key=lambda way: len(set(way) & set(told())))
    # From a laptop pieces are hidden, and from overhead heights are. Between, nothing is asked.
    for _ in range(0 if "at-35" in source or "at-50" in source else 2):
        if question := session.table.game.question:
            said += session.apply(true_answer(question, moves))
    assert session.table.game.question is None
    assert told() == moves
    (won,) = (e.fields for e in said if e.name == "won")
    assert won["player"] == 2 - len(moves) % 2 and "guessed" not in won
    assert not {"illegal", "taken_back"} & {e.name for e in said}


def test_the_spares_that_wait_are_read_and_so_is_each_as_it_leaves():
    folder, follower = SHARED / "traced-games/21-at-35", Follower(GAMES.reader("quarto"))
    pieces = [1 + piece for _, piece in json.loads((folder / "truth.json").read_bytes())["moves"]]
    _, *views = (follower.see_photo(frame.image) for frame in open_source(folder))
    for count, seen in enumerate(views, 1):
        assert seen.spares.max() > 0.9 > seen.spares[pieces[:count]].max()
    taken = [seen.taken.argmax() if seen.taken is not None else 0 for seen in views]
    assert sum(map(operator.eq, taken, pieces)) >= len(pieces) - 3

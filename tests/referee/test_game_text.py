"""The short notation reads back as the game that it was written from."""

from random import Random

import pytest

from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES
from foureyes.referee import game_text
from foureyes.referee.protocol import Settings
from foureyes.referee.story import told
from tests.referee.driven import Driven
from tests.referee.play import TALL_ROW, Players, cell, content, moves, names, only
from tests.referee.sight import photo_of

DEEDS = (
    "placed",
    "moved",
    "jumped",
    "swapped",
    "pushed",
    "captured",
    "passed",
    "won",
    "missed_call",
)


def read(text):
    """The first game, and its events."""
    game = game_text.read(GAMES, [*enumerate(text.splitlines(), 1)], Settings("quarto"))[0].game
    return game, told(game)


def facts(game):
    events = (said for act in game.standing for said in act.events)
    return [(said.name, said.fields) for said in events if said.name in DEEDS]


def assert_reads_back(game):
    again = read(text := game_text.written(GAMES, game))[0]
    assert (facts(again), again.winner, again.board) == (facts(game), game.winner, game.board), text
    return text


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_game_of_each_kind_reads_back(each_game, seed):
    random, rules = Random(seed), each_game.rule_sets[-1]
    position = each_game.start(rules, 2)
    table = Driven(Settings(each_game.grid.game, rules))
    for frame in range(30):
        table.see(photo_of(each_game.grid, position.board), frame, frame * 1.5, photo=True)
        if position.outcome():
            break
        position = position.play(random.choice(position.legal_moves()))
    assert len(table.game.moves) > 3
    assert_reads_back(table.game)


def test_an_export_has_the_game_as_it_was_corrected():
    players = Players(strict=True, names=("Zoë, #1", "Bob"), rules="squares")
    players.play(*TALL_ROW[:3], "b1=1", "b1=.", *TALL_ROW[3:])
    players.table.correct(cell("a1"), content("1"))
    players.table.call(2)
    text = assert_reads_back(players.table.game)
    assert text.endswith(
        "player 1: Zoë, #1\nplayer 2: Bob\nresult: player 2 won\n\n"
        "2@a4 7@b4 1@a1 b@c4 e@d4 call/2\n"
    )
    assert str(read(text)[1][-1].message) == "The game ended, won by Bob."


def test_a_joined_game_with_a_turn_given_and_a_fault_played_on_from_reads_back():
    players = Players("27../..../..../0...")
    players.photo("c2=4")
    players.table.press("That was Player 1's move")
    players.photo("a1=.", "b1=0")
    players.table.accept()
    players.photo("d1=9")
    assert "board: 27" in assert_reads_back(players.table.game)


def test_a_round_that_the_clock_ends_reads_back():
    grid, board = GAMES.grid("quadroplace"), [0] * 64
    table = Driven(Settings("quadroplace", options={"time_limit": 30}))
    for frame, (seconds, side) in enumerate([(0, 0), (1, 1), (9, 2), (11, 1)]):
        board[9 * frame] = side
        table.see(photo_of(grid, board), frame, seconds, photo=True)
    assert "won" in names(table.wait(4, 40, moving=False))
    assert_reads_back(table.game)


def test_a_typed_game_needs_no_heading_and_may_be_numbered():
    events = read("1. 2@A4, 7 @ b4\n2) 0@a1; B@c4\n3. e@d4")[1]
    assert [f"{where}={piece}" for _, where, piece in moves(events)] == list(TALL_ROW)
    assert only(events, "ended")["winner"] == 1


def test_a_typed_game_is_refereed():
    assert only(read("2@a4 2@b4")[1], "illegal")["kind"] == "duplicate"
    assert only(read("mode: strict\n2@a4 7@b4 b@c4 e@d4 end")[1], "missed_call")["player"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no game"),
        ("2@a4\n7@a4", "line 2, at '7@a4': no piece can be placed there"),
        ("2@z9", "not a cell"),
        ("2@a4 b4", "write a piece and its cell"),
        ("2@a4 call/3", "no player 3"),
        ("format: foureyes-game 3", "newer"),
        ("game: chess", "not a game"),
        ("game: quarto\ngame: uno-quatro", "second game"),
        ("options: [1]", "JSON object"),
        ("call " * 2001, "limit"),
    ],
)
def test_a_bad_game_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_no_text_gives_anything_but_a_game_or_a_reason(each_game):
    random, pieces = Random(4), each_game.grid.contents[:3]
    actions = [
        "",
        "",
        "",
        "move:",
        "swap:",
        "set:",
        "clear:",
        "capture:",
        "push:",
        "turn",
        "declare:",
        "start:",
    ]
    rests = [
        "",
        "a1",
        "/2",
        "a1-b1",
        *(f"{p}@{c}" for p in pieces for c in ("a1", "b1", "a1-b2~9")),
    ]
    for _ in range(150):
        written = " ".join(random.choice(actions) + random.choice(rests) for _ in range(2))
        try:
            events = read(f"game: {each_game.grid.game}\n{written}")[1]
        except InputError:
            continue
        assert events[-1].name == "ended"

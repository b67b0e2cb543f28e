from contextlib import suppress
from random import Random

import pytest

from foureyes.engine.errors import NotationError
from foureyes.engine.quadroplace.inference import positions_on, problems
from foureyes.engine.quadroplace.notation import parse_board, parse_side
from foureyes.engine.quadroplace.rules import DARK, EASY, HARD, LIGHT
from tests.engine.quadroplace.boards import DARK_HOME, LIGHT_HOME, board_of

CLEAN = "x......./......../......../...o..../......../......../......../.......o"
ROWS = CLEAN.split("/")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("/", ""),
        CLEAN.replace("/", " "),
        CLEAN.replace("o", "0").replace(".", "-"),
        CLEAN.replace("x", "B").replace("o", "W"),
        CLEAN.replace("x", "⚫\ufe0f").replace("o", "⚪"),
        CLEAN.replace("...", "…"),
        f"\ufeff“{CLEAN}”\r\n",
        "\r\n\r\n".join(", ".join(row) for row in ROWS),
        "x7/8/8/3o4/8/8/8/7o",
        "".join(f"{8 - n} {' '.join(row)}\n" for n, row in enumerate(ROWS)) + "  a b c d e f g h",
    ],
)
def test_a_board_is_read_however_it_is_typed(text):
    assert parse_board(text) == board_of("a8", "d5 h1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("/".join(["." * 10] * 10), "10 by 10"),
        ("/".join(["." * 4] * 16), "4 by 16"),
        (CLEAN.replace("...o", "..o"), "line 4"),
        (CLEAN.replace("x", "k"), "'k'"),
        ("." * 63, "has 63"),
        ("." * 5000, "too long"),
    ],
)
def test_a_bad_board_gets_its_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        parse_board(text)


def test_mangled_text_gives_a_board_or_a_notation_error():
    random = Random(1)
    for _ in range(500):
        marks = list(CLEAN)
        for _ in range(random.randrange(1, 5)):
            marks[random.randrange(len(marks))] = random.choice([*"xo./19\0\n é²", ""])
        with suppress(NotationError):
            assert len(parse_board("".join(marks))) == 64


def test_a_side_is_read_from_a_mark_or_a_word():
    assert [parse_side(text) for text in (" X", "the Dark side", "white", "O")] == [1, 1, 2, 2]
    with pytest.raises(NotationError):
        parse_side(".")


@pytest.mark.parametrize(
    ("dark", "light", "cause"),
    [
        (f"{DARK_HOME} a4", LIGHT_HOME, "13 dark pieces"),
        (f"{DARK_HOME} {LIGHT_HOME}", "", "cannot be told apart"),
        ("a1 b1 c1", "a8", "place in turn"),
        ("a1 a2 b1 b2", "a8 a7 b8 b7", "More than one target"),
    ],
)
def test_an_impossible_board_gets_its_cause(dark, light, cause):
    [problem] = problems(board_of(dark, light), EASY)
    assert cause in str(problem)


def test_the_side_with_fewer_pieces_places_next_and_is_player_two():
    [position] = positions_on(board_of("a1 b1", "a8"), EASY)
    assert (position.side, position.player, position.unplaced) == (LIGHT, 2, (10, 11))


def test_on_hard_a_nearly_full_side_is_taken_to_have_lost_pieces():
    position = positions_on(board_of(DARK_HOME, LIGHT_HOME[6:]), HARD)[0]
    assert (position.side, position.unplaced, position.removed(LIGHT)) == (DARK, (0, 0), 2)

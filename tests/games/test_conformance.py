"""Every registered game keeps the promises of its parts. Its panel is tried with the page."""

import math
import random

import pytest

import foureyes
from foureyes.engine.errors import IllegalMoveError, InputError, NotationError
from foureyes.engine.game import choose_rules
from foureyes.games.registry import GAMES
from foureyes.live.demo import Demo
from foureyes.referee.protocol import Settings
from tests.referee.driven import Driven
from tests.referee.sight import photo_of

# A round of QuadroPlace can go on for ever.
LONGEST_GAME = 80


@pytest.fixture
def game(each_game):
    return each_game


def test_random_games_pass_only_through_legal_boards(game):
    chance = random.Random(1)
    for rules in game.rule_sets:
        for players in game.player_counts:
            position = game.start(rules, players)
            assert position.board == game.grid.empty_board
            for _ in range(LONGEST_GAME):
                moves, before = position.legal_moves(), position.board
                assert bool(moves) == (position.outcome() is None)
                if not moves:
                    break
                assert 1 <= position.player <= players
                move = chance.choice(moves)
                earlier, position = position, position.play(move)
                assert earlier.board == before
                assert not game.problems(position.board, rules)
                assert game.parse_board(game.grid.format_board(position.board)) == position.board
            if outcome := position.outcome():
                assert outcome.winner in (None, *range(1, players + 1))
                with pytest.raises(IllegalMoveError):
                    position.play(move)


@pytest.mark.parametrize("seed", [0, 16, 28, 37])
def test_a_game_in_which_moves_are_taken_back_is_followed_to_its_last_board(game, seed):
    chance, table = random.Random(seed), Driven(Settings(game.grid.game))
    position = game.start(game.rule_sets[0], 2)
    boards = [position.board]
    for count in range(1, 11):
        after = position.play(chance.choice(position.legal_moves()))
        if after.outcome():
            break
        position = position if chance.random() < 0.3 and 1 < count < 7 else after
        boards += dict.fromkeys([after.board, position.board])
    for frame, board in enumerate(boards):
        said = table.see(photo_of(game.grid, board), frame, photo=True)
        assert "illegal" not in [each.name for each in said]
    assert table.state()["board"] == game.grid.format_board(position.board)


def test_every_move_is_read_back_from_its_notation(game):
    moves, chance = GAMES.moves(game.grid.game), random.Random(2)
    position = moves.position(None, None, game.rule_sets[-1], game.player_counts[0], 0)
    for _ in range(LONGEST_GAME // 2):
        if not (legal := position.legal_moves()):
            break
        move = chance.choice(legal)
        spelt, position = position.play(moves.parse(moves.format(move))), position.play(move)
        assert spelt == position


def test_every_piece_is_read_back_from_its_notation_and_its_words(game):
    for content, notation in enumerate(game.grid.contents[1:], 1):
        assert game.parse_piece(notation) == content
        assert game.parse_piece(str(game.describe(content))) == content


def test_an_empty_board_has_no_wins(game):
    assert not any(game.wins(game.grid.empty_board, rules) for rules in game.rule_sets)


@pytest.mark.parametrize("text", ["", "?", "../..", "\0"])
def test_nonsense_is_not_a_board(game, text):
    with pytest.raises(NotationError):
        game.parse_board(text)


def test_the_traits_spell_every_piece_and_each_teaching_board_is_in_its_notation(game):
    grid = game.grid
    kind, boards = GAMES.kind(grid.game), GAMES.arrangements(grid)
    assert kind.grid == grid
    assert math.prod(len(trait.words) for trait in kind.traits) == len(grid.contents) - 1
    assert len(set(boards)) == 3
    assert all(game.parse_board(grid.format_board(board)) == board for board in boards)


def test_the_demo_is_refereed_to_a_win_and_its_first_move_gets_advice(game):
    name = game.grid.game
    demo = Demo.of(name)
    events = foureyes.replay(
        demo.folder, game=name, strict=demo.settings.strict, calls=demo.calls.items()
    )
    names = [said["event"] for said in events]
    assert (names[0], events[0]["game"], names[-1]) == ("started", name, "ended")
    assert "won" in names
    assert names.count("illegal") == names.count("restored")

    verdict = foureyes.read(sorted(demo.folder.glob("*.jpg"))[1], game=name)
    assert (verdict.game, list(verdict.problems)) == (name, [])
    advice = foureyes.advise(verdict.board, game=name, seconds=0.05)
    assert advice.move.endswith(".")
    assert not game.problems(advice.board_after or game.grid.empty_board, game.rule_sets[0])


def test_names_are_read_as_people_type_them():
    assert choose_rules(GAMES.named(" Quarto"), "Points Squares") == "points-squares"


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(InputError, match="quadroplace"):
        GAMES.named("chess")
    with pytest.raises(InputError, match="squares"):
        choose_rules(GAMES.named("quarto"), "hard")

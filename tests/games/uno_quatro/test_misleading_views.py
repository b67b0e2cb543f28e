"""Views of a tray that show only part of what happened, or less than a tile says."""

from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.engine.uno_quatro.notation import parse_tile
from tests.engine.uno_quatro.trays import board
from tests.games.uno_quatro.test_referee import Game
from tests.referee.sight import photo_of


def past_a_hand(game, rows, *hidden):
    cells = [UNO_QUATRO.parse_cell(cell) for cell in hidden]
    seen = photo_of(UNO_QUATRO, board(rows), before=game.before, hidden=cells, hand=True)
    game.before = [
        was if cell in cells else now
        for cell, (was, now) in enumerate(zip(game.before, board(rows), strict=True))
    ]
    game.said += game.table.see(seen, len(game.said), len(game.said) / 10)


def drop_discs(game, colours):
    """Along the bottom row."""
    for count in range(1, len(colours) + 1):
        cells = {
            UNO_QUATRO.cell_name(35 + column): {f"{colour}{number}": 0.1 for number in range(10)}
            for column, colour in enumerate(colours[:count])
        }
        game.show(" ".join(f"{colour}0" for colour in colours[:count]), **cells)


def test_a_swap_and_the_next_move_that_a_hand_shows_in_parts_are_told_whole():
    game = Game("g3/g2 g4 . . . . b0/g1 b3 . . . . y3")
    swapped = "y5s . . . . . g3/b0 g4 . . . . g2/y3 b3 . . . . g1"
    past_a_hand(game, swapped.replace("y5s", "b5s"), "a2", "a3")
    past_a_hand(game, swapped.replace("y5s", "b5s"), "g3")
    game.show("b5s r0 . . . . g3/b0 g4 . . . . g2/y3 b3 . . . . g1")
    told = [said.name for said in game.said if said.name != "unclear"]
    assert told == ["started", "placed", "swapped", "placed"]


@pytest.mark.parametrize(("chance", "named"), [(0.7, "r3"), (0.9999, "r8")])
def test_a_number_that_the_box_lacks_must_be_clearly_read(chance, named):
    game = Game("")
    game.show("r8", a1={"r8": chance, "r3": 1 - chance})
    assert game.fields("placed", "piece") == (named,)


def test_tiles_whose_numbers_cannot_be_made_out_win_by_no_number():
    game = Game("")
    drop_discs(game, "ryry")
    game.finish()
    assert [said.name for said in game.said if said.name in ("placed", "won")] == ["placed"] * 4


def test_plain_discs_are_spoken_of_and_win_by_their_colour_alone(monkeypatch):
    def plain(*arguments, **how):
        seen = photo_of(*arguments, **how)
        return replace(seen, reading=replace(seen.reading, unnumbered=np.ones(42)))

    monkeypatch.setattr("tests.games.uno_quatro.test_referee.photo_of", plain)
    game = Game("")
    drop_discs(game, "ryyrrrr")
    assert [said.name for said in game.said] == ["started", *["placed"] * 7, "won"]
    assert game.said[2].message.startswith("Player 2 places the yellow tile")
    assert game.fields("placed", "unnumbered") == (True,)
    assert game.fields("won", "shared") == (["red"],)


def test_a_push_tile_that_stands_on_a_column_does_not_push_itself_again_and_again():
    game = Game("g1/r1")
    game.show("g3p/g1/r1")
    assert game.show("g3p/g1") == ["placed", "pushed"]
    assert game.show("g3p/g1") == []


def test_a_swap_that_was_owed_is_no_fault_beside_a_push_tile_that_is_yet_to_be_pushed():
    game = Game("g1 . . . y5/r1 . b2 . y0")
    game.show("g1 . b3s . y5/r1 . b2 . y0")
    assert "illegal" not in game.show(". . . . y4p/b3s . g1 . y5/b2 . r1 . y0")


def test_a_line_that_shows_past_a_hand_is_announced_when_the_hand_has_gone():
    game = Game.played("r1 r2 r3")
    past_a_hand(game, "r1 r2 r3 r4", "g6")
    assert game.said[-1].name == "placed"
    assert game.show("r1 r2 r3 r4") == ["won"]


def test_a_lone_swap_tile_may_have_been_swapped_beside_a_tile_that_it_does_not_match():
    game = Game(". . . . . y4")
    assert game.show(". . . . g2s y4") == ["placed", "swapped"]
    assert game.show(". . . r0 g2s y4") == ["illegal"]


def test_after_many_unseen_moves_it_asks_who_made_the_line_since_someone_may_have_passed():
    game = Game("")
    game.show("r1 r2 r3")
    assert game.show("r1 r2 r3 r4")[-1] == "question"
    game.said += game.table.answer("Player 1")
    assert game.fields("won", "player") == (1,)


def test_a_tile_that_is_held_over_a_column_is_one_move_once_it_has_fallen():
    game, gap = Game("r1 b2"), {UNO_QUATRO.parse_cell("b2"): ({0: 0.93, parse_tile("b4"): 0.07}, 1)}
    for rows, cells in ((". b3/. ./r1 b2", gap), (". b3/r1 b2", {})):
        seen = photo_of(UNO_QUATRO, board(rows), before=game.before, cells=cells)
        game.before = board(rows)
        game.film(seen, len(game.said) + 1)
    assert [said.name for said in game.said] == ["started", "placed"]
    assert game.fields("placed", "cell", "piece") == ("b2", "b3")


def test_after_many_unseen_moves_it_may_be_the_turn_of_any_of_three_players():
    game = Game("", players=3)
    game.show("r1 r2 r3")
    beam = game.table.judge.tracker.beam
    assert {held.referee.player for held in beam if held.board == board("r1 r2 r3")} == {1, 2, 3}


def filmed(movers, players):
    """A game that its last tile wins. Each comes with the arm of its player, and nobody taps."""
    game, tray = Game("", players=players), [0] * 42
    tiles = "g1=b5 g2=y5 g3=y4 g4=g4 g5=g0 e1=y3 e2=b3 e3=b2 a1=r0 a2=r1 a3=r2 a4=r3"
    for frame, (mover, tile) in enumerate(zip(movers, tiles.split(), strict=True), 1):
        tray[UNO_QUATRO.parse_cell(tile[:2])] = parse_tile(tile[3:])
        seen = photo_of(UNO_QUATRO, tuple(tray), 0.9995, before=game.before)
        game.before = tuple(tray)
        game.film(seen, frame, side=int(mover) * 2 * np.pi / players)
    return game


@pytest.mark.parametrize("movers", ["121212121212", "123123123123", "123412341234"])
def test_arms_that_keep_their_turns_leave_no_doubt_of_the_winner(movers):
    game = filmed(movers, int(max(movers)))
    assert [said.name for said in game.said] == ["started", *["placed"] * 12, "won"]
    assert game.fields("won", "player") == (int(movers[-1]),)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("passed_at", range(4, 12))
def test_a_pass_that_nobody_taps_gives_no_wrong_winner(players, passed_at):
    movers = [(move + (move >= passed_at)) % players + 1 for move in range(12)]
    game = filmed(movers, players)
    if game.table.question:
        game.said += game.table.answer(f"Player {movers[-1]}")
    assert [said.fields["player"] for said in game.said if said.name == "won"] == [movers[-1]]


def test_a_tile_that_is_replaced_beneath_others_is_a_fault():
    game = Game("r2/r4 . g1/b4 r0 g2")
    assert game.show("r2/r4 . g1/y5 r0 g2") == ["illegal"]
    assert game.fields("illegal", "kind", "cells") == ("replaced", ["a1"])

from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.observation import Visit
from foureyes.engine.uno_quatro.grid import UNO_QUATRO
from foureyes.engine.uno_quatro.notation import parse_tile
from foureyes.engine.uno_quatro.playthrough import random_boards
from foureyes.engine.uno_quatro.tray import floating_tiles
from foureyes.referee.inputs import Accept
from foureyes.referee.protocol import Settings
from foureyes.referee.story import with_hindsight
from tests.engine.uno_quatro.trays import board, spelt
from tests.referee.driven import Driven
from tests.referee.sight import photo_of

START = "g1 . . . y5/r1 . b2 . y0"


def content(text):
    return 0 if text == "." else parse_tile(text)


class Game:
    """Photos of a tray, shown one by one."""

    def __init__(self, start=START, records=None, **settings):
        self.table, self.said = Driven(Settings("uno-quatro", **settings), records), []
        self.before = None
        self.show(start)

    def show(self, rows, **doubts):
        """`doubts` gives cells their own chances, as in c2={"b3": 0.9, "b3s": 0.1}."""
        cells = {
            UNO_QUATRO.parse_cell(cell): ({content(t): p for t, p in chances.items()}, 1)
            for cell, chances in doubts.items()
        }
        reading = photo_of(UNO_QUATRO, board(rows), 0.9995, cells=cells, before=self.before)
        self.before = board(rows)
        return self._note(self.table.see(reading, len(self.said), photo=True))

    def film(self, seen, frame, side=None):
        """A view in video, a second a frame, after a hand has come and gone."""
        visit = Visit(1.0, side, np.zeros(UNO_QUATRO.size), np.ones(UNO_QUATRO.size))
        return self._note(self.table.see(replace(seen, watched=True, visit=visit), frame, frame))

    def press(self, label):
        return self._note(self.table.press(label))

    @classmethod
    def played(cls, row, **settings):
        """Tile by tile from the empty tray, so that whose turn it is, is known."""
        game, tiles = cls("", **settings), row.split()
        for count in range(len(tiles)):
            game.show(" ".join(tiles[: count + 1]))
        return game

    def answer(self, label):
        return self._note(self.table.answer(label))

    def finish(self):
        return self._note(self.table.finish())

    def fields(self, name, *keys):
        found = [event.fields for event in self.said if event.name == name][-1]
        return tuple(found[key] for key in keys)

    def _note(self, events):
        self.said += events
        return [event.name for event in events]


def test_turns_go_round_and_a_pass_is_one_tap():
    game = Game("", players=3)
    game.show("r1")
    assert game.press("Pass") == ["passed"]
    game.show("r1 r2")
    assert game.fields("placed", "player", "cell", "piece") == (3, "b1", "r2")
    game.press("It is Player 2's turn")
    assert game.table.state()["prompt"] == "Player 2 to play."


def test_a_swap_is_inferred_from_one_photo():
    game = Game()
    assert game.show("b3s . g1 . y5/b2 . r1 . y0") == ["placed", "swapped"]
    assert game.fields("placed", "cell", "piece") == ("c2", "b3s")
    assert game.fields("swapped", "columns") == (["a", "c"],)


@pytest.mark.parametrize("start", [START, "g1 . . . y5/r1 . . . y0"])
def test_columns_lifted_out_in_mid_swap_are_no_fault_and_no_take_back(start):
    game = Game(start)
    game.show(START)
    assert game.show("g1 . b3s . y5/r1 . b2 . y0") == ["placed"]
    assert game.show("g1 . . . y5/r1 . . . y0") == []
    assert game.show(". . g1 . y5/. . r1 . y0") == []
    assert game.show("b3s . g1 . y5/b2 . r1 . y0") == ["swapped"]


@pytest.mark.parametrize(
    "held",
    [
        ". . g1 . y5/. . r1 . y0",
        ". . b3s . g1/. . b2 . r1",
        ". . b3s g1/. . b2 r1",
        ". . b3s . y5/g1 . b2 . y0",  # It hangs a row low, so that its top tile is at the foot.
        ". . b3s . y5/y4 . b2 . y0",  # Something behind the gap looks like a tile.
    ],
)
def test_a_channel_held_in_front_of_the_tray_in_mid_swap_is_no_fault(held):
    game = Game()
    game.show("g1 . b3s . y5/r1 . b2 . y0")
    assert game.show(held) == []
    assert game.show(". . b3s/. . b2") == []
    assert game.show("y5 . b3s . g1/y0 . b2 . r1") == ["swapped"]


def test_a_lone_push_tile_that_is_swapped_is_not_pushed_out_by_its_twin():
    game = Game("y2p . . . . . g1")
    for rows in ("y2p . b3s . . . g1", ". . b3s . . . g1", ". . b3s . y2p . g1"):
        game.show(rows)
    assert [said.name for said in game.said[1:]] == ["placed", "swapped"]
    assert game.show("r0 . b3s . y2p . g1") == ["placed"]


def test_a_faintly_seen_tile_that_is_lifted_out_to_swap_was_still_there():
    game = Game("")
    game.show(". . . g2", d1={"g2": 0.93, ".": 0.07})
    assert game.show("b2s . . g2", d1={"g2": 0.7, ".": 0.3}) == ["placed"]
    assert game.show("b2s") == []
    assert game.show("b2s g2") == ["swapped"]


def test_a_tile_taken_back_off_a_push_tile_was_not_pushed_down():
    game = Game("")
    game.show("y2p")
    assert game.show("y1/y2p") == ["placed"]
    assert game.show("y2p") == ["taken_back"]


def test_a_lifted_column_whose_top_cell_still_looks_filled_is_no_fault():
    game = Game("y1 . ./g1 . ./r1 . b2")
    game.show("y1 . ./g1 . b3s/r1 . b2")
    assert game.show("y1 . ./. . b3s/. . b2") == []


def test_a_falling_tile_is_no_fault_and_no_move():
    game = Game()
    assert game.show(". . b3/././g1 . . . y5/r1 . b2 . y0") == []
    assert game.show("g1 . b3 . y5/r1 . b2 . y0") == ["placed"]


def test_a_tile_in_the_air_does_not_hold_up_the_move_before_it():
    game = Game()
    assert "placed" in game.show(". . . . . . r4/././g1 . b3 . y5/r1 . b2 . y0")


@pytest.mark.parametrize("halfway", [False, True])
def test_a_push_is_announced_where_the_tile_ends_up(halfway):
    game = Game()
    if halfway:
        assert game.show("g3p/g1 . . . y5/r1 . b2 . y0") == []
    assert game.show("g3p . . . y5/g1 . b2 . y0") == ["placed", "pushed"]
    assert game.fields("placed", "cell", "piece") == ("a2", "g3p")
    assert game.fields("pushed", "column", "piece") == ("a", "r1")


def test_a_push_on_a_lone_tile_and_on_a_full_column_is_seen():
    game = Game("b2/b1/g1/g0/r0/r5 . y1")
    assert game.show("b2/b1/g1/g0/r0/r5 . g3p") == ["placed", "pushed"]
    assert game.show("b4p/b2/b1/g1/g0/r0 . g3p") == ["placed", "pushed"]


def test_a_push_tile_makes_no_line_until_it_is_pushed():
    game = Game("r4/r2/r0")
    assert game.show("r3p/r4/r2/r0") == []
    assert game.finish() == ["ended"]
    assert game.fields("ended", "winner") == (None,)


def test_a_swap_reveals_a_misread_symbol_and_the_record_is_mended():
    game, misread = Game(), {"b3": 0.95, "b3s": 0.05}
    game.show("g1 . b3 . y5/r1 . b2 . y0", c2=misread)
    said = game.show("b3 . g1 . y5/b2 . r1 . y0", a2=misread)
    assert [name for name in said if name != "question"] == ["corrected", "swapped"]
    assert game.show("b3 . g1 . y5/b2 . r1 . y0 y1", a2=misread) == ["placed"]
    game.finish()
    game.said = list(with_hindsight(game.said))
    assert [e.fields["piece"] for e in game.said if e.name == "placed"] == ["b3s", "y1"]


def test_a_push_reveals_a_misread_symbol():
    game = Game()
    game.show("g3 . . . y5/g1 . b2 . y0", a2={"g3": 0.95, "g3p": 0.05})
    assert game.fields("placed", "piece") + game.fields("pushed", "piece") == ("g3p", "r1")


@pytest.mark.parametrize(
    ("rows", "kind", "cell", "words"),
    [
        ("g1 . r4 . y5/r1 . b2 . y0", "no_match", "c2", "(c2) matches no neighbour"),
        ("r4p . . . y5/g1 . b2 . y0", "no_match", "a2", "red 1 back at the bottom"),
        ("r4s . g1 . y5/b2 . r1 . y0", "no_match", "a2", "(a) and column 3 from the left (c) back"),
        (". . . . y5/r1 . b2 . y0", "removed", "a2", "green 1 has been taken out"),
        (". . . . y5/g1 . b2 . y0", "removed", "a1", "red 1 has been taken out"),
        ("g1 . . . y5/r1 . . . y0", "removed", "c1", "Put it back in column 3"),
        ("b3 . g1 . y5/b2 . r1 . y0", "swapped", "a1", "(c) were swapped with no Swap tile"),
        ("y5 . . . g1/y0 . b2 . r1", "swapped", "e2", "(e) were swapped with no Swap tile"),
        ("g3 . . . y5/g1 . b2 . y0", "pushed", "a2", "(a) was pushed with no Push tile"),
        ("g1 . . . y5/r1 . . . y0 . b2", "moved", "g1", "Put the blue 2 back in column 3"),
    ],
)
def test_a_fault_is_named_and_seen_to_be_put_right(rows, kind, cell, words):
    game = Game()
    assert game.show(rows) == ["illegal"]
    assert game.fields("illegal", "kind") == (kind,)
    assert cell in game.said[-1].fields["cells"]
    assert words in game.said[-1].message
    assert game.show(START) == ["restored"]


def test_a_forgotten_push_is_flagged():
    game = Game()
    game.show("g3p/g1 . . . y5/r1 . b2 . y0")
    game.show("g3p/g1 . . . y5/r1 . b2 . y0 y1")
    assert game.fields("illegal", "kind") == ("no_push",)
    assert game.show("g3p . . . y5/g1 . b2 . y0 y1") == ["restored", "placed", "pushed", "placed"]


def test_play_goes_on_over_a_fault_that_is_left_standing():
    game = Game()
    game.show("g1 . r4 . y5/r1 . b2 . y0")
    game.show("g1 . r4 . y5/r1 . b2 . y0 y1")
    game.show("g1 . r4 . y5/r1 . b2 . y0 y1 y2")
    assert game.fields("placed", "player", "cell") == (2, "g1")
    assert game.table.state()["fault"] is None


def test_a_doubtful_neighbour_gets_the_benefit_of_the_doubt():
    game, doubt = Game(""), {"b2": 0.7, "b4": 0.3}
    game.show("b2", a1=doubt)
    assert game.show("b2 r4", a1=doubt) == ["placed"]


@pytest.mark.parametrize(
    ("start", "rows", "by", "shared"),
    [
        ("r1 g1 b1", "r1 g1 b1 y1", "number", "1"),
        ("g3/r0 r2 r4 . . r5", "g1s/g3/r0 r2 r4 r5", "colour", "red"),
        (". . . r5/r0 r2 r4 b4", ". . . g5p/r0 r2 r4 r5", "colour", "red"),
    ],
)
def test_a_win_is_announced_with_its_line_and_what_it_shares(start, rows, by, shared):
    game = Game(start)
    mover = game.table.referee.player
    assert game.show(rows)[-1] == "question"
    assert game.answer(f"Player {mover}") == ["won"]
    expected = (mover, ["a1", "b1", "c1", "d1"], by, [shared])
    assert game.fields("won", "player", "cells", "by", "shared") == expected


def test_a_swap_tile_that_completes_a_line_wins_though_the_swap_is_made_too():
    game = Game.played("r0 r2 r4")
    assert game.show(". r2 r4 r1s . . r0") == ["placed", "swapped", "won"]


def test_minus_2_reminds_the_next_player():
    game = Game("", players=4)
    assert game.show("r2m") == ["placed", "minus_2"]
    assert game.table.state()["details"]["minus_2"] == 2
    game.press("Pass")
    assert game.table.state()["details"]["minus_2"] is None


def test_a_draw_is_declared_only_from_a_tile_list_that_has_proved_right():
    for tiles, events in [("g1 b5", ["placed", "drawn"]), ("b5", ["placed"])]:
        game = Game("r1 r2 g2 g1 r1 r2", options={"tiles": f"r1 r2 g2 r1 r2 g2 {tiles}"})
        assert game.show("r1 r2 g2 g1 r1 r2 g2") == events


def test_a_push_can_be_taken_back():
    game = Game()
    game.show("g3p . . . y5/g1 . b2 . y0")
    assert game.show(START) == ["taken_back"]
    assert game.table.state()["board"] == spelt(START)


def test_moves_missed_between_photos_are_recovered():
    game = Game()
    game.show("g3p . b4 . y5/g1 . b2 . y0 y1")
    assert [event.name for event in game.said].count("placed") == 3
    assert game.table.state()["board"] == spelt("g3p . b4 . y5/g1 . b2 . y0 y1")


def test_a_record_rebuilds_the_game(tmp_path):
    game = Game("", records=tmp_path)
    for number, photo in enumerate(random_boards(3)):
        game.table.see(photo_of(UNO_QUATRO, photo), number, photo=True)
    played = game.table.referee
    resumed = Driven.resume(game.table.suspend()).referee
    assert resumed == played
    assert resumed.board == photo


@pytest.mark.parametrize(
    ("seen", "kind"),
    [
        (". . r4s/. . r1p/y5 . b0/b3 . r0", "swapped"),
        (". . ./r4s . ./r1p . y5/b0 . b3", "removed"),
    ],
)
def test_a_fault_that_changes_many_cells_is_not_explained_by_tiles_that_nobody_sees(seen, kind):
    game = Game("r4s . ./r1p . ./b0 . y5/r0 . b3")
    assert game.show(seen) == ["illegal"]
    assert game.fields("illegal", "kind") == (kind,)


def test_a_tile_that_is_never_pushed_was_no_push_tile():
    game, misread = Game(), {"b3p": 0.8, "b3": 0.2}
    game.show("g1 . b3 . y5/r1 . b2 . y0", c2=misread)
    game.show("g1 . b3 . y5/r1 . b2 . y0 y1", c2=misread)
    assert game.table.state()["board"] == spelt("g1 . b3 . y5/r1 . b2 . y0 y1")


def test_a_forgotten_swap_is_flagged():
    game = Game("r1 r2 g2 g1 b1 b0")
    game.show("r1 r2 g2 g1 b1 b0 y0")
    game.show("r3s/r1 r2 g2 g1 b1 b0 y0")
    assert game.table.state()["prompt"] == "Player 2 to swap two columns."
    game.show("r3s g3/r1 r2 g2 g1 b1 b0 y0")
    assert game.fields("illegal", "kind") == ("no_swap",)


@pytest.mark.parametrize(("answer", "events"), [("Yes", []), ("No", ["illegal"])])
def test_a_swap_that_could_have_left_no_trace_is_asked_about(answer, events):
    game = Game("")
    game.show("b3s")
    assert game.show("b3s . . y1") == ["placed", "question"]
    assert [said.name for said in game.table.answer(answer)] == events
    assert game.table.state()["question"] is None


def test_a_doubtful_line_is_asked_about_and_won_by_the_answer():
    game = Game.played("r1 g1 b1")
    assert game.show("r1 g1 b1 b7", d1={"b7": 0.6, "b1": 0.4}) == ["placed", "question"]
    assert (
        game.said[-1].message == "Are the pieces on the marked cells (a1, b1, c1, d1) all number 1?"
    )
    said = game.table.answer("Yes")
    assert (said[-1].name, said[-1].fields["player"]) == ("won", 2)


@pytest.mark.parametrize("players", [2, 3])
def test_minus_2_is_ordered_once_though_everyone_passes(players):
    game = Game("", players=players)
    game.show("r2m")
    for _ in range(players):
        game.press("Pass")
    state = game.table.state()
    assert (state["prompt"], state["details"]["minus_2"]) == ("Player 2 to play.", None)


def test_a_win_after_a_pass_that_nobody_tapped_in_can_be_given_to_its_player():
    game = Game.played("r1 g1 b1", players=3)
    assert game.show("r1 g1 b1 y1")[-1] == "won"
    assert game.press("That was Player 2's move")[-2:] == ["reopened", "won"]
    assert game.table.state()["winner"] == 2


@pytest.mark.parametrize("later", ["b3/b1/r1", "b3/./r1"])
def test_a_game_is_joined_with_no_tile_floating_and_its_doubt_is_said_once(later):
    game = Game("b3/./r1")
    game.before = board(later)
    game.show(later)
    assert [said.name for said in game.said if said.name != "corrected"] == ["started", "unclear"]
    assert not floating_tiles(UNO_QUATRO, game.table.referee.board)


def test_a_hand_that_hovers_by_a_lone_push_tile_has_not_pushed_its_twin_in():
    game = Game("g1 . . . y5/r1 . g3p . y0")
    player = game.table.referee.player
    assert not game.film(photo_of(UNO_QUATRO, game.before), 1)
    assert game.show("g1 . . . y5/r1 . g3p . y0 y1") == ["placed"]
    assert game.said[-1].fields == {"player": player, "cell": "f1", "piece": "y1"}


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("winner", [1, 2])
def test_in_a_game_that_was_joined_it_asks_who_made_the_winning_move(players, winner):
    game = Game("r1 g1 b1", players=players)
    assert game.show("r1 g1 b1 y1") == ["placed", "question"]
    said = game.table.answer(f"Player {winner}")
    assert [each.fields["player"] for each in said if each.name == "won"] == [winner]


def test_after_a_board_was_taken_as_it_stood_it_asks_who_made_the_winning_move():
    game = Game.played("r1 r2 b2")
    assert game.show("r1 r2 . . . . b2") == ["illegal"]
    game.table.apply(Accept())
    game.show("r1 r2 r4 . . . b2")
    assert not game.said[-1].fields.get("guessed")
    assert game.show("r1 r2 r4 r5 . . b2") == ["placed", "question"]
    assert game.said[-1].message.startswith("Who played")

import json
from dataclasses import replace

import numpy as np
import pytest

from foureyes.engine.errors import InputError
from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quadroplace.rules import DARK, LIGHT
from foureyes.referee.protocol import Settings
from tests.engine.quadroplace.boards import DARK_HOME, LIGHT_HOME, board_of, cells
from tests.referee.driven import Driven
from tests.referee.sight import photo_of

CORNER, CENTRE = "a1 h8 a2 h7 b1 a8 b2", "c3 h8 c4 h7 d3 a8 d4"
# On hard, with dark to move: d2-d3 surrounds d4, and g2-g3 makes the diagonal e1 to h4.
HARD_DARK, HARD_LIGHT = "c4 e4 d5 d2 e1 f2 g2 h4 a1 b1", f"d4 {LIGHT_HOME[:-3]}"


class Photos:
    """A table that is shown a photo after each touch."""

    def __init__(self, rules="easy", dark="", light="", *, records=None, **options):
        self.table = Driven(Settings("quadroplace", rules, options=options), records)
        self.board, self.frame, self.seconds = list(board_of(dark, light)), -1, 0.0
        self.before = None
        self.started = self.touch()

    def touch(self, dark="", light="", off="", *, after=1.0):
        for content, names in ((0, off), (DARK, dark), (LIGHT, light)):
            for cell in cells(names):
                self.board[cell] = content
        self.frame, self.seconds = self.frame + 1, self.seconds + after
        reading, self.before = photo_of(QUADROPLACE, self.board, before=self.before), [*self.board]
        self.said = [
            e.to_json() for e in self.table.see(reading, self.frame, self.seconds, photo=True)
        ]
        return [said["event"] for said in self.said]

    def place(self, names, first=DARK):
        for turn, name in enumerate(names.split()):
            said = self.touch(**{"dark" if (turn + first) % 2 else "light": name})
            assert said[0] == "placed"
        return said

    def clear(self):
        self.board = list(QUADROPLACE.empty_board)
        return self.touch()

    @property
    def details(self):
        return json.loads(json.dumps(self.table.state()["details"], allow_nan=False))


def moving(rules="medium", dark=DARK_HOME, light=LIGHT_HOME):
    """All pieces are placed, and light has just moved."""
    photos = Photos(rules, dark, light)
    assert photos.touch(light="a7", off="a8") == ["moved"]
    return photos


def test_whoever_places_first_is_player_one():
    photos = Photos()
    photos.touch(light="c3")
    assert (
        photos.said[0].items()
        >= {"event": "placed", "player": 1, "cell": "c3", "piece": "o"}.items()
    )
    photos.touch(dark="d5")
    assert photos.said[0]["player"] == 2


def test_a_first_piece_of_doubtful_colour_is_settled_by_the_second():
    table, (first, second) = Driven(Settings("quadroplace")), cells("c3 f6")
    table.see(photo_of(QUADROPLACE, board_of()), 0)
    table.see(photo_of(QUADROPLACE, board_of("c3"), cells={first: ({DARK: 0.6, LIGHT: 0.4}, 1)}), 1)
    said = table.see(photo_of(QUADROPLACE, board_of("f6", "c3")), 2)
    assert [each.fields["player"] for each in said if each.name == "placed"] == [2]
    assert {table.referee.board[first], table.referee.board[second]} == {LIGHT, DARK}


@pytest.mark.parametrize("third", ["dark", "light"])
def test_if_the_first_two_pieces_appear_together_the_third_shows_who_started(third):
    photos = Photos()
    assert photos.touch(dark="c3", light="f6") == ["placed", "placed"]
    assert all(said["guessed"] for said in photos.said)
    assert photos.touch(**{third: "a2"})[-1] == "placed"
    assert photos.said[-1]["player"] == 1


def test_a_piece_that_is_captured_between_two_photos_is_still_recorded():
    photos = Photos("hard")
    photos.place("c4 a8 e4 b8 d5")
    assert photos.touch(dark="d3") == ["placed", "placed", "captured"]
    assert [said["cell"] for said in photos.said] == ["d4", "d3", "d4"]


def test_a_whole_match_is_scored_and_the_next_one_begins():
    photos = Photos()
    for number, names in enumerate([CORNER, CENTRE, CORNER]):
        assert photos.place(names, first=(DARK, LIGHT)[number % 2]) == ["placed", "won"]
        assert photos.clear() == ["round_started"]
    assert photos.place(CORNER, first=LIGHT) == ["placed", "won", "match_over"]
    assert (photos.said[-1]["winner"], photos.said[-1]["scores"]) == (2, [2, 4])
    assert [row["points"] for row in photos.details["sheet"]] == [1, 3, 1, 1]
    assert photos.clear() == ["ended", "started"]
    assert photos.said[0]["winner"] == 2


def test_clearing_bit_by_bit_from_the_winning_piece_keeps_the_score():
    photos = Photos()
    photos.place(CENTRE)
    assert photos.touch(off="d4") == photos.touch(dark="e1", off="c3 h8") == []
    assert photos.clear() == ["round_started"]
    assert photos.details["scores"] == [3, 0]
    assert photos.table.referee.player == 2


def test_the_empty_board_between_rounds_need_not_be_seen():
    photos = Photos()
    photos.place(CENTRE)
    photos.board = list(board_of("e5", "c3"))
    assert photos.touch() == ["round_started", "placed", "placed"]
    assert [said["player"] for said in photos.said] == [2, 2, 1]


def test_a_later_round_that_is_swept_away_starts_again_with_the_score_kept():
    photos = Photos()
    photos.place(CENTRE)
    photos.clear()
    photos.place("a1 b1 c1 d1 e1", first=LIGHT)
    assert photos.clear() == ["round_started"]
    assert (photos.details["round"], photos.details["scores"]) == (2, [3, 0])


@pytest.mark.parametrize(("names", "winner"), [(CENTRE, 1), (CENTRE[:-3], None)])
def test_a_source_that_ends_between_rounds_is_won_by_the_leader(names, winner):
    photos = Photos()
    photos.place(names)
    assert photos.table.finish()[-1].fields["winner"] == winner


@pytest.mark.parametrize(
    ("rules", "touch", "kind"),
    [
        ("medium", {"light": "c5", "off": "c6"}, "wrong_turn"),
        ("medium", {"dark": "d4", "off": "c3"}, "diagonal_step"),
        ("medium", {"dark": "c5", "off": "c3"}, "no_line"),
        ("medium", {"dark": "c4"}, "too_many"),
        ("medium", {"off": "c6"}, "removed"),
        ("medium", {"dark": "c6", "light": "c3"}, "swapped"),
        ("medium", {"dark": LIGHT_HOME.replace("a8", "a7")}, "sides_alike"),
        ("medium", {"dark": "c4", "off": "c3 c6"}, "no_pattern"),
        ("hard", {"dark": "c4", "off": "c3 c6"}, "no_pattern"),
        ("hard", {"off": "c6"}, "no_pattern"),
    ],
)
def test_a_fault_is_named_and_its_repair_is_noticed(rules, touch, kind):
    photos = moving(rules)
    before = photos.board.copy()
    assert photos.touch(**touch) == ["illegal"]
    assert photos.said[0]["kind"] == kind
    photos.board = before
    assert photos.touch() == ["restored"]
    assert photos.touch(dark="c4", off="c3") == ["moved"]


@pytest.mark.parametrize(
    ("touch", "kind"),
    [
        ({"light": "e5"}, "wrong_turn"),
        ({"dark": "e5 e2"}, "extra"),
        ({"dark": "a3", "off": "a2"}, "moved"),
        ({"off": "a2"}, "removed"),
    ],
)
def test_faults_while_placing_are_named(touch, kind):
    photos = Photos()
    photos.place("a1 h8 a2 h6 c1 f8")
    assert photos.touch(**touch) == ["illegal"]
    assert photos.said[0]["kind"] == kind


def test_a_fault_says_how_to_put_it_right():
    photos = moving()
    photos.touch(dark="d4", off="c3")
    assert photos.said[0]["message"].endswith(
        "and put it back in row 3 from the near edge, cell 3 from the left edge (c3)."
    )


def test_a_piece_may_be_lifted_and_put_down_later():
    photos = moving()
    assert photos.touch(off="c3") == []
    assert photos.touch(dark="c4") == ["moved"]
    assert photos.said[0].items() >= {"from": "c3", "cell": "c4", "piece": "x"}.items()


def test_a_move_can_be_taken_back():
    photos = moving()
    photos.touch(dark="c4", off="c3")
    assert photos.touch(dark="c3", off="c4") == ["taken_back"]


def test_a_jump_that_rests_on_its_way_is_one_jump():
    photos = moving(dark=DARK_HOME.replace("h3", "e3"))
    assert photos.touch(dark="e4", off="e3") == ["moved"]
    assert photos.touch(dark="e7", off="e4") == ["taken_back", "jumped"]
    assert (photos.said[1]["from"], photos.said[1]["cell"]) == ("e3", "e7")


@pytest.mark.parametrize(
    ("touches", "events"),
    [
        ([("d3", "d2 d4")], "moved captured"),
        ([("d3", "d2"), ("", "d4")], "moved captured"),
        ([("", "d4"), ("", "d2"), ("d3", "")], "moved captured"),
        ([("g3", "g2"), ("a4", "")], "moved recovered"),
        ([("a4", ""), ("g3", "g2")], "moved recovered"),
        ([("g3", "g2"), ("g2", "")], "moved recovered"),
    ],
)
def test_a_turn_on_hard_may_take_several_touches_in_any_order(touches, events):
    photos = moving("hard", HARD_DARK, HARD_LIGHT)
    said = [name for dark, off in touches for name in photos.touch(dark=dark, off=off)]
    assert said == events.split()
    assert list(photos.table.referee.board) == photos.board
    assert photos.touch(light="a8", off="a7") == ["moved"]


@pytest.mark.parametrize(
    ("touch", "kind"), [({"off": "d4"}, "no_pattern"), ({"dark": "a4"}, "no_recovery")]
)
def test_a_later_touch_that_was_not_earned_is_a_fault(touch, kind):
    photos = moving("hard", HARD_DARK, HARD_LIGHT)
    photos.touch(dark="e3", off="e4")
    assert photos.touch(**touch) == ["illegal"]
    assert photos.said[0]["kind"] == kind


def test_the_time_spent_on_a_capture_is_the_capturers():
    photos = moving("hard", HARD_DARK, HARD_LIGHT)
    photos.touch(dark="d3", off="d2", after=10)
    assert photos.details["capturable"] == ["d4"]
    photos.touch(off="d4", after=5)
    assert photos.details["clocks"] == [1, 15]


def test_the_clocks_run_from_the_photos_own_times_and_end_the_round():
    photos = Photos(time_limit=60)
    photos.touch(dark="a1", after=300)
    photos.touch(light="h8", after=40)
    assert photos.touch(after=19) == []
    assert (photos.details["clocks"], photos.details["time_left"]) == ([19, 40], 1)
    assert photos.touch(after=2) == ["won"]
    assert photos.said[0].items() >= {"player": 1, "how": "time", "points": 0.5}.items()


def test_the_clocks_can_be_stopped():
    photos = Photos(time_limit=60)
    photos.touch(dark="a1")
    photos.table.press("Stop the clocks")
    assert photos.touch(after=500) == []
    photos.table.press("Start the clocks")
    photos.touch(after=3)
    assert photos.details["clocks"] == [0, 3]


@pytest.mark.parametrize("limit", [0, -5, "ten", float("nan"), True])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises(InputError, match="time limit"):
        Photos(time_limit=limit)


@pytest.mark.parametrize(
    ("dark", "light", "cause"),
    [(f"{DARK_HOME} a4", LIGHT_HOME, "13 dark pieces"), (DARK_HOME, "", "cannot be told apart")],
)
def test_joining_an_impossible_board_names_the_cause(dark, light, cause):
    photos = Photos("easy", dark, light)
    assert photos.started == ["started", "unclear"]
    assert cause in photos.said[1]["message"]


def test_a_fault_can_be_accepted_and_then_either_side_may_move():
    photos = moving()
    photos.touch(dark="d4", off="c3")
    photos.table.accept()
    assert photos.touch(light="a8", off="a7") == ["moved"]


def test_correcting_the_winning_piece_away_takes_back_its_points():
    photos = Photos()
    photos.place(CENTRE)
    photos.table.correct(*cells("d4"), 0)
    assert (photos.details["scores"], photos.table.referee.player) == ([0, 0], 1)


def test_the_page_is_given_the_threats():
    photos = Photos()
    photos.place("c3 h8 c4 h7 d3")
    assert photos.details["threats"] == [{"player": 1, "cell": "d4", "points": 3}]


def test_a_match_is_resumed_from_its_record(tmp_path):
    photos = Photos("hard", records=tmp_path, time_limit=90)
    photos.place(CENTRE)
    photos.clear()
    photos.place("d4 c4 a8 e4 b8 d5 h8 d3", first=LIGHT)
    assert photos.touch(off="d4") == ["captured"]
    played = photos.table.referee
    assert Driven.resume(photos.table.suspend()).referee == played


def test_play_that_goes_on_past_a_wrong_turn_is_followed_after_one_warning():
    photos = Photos()
    photos.place("a1 h8 c3 f6 e1")
    said = photos.touch(dark="b7")
    for turn, name in enumerate(["g2", "d8", "h4", "a5"]):
        said += photos.touch(**{"light" if turn % 2 else "dark": name})
    assert said.count("illegal") == 1
    assert said[-2:] == ["placed", "placed"]
    assert photos.table.state()["board"] == QUADROPLACE.format_board(photos.board)


def test_a_view_that_calls_each_side_by_the_others_name_shows_only_the_new_move():
    photos = Photos()
    photos.place("a1 h7 c3 f6")
    photos.board = [side and DARK + LIGHT - side for side in photos.board]
    photos.before = [*photos.board]
    assert photos.touch(light="e2") == ["placed"]
    assert (photos.said[0]["player"], photos.said[0]["piece"]) == (1, "x")


def test_a_fault_is_seen_to_be_mended_in_a_view_that_exchanges_the_sides_names():
    photos = Photos()
    photos.place("a1 h7 c3 f6")
    assert photos.touch(dark="c4", off="c3") == ["illegal"]
    photos.board = list(board_of("h7 f6", "a1 c3"))
    assert photos.touch() == ["restored"]


def test_a_diagonal_step_between_photos_from_any_angle_is_a_fault_and_not_several_moves():
    photos = moving()
    photos.before = None
    assert photos.touch(dark="d4", off="c3") == ["illegal"]
    assert photos.said[0]["kind"] == "diagonal_step"


@pytest.mark.parametrize("how", ["lifted", "undone"])
def test_after_a_take_back_each_player_keeps_the_time_that_they_used(how):
    photos = Photos()
    photos.place("a1 h8")
    photos.touch(dark="c3", after=10)
    photos.touch(after=20, off="c3" * (how == "lifted"))
    if how == "undone":
        photos.table.undo()
    photos.touch(off="c3", after=3)
    assert photos.details["clocks"] == [13, 21]


def test_a_restart_in_mid_turn_keeps_the_time_of_that_turn(tmp_path):
    photos = Photos(records=tmp_path)
    photos.place("a1 h8")
    photos.table.wait(9, photos.seconds + 42)
    photos.table.suspend()
    assert Driven.resume(tmp_path).state()["details"]["clocks"] == [42, 1]


def test_a_rematch_begun_with_a_won_round_on_the_board_starts_from_nothing():
    photos = Photos()
    photos.place(CENTRE)
    assert [said.name for said in photos.table.new_game()] == ["ended", "started"]
    assert photos.clear() == []
    assert photos.details["scores"] == [0, 0]


@pytest.mark.parametrize("slipped", [0.02, 0.15, 0.5])
def test_a_photo_from_overhead_and_another_side_shows_one_move_though_many_cells_change(slipped):
    photos = Photos()
    photos.place("b1 f8 c2")
    turned = np.array(board_of("b1 c2", "f8 e4"))[list(QUADROPLACE.turns()[1])]
    seen = replace(photo_of(QUADROPLACE, turned, before=photos.board), slipped=slipped)
    (said,) = photos.table.see(seen, 9, photo=True)
    assert (said.name, said.fields["cell"]) == ("placed", "e4")

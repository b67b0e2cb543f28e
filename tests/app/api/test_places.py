import json
import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest

import foureyes
from foureyes.api.places import Places
from foureyes.calibration.lens import Optics
from foureyes.games.registry import GAMES
from foureyes.vision.reading.spares import Spares

ROOT = Path(__file__).parents[3]
HANDED = ROOT / "fixtures/pictures/quarto-handed.jpg"
TRACED = ROOT.parent / "shared/traced-games"


@pytest.fixture(scope="module")
def verdict():
    return foureyes.read(HANDED)


def test_board_coordinates_follow_the_cells_names_both_ways(verdict):
    for cell, point in {"a1": (0, 0), "c2": (2, 1), "a4": (0, 3)}.items():
        assert verdict.to_picture(*point) == pytest.approx(verdict.centres[cell], abs=0.1)
        assert verdict.to_board(*verdict.centres[cell]) == pytest.approx(point, abs=0.01)
    top = verdict.to_picture(2, 1, height=1.5)
    assert top[1] < verdict.centres["c2"][1] - 20
    assert verdict.to_board(*top, height=1.5) == pytest.approx((2, 1))


def test_coordinates_hold_in_a_reduced_picture_through_a_bent_and_mirrored_lens():
    view = GAMES.reader("quarto").read(cv2.imread(HANDED))
    optics = Optics(view.pose.picture_size, -0.2, mirrored=True)
    bent = type(view)(view.kind, optics.seen_pose(view.pose), view.reading, view.board, ())
    places = Places(bent, scale=3)
    assert places.to_board(*places.centres["d3"]) == pytest.approx((3, 2), abs=0.01)
    assert places.to_board(*places.to_picture(-1, 2, 1), 1) == pytest.approx((-1, 2), abs=0.01)


def test_the_spares_and_the_hand_are_read_when_asked_for_even_after_pickling(verdict):
    kept = pickle.loads(pickle.dumps(foureyes.read(HANDED)))
    assert (kept.hand, kept.spares) == ("a", verdict.spares)
    handed, *others = kept.spares
    assert handed.piece == "a"
    assert not {spare.piece for spare in kept.spares} & set(kept.board)
    assert all(np.hypot(*np.subtract(handed.point, other.point)) > 1.5 for other in others)
    assert kept.to_picture(*handed.point) == pytest.approx(handed.centre, abs=0.2)


def test_advice_takes_a_picture_or_a_verdict_with_its_hand_and_rules(verdict):
    typed = foureyes.advise(verdict.board, "a")
    for given in (verdict, HANDED, str(HANDED), cv2.imread(HANDED)):
        advice = foureyes.advise(given)
        assert (advice.move, advice.fields["hand"]) == (typed.move, "a")
    assert foureyes.advise(verdict, "3").fields["hand"] == "3"
    assert "margin" in foureyes.advise(foureyes.read(HANDED, rules="points"), seconds=0.1).fields


def test_what_cannot_be_answered_is_refused_with_the_cause(verdict):
    nothing = foureyes.read(np.zeros((64, 64), np.uint8))
    assert (nothing.spares, nothing.hand) == ([], None)
    for cause, call in {
        "no board was found": lambda: nothing.to_board(1, 1),
        "No board found": lambda: foureyes.advise(nothing),
        "must be a number": lambda: verdict.to_picture("a1", 0),
        "no such file": lambda: foureyes.advise("gone.jpg"),
        "shows quarto": lambda: foureyes.advise(verdict, game="quadroplace"),
    }.items():
        with pytest.raises(foureyes.InputError, match=cause):
            call()


def rotated(image, degrees, shift=0):
    move = cv2.getRotationMatrix2D(np.divide(image.shape[1::-1], 2), degrees, 1)
    move[0, 2] += shift
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE), move


def test_a_referees_places_keep_the_games_cell_names_when_the_board_turns():
    image, referee = cv2.imread(ROOT / "games/quarto/demo/04.jpg"), foureyes.Referee()
    referee.see(image)
    centres, points = referee.centres, {spare.piece: spare.point for spare in referee.spares}
    turned, move = rotated(image, -20)
    assert foureyes.read(turned).board != referee.board
    referee.see(turned)
    for cell, (x, y) in centres.items():
        assert referee.centres[cell] == pytest.approx(move @ (x, y, 1), abs=8)
    assert referee.to_board(*referee.centres["c2"]) == pytest.approx((2, 1), abs=0.01)
    named = [spare for spare in referee.spares if spare.piece and spare.piece in points]
    assert len(named) >= 6
    assert np.median([np.hypot(*np.subtract(s.point, points[s.piece])) for s in named]) < 0.2


def test_a_referees_centres_follow_a_camera_that_drifts_between_readings():
    image, referee = cv2.imread(ROOT / "games/quarto/demo/04.jpg"), foureyes.Referee()
    referee.see(image, 0)
    x, y = referee.centres["b2"]
    for frame in range(1, 7):
        referee.see(rotated(image, 0, 2 * frame)[0], frame / 10)
    assert referee.centres["b2"] == pytest.approx((x + 12, y), abs=3)


@pytest.mark.skipif(not TRACED.is_dir(), reason="needs the path-traced games in ../shared")
@pytest.mark.parametrize("game", ["21-at-35", "23-at-82"])
def test_in_a_traced_game_the_hand_is_the_piece_that_is_played_next(game):
    moves = json.loads((TRACED / game / "truth.json").read_text())["moves"]
    assert foureyes.read(TRACED / game / "05.jpg").hand == f"{moves[5][1]:x}"


def test_a_spare_is_none_of_the_pieces_on_the_board_and_a_mug_is_no_spare():
    chances = np.zeros((2, 16))
    chances[0, [2, 3]] = 0.6, 0.4
    chances[1, 7] = 0.1
    spares = Spares(np.array([[6.0, 0], [-3, 0]]), chances)
    assert [content for _, content in spares.named((0,) * 16)] == [None]
    assert spares.handed((3,) + (0,) * 15) == 4

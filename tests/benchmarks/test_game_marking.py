"""The rendered-game benchmark's scripts and marks, with perfect readings in place of pictures."""

from dataclasses import replace

import pytest

from benchmarks.game_marking import Hearing, by_game, failures
from foureyes.games.registry import GAMES
from foureyes.referee import inputs
from foureyes.referee.story import with_hindsight
from tests.referee.driven import Driven
from tests.referee.sight import photo_of
from training.films.scripts import script_for


def refereed(script):
    grid, table, heard = GAMES.grid(script.settings.game), Driven(script.settings), []
    for index, beat in enumerate(script.beats):
        events = [said for _ in range(beat.passes) for said in table.apply(inputs.Press("pass"))]
        before = script.beats[index - 1].board if index else None
        events += table.see(photo_of(grid, beat.board, before=before), index, photo=True)
        heard += [(index, said) for said in events]
    return heard + [(index, said) for said in table.finish()]


def kinds(script, heard, told=None):
    told = told or list(with_hindsight(said for _, said in heard))
    return {kind for kind, _ in failures(script, Hearing(heard, told))}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", list(GAMES))
def test_a_perfect_reader_has_no_failure(game, seed):
    script = script_for(game, seed)
    assert kinds(script, refereed(script)) == set()


@pytest.mark.parametrize("game", list(GAMES))
def test_each_kind_of_failure_is_noticed(game):
    script = script_for(game, 3)
    heard = refereed(script)

    def without(name):
        return [(beat, said) for beat, said in heard if said.name != name]

    def early(name):
        return [(1 if said.name == name else beat, said) for beat, said in heard]

    one_player = [
        (beat, replace(said, fields={**said.fields, "player": 1})) for beat, said in heard
    ]
    told = [said for _, said in one_player]
    assert kinds(script, one_player, told) >= {"wrong record", "wrong move stated"}
    assert kinds(script, without("won")) == {"winner not announced"}
    assert kinds(script, without("illegal")) == {"missed fault"}
    assert kinds(script, early("illegal")) == {"missed fault", "false alarm"}
    assert kinds(script, early("won")) == {"wrong winner stated"}


@pytest.mark.parametrize("game", ["quarto", "quadroplace"])
def test_each_game_of_a_film_is_marked_by_itself(game):
    script = script_for(game, 20_004, games=2)
    heard, second = refereed(script), script.games[1][0]

    def marks(heard):
        hearing = Hearing(heard, list(with_hindsight(said for _, said in heard)))
        return [{kind for kind, _ in failures(*each)} for each in by_game(script, hearing)]

    assert marks(heard) == [set(), set()]
    unwon = [(beat, said) for beat, said in heard if said.name != "won" or beat < second]
    assert marks(unwon) == [set(), {"winner not announced"}]

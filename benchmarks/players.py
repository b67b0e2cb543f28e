"""Shows a table the observations of a scripted game, as players who tap in passes and answers."""

from collections.abc import Callable, Iterable

from benchmarks.game_marking import Hearing, games_of
from foureyes.engine.grid import EMPTY
from foureyes.engine.observation import Observation
from foureyes.games.registry import GAMES
from foureyes.referee.events import Event
from foureyes.referee.inputs import Answer, Finish, Press, See, Tick
from foureyes.referee.protocol import Action, Claim
from foureyes.referee.story import with_hindsight
from foureyes.referee.table import Table
from training.films.archive import Seen, Truth
from training.films.script import Script

_MOST_ANSWERS = 4
"""In a row."""


def referee(
    script: Script,
    frames: Iterable[tuple[Seen, Truth]],
    rate: float | None,
    *,
    answering: bool,
    after_clear_views: Callable[[Table, int], None] | None = None,
) -> Hearing:
    """With no `rate`, the frames are photos. `after_clear_views` also gets the beat."""
    table, hearing, tapped, left = Table(GAMES, script.settings), Hearing(), set[int](), set[int]()
    for frame, (seen, truth) in enumerate(frames):
        beat, seconds, events = truth.beat, frame / rate if rate else None, list[Event]()
        if beat not in tapped and table.referee and not table.referee.over:
            tapped.add(beat)
            for _ in range(script.beats[beat].passes):
                events += table.apply(Press("pass"))
        if seconds is not None and beat not in left:
            if truth.hand_near or beat not in hearing.hand_left:
                hearing.hand_left[beat] = seconds
            left |= set() if truth.hand_near else {beat}
        if isinstance(seen, Observation):
            events += table.apply(See(seen, frame, seconds))
            if after_clear_views and seen.covered is None:
                after_clear_views(table, beat)
            for _ in range(_MOST_ANSWERS if answering and seen.covered is None else 0):
                if table.question:
                    order = truth.order(seen.reading)
                    events += _answer(table, script, beat, [order[cell] for cell in table.turn])
        elif seen == "no board":
            events += table.apply(See(None, frame, seconds))
        else:
            events += table.apply(Tick(frame, seconds, moving=seen == "moving"))
        hearing.live += [(beat, said) for said in events]
    hearing.live += [(len(script.beats) - 1, said) for said in table.apply(Finish())]
    hearing.told = list(with_hindsight(said for _, said in hearing.live))
    return hearing


def _answer(table: Table, script: Script, beat: int, cells: list[int]) -> list[Event]:
    """Truthfully. `cells` has the script's cell for each of the table's."""
    assert table.question and table.game and table.game.question
    start, script = [game for game in games_of(script) if game[0] <= beat][-1]
    if (beat := beat - start) >= len(script.beats):
        return []  # The board is being cleared.
    boards = [[each.board[cell] for cell in cells] for each in script.beats[: beat + 1]]

    def is_true(answer: Action | Claim) -> bool:
        if isinstance(answer, Claim):
            return all(answer.contents[boards[-1][cell]] for cell in answer.cells) == answer.holds
        if answer.name in ("won", "not_won"):
            won = script.winner == answer.player and beat == len(script.beats) - 1
            return won == (answer.name == "won")
        if answer.name in ("fault", "no_fault"):
            alike = len({boards[-1][cell] for cell in answer.cells} - {EMPTY}) == 1
            return (alike and script.beats[beat].role == "fault") == (answer.name == "fault")
        if answer.name != "credit":
            return answer.name == "swapped"
        (cell,) = answer.cells
        if not boards[-1][cell]:
            return False
        changes = [at for at in range(1, beat + 1) if boards[at][cell] != boards[at - 1][cell]]
        return script.toucher(max(changes, default=beat)) == answer.player

    true = [label for label, said in table.question.options.items() if is_true(said)]
    return table.apply(Answer(table.game.question.id, str(true[0]))) if true else []

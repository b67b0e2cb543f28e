"""The live interface, as a script uses it."""

import json
import re
from itertools import islice

import msgspec
import pytest

from foureyes.games.registry import GAMES
from foureyes.referee.state import State
from foureyes.server.inputs import parse_input
from tests.app.painted import GAME
from tests.app.server.manual import MANUAL, rewritten
from tests.app.server.test_events import listening
from tests.engine.uno_quatro.trays import board as tray


def test_the_manual_has_the_schemas_and_its_examples_fit_them():
    manual = MANUAL.read_text(encoding="utf-8")
    assert manual == rewritten(manual), "run python -m tests.app.server.manual"
    examples = re.findall(r'\{"do":.*?\}', manual)
    assert len([parse_input(example.encode()) for example in examples]) >= 2


def test_an_input_answers_with_the_events_that_listeners_get(live):
    table = live()
    for board in GAME[:3]:
        table.show(board)
    with listening(table) as heard:
        events = table.tell("correct", cell="b2", piece="3").json()["events"]
        assert [event for _, event in islice(heard, len(events))] == events
    assert (events[0]["event"], events[0]["pieces"]) == ("corrected", ["3"])
    assert table.state["board"] == "..../..../.3../2..."


def test_a_late_answer_cannot_answer_the_next_question(live):
    table = live()
    for rows in ("", "b3s", "b3s . . y1s"):
        table.show(tray(rows), "uno-quatro")
    first = table.state["question"]["id"]
    assert table.tell("answer", question=first, option="Yes").status_code == 200
    table.show(tray("b3s . . y1s . . g2"), "uno-quatro")
    assert [said.fields["question"] for said in table.named("question")] == [
        first,
        second := table.state["question"]["id"],
    ]
    assert table.tell("answer", question=first, option="Yes").status_code == 400
    assert table.state["question"]["id"] == second != first


def test_a_button_pressed_on_two_phones_at_once_counts_once(live):
    table = live()
    table.show(GAMES.grid("uno-quatro").empty_board, "uno-quatro")
    presses = [table.tell("press", action="pass", turn=1) for _ in range(2)]
    assert ([press.status_code for press in presses], len(table.named("passed"))) == ([200, 400], 1)


def test_a_bad_input_is_refused_with_its_cause_and_changes_nothing(live):
    table = live()
    for board in GAME[:2]:
        table.show(board)
    before = table.state
    for message, cause in [
        ("undo", "not a JSON object"),
        ({}, '"do" must be call, answer'),
        ({"do": "finish"}, 'not "finish"'),
        ({"do": "correct", "cell": "a1"}, "missing required field `piece`"),
        ({"do": "correct", "cell": "a1", "piece": 2}, "`$.piece`"),
        ({"do": "correct", "cell": "z9", "piece": "."}, "z9"),
        ({"do": "undo", "moves": 2}, "unknown field `moves`"),
        ({"do": "answer", "option": "Yes"}, "`question`"),
        ({"do": "call", "player": 3}, "no player 3"),
        ({"do": "press", "action": "pass"}, "'pass' cannot be done"),
    ]:
        refusal = table.page.post("/api/inputs", content=json.dumps(message))
        assert refusal.status_code == 400
        assert cause in refusal.json()["error"]
    assert table.page.post("/api/inputs", content=bytes(2**16 + 1)).status_code == 413
    assert table.state == before


@pytest.mark.parametrize(
    ("last", "field"), [("0..f/..a./.7../2...", "question"), ("..../..a./.7../..2.", "fault")]
)
def test_the_state_fits_its_schema(live, last, field):
    table = live(names=("Ann",))
    for board in (*GAME[:4], last):
        msgspec.convert(table.state, State)
        table.show(board)
    assert msgspec.convert(table.state, State)[field]

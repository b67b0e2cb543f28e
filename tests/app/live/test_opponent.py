import pytest

from foureyes.engine.quadroplace.grid import QUADROPLACE
from foureyes.engine.quarto.grid import QUARTO
from foureyes.games.registry import GAMES
from foureyes.referee import inputs

EMPTY, THREE_TALL = "..../..../..../....", "..../..a./.7../2..."


def with_piece(table, grid, cell, content):
    board = list(table.watcher.table.referee.board)
    board[grid.parse_cell(cell)] = content
    return tuple(board)


def hand(table, piece):
    table.watcher.apply(inputs.Hand(piece))


def its_cell(table):
    table.until(lambda: table.opponent.state()["cells"])
    return table.opponent.state()["cells"][0]


def test_it_gives_the_first_piece_then_places_and_gives_again(live):
    table = after_a_move_each(live)
    assert [event.fields["player"] for event in table.named("handed")] == [1, 2, 1]
    assert len(table.named("computer")) == 2


def test_it_objects_to_another_cell_and_waits_for_its_own(live):
    table = live()
    table.show(THREE_TALL)
    table.opponent.sit(2, "hard")
    hand(table, "f")
    assert its_cell(table) == "d4"
    table.show("f.../..a./.7../2...")
    table.until(lambda: "not my move" in str(table.named("computer")[-1].message))
    table.show(THREE_TALL)
    table.until(lambda: "not my move" not in str(table.opponent.state()["message"]))
    table.show("...f/..a./.7../2...")
    table.until(lambda: table.named("won"))
    assert table.named("won")[0].fields["player"] == 2


def test_it_calls_its_own_quarto_in_strict_mode(live):
    table = live(strict=True)
    table.show(THREE_TALL)
    table.opponent.sit(2, "medium")
    hand(table, "f")
    assert its_cell(table) == "d4"
    table.show("...f/..a./.7../2...")
    table.until(lambda: table.named("won"))
    assert table.named("won")[0].fields["player"] == 2


def test_it_claims_a_quarto_that_is_handed_past_in_strict_mode(live):
    table = live(strict=True)
    for board in (THREE_TALL, "...f/..a./.7../2..."):
        table.show(board)
    table.opponent.sit(1, "easy")
    hand(table, "0")
    table.until(lambda: table.named("won"))
    assert table.named("missed_call")[0].fields["player"] == 2


def test_in_a_family_it_leaves_a_quarto_to_its_maker(live):
    table = live(family=True)
    for board in (THREE_TALL, "...f/..a./.7../2..."):
        table.show(board)
    table.opponent.sit(1, "easy")
    hand(table, "0")
    assert its_cell(table) and not table.named("won")


def test_it_answers_each_quadroplace_move(live):
    table = live()
    table.show(QUADROPLACE.empty_board, "quadroplace")
    table.opponent.sit(2, "easy")
    for _ in range(2):
        free = table.watcher.table.referee.board.index(0)
        table.show(with_piece(table, QUADROPLACE, QUADROPLACE.cell_name(free), 1), "quadroplace")
        table.show(with_piece(table, QUADROPLACE, its_cell(table), 2), "quadroplace")
        table.until(lambda: not table.opponent.state()["cells"])
    assert [event.fields["player"] for event in table.named("placed")] == [1, 2, 1, 2]
    assert not any("not my move" in str(event.message) for event in table.events)


def after_a_move_each(live):
    table = live()
    table.show(EMPTY)
    table.opponent.sit(2, "easy")
    table.until(lambda: table.named("handed"))
    table.show(with_piece(table, QUARTO, "a1", table.watcher.table.referee.hand))
    hand(table, table.watcher.table.state()["details"]["left"][0])
    table.show(with_piece(table, QUARTO, its_cell(table), table.watcher.table.referee.hand))
    table.until(lambda: len(table.named("handed")) == 3)
    return table


def test_an_undo_goes_back_to_the_persons_own_move_and_play_goes_on(live):
    table = after_a_move_each(live)
    table.watcher.apply(inputs.Undo())
    table.show(EMPTY)
    table.show(with_piece(table, QUARTO, "b2", table.watcher.table.referee.hand))
    assert table.named("placed")[-1].fields["player"] == 1
    hand(table, table.watcher.table.state()["details"]["left"][0])
    assert its_cell(table) != "b2"


def test_placing_another_piece_than_the_computer_gave_is_a_fault(live):
    table = after_a_move_each(live)
    referee = table.watcher.table.referee
    other = next(piece for piece in range(1, 17) if piece not in (*referee.board, referee.hand))
    table.show(with_piece(table, QUARTO, QUARTO.cell_name(referee.board.index(0)), other))
    assert table.named("illegal")[0].fields["kind"] == "wrong_piece"


@pytest.mark.parametrize("game", ["quarto", "quadroplace"])
def test_its_piece_may_be_slid_from_a_wrong_cell_to_the_right_one(live, game):
    table, grid = live(), GAMES.grid(game)
    table.show(grid.empty_board, game)
    table.opponent.sit(2, "easy")
    if game == "quarto":
        table.until(lambda: table.named("handed"))
    table.show(with_piece(table, grid, "a1", table.watcher.table.referee.hand or 1), game)
    if game == "quarto":
        hand(table, table.watcher.table.state()["details"]["left"][0])
    cell, piece = its_cell(table), table.watcher.table.referee.hand or 2
    wrong, right = (
        with_piece(table, grid, at, piece) for at in ("b3" if cell != "b3" else "b4", cell)
    )
    table.show(wrong, game)
    table.until(lambda: "not my move" in str(table.named("computer")[-1].message))
    table.show(right, game)
    table.until(lambda: not table.opponent.state()["cells"])
    assert not table.named("illegal")
    referee = table.watcher.table.referee
    assert (referee.board, referee.player) == (right, 1)
    if game == "quarto":
        table.until(lambda: table.watcher.table.referee.hand)

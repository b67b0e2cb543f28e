"""Writes a history down as a `Game`, and plays a `Game` through the rules into a history again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from foureyes.engine.errors import InputError
from foureyes.engine.game import NumberedGame
from foureyes.engine.grid import EMPTY, Board
from foureyes.referee.game import Act, Game, MissedCall
from foureyes.referee.protocol import Action, Games, Referee
from foureyes.referee.tracking.history import (
    BACK,
    SET,
    START,
    History,
    Occurrence,
    Ply,
    Setup,
    Time,
)

Doubts = Callable[[int], tuple[bool, bool]]
"""From a ply's index to its act's `guessed` and `unsure`."""


def acts_of(
    history: History, doubts: Doubts | None = None, known: dict[Ply, Act] | None = None
) -> list[Act]:
    """`known` saves spelling out again the plies of the last call, and is kept up to date."""
    known = {} if known is None else known
    spelt = {ply: known.get(ply) or _act(history, ply) for ply in history.plies}
    known.clear()
    known.update(spelt)
    standing, acts, count = set(_standing(history)), [], 0
    for index, (ply, act) in enumerate(spelt.items()):
        stands = ply in standing
        is_move = stands and bool(ply.mover)
        count += is_move
        guessed, unsure = doubts(index) if doubts else (ply.occurrence.guessed, False)
        number = count if is_move else None
        acts.append(
            structs.replace(act, number=number, stands=stands, guessed=guessed, unsure=unsure)
        )
    return acts


def game_of(history: History, acts: Sequence[Act] | None = None) -> Game:
    """`acts` are the history's, with their doubts. Its people are for the table to add."""
    setup, referee = history.setup, history.referee
    acts = acts_of(history) if acts is None else acts
    game = Game(
        settings=setup.settings,
        grid=setup.game.grid,
        plain=getattr(setup.game, "is_plain", False),
        seats=tuple(range(1, (setup.settings.players or 0) + 1)),
        acts=tuple(acts),
        result="won" if referee.winner else "drawn" if referee.over else "unfinished",
        winner=referee.winner,
        over=referee.over,
    )
    return structs.replace(game, missed_calls=tuple(_missed_calls(game)))


def history_of(games: Games, game: Game, *, closing: bool = True) -> History:
    """Raises `InputError` if the rules refuse it. Without `closing`, it has not been ended."""
    rules = games.on(game.grid)
    if game.plain and isinstance(rules, NumberedGame):
        rules = rules.without_numbers(range(game.grid.size))
    history = History(Setup(rules, game.settings, games.referee(game.grid.game)), (EMPTY,))
    try:
        for act in game.acts:
            if closing or not act.closing:
                history = with_occurrence(history, _occurrence(game, act), game.contents(act.board))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"its moves do not spell a game ({error})") from None
    return history


def referee_of(games: Games, game: Game) -> Referee:
    """The rules' view of a game's last moment."""
    return history_of(games, game).referee


def with_occurrence(
    history: History, occurrence: Occurrence, board: Board | None = None
) -> History:
    """With an occurrence whose layout is not known. It leaves `board`, or else what the rules give.

    Each piece on that board is one that stayed, one that was lifted, or a new one.
    """
    if occurrence.action.name == BACK:
        return history.back(occurrence.count, occurrence.time)
    if board is None:
        referee, clock = history.referee, occurrence.time.clock
        if occurrence.credited:
            referee = referee.play(Action("turn", occurrence.credited), clock)[0]
        board = referee.play(occurrence.action, clock)[0].board
    names, arrived = list(history.names), 0
    layout = list(history.layout) if history.plies else [0] * len(board)
    changed = [cell for cell, piece in enumerate(layout) if names[piece] != board[cell]]
    lifted = [layout[cell] for cell in changed if layout[cell]]
    for cell in changed:
        layout[cell] = next((piece for piece in lifted if names[piece] == board[cell]), 0)
        if layout[cell]:
            lifted.remove(layout[cell])
        elif board[cell]:
            layout[cell] = len(names)
            arrived = len(names) if board[cell] == occurrence.action.piece else arrived
            names.append(board[cell])
    return replace(history, names=tuple(names)).then(
        replace(occurrence, layout=tuple(layout), piece=arrived)
    )


def before_clearing(history: History) -> History:
    """Pieces that are cleared away one by one look like take-backs, and would hide a missed win."""
    plies = history.plies
    last_move = max((n for n, ply in enumerate(plies) if ply.mover), default=len(plies))
    lifts = (n for n, ply in enumerate(plies) if n > last_move and ply.occurrence.count)
    first = next(
        (n for n in lifts if plies[n].occurrence.layout != plies[n - 1].occurrence.layout), 0
    )
    return (
        replace(history, plies=plies[:first])
        if first and plies[first - 1].referee.callable
        else history
    )


def _standing(history: History) -> list[Ply]:
    plies: list[Ply] = []
    for ply in history.plies:
        while ply.occurrence.count and plies[-1].previous is not ply.previous:
            plies.pop()
        if not ply.occurrence.count:
            plies.append(ply)
    return plies


def _act(history: History, ply: Ply) -> Act:
    occurrence, grid = ply.occurrence, history.setup.game.grid
    action, time = occurrence.action, occurrence.time
    content = history.names[occurrence.piece] if occurrence.piece else action.piece
    piece = None if content is None else grid.contents[content]
    cells = tuple(map(grid.cell_name, action.cells))
    what = f"{piece}@{'-'.join(cells)}" if piece else "-".join(cells)
    name = "" if action.name == ply.referee.usual_move else action.name
    by = f"/{action.player}" if action.player and not cells else ""
    return Act(
        action.name,
        grid.format_board(ply.referee.board),
        player=ply.mover or action.player,
        cells=cells,
        piece=piece,
        text="" if action.name in (START, SET, BACK) else ":".join(filter(None, (name, what))) + by,
        frame=time.frame,
        seconds=time.seconds,
        clock=time.clock,
        view=time.spell,
        follows=occurrence.follows,
        credited=occurrence.credited,
        undoes=occurrence.count,
        side=occurrence.side,
        events=ply.events,
    )


def _occurrence(game: Game, act: Act) -> Occurrence:
    grid = game.grid
    piece = None if act.piece is None else grid.contents.index(act.piece)
    return Occurrence(
        Action(act.action, act.player, tuple(map(grid.parse_cell, act.cells)), piece),
        Time(act.frame, act.seconds, act.clock, act.view),
        (),
        count=act.undoes,
        follows=act.follows,
        side=act.side,
        credited=act.credited,
        guessed=act.guessed and act.cell is not None,
    )


def _missed_calls(game: Game) -> Iterator[MissedCall]:
    missed = {
        tuple(said.fields["cells"]): (said, act)
        for act in game.standing
        for said in act.events
        if said.name == "missed_call"
    }
    boards = [game.contents(act.board) for act in (game.acts[0], *game.moves)] if missed else []
    for names, (said, act) in missed.items():
        cells = [*map(game.grid.parse_cell, names)]
        full = (number for number, board in enumerate(boards) if all(board[c] for c in cells))
        guessed = act.guessed or bool(said.fields.get("guessed"))
        yield MissedCall(
            said.fields["player"], names, next(full, len(boards) - 1), said.message, guessed
        )

"""Marks what the referee said of a scripted game against what was really played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from foureyes.engine.grid import EMPTY, Board, Grid
from foureyes.games.registry import GAMES
from foureyes.referee.events import Event, differing
from training.films.script import Script

NEW_MOVES = ("placed", "moved", "jumped")
_REST_OF_A_MOVE = ("swapped", "pushed", "captured", "recovered")
_OPENINGS = ("started", "round_started")
_VERDICTS = {"move": (*NEW_MOVES, *_REST_OF_A_MOVE), "fault": ("illegal",)}
SPOILERS = ("wrong move stated", "wrong record", "winner not announced", "wrong winner stated")
"""The kinds of failure that keep a game from counting as right."""

Moves = list[tuple[int, Board]]


@dataclass
class Hearing:
    """What the referee said while it was shown a script."""

    live: list[tuple[int, Event]] = field(default_factory=list)
    """Each event as it was announced, after the number of the beat that stood."""
    told: list[Event] = field(default_factory=list)
    """With hindsight."""
    hand_left: dict[int, float] = field(default_factory=dict)
    """By beat: the time of the last frame with the mover's hand near the grid."""


def games_of(script: Script) -> list[tuple[int, Script]]:
    """As `Script.games`, with the table's numbers for the players, which last a whole match."""
    if script.settings.game != "quadroplace":
        return script.games
    return [
        (start, _players_exchanged(game) if number % 2 else game)
        for number, (start, game) in enumerate(script.games)
    ]


def by_game(script: Script, hearing: Hearing) -> Iterator[tuple[Script, Hearing]]:
    """Each game or round of a film, with what was said of it. Its clearing counts as its end."""
    games = games_of(script)
    if len(games) == 1:
        yield script, hearing
        return
    cuts = [0, *(_first_event_of(start, hearing.live) for start, _ in games[1:]), len(hearing.live)]
    openings = [index for index, said in enumerate(hearing.told) if said.name in _OPENINGS]
    # A film that was told as more games or fewer has no right record of any.
    told = [*openings, len(hearing.told)] if len(openings) == len(games) else [0] * len(cuts)
    for number, (start, game) in enumerate(games):
        last, live = len(game.beats) - 1, hearing.live[cuts[number] : cuts[number + 1]]
        left = {beat - start: time for beat, time in hearing.hand_left.items()}
        yield (
            game,
            Hearing(
                [(min(beat - start, last), said) for beat, said in live],
                hearing.told[told[number] : told[number + 1]],
                {beat: time for beat, time in left.items() if 0 <= beat <= last},
            ),
        )


def recorded_moves(game_name: str, events: Sequence[Event]) -> Moves | None:
    """The moves that the events leave standing. None if they do not tell of one whole game."""
    grid, starts = GAMES.grid(game_name), [said.fields for said in events if said.name in _OPENINGS]
    begun = [
        (start.get("game", game_name), start.get("board", "").strip("./ ")) for start in starts
    ]
    if begun != [(game_name, "")]:
        return None
    moves: Moves = [(0, grid.empty_board)]
    for said in events:
        fields, board = said.fields, list(moves[-1][1])
        if said.name == "taken_back":
            while len(moves) > 1 and grid.format_board(moves[-1][1]) != fields["board"]:
                moves.pop()
        elif said.name in (*NEW_MOVES, *_REST_OF_A_MOVE, "corrected"):
            if "board" in fields:
                marks = fields["board"].replace("/", grid.separator)
                board = [*map(grid.contents.index, marks.split() if grid.separator else marks)]
            else:
                if "from" in fields:
                    board[grid.parse_cell(fields["from"])] = EMPTY
                piece = fields.get("piece", ".")
                board[grid.parse_cell(fields["cell"])] = grid.contents.index(piece)
            player = fields["player"] if said.name in NEW_MOVES else moves.pop()[0]
            moves.append((player, tuple(board)))
    return moves[1:]


def failures(script: Script, hearing: Hearing) -> list[tuple[str, str]]:
    """The kind of each, and a line about it. A guess that is worded as one is no statement."""
    beats = script.beats
    found = min((_of_the_moves(seen, hearing) for seen in _ways_round(script)), key=len)
    facts = [(beat, said) for beat, said in hearing.live if not said.fields.get("guessed")]
    winners = [said.fields["player"] for _, said in facts if said.name == "won"]
    if script.winner and script.winner not in winners:
        found.append(("winner not announced", f"won by {script.winner}"))
    for beat, said in facts:
        early = any(later.role == "move" for later in beats[beat + 1 : -1])
        unwon = beat < len(beats) - 1 and (early or beats[beat].role != "half done")
        if said.name == "won" and (unwon or said.fields["player"] != script.winner):
            found.append(("wrong winner stated", f"frame {said.frame}: {said.message}"))
        if said.name == "illegal" and beats[beat].role != "fault":
            found.append(("false alarm", f"frame {said.frame}: {said.message}"))
    flagged = {beat for beat, said in facts if said.name == "illegal"}
    for index, staged in enumerate(beats):
        if staged.role == "fault" and index not in flagged:
            found.append(("missed fault", f"{staged.fault}, at beat {index}"))
    return found


def stated_moves(hearing: Hearing) -> list[tuple[int, Event]]:
    moves = ((beat, said) for beat, said in hearing.live if said.name in NEW_MOVES)
    return [(beat, said) for beat, said in moves if not {"guessed", "unsure"} & set(said.fields)]


def delays(script: Script, hearing: Hearing) -> list[float]:
    """Seconds from the hand's leaving to each verdict. Infinite if the next move came first."""
    found = []
    for index, left in hearing.hand_left.items():
        names = _VERDICTS.get(script.beats[index].role)
        # Part of such a move has been announced already, and the rest may call for no word.
        if names and script.beats[index - 1].role != "half done":
            said = (said for beat, said in hearing.live if beat == index and said.name in names)
            found.append(
                max(0.0, min((each.seconds or 0.0 for each in said), default=np.inf) - left)
            )
    return found


def _players_exchanged(script: Script) -> Script:
    beats = [replace(beat, player=beat.player and 3 - beat.player) for beat in script.beats]
    return replace(script, beats=beats, winner=script.winner and 3 - script.winner)


def _first_event_of(start: int, live: Sequence[tuple[int, Event]]) -> int:
    """The index from which events are of the game that has that first beat.

    The last words on the game before may come as late as the first move of this one.
    """
    later = [index for index, (beat, _) in enumerate(live) if beat >= start]
    openings = (i for i in later if live[i][1].name in _OPENINGS and live[i][0] <= start + 1)
    return next(openings, later[0] if later else len(live))


def _ways_round(script: Script) -> Iterator[Script]:
    """A flat board has no front, and of two sides that are as bright either may be the dark."""
    game = str(script.settings.game)
    grid = GAMES.grid(game)
    for names in (range(len(grid.contents)), *GAMES.referee(game).relabellings):
        for turn in grid.turns():
            yield script.with_boards(partial(_seen_as, names, turn))


def _seen_as(names: Sequence[int], turn: Sequence[int], board: Board) -> Board:
    return tuple(names[board[cell]] for cell in turn)


def _of_the_moves(script: Script, hearing: Hearing) -> list[tuple[str, str]]:
    game = str(script.settings.game)
    grid, recorded = GAMES.grid(game), recorded_moves(game, hearing.told)
    found = [
        ("wrong move stated", f"frame {said.frame}: {said.message}")
        for beat, said in stated_moves(hearing)
        if not _was_made(script, beat, said, grid)
    ]
    if recorded is None:
        return [*found, ("wrong record", "not recorded as one game from the empty board")]
    pairs = enumerate(zip([*script.moves, None], [*recorded, None], strict=False), 1)
    for number, moves in ((number, pair) for number, pair in pairs if pair[0] != pair[1]):
        was, told = (_described(grid, *pair) for pair in (moves, moves[::-1]))
        return [*found, ("wrong record", f"move {number} was {was}, recorded as {told}")]
    return found


def _described(grid: Grid, move: tuple[int, Board] | None, other: tuple[int, Board] | None) -> str:
    """A move's player, and what its board has that the other's has not."""
    if move is None:
        return "nothing"
    cells = differing(move[1], other[1]) if other else []
    pieces = (f"{grid.contents[move[1][cell]]}@{grid.cell_name(cell)}" for cell in cells)
    return " ".join([f"player {move[0]}'s", *pieces])


def _was_made(script: Script, beat: int, said: Event, grid: Grid) -> bool:
    """Whether that player had by then put that piece down there, or in a column since swapped."""
    cell, piece = grid.parse_cell(said.fields["cell"]), grid.contents.index(said.fields["piece"])
    row = range(cell - cell % grid.columns, cell - cell % grid.columns + grid.columns)
    for index, now in enumerate(script.beats[1 : beat + 1], 1):
        before, cells = script.beats[index - 1].board, row if grid.upright else [cell]
        arrived = any(now.board[each] == piece != before[each] for each in cells)
        if arrived and now.role != "fault" and script.toucher(index) == said.fields["player"]:
            return True
    return False

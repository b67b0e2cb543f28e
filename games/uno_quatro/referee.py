"""The UNO Quatro referee: turns, tiles and their actions, wins and draws. It sees no hand."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from foureyes.engine.errors import IllegalMoveError, InputError
from foureyes.engine.game import Game
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.uno_quatro import tiles
from foureyes.engine.uno_quatro.game import UnoQuatro
from foureyes.engine.uno_quatro.notation import parse_box
from foureyes.engine.uno_quatro.seat import Seat
from foureyes.engine.uno_quatro.tiles import Box, Tile, action_of, format_tile
from foureyes.engine.uno_quatro.tray import Tray, column_name, other_side, runs_of_four
from foureyes.engine.wording import Text, phrase, who
from foureyes.games.uno_quatro import words as say
from foureyes.games.uno_quatro.expectation import (
    as_discs,
    distrusted,
    listed,
    outnumbers,
    with_doubted_numbers,
)
from foureyes.games.uno_quatro.faults import fault_in
from foureyes.games.uno_quatro.lines import MadeLine, lines_made
from foureyes.games.uno_quatro.steps import Played, may_swap, next_steps, owes_swap
from foureyes.referee import events
from foureyes.referee.events import Event, cell_names
from foureyes.referee.protocol import (
    Action,
    Clues,
    Fault,
    Floats,
    Question,
    Referee,
    Settings,
    Step,
)

Ruling = tuple["UnoQuatroReferee", list[Event]]


@dataclass(frozen=True)
class UnoQuatroReferee(Referee):
    game: Game
    box: Box
    players: int
    tray: Tray
    turn: int
    movers: tuple[int, ...]
    """Who made each move. Move 0 stands for all that was played before we looked."""
    changed_by: tuple[int, ...]
    """For each cell, the number of the last move that changed it."""
    last: Played | None = None
    victim: int | None = None
    """Who has just lost two tiles to a Minus 2."""
    unswapped: Played | None = None
    """The Swap tile before the last, if play went on with no swap that could be seen."""
    won: MadeLine | None = None
    drawn: bool = False

    traits = say.TRAITS
    colours = say.COLOURS
    board_tells_turn = False
    usual_move = "drop"
    finishing = ("swap",)

    @classmethod
    def begin(cls, game: Game, settings: Settings, board: Board, seconds: float) -> Self:
        players = settings.players or game.player_counts[0]
        box = parse_box({"tiles": settings.options.get("tiles")}, game.grid)
        tray = Tray.as_seen(game.grid, board)
        # When joining this is a guess, as passes and pushes leave no trace.
        player = len(tray.tiles) % players + 1
        movers = (player - 1 or players,)
        return cls(game, box, players, tray, player, movers, (0,) * len(board))

    @property
    def player(self) -> int:
        return self.turn

    @property
    def actor(self) -> int | None:
        return self.last.player if self.last and self.unfinished else super().actor

    @property
    def unfinished(self) -> bool:
        return not self.over and owes_swap(self.tray, self.last)

    @property
    def board(self) -> Board:
        return self.tray.board

    @property
    def over(self) -> bool:
        return self.drawn or self.won is not None

    @property
    def winner(self) -> int | None:
        return self.movers[self.won.move] if self.won else None

    @cached_property
    def position(self) -> Seat:
        """For the adviser, with no hand."""
        return Seat(self.tray, (), self.players, self.box)

    @property
    def question(self) -> Question | None:
        return (
            say.swap_question(self.tray, self.unswapped)
            if self.unswapped and not self.over
            else None
        )

    def steps(self, clues: Clues) -> Iterable[Step]:
        doubted = with_doubted_numbers(self.box, clues.seen.argmax(axis=1).tolist())
        steps = () if self.over else next_steps(self.tray, self.last, self.player, clues, doubted)
        if self._plain:  # A number that does not show may be the one that matches.
            return {
                s.action: replace(s, odds=None) for s in steps if not s.moved and not s.removed
            }.values()
        return steps

    def play(self, action: Action, seconds: float) -> tuple["UnoQuatroReferee", Sequence[Event]]:
        if action.name == "end":
            return self._end()
        if self.over:
            raise IllegalMoveError("game_over", "the game is over")
        columns = tuple(cell % self.game.grid.columns for cell in action.cells)
        match action.name, columns, action.piece:
            case "drop" | "push" | "drop_and_swap", (column, *swap), int(tile) if tile:
                return self._place(tile, column, swap, pushing=action.name == "push")
            case "swap", (first, second), None if self.last and not self.last.acted:
                return self._swap(self.last, (first, second))
            case "declare", _, _:
                return self._declare(action.cells)
            case "pass", _, _:
                following = self._after(self.player)
                passed = replace(self, turn=following, victim=None)
                return passed, [say.passed(self.player, following)]
            case "turn", _, _ if action.player:
                return replace(self, turn=action.player, victim=None), [say.turn(action.player)]
            case "swapped" | "unswapped", _, _ if self.unswapped:
                flagged = [say.no_swap(self.tray, self.unswapped)] * (action.name == "unswapped")
                return replace(self, unswapped=None), flagged
            case "call", _, _:
                return self, [say.false_call()]
        raise InputError(f"UNO Quatro has no {action.name!r} just now")

    def with_board(self, board: Board) -> Self:
        tray, last, player = Tray.as_seen(self.game.grid, board), self.last, self.player
        movers, changed_by = self.movers, self.changed_by
        added = len(tray.tiles) - len(self.tray.tiles)
        if last and added < 0 and board[self.tray.top_cell(last.column)] == EMPTY:
            player = last.player
        if added > 0:
            # Tiles that were entered by hand, or left in over a fault, took their turns.
            movers, player = (*movers, self._after(player, added - 1)), self._after(player, added)
            was_empty = (held == EMPTY for held in self.board)
            changed_by = tuple(
                len(movers) - 1 if empty and now else move
                for empty, now, move in zip(was_empty, board, changed_by, strict=True)
            )
        if list(map(len, tray.columns)) != list(map(len, self.tray.columns)):
            last = None
        corrected = replace(
            self, tray=tray, last=last, turn=player, movers=movers, changed_by=changed_by
        )
        cells = self.won.line.cells if self.won else None
        won = next((made for made in corrected._made if made.line.cells == cells), None)
        return replace(corrected, won=won, drawn=self.drawn and not added and not tray.lines)

    def fault(self, seen: Board) -> Fault | None:
        fault = fault_in(self.game, self.tray, self.last, Tray.as_seen(self.game.grid, seen))
        return None if self._plain and fault and fault.kind == "no_match" else fault

    def identify(self, scores: Floats) -> tuple[Floats, Board, float]:
        return super().identify(as_discs(scores) if self._plain else scores + listed(self.box))

    def credible(self, chances: Floats) -> Floats:
        return chances if self._plain else distrusted(self.box, chances)

    @property
    def hides_moves(self) -> bool:
        return not self._plain

    @property
    def warning(self) -> Text | None:
        doubted = with_doubted_numbers(self.box, self.board)
        lines = (made.line for made in self._made if made.line.colour is None)
        at_stake = any(doubted[self.board[line.cells[0]]] for line in lines)
        unknown = not self._plain and (at_stake or outnumbers(self.box, self.board))
        return say.UNKNOWN_ARTWORK if unknown else None

    def lines(self) -> list[tuple[int, ...]]:
        grid, board = self.game.grid, self.board
        runs = [
            run for run in runs_of_four(grid.rows, grid.columns) if board[run[0]] and board[run[-1]]
        ]
        return [
            *(run for run in runs if all(board[c] for c in run)),
            *(m.cells_now for m in self._made),
        ]

    def due(self, seconds: float) -> Action | None:
        if self.over:
            return None
        if self._made:
            return Action("declare", cells=self._made[0].line.cells)
        return Action("end") if self._no_tile_fits else None

    def buttons(self) -> Mapping[Text, Action]:
        others = [player for player in range(1, self.players + 1) if player != self.player]
        to_play = not (self.over or self.unfinished)
        buttons: dict[Text, Action] = {phrase("Pass"): Action("pass")} if to_play else {}
        if self.players > 2 and to_play:
            buttons |= {
                phrase("It is {player}'s turn", player=who(p)): Action("turn", p) for p in others
            }
        if self.last and (self.over or self.players == 2):
            rest = (p for p in range(1, self.players + 1) if p != self.last.player)
            buttons |= {
                phrase("That was {player}'s move", player=who(p)): Action("credit", p) for p in rest
            }
        full = EMPTY not in self.board and not self.over
        return buttons | ({phrase("End the game"): Action("end")} if full else {})

    def details(self, seconds: float) -> Mapping[str, Any]:
        return {
            "prompt": self._prompt(),
            "line": cell_names(self.game.grid, self.won.cells_now if self.won else ()),
            "minus_2": None if self.over else self.victim,
            "hand_tiles": [format_tile(tile) for tile in sorted(set(self.box.tiles))],
        }

    def _after(self, player: int, turns: int = 1) -> int:
        return (player + turns - 1) % self.players + 1

    def _moved_to(self, tray: Tray, last: Played) -> "UnoQuatroReferee":
        move = len(self.movers) - 1
        cells = zip(self.board, tray.board, self.changed_by, strict=True)
        changed_by = tuple(earlier if was == now else move for was, now, earlier in cells)
        return replace(self, tray=tray, last=last, changed_by=changed_by)

    def _place(self, tile: Tile, column: int, swap: Sequence[int], *, pushing: bool) -> Ruling:
        stack, player = self.tray.columns[column], self.player
        if (not stack) if pushing else self.tray.is_full(column):
            raise IllegalMoveError("full", f"column {column_name(column)} cannot take that tile")
        tray = self.tray.with_column(column, (*stack[pushing:], tile))
        struck = action_of(tile) == tiles.Action.MINUS_2 and not tray.lines
        turn = replace(
            self,
            turn=self._after(player),
            movers=(*self.movers, player),
            victim=self._after(player) if struck else None,
            unswapped=self.last if may_swap(self.tray, self.last) else None,
        )
        last = Played(player, column, acted=pushing)
        placed = turn._moved_to(tray, last)
        said = [events.placed(self.game, player, tray.top_cell(column), tile)]
        if self._plain:
            said = [replace(said[0], fields={**said[0].fields, "unnumbered": True})]
        said += [say.minus_2(self._after(player))] if struck else []
        said += [say.pushed(player, column, stack[0], tray)] if pushing else []
        if swap:
            placed, more = placed._swap(last, (swap[0], swap[1]))
            said += more
        return placed, said + (
            [events.asked(tray.grid, placed.question)] if placed.question else []
        )

    def _swap(self, last: Played, swap: tuple[int, int]) -> Ruling:
        done = Played(last.player, other_side(last.column, swap), acted=True, swap=swap)
        swapped = self._moved_to(self.tray.swapped(*swap), done)
        return swapped, [say.swapped(last.player, swap, swapped.tray)]

    def _declare(self, cells: tuple[int, ...]) -> Ruling:
        for made in self._made:
            if made.line.cells == cells:
                line = replace(made.line, number=None) if self._plain else made.line
                won = say.won(self.game.grid, self.movers[made.move], line)
                return replace(self, won=made), [won]
        raise InputError("those cells hold no four in a row")

    def _end(self) -> Ruling:
        if self._made and not self.over:
            return self._declare(self._made[0].line.cells)
        if not self.over and (EMPTY not in self.board or self._no_tile_fits):
            return replace(self, drawn=True), [say.drawn(full=EMPTY not in self.board)]
        return self, []

    def _prompt(self) -> Text:
        if self.over:
            return events.result_in_words(self.winner)
        if self.last and self.unfinished:
            return phrase("{player} to swap two columns.", player=who(self.last.player))
        if self.victim:
            return phrase("{player} loses two tiles, and plays with one.", player=who(self.player))
        return phrase("{player} to play.", player=who(self.player))

    @property
    def _plain(self) -> bool:
        return isinstance(self.game, UnoQuatro) and self.game.is_plain

    @cached_property
    def _no_tile_fits(self) -> bool:
        return not self._plain and self.position.drawn and not owes_swap(self.tray, self.last)

    @cached_property
    def _made(self) -> list[MadeLine]:
        return lines_made(self.tray, self.last, self.changed_by)


REFEREE = UnoQuatroReferee

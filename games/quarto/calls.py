"""Who made each quarto, who called it, and what that comes to under each rule set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.rules import FIRST_SCORE_BONUS, Group, Quarto, Rules, quartos
from foureyes.engine.wording import Text, in_points, phrase, who
from foureyes.referee.events import Event, cell_names, event, won

Ruling = tuple["Calls", list[Event]]


def other(player: int) -> int:
    return 3 - player


@dataclass(frozen=True)
class Calls:
    """Scores and the result are worked out from the board, so a correction mends them too."""

    rules: Rules
    board: Board
    order: tuple[int, ...]
    """The occupied cells, as they were filled."""
    placers: tuple[int, ...]
    """Who filled each."""
    player: int
    """Who places next."""
    joined: int = 0
    """How many of them were filled before we looked, in an order that we do not know."""
    awards: tuple[tuple[Group, int], ...] = ()
    """Each quarto that has counted, with the player for whom it did."""
    lapsed: frozenset[Group] = frozenset()
    closed: bool = False
    """The last piece is down, and nothing more can be called."""

    @classmethod
    def joining(cls, rules: Rules, board: Board) -> "Calls":
        order = tuple(cell for cell, content in enumerate(board) if content != EMPTY)
        standing = [quarto.group for quarto in quartos(board, rules)]
        # Quartos that one piece could have made may be new. Any others are history.
        cells = set(order).intersection(*(group.cells for group in standing))
        old = standing if rules.scores_points or not cells else []
        placers, player = _in_turns(1, len(order))
        return cls(rules, board, order, placers, player, len(order), lapsed=frozenset(old))

    @property
    def over(self) -> bool:
        return self.closed or (bool(self.awards) and not self.rules.scores_points)

    @property
    def winner(self) -> int | None:
        if not self.rules.scores_points:
            return self.awards[0][1] if self.awards else None
        first, second = self.scores
        return None if not self.closed or first == second else 1 if first > second else 2

    @property
    def scores(self) -> tuple[float, float]:
        scores = [0.0, 0.0]
        if self.rules.scores_points and self.awards:
            for group, player in self.awards:
                scores[player - 1] += len(self._quartos[group].shared)
            _, first = min(self.awards, key=lambda award: self.made_at(award[0]))
            scores[first - 1] += FIRST_SCORE_BONUS
        return scores[0], scores[1]

    @cached_property
    def open_groups(self) -> list[Group]:
        """The full groups on which nothing has been said, quartos or not."""
        settled = self.lapsed | {group for group, _ in self.awards}
        filled = set(self.order)
        return [g for g in self.rules.groups if filled.issuperset(g.cells) and g not in settled]

    @cached_property
    def live(self) -> list[Quarto]:
        """The quartos that can be called now."""
        return [quarto for quarto in self._open if self.made_at(quarto.group) == len(self.order)]

    @cached_property
    def passed(self) -> list[Quarto]:
        """The quartos that play has gone past, and on which nothing has been said yet."""
        return [quarto for quarto in self._open if quarto not in self.live]

    def made_at(self, group: Group) -> int:
        """The number of the placement that filled a group."""
        return max(self.joined, *(self.order.index(cell) + 1 for cell in group.cells))

    def place(self, cell: int, content: int) -> "Calls":
        board = (*self.board[:cell], content, *self.board[cell + 1 :])
        order, placers = (*self.order, cell), (*self.placers, self.player)
        return replace(self, board=board, order=order, placers=placers, player=other(self.player))

    def with_board(self, board: Board) -> "Calls":
        kept = [cell for cell in self.order if board[cell] != EMPTY]
        added = [cell for cell, held in enumerate(board) if held != EMPTY and cell not in kept]
        standing = {quarto.group for quarto in quartos(board, self.rules)}
        awards = tuple(award for award in self.awards if award[0] in standing)
        player = other(self.player) if (len(self.order) - len(kept)) % 2 else self.player
        placers, player = _in_turns(player, len(added))
        corrected = replace(
            self,
            board=board,
            order=(*kept, *added),
            placers=(*(self.placers[self.order.index(cell)] for cell in kept), *placers),
            player=player,
            joined=len(set(kept) & set(self.order[: self.joined])),
            awards=awards,
            lapsed=self.lapsed & standing,
        )
        same = standing == set(self._quartos) and corrected.scores == self.scores
        return replace(corrected, closed=self.closed and same and EMPTY not in board)

    def declare(self, cells: Sequence[int], *, missed: bool = False) -> Ruling:
        """Count a quarto as if it had been called at once. If `missed`, a call was waited for."""
        quarto = self._unsettled(cells)
        calls, said = self._award([quarto], self._entitled(quarto))
        return calls, [self._missed(quarto)] * missed + said

    def call(self, player: int | None, strict: bool, *, handed: bool) -> Ruling:
        """`handed` is whether the maker has been seen to hand the next piece over."""
        if self.over:
            return self, []
        if not self.live:
            caller = who(player) if player else phrase("Someone")
            refusal = _refused(phrase("{player} calls, but I see no quarto.", player=caller))
            calls, ending = self.end(strict) if EMPTY not in self.board else (self, [])
            return calls, [refusal, *ending]
        entitled = self._entitled(self.live[0])
        if not strict or self.rules.maker_loses or (not handed and player in (None, entitled)):
            return self._last_call(*self._award(self.live, entitled))
        if player is None:
            message = phrase("Who called? Press your button.")
            return self, [event("unclear", message, kind="whose_call", cells=[])]
        if player == entitled:
            message = phrase(
                "{player} has handed a piece over, and can no longer call.", player=who(player)
            )
            return self, [_refused(message)]
        calls, said = self._award(self.live, player)
        return self._last_call(calls, [self._missed(self.live[0]), *said])

    def lapse(self, cells: Sequence[int]) -> Ruling:
        quarto = self._unsettled(cells)
        if quarto in self.live and EMPTY in self.board:
            raise InputError("that quarto can still be called")
        message = phrase("Nobody called, so {group} no longer counts.", group=quarto.group.name)
        lapsed = event("lapsed", message, cells=cell_names(QUARTO, cells))
        return replace(self, lapsed=self.lapsed | {quarto.group}), [self._missed(quarto), lapsed]

    def end(self, strict: bool, *, family: bool = False) -> Ruling:
        """No better view and no call will come: go by the board as it is read."""
        calls, said, full = self, [], EMPTY not in self.board
        older = self.passed if self.rules.scores_points else []
        if strict and not full:
            return self, [] if self.over else [*map(self._missed, self.live)]
        for quarto in self.live if strict else [*older, *self.live]:
            if not calls.over:
                cells = quarto.cells
                calls, more = calls.lapse(cells) if strict else calls.declare(cells, missed=family)
                said += more
        if calls.over or not full:
            return calls, said
        calls = replace(calls, closed=True)
        if calls.winner is None:
            return calls, [*said, event("drawn", phrase("The board is full. It is a draw."))]
        low, high = sorted(calls.scores)
        message = phrase(
            "{player} wins, by {points} to {low}.",
            player=who(calls.winner),
            points=in_points(high),
            low=low,
        )
        return calls, [*said, won(QUARTO, calls.winner, (), message, scores=list(calls.scores))]

    @cached_property
    def _quartos(self) -> dict[Group, Quarto]:
        return {quarto.group: quarto for quarto in quartos(self.board, self.rules)}

    @cached_property
    def _open(self) -> list[Quarto]:
        return [self._quartos[group] for group in self.open_groups if group in self._quartos]

    def _unsettled(self, cells: Sequence[int]) -> Quarto:
        for quarto in (*self.live, *self.passed):
            if set(quarto.cells) == set(cells):
                return quarto
        raise InputError("those cells hold no quarto that is still open")

    def _entitled(self, quarto: Quarto) -> int:
        """The player whom a quarto favours, and who ought to call it."""
        maker = self.placers[self.made_at(quarto.group) - 1]
        return other(maker) if self.rules.maker_loses else maker

    def _missed(self, quarto: Quarto) -> Event:
        player = self._entitled(quarto)
        message = phrase(
            "{player} did not call {quarto}.", player=who(player), quarto=quarto.describe()
        )
        return event("missed_call", message, player=player, cells=cell_names(QUARTO, quarto.cells))

    def _award(self, made: Sequence[Quarto], player: int) -> Ruling:
        calls, said = self, []
        for quarto in made if self.rules.scores_points else made[:1]:
            before = calls.scores[player - 1]
            calls = replace(calls, awards=(*calls.awards, (quarto.group, player)))
            shared, what = list(quarto.shared), quarto.describe()
            if self.rules.scores_points:
                points = calls.scores[player - 1] - before
                message = phrase(
                    "Quarto! {player} scores {points} for {quarto}.",
                    player=who(player),
                    points=in_points(points),
                    quarto=what,
                )
                cells = cell_names(QUARTO, quarto.cells)
                tally = {"points": points, "scores": list(calls.scores)}
                said.append(
                    event("scored", message, player=player, cells=cells, shared=shared, **tally)
                )
            else:
                words = {"player": who(player), "quarto": what}
                message = (
                    phrase(
                        "Quarto! {player} wins: {maker} made {quarto}.",
                        maker=who(other(player)),
                        **words,
                    )
                    if self.rules.maker_loses
                    else phrase("Quarto! {player} wins with {quarto}.", **words)
                )
                said.append(won(QUARTO, player, quarto.cells, message, shared=shared))
        return calls, said

    @staticmethod
    def _last_call(calls: "Calls", said: list[Event]) -> Ruling:
        """A call on the last piece also ends a game for points."""
        calls, ending = calls.end(strict=True) if EMPTY not in calls.board else (calls, [])
        return calls, said + ending


def _refused(message: Text) -> Event:
    return event("unclear", message, kind="false_call", cells=[])


def _in_turns(first: int, count: int) -> tuple[tuple[int, ...], int]:
    """Who makes each of some placements, and who the next."""
    *placers, following = (other(first) if turn % 2 else first for turn in range(count + 1))
    return tuple(placers), following

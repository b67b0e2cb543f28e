"""One way that a game may have gone. Turn, points, clocks and result follow from what occurred."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter, countOf
from typing import Any, NamedTuple

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game, NumberedGame, choose_rules
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.reading import Reading
from foureyes.engine.wording import listed, phrase, who
from foureyes.referee.events import RESULTS, Event, corrected, event
from foureyes.referee.priors import LIKELY
from foureyes.referee.protocol import Action, Referee, Settings
from foureyes.referee.tracking.likelihood import fitted, seat_score, seated

Layout = tuple[int, ...]
"""The number of the physical piece on each cell, and 0 for none."""

START, BACK, SET = "start", "back", "set"
"""The actions that no game's rules know: a game begun, moves taken back, a board taken as it is."""


@dataclass(frozen=True)
class Time:
    frame: int = 0
    seconds: float | None = None
    """As the source gives it."""
    clock: float = 0.0
    """Seconds that never run backwards, though a source restarts or a game is resumed."""
    spell: int = 0
    """How many observations there have been."""


@dataclass(frozen=True)
class Setup:
    game: Game
    settings: Settings
    referee: type[Referee]

    def for_pieces_in(self, reading: Reading) -> "Setup":
        """People also play with plain discs, which count by their colour alone."""
        pieces = reading.probabilities[:, EMPTY] < 0.5
        if reading.unnumbered is None or not isinstance(self.game, NumberedGame) or not any(pieces):
            return self
        plain = reading.unnumbered[pieces].mean() > LIKELY
        return replace(self, game=self.game.without_numbers(range(len(pieces) * int(plain))))


@dataclass(frozen=True)
class Occurrence:
    """Something that happened, apart from all that the rules make of it."""

    action: Action
    time: Time
    layout: Layout
    """Afterwards."""
    piece: int = 0
    """The one that arrives, whose name is the action's piece."""
    count: int = 0
    """How many occurrences a take-back undoes."""
    follows: bool = False
    """It is taken back together with the occurrence before."""
    side: float | None = None
    """Of the arm that did it."""
    credited: int | None = None
    """The player who did it, on a person's word."""
    guessed: bool = False
    """Its place in the order is a guess."""


class Tally(NamedTuple):
    """Where a ply stands in its history. Each follows from the last, so long games cost no more."""

    kind: Hashable = None
    key: Hashable = None
    """What it is known by in other histories, which may order things otherwise."""
    order: tuple[Hashable, int | None, int] = None, None, 0
    """Its key, its player, and how many moves have been made with it."""
    outcome: tuple[Hashable, ...] = ()
    """Every result so far."""
    starts: tuple[int, ...] = ()
    """The index of each ply so far that begins a game."""


_UNTOLD = Tally()


@dataclass(frozen=True, eq=False)
class Ply:
    """An occurrence, and what has come of the game with it."""

    occurrence: Occurrence
    referee: Referee
    events: tuple[Event, ...]
    previous: "Ply | None"
    """Where undoing it leads."""
    seats: tuple[complex, ...]
    seating: float = 0.0
    """In nats: how well all arms so far have kept to their players' sides."""
    tally: Tally = _UNTOLD

    @cached_property
    def results(self) -> tuple[tuple[str, int | None], ...]:
        return tuple((e.name, e.fields.get("player")) for e in self.events if e.name in RESULTS)

    @cached_property
    def mover(self) -> int | None:
        """Who made it, if it is a move."""
        moves = (said.fields["player"] for said in self.events if "cell" in said.fields)
        return None if self.occurrence.follows else next(moves, None)


@dataclass(frozen=True, eq=False)
class History:
    """Each method that adds or changes an occurrence raises `InputError` if the rules refuse it."""

    setup: Setup
    names: tuple[int, ...]
    """The content that each piece is taken to be. Piece 0 is `EMPTY`."""
    plies: tuple[Ply, ...] = ()
    """In order of time, with those that were taken back."""

    @property
    def last(self) -> Ply:
        return self.plies[-1]

    @property
    def referee(self) -> Referee:
        return self.last.referee

    @property
    def layout(self) -> Layout:
        return self.last.occurrence.layout

    def board(self, layout: Layout) -> Board:
        return tuple(self.names[piece] for piece in layout)

    @property
    def starts(self) -> tuple[int, ...]:
        return self.last.tally.starts

    @property
    def first_game(self) -> "History":
        return replace(self, plies=self.plies[: self.starts[1]]) if self.starts[1:] else self

    @cached_property
    def keys(self) -> tuple[Hashable, ...]:
        return tuple(map(attrgetter("tally.key"), self.plies))

    @cached_property
    def orders(self) -> tuple[Hashable, ...]:
        return tuple(map(attrgetter("tally.order"), self.plies))

    @property
    def outcome(self) -> tuple[Hashable, ...]:
        return self.last.tally.outcome

    def shared_with(self, other: "History") -> int:
        """For how many plies from the start both tell the same game."""
        lengths = range(min(len(self.plies), len(other.plies)))
        return bisect(lengths, False, key=lambda n: self.orders[: n + 1] != other.orders[: n + 1])

    def standing(self) -> list[Ply]:
        """The line of play that has not been taken back, from the start."""
        return [*self.ancestors()][::-1]

    def moves(self) -> list[Ply]:
        """The moves of that line."""
        return self._moves

    @cached_property
    def _moves(self) -> list[Ply]:
        plies: list[Ply] = []
        for ply in self.plies[self.starts[-1] :]:
            while (
                ply.occurrence.count
                and plies
                and plies[-1].occurrence.layout != ply.occurrence.layout
            ):
                plies.pop()
            plies.append(ply)
        return [ply for ply in plies if ply.mover]

    def ancestors(self) -> Iterator[Ply]:
        ply: Ply | None = self.last
        while ply:
            yield ply
            ply = ply.previous

    def latest_layouts(self, most: int) -> dict[Layout, int]:
        """The present one and those before it, each with how many plies must be undone for it."""
        layouts: dict[Layout, int] = {}
        for count, ply in enumerate(self.ancestors()):
            layouts.setdefault(ply.occurrence.layout, count)
            if len(layouts) == most:
                break
        return layouts

    def positions(self) -> list[Any]:
        """The engine's position for each board of the game."""
        positions: list[Any] = []
        for ply in self.standing():
            if positions and positions[-1].board == ply.referee.board:
                positions.pop()
            positions.append(ply.referee.position)
        return positions

    def then(self, occurrence: Occurrence) -> "History":
        ply = self._ply(occurrence)
        return History(self.setup, self.names, (*self.plies, replace(ply, tally=self._tally(ply))))

    def act(self, action: Action, time: Time, *, follows: bool = False) -> "History":
        """Something that moves no piece."""
        return self.then(Occurrence(action, time, self.layout, follows=follows))

    def back(self, count: int, time: Time) -> "History":
        return self.then(
            Occurrence(Action(BACK), time, self._ancestor(count).occurrence.layout, count=count)
        )

    def lifted(self, count: int, time: Time) -> "History":
        """As `back`, with no trace of the results that followed from those moves.

        A hand can look like a winning piece for one view, and that win must never be told.
        """
        first = self.plies.index(self._ancestor(count)) + 1
        kept = [
            ply.occurrence
            for ply in self.plies[first:]
            if not (ply.results and ply.occurrence.follows)
        ]
        whole = first + len(kept) == len(self.plies)
        return (self if whole else self.rewritten(first, kept)).back(count, time)

    def settled(self, time: Time) -> "History":
        """With all that is due."""
        action = self.referee.due(time.clock)
        return self.act(action, time, follows=True).settled(time) if action else self

    def renamed(self, names: tuple[int, ...]) -> "History":
        changed = {piece for piece, name in enumerate(self.names) if name != names[piece]}
        touched = (
            i for i, p in enumerate(self.plies) if not changed.isdisjoint(p.occurrence.layout)
        )
        first = next(touched, len(self.plies)) if changed else len(self.plies)
        return replace(self, names=names).rewritten(first, self.occurrences(first))

    def under(self, setup: Setup) -> "History":
        return replace(self, setup=setup).rewritten(0, self.occurrences())

    def occurrences(self, first: int = 0) -> list[Occurrence]:
        return [ply.occurrence for ply in self.plies[first:]]

    def rewritten(self, first: int, occurrences: Iterable[Occurrence]) -> "History":
        """With other occurrences from a ply on, less the results and buttons that fail."""
        history = replace(self, plies=self.plies[:first])
        for occurrence in occurrences:
            try:
                history = history.then(occurrence)
            except InputError:
                if not history.plies or (
                    occurrence.layout != history.layout and not history.referee.over
                ):
                    raise
        return history

    def _ancestor(self, count: int) -> Ply:
        for steps, ply in enumerate(self.ancestors()):
            if steps == count > 0:
                return ply
        raise InputError(phrase("there is nothing to undo"))

    def _tally(self, ply: Ply) -> Tally:
        before, action, mover = (
            self.last.tally if self.plies else _UNTOLD,
            ply.occurrence.action,
            ply.mover,
        )
        said = None if mover or action.name == START else ply.events[:1] and ply.events[0].name
        kind = ply.results or (action.name, action.cells, said)
        key = kind, 1 + countOf(map(attrgetter("tally.kind"), self.plies), kind)
        starts = before.starts + (len(self.plies),) * (action.name == START)
        order = key, mover, before.order[2] + bool(mover)
        return Tally(kind, key, order, before.outcome + ply.results, starts)

    def _ply(self, occurrence: Occurrence) -> Ply:
        game, board, clock = self.setup.game, self.board(occurrence.layout), occurrence.time.clock
        notation, settings = game.grid.format_board, self.setup.settings
        if occurrence.action.name == START:
            message = (
                phrase("Joining a game of {game}.", game=game.title)
                if any(board)
                else phrase("A new game of {game}.", game=game.title)
            )
            started = event("started", message, game=game.grid.game, board=notation(board))
            referee = self.setup.referee.begin(game, settings, board, clock)
            # The evidence of the old game's arms stays, or no new game could match its score.
            seats, seating = (0j,) * (settings.players or 0), self.last.seating if self.plies else 0
            return Ply(occurrence, referee, (started,), None, seats, seating)
        last = self.last
        said: Sequence[Event]
        if occurrence.action.name == BACK:
            target = self._ancestor(occurrence.count)
            if target.occurrence.layout != occurrence.layout:
                raise InputError("those moves were never made")
            referee = target.referee.rewound(last.referee, clock)
            message = phrase("Taken back. It is {player}'s turn.", player=who(referee.player))
            said = [event("taken_back", message, board=notation(board))]
            return replace(
                last,
                occurrence=occurrence,
                referee=referee,
                events=(*said,),
                previous=target.previous,
            )
        if occurrence.action.name == SET:
            referee, said = last.referee, [corrected(game, last.referee.board, board)]
        else:
            referee = last.referee
            if occurrence.credited:
                referee = referee.play(Action("turn", occurrence.credited), clock)[0]
            action = (
                replace(occurrence.action, piece=self.names[occurrence.piece])
                if occurrence.piece
                else occurrence.action
            )
            referee, said = referee.play(action, clock)
        if referee.board != board:
            referee = referee.with_board(board)
        previous = last.previous if occurrence.follows or referee is last.referee else last
        ply = Ply(occurrence, referee, tuple(said), previous, last.seats, last.seating)
        if occurrence.side is None or not (mover := ply.mover):
            return ply
        seating = last.seating + seat_score(last.seats, mover, occurrence.side, fitted())
        return replace(ply, seats=seated(last.seats, mover, occurrence.side), seating=seating)


def filled(layout: Layout) -> tuple[bool, ...]:
    return tuple(map(bool, layout))


def settled(game: Game, settings: Settings) -> Settings:
    """The settings checked against a game, with its defaults filled in."""
    players = game.player_counts[0] if settings.players is None else settings.players
    if players not in game.player_counts:
        counts = listed(map(str, game.player_counts), "or")
        raise InputError(f"{game.title} is for {counts} players, not {players}")
    rules = choose_rules(game, settings.rules)
    return replace(settings, game=game.grid.game, rules=rules, players=players)

"""Keeps the likeliest histories of one table alive, and lets later evidence reorder them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import Board, Grid
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase
from foureyes.referee.priors import MARGIN, REVISITED, SURPRISE, TAKE_BACK, WIDTH
from foureyes.referee.protocol import Action, Claim
from foureyes.referee.tracking import joining, movers, pruning, revision, search
from foureyes.referee.tracking.fallback import Fallback
from foureyes.referee.tracking.framing import Framing, framed
from foureyes.referee.tracking.history import Setup, Time, filled
from foureyes.referee.tracking.hypothesis import Hypothesis, Orientation
from foureyes.referee.tracking.likelihood import Evidence
from foureyes.referee.tracking.pins import Pins
from foureyes.referee.tracking.repeats import Repeats
from foureyes.referee.tracking.standing import StandingBoard


class Tracker:
    def __init__(self, first: Hypothesis, evidence: Evidence) -> None:
        """`evidence` is of the last view, in the camera's order of cells."""
        self.beam = [first]
        """The likeliest first."""
        self.evidence = evidence
        self.standing = StandingBoard.known(
            self.grid, _to_camera(first, first.orientation.relabelling)
        )
        self.pins = Pins()
        self.surprised = False
        """No hand could have brought about the last view of a video, so it may be a bad one."""
        self._handed: int | None = None
        self._fallback: Fallback | None = None
        self._repeats = Repeats(evidence)

    @classmethod
    def joining(
        cls, setup: Setup, seen: Observation, time: Time, *, stale: bool = False
    ) -> "Tracker":
        """On the board as it is seen. If `stale`, its pieces are left from the game before."""
        evidence, setup = Evidence.of(seen), setup.for_pieces_in(seen.reading)
        tracker = cls(joining.as_seen(setup, evidence, time, stale=stale), evidence)
        tracker.standing = StandingBoard.joining(tracker.grid, evidence)
        tracker._keep(tracker.beam, time)
        tracker._hand_over(seen.handed, time, binding=False)
        return tracker

    @property
    def grid(self) -> Grid:
        return self.beam[0].history.setup.game.grid

    def board_as_seen(self, held: Hypothesis) -> Board:
        """What stands on the table, legal or not, with that history's names for cells and sides."""
        turn = self.grid.turns()[held.orientation.quarters]
        # The sides may be named otherwise in each view, so the pieces say which is which.
        plain, same = np.array(self.standing.likeliest()), tuple(range(len(self.grid.contents)))
        names = max(
            (same, *held.referee.relabellings),
            key=lambda each: np.count_nonzero(plain == _to_camera(held, each)),
        )
        standing = self.standing.likeliest(_to_camera(held, names))
        seen = [names.index(standing[cell]) for cell in turn]
        for cell in self.pins:
            seen[cell] = held.board[cell]
        return tuple(seen)

    def see(self, seen: Observation, time: Time) -> None:
        if self._handed and seen.handed != self._handed:
            self._offer(Action("pick_up"), time, follows=True)
        self._adapt_to(seen)
        relabellings = self.beam[0].referee.relabellings
        self.standing = self.standing.after(seen, Evidence.of(seen), relabellings)
        self._extend(seen, self._weighed(seen, time), time)
        if seen.watched and self.beam[0].history.last.occurrence.time == time:
            # In video, what shows beside the board as a piece is played is a spare that it hid.
            self._handed = seen.handed
        self._hand_over(seen.handed, time, binding=seen.follows_the_spares)

    def tick(self, time: Time) -> bool:
        """Time has passed. Returns whether anything came of that."""
        due = self.beam[0].referee.timed and self.beam[0].referee.due(time.clock)
        if due:
            self._keep(self.beam, time)
        return bool(due)

    def act(self, action: Action, time: Time, among: Orientation) -> None:
        """A button. A history in which it makes no sense is dropped, unless it does in none."""
        if action.name == "credit" and not action.cells:
            # "That move" is the same one in every history, and one that lacks it is wrong.
            moves = self.beam[0].history.moves()
            action = replace(action, cells=moves[-1].occurrence.action.cells[:1] if moves else ())
        self._revise(lambda held, last: revision.pressed(held, action, last, time), time, among)

    def tell(self, claim: Claim, time: Time, among: Orientation) -> None:
        """An answer."""
        self._revise(lambda held, last: revision.told(held, claim, last, time), time, among)
        self._pin(claim.cells if claim.holds else ())

    def tap(self, cell: int, content: int, time: Time, among: Orientation) -> None:
        self._revise(
            lambda held, last: [revision.tapped(held, cell, content, last, time)], time, among
        )
        self._pin([cell])

    def collapse(self, held: Hypothesis, time: Time) -> None:
        """A person has acted on this history, so no other is of use."""
        self._fallback = None
        self._keep([held], time)

    def go_back_to(self, beam: Iterable[Hypothesis]) -> None:
        """From before pieces were lifted. That they no longer show is no reason to doubt them."""
        gone, self._fallback = np.equal(self.beam[0].physical, 0), None
        self.beam = [
            replace(
                held, doubt=np.where(gone & np.not_equal(held.physical, 0), -np.inf, held.doubt)
            )
            for held in beam
        ]

    def next_game(self, chosen: Hypothesis) -> "Tracker":
        """Part the histories where a new game begins. This tracker keeps the old one."""
        old, new = [], []
        for held in self.beam:
            if len(starts := held.history.starts) > 1:
                before = held.history.first_game
                # As it was last seen whole, but weighed by all that came after.
                ended = replace(held, history=before, physical=before.layout, fault=None)
                old.append(replace(ended, path=ended.path + held.score - ended.score))
                new.append(
                    held.with_history(
                        held.history.rewritten(0, held.history.occurrences(starts[1]))
                    )
                )
        following = Tracker(chosen, self.evidence)
        following._handed, following.standing = self._handed, self.standing
        following._repeats = self._repeats
        following.beam, self.beam, self._fallback = new, old, None
        return following

    def _adapt_to(self, seen: Observation) -> None:
        setup = self.beam[0].history.setup
        if (other := setup.for_pieces_in(seen.reading)) != setup:
            self.beam = [replace(held, history=held.history.under(other)) for held in self.beam]
            self._fallback = None
        if seen.new_reader:
            # The new reader knows the set better, so what the old one made of each piece goes.
            self.beam = [
                replace(held, log_likelihoods=held.log_likelihoods * 0, weights=())
                for held in self.beam
            ]

    def _weighed(self, seen: Observation, time: Time) -> Evidence:
        view = self._repeats.discounted(seen, Evidence.of(seen))
        if not seen.watched:
            # Photos that have shown nothing new were taken by a timer, and not for each move.
            idle = time.spell - self.beam[0].history.last.occurrence.time.spell
            view = replace(view, motion=view.motion - np.log(np.clip(idle, 1, MARGIN)))
        return view

    def _extend(self, seen: Observation, view: Evidence, time: Time) -> None:
        before = self.beam
        self.pins.aim(framed(view, before[0], seen.turned), before[0].physical)
        framing = Framing(seen, view, self.pins, time)
        prospects = [*framing.prospects(before)]
        fallback = self._fallback.then(view) if self._fallback and not seen.turned else None
        if fallback:
            whole = Framing(seen, fallback.whole, self.pins, time)
            prospects += whole.prospects(fallback.beam, fallback.cost)
        weighed = list(search.extended(prospects))
        best = max((held.score for held in weighed), default=-np.inf)
        # A second thought gains no more from the view than the best history has.
        hopeless = min(best, before[0].score) - MARGIN
        thoughts = framing.prospects(self._second_thoughts(view, seen.turned, hopeless))
        weighed += search.extended(thoughts, best)
        miscounted = movers.miscounted(weighed, time)
        unsupported = [
            other for h in weighed for other in revision.unsupported(h, framed(view, h), time)
        ]
        # What a hand leaves in view may mean nothing at all.
        passed_over = before[: REVISITED * bool(view.covered.any() and not seen.turned)]
        weighed += [
            held.with_history(held.history, path=held.path - TAKE_BACK) for held in passed_over
        ]
        self._keep([*weighed, *miscounted, *unsupported], time)
        self.surprised = seen.watched and self.beam[0].score < before[0].score - 2 * SURPRISE
        self._fallback = None if seen.turned else Fallback.after(fallback, before, self.beam, view)
        self.evidence = view

    def _last_view(self, held: Hypothesis) -> Evidence:
        return self.pins.applied(framed(self.evidence, held))

    def _pin(self, cells: Iterable[int]) -> None:
        self.pins.add(cells)
        self.pins.aim(framed(self.evidence, self.beam[0]), self.beam[0].physical)
        pinned = np.isin(np.arange(self.grid.size), list(cells))
        self.beam = [
            held.with_history(
                held.history,
                misfit=held.misfit * ~pinned,
                presence=held.presence * ~pinned,
                doubt=np.where(pinned, -np.inf, held.doubt),
            )
            for held in self.beam
        ]

    def _second_thoughts(self, view: Evidence, turned: int, floor: float) -> Iterator[Hypothesis]:
        """The likeliest that differ from the best few by one piece, and are not in the beam."""
        known = set(map(_occupancy, self.beam))
        thoughts = [
            (held.score + odds, cell, held)
            for held in self.beam[:REVISITED]
            for odds, cell in revision.second_thoughts(
                held, self.pins.applied(framed(view, held, turned)), floor
            )
        ]
        for _, cell, held in sorted(thoughts, key=lambda thought: -thought[0])[:WIDTH]:
            other = revision.flipped(held, cell, self._last_view(held))
            if other and _occupancy(other) not in known:
                known.add(_occupancy(other))
                yield other

    def _hand_over(self, piece: int | None, time: Time, *, binding: bool) -> None:
        """One that was not seen to arrive may be a spare that stands alone, and binds nobody."""
        if piece and piece != self._handed:
            self._offer(Action("set_apart", piece=piece), time)
            if not binding:
                self._offer(Action("pick_up"), time, follows=True)
        self._handed = piece

    def _offer(self, action: Action, time: Time, *, follows: bool = False) -> None:
        """What the camera saw beside the board, for the histories that have a use for it."""
        for index, held in enumerate(self.beam):
            with suppress(InputError):
                self.beam[index] = held.with_history(
                    held.history.act(action, time, follows=follows)
                )

    def _revise(
        self,
        change: Callable[[Hypothesis, Evidence], Iterable[Hypothesis]],
        time: Time,
        among: Orientation,
    ) -> None:
        kept, bent = list[Hypothesis](), list[Hypothesis]()
        refusal = InputError(phrase("no move has been made"))
        alike = [held for held in self.beam if held.orientation.quarters == among.quarters]
        for held in reversed(alike):
            try:
                for other in change(held, self._last_view(held)):
                    (kept if _occupancy(other) == _occupancy(held) else bent).append(other)
            except InputError as error:
                refusal = error
        if not (kept or bent):
            raise refusal
        # A person's word is on the game as it has been told, with the views in doubt.
        self._fallback = None
        self._keep(_without_copies(kept, bent), time)

    def _keep(self, hypotheses: Iterable[Hypothesis], time: Time) -> None:
        self.beam = pruning.pruned(list(hypotheses) or self.beam, time)


def _occupancy(held: Hypothesis) -> Hashable:
    """A piece that was there from the start is another matter than one that was played."""
    return held.orientation, filled(held.physical), filled(held.history.plies[0].occurrence.layout)


def _without_copies(kept: list[Hypothesis], bent: list[Hypothesis]) -> list[Hypothesis]:
    """One that had a piece all along knows better when it came than one that has been given it.

    So it takes that one's place, and its score if that is higher.
    """
    own, best = _best_by_occupancy(kept), _best_by_occupancy([*kept, *bent])
    raised = [
        held.with_history(held.history, path=held.path + best[key] - own[key])
        for held, key in zip(kept, map(_occupancy, kept), strict=True)
    ]
    return raised + [held for held in bent if _occupancy(held) not in own]


def _best_by_occupancy(beam: list[Hypothesis]) -> dict[Hashable, float]:
    return {_occupancy(held): held.score for held in sorted(beam, key=lambda held: held.score)}


def _to_camera(held: Hypothesis, relabelling: Sequence[int] | None) -> Board:
    """Its table, as the latest reading orders the cells."""
    grid, board = held.history.setup.game.grid, held.board
    names = relabelling or range(len(grid.contents))
    return tuple(names[board[cell]] for cell in np.argsort(grid.turns()[held.orientation.quarters]))

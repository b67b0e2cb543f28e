"""Keeps the likeliest histories of one table alive, and lets later evidence reorder them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Grid
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase
from foureyes.referee import pruning, revision
from foureyes.referee.extension import Candidate, Search
from foureyes.referee.fallback import Fallback
from foureyes.referee.history import START, Deed, History, Setup, Time
from foureyes.referee.hypothesis import LEFT_OVER, Arrival, Frame, Hypothesis, resting
from foureyes.referee.likelihood import Evidence, log_sigmoid
from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, SURPRISE, TAKE_BACK
from foureyes.referee.protocol import Action, Claim

# In board widths: a board that lies this far from where it was expected may have been turned.
_LOST = 0.2

_Way = tuple[int, tuple[int, ...] | None]
"""Quarter turns beyond those that were expected, and a relabelling."""


class Tracker:
    def __init__(self, first: Hypothesis, evidence: Evidence) -> None:
        """`evidence` is of the last view, in the camera's order of cells."""
        self.beam = [first]
        """The likeliest first."""
        self.evidence = evidence
        self.pins: dict[int, float] = {}
        """By cell: how far the camera's log-odds of a piece are off, on a person's word."""
        self._handed: int | None = None
        self._fallback: Fallback | None = None

    @classmethod
    def joining(
        cls, setup: Setup, seen: Observation, time: Time, *, stale: bool = False
    ) -> "Tracker":
        """On the board as it is seen. If `stale`, its pieces are left from the game before."""
        evidence, grid = Evidence.of(seen), setup.game.grid
        setup = setup.for_pieces_in(seen.reading)
        # A board with few pieces is no likelier to have one here. Most are watched from the start.
        count = np.count_nonzero(evidence.presence > 0)
        prior = min(0.0, np.log((count + 1) / (grid.size + 1 - count))) * (not grid.upright)
        there = resting(evidence.presence + prior, grid.rows, grid.upright)
        if evidence.presence[there].sum() < TAKE_BACK:
            there, prior = there & False, -TAKE_BACK
        layout = tuple((there * there.cumsum()).tolist())
        looks = np.vstack([np.zeros(len(grid.contents) - 1), evidence.looks[there]])
        names = (EMPTY, *(1 + looks[1:].argmax(axis=1)).tolist())
        begun = Deed(Action(START), time, grid.empty_board if stale else layout)
        first = Hypothesis(
            History(setup, names).then(begun),
            layout,
            looks,
            np.zeros_like(looks),
            log_sigmoid(np.where(there, evidence.presence, -evidence.presence)),
            evidence.presence,
            np.full(grid.size, -MARGIN) if stale else np.where(there, -prior, prior),
            (Arrival(),) * grid.size,
            fault=LEFT_OVER if stale and there.any() else None,
        )
        tracker = cls(first, evidence)
        tracker._keep([first.named() or first], time)
        tracker._hand_over(seen, time, watched=False)
        return tracker

    @classmethod
    def remembering(cls, history: History, vouched: Mapping[int, bool], time: Time) -> "Tracker":
        """A record keeps no evidence, so each piece's name is worth one clear view."""
        grid, size = history.setup.game.grid, len(history.layout)
        named = np.arange(1, len(grid.contents)) == np.array(history.names)[:, None]
        looks, nothing = np.where(named, 0, -SURPRISE), np.zeros(size)
        blank = Evidence(
            nothing,
            np.zeros((size, looks.shape[1])),
            nothing,
            nothing,
            nothing,
            0,
            0,
            nothing > 0,
            None,
            None,
        )
        held = Hypothesis(
            history,
            history.layout,
            looks,
            np.zeros_like(looks),
            nothing,
            nothing,
            nothing - MARGIN,
            (Arrival(time),) * size,
        )
        for cell in (cell for cell in vouched if history.layout[cell]):
            looks[history.layout[cell]] = 0
            held = held.restricted(
                cell, np.append(False, named[history.layout[cell]]), revision.WORD
            )
        tracker = cls(held, blank)
        tracker.pins = dict.fromkeys(vouched, np.nan)
        tracker._keep([held], time)
        return tracker

    @property
    def grid(self) -> Grid:
        return self.beam[0].history.setup.game.grid

    def see(self, seen: Observation, time: Time) -> None:
        if self._handed and seen.handed != self._handed:
            self._offer(Action("pick_up"), time, follows=True)
        setup = self.beam[0].history.setup
        if (other := setup.for_pieces_in(seen.reading)) != setup:
            self.beam = [replace(held, history=held.history.under(other)) for held in self.beam]
            self._fallback = None
        evidence, framed = Evidence.of(seen), dict[tuple[Frame, bool], Evidence]()

        def in_frame(frame: Frame, expected: bool) -> Evidence:
            if (frame, expected) not in framed:
                framed[frame, expected] = self._framed(
                    evidence if expected else evidence.afresh(), frame
                )
            return framed[frame, expected]

        if seen.new_reader:
            # The new reader knows the set better, so what the old one made of each piece goes.
            evidence = replace(evidence, novelty=np.ones(self.grid.size))
            self.beam = [replace(held, looks=held.looks * 0) for held in self.beam]
        if not seen.watched:
            # Photos that have shown nothing new were taken by a timer, and not for each move.
            idle = time.spell - self.beam[0].history.last.deed.time.spell
            evidence = replace(evidence, stir=evidence.stir - np.log(np.clip(idle, 1, MARGIN)))
        self._aim_pins(evidence, seen.turned)
        plausible: set[_Way] = set()
        searches: list[tuple[Search, bool]] = []
        for rank, held in enumerate([*self.beam, *self._second_thoughts(evidence, seen.turned)]):
            frames = dict(self._frames(held, seen, evidence))
            # The best history shows which ways round are worth trying for the rest.
            tried = [
                way
                for way in frames
                if not rank or way in plausible or way == (0, held.frame.relabelling)
            ]
            ways = {
                way: Search(held, in_frame(frames[way][0], not way[0]), *frames[way], time)
                for way in tried
            }
            best = max(search.promise for search in ways.values())
            plausible = (
                plausible if rank else {way for way in ways if ways[way].promise > best - MARGIN}
            )
            searches += [(search, search.promise > best - ANOTHER_MOVE) for search in ways.values()]
        fallback = self._fallback.then(evidence) if self._fallback and not seen.turned else None
        if fallback:
            framings = ((held, self._framed(fallback.whole, held.frame)) for held in fallback.beam)
            searches += [(Search(h, e, h.frame, fallback.cost, time), True) for h, e in framings]
        candidates: list[Candidate] = []
        floor = -np.inf
        for search, widely in sorted(searches, key=lambda pair: -pair[0].promise):
            for candidate in (
                search.candidates(floor, widely=widely) if search.promise > floor else ()
            ):
                candidates.append(candidate)
                floor = max(floor, candidate.estimate - MARGIN)
        self.evidence, before = evidence, self.beam
        weighed = list(pruning.weighed(candidates))
        self._keep([*weighed, *(m for h in weighed for m in revision.miscounted(h, time))], time)
        self._fallback = (
            None if seen.turned else Fallback.after(fallback, before, self.beam, evidence)
        )
        # In video, what shows beside the board as a piece is played is a spare that it hid.
        played = seen.watched and self.beam[0].history.last.deed.time == time
        self._handed = seen.handed if played else self._handed
        self._hand_over(seen, time, watched=seen.spares is not None or seen.taken is not None)

    def tick(self, time: Time) -> bool:
        """Time has passed. Returns whether anything came of that."""
        due = self.beam[0].referee.timed and self.beam[0].referee.due(time.clock)
        if due:
            self._keep(self.beam, time)
        return bool(due)

    def act(self, action: Action, time: Time, among: Frame) -> None:
        """A button. A history in which it makes no sense is dropped, unless it does in none."""
        # "That move" is the same one in every history, and one that lacks it is wrong.
        moves = self.beam[0].history.moves()
        cells = action.cells or (moves[-1].deed.action.cells[:1] if moves else ())

        def pressed(held: Hypothesis) -> Iterator[Hypothesis]:
            if action.name == "credit" and action.player:
                last = self._framed(self.evidence, held.frame)
                thoughts = sorted(revision.second_thoughts(held, last), reverse=True)[:2]
                others = (revision.flipped(held, cell, last) for _, cell in thoughts)
                variants = (
                    revision.credited(v, action.player, cells) for v in (held, *others) if v
                )
                yield from filter(None, variants)
                return
            if action.name in ("won", "not_won"):
                agrees = (held.referee.winner == action.player) == (action.name == "won")
                yield replace(held, path=held.path - revision.WORD * (not agrees))
                return
            history = held.history.act(action, time)
            lately = takewhile(lambda ply: not ply.mover, reversed(history.plies))
            idle = action.name == "call" and not any(ply.results for ply in lately)
            yield held.with_history(history, path=held.path - TAKE_BACK * idle)

        self._revise(pressed, time, among)

    def tell(self, claim: Claim, time: Time, among: Frame) -> None:
        """An answer."""
        last = self._framed(self.evidence, among)
        self._revise(lambda held: revision.told(held, claim, last, time), time, among)
        self._pin(claim.cells if claim.holds else (), among)

    def tap(self, cell: int, content: int, time: Time, among: Frame) -> None:
        last = self._framed(self.evidence, among)
        self._revise(lambda held: [revision.tapped(held, cell, content, last, time)], time, among)
        self._pin([cell], among)

    def collapse(self, held: Hypothesis, time: Time) -> None:
        """A person has acted on this history, so no other is of use."""
        self._fallback = None
        self._keep([held], time)

    def next_game(self, chosen: Hypothesis) -> "Tracker":
        """Part the histories where a new game begins. This tracker keeps the old one."""
        old, new = [], []
        for held in self.beam:
            plies, starts = held.history.plies, held.history.starts
            if len(starts) > 1:
                before = held.history.first_game
                # As it was last seen whole, but weighed by all that came after.
                ended = replace(held, history=before, physical=before.layout, fault=None)
                old.append(replace(ended, path=ended.path + held.score - ended.score))
                new.append(held.with_history(replace(held.history, plies=plies[starts[1] :])))
        following = Tracker(chosen, self.evidence)
        following._handed = self._handed
        following.beam, self.beam, self._fallback = new, old, None
        return following

    def _frames(
        self, held: Hypothesis, seen: Observation, evidence: Evidence
    ) -> Iterator[tuple[_Way, tuple[Frame, float]]]:
        """Each way that the reading may lie on the board, with its frame and its cost."""
        turns = len(self.grid.turns())
        lost = seen.slipped is None or seen.slipped > _LOST
        # The smallest cost only breaks a tie between turns of a board that looks the same in each.
        turning = 0.1 if lost else SURPRISE
        turnable = any(held.history.layout) and (lost or seen.visit or not seen.watched)
        ways = [(held.frame.quarters - seen.turned + turn) % turns for turn in range(turns)]
        shown = [np.array(held.physical)[np.argsort(self.grid.turns()[way])] for way in ways]
        for turn in range(turns if turnable else 1):
            # A turn accounts for the pixels that have changed where it moves pieces.
            accounted = evidence.change[shown[turn] != shown[0]].clip(-ANOTHER_MOVE).sum()
            cost = turning * bool(turn) - max(accounted, 0) * (not lost)
            for relabelling in (None, *held.referee.relabellings):
                frame = Frame(ways[turn], relabelling)
                yield (turn, relabelling), (frame, cost + ANOTHER_MOVE * bool(relabelling))

    def _framed(self, evidence: Evidence, frame: Frame) -> Evidence:
        framed = evidence.framed(self.grid.turns()[frame.quarters], frame.relabelling)
        framed.presence[list(self.pins)] -= np.nan_to_num(list(self.pins.values()))
        return framed

    def _pin(self, cells: Iterable[int], frame: Frame) -> None:
        """From now on, only a change in what the camera makes of these cells counts."""
        self.pins |= dict.fromkeys(cells, np.nan)
        self._aim_pins(self.evidence, 0)
        fitting = np.isin(np.arange(self.grid.size), list(cells))
        self.beam = [
            held.with_history(
                held.history,
                misfit=held.misfit * ~fitting,
                presence=held.presence * ~fitting,
                doubt=np.where(fitting, -np.inf, held.doubt),
            )
            for held in self.beam
        ]

    def _aim_pins(self, evidence: Evidence, turned: int) -> None:
        best = self.beam[0]
        turn = self.grid.turns()[(best.frame.quarters - turned) % len(self.grid.turns())]
        for cell, offset in list(self.pins.items()):
            seen, sign = evidence.presence[turn[cell]], 1 if best.physical[cell] else -1
            if np.isnan(offset):
                self.pins[cell] = seen - sign * max(SURPRISE, sign * seen)
            elif sign * seen > TAKE_BACK:
                self.pins[cell] = 0.0

    def _second_thoughts(self, evidence: Evidence, turned: int) -> Iterator[Hypothesis]:
        known = {(held.frame, tuple(map(bool, held.physical))) for held in self.beam}
        thoughts = []
        for held in self.beam[:3]:
            quarters = (held.frame.quarters - turned) % len(self.grid.turns())
            now = self._framed(evidence, replace(held.frame, quarters=quarters))
            thoughts += [
                (held.score + odds, cell, held)
                for odds, cell in revision.second_thoughts(held, now)
            ]
        for _, cell, held in sorted(thoughts, key=lambda thought: -thought[0])[:6]:
            pattern = (
                held.frame,
                tuple(bool(piece) != (c == cell) for c, piece in enumerate(held.physical)),
            )
            if pattern not in known and (
                other := revision.flipped(held, cell, self._framed(self.evidence, held.frame))
            ):
                known.add(pattern)
                yield other

    def _hand_over(self, seen: Observation, time: Time, *, watched: bool) -> None:
        if seen.handed and seen.handed != self._handed:
            self._offer(Action("set_apart", piece=seen.handed), time)
            if not watched:
                # It was not seen to arrive, and may be a spare that stands alone. It binds nobody.
                self._offer(Action("pick_up"), time, follows=True)
        self._handed = seen.handed

    def _offer(self, action: Action, time: Time, *, follows: bool = False) -> None:
        """What the camera saw beside the board, for the histories that have a use for it."""
        for index, held in enumerate(self.beam):
            with suppress(InputError):
                self.beam[index] = held.with_history(
                    held.history.act(action, time, follows=follows)
                )

    def _revise(
        self, change: Callable[[Hypothesis], Iterable[Hypothesis]], time: Time, among: Frame
    ) -> None:
        revised: list[Hypothesis] = []
        refusal = InputError(phrase("no move has been made"))
        for held in [held for held in self.beam if held.frame.quarters == among.quarters][::-1]:
            try:
                revised += change(held)
            except InputError as error:
                refusal = error
        if not revised:
            raise refusal
        # A person's word is on the game as it has been told, with the views in doubt.
        self._fallback = None
        self._keep(revised, time)

    def _keep(self, hypotheses: Iterable[Hypothesis], time: Time) -> None:
        self.beam = pruning.pruned(list(hypotheses) or self.beam, time)

"""Compares the likeliest history with what has been said, and says what bridges them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from foureyes.engine.wording import Text, phrase
from foureyes.referee.announcing import questions
from foureyes.referee.announcing.questions import Weighed
from foureyes.referee.events import Event, asked, corrected, event, illegal, with_doubts
from foureyes.referee.priors import CERTAIN, LIKELY, NAMED, RESULT
from foureyes.referee.protocol import Claim, Fault, Question
from foureyes.referee.tracking.history import SET, START, History, Ply, Time, filled
from foureyes.referee.tracking.hypothesis import Hypothesis

# The odds against something that has been said at which it is withdrawn.
_LOYALTY = 19.0
# The factor on the chance of a history in which the players went on past a result.
_PLAYED_PAST = 0.05


class Odds:
    """How sure all the histories together are of the things in one of them."""

    def __init__(self, beam: Sequence[Hypothesis], told: History | None) -> None:
        weights = np.exp([held.score - beam[0].score for held in beam])
        weights /= weights.sum()
        # Only the plies in which some of them differ need be weighed.
        first = told or beam[0].history
        shared = min(first.shared_with(held.history) for held in beam) if told else 0
        self.shared = shared
        said = set(first.keys[shared:] if told else ())
        # Moves go on being told while a result that they were played past is in doubt.
        playing = {h: _PLAYED_PAST if _is_played_past(h, said, shared) else 1 for h in beam}
        # What has been said stands until it is all but disproved.
        agree = [said.issubset(held.history.keys[shared:]) for held in beam]
        loyal = weights * [playing[held] for held in beam] * np.where(agree, _LOYALTY, 1)
        # So do the cells that were filled at the start, but not the way that a table came about.
        start = filled(first.plies[0].occurrence.layout)
        kept = [filled(held.history.plies[0].occurrence.layout) == start for held in beam]
        table = beam[int(np.argmax(loyal * np.where(kept, _LOYALTY, 1)))].physical
        same = [filled(held.physical) == filled(table) for held in beam]
        self.chosen = chosen = beam[int(np.argmax(loyal * same))]
        # A board that looks the same from two sides leaves the cells' names in doubt, and no more.
        alike = [
            (w, held)
            for w, held in zip(weights, beam, strict=True)
            if held.orientation.quarters == chosen.orientation.quarters
        ]
        alike.sort(key=lambda pair: pair[1] is not chosen)
        total = sum(weight for weight, _ in alike)
        self.beam: Weighed = [(weight / total, held) for weight, held in alike]
        certain = dict.fromkeys((*first.keys[:shared], *first.orders[:shared]), 1.0)
        self._chances, self._outcomes = defaultdict(float, certain), defaultdict(float, certain)
        total = sum(playing[held] * weight for weight, held in self.beam)
        for weight, held in self.beam:
            for key in (*held.history.keys[shared:], *held.history.orders[shared:]):
                self._chances[key] += playing[held] * weight / total
        for weight, held in zip(weights, beam, strict=True):
            for key in held.history.keys[shared:]:
                self._outcomes[key] += weight

    def is_sure(self, index: int) -> bool:
        """Whether a ply of the chosen history can be announced."""
        history = self.chosen.history
        key = history.keys[index]
        if history.plies[index].results:
            # Who won a game that was over before we looked is only ever a guess.
            over = history.plies[index].occurrence.action.name in ("declare", "end")
            return self._outcomes[key] >= RESULT and (witnessed(history) or not over)
        return self._chances[key] >= LIKELY

    def chance(self, index: int) -> float:
        return self._outcomes[self.chosen.history.keys[index]]

    def _is_in_order(self, index: int) -> bool:
        history = self.chosen.history
        return self._chances[history.orders[index]] >= CERTAIN * self._chances[history.keys[index]]

    def of_fault(self) -> float:
        return sum(weight for weight, held in self.beam if held.is_faulty)

    def of_alarm(self) -> float:
        """While a cell is in doubt, a fault may be no more than that cell misread."""
        return sum(weight for weight, held in self.beam if held.alarm == self.chosen.alarm)

    def doubts(self, index: int) -> tuple[bool, bool]:
        """Whether a ply's result or order is a guess, and whether its piece is."""
        history = self.chosen.history
        ply = history.plies[index]
        if ply.results and not self.is_sure(index):
            return True, False
        guessed = bool(ply.mover) and (ply.occurrence.guessed or not self._is_in_order(index))
        return guessed, self._of_piece(ply) < NAMED

    def of_move(self, index: int) -> float:
        """The chance of a move in full: its place in the order, its player, cell and piece."""
        ply = self.chosen.history.plies[index]
        # Histories that differed only in the order of their moves have been merged.
        in_order = self._chances[ply.tally.order] / (1 + ply.occurrence.guessed)
        return in_order * self._of_piece(ply)

    def _of_piece(self, ply: Ply) -> float:
        chosen, piece = self.chosen, ply.occurrence.piece
        if not (ply.mover and piece and piece in chosen.physical):
            return 1.0
        contents = np.arange(chosen.chances.shape[1]) == chosen.history.names[piece]
        return float(
            questions.chance_of(Claim((chosen.physical.index(piece),), contents), self.beam)
        )

    def events(self, index: int) -> list[Event]:
        """A ply's events, worded as guesses if they are."""
        guessed, unsure = self.doubts(index)
        return with_doubts(self.chosen.history.plies[index].events, guessed=guessed, unsure=unsure)


def _is_played_past(held: Hypothesis, said: set[Hashable], shared: int) -> bool:
    history = held.history
    untold = held.referee.over and not said.issuperset(history.keys[shared:])
    return untold and not set(history.layout).issuperset(held.physical)


def witnessed(history: History) -> bool:
    """Whether any of its first game was played before our eyes."""
    plies = history.first_game.plies
    return not any(plies[0].occurrence.layout) or any(ply.mover for ply in plies)


class Announcer:
    """Knows what the players of one game have been told."""

    def __init__(self, told: History | None = None) -> None:
        self.told = told
        self.fault: Fault | None = None
        self.question: Question | None = None
        self._answered = frozenset[Text]()
        """Since the last move."""
        self._ignored = frozenset[Text]()
        """In this game. Only a result is worth asking about again."""
        self._asked_at: int | None = None
        """How many moves had been made when the last question went unanswered."""

    def bridge(
        self, odds: Odds, *, judging: bool, ruling: bool, final: bool = False
    ) -> list[Event]:
        """What to say now. Without `judging` a hand is still about, and no fault is named.

        Without `ruling`, no new result is told.
        """
        history = odds.chosen.history
        if self.told and not (judging or final or set(self.told.keys) <= set(history.keys)):
            return []  # It takes a clear view to go back on what has been said.
        # The plies that both begin with have been told, and need no second look.
        shared = self.told.shared_with(history) if self.told else 0
        said = set(self.told.keys[shared:] if self.told else ())
        kept = self._sayable(odds, shared, said, final=final, results=ruling and (judging or final))
        numbered = list(enumerate(kept, shared))
        first = next((n for n, index in numbered if n != index), shared + len(kept))
        target = history.rewritten(
            first, [history.plies[i].occurrence for n, i in numbered if n >= first]
        )
        before, self.told = self.told, target
        if before and len(before.moves()) != len(target.moves()):
            self._answered = frozenset()
        settled = max((n for n, i in numbered if history.keys[i] in said), default=shared - 1)
        events = self._mended(odds, before) if before and judging else []
        if before:
            events += _corrections(before, replace(target, plies=target.plies[: settled + 1]))
        for number, index in numbered:
            if history.keys[index] not in said and (
                number > settled or history.plies[index].results
            ):
                events += odds.events(index)
        return events + self._flagged(odds) if judging else events

    def ask(self, odds: Odds) -> list[Event]:
        """Open, keep or drop the question."""
        assert self.told
        moves, before = len(self.told.moves()), self.question
        choice = questions.Choice(odds.beam, self._answered, before)
        question = choice.about_the_result(self.told) if witnessed(odds.chosen.history) else None
        if question is None and (own := self.told.referee.question):
            # Its own event has asked it.
            self.question = own
            return []
        ignored = self._ignored - {before.message if before else ""}
        choice = replace(choice, spent=self._answered | ignored)
        question = question or (None if self.fault else choice.about_a_fault())
        question = question or choice.about_a_colour(self.told) or choice.still_open()
        if question is None and moves != self._asked_at:
            over = self.told.referee.over
            question = choice.about_the_record() if over else choice.about_the_board()
        self.question = question
        if question is None or (before and question.message == before.message):
            return []
        self._asked_at = moves
        self._ignored |= {question.message}
        return [asked(self.told.setup.game.grid, question)]

    def hold_questions(self) -> None:
        """Ask nothing more of the board until the next move."""
        self._asked_at = len(self.told.moves()) if self.told else 0

    def answered(self) -> None:
        self._answered |= {self.question.message} if self.question else set()
        self._ignored -= self._answered
        self.question = self._asked_at = None

    def _sayable(
        self, odds: Odds, first: int, said: set[Hashable], *, final: bool, results: bool
    ) -> list[int]:
        """Which plies from `first` can be told. A move in doubt waits, unless a later one is sure.

        A hand may hide what speaks against a result, so `results` is off while one is about.
        """
        history, plies = odds.chosen.history, odds.chosen.history.first_game.plies
        indices = range(first, len(plies))
        sure = {
            i
            for i in indices
            if i == 0
            or history.keys[i] in said
            or (odds.is_sure(i) and (results or not plies[i].results))
        }
        forcing = max((i for i in sure if not _is_beside_the_board(plies[i])), default=first)
        waiting = (
            i for i in indices if not (i < forcing or i in sure or plies[i].results or final)
        )
        held = next(waiting, len(plies))
        return [i for i in range(first, held) if i in sure or not plies[i].results]

    def _mended(self, odds: Odds, before: History) -> list[Event]:
        if not self.fault or odds.of_fault() > 1 - LIKELY:
            return []
        self.fault, history = None, odds.chosen.history
        played_over = history.plies[len(before.plies) :]
        if any(ply.occurrence.action.name in (SET, START) for ply in played_over):
            return []
        board = history.setup.game.grid.format_board(before.referee.board)
        return [event("restored", phrase("The board is right again."), board=board)]

    def _flagged(self, odds: Odds) -> list[Event]:
        fault, history = odds.chosen.fault, odds.chosen.history
        if not fault or not fault.kind or odds.of_alarm() < LIKELY:
            return []
        before, self.fault = self.fault, fault
        # A fault that is being put right is no new one.
        if before and set(fault.cells) <= set(before.cells):
            return []
        return [illegal(history.setup.game.grid, fault)]


def stamped(said: Event, time: Time) -> Event:
    return replace(said, frame=time.frame, seconds=time.seconds, view=time.spell)


def _is_beside_the_board(ply: Ply) -> bool:
    return ply.occurrence.action.name in ("set_apart", "pick_up")


def _corrections(before: History, now: History) -> list[Event]:
    """What has changed in the part of the game that had been told."""
    events, was, referee = [], before.referee, now.referee
    shared = before.shared_with(now)
    withdrawn = {ply.tally.key for ply in before.plies[shared:] if ply.results} - {
        *now.keys[shared:]
    }
    same_moves = len(before.plies) == len(now.plies) == shared or _moves(before) == _moves(now)
    if was.board != referee.board or not same_moves:
        turn = (
            referee.player
            if referee.player != was.player and (before.moves() or now.moves()) and not referee.over
            else None
        )
        events.append(corrected(now.setup.game, was.board, referee.board, turn))
    if withdrawn:
        events.append(event("reopened", phrase("That result no longer stands.")))
    return events


def _moves(history: History) -> list[tuple[tuple[int, ...], int | None]]:
    return [(ply.occurrence.action.cells, ply.mover) for ply in history.moves()]

"""Follows one game: it drives a tracker, and decides what is said of it, and when."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from foureyes.engine.errors import InputError
from foureyes.engine.grid import EMPTY, Grid
from foureyes.engine.observation import Observation
from foureyes.engine.wording import Text, phrase, who
from foureyes.referee.account import acts_of, before_clearing, game_of, history_of
from foureyes.referee.announcing.announcer import Announcer, Odds, stamped, witnessed
from foureyes.referee.announcing.clearing import Clearing
from foureyes.referee.announcing.ending import ending, real_faults
from foureyes.referee.announcing.questions import Choice
from foureyes.referee.announcing.unexplained import Unexplained
from foureyes.referee.events import RESULTS, Event, asked, cell_names, cells_at, differing, event
from foureyes.referee.faults import JUMBLED
from foureyes.referee.game import Act, Game
from foureyes.referee.priors import ANOTHER_MOVE, LIKELY, RESULT
from foureyes.referee.protocol import UNDER_WAY, Action, Claim, Fault, Games, Question, Settings
from foureyes.referee.restoring import answer_of, doubts_in, tracker_for
from foureyes.referee.tracking import revision
from foureyes.referee.tracking.history import History, Ply, Setup, Time
from foureyes.referee.tracking.hypothesis import LEFT_OVER, Hypothesis
from foureyes.referee.tracking.tracker import Tracker

# Seconds of video for which a strange board must stand, unless it is seen twice. One bad picture
# must not cost the game.
_STRANGE = 1.5
# Seconds after which a move that stands half done is mentioned.
_STALLED = 5.0


class Judge:
    """It knows no names. Each method leaves what it has to say for `news`."""

    def __init__(self, tracker: Tracker, told: History | None = None) -> None:
        self.tracker = tracker
        self.announcer = Announcer(told)
        self.odds = Odds(tracker.beam, told)
        self.notice: Text | None = None
        """What the players should know of the view."""
        self._strange_since: Time | None = None
        self._seen = Time()
        self._news: list[Event] | None = None
        self._account: Game | None = None
        self._acts: dict[Ply, Act] = {}
        self._old_faults: Sequence[Event] = ()
        self._unproven = False
        """It was restored from a game in doubt, without the views that the doubt came from. So
        any result is a guess until a person has spoken."""
        self._asked_for_proof: int | None = None
        self._unexplained = Unexplained()
        self._warned = False
        self._clearing = Clearing()

    @classmethod
    def joining(
        cls, setup: Setup, seen: Observation, time: Time, *, stale: bool, after_hand: bool = False
    ) -> "Judge":
        """A lone piece that is seen `after_hand` has just been played, as a new game's first."""
        tracker = Tracker.joining(setup, seen, time, stale=stale)
        filled = np.flatnonzero(tracker.beam[0].history.layout)
        if after_hand and len(filled) == 1:
            chances = seen.reading.probabilities.copy()
            chances[filled] = np.arange(chances.shape[1]) == EMPTY
            before = Observation(replace(seen.reading, probabilities=chances))
            tracker = Tracker.joining(setup, before, time)
            tracker.see(Observation(seen.reading, slipped=0.0), time)
        return cls(tracker)

    @classmethod
    def restored(cls, games: Games, game: Game, time: Time, quarters: int) -> "Judge":
        """Goes on from an accepted game, as it was before it was ended."""
        history = history_of(games, game, closing=False)
        judge = cls(tracker_for(game, history, time, quarters), history)
        withheld = history.referee.due(history.last.occurrence.time.clock) is not None
        judge._unproven = game.guessed or withheld or game.question is not None
        judge._seen, judge._old_faults = time, game.faults
        if game.faults and game.faults[-1].name == "illegal":
            fault = game.faults[-1]
            cells = tuple(map(game.grid.parse_cell, fault.fields["cells"]))
            judge.announcer.fault = Fault(fault.fields["kind"], cells, fault.message)
        if question := game.question:
            options = {
                who(o.says.player or 0) if o.says.action == "credit" else o.label: answer_of(
                    game.grid, o.says
                )
                for o in question.options
            }
            cells = tuple(map(game.grid.parse_cell, question.cells))
            judge.announcer.question = Question(question.message, cells, options)
        judge._ask_who_won()
        reopened = game_of(history, [act for act in game.acts if not act.closing])
        judge._account = structs.replace(
            reopened,
            guessed=game.guessed and reopened.over,
            doubts=game.doubts,
            vouched=game.vouched,
        )
        return judge

    @property
    def told(self) -> History:
        return self.announcer.told or self.odds.chosen.history

    @property
    def grid(self) -> Grid:
        return self.tracker.grid

    @property
    def settings(self) -> Settings:
        return self.told.setup.settings

    @property
    def players(self) -> int:
        return self.settings.players or 0

    @property
    def question(self) -> Question | None:
        return self.announcer.question

    @property
    def began(self) -> Time:
        return self.tracker.beam[0].history.plies[0].occurrence.time

    @property
    def quarters(self) -> int:
        """How the latest reading is turned from the game's board."""
        return self.odds.chosen.orientation.quarters

    @property
    def turn(self) -> tuple[int, ...]:
        return self.grid.turns()[self.quarters]

    @property
    def is_cleared(self) -> bool:
        """Every piece has been lifted, as if taken back, from a line that nobody called."""
        told = self.told
        return not (any(told.layout) or self.odds.chosen.fault or before_clearing(told) is told)

    def news(self) -> list[Event] | None:
        """What there is to say since the last call. None if nothing has changed at all."""
        news, self._news = self._news, None
        return news

    def account(self) -> Game:
        """The game as it has been told."""
        if self._account is None:
            told, odds = self.told, self.odds
            indices = {key: index for index, key in enumerate(odds.chosen.history.keys)}
            results = [
                indices.get(k) for k, p in zip(told.keys, told.plies, strict=True) if p.results
            ]
            disputed = self.question is not None and any(
                index is None or odds.chance(index) < RESULT for index in results
            )

            def doubts(index: int) -> tuple[bool, bool]:
                ply = told.plies[index]
                if ply.results:
                    return disputed, False
                settled = index < odds.shared and not ply.occurrence.piece
                same = None if settled else indices.get(ply.tally.key)
                return (ply.occurrence.guessed, False) if same is None else odds.doubts(same)

            game = game_of(told, acts_of(told, doubts, self._acts))
            self._account = self._with_doubts(structs.replace(game, guessed=disputed and game.over))
        return self._account

    def real_faults(self, said: Sequence[Event]) -> list[Event]:
        return real_faults(self.odds, said, self._old_faults)

    def see(self, seen: Observation, time: Time, *, speaks: bool, judging: bool) -> None:
        self.tracker.see(seen, time)
        if speaks:
            before = self.odds.chosen.fault
            self.speak(time, judging=judging)
            busy = self._news or before or self.odds.chosen.fault or self.told.referee.unfinished
            self._unexplained.see(seen, self.turn, self.told.layout, time, quiet=not busy)

    def speak(self, time: Time, *, judging: bool = True) -> None:
        """Say what has changed. Without `judging` a hand is still about."""
        first = self.announcer.told is None
        self.odds, self._seen = Odds(self.tracker.beam, self.announcer.told), time
        self._clearing.see(self.odds, self.told)
        strange = self._strangeness()
        wary = strange or self.tracker.surprised
        self._strange_since = (self._strange_since or time) if wary else None
        judging = judging and (not wary or self._is_confirmed(time))
        self._bridge(time, judging=judging)
        if first:
            self._doubt_the_start(time)
        elif strange and not self._is_confirmed(time):
            self.remark(strange, time)
        else:
            self.notice = self._left_over()
        if judging and not strange:
            self._warn(time)
            asking = self.announcer.ask(self._clearing.suspended or self.odds)
            self._say(asking or self._ask_who_won(), time)

    def tick(self, time: Time, *, timed: bool) -> None:
        """Time has passed. `timed` is for video, where waiting can go on for too long."""
        waited, chosen = time.clock - self._seen.clock, self.odds.chosen
        strange = (
            self._strange_since
            and timed
            and not self.tracker.evidence.covered.any()
            and self._seen.clock - self._strange_since.clock < _STRANGE
        )
        if self.tracker.tick(time) or (strange and self._is_confirmed(time)):
            self.speak(time)
        elif (
            timed
            and waited >= _STALLED
            and chosen.fault is UNDER_WAY
            and chosen.referee.takes_back
            and not chosen.referee.over
        ):
            where = cells_at(self.grid, differing(chosen.referee.board, chosen.board))
            self.remark(
                phrase("I am waiting for the move {where} to be finished.", where=where), time
            )
        self._mention_the_unexplained(time, timed=timed)

    def next_game(self, time: Time) -> "Judge | None":
        """The judge of the game that has taken this one's place on the board, if one has."""
        chosen = self.odds.chosen
        starts = chosen.history.starts
        if len(starts) == 1 or (
            self.odds.chance(starts[1]) < LIKELY and starts[1] + 2 >= len(chosen.history.plies)
        ):
            return None
        given_up = not chosen.history.plies[starts[1] - 1].referee.over
        if (given_up or self.tracker.surprised) and not self._is_confirmed(time):
            return None
        following = self.tracker.next_game(chosen)
        self.odds = Odds(self.tracker.beam, self.announcer.told)
        return Judge(following)

    def act(self, action: Action, time: Time) -> None:
        self.tracker.act(action, time, self.odds.chosen.orientation)
        self._unproven &= action.name != "credit"
        self._clearing.heard()
        self.speak(time)

    def call_if_possible(self, action: Action, time: Time) -> None:
        """A call that has waited, and so can no longer be refused to its caller."""
        with suppress(InputError):
            self.act(action, time)

    def answer(self, answer: Action | Claim, time: Time) -> None:
        denied = isinstance(answer, Action) and answer.name == "not_won"
        if whole := self._clearing.suspended:
            # The question is about the board as it stood.
            self.odds = whole
            self.tracker.go_back_to(held for _, held in whole.beam)
        self._clearing.heard()
        if isinstance(answer, Claim):
            self.tracker.tell(answer, time, self.odds.chosen.orientation)
        else:
            self.tracker.act(answer, time, self.odds.chosen.orientation)
        self.announcer.answered()
        if self._unproven and denied:
            self._say(self._ask_who_moved(), time)
            return
        self._unproven = False
        self.speak(time)

    def tap(self, cell: int, content: int, time: Time) -> None:
        self.tracker.tap(cell, content, time, self.odds.chosen.orientation)
        self._unproven = False
        self._clearing.heard()
        self.speak(time)

    def undo(self, time: Time, player: int | None = None) -> None:
        """The last thing that was announced, or all since the last move of `player`."""
        plies = list(self.told.ancestors())
        count = (
            next(
                (n for n, ply in enumerate(plies, 1) if _mover_behind(self.told, ply) == player), 1
            )
            if player
            else 1
        )
        self.tracker.collapse(revision.undone(self._as_told(), count, time), time)
        self.speak(time)

    def retract(self, time: Time) -> None:
        """The last move alone, with all that has followed from it."""
        if not (moves := self.told.moves()):
            raise InputError(phrase("no move has been made"))
        before = moves[-1].previous
        count = next((n for n, ply in enumerate(self.told.ancestors()) if ply is before), 0)
        self.tracker.collapse(revision.undone(self._as_told(), count, time), time)
        self.speak(time)

    def accept(self, time: Time) -> None:
        if not self.announcer.fault:
            raise InputError(phrase("there is no fault on the board"))
        self.tracker.collapse(revision.accepted(self.odds.chosen, time), time)
        self.speak(time)

    def finish(self, time: Time, *, guessing: bool = True) -> Game:
        """Say the result as it stands, and return the game with hindsight."""
        self._bridge(time, judging=False, final=True)
        whole = self._clearing.whole or self.odds
        game, untold = ending(whole, self.told, time, guessing=guessing)
        self._say(untold, time)
        game = self._with_doubts(game)
        if game.guessed and not self.question:
            # It is too late to ask aloud, but whoever goes over the game can still answer.
            choice = Choice((self._clearing.suspended or self.odds).beam, frozenset(), None)
            who_won = _has_won(game.winner) if game.winner else None
            self.announcer.question = choice.about_the_result(self.told) or who_won
        return game

    def remark(self, message: Text, time: Time, cells: Sequence[int] = ()) -> None:
        if message != self.notice:
            self.notice = message
            self._say([event("unclear", message, cells=cell_names(self.grid, cells))], time)

    def _say(self, events: Sequence[Event], time: Time) -> None:
        guessed = (e.as_a_guess() if self._unproven and e.name in RESULTS else e for e in events)
        self._news = [*(self._news or ()), *(stamped(said, time) for said in guessed)]
        self._account = None

    def _bridge(self, time: Time, *, judging: bool, final: bool = False) -> None:
        ruling = not self._clearing.suspended
        said = self.announcer.bridge(self.odds, judging=judging, ruling=ruling, final=final)
        self._say(said, time)

    def _warn(self, time: Time) -> None:
        if not self._warned and (warning := self.told.referee.warning):
            self._warned = True
            self.remark(warning, time)

    def _mention_the_unexplained(self, time: Time, *, timed: bool) -> None:
        chosen, unexplained = self.odds.chosen, self._unexplained
        unexplained.follow(self.told.layout)
        unexplained.excuse(self.question.cells if self.question else ())
        if self.announcer.fault or chosen.fault in (UNDER_WAY, LEFT_OVER):
            unexplained.excuse(differing(self.told.layout, chosen.physical))
        referee = self.told.referee
        if referee.over or not referee.takes_back or self._strangeness():
            unexplained.excuse(range(self.grid.size))
        if cells := unexplained.due(time, timed=timed):
            message = phrase(
                "Something has changed {where}, and I cannot make a move of it. "
                "If it was one, tap the cell.",
                where=cells_at(self.grid, cells) if len(cells) <= 4 else phrase("on several cells"),
            )
            self.remark(message, time, cells)

    def _with_doubts(self, game: Game) -> Game:
        chosen, board = self.odds.chosen, game.contents(game.board)
        cells = sorted({*revision.vouched(chosen), *self.tracker.pins})
        if self._unproven and game.over:
            ruling = (any(said.name in RESULTS for said in act.events) for act in game.acts)
            acts = [
                structs.replace(act, guessed=True) if rules else act
                for act, rules in zip(game.acts, ruling, strict=True)
            ]
            calls = tuple(structs.replace(call, guessed=True) for call in game.missed_calls)
            game = structs.replace(game, guessed=True, acts=tuple(acts), missed_calls=calls)
        return structs.replace(
            game,
            doubts=doubts_in(self.odds, self.told),
            vouched={self.grid.cell_name(cell): bool(board[cell]) for cell in cells},
        )

    def _ask_who_won(self) -> list[Event]:
        """Nothing but a person can settle a result that is unproven."""
        winner, before = self.told.referee.winner, self._asked_for_proof
        if self.question or not (self._unproven and winner):
            return []
        self._asked_for_proof = winner
        self.announcer.question = question = _has_won(winner)
        return [] if winner == before else [asked(self.grid, question)]

    def _ask_who_moved(self) -> list[Event]:
        for move in self.told.moves()[-1:]:
            cells, empty = (
                move.occurrence.action.cells[:1],
                np.arange(len(self.grid.contents)) == EMPTY,
            )
            options: dict[Text, Action | Claim]
            options = {who(p): Action("credit", p, cells) for p in range(1, self.players + 1)}
            options[phrase("Nobody")] = Claim(cells, empty)
            message = phrase("Who played {where}?", where=cells_at(self.grid, cells))
            self.announcer.question = question = Question(message, cells, options)
            return [asked(self.grid, question)]
        return []

    def _as_told(self) -> Hypothesis:
        chosen = self.odds.chosen
        return replace(chosen, history=replace(self.told, names=chosen.history.names))

    def _strangeness(self) -> Text | None:
        chosen = self.odds.chosen
        starts = [chosen.history.plies[index] for index in chosen.history.starts[1:]]
        if (
            starts
            and not chosen.history.first_game.referee.over
            and not any(starts[0].occurrence.layout)
        ):
            return phrase("The board has been cleared. Play on to begin a new game.")
        if starts or (chosen.fault and chosen.fault.kind == JUMBLED):
            return (
                ""
                if chosen.history.first_game.referee.over
                else phrase("This does not look like the board that I was following.")
            )
        return None

    def _is_confirmed(self, time: Time) -> bool:
        since = self._strange_since
        return since is not None and (
            time.spell > since.spell
            or (
                time.seconds is not None
                and time.frame > since.frame
                and time.clock - since.clock >= _STRANGE
            )
        )

    def _left_over(self) -> Text | None:
        chosen = self.odds.chosen
        if chosen.fault is LEFT_OVER and len(chosen.history.plies) > 1:
            where = cells_at(self.grid, differing(chosen.referee.board, chosen.board))
            return phrase(
                "Put the board back as it was {where}. If you play on instead, the move stands.",
                where=where,
            )
        finished = not witnessed(chosen.history) and chosen.referee.over
        stale = finished or chosen.fault is LEFT_OVER
        return phrase("Clear the board to begin.") if stale else None

    def _doubt_the_start(self, time: Time) -> None:
        """Says once what is unclear about a game that has been joined."""
        chosen, setup = self.odds.chosen, self.told.setup
        self.notice = self._left_over()
        if not any(self.told.plies[0].occurrence.layout):
            return
        faint = np.where(chosen.physical, 1, -1) * self.tracker.evidence.presence < ANOTHER_MOVE / 2
        cells = np.flatnonzero(faint).tolist()
        problems = setup.game.problems(self.told.referee.board, str(setup.settings.rules))
        if cells or problems:
            where = cells_at(self.grid, cells) if len(cells) <= 4 else phrase("on several cells")
            unseen = phrase("I cannot see well what is {where}. Try another angle.", where=where)
            self.remark(unseen if cells else problems[0], time, cells)
            self.announcer.hold_questions()


def _has_won(player: int) -> Question:
    options: dict[Text, Action | Claim]
    options = {phrase("Yes"): Action("won", player), phrase("No"): Action("not_won", player)}
    return Question(phrase("Has {player} won?", player=who(player)), (), options)


def _mover_behind(history: History, ply: Any) -> int | None:
    """Who made the move that undoing a ply takes back, if it takes one back."""
    undone = (m for m in history.moves() if m.previous is ply.previous)
    return next((move.mover for move in undone), None)

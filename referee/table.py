"""One table: its people, their score, and their games one after another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, assert_never

from msgspec import structs

from foureyes.engine.errors import InputError
from foureyes.engine.game import Game as Rules
from foureyes.engine.grid import EMPTY, Board
from foureyes.engine.observation import Observation
from foureyes.engine.wording import phrase, who
from foureyes.referee import inputs, story
from foureyes.referee.announcing.announcer import stamped
from foureyes.referee.announcing.naming import Naming, checked_names
from foureyes.referee.announcing.obstruction import Obstruction
from foureyes.referee.announcing.places import Places, seen_from
from foureyes.referee.evening import SEATS, Evening
from foureyes.referee.events import Event, cell_names, event
from foureyes.referee.game import End, Game, Meaning, OpenQuestion, Option, Point, Viewpoint
from foureyes.referee.inputs import Arrangement, Begin, Input
from foureyes.referee.judge import Judge
from foureyes.referee.protocol import Action, Games, Question, Referee, Settings
from foureyes.referee.restoring import answer_of, meaning_of
from foureyes.referee.state import state_of
from foureyes.referee.tracking.history import Setup, Time, settled

# "Quarto!" is often said with the hand still on the piece. Such a call waits this many seconds
# for the board to settle.
_CALL_PATIENCE = 3.0
_SIDES = {"right": 0.0, "near": math.pi / 2, "left": math.pi, "far": -math.pi / 2}
"""Directions in the picture."""
# A question's id starts from the count of views, so that no later question can have had it.
_QUESTIONS_A_VIEW = 100


class Table:
    """The same inputs always give the same events: it has no files, clock, threads or chance."""

    def __init__(self, games: Games, settings: Settings | None = None) -> None:
        self._games = games
        self.settings = self._checked(settings or Settings())
        """For the next game, with the names by seat."""
        self.evening = Evening()
        self.kept: Mapping[str, Any] = {}
        self.judge: Judge | None = None
        """Of the game in play, once a board has been seen."""
        self.game: Game | None = None
        """The game in play, as it has been announced."""
        self.previous: Game | None = None
        """The last game with moves that has been ended."""
        self.people: tuple[str, ...] = ()
        """By seat, in the game in play. They differ from the settings' once it is over."""
        self.said: list[Event] = []
        """In the game in play."""
        self.opened: list[Begin] = []
        """A checkpoint for each game that the last input has begun."""
        self.now = Time()
        self.revision = 0
        """Rises with each input that has done more than move the clock."""
        self.obstruction = Obstruction()
        self._computer: int | None = None
        """Its seat in the game in play."""
        self._chosen = False
        self._seen: Observation | None = None
        """The last with no hand in it."""
        self._corners: tuple[Point, ...] | None = None
        self._viewpoint: Viewpoint | None = None
        self._steady, self._timed = True, False
        self._early_calls: list[tuple[Action, float]] = []
        """Each with its time: those that wait for a hand to leave the board."""
        self._asked: Question | None = None
        self._question_id = 0
        self._outbox: list[Event] = []

    def apply(self, given: Input) -> list[Event]:
        """Returns the events to announce. Raises `InputError` if it cannot be done."""
        self.opened, before = [], self.revision
        self._take(given)
        self._hear()
        restores = isinstance(given, Begin) and given.game
        if not (restores or isinstance(given, inputs.Keep | inputs.Resume)):
            self._settle()
        self.revision += not isinstance(given, inputs.Tick)
        if self.revision != before:
            self.game = self._account(self.judge.account()) if self.judge else None
        events, self._outbox = self._outbox, []
        return events

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(self.settings, self.evening, dict(self.kept), self._chosen)

    @property
    def rules(self) -> Rules | None:
        """Of the game in play."""
        return judge.told.setup.game if (judge := self.judge) else None

    @property
    def expected_game(self) -> str | None:
        """The game to look for. Until a piece is down, the picture may yet show another."""
        told = judge.told if (judge := self.judge) else None
        begun = told and (any(told.layout) or len(told.plies) > 1)
        return told.setup.settings.game if told and begun else self.settings.game

    @property
    def referee(self) -> Referee | None:
        """The rules' view of the game as it has been announced."""
        return judge.told.referee if (judge := self.judge) else None

    @property
    def seen(self) -> Board | None:
        """The board as it physically stands, legal or not."""
        return judge.tracker.board_as_seen(judge.odds.chosen) if (judge := self.judge) else None

    @property
    def question(self) -> Question | None:
        return judge.question if (judge := self.judge) else None

    @property
    def in_order(self) -> bool:
        """The board shows that game: no fault stands, and nothing waits to be taken off."""
        return (judge := self.judge) is not None and not judge.odds.chosen.fault

    @property
    def turn(self) -> tuple[int, ...]:
        """For each cell of the game, the cell of the latest reading that shows it."""
        return judge.turn if (judge := self.judge) else ()

    @property
    def sides(self) -> Evening:
        """The evening, with the sides that this game's arms have shown."""
        arms = judge.told.last.seats if (judge := self.judge) else ()
        return self.evening.with_sides(self.evening.sides_of(arms))

    @property
    def naming(self) -> Naming:
        """For any sentence about this table, as it stands."""
        if not (judge := self.judge):
            return Naming(self.settings.names)
        names = self.evening.by_player(self.people, judge.players)
        return Naming(names, self.evening.seats(judge.players), self._places(judge))

    def positions(self) -> list[Any]:
        """The engine's positions of this game, without those that were taken back."""
        return judge.told.positions() if (judge := self.judge) else []

    def state(self) -> dict[str, Any]:
        """Plain JSON values for the page. Where calls count they give no live win away."""
        return state_of(self)

    def _take(self, given: Input) -> None:
        now = self.now
        match given:
            case inputs.See():
                self._see(given)
            case inputs.Tick(frame, seconds, moving, clock):
                self._advance(frame, seconds, clock)
                self._steady, self._timed = not moving, True
            case inputs.Call(player):
                self._call(player)
            case inputs.Answer(asked, label):
                question = self.game and self.game.question
                if not question or question.id != asked or not (option := question.option(label)):
                    refusal = phrase("{answer} answers no question just now", answer=repr(label))
                    raise InputError(refusal)
                self._tell(option.says)
            case inputs.Tell(says):
                self._tell(says)
            case inputs.Correct(cell, piece):
                self._seated().tap(self._seated().grid.parse_cell(cell), self._content(piece), now)
            case inputs.Credit(player, cell):
                cells = (self._seated().grid.parse_cell(cell),) if cell else ()
                self._seated().act(Action("credit", self._player(player), cells), now)
            case inputs.Hand(piece):
                self._seated().act(Action("hand", piece=self._content(piece)), now)
            case inputs.Press():
                self._press(given)
            case inputs.Undo():
                computer = self.game and self.game.computer
                self._seated().undo(now, 3 - computer if computer else None)
            case inputs.Retract():
                self._seated().retract(now)
            case inputs.Accept():
                self._seated().accept(now)
            case inputs.Rename(names):
                self._rename(checked_names(names))
            case inputs.NamePlayers(names):
                judge = self._seated()
                self.people = checked_names(self.evening.by_seat(names, judge.players))
                self._rename(self.settings.names if judge.told.referee.over else self.people)
            case inputs.Starter(seat):
                players = self.judge.players if self.judge else self.settings.players or 2
                if not 1 <= seat <= players:
                    raise InputError(f"there is no seat {seat}: they are numbered 1 to {players}")
                self._choose(replace(self.evening, starter=seat, vouched=True))
            case inputs.Sides(sides):
                known = {seat: _SIDES[side] for seat, side in enumerate(sides, 1) if side}
                self._choose(self.evening.with_sides(known))
            case inputs.ResetScore():
                self._choose(replace(self.evening, wins={}, draws=0, key=self.evening.key + "+"))
            case inputs.Score(wins, draws):
                self._choose(replace(self.evening, wins=wins, draws=draws))
            case inputs.Computer(place, strength):
                level = strength or self.evening.strength
                self._choose(replace(self.evening, computer=place, strength=level))
                if not (self.game and self.game.over):
                    self._computer = place
            case inputs.NewGame():
                self._new_game(given)
            case inputs.Configure(settings, join):
                self._configure(settings, join=join)
            case inputs.Keep(values, chosen):
                kept = {k: v for k, v in {**self.kept, **values}.items() if v is not None}
                self._note_choice(chosen and kept != self.kept)
                self.kept = kept
            case inputs.Finish(guessing, end):
                if not self.judge:
                    self._say(event("ended", phrase("No game was seen."), board=None, winner=None))
                self._steady = True
                self._settle()
                self._close(now, end, guessing=guessing)
            case Begin():
                self._begin(given)
            case inputs.Resume(damaged):
                self._resume(damaged=damaged)
            case _:
                assert_never(given)

    def _advance(self, frame: int, seconds: float | None, clock: float | None = None) -> None:
        before = self.now.seconds
        passed = 0.0 if seconds is None or before is None else max(seconds - before, 0.0)
        clock = self.now.clock + passed if clock is None else clock
        self.now = Time(frame, seconds, clock, self.now.spell)

    def _see(self, given: inputs.See) -> None:
        seen, photo = given.seen, given.photo or given.seconds is None
        self._advance(given.frame, given.seconds)
        if seen and self.expected_game not in (None, seen.reading.grid.game):
            seen = None
        after_hand = self.obstruction.is_a_hand
        clear = self.obstruction.lets_through(seen, self.now.clock, photo=photo)
        self._steady, self._timed = seen is not None and seen.covered is None, not photo
        if seen and (clear or self.judge):
            judging = self._steady or (clear and photo)
            self.now = replace(self.now, spell=self.now.spell + 1)
            self._seen = seen if judging else self._seen
            if self.judge and self.judge.grid != seen.reading.grid:
                self._close(self.now, "replaced")
            corners = seen.reading.corners
            self._corners = None if corners is None else tuple(map(tuple, corners.tolist()))
            if self.judge:
                self.judge.see(seen, self.now, speaks=clear or not photo, judging=judging)
                self._hear()
            else:
                self._join(seen, after_hand=after_hand)
        if message := self.obstruction.news():
            self._say(event("unclear", given.advice or message, cells=[]))

    def _settle(self) -> None:
        """What comes of time having passed, and of the board's having been cleared."""
        if not (judge := self.judge):
            return
        judge.tick(self.now, timed=self._timed)
        self._hear()
        calls = self._early_calls
        waited = self.now.clock - calls[0][1] if calls else 0
        if self._steady or (self._timed and waited > _CALL_PATIENCE):
            self._early_calls = []
            for action, _ in calls:
                judge.call_if_possible(action, self.now)
                self._hear()
        if following := judge.next_game(self.now):
            self._close(following.began, "cleared")
            self._open(following)
            game, quarters = self._account(following.account()), following.quarters
            self.opened.append(self._checkpoint(game=game, quarters=quarters))
        elif judge.is_cleared and self._seen:
            self._close(self.now, "cleared")
            self._join(self._seen)

    def _call(self, player: int | None) -> None:
        judge, action = self._seated(), Action("call", self._player(player))
        referee = judge.told.referee
        if referee.play(action, self.now.clock)[0] is referee and not self._steady:
            self._early_calls.append((action, self.now.clock))
        else:
            judge.act(action, self.now)

    def _press(self, given: inputs.Press) -> None:
        referee, action = self._seated().told.referee, Action(given.action, given.player)
        # Two people may reach for Pass at once, each on a page that shows the same turn.
        if given.turn not in (None, referee.player):
            raise InputError(phrase("the turn has passed on meanwhile"))
        if action not in referee.buttons().values():
            raise InputError(phrase("{button} cannot be done just now", button=repr(action.name)))
        if action.name == "call":
            self._call(action.player)
        else:
            self._seated().act(action, self.now)

    def _tell(self, says: Meaning) -> None:
        question = self.game and self.game.question
        if not question or all(option.says != says for option in question.options):
            raise InputError("its question has not been asked")
        self._seated().answer(answer_of(self._seated().grid, says), self.now)
        self._asked = None

    def _rename(self, names: tuple[str, ...]) -> None:
        """A finished game keeps its names, and takes only those that it lacked."""
        before, self.settings = self.settings.names, replace(self.settings, names=names)
        self.evening = self.evening.with_names(before, names)
        self._note_choice(names != before)
        if self.judge and self.judge.told.referee.over:
            padded = zip((*self.people, *[""] * SEATS), (*names, *[""] * SEATS), strict=False)
            count = max(len(names), len(self.people))
            names = checked_names([old or new for old, new in padded][:count])
        self.people = names
        self._rename_the_past()

    def _rename_the_past(self) -> None:
        """Who began, or what they are called, may come out after their first moves were told."""
        naming = replace(self.naming, places=None)
        self.said = [*map(naming.event, self.said)]

    def _choose(self, evening: Evening) -> None:
        self._note_choice(evening != self.evening)
        self._seat(evening)

    def _seat(self, evening: Evening) -> None:
        before, self.evening = self.evening, evening
        if self.judge and evening.seats(self.judge.players) != before.seats(self.judge.players):
            self._rename_the_past()
            if any(self.people):
                message = phrase("{player} places first in this game.", player=who(1))
                self._say(event("seated", message, player=1))

    def _note_choice(self, changed: bool) -> None:
        """A choice that no game with moves will hold makes the empty game worth resuming.

        The options of a new run are no such choice, nor is one made over a game that it found
        half played: whoever forgot to resume must still get their game back.
        """
        told = self.judge and self.judge.told
        if changed and not self._chosen and not (told and told.moves()):
            self._chosen = bool(self.previous or (told and not any(told.layout)))

    def _new_game(self, given: inputs.NewGame) -> None:
        settings, playing = self.settings, self.judge.grid.game if self.judge else None
        name = self._games.named(given.game).grid.game if given.game else playing
        if another := bool(name) and name != playing:
            settings = replace(settings, game=name, rules=None, players=None)
        limit = {"time_limit": 60 * given.minutes} if given.minutes else {}
        settings = replace(
            settings,
            rules=given.rules or settings.rules,
            players=settings.players if given.players is None else given.players,
            options={**settings.options, **limit},
            strict=settings.strict and not given.mode,
        )
        self._configure(settings.in_mode(given.mode), join=not another)

    def _configure(self, settings: Settings, *, join: bool) -> None:
        settings, was, rules = self._checked(settings), self.settings, self.rules
        changed = settings.game not in (None, was.game)
        if join and rules and settings.game in (None, rules.grid.game):
            # Raises now, before the old game is closed.
            changed = settled(rules, settings) != replace(self._seated().settings, names=was.names)
        elif join and not rules:
            changed = settings != was
        else:
            self._seen = None
        stale, joins = self.judge is not None and self.judge.odds.chosen.is_spent, bool(rules)
        self._close(self.now, "replaced", guessing=False)
        self.settings = settings
        if joins and self._seen:
            self._join(self._seen, stale=stale)
        self._note_choice(changed)

    def _join(self, seen: Observation, *, stale: bool = False, after_hand: bool = False) -> None:
        rules = self._games.on(seen.reading.grid)
        setup = Setup(rules, settled(rules, self.settings), self._games.referee(rules.grid.game))
        judge = Judge.joining(setup, seen, self.now, stale=stale, after_hand=after_hand)
        self.opened.append(self._checkpoint(seen=seen, stale=stale, after_hand=after_hand))
        self._open(judge)

    def _open(self, judge: Judge) -> None:
        self.judge, self.said, self._asked = judge, [], None
        self.people, self._computer = self.settings.names, self.evening.computer
        self._viewpoint = story.viewpoint_of(self._places(judge))
        judge.speak(self.now)
        self._hear(seating=False)

    def _close(self, time: Time, end: End, *, guessing: bool = True) -> None:
        if not (judge := self.judge):
            return
        asked, game = judge.question, judge.finish(time, guessing=guessing)
        self._hear(seating=False)
        ended_at = time.frame, time.seconds, time.spell
        game = structs.replace(self._account(game, closed=True), end=end, ended_at=ended_at)
        if game.question and not asked:
            game = structs.replace(game, question=structs.replace(game.question, asked=False))
        self._outbox.append(replace(self.naming.event(story.last_word(game)), game=game))
        self.evening, self.judge, self._early_calls = self.sides.after(game), None, []
        if game.moves:
            self.previous, self._chosen = game, False

    def _checkpoint(self, **start: Any) -> Begin:
        now, timed, corners = self.now, self._timed, self._corners
        time = now.frame, now.seconds, now.clock, now.spell
        return Begin(self.arrangement, *time, timed, corners=corners, **start)

    def _begin(self, given: Begin) -> None:
        time, game = Time(given.frame, given.seconds, given.clock, given.view), given.game
        judge = Judge.restored(self._games, game, time, given.quarters) if game else None
        chosen = given.arrangement
        self.settings, self.evening = self._checked(chosen.settings), chosen.evening
        self.kept, self._chosen, self.now = chosen.kept, chosen.chosen, time
        self.judge, self._seen, self._corners = judge, given.seen, given.corners
        self._timed, self._steady, self._early_calls = given.timed, True, []
        self.obstruction = Obstruction()
        if game and judge:
            self.evening = replace(self.evening, starter=game.seats[0])
            self.people = self.evening.by_seat(game.settings.names, judge.players)
            self._computer = game.computer and game.seats[game.computer - 1]
            self._viewpoint, self.said = game.viewpoint, story.told(game)[:-1]
            self._question_id = game.question.id if game.question else self._question_id + 1
            self._asked = judge.question
        elif given.seen:
            self._join(given.seen, stale=given.stale, after_hand=given.after_hand)

    def _resume(self, *, damaged: bool) -> None:
        self.now = Time(clock=self.now.clock, spell=self.now.spell)
        self._timed, self._steady, self._early_calls, self._seen = False, True, [], None
        self.obstruction = Obstruction()
        if rules := self.rules:
            message = phrase("Going on with the game of {game}.", game=rules.title)
            board = rules.grid.format_board(self._seated().told.referee.board)
            self._say(event("resumed", message, game=rules.grid.game, board=board))
            if damaged:
                lost = phrase("Its record was damaged, so moves may be lost.")
                self._seated().remark(lost, self.now)

    def _hear(self, *, seating: bool = True) -> None:
        """Take what the judge has to say, and put names and places in it."""
        if not (judge := self.judge) or (events := judge.news()) is None:
            return
        self.revision += 1
        if seating:
            played = judge.odds.chosen.history.first_game
            self._seat(self.evening.as_seen(played.last.seats, len(played.moves())))
        question, before = judge.question, self._asked
        if question and not (before and before.message == question.message):
            self._question_id = max(self._question_id + 1, self.now.spell * _QUESTIONS_A_VIEW)
        self._asked, naming = question, self.naming
        for said in events:
            if said.name == "question" and question:
                said = replace(said, fields={**said.fields, "question": self._question_id})
            self._announce(naming.event(said))

    def _say(self, said: Event) -> None:
        self._announce(self.naming.event(stamped(said, self.now)))

    def _announce(self, said: Event) -> None:
        self._outbox.append(said)
        if self.judge:
            self.said.append(said)

    def _account(self, game: Game, *, closed: bool = False) -> Game:
        """A judge's game, with its people."""
        judge, naming = self._seated(), self.naming
        seats = tuple(naming.seats)
        # What the rules say of a move is told with that move.
        own = {(act.view, e.fields.get("kind")) for act in game.acts for e in act.events}
        faults = [
            said
            for said in self.said
            if said.name == "restored"
            or (said.name == "illegal" and (said.view, said.fields["kind"]) not in own)
        ]
        return structs.replace(
            game,
            settings=replace(game.settings, names=tuple(map(str, naming.names))),
            seats=seats,
            computer=seats.index(self._computer) + 1 if self._computer else None,
            faults=tuple(map(naming.event, judge.real_faults(faults)) if closed else faults),
            question=self._open_question(judge, naming),
            viewpoint=self._viewpoint,
        )

    def _open_question(self, judge: Judge, naming: Naming) -> OpenQuestion | None:
        if not (question := judge.question):
            return None
        options = tuple(
            Option(str(label), naming.words(label), meaning_of(judge.grid, answer))
            for label, answer in question.options.items()
        )
        cells = tuple(cell_names(judge.grid, question.cells))
        return OpenQuestion(self._question_id, naming.words(question.message), cells, options)

    def _places(self, judge: Judge) -> Places:
        seated = zip(self.people[: judge.players], self.sides.sides, strict=False)
        people = {name: side for name, side in seated if name and side is not None}
        return replace(seen_from(judge.grid, judge.turn, self._corners), people=people)

    def _seated(self) -> Judge:
        if not self.judge:
            raise InputError(phrase("no board has been seen yet"))
        return self.judge

    def _player(self, player: int | None) -> int | None:
        players = self._seated().players
        if player is not None and not 1 <= player <= players:
            raise InputError(f"there is no player {player}: they are numbered 1 to {players}")
        return player

    def _content(self, piece: str) -> int:
        rules = self._seated().told.setup.game
        return EMPTY if piece.strip() == rules.grid.contents[EMPTY] else rules.parse_piece(piece)

    def _checked(self, settings: Settings) -> Settings:
        """Refuses at once what can be refused before a board is seen, and tidies the names."""
        names: Sequence[str] = checked_names(settings.names)
        if settings.game is not None:
            settings = settled(self._games.named(settings.game), settings)
        return replace(settings, names=tuple(names))

"""The last words on a game: its result as it stands, and the calls that nobody made."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import structs

from foureyes.referee.account import acts_of, before_clearing, game_of
from foureyes.referee.announcing.announcer import Odds, stamped, witnessed
from foureyes.referee.events import Event, illegal
from foureyes.referee.game import Game
from foureyes.referee.priors import CERTAIN, RESULT
from foureyes.referee.protocol import Action
from foureyes.referee.tracking.history import History, Time


def ending(odds: Odds, told: History, time: Time, *, guessing: bool) -> tuple[Game, list[Event]]:
    """The game with hindsight, and the results in it that have not been told.

    With `guessing`, a game that was over before it was seen gets its likeliest winner.
    """
    history, end = before_clearing(odds.chosen.history.first_game), Action("end")
    seen = witnessed(history)
    others = [
        (weight, before_clearing(held.history.first_game).referee.play(end, time.clock))
        for weight, held in odds.beam
    ]
    # A board that nobody saw being played may be a misread one. Who won it is a guess anyway.
    won = sum(weight for weight, (referee, _) in others if referee.winner)
    if not (seen or (guessing and max(won, 1 - won) >= CERTAIN)):
        return game_of(told), []
    ended = history.act(end, time)
    winner = ended.referee.winner
    agreed = sum(weight for weight, (referee, _) in others if referee.winner == winner)
    doubtful = bool(agreed < (RESULT if winner else CERTAIN)) or (bool(winner) and not seen)

    def is_a_guess(said: Event) -> bool:
        if doubtful or said.name != "missed_call":
            return doubtful
        alike = (w for w, (_, its) in others if any(e.fields == said.fields for e in its))
        return not seen or sum(alike) < RESULT

    count = len(history.plies)
    *acts, last = acts_of(ended, lambda i: odds.doubts(i) if i < count else (False, False))
    closing = tuple(said.as_a_guess() if is_a_guess(said) else said for said in last.events)
    if not history.referee.over:
        guessed = doubtful and bool(closing)
        acts.append(structs.replace(last, closing=True, events=closing, guessed=guessed))
    held = (index for index, key in enumerate(history.keys) if key not in told.keys)
    untold = [*(said for index in held for said in odds.events(index)), *closing]
    return structs.replace(game_of(ended, acts), guessed=doubtful), untold


def real_faults(odds: Odds, said: Sequence[Event], settled: Sequence[Event]) -> list[Event]:
    """Of the faults that were `said`, those that really stood, and those that led straight to one.

    The `settled` ones are from before the tracker's time, and stay.
    """
    faulted, grid = odds.chosen.faulted, odds.chosen.history.setup.game.grid
    frames, real, standing = {time.frame for time, _ in faulted}, list[Event](), False
    for each in said:
        stood = each.name == "illegal" and (each.frame in frames or each in settled)
        if stood or (each.name == "restored" and standing):
            real.append(each)
            standing = stood
    flagged = {each.frame for each in said if each.name == "illegal"}
    for _, run in groupby(enumerate(faulted), lambda pair: pair[1][0].spell - pair[0]):
        views = [view for _, view in run]
        first = next((n for n, (time, _) in enumerate(views) if time.frame in flagged), 0)
        known = {fault.cells for _, fault in views[first:] if fault}
        for time, fault in views[:first]:
            if fault and fault.cells not in known:
                known.add(fault.cells)
                real.append(stamped(illegal(grid, fault), time))
    return sorted(real, key=lambda each: each.view)

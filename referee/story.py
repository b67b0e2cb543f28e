"""A `Game` told as events, from its start to its end, with nothing that was later withdrawn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from foureyes.referee.announcing.naming import Naming
from foureyes.referee.announcing.places import Places
from foureyes.referee.events import Event, ended, event, with_doubts
from foureyes.referee.game import Act, Game, Viewpoint


def naming_of(game: Game) -> Naming:
    """With cells as the game's first view had them."""
    seen = game.viewpoint
    if seen is None:
        return Naming(game.names, game.seats)
    places = Places(game.grid, complex(*seen.across), complex(*seen.down), seen.people)
    return Naming(game.names, game.seats, places)


def viewpoint_of(places: Places) -> Viewpoint:
    across, down = complex(places.across), complex(places.down)
    return Viewpoint((across.real, across.imag), (down.real, down.imag), dict(places.people))


def events_of(act: Act) -> list[Event]:
    """With its time and its doubts."""
    said = with_doubts(act.events, guessed=act.guessed, unsure=act.unsure)
    return [replace(each, frame=act.frame, seconds=act.seconds, view=act.view) for each in said]


def last_word(game: Game) -> Event:
    """The event `ended`. A game that is still in play gets it as it stands."""
    last = game.acts[-1]
    frame, seconds, view = game.ended_at or (last.frame, last.seconds, last.view)
    said = ended(game.grid, game.contents(game.board), game.winner)
    said = said.as_a_guess() if game.guessed else said
    return replace(said, frame=frame, seconds=seconds, view=view, game=game)


def told(game: Game, remarks: Sequence[Event] = ()) -> list[Event]:
    """The last is `ended`. `remarks` were made on the way, and keep their words."""
    naming, last = naming_of(game), last_word(game)
    story = [said for act in game.acts if not act.closing for said in events_of(act)]
    if (question := game.question) and question.asked and game.guessed:
        options = [option.label for option in question.options]
        asked = event("question", question.message, options=options, cells=[*question.cells])
        story.append(replace(asked, frame=last.frame, seconds=last.seconds, view=last.view))
    story += [said for act in game.acts if act.closing for said in events_of(act)]
    timed = [*_in_time(map(naming.event, story)), *_in_time(game.faults), *_in_time(remarks)]
    # In one frame a fault is mended before the next move, and flagged after it.
    timed.sort(key=lambda pair: (pair[0], pair[1].name != "restored"))
    # But faults keep their own order, even if several have one time.
    faults, own = iter(game.faults), set(map(id, game.faults))
    return [*(next(faults) if id(e) in own else e for _, e in timed), naming.event(last)]


def remarks_in(events: Iterable[Event]) -> list[Event]:
    """What was said of the view. What was said of a call is in the game itself."""
    unclear = (said for said in events if said.name == "unclear")
    return [said for said in unclear if said.fields.get("kind") not in ("false_call", "whose_call")]


def with_hindsight(events: Iterable[Event]) -> Iterator[Event]:
    """A table's events, each game's told anew when it has ended.

    A board that was only seen empty, before or after a real game, is no game.
    """
    live: list[Event] = []
    empty: list[Event] = []
    played = False
    for said in events:
        live.append(said)
        if said.name == "ended":
            story, live = told(said.game, remarks_in(live)) if said.game else live, []
            if _was_played(story):
                yield from (earlier for earlier in empty if "error" in earlier.fields)
                yield from story
                empty, played = [], True
            else:
                empty += story
    if not played:
        yield from empty
    yield from live


def _in_time(events: Iterable[Event]) -> Iterator[tuple[tuple[int, int], Event]]:
    """Each with a time that keeps them in their order, though frames start again."""
    latest = (0, 0)
    for said in events:
        latest = max(latest, (said.view, said.frame))
        yield latest, said


def _was_played(story: list[Event]) -> bool:
    if story[-1].fields["board"] is None:
        return False
    return bool(story[-1].fields["board"].strip("./ ")) or any(
        said.name in ("taken_back", "won") or "error" in said.fields for said in story
    )

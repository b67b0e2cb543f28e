"""Games as one HTML file. It has no script, since a phone's preview of a file may run none."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from babel.dates import format_date
from jinja2 import Environment, PackageLoader, StrictUndefined

from foureyes.engine.wording import Text, joined, listed, phrase, plural
from foureyes.games.registry import GAMES
from foureyes.games.shapes import CELL, corner_of
from foureyes.languages import language
from foureyes.sharing.drawing import as_svg, coordinates, rim_of
from foureyes.sharing.marks import COLOURS, marks_of, ring
from foureyes.sharing.photos import as_jpeg, marked_photo
from foureyes.sharing.reviews import mistakes_in, review_of
from foureyes.sharing.standings import Tally, people_in, person_key, standings_of
from foureyes.sharing.subtitles import clock
from foureyes.sharing.summary import Summary

_PHOTO_SIZE = 680, 580
# A game stays under 1 MB. Its photos get this much, in base64, less what its steps take.
_BYTES_A_GAME, _BYTES_A_STEP = 900_000, 1100


@dataclass(frozen=True)
class _Stay:
    """Something that is on a cell from one step to another. So each piece is written once."""

    symbol: str
    corner: tuple[float, float]
    first: int
    last: int


@dataclass(frozen=True)
class _Photo:
    url: str
    size: tuple[int, int]


def html(games: Iterable[Summary], *, photos: bool = True) -> str:
    """The games are all in one language. This reviews them."""
    reviewed = (summary.with_review(review_of(summary.game)) for summary in games)
    # One game's photos are made while the solver is at the next.
    with ThreadPoolExecutor(1) as pool:
        work = [(each, pool.submit(_key_photos, each, wanted=photos)) for each in reviewed]
    summaries = [summary for summary, _ in work]
    code, (title, *more) = summaries[0].language, _headings(summaries)
    standings = standings_of(
        (each.game.names, Tally.of(each.game, mistakes_in(each.game, each.review)))
        for each in summaries
    )
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: language(code).say(value) if isinstance(value, Text) else value,
    )
    environment.globals |= {"phrase": phrase, "clock": clock}
    return environment.get_template("page.jinja").render(
        language=code,
        title=title,
        subtitle=joined(more, " · "),
        standings=standings,
        games=[_game(summary, pictures.result()) for summary, pictures in work],
        symbols=dict(_symbols(summaries)),
        most_steps=max(len(summary.steps) for summary in summaries),
    )


def _headings(summaries: Sequence[Summary]) -> list[Text]:
    """Who played, if they can be listed, what they played, and when."""
    names = {person_key(n): n for each in summaries for n in people_in(each.game) if n}
    titles = listed(dict.fromkeys(GAMES.on(each.game.grid).title for each in summaries))
    count, code = len(summaries), summaries[0].language
    played = plural("{count} game of {game}", "{count} games of {game}", count, game=titles)
    days = sorted({each.stored.started.date() for each in summaries if each.stored.started})
    ends = dict.fromkeys(days[:1] + days[-1:])
    when = " \N{EN DASH} ".join(format_date(day, "long", code) for day in ends)
    return [*[listed(names.values())] * (1 < len(names) <= 4), played, when]


def _game(summary: Summary, photos: dict[int, _Photo]) -> dict[str, Any]:
    grid, steps = summary.game.grid, summary.steps
    rim = rim_of(grid)
    pieces = [{c: _piece(summary, held) for c, held in enumerate(s.board) if held} for s in steps]
    marks = [{c: f"{grid.game}-{k}" for c, k in marks_of(grid, s).items()} for s in steps]
    return {
        "summary": summary,
        "view_box": f"{-rim:g} -6 {grid.columns * CELL + rim + 6:g} {grid.rows * CELL + rim + 6:g}",
        "board": as_svg([*GAMES.look(grid.game).board(grid), *coordinates(grid, "currentColor")]),
        "stays": [*_stays(summary, pieces), *_stays(summary, marks)],
        "pieces": pieces,
        "photos": photos,
    }


def _piece(summary: Summary, content: int) -> str:
    grid = summary.game.grid
    return f"{grid.game}{'-plain' * summary.game.plain}-{grid.contents[content]}"


def _stays(summary: Summary, shown: Sequence[dict[int, str]]) -> Iterator[_Stay]:
    """`shown` has, for each step, the symbol on each cell."""
    grid = summary.game.grid
    for cell in range(grid.size):
        first = 0
        for symbol, run in groupby(each.get(cell) for each in shown):
            length = len(list(run))
            if symbol:
                yield _Stay(symbol, corner_of(grid, cell), first, first + length - 1)
            first += length


def _symbols(summaries: Sequence[Summary]) -> Iterator[tuple[str, str]]:
    for summary in summaries:
        grid = summary.game.grid
        for held in sorted({held for step in summary.steps for held in step.board if held}):
            yield _piece(summary, held), as_svg(summary.piece(held))
        for kind in COLOURS:
            yield f"{grid.game}-{kind}", as_svg(ring(grid, kind))


def _key_photos(summary: Summary, *, wanted: bool) -> dict[int, _Photo]:
    """By step. Results and missed calls come first for the room, and the latest of those."""
    steps, photos = summary.steps, dict[int, _Photo]()
    room = _BYTES_A_GAME - _BYTES_A_STEP * len(steps)
    keys = [n for n, step in enumerate(steps) if wanted and (step.is_key or step is steps[-1])]
    for index in sorted(keys, key=lambda n: (bool(steps[n].line), n), reverse=True):
        photo = marked_photo(summary.game.grid, steps[index], summary.stored.photos, _PHOTO_SIZE)
        if photo:
            url = "data:image/jpeg;base64," + base64.b64encode(as_jpeg(photo)).decode()
            if (room := room - len(url)) < 0:
                break
            photos[index] = _Photo(url, photo.size)
    return photos

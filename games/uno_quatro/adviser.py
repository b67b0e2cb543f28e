"""UNO Quatro advice in a player's words: the best move for a hand, or which tiles would win."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from foureyes.engine.errors import IllegalPositionError, InputError
from foureyes.engine.game import choose_rules
from foureyes.engine.uno_quatro.game import UnoQuatro
from foureyes.engine.uno_quatro.notation import parse_board, parse_box, parse_hand
from foureyes.engine.uno_quatro.openings import Opening
from foureyes.engine.uno_quatro.position import PLAYER_COUNTS
from foureyes.engine.uno_quatro.seat import Seat
from foureyes.engine.uno_quatro.tiles import (
    STOCK,
    Action,
    Tile,
    action_of,
    describe_tile,
    format_tile,
    the_tile,
)
from foureyes.engine.uno_quatro.tray import Move, Tray, column_name, the_column
from foureyes.engine.wording import Text, in_turn, joined, listed, phrase
from foureyes.games.advice import Advice, Question, Strength

if TYPE_CHECKING:
    from foureyes.engine.uno_quatro.search import Estimate, Search

DEFAULT_SECONDS = 1.0
MOST_TILES_NAMED = 3
"""A longer list of tiles is counted, as nobody follows it by ear."""

# The tile to return when none can be played: the ones that decide games go last.
_RETURN_ORDER = (Action.NONE, Action.PUSH, Action.MINUS_2, Action.SWAP)
_NO_MOVE = dict.fromkeys(("tile", "column", "cell", "swap", "chance"))


class UnoQuatroAdviser:
    details = "players", "tray", "tiles"

    def position(self, question: Question) -> Seat:
        box, board = parse_box(question.details), question.board
        choose_rules(UnoQuatro(box.grid), question.rules)
        if isinstance(board, str):
            board = parse_board(board, box.grid)
        elif len(board) != box.grid.size:
            raise InputError(f"this tray has {len(board)} cells: give its size, as in tray=8x7")
        players = str(question.details.get("players", PLAYER_COUNTS[0])).strip()
        if players not in map(str, PLAYER_COUNTS):
            raise InputError(f"UNO Quatro is for 2, 3 or 4 players, not {players!r}")
        hand = parse_hand(question.hand or "")
        return Seat(Tray.from_board(box.grid, board), hand, int(players), box)

    def prepare(self) -> None:
        search = _search(Seat(Tray.empty(STOCK.grid), STOCK.tiles[:1]))
        search.winners()
        search.best(playouts=1)

    def advise(
        self, position: Seat, seconds: float | None = None, *, hints: bool = False
    ) -> Advice[Text]:
        _check_not_over(position)
        if not position.hand:
            return _for_onlooker(position)
        advice = _without_search(position)
        if advice is None:
            search = _search(position)
            estimate = search.best(seconds=DEFAULT_SECONDS if seconds is None else seconds)
            advice = _estimated(position, estimate, dangers=search.winners()[0])
        if hints:
            return replace(advice, fields={**advice.fields, **_openings_json(position)})
        return advice

    def computer_move(self, position: Seat, strength: Strength, random: Random) -> Advice[Text]:
        raise InputError(phrase("the computer cannot draw tiles, so it does not play UNO Quatro"))

    def parse_hand(self, text: str) -> list[str]:
        return [*map(format_tile, parse_hand(text))]

    def hand_in(self, reader: Any, image: Any, view: Any) -> str | None:
        from foureyes.games.uno_quatro.hand import tiles_shown

        return " ".join(map(format_tile, tiles_shown(reader, image, view))) or None


def _search(seat: Seat) -> "Search":
    # Importing it loads numba, which a win in hand or a list of openings does without.
    from foureyes.engine.uno_quatro.search import Search

    return Search(seat)


def _check_not_over(seat: Seat) -> None:
    for line in seat.tray.lines:
        raise IllegalPositionError(
            phrase("the game is over: {cause}", cause=line.describe(seat.tray.grid))
        )
    if seat.drawn:
        raise IllegalPositionError(phrase("the game is over: no tile that is left can be placed"))


def _without_search(seat: Seat) -> Advice[Text] | None:
    """A win at once, or a hand that cannot be played."""
    tray = seat.tray
    if move := seat.winning_move():
        line = tray.play(move).lines[0]
        advice = _placing(
            tray,
            move,
            phrase("It wins at once: {line}.", line=line.describe(tray.grid)),
            chance=1.0,
        )
        return replace(advice, value="win", proven=True)
    if tray.accepts_any(seat.hand):
        return None
    tile = min(seat.hand, key=lambda held: _RETURN_ORDER.index(Action(action_of(held))))
    return Advice(
        "unknown",
        False,
        phrase("Return {tile} to the bag, and draw a tile.", tile=the_tile(tile)),
        phrase("No tile in the hand can be played. The new one may be played at once, if it fits."),
        fields={**_NO_MOVE, "exchange": format_tile(tile)},
    )


def _placing(tray: Tray, move: Move, reason: Text, **fields: object) -> Advice[Text]:
    cell = tray.landed(move.tile, move.column).top_cell(move.column)
    clauses = [
        phrase("play {tile} in {column}", tile=the_tile(move.tile), column=the_column(move.column))
    ]
    if tray.pushed_out(move.tile, move.column) is not None:
        clauses.append(phrase("push it down"))
    if swap := _swap_names(move.swap):
        clauses.append(phrase("swap {columns}", columns=_columns(move.swap)))
    spelt = {
        "tile": format_tile(move.tile),
        "column": column_name(move.column),
        "cell": tray.grid.cell_name(cell),
        "swap": swap,
    }
    board_after = tray.play(move).board
    return Advice(
        "unknown", False, in_turn(clauses), reason, (cell,), board_after, _NO_MOVE | spelt | fields
    )


def _estimated(seat: Seat, estimate: "Estimate", dangers: tuple[Tile, ...]) -> Advice[Text]:
    prospect = estimate.prospect
    reasons = []
    if prospect.gives:
        reasons.append(
            phrase(
                "The next player wins with {tiles}: a risk of {percent}%.",
                tiles=_some_of(prospect.gives),
                percent=round(100 * prospect.risk),
            )
        )
    elif dangers:
        reasons.append(
            phrase("It stops {tiles} from winning, and gives no win away.", tiles=_some_of(dangers))
        )
    else:
        reasons.append(phrase("It gives no win away."))
    if action_of(prospect.move.tile) == Action.MINUS_2:
        reasons.append(phrase("The next player loses two tiles."))
    if prospect.threatens:
        reasons.append(
            phrase("You then threaten to win with {tiles}.", tiles=_some_of(prospect.threatens))
        )
    reasons.append(
        phrase(
            "Your chance of winning is about {percent}%, estimated by sampling.",
            percent=round(100 * estimate.win),
        )
    )
    if not seat.box.lists((*seat.tray.tiles, *seat.hand)):
        reasons.append(
            phrase("Your set differs from the tile list, so the unseen tiles are a guess.")
        )
    return _placing(
        seat.tray,
        prospect.move,
        joined(reasons),
        chance=round(estimate.win, 3),
        draw_chance=round(estimate.draw, 3),
        risk=round(prospect.risk, 3),
        playouts=estimate.playouts,
    )


def _some_of(tiles: Iterable[Tile]) -> Text:
    names = [describe_tile(tile) for tile in dict.fromkeys(tiles)]
    if len(names) > MOST_TILES_NAMED:
        return phrase("any of {number} tiles", number=len(names))
    return phrase("the {tile}", tile=listed(names, "or"))


def _columns(swap: tuple[int, int] | None) -> Text:
    return listed(map(the_column, swap or ()))


def _swap_names(swap: tuple[int, int] | None) -> list[str] | None:
    return None if swap is None else [column_name(column) for column in swap]


def _useful_openings(seat: Seat) -> list[tuple[Opening, list[Tile]]]:
    """Each opening with the tiles out of the tray that take it.

    Swaps win in dozens of alike ways, so one is kept only if it serves a tile that none before did.
    """
    useful, served = [], set[Tile]()
    for opening in seat.openings:
        out_of_tray = sorted({*seat.hand, *seat.unseen})
        tiles = [tile for tile in out_of_tray if opening.wins_with(tile, seat.tray)]
        if opening.swap is None or not served.issuperset(tiles):
            useful.append((opening, tiles))
            served.update(tiles)
    return useful


def _openings_json(seat: Seat) -> dict[str, object]:
    return {
        "openings": [
            {
                "column": column_name(opening.column),
                "cell": seat.tray.grid.cell_name(opening.cell),
                "action": None if opening.action == Action.NONE else opening.action.name.lower(),
                "swap": _swap_names(opening.swap),
                "needs": opening.needs,
                "tiles": [format_tile(tile) for tile in tiles],
                "words": _opening_in_words(opening, tiles),
            }
            for opening, tiles in _useful_openings(seat)
        ]
    }


def _opening_in_words(opening: Opening, tiles: list[Tile]) -> Text:
    column = the_column(opening.column)
    if opening.swap:
        names = listed(map(describe_tile, tiles), "or")
        return phrase(
            "The {tile} wins in {column}, by swapping {columns}.",
            tile=names,
            column=column,
            columns=_columns(opening.swap),
        )
    kind = phrase("Push tile") if opening.action == Action.PUSH else phrase("tile")
    if not opening.needs:
        return phrase("Any {tile} that may be played in {column} wins.", tile=kind, column=column)
    needs = listed(map(phrase, opening.needs), "or")
    return phrase("Any {kind} {tile} wins in {column}.", kind=needs, tile=kind, column=column)


def _for_onlooker(seat: Seat) -> Advice[Text]:
    useful = _useful_openings(seat)
    sentences = [_opening_in_words(o, tiles) for o, tiles in useful if o.swap is None]
    # Where each Swap tile must be dropped is too much to say aloud, and is left to `openings`.
    for swap in dict.fromkeys(o.swap for o, _ in useful if o.swap):
        able = _some_of(tile for o, tiles in useful if o.swap == swap for tile in tiles)
        sentences.append(
            phrase("Swapping {columns} wins, with {tiles}.", columns=_columns(swap), tiles=able)
        )
    return Advice(
        "unknown",
        False,
        joined(sentences) or phrase("No tile would win now."),
        phrase("Give a hand to get a move and its chance."),
        cells=tuple(dict.fromkeys(opening.cell for opening, _ in useful)),
        fields={**_NO_MOVE, **_openings_json(seat)},
    )


ADVISER = UnoQuatroAdviser()

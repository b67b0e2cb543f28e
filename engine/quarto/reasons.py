"""Why a move is advised, in a player's words."""

from collections.abc import Iterator

from foureyes.engine.quarto.grid import QUARTO
from foureyes.engine.quarto.position import Position
from foureyes.engine.quarto.rules import quartos
from foureyes.engine.quarto.solver import Solution
from foureyes.engine.quarto.threats import points_by_cell, threats
from foureyes.engine.wording import Text, at, in_points, joined, listed, phrase, plural

# More than these cannot be followed by ear.
_MOST_WARNINGS = 3


def explain(position: Position, solution: Solution) -> Text:
    cell = solution.move.cell
    after = position if cell is None else position.place(cell)
    if position.rules.scores_points:
        sentences = [*_scoring(position, after, cell), _margin(position, solution)]
    elif after.outcome():
        return _ending(after)
    else:
        sentences = [*_placement(position, cell), _outlook(position, after, solution)]
    if not position.rules.maker_loses:
        sentences += _warnings(after)
    return joined(sentences)


def placements_to_end(position: Position, solution: Solution) -> int | None:
    """With best play, how many pieces are placed until a quarto ends the game, that one too."""
    if position.rules.scores_points or not solution.exact or solution.least == 0:
        return None
    return _placements(position, solution.least)


def _placements(position: Position, score: int) -> int:
    return QUARTO.size - position.placed - abs(score) + 1


def _ending(after: Position) -> Text:
    made = listed(quarto.describe() for quarto in after.live_quartos())
    if not made:
        return phrase("The last piece makes no quarto, so the game is drawn.")
    if after.rules.maker_loses:
        return phrase(
            "It makes a quarto on every empty cell, and so loses: here, {made}.", made=made
        )
    return phrase("It wins at once, with {made}. Call Quarto!", made=made)


def _placement(position: Position, cell: int | None) -> Iterator[Text]:
    if position.hand is None:
        return
    standing = threats(position.board, position.rules)
    if position.rules.maker_loses:
        if barred := sorted(map(QUARTO.cell_name, points_by_cell(standing, position.hand))):
            yield phrase(
                "Do not place it {where}, where it would make a quarto.",
                where=listed(map(at, barred), "or"),
            )
    elif blocked := [threat.group.name for threat in standing if threat.gap == cell]:
        yield phrase("It blocks {groups}.", groups=listed(blocked))


def _outlook(position: Position, after: Position, solution: Solution) -> Text:
    anti, value = position.rules.maker_loses, solution.value
    if value == "unknown":
        return _estimate(position, solution)
    if value == "draw":
        left = len(after.empty_cells())
        if not solution.losing_replies:
            return phrase("With best play it is a draw.")
        return phrase(
            "With best play it is a draw, but at least {losing} of your opponent's {replies} "
            "replies lose.",
            losing=solution.losing_replies,
            replies=left * (left - 1),
        )
    score = solution.least if value == "win" else solution.most
    # Counted from the piece that is about to be given.
    pieces = _placements(after, score)
    soon = plural("within {count} more piece", "within {count} more pieces", pieces)
    if value == "win" and anti:
        if pieces == 1:
            return phrase("The piece that you give makes a quarto wherever it goes, so you win.")
        return phrase("Whatever your opponent does, they must make a quarto {soon}.", soon=soon)
    if value == "win":
        if pieces == 2:
            return phrase("Wherever your opponent puts that piece, any that they give you wins.")
        return phrase(
            "Whatever your opponent does, they run out of safe pieces, and you win {soon}.",
            soon=soon,
        )
    if pieces == 1:
        return phrase("Whatever you do, every piece that is left gives your opponent a quarto.")
    loss = (
        phrase("Your opponent can force you to make a quarto {soon}.", soon=soon)
        if anti
        else phrase("Your opponent can leave you with no safe piece, and win {soon}.", soon=soon)
    )
    return joined([loss, phrase("This holds out longest.")]) if solution.exact else loss


def _estimate(position: Position, solution: Solution) -> Text:
    if solution.least == 0:
        return phrase(
            "It draws at least. The time ran out before a win could be found or ruled out."
        )
    return plural(
        "The time ran out, so this is not proven, but it cannot lose within {count} piece.",
        "The time ran out, so this is not proven, but it cannot lose within {count} pieces.",
        _placements(position, solution.least) - 1,
    )


def _scoring(position: Position, after: Position, cell: int | None) -> Iterator[Text]:
    if gained := sum(after.scores) - sum(position.scores):
        made = listed(quarto.describe() for quarto in quartos(after.board, after.rules, cell))
        yield phrase("It scores {points}, for {made}.", points=in_points(gained), made=made)


def _margin(position: Position, solution: Solution) -> Text:
    half_points = (solution.estimate or 0) + solution.lead
    by = in_points(abs(half_points) / 2)
    standing = phrase("{by} ahead", by=by) if half_points > 0 else phrase("{by} behind", by=by)
    standing = standing if half_points else phrase("level")
    if solution.exact:
        sentence = phrase("With best play you finish {standing}.", standing=standing)
    elif solution.value == "unknown":
        sentence = phrase(
            "The time ran out, so this is not proven. As far as I saw, you are {standing}.",
            standing=standing,
        )
    elif solution.value == "win":
        sentence = phrase("With best play you win, but the time ran out before I knew by how much.")
    else:
        sentence = phrase(
            "With best play you lose, but the time ran out before I knew by how much."
        )
    if not any(position.scores) and quartos(position.board, position.rules):
        unknown = phrase("That leaves out the points already scored, since no score was given.")
        return joined([sentence, unknown])
    return sentence


def _warnings(after: Position) -> Iterator[Text]:
    """On the attributes that some spare pieces have, while there is a choice."""
    spare, standing = after.spare_pieces(), threats(after.board, after.rules)
    if all(points_by_cell(standing, piece) for piece in spare):
        return
    groups: dict[tuple[str, ...], list[Text]] = {}
    for threat in standing:
        at_hand = {word for piece in spare for word in threat.met_by(piece)}
        if words := tuple(word for word in threat.shared if word in at_hand):
            groups.setdefault(words, []).append(threat.group.name)
    for words, names in list(groups.items())[:_MOST_WARNINGS]:
        kind = listed(map(phrase, words), "or")
        why = plural(
            "{groups} needs one more",
            "{groups} each need one more",
            len(names),
            groups=listed(names),
        )
        if after.rules.scores_points:
            yield phrase("Beware of giving a {kind} piece: {why}.", kind=kind, why=why)
        else:
            yield phrase("Don't give a {kind} piece: {why}.", kind=kind, why=why)

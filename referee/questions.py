"""The one question that best splits the histories, when the camera cannot choose between them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Set

import numpy as np

from foureyes.engine.grid import EMPTY
from foureyes.engine.wording import of_several, phrase, who
from foureyes.referee.events import cells_at
from foureyes.referee.hypothesis import Hypothesis
from foureyes.referee.priors import CERTAIN, LIKELY, RESULT
from foureyes.referee.protocol import Action, Claim, Floats, Question, Trait

Weighed = Sequence[tuple[float, Hypothesis]]
"""Hypotheses that lie on the board in the same way, with chances that add up to 1."""


def outcome(held: Hypothesis) -> tuple[Hashable, ...]:
    return tuple(result for ply in held.history.plies for result in ply.results)


def chance_of(claim: Claim, beam: Weighed) -> float:
    return sum(weight * held.chance(claim) for weight, held in beam)


def about_the_result(
    beam: Weighed, told: tuple[Hashable, ...], answered: Set[str]
) -> Question | None:
    """None unless a result that has not been announced is both plausible and short of certain."""
    chances = Counter[Hashable]()
    for weight, held in beam:
        chances[outcome(held)] += weight  # type: ignore[assignment]
    untold = [held for _, held in beam if len(outcome(held)) > len(told)]
    plausible = sum(chances[each] for each in set(map(outcome, untold))) > (1 - LIKELY) / 2
    if not plausible or max(chances.values()) >= RESULT:
        return None
    # A little is added for coming first, since those questions mend the record too.
    questions = [q for q in _candidates(beam, untold[0]) if q.message not in answered]
    winner = untold[0].referee.winner
    if winner and (len(answered) >= 2 or not questions):
        # Whatever else the doubt hangs on, the players know who has won.
        options: dict[str, Action]
        options = {phrase("Yes"): Action("won", winner), phrase("No"): Action("not_won", winner)}
        last = Question(phrase("Has {player} won?", player=who(winner)), (), options)
        return None if last.message in answered else last
    worths = [_purity(question, beam) - rank * 1e-9 for rank, question in enumerate(questions)]
    return questions[int(np.argmax(worths))] if questions else None


def about_the_board(beam: Weighed) -> Question | None:
    """The most doubtful thing about any cell, but for the pieces of a game that was joined."""
    best = beam[0][1]
    cells = marginals(beam)
    doubts: list[tuple[float, int, Trait | None]]
    doubts = [(min(row[EMPTY], 1 - row[EMPTY]), cell, None) for cell, row in enumerate(cells)]
    # What a new piece is often comes out by itself, beside the next ones. A fault cannot wait.
    faulty = sum(weight for weight, held in beam if held.fault and held.fault.kind) > 1 - LIKELY
    newest = [] if faulty else [move.deed.piece for move in best.history.moves()[-3:]]
    joined = (*best.history.plies[0].deed.layout, *newest)
    for trait in best.referee.traits:
        having = cells @ trait.contents / np.maximum(1 - cells[:, EMPTY], 1e-9)
        played = (c for c, piece in enumerate(best.physical) if piece and piece not in joined)
        doubts += [(min(having[cell], 1 - having[cell]), cell, trait) for cell in played]
    doubt, cell, unclear = max(doubts, key=lambda doubt: doubt[0])
    if doubt < 1 - LIKELY:
        return None
    if unclear is None:
        return _presence(best, cell)
    where = cells_at(best.history.setup.game.grid, [cell])
    message = phrase("Is the piece {where} {kind}?", where=where, kind=unclear.word)
    return _yes_or_no(message, Claim((cell,), unclear.contents))


def marginals(beam: Weighed) -> Floats:
    """Shape (cells, contents): the chance of each on the table."""
    return sum(weight * held.chances[list(held.physical)] for weight, held in beam)  # type: ignore[return-value]


def _candidates(beam: Weighed, winning: Hypothesis) -> Iterator[Question]:
    grid, referee = winning.history.setup.game.grid, winning.referee
    said = [
        e
        for ply in winning.history.plies
        if ply.results
        for e in ply.events
        if e.fields.get("cells")
    ]
    line = tuple(map(grid.parse_cell, said[-1].fields["cells"])) if said else ()
    # Where calls count, a line that may yet be called must not be pointed out.
    secret = sum(weight for weight, held in beam if held.referee.callable) > 1 - CERTAIN
    if traits := [trait for trait in referee.traits if trait.wins and line and not secret]:
        trait = max(traits, key=lambda trait: winning.chance(Claim(line, trait.contents)))
        message = phrase(
            "Are the pieces {where} all {kind}?",
            where=cells_at(grid, line),
            kind=of_several(trait.word),
        )
        yield _yes_or_no(message, Claim(line, trait.contents))
    for cell in range(grid.size):
        if len({bool(held.physical[cell]) for _, held in beam}) > 1:
            yield _presence(winning, cell)
    if moves := winning.history.moves():
        players = range(1, (winning.history.setup.settings.players or 0) + 1)
        cells = moves[-1].deed.action.cells[:1]
        options: dict[str, Action] = {
            who(player): Action("credit", player, cells) for player in players
        }
        yield Question(phrase("Who played {where}?", where=cells_at(grid, cells)), cells, options)


def _presence(held: Hypothesis, cell: int) -> Question:
    grid = held.history.setup.game.grid
    pieces = np.arange(len(grid.contents)) != EMPTY
    options: dict[str, Claim] = {
        phrase("Yes"): Claim((cell,), pieces),
        phrase("No"): Claim((cell,), ~pieces),
    }
    return Question(
        phrase("Is there a piece {where}?", where=cells_at(grid, [cell])), (cell,), options
    )


def _yes_or_no(message: str, claim: Claim) -> Question:
    denial = Claim(claim.cells, claim.contents, holds=False)
    return Question(message, claim.cells, {phrase("Yes"): claim, phrase("No"): denial})


def _purity(question: Question, beam: Weighed) -> float:
    """The chance that two histories drawn after the answer agree on the result."""
    purity = 0.0
    for answer in question.options.values():
        chances: dict[Hashable, float] = {}
        for weight, held in beam:
            if isinstance(answer, Claim):
                fits = held.chance(answer)
            else:
                moves = (m for m in held.history.moves() if m.deed.action.cells[:1] == answer.cells)
                fits = [move.mover for move in moves][-1:] == [answer.player]
            chances[outcome(held)] = chances.get(outcome(held), 0) + weight * fits
        purity += sum(chance**2 for chance in chances.values()) / (sum(chances.values()) + 1e-12)
    return purity

"""The one question that best splits the histories, when the camera cannot choose between them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

import numpy as np

from foureyes.engine.grid import EMPTY, Grid
from foureyes.engine.wording import Text, capitalised, of_several, phrase, who
from foureyes.referee.events import cells_at
from foureyes.referee.priors import CERTAIN, LIKELY, RESULT
from foureyes.referee.protocol import Action, Claim, Floats, Question
from foureyes.referee.tracking.history import History
from foureyes.referee.tracking.hypothesis import VERDICTS, Hypothesis

Weighed = Sequence[tuple[float, Hypothesis]]
"""Hypotheses that lie on the board in the same way, with chances that add up to 1."""
_Matter = Callable[[Hypothesis], Hashable]
"""What a question is to find out."""


def chance_of(claim: Claim, beam: Weighed) -> float:
    return sum(weight * held.chance(claim) for weight, held in beam)


def marginals(beam: Weighed) -> Floats:
    """Shape (cells, contents): the chance of each on the table."""
    return sum(weight * held.chances[list(held.physical)] for weight, held in beam)  # type: ignore[return-value]


def is_disputed(beam: Weighed, told: History) -> bool:
    """Whether a result that has not been announced is plausible, but short of certain."""
    untold = sum(weight for weight, held in beam if _is_untold(held, told))
    return untold >= 1 - CERTAIN and max(_shares(beam, _outcome)) < RESULT


@dataclass(frozen=True)
class Choice:
    """Each method gives None if there is nothing of its kind to ask."""

    beam: Weighed
    spent: Set[Text]
    """The messages of questions that are not to be asked again."""
    standing: Question | None = None

    def about_the_result(self, told: History) -> Question | None:
        if not is_disputed(self.beam, told):
            return None
        winning = next(held for _, held in self.beam if _is_untold(held, told))
        questions = [*self._line(winning), *self._presences(), *self._credit(winning)]
        questions += [q for _, held in self.beam for q in _fault(held)]
        best = self._best(questions, _outcome)
        if (winner := winning.referee.winner) and (len(self.spent) >= 2 or not best):
            # Whatever else the doubt hangs on, the players know who has won.
            message = phrase("Has {player} won?", player=who(winner))
            last = _yes_or_no(message, (), Action("won", winner), Action("not_won", winner))
            return None if message in self.spent else last
        return best

    def about_a_fault(self) -> Question | None:
        """One that is too doubtful to flag."""
        faulty = [(weight, held) for weight, held in self.beam if held.is_faulty]
        if sum(weight for weight, _ in faulty) < 1 - CERTAIN:
            return None
        contents = zip(*(held.board for _, held in self.beam), strict=True)
        cells = [cell for cell, each in enumerate(contents) if len(set(each)) > 1]
        questions = [*_fault(faulty[0][1]), *self._presences(), *self._traits(cells)]
        return self._best(questions, lambda each: each.alarm)

    def about_a_colour(self, told: History) -> Question | None:
        """The newest piece, if no colour of the game's is likelier than not. A black disc is so."""
        best = self.beam[0][1]
        pieces = [move.occurrence.piece for move in told.moves()[-1:] if move.occurrence.piece]
        for cell in (cell for cell, piece in enumerate(best.physical) if piece in pieces):
            claims: dict[Text, Claim] = {
                capitalised(colour.word): Claim((cell,), colour.contents)
                for colour in best.referee.colours
            }
            if claims and max(map(best.chance, claims.values())) < 0.5:
                where = cells_at(self._grid, [cell])
                message = phrase("Which colour does the piece {where} count as?", where=where)
                return None if message in self.spent else Question(message, (cell,), claims)
        return None

    def about_the_board(self) -> Question | None:
        """Whose turn it is hangs on each piece's being there. What it is can wait for the end."""
        return self._most_doubtful(self._presences(), LIKELY)

    def about_the_record(self) -> Question | None:
        """A piece of a finished game that no later one has told apart. It interrupts no play."""
        best = self.beam[0][1]
        joined = best.history.plies[0].occurrence.layout
        whole = best.physical == best.history.layout
        played = [cell for cell, piece in enumerate(best.physical) if piece and piece not in joined]
        questions = [*self._presences(), *self._traits(played)] if whole else []
        return self._most_doubtful(questions, CERTAIN)

    def still_open(self) -> Question | None:
        """The standing question, if it is about one cell that no view has settled."""
        if not (question := self.standing) or len(question.cells) != 1:
            return None
        claims = all(isinstance(answer, Claim) for answer in question.options.values())
        return question if claims and self._doubt(question) > 1 - CERTAIN else None

    @property
    def _grid(self) -> Grid:
        return self.beam[0][1].history.setup.game.grid

    def _doubt(self, question: Question) -> float:
        answers = question.options.values()
        return min(sum(w * _fit(held, each) for w, held in self.beam) for each in answers)

    def _most_doubtful(self, questions: Iterable[Question], sure: float) -> Question | None:
        fresh = (question for question in questions if question.message not in self.spent)
        best = max(fresh, key=self._doubt, default=None)
        return best if best and self._doubt(best) > 1 - sure else None

    def _best(self, questions: Iterable[Question], matter: _Matter) -> Question | None:
        """The one that removes most of the doubt, if any removes a share worth asking for."""
        agreement = sum(share**2 for share in _shares(self.beam, matter))

        def worth(question: Question) -> float:
            after = 0.0
            for answer in question.options.values():
                fitting = [(w * _fit(held, answer), held) for w, held in self.beam]
                shares = _shares(fitting, matter)
                after += sum(share**2 for share in shares) / (sum(shares) or 1)
            # Asking another question in its place would interrupt the players again.
            kept = bool(self.standing and question.message == self.standing.message)
            return (after - agreement) * (1 + kept)

        fresh = {q.message: q for q in questions if q.message not in self.spent}
        best = max(fresh.values(), key=worth, default=None)
        return best if best and worth(best) > (1 - agreement) * (1 - LIKELY) else None

    def _line(self, winning: Hypothesis) -> Iterator[Question]:
        said = (each for ply in winning.history.plies if ply.results for each in ply.events)
        lines = [each.fields["cells"] for each in said if each.fields.get("cells")]
        # Where calls count, a line that may yet be called must not be pointed out.
        secret = sum(weight for weight, held in self.beam if held.referee.callable) > 1 - CERTAIN
        for names in [] if secret else lines[-1:]:
            line = tuple(map(self._grid.parse_cell, names))
            for trait in (trait for trait in winning.referee.traits if trait.wins):
                where, kind = cells_at(self._grid, line), of_several(trait.word)
                message = phrase("Are the pieces {where} all {kind}?", where=where, kind=kind)
                claims = Claim(line, trait.contents), Claim(line, trait.contents, holds=False)
                yield _yes_or_no(message, line, *claims)

    def _presences(self) -> Iterator[Question]:
        pieces = np.arange(len(self._grid.contents)) != EMPTY
        for cell in range(self._grid.size):
            if len({bool(held.physical[cell]) for _, held in self.beam}) > 1:
                message = phrase("Is there a piece {where}?", where=cells_at(self._grid, [cell]))
                yield _yes_or_no(message, (cell,), Claim((cell,), pieces), Claim((cell,), ~pieces))

    def _traits(self, cells: Iterable[int]) -> Iterator[Question]:
        for cell in filter(self._is_filled, cells):
            for trait in self.beam[0][1].referee.traits:
                where = cells_at(self._grid, [cell])
                message = phrase("Is the piece {where} {kind}?", where=where, kind=trait.word)
                claims = Claim((cell,), trait.contents), Claim((cell,), trait.contents, holds=False)
                yield _yes_or_no(message, (cell,), *claims)

    def _credit(self, winning: Hypothesis) -> Iterator[Question]:
        for move in winning.history.moves()[-1:]:
            cells = move.occurrence.action.cells[:1]
            players = range(1, (winning.history.setup.settings.players or 0) + 1)
            options: dict[Text, Action | Claim]
            options = {who(player): Action("credit", player, cells) for player in players}
            if not self._is_filled(cells[0], RESULT):
                options[phrase("Nobody")] = Claim(
                    cells, np.arange(len(self._grid.contents)) == EMPTY
                )
            message = phrase("Who played {where}?", where=cells_at(self._grid, cells))
            yield Question(message, cells, options)

    def _is_filled(self, cell: int, sure: float = CERTAIN) -> bool:
        """A question must not take for granted a piece that may not be there."""
        return sum(weight for weight, held in self.beam if held.physical[cell]) > sure


def _outcome(held: Hypothesis) -> Hashable:
    return held.history.outcome


def _is_untold(held: Hypothesis, told: History) -> bool:
    return len(held.history.outcome) > len(told.outcome)


def _shares(beam: Weighed, matter: _Matter) -> list[float]:
    shares = defaultdict[Hashable, float](float)
    for weight, held in beam:
        shares[matter(held)] += weight
    return [*shares.values()]


def _fit(held: Hypothesis, answer: Action | Claim) -> float:
    """The chance of that answer, if that history is the true one."""
    if isinstance(answer, Claim):
        return held.chance(answer)
    if answer.name in VERDICTS:
        return held.bears_out(answer)
    movers = [
        m.mover for m in held.history.moves() if m.occurrence.action.cells[:1] == answer.cells
    ]
    unplayed = bool(held.physical[answer.cells[0]]) / (held.history.setup.settings.players or 1)
    return movers[-1] == answer.player if movers else unplayed


def _fault(held: Hypothesis) -> Iterator[Question]:
    if (fault := held.fault) and fault.question:
        verdicts = Action("fault", cells=fault.cells), Action("no_fault", cells=fault.cells)
        yield _yes_or_no(fault.question, fault.cells, *verdicts)


def _yes_or_no(
    message: Text, cells: tuple[int, ...], yes: Action | Claim, no: Action | Claim
) -> Question:
    return Question(message, cells, {phrase("Yes"): yes, phrase("No"): no})

"""Extends hypotheses by one view: edits are proposed first, and the rules are asked last."""

from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from foureyes.referee.priors import FAULT, HISTORIES, MARGIN
from foureyes.referee.tracking.candidate import Candidate
from foureyes.referee.tracking.disturbances import disturbance
from foureyes.referee.tracking.hypothesis import UNEXPLAINED, Hypothesis
from foureyes.referee.tracking.legal_play import LegalPlay
from foureyes.referee.tracking.proposals import KnownEdits, Proposal, Prospect
from foureyes.referee.tracking.update import updated

# The `LegalPlay.work` after which no further proposal is explained. It bounds the time for a view.
_MOST_WORK = 240


def extended(prospects: Iterable[Prospect], best: float = -np.inf) -> Iterator[Hypothesis]:
    """The likeliest hypotheses after the view. `best` is a score that is known to be reached."""
    candidates = _explained(_proposed(prospects, best - MARGIN), best - MARGIN)
    for candidate in sorted(candidates, key=lambda each: -each.estimate)[:HISTORIES]:
        if candidate.estimate < best - MARGIN:
            break
        if held := updated(candidate):
            best = max(best, held.score)
            yield held


def _proposed(prospects: Iterable[Prospect], floor: float) -> list[tuple[LegalPlay, Proposal]]:
    """The most hopeful first."""
    found, known = list[tuple[LegalPlay, Proposal]](), KnownEdits()
    for prospect in sorted(prospects, key=lambda each: -each.promise):
        if prospect.promise <= floor:
            break
        rules = LegalPlay(prospect)
        for proposal in prospect.proposals(floor, known):
            found.append((rules, proposal))
            floor = max(
                floor, proposal.score - proposal.cost - FAULT * bool(proposal.edits) - MARGIN
            )
    return sorted(found, key=lambda pair: -pair[1].hope)


def _explained(proposals: list[tuple[LegalPlay, Proposal]], floor: float) -> list[Candidate]:
    """Several proposals may come to the same thing, and then the cheapest is kept."""
    found, work = dict[Hashable, Candidate](), 0
    for rules, proposal in proposals:
        if proposal.hope < floor:
            break
        before = rules.work
        for each in _accounts(rules, proposal, floor, hurried=work >= _MOST_WORK):
            key = each.prospect, each.physical, each.fault, each.actions, round(each.naming, 3)
            found[key] = min(found.get(key, each), each, key=lambda candidate: candidate.cost)
            floor = max(floor, each.estimate - MARGIN)
        work += rules.work - before
    return [*found.values()]


def _accounts(
    rules: LegalPlay, proposal: Proposal, floor: float, *, hurried: bool
) -> Iterator[Candidate]:
    """If `hurried`, only a board that has stayed as it was gets one."""
    prospect, parent = rules.prospect, rules.prospect.parent
    unchanged = proposal.layout == parent.physical
    if unchanged:
        yield Candidate(prospect, lambda: parent.history, parent.physical, 0, parent.fault)
    if hurried or (unchanged and not parent.fault):
        return
    # A legal account is of no use if it is far less likely than a fault would be.
    affordable = min(proposal.score - floor, proposal.cost + FAULT + MARGIN)
    yield from (legal := list(rules.ways_to(proposal.layout, affordable)))
    other = None if unchanged else disturbance(prospect, proposal)
    if other and not (legal and other.fault is UNEXPLAINED):
        yield other

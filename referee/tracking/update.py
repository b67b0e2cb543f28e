"""Works an observation into the pieces and cells of a candidate, which makes it a hypothesis."""

from dataclasses import replace

import numpy as np

from foureyes.referee.priors import ANOTHER_MOVE, MARGIN, TAKE_BACK
from foureyes.referee.protocol import Floats, Mask
from foureyes.referee.tracking.candidate import Candidate
from foureyes.referee.tracking.hypothesis import Arrival, Hypothesis
from foureyes.referee.tracking.repeats import clearness, pooled


def updated(candidate: Candidate) -> Hypothesis | None:
    """None if the rules refuse it, with its pieces as they are now named."""
    if not candidate.is_legal:
        return None
    prospect, history = candidate.prospect, candidate.history
    parent, evidence, physical = prospect.parent, prospect.evidence, np.array(candidate.physical)
    changed = physical != parent.physical
    added = np.zeros(
        (len(history.names) - len(parent.log_likelihoods), parent.log_likelihoods.shape[1])
    )
    log_likelihoods, allowed = (
        np.vstack([parent.log_likelihoods, added]),
        np.vstack([parent.allowed, added]),
    )
    weights = np.append(parent.weights, clearness(log_likelihoods[len(parent.weights) :]))
    counts = (changed | (evidence.novelty > 0)) * np.sign(physical)
    log_likelihoods[physical], weights[physical] = pooled(
        log_likelihoods[physical], weights[physical], evidence.log_likelihoods, counts
    )
    expected, unplayed = _spare(parent.expected, evidence.taken)
    for piece, odds in candidate.odds.items():
        allowed[piece] = np.log(np.maximum(odds[1:], np.exp(-2 * MARGIN)))
        if expected is not None and len(candidate.odds) == 1:
            allowed[piece] += expected - np.log(np.exp(expected).mean())
    doubt, arrivals = _doubts(candidate, changed)
    fault = candidate.fault
    costs = unplayed * (len(candidate.odds) < 2) + parent.owed_by_leavers(history.layout)
    held = Hypothesis(
        history,
        candidate.physical,
        log_likelihoods,
        allowed,
        parent.misfit,
        np.where(evidence.covered, parent.presence, evidence.presence),
        doubt,
        arrivals,
        prospect.orientation,
        fault,
        (*parent.faulted, (prospect.time, None if evidence.covered.any() else fault))
        if fault and fault.kind
        else parent.faulted,
        None if candidate.odds else expected,
        parent.path + candidate.gain - prospect.cost - costs,
        tuple(weights.tolist()),
    )
    misfit = np.log((held.appearance[physical] * evidence.likelihoods).sum(axis=1))
    return replace(held, misfit=np.where(evidence.covered, parent.misfit, misfit)).named()


def _spare(earlier: Floats | None, taken: Floats | None) -> tuple[Floats | None, float]:
    """What the next piece should be, and the cost of a spare's having gone with no move made."""
    if earlier is None or taken is None:
        return taken if earlier is None else earlier, 0.0
    first, second = (np.expm1(each) / np.exp(each).sum() for each in (earlier, taken))
    another = first.sum() * second.sum() * (first.argmax() != second.argmax())
    return np.logaddexp(taken, earlier) - np.log(2), TAKE_BACK * float(another)


def _doubts(candidate: Candidate, changed: Mask) -> tuple[Floats, tuple[Arrival, ...]]:
    prospect, empty = candidate.prospect, np.equal(candidate.physical, 0)
    parent, evidence, count = prospect.parent, prospect.evidence, int(changed.sum())
    arriving = (
        evidence.change
        + (evidence.another if count else evidence.motion)
        - ANOTHER_MOVE
        - np.log(len(empty))
    )
    # The last view's word on each cell now counts, so far as this one does not repeat it.
    against = np.where(empty, parent.presence, -parent.presence)
    doubt = np.maximum(parent.doubt + (1 - evidence.repeats) * against, -MARGIN)
    doubt = np.where(np.isinf(parent.doubt), parent.doubt, doubt)
    later = empty & ~changed & (arriving > doubt)
    paid = evidence.change + evidence.motion * (count == 1) - candidate.cost / max(count, 1)
    doubt = np.where(changed, np.where(empty, -MARGIN, -paid), np.where(later, arriving, doubt))
    now, pairs = (
        Arrival(prospect.time, evidence.side),
        zip(later | changed, parent.arrivals, strict=True),
    )
    return doubt, tuple(now if is_later else arrival for is_later, arrival in pairs)

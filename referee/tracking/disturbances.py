"""A proposed board that no move explains: a fault, a move half done, or clearing up."""

import math
from dataclasses import replace
from functools import partial

from foureyes.referee.faults import JUMBLED
from foureyes.referee.priors import ALIKE, ANOTHER_MOVE, FAULT, SURPRISE
from foureyes.referee.protocol import Fault
from foureyes.referee.tracking.candidate import Candidate
from foureyes.referee.tracking.history import History, Layout
from foureyes.referee.tracking.hypothesis import LEFT_OVER, UNEXPLAINED, fault_on
from foureyes.referee.tracking.proposals import Proposal, Prospect

# In nats: the most that one movement of a hand costs, however many cells it changes.
_ONE_ACT = 7.0
# In nats: the cost of a bare board that is no new game, which takes a bad picture.
_FALSELY_BARE = 15.0


def disturbance(prospect: Prospect, proposal: Proposal) -> Candidate | None:
    """The board as it is proposed, with the game where it was."""
    parent, (history, layout) = prospect.parent, _numbered(prospect, proposal.layout)
    _, *before = history.latest_layouts(2)
    if layout == history.layout or history.board(layout) == parent.board:
        return None
    if history.board(layout) == history.referee.board:
        # Pieces that look alike have come back to each other's cells.
        cost = ANOTHER_MOVE + prospect.gains.of(history.layout) - prospect.gains.of(layout)
        return Candidate(prospect, lambda: parent.history, history.layout, cost)
    changed = [cell for cell, piece in enumerate(layout) if piece != parent.physical[cell]]
    mending = all(layout[cell] == history.layout[cell] for cell in changed)
    if mending and parent.fault is LEFT_OVER:
        fault = LEFT_OVER
    else:
        fault = fault_on(history.referee, history.board(layout))
    # To lift the newest piece is to take it back, and no fault besides.
    if fault.kind and layout in before and history.referee.takes_back:
        return None
    arrivals = sum(1 + bool(parent.physical[cell]) for cell in changed if layout[cell])
    cost = ANOTHER_MOVE if mending else _cost(prospect, proposal, fault, arrivals)
    # By chance, a new piece seldom looks just like one that is there.
    twins = sum(name in parent.board for name in history.names[prospect.gains.new :])
    cost += twins * math.log(parent.log_likelihoods.shape[1]) / 2
    limbo = -SURPRISE * (fault is UNEXPLAINED)
    return Candidate(prospect, partial(replace, history), layout, cost, fault, {}, limbo)


def _cost(prospect: Prospect, proposal: Proposal, fault: Fault, arrivals: int) -> float:
    """In nats: the prior of edits that are no move. An arrival in place of a piece is two."""
    referee, edits = prospect.parent.referee, proposal.edits
    finished = referee.over or not referee.takes_back
    # A tray that holds two columns is bare while they are lifted out to be swapped.
    lifted_out = not (finished or fault.kind or edits > 2)
    if not any(proposal.layout) and prospect.parent.is_clearable and not lifted_out:
        return _FALSELY_BARE
    if finished:
        # Taking pieces off is what comes next. Putting more on suggests that it is not over.
        return ANOTHER_MOVE + arrivals * (FAULT + math.log(len(proposal.layout)))
    if fault.one_act:
        return min(proposal.cost, _ONE_ACT) + FAULT * bool(fault.kind)
    reaches = 0 if fault.kind == JUMBLED else edits - 1
    return proposal.cost + FAULT - prospect.evidence.another * reaches


def _numbered(prospect: Prospect, wanted: Layout) -> tuple[History, Layout]:
    """Each piece that has come is one that is missing and looks like it, or else a new one."""
    parent, gains, history = prospect.parent, prospect.gains, prospect.parent.history
    layout, names = list(wanted), list(history.names)
    cells = [cell for cell, piece in enumerate(wanted) if gains.is_new(piece)]
    missing = {*history.layout, *parent.physical} - {*wanted, 0}
    pairs = [
        # Of two that look alike, the one that belongs there has come back.
        (gains.at(piece, c) - gains.at(gains.new, c) + (piece == history.layout[c]), piece, c)
        for piece in missing
        for c in cells
        if piece != parent.physical[c]
    ]
    for gain, piece, cell in sorted(pairs, reverse=True):
        if gain > -2 * ALIKE and cell in cells and piece not in layout:
            layout[cell] = piece
            cells.remove(cell)
    for cell in cells:
        name, stood = int(gains.chances(gains.new, cell).argmax()), parent.physical[cell]
        # Where the pixels have changed and the piece looks the same, it is the same piece.
        if name == names[stood] and stood not in layout:
            layout[cell] = stood
        else:
            layout[cell] = len(names)
            names.append(name)
    return replace(history, names=tuple(names)), tuple(layout)

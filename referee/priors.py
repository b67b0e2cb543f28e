"""How unlikely each thing that people do at a table is, in nats, and how sure is sure.

These are judgements about people, which no rendered film could teach. All that concerns the
camera is fitted, in `likelihood`.
"""

ANOTHER_MOVE = 2.5
"""One more move between two views. Also each further cell of a fault, or move of a take-back."""
TAKE_BACK = 4.0
"""In place of a move. Also a game given up, a fault played over, and a call with no line."""
FAULT = 3.5
"""Some fault or other in place of a move, before its cell is chosen."""
SURPRISE = 9.0
"""What the camera is sure of and a person denies; a board turned with no trace of it; a turn
that has gone by unnoticed."""
MISCOUNT = 5.0
"""Another player's making the winning move, once the thread of a game has been lost. It is too
likely for a winner to be named unasked."""
ALIKE = 4.0
"""A piece that suits a cell to within this of another may be that other."""

MARGIN = 11.0
"""A history that lies this far behind the best is dropped."""
HISTORIES = 50
WIDTH = 6
"""How many ways one history is varied at a time: in its next move, or in how far it goes back."""
REVISITED = 3
"""How many of the likeliest are gone back to, when their past is in doubt."""

LIKELY = 0.8
"""The chance from which a move or a fault is announced. What is less likely than its rest is
asked about."""
CERTAIN = 0.95
"""The chance from which a move's order and player are stated as facts."""
NAMED = 0.99
"""The same for its piece, which is short of certain far more often."""
RESULT = 0.999
"""The chance from which a result is announced."""

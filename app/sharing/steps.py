"""A game as the positions that a person steps through, with what is to be said of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from foureyes.engine.grid import Board
from foureyes.engine.wording import Text, joined, phrase, who
from foureyes.games.advice import ReviewedMove
from foureyes.referee.events import as_a_guess
from foureyes.referee.game import Act, Game, MissedCall, Photo
from foureyes.referee.story import events_of
from foureyes.referee.tracking.history import SET

# They steered play at the table, and add nothing afterwards. Missed calls go with their lines.
_LEFT_OUT = frozenset(
    {"clocks", "hint", "missed_call", "question", "taken_back", "turn", "unclear"}
)
_RESULTS = frozenset({"won", "drawn", "scored", "match_over"})


@dataclass
class Step:
    """The start, a move with all that came of it, or a new round. Sentences have no names yet."""

    board: Board
    move: Act | None = None
    round: int = 1
    seconds: float | None = None
    said: list[Text] = field(default_factory=list)
    results: list[Text] = field(default_factory=list)
    line: list[tuple[int, ...]] = field(default_factory=list)
    """Each group of cells that won, scored or was missed."""
    missed: list[MissedCall] = field(default_factory=list)
    reviewed: list[ReviewedMove] = field(default_factory=list)
    """In Quarto: the placement, and the gift that followed it."""
    photo: Photo | None = None
    guessed: bool = False
    """Its move, its piece or its result is."""

    @property
    def number(self) -> int | None:
        return self.move.number if self.move else None

    @property
    def mistakes(self) -> list[ReviewedMove]:
        return [each for each in self.reviewed if each.judgement]

    @property
    def leader(self) -> int | None:
        """Who wins from here with best play, 0 if that is a draw, or None if it is not proven."""
        if not self.reviewed:
            return None
        last = self.reviewed[-1]
        return {"win": last.player, "loss": 3 - last.player, "draw": 0}.get(last.value)

    @property
    def is_key(self) -> bool:
        return bool(self.results or self.missed or self.mistakes)

    def remarks(self) -> list[tuple[str, Text]]:
        """All that is said beyond the move itself: "mistake", "missed" or "result", and what."""
        return [
            *(("mistake", _lesson(mistake)) for mistake in self.mistakes),
            *(("missed", sentence_for(missed)) for missed in self.missed),
            *(("result", result) for result in self.results),
        ]


def steps_of(game: Game, review: Sequence[ReviewedMove] = ()) -> list[Step]:
    """The first is the start. What was taken back is left out."""
    steps: list[Step] = []
    for act in game.standing:
        board, events = game.contents(act.board), events_of(act)
        rounds = [said.fields["round"] for said in events if said.name == "round_started"]
        if act.number or rounds or not steps:
            number = rounds[0] if rounds else steps[-1].round if steps else 1
            steps.append(Step(board, act if act.number else None, number, act.seconds))
        step, told = steps[-1], [e for e in events if e.spoken and e.name not in _LEFT_OUT]
        if told or act.action == SET:
            step.photo = step.photo if step.photo and board == step.board else act.photo
            step.board = board
            step.guessed |= act.guessed or act.unsure
        for said in told:
            (step.results if said.name in _RESULTS else step.said).append(said.message)
            if said.name in _RESULTS and said.fields.get("cells"):
                step.line.append(_cells(game, said.fields["cells"]))
            step.guessed |= bool(said.fields.get("guessed"))
    _add_missed_calls(game, steps)
    # By the cells that are filled, since a piece may have been corrected since its move.
    by_cells = {tuple(map(bool, step.board)): step for step in steps}
    for move in review:
        if found := by_cells.get(tuple(map(bool, move.board))):
            found.reviewed.append(move)
    last = next((step for step in reversed(steps) if step.results), None)
    if game.guessed and last and not last.guessed:
        last.results, last.guessed = [*map(as_a_guess, last.results)], True
    return steps


def sentence_for(missed: MissedCall) -> Text:
    return as_a_guess(missed.message) if missed.guessed else missed.message


def _add_missed_calls(game: Game, steps: Sequence[Step]) -> None:
    by_number = {step.number: step for step in steps if step.number}
    for missed in game.missed_calls:
        step, cells = by_number.get(missed.move, steps[0]), _cells(game, missed.cells)
        step.missed.append(missed)
        step.line += [] if cells in step.line else [cells]
        step.guessed |= missed.guessed


def _cells(game: Game, names: Sequence[str]) -> tuple[int, ...]:
    return tuple(sorted(map(game.grid.parse_cell, names)))


def _lesson(mistake: ReviewedMove) -> Text:
    move = phrase("{player} {move}.", player=who(mistake.player), move=mistake.move)
    return joined([move if mistake.cell is None else "", mistake.judgement, mistake.comment])

"""A stored game as it is told to someone who was not there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, listed, phrase, plural
from foureyes.games.advice import ReviewedMove
from foureyes.games.registry import GAMES
from foureyes.games.shapes import Label, Shape
from foureyes.languages import ENGLISH, language
from foureyes.recordings.stored import Stored
from foureyes.referee.announcing.naming import Naming
from foureyes.referee.game import Game
from foureyes.sharing.standings import people_in
from foureyes.sharing.steps import Step, steps_of


@dataclass(frozen=True)
class Summary:
    stored: Stored
    game: Game
    """With no live line given away."""
    naming: Naming
    """It leaves cells as "b2", which the diagram shows."""
    language: str = ENGLISH
    review: Sequence[ReviewedMove] = ()

    @classmethod
    def of(cls, stored: Stored, language: str) -> "Summary":
        game = stored.open_to_review()
        if not (game.moves or any(game.contents(game.board))):
            raise InputError(phrase("no move has been made yet"))
        return cls(stored, game, Naming(people_in(game)), language)

    def with_review(self, review: Sequence[ReviewedMove]) -> "Summary":
        return replace(self, review=review)

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(self.game, self.review)

    @property
    def title(self) -> Text:
        """Of the game, with its rules if they are not the usual ones."""
        rules, chosen = GAMES.on(self.game.grid), str(self.game.settings.rules)
        usual = chosen == rules.rule_sets[0]
        return rules.title if usual else joined([rules.title, " (", phrase(chosen), ")"], "")

    @property
    def players(self) -> list[Text]:
        return [self.naming.of(player) for player in range(1, len(self.game.names) + 1)]

    @property
    def heading(self) -> Text:
        return joined([self.title, listed(self.players)], " · ")

    @property
    def outcome(self) -> Text:
        """As if it were certain."""
        if self.game.winner:
            return phrase("{player} wins", player=self.naming.of(self.game.winner))
        return phrase("A draw") if self.game.result == "drawn" else phrase("Unfinished")

    @property
    def result(self) -> Text:
        guessed = phrase("{result} (a guess)", result=self.outcome)
        return guessed if self.game.guessed else self.outcome

    @property
    def length(self) -> Text:
        return plural("{count} move", "{count} moves", len(self.game.moves))

    def label(self, step: Step) -> Text:
        """ "Move 3 of 7"."""
        if step.number:
            return phrase("Move {number} of {all}", number=step.number, all=len(self.game.moves))
        return phrase("Round {round}", round=step.round) if step.round > 1 else phrase("Start")

    def piece(self, content: int) -> list[Shape]:
        """A plain disc is stored as a tile with some number, which it does not show."""
        grid = self.game.grid
        shapes = GAMES.look(grid.game).piece(grid.contents[content])
        return [shape for shape in shapes if not (self.game.plain and isinstance(shape, Label))]

    def say(self, text: Text) -> str:
        """With the players' names, in their language."""
        return language(self.language).say(self.naming.words(text))

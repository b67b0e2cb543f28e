"""What `--profile` and `--lang` come to. With no profile it loads nothing."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from foureyes.languages import ENGLISH, chosen_language
from foureyes.profiles.wording import Wording

if TYPE_CHECKING:
    from foureyes.calibration.profile import Profile
    from foureyes.referee.protocol import Settings


@dataclass(frozen=True)
class Choice:
    profile: "Profile | None" = None
    options: dict[str, str] = field(default_factory=dict)
    """Its box, as referees and advisers take it."""
    language: str = ENGLISH

    @property
    def game(self) -> str | None:
        return self.profile.game if self.profile else None

    @property
    def wording(self) -> Wording:
        return Wording(self.profile, language=self.language)

    def settings(self, asked: "Settings") -> "Settings":
        return replace(
            asked, game=asked.game or self.game, options={**self.options, **asked.options}
        )


def chosen(name: str | None, game: str | None = None, lang: str | None = None) -> Choice:
    """`game` is the one that was asked for, which must be the profile's."""
    if name is None:
        return Choice(language=chosen_language(lang))
    from foureyes.profiles import store
    from foureyes.profiles.contents import game_options

    profile = store.load(name, game)
    return Choice(profile, game_options(profile), chosen_language(lang))

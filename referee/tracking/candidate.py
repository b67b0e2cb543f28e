"""One account of what has happened since a hypothesis."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from foureyes.engine.errors import InputError
from foureyes.referee.protocol import Action, Fault, Floats
from foureyes.referee.tracking.history import History, Layout
from foureyes.referee.tracking.proposals import Prospect


@dataclass(frozen=True, eq=False)
class Candidate:
    """What may have happened, before the rules have played it or its pieces have been weighed."""

    prospect: Prospect
    make: Callable[[], History]
    physical: Layout
    cost: float
    """In nats: its prior."""
    fault: Fault | None = None
    odds: dict[int, Floats] = field(default_factory=dict)
    """What the rules say of each piece that it plays."""
    naming: float = 0.0
    """In nats: about how well those pieces look the part."""
    actions: tuple[Action, ...] = ()

    @cached_property
    def history(self) -> History:
        return self.make()

    @property
    def is_legal(self) -> bool:
        """Steps are offered on what pieces may be, and the rules judge them by their names."""
        try:
            return bool(self.history)
        except InputError:
            return False

    @cached_property
    def gain(self) -> float:
        """In nats, over the hypothesis that it extends."""
        return self.prospect.gains.of(self.physical) - self.cost

    @cached_property
    def estimate(self) -> float:
        return self.prospect.base + self.gain + self.naming

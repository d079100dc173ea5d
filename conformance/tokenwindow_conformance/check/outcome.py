"""A group of cases that failed alike."""

from dataclasses import dataclass, field

from ..faults import Fault
from ..fixtures.outcome import Outcome, Status

__all__ = ["Group", "Outcome", "Status"]


@dataclass
class Group:
    """Failures of one kind. A cause is a catalogued fault; an observation is a measured fact."""

    outcomes: list[Outcome]  # the one to show comes first
    cause: Fault | None = None
    rivals: list[Fault] = field(default_factory=list)  # they fit the evidence just as well
    not_replayed: list[Outcome] = field(default_factory=list)
    observations: list[str] = field(default_factory=list)
    effect: str = ""
    fix: str = ""
    shrunk: Outcome | None = None  # a smaller input that the live port also gets wrong

    @property
    def is_wrong_answer(self) -> bool:
        """Whether it is about valid input, and not only about what must be refused."""
        return self.outcomes[0].case.is_valid

    @property
    def members(self) -> list[Outcome]:
        return self.outcomes + self.not_replayed

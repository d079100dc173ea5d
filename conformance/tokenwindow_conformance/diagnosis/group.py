"""Failures of one kind, and what is known of them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from ..faults import Fault
from ..fixtures.outcome import Outcome
from .finding import Finding, finding

WRONG_IN_FULL, LENIENT_IN_FULL = 10, 2


@dataclass(eq=False)
class Group:
    outcomes: list[Outcome]  # the one to show, or to shrink, comes first
    findings: list[Finding] = field(default_factory=list)
    cause: Fault | None = None  # a catalogued fault that gives the same wrong answers
    rivals: list[Fault] = field(default_factory=list)  # they fit the evidence just as well
    not_replayed: list[Outcome] = field(default_factory=list)  # only presumed to be alike
    shrunk: Outcome | None = None  # a smaller input that the live port also got wrong
    rarity: int = 0  # how seldom users meet the text that it fails on, where that is known
    convention: str = ""  # another one, under which these answers are right
    effect: str = ""
    fix: str = ""
    rerun: str = ""
    earlier: list[str] = field(default_factory=list)  # the cases that the rerun must ask first

    @property
    def is_wrong_answer(self) -> bool:
        """Whether it is about valid input, and not only about what must be refused."""
        return self.outcomes[0].case.is_valid

    @property
    def members(self) -> list[Outcome]:
        return self.outcomes + self.not_replayed

    @property
    def shown(self) -> Outcome:
        return self.shrunk or self.outcomes[0]

    @property
    def observations(self) -> list[str]:
        return [each.words() for each in self.findings]

    @property
    def reason(self) -> str:
        case = self.outcomes[0].case
        said = [self.cause.cause] if self.cause else self.observations
        return said[0] if said else f"{case.op} breaks rule {case.rule}"


def split(outcomes: Iterable[Outcome], key: Callable[[Outcome], Hashable]) -> list[list[Outcome]]:
    parts: dict[Hashable, list[Outcome]] = {}
    for outcome in outcomes:
        parts.setdefault(key(outcome), []).append(outcome)
    return list(parts.values())


def shown_in_full(groups: list[Group]) -> list[Group]:
    wrong = [group for group in groups if group.is_wrong_answer]
    lenient = [group for group in groups if not group.is_wrong_answer]
    return wrong[:WRONG_IN_FULL] + lenient[:LENIENT_IN_FULL]


def after_earlier_requests(groups: list[Group]) -> Group:
    """One kind for those that pass in a fresh process. What was said of each would mislead."""
    state = finding("state/earlier")
    outcomes = [outcome for group in groups for outcome in group.members]
    first = min(groups, key=lambda group: (not group.is_wrong_answer, group.shown.case.size))
    outcomes.sort(key=lambda outcome: outcome is not first.outcomes[0])
    return Group(outcomes, [state], shrunk=first.shrunk, effect=state.advice("effect"))

"""One port's run, and its verdict."""

from dataclasses import dataclass, field

from ..diagnosis.group import Group
from ..fixtures.outcome import Outcome, Status
from ..ports.port import Port
from ..protocol.greeting import Greeting
from ..protocol.operations import OPERATIONS
from ..protocol.profiles import PROFILES
from .laws.result import Laws
from .plan import DEFAULT_CONVENTION, Plan

RIGHT, WRONG = "right on valid input", "wrong on valid input"
CONFORMS, PARTIAL, CHANGED = "conforms", "partial", "changed"
UNCHECKED = Status.KNOWN, Status.UNSUPPORTED, Status.NOT_RUN, Status.TOO_SLOW


@dataclass
class Run:
    port: Port
    greeting: Greeting | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)
    groups: list[Group] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # failures that belong to no one case
    obstacle: list[str] = field(default_factory=list)  # why it could not run
    limits: list[str] = field(default_factory=list)  # what was not checked, beyond the outcomes
    laws: Laws | None = None  # for the user's own code
    changes: list[str] = field(default_factory=list)  # in a snapshot's own batches

    @property
    def name(self) -> str:
        return self.port.name or (self.greeting.name if self.greeting else self.port.argv[0])

    @property
    def level(self) -> str:
        return self.plan.level_for(self.port)

    def having(self, *statuses: Status) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status in statuses]

    def score(self, valid: bool) -> tuple[int, int]:
        """How many cases were failed and how many answered, of valid input or of the rest."""
        answered = self.having(Status.PASSED, Status.FAILED, Status.KNOWN)
        statuses = [outcome.status for outcome in answered if outcome.case.is_valid == valid]
        return len(statuses) - statuses.count(Status.PASSED), len(statuses)

    @property
    def failures(self) -> list[Outcome]:
        return self.having(Status.FAILED)

    @property
    def failed(self) -> bool:
        return bool(self.problems) or self.is_wrong

    @property
    def is_wrong(self) -> bool:
        return bool(self.failures or self.changes or (self.laws and self.laws.faults))

    @property
    def is_too_slow(self) -> bool:
        return bool(self.having(Status.TOO_SLOW)) and not self.failed

    @property
    def profiles(self) -> list[str]:
        """Those that the port met at this level, in the encodings that it declares."""
        plan, suite = self.plan, self.plan.suite
        is_whole = suite.standard.is_golden and not suite.is_selection and not plan.is_filtered
        if not is_whole or plan.convention != DEFAULT_CONVENTION or self.problems:
            return []
        met = {o.case.op for o in self.having(Status.PASSED) if o.case.is_valid}
        met -= self._lacking(Status.FAILED, *UNCHECKED)
        return [name for name in plan.profiles or PROFILES if met.issuperset(PROFILES[name])]

    def _lacking(self, *statuses: Status) -> set[str]:
        """The operations that fall short of a profile through such outcomes, or a fixed stride."""
        # Unless the encodings were named, those that it declares are enough, if it declares any.
        has_enough = not self.plan.encodings and any(
            o.is_answered and o.case.encoding for o in self.outcomes
        )
        lacking = {
            o.case.op
            for o in self.having(*statuses)
            if not (has_enough and o.undeclared and o.undeclared == o.case.encoding)
        }
        if self.greeting and self.greeting.stride and self.plan.convention == DEFAULT_CONVENTION:
            lacking |= {o.case.op for o in self.outcomes if "stride" in OPERATIONS[o.case.op].args}
        return lacking

    def _has(self, *statuses: Status) -> bool:
        return bool(self._lacking(*statuses) if self.plan.profiles else self.having(*statuses))

    @property
    def verdict(self) -> str:
        if self.obstacle:
            return "could not run"
        if not self.plan.suite.standard.is_right:
            passing, failing = "unchanged", CHANGED
        elif self.level == "full":
            passing, failing = CONFORMS, "does not conform"
        else:
            passing, failing = RIGHT, WRONG
        if self.failed:
            return failing if self.is_wrong or passing == CONFORMS else "failed"
        if self.is_too_slow or not self.outcomes:
            return "too slow" if self.outcomes else "breaks no law"
        # "Right on valid input" claims nothing of the cases that were not asked; the others do.
        if passing == RIGHT and not self.plan.profiles:
            return PARTIAL if self.having(Status.KNOWN) else RIGHT
        return PARTIAL if self._has(Status.KNOWN, Status.UNSUPPORTED) else passing

    @property
    def exit_status(self) -> int:
        if self.obstacle or self.is_too_slow:
            return 2
        return int(self.failed or (self.plan.strict and self._has(*UNCHECKED)))

"""What a run is to check, whichever port it is put to."""

import shlex
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path
from threading import Lock

from tokenwindow_reference import read_text
from tokenwindow_reference.tables import CONVENTIONS

from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.read import BUNDLED, Suite
from ..fixtures.selection import in_encodings, operations_of
from ..ports.connection import Connection
from ..ports.port import Port
from ..protocol.greeting import Greeting
from .known_failures import KnownFailures

DEFAULT_CONVENTION = "book"
DEFAULT_TIMEOUT = 10
LEVELS = ("values", "full")
_READING = Lock()  # ports are checked side by side, and should share one reading of the cases


def matches(case_id: str, pattern: str) -> bool:
    """A pattern with * in it is for the whole ID, as in a list of known failures."""
    return fnmatchcase(case_id, pattern) if "*" in pattern else pattern in case_id


@dataclass
class Plan:
    suite: Suite = field(default_factory=Suite)
    level: str | None = None  # "values" or "full"; None leaves it to the kind of port
    convention: str = DEFAULT_CONVENTION
    patterns: tuple[str, ...] = ()  # a case is chosen if its ID matches one of them
    known: KnownFailures = field(default_factory=KnownFailures)
    timeout: float = DEFAULT_TIMEOUT
    strict: bool = False
    recording: bool = False  # its failures are to become a list of known ones
    profiles: tuple[str, ...] = ()
    encodings: tuple[str, ...] = ()
    only: Path | None = None  # a file of the IDs to choose
    tokenizer: Path | None = None  # the file from which the suite was made for this run

    def __post_init__(self) -> None:
        if self.level not in (None, *LEVELS) or self.convention not in CONVENTIONS:
            raise CannotRun(f"the levels are {LEVELS}, and the conventions {tuple(CONVENTIONS)}")
        if self.convention == self.suite.convention:  # its cases are already of that convention
            self.convention = DEFAULT_CONVENTION
        if self.convention != DEFAULT_CONVENTION and not self.follows_spec:
            raise CannotRun(f"--convention does not apply to the answers of {self.suite.origin}")
        if self.encodings and not (self.follows_spec or self.tokenizer):
            raise CannotRun(f"--encoding does not apply to the answers of {self.suite.origin}")
        for pattern in self.patterns:
            if not any(matches(case.id, pattern) for case in self.all_cases):
                spelled = pattern.replace("_", "-")  # as IDs spell an operation's name
                meant = self.suite.cases(chosen=partial(matches, pattern=spelled))
                hint = f"; try {spelled!r}" if meant and spelled != pattern else ""
                raise CannotRun(f"no case to run: no chosen ID matches {pattern!r}{hint}")
        if gone := self._listed and self._listed - {case.id for case in self.all_cases}:
            raise CannotRun(f"{self.only} lists {min(gone)}, which is not among the chosen cases")

    @property
    def follows_spec(self) -> bool:
        return self.suite.standard.follows_spec

    @property
    def is_filtered(self) -> bool:
        """Whether cases were chosen by ID, so that no operation may have been checked in full."""
        return bool(self.patterns or self.only)

    @cached_property
    def _listed(self) -> set[str]:
        lines = read_text(self.only).split("\n") if self.only else []
        return {line.strip() for line in lines} - {""}

    @cached_property
    def all_cases(self) -> list[Case]:
        """Those that the options choose."""
        return self._cases(operations_of(self.profiles))

    def _cases(self, ops: Collection[str] | None) -> list[Case]:
        def is_chosen(case_id: str) -> bool:
            if self.only and case_id not in self._listed:
                return False
            return not self.patterns or any(matches(case_id, p) for p in self.patterns)

        cases = self.suite.cases(ops, is_chosen)
        return in_encodings(cases, self.encodings) if self.follows_spec else cases

    def level_for(self, port: Port) -> str:
        return self.level or ("values" if port.source else "full")

    def cases_for(self, port: Port, ops: Collection[str]) -> list[Case]:
        # One class never set out to be a whole port, so the other operations are not missing.
        is_partial_by_nature = port.source and self.suite.standard.is_right and not self.profiles
        with _READING:
            return self._cases(ops) if is_partial_by_nature else self.all_cases

    def own_encoding(self, greeting: Greeting) -> str | None:
        """What the port is to call the suite's own tokenizer, if the suite has one."""
        if self.tokenizer and not self.encodings and len(greeting.encodings) == 1:
            return greeting.encodings[0]
        return self.suite.encoding

    def connect(self, port: Port) -> Connection:
        """A new process of the port, told what it must know of this plan."""
        own_encoding = [f"encoding={self.suite.encoding}"] if self.suite.encoding else []
        convention = self.suite.convention or self.convention
        port = replace(port, convention=convention, hints=(*port.hints, *own_encoding))
        return replace(port, is_judged=self.suite.standard.is_right).connect(self.timeout)

    def rerun(self, port: Port, choice: Case | Path | None) -> str:
        """The command for one case, for a file of IDs, or else for the same cases as this plan."""
        options: list[tuple[str, object]]
        if isinstance(choice, Case):
            options = [("-k", choice.id)]
        elif choice:
            options = [("--only", choice)]
        else:
            options = [("-k", pattern) for pattern in self.patterns] + [("--only", self.only)]
            options += [("--profile", profile) for profile in self.profiles]
        if self.tokenizer or not choice:
            options += [("--encoding", encoding) for encoding in self.encodings]
        if self.tokenizer:
            options.append(("--tokenizer", self.tokenizer))
        elif self.suite.folder != BUNDLED:
            options.append(("--fixtures", self.suite.folder))
        if self.timeout != DEFAULT_TIMEOUT:
            options.append(("--timeout", f"{self.timeout:g}"))
        options.append(("--level", self.level))
        if self.convention != DEFAULT_CONVENTION:
            options.append(("--convention", self.convention))
        words = [str(word) for option in options if option[1] for word in option]
        return f"{shlex.join(['tokenwindow', 'check', *words])} {port.on_command_line()}"

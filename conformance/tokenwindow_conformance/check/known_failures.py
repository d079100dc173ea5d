"""A port's list of cases that it is known to fail, each with its reason (docs/checking.md)."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from hashlib import sha256
from json import dumps
from pathlib import Path
from typing import Any

import tomli

from tokenwindow_reference import read_text

from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..fixtures.read import Suite

FORMAT = 2


@dataclass(frozen=True)
class Entry:
    patterns: tuple[str, ...]  # IDs, in which * matches anything
    reason: str
    answers: frozenset[str] | None = None  # if given, only these fingerprints are excused
    some: bool = False  # some of its cases may pass
    skip: bool = False  # its cases are not sent

    def __str__(self) -> str:
        return f"the known failure {', '.join(self.patterns)}"

    def covers(self, case: Case) -> bool:
        return any(fnmatchcase(case.id, pattern) for pattern in self.patterns)

    def excuses(self, outcome: Outcome) -> bool:
        if self.answers is None or not self.covers(outcome.case):
            return self.covers(outcome.case)
        return not self.answers.isdisjoint(
            [fingerprint(outcome), fingerprint(outcome, exact=False)]
        )


def fingerprint(outcome: Outcome, exact: bool = True) -> str:
    """A short digest of a case's ID and, if exact, of the wrong answer that it got."""
    answer = outcome.got if exact else "any"
    if exact and outcome.got and "result" in outcome.got and outcome.case.is_valid:
        answer = {key: outcome.got["result"].get(key) for key in outcome.case.expected["result"]}
    return sha256(dumps([outcome.case.id, answer], sort_keys=True).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class KnownFailures:
    entries: list[Entry] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # patterns that no case of the suite has

    def skipped(self, case: Case) -> Outcome | None:
        for entry in self.entries:
            if entry.skip and entry.covers(case):
                return Outcome(case, Status.KNOWN, note=f"skipped: {entry.reason}")
        return None

    def excuse(self, outcome: Outcome) -> None:
        for entry in self.entries:
            if outcome.status is Status.FAILED and entry.excuses(outcome):
                outcome.status, outcome.note = Status.KNOWN, entry.reason

    def problems(self, outcomes: list[Outcome], is_whole: bool) -> list[str]:
        """Entries that no longer say the truth, and so could hide a new failure."""
        problems = []
        for entry in self.entries:
            covered = [outcome for outcome in outcomes if entry.covers(outcome.case)]
            statuses = {outcome.status for outcome in covered}
            passed = [outcome for outcome in covered if outcome.status is Status.PASSED]
            if entry.answers is not None:
                continue  # it excuses only the answers that it lists
            if passed and not entry.some:
                problems.append(f"{entry} is stale: {passed[0].case.id} passes")
            elif passed and is_whole and statuses == {Status.PASSED}:
                problems.append(f"{entry} is stale: all of its cases pass")
            elif statuses == {Status.UNSUPPORTED}:
                problems.append(f"{entry} matches only cases that are not declared")
        can_fail = any(entry.answers for entry in self.entries)
        if not can_fail and {o.status for o in outcomes}.isdisjoint([Status.PASSED, Status.FAILED]):
            problems.append("no case passed: every one that ran is a known failure")
        return problems

    def stale(self) -> list[str]:
        """A case that is gone hides nothing, so its entry does not fail the run."""
        return [f"the known failure {gone} is stale: it matches no case" for gone in self.unmatched]

    def mended(self, outcomes: list[Outcome]) -> list[str]:
        listed = {answer for entry in self.entries for answer in entry.answers or ()}
        for outcome in outcomes:
            if listed and outcome.status is Status.KNOWN:
                listed -= {fingerprint(outcome), fingerprint(outcome, exact=False)}
        if not listed:
            return []
        advice = "write the list again, so that they cannot come back"
        return [f"{len(listed):,} of the known wrong answers did not occur: {advice}"]


def read_known_failures(path: Path, suite: Suite) -> KnownFailures:
    entries = read_entries(path)
    ids = [case.id for case in suite.cases()]
    patterns = dict.fromkeys(pattern for entry in entries for pattern in entry.patterns)
    return KnownFailures(entries, [p for p in patterns if not any(fnmatchcase(i, p) for i in ids)])


def read_entries(path: Path) -> list[Entry]:
    try:
        document = tomli.loads(read_text(path))
    except (tomli.TOMLDecodeError, RecursionError) as error:
        advice = "--write-known-failures writes one to start from"
        raise CannotRun(f"{path} is not valid TOML ({error}); {advice}") from None
    version = document.get("format")
    if type(version) is not int or version not in (1, FORMAT):
        raise CannotRun(f"{path} must start with `format = 1` or `format = {FORMAT}`")
    if version == 1:
        return _format_1(path, document.get("failures"))
    if "failures" in document or not isinstance(document.get("known"), list):
        raise CannotRun(f"{path} needs a list named known; [failures] goes with `format = 1`")
    return [_entry(f"{path}, entry {n}", fields) for n, fields in enumerate(document["known"], 1)]


def _format_1(path: Path, reasons: Any) -> list[Entry]:
    if not isinstance(reasons, dict):
        raise CannotRun(f"{path} has no [failures] table")
    for pattern, reason in reasons.items():
        if not _is_text(reason):
            raise CannotRun(f'{path}: write "{pattern}" in quotes, and give a reason as its value')
    return [Entry((pattern,), reason) for pattern, reason in reasons.items()]


def _entry(place: str, fields: Any) -> Entry:
    if not isinstance(fields, dict) or not _is_text(fields.get("reason")):
        raise CannotRun(f"{place} needs a reason")
    cases, answers = fields.get("cases"), fields.get("answers")
    patterns: list[Any] = cases if isinstance(cases, list) else [cases]
    if not patterns or not all(map(_is_text, patterns)):
        raise CannotRun(f"{place} needs cases: an ID, a pattern with * in it, or a list of them")
    some, skip = fields.get("some", False), fields.get("skip", False)
    if not (type(some) is type(skip) is bool and isinstance(answers, str | None)):
        raise CannotRun(f"{place}: some and skip are true or false, and answers is a string")
    listed = None if answers is None else frozenset(answers.split())
    return Entry(tuple(patterns), fields["reason"], listed, some, skip)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())

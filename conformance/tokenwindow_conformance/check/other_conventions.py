"""Noticing that wrong windows are another convention's right ones. They still fail."""

from dataclasses import replace

from tokenwindow_reference.tables import CONVENTIONS

from ..diagnosis.budget import cost
from ..diagnosis.finding import Finding, finding
from ..diagnosis.group import Group, split
from ..fixtures.outcome import Outcome, Status
from ..ports.connection import Connection
from ..protocol.messages import agrees
from . import conventions
from .asking import ask
from .run import Run

MAX_COST = 1_000
MIN_EVIDENCE = 3


def matching_conventions(run: Run, live: Connection | None) -> list[str]:
    """The conventions under which every small answer of the port would have been right."""
    answered = run.having(Status.PASSED, Status.FAILED)
    small = [
        o for o in answered if o.case.op == "windows" and o.case.is_valid and cost(o) <= MAX_COST
    ]
    if all(outcome.status is Status.PASSED for outcome in small):
        return []
    others = [name for name in CONVENTIONS if name != run.plan.convention]
    return [name for name in others if _matches(name, small, run, live)]


def _matches(name: str, outcomes: list[Outcome], run: Run, live: Connection | None) -> bool:
    fixed_stride = run.greeting.stride if run.greeting else None
    restated = [(conventions.restate(o.case, name, fixed_stride), o) for o in outcomes]
    pairs = [(case, outcome) for case, outcome in restated if case and case.is_valid]
    if len(pairs) < MIN_EVIDENCE:
        return False
    if all(agrees(case.expected, outcome.got or {}) for case, outcome in pairs):
        return not conventions.draws_at_random(name)
    if not live or not conventions.draws_at_random(name) or not varies(outcomes, live, run):
        return False
    plan = replace(run.plan, convention=name)
    return all(ask(live, case, plan).status is Status.PASSED for case, _ in pairs[-MIN_EVIDENCE:])


def varies(outcomes: list[Outcome], live: Connection, run: Run) -> bool:
    """Whether the port answers one request in two ways. Large cases leave the most to chance."""
    if conventions.draws_at_random(run.plan.convention):
        return False
    again = [o for o in outcomes if o.is_answered and cost(o) <= MAX_COST][-MIN_EVIDENCE:]
    return any(_result(ask(live, outcome.case, run.plan)) != _result(outcome) for outcome in again)


def _result(outcome: Outcome) -> list[object]:
    result = (outcome.got or {}).get("result", {})
    return [result.get(key) for key in outcome.case.expected["result"]]


def convention_groups(
    run: Run, matches: list[str], failures: list[Outcome], live: Connection | None
) -> list[Group]:
    """Failures that must get no advice, because it could ruin sound code of another kind."""
    windows = [o for o in failures if o.case.op in ("windows", "window") and o.case.is_valid]
    book = CONVENTIONS["book"]["options"]
    if any(
        CONVENTIONS[name]["options"] != book or conventions.draws_at_random(name)
        for name in matches
    ):
        effect = (
            "none if that is the convention you meant; if not, the model learns from the wrong rows"
        )
        if any(CONVENTIONS[name]["options"]["labels"] for name in matches):
            effect = "none if your model shifts the labels itself; if not, fatal: it learns to copy"
        return [Group(windows, convention=matches[0], effect=effect)]

    groups = []
    for wrong in split((o for o in failures if o.case.is_valid), lambda o: o.case.op):
        # A tokenizer is not random, and one with a cache is better told by a rerun.
        if live and wrong[0].case.op != "encode" and varies(wrong, live, run):
            hint = [finding("convention/random")] if wrong[0].case.op == "windows" else []
            groups.append(Group(wrong, [finding("state/varies"), *hint]))
    return groups


def remark_on(name: str) -> Finding:
    summary = CONVENTIONS[name]["summary"].rstrip(".")
    return finding("convention/matches", name=name, summary=summary[0].lower() + summary[1:])

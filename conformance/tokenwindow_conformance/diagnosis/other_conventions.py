"""Noticing that wrong windows are another convention's right ones. They still fail."""

from dataclasses import replace

from tokenwindow_reference.tables import CONVENTIONS

from ..check import conventions
from ..check.asking import ask
from ..check.outcome import Group, Outcome, Status
from ..check.run import Run
from ..ports.connection import Connection
from ..protocol.messages import agrees
from .budget import cost
from .effects import UNSTEADY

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
    again = [o for o in outcomes if o.got and cost(o) <= MAX_COST][-MIN_EVIDENCE:]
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
        return [Group(windows, effect=effect)]

    groups = []
    for op in dict.fromkeys(outcome.case.op for outcome in failures):
        wrong = [o for o in failures if o.case.op == op and o.case.is_valid]
        if live and varies(wrong, live, run):
            said = ["asked the same again, it gives another answer: it is random, or keeps state"]
            if op == "windows":
                said.append("if it draws its windows at random, check it with --convention nanogpt")
            groups.append(
                Group(
                    wrong,
                    observations=said,
                    effect=UNSTEADY,
                )
            )
    return groups


def sentence(name: str) -> str:
    summary = CONVENTIONS[name]["summary"].rstrip(".")
    return f"this matches --convention {name}, where {summary[0].lower()}{summary[1:]}"

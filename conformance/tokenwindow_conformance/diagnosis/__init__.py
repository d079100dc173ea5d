"""Sorting a run's failures into kinds, and saying of each what the evidence shows.

A kind gets a cause if a catalogued fault gives the very same wrong answers. Otherwise it gets
observations: facts that are measured on the answers, and so need no guess.
"""

from collections.abc import Callable, Hashable, Iterable

from ..check.conventions import draws_at_random
from ..check.outcome import Group, Outcome, Status
from ..check.run import Run
from ..ports.connection import Connection
from ..protocol.operations import OPERATIONS
from ..tokenizer_suites.skipped_steps import skipped_steps
from .causes import catalogued_groups
from .effects import usual_effect
from .observations import observed_groups
from .other_conventions import convention_groups, matching_conventions, sentence
from .refusals import refusal_groups
from .shrinker import Shrinker
from .shrinking import ONE_CASE, shrunk_groups


def group_failures(run: Run, live: Connection | None = None) -> list[Group]:
    """Wrong answers come first. With the live port, a failing text is shrunk too."""
    left = sorted(run.having(Status.FAILED), key=lambda outcome: outcome.case.size)
    if not left:
        return []
    passes = run.having(Status.PASSED)
    groups: list[Group] = []

    def take(found: Iterable[Group]) -> None:
        groups.extend(found)
        grouped = {outcome for group in groups for outcome in group.members}
        left[:] = [outcome for outcome in left if outcome not in grouped]

    take(plain_groups([outcome for outcome in left if outcome.got is None]))
    if run.plan.follows_spec:
        matches = matching_conventions(run, live)
        take(convention_groups(run, matches, left, live))
        take(catalogued_groups(run, left, passes))
    else:
        matches = []
        steps = skipped_steps(run.plan.suite, left, passes)
        take(Group(outcomes, observations=[said]) for said, outcomes in steps)

    causes = [group.cause for group in groups if group.cause]
    shrinker = Shrinker(live, run.plan, causes) if live and run.plan.follows_spec else None
    is_sampled = draws_at_random(run.plan.convention)
    for outcomes in _split(
        [o for o in left if o.case.is_valid], lambda o: (o.case.op, *(o.got or ()))
    ):
        right = [o for o in passes if o.case.op == outcomes[0].case.op and o.case.is_valid]
        found = observed_groups(outcomes, right, run.plan)
        # Each try on a random sampler would take many requests.
        if shrinker and not (is_sampled and outcomes[0].case.op == "windows"):
            found = [part for group in found for part in shrunk_groups(group, right, shrinker)]
        take(_merged(found))
    take(refusal_groups(left))

    for group in groups:
        if run.plan.suite.kind == "snapshot":  # it holds earlier answers, not right ones
            group.effect = group.fix = ""
        elif group.is_wrong_answer and not group.effect and group.outcomes[0].got:
            group.effect = usual_effect(group.outcomes[0].case)
    groups.sort(key=_urgency)
    for group in [group for group in groups if group.outcomes[0].case.op == "windows"][:1]:
        group.observations += map(sentence, matches[:1])
    return groups


def plain_groups(failures: list[Outcome]) -> list[Group]:
    return list(map(Group, _split(failures, lambda outcome: (outcome.case.op, outcome.hung))))


def _split(outcomes: list[Outcome], key: Callable[[Outcome], Hashable]) -> list[list[Outcome]]:
    kinds: dict[Hashable, list[Outcome]] = {}
    for outcome in outcomes:
        kinds.setdefault((outcome.case.is_valid, key(outcome)), []).append(outcome)
    return list(kinds.values())


def _merged(groups: list[Group]) -> list[Group]:
    """Groups that have come to say the same are one."""
    kept: list[Group] = []
    for group in groups:
        for twin in kept:
            if _said(twin) == _said(group) or _shown(twin) == _shown(group):
                twin.outcomes += group.outcomes
                twin.not_replayed += group.not_replayed
                break
        else:
            kept.append(group)
    return kept


def _said(group: Group) -> list[str]:
    return [line.removeprefix(ONE_CASE) for line in group.observations]


def _shown(group: Group) -> tuple[object, object]:
    outcome = group.shrunk or group.outcomes[0]
    return outcome.case.expected, outcome.got


def _urgency(group: Group) -> tuple[object, ...]:
    """A wrong result does its harm in silence, so it comes before an error or a breakdown."""
    first = group.outcomes[0]
    is_silent = (
        "result" in (first.got or {}) and first.case.op != "decode"
    )  # that harms no training
    stages = [operation.stage for operation in OPERATIONS.values()]
    return (
        not group.is_wrong_answer,
        not is_silent,
        stages.index(first.case.stage),
        -len(group.members),
    )

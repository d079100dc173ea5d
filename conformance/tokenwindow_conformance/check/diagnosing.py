"""Giving the diagnosis what it needs of a run: its outcomes, and a way to ask the port more."""

from ..diagnosis.group import Group, split
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..ports.connection import Connection
from ..tokenizer_suites.authority import SETTINGS, Authority, of_suite
from .asking import ask
from .conventions import stride_for
from .offers import not_asked
from .plan import DEFAULT_CONVENTION
from .run import Run

UNSHRUNK = (
    "the failures were not shrunk or sorted by character: that needs a version of Hugging Face's "
    "tokenizers that can read the suite's tokenizer.json"
)


def diagnose(run: Run, live: Connection | None = None) -> list[Group]:
    """The most urgent kind comes first. With the live port, failures are shrunk too."""
    failures = sorted(run.having(Status.FAILED), key=lambda outcome: outcome.case.size)
    try:
        return _groups(run, failures, live) if failures else []
    except Exception as error:  # an answer can be anything at all, and must still be reported
        run.limits.append(f"the failures could not be diagnosed, through a bug of ours: {error!r}")
        return _undiagnosed(failures)


def _undiagnosed(failures: list[Outcome]) -> list[Group]:
    return list(map(Group, split(failures, lambda o: (o.case.is_valid, o.case.op, o.hung))))


def _groups(run: Run, failures: list[Outcome], live: Connection | None) -> list[Group]:
    # A passing run should not wait for these to load.
    from ..diagnosis import grouping
    from .other_conventions import convention_groups, matching_conventions, remark_on

    def ask_more(case: Case) -> Outcome:
        assert live
        fixed = live.greeting.stride
        if fixed and "stride" in case.args and case.args["stride"] != stride_for(fixed, case.args):
            return Outcome(case, Status.UNSUPPORTED)
        return not_asked(case, live.greeting, run.port, plan) or ask(live, case, plan)

    plan, suite, passes = run.plan, run.plan.suite, run.having(Status.PASSED)
    groups = _undiagnosed([outcome for outcome in failures if not outcome.is_answered])
    answered = grouping.ungrouped(failures, groups)
    matches = matching_conventions(run, live) if plan.follows_spec else []
    groups += convention_groups(run, matches, answered, live)
    left, asker = grouping.ungrouped(answered, groups), ask_more if live else None
    if plan.follows_spec:
        # The reference and the catalogue cut the book's windows, and no other convention's.
        is_book = plan.convention == DEFAULT_CONVENTION
        foreign = [] if is_book else [o for o in left if o.case.op == "windows"]
        ours = [outcome for outcome in left if is_book or outcome.case.op != "windows"]
        groups += grouping.recorded_groups(foreign, passes, suite)
        groups += grouping.spec_groups(ours, passes, asker)
    elif authority := _authority(run):
        groups += grouping.tokenizer_groups(left, passes, suite, authority, asker)
    else:
        groups += grouping.recorded_groups(left, passes, suite)
    groups += grouping.refusal_groups(grouping.ungrouped(answered, groups))

    for group in groups if suite.standard.is_right else ():
        grouping.add_advice(group)
    groups.sort(key=grouping.urgency)
    for group in [group for group in groups if group.outcomes[0].case.op == "windows"][:1]:
        group.findings += map(remark_on, matches[:1])
    return groups


def _authority(run: Run) -> Authority | None:
    if SETTINGS not in run.plan.suite.digests:
        return None
    if not (authority := of_suite(run.plan.suite)):
        run.limits.append(UNSHRUNK)
    return authority

"""Giving each kind of failure a command that was seen to make it happen again."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import takewhile

from tokenwindow_reference.tables import cache_folder

from ..diagnosis.group import Group, after_earlier_requests, shown_in_full
from ..errors import CannotRun
from ..fixtures.outcome import Outcome, Status
from ..outputs import Output
from .plan import matches
from .reproduce import ask_afresh, earlier_requests
from .run import Run


def add_reruns(run: Run) -> None:
    """Kinds that pass in a fresh process become one, whose rerun has the earlier requests too."""
    for group in run.groups:  # until a shorter one is seen to fail
        group.rerun = run.plan.rerun(run.port, None)
    with suppress(CannotRun):  # the port would not start again
        passing = _passing_afresh(run)
        for is_wrong_answer in (True, False):
            if alike := [group for group in passing if group.is_wrong_answer == is_wrong_answer]:
                _add_earlier_requests(run, alike)
    if run.port.source and run.port.source.pickled:  # no command can name a live object
        for group in run.groups:
            group.rerun = ""


def _passing_afresh(run: Run) -> list[Group]:
    passing: list[Group] = []
    tried: list[Group] = []
    pool = ThreadPoolExecutor(os.cpu_count())  # not closed, or an interrupt would wait for it
    while True:
        left = [group for group in run.groups if group not in passing]
        if not (shown := [group for group in shown_in_full(left) if group not in tried]):
            return passing
        tried += shown
        for group, fails in zip(shown, pool.map(partial(_fails_alone, run), shown), strict=True):
            if fails:
                group.rerun = run.plan.rerun(run.port, group.outcomes[0].case)
            else:
                passing.append(group)
        # State can spoil every operation, so the kinds that would be shown next share a process.
        if passing and (rest := [g for g in left if g not in tried and g.shown.is_answered]):
            again = ask_afresh(run.port, run.plan, [group.shown.case for group in rest])
            passing += [g for g, o in zip(rest, again, strict=True) if o.status is Status.PASSED]


def _fails_alone(run: Run, group: Group) -> bool:
    """Whether the input that is shown fails, and so does the case under `-k` and its ID."""
    first = group.outcomes[0]
    history = _before(run, first)
    chosen = [outcome.case for outcome in history if matches(outcome.case.id, first.case.id)]
    shrunk = [group.shrunk.case] if group.shrunk else []
    again = ask_afresh(run.port, run.plan, [*shrunk, *chosen, first.case])
    return all(outcome.status is Status.FAILED for outcome in (*again[: len(shrunk)], again[-1]))


def _before(run: Run, outcome: Outcome) -> list[Outcome]:
    return [o for o in takewhile(lambda o: o is not outcome, run.outcomes) if o.is_answered]


def _add_earlier_requests(run: Run, groups: list[Group]) -> None:
    # Each try of a case that hangs would take the whole time limit.
    firsts = [group.outcomes[0] for group in groups if not group.outcomes[0].hung]
    first = min(firsts, key=lambda outcome: outcome.case.size, default=None)
    earlier = (
        earlier_requests(run.port, run.plan, _before(run, first), first.case) if first else None
    )
    if first is None or earlier is None:
        for group in groups:
            group.rerun = ""
            run.limits.append(f"{group.outcomes[0].case.id} did not fail again, so it has no rerun")
        return

    merged = after_earlier_requests(groups)
    merged.outcomes.sort(key=lambda outcome: outcome is not first)
    merged.earlier, merged.rerun = [case.id for case in earlier], run.plan.rerun(run.port, None)
    place = min(map(run.groups.index, groups))
    run.groups = [group for group in run.groups if group not in groups]
    run.groups.insert(place, merged)

    ids = "".join(f"{name}\n" for name in (*merged.earlier, first.case.id))
    file = cache_folder() / "reruns" / f"{sha256(ids.encode()).hexdigest()[:12]}.txt"
    Output(file, "").write(ids)
    merged.rerun = run.plan.rerun(run.port, file)

"""Making a failure happen again in a fresh process, with the earlier requests that it needs.

A port may keep state, such as a cache, so a case that failed in a long run can pass by itself.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, zip_longest
from time import monotonic

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..ports.port import Port
from .asking import ask
from .plan import Plan

GROWTH = 4
FREE_TRIALS = 16  # after so many, cutting stops once it has taken half as long as the run


def ask_afresh(port: Port, plan: Plan, cases: Sequence[Case]) -> list[Outcome]:
    with plan.connect(port) as connection:
        return [ask(connection, case, plan, then) for case, then in zip_longest(cases, cases[1:])]


def earlier_requests(
    port: Port, plan: Plan, history: Sequence[Outcome], case: Case
) -> list[Case] | None:
    """As few of the cases that came before this one as can be found to make it fail.

    The list is empty if it fails alone. None means that it does not fail in the same way twice.
    """

    wrong_answers = []

    def fails(earlier: list[Case]) -> bool:
        outcome = ask_afresh(port, plan, [*earlier, case])[-1]
        if outcome.status is Status.FAILED:
            wrong_answers.append(outcome.got)
        return outcome.status is Status.FAILED

    if fails([]):
        return []
    asked = [outcome.case for outcome in history if outcome.is_answered]
    enough = next(filter(fails, _ever_longer(asked, case.op)), None)
    if enough is None:
        return None
    needed = _cut_down(enough, fails, sum(outcome.seconds for outcome in history) / 2)
    return needed if fails(needed) and wrong_answers[-1] == wrong_answers[-2] else None


def _ever_longer(asked: list[Case], op: str) -> Iterator[list[Case]]:
    """The latest requests. Those of the same operation come first, as most state is its own."""
    alike = [case for case in asked if case.op == op]
    for cases in [alike] if len(alike) == len(asked) else [alike, asked]:
        length = 1
        while length < GROWTH * len(cases):
            yield cases[-length:]
            length *= GROWTH


def _cut_down(cases: list[Case], fails: Callable[[list[Case]], bool], seconds: float) -> list[Case]:
    """Leaves out ever shorter stretches, wherever the failure stays."""
    deadline, trials = monotonic() + seconds, count(1)
    stretch = len(cases)
    while stretch > 1:
        stretch, start, before = (stretch + 1) // 2, 0, len(cases)
        while start < len(cases) and stretch < len(cases):
            if next(trials) > FREE_TRIALS and monotonic() > deadline:
                return cases
            if fails(fewer := cases[:start] + cases[start + stretch :]):
                cases = fewer
            else:
                start += stretch
        # If every quarter is needed, it is their number that matters, as in filling a cache.
        if len(cases) == before >= 4 * stretch:
            break
    return cases

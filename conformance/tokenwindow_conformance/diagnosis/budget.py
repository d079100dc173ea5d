"""Choosing what to replay. Budgets count work, not seconds, so one run has one diagnosis."""

from collections.abc import Iterable
from contextlib import suppress

import tokenwindow_reference as reference

from ..fixtures.outcome import Outcome
from ..ports.python_calls import answer
from ..protocol.messages import Json
from ..protocol.operations import OPERATIONS

LARGE = 20_000  # a case of this size is costly anyway, and its arguments may be slow to build


def cost(outcome: Outcome) -> int:
    """A short request can ask for much work, such as a late epoch."""
    case = outcome.case
    return case.size if case.size > LARGE else max(case.size, OPERATIONS[case.op].cost(case.args))


def reference_answer(op: str, args: Json) -> Json | None:
    with suppress(ValueError, TypeError, LookupError):  # it has a shape that no case has
        return answer(reference, op, args)
    return None


def replayable(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Those that were answered, and whose vocabulary is here. The cheapest come first."""
    here = [None, *reference.available_encodings()]
    return sorted((o for o in outcomes if o.is_answered and o.case.encoding in here), key=cost)


def varied(outcomes: list[Outcome], budget: int) -> list[Outcome]:
    """The first case of each reason for existing, then the second of each, while they fit."""
    seen: dict[str, int] = {}
    turns = {}
    for outcome in outcomes:
        turns[outcome] = seen[outcome.case.why] = seen.get(outcome.case.why, -1) + 1
    chosen = []
    for outcome in sorted(outcomes, key=turns.__getitem__):
        if cost(outcome) <= budget / 2:
            budget -= cost(outcome)
            chosen.append(outcome)
    return sorted(chosen, key=cost)

"""Making a failing request smaller, against the live port."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..faults import Fault
from ..faults.plant import faulty_reply
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..protocol.messages import Json, agrees, as_answer, to_json
from ..protocol.operations import OPERATIONS
from .budget import reference_answer

REQUEST_COST = 150  # what even an empty request costs, in characters or IDs
MAX_CUTS = 100  # so that a long run of one letter leaves some budget to find its bound
SHORT_CASE = 1_000
FEW_ITEMS = 3  # the items of so short a list are shrunk too
SMALL = 20  # a bound below this is more likely the example's than the bug's
Ask = Callable[[Case], Outcome]
Fails = Callable[[Any], bool]


@dataclass
class Prober:
    """Asks the port variations of a case, each only once, until its budget is spent."""

    ask: Ask | None
    right_answer: Callable[[str, Json], Json | None] = reference_answer
    budget: int = 3_000_000
    causes: list[Fault] = field(default_factory=list)  # a failure must not turn into one of theirs
    _asked: dict[str, Outcome | None] = field(default_factory=dict)

    def vary(self, case: Case, changes: Json) -> Outcome | None:
        """None if there is nothing to learn from this request, or it is too costly."""
        args = case.args | changes
        price = REQUEST_COST + OPERATIONS[case.op].cost(args)
        if not self.ask or price > self.budget / 8:
            return None
        if (request := to_json([case.op, args])) not in self._asked:
            self.budget -= price
            self._asked[request] = self._outcome(self.ask, case, args)
        return self._asked[request]

    def plainer(self, case: Case) -> list[tuple[str, Any]]:
        """Each option with its plainest value, if it has another. Only the spec has options."""
        arguments = OPERATIONS[case.op].arguments if self.right_answer is reference_answer else {}
        plain = ((name, value) for name in arguments for value in arguments[name].plain)
        return [(name, value) for name, value in plain if case.args.get(name) != value]

    def passes(self, case: Case, changes: Json) -> bool:
        tried = self.vary(case, changes)
        return tried is not None and tried.status is Status.PASSED

    def failure(self, outcome: Outcome, changes: Json) -> Outcome | None:
        """The changed request's outcome, if it too is a wrong result, or it too is an error."""
        tried = self.vary(outcome.case, changes)
        is_alike = tried and (tried.answer or {}).keys() == (outcome.answer or {}).keys()
        return tried if tried and tried.status is Status.FAILED and is_alike else None

    def _outcome(self, ask: Ask, case: Case, args: Json) -> Outcome | None:
        expected = self.right_answer(case.op, args)
        if not expected or expected.get("error") != case.expected.get("error"):
            return None
        tried = ask(Case(case.id, case.rule, case.why, case.op, args, expected))
        if tried.status is Status.FAILED:
            if not tried.answer:  # it broke down, and may be slow to start again
                self.budget //= 4
            replies = (as_answer(faulty_reply(cause, case.op, args)) for cause in self.causes)
            if any(agrees(reply, tried.answer or {}) for reply in replies):
                return None
        return tried


def shrink(outcome: Outcome, prober: Prober) -> Outcome:
    """The smallest failure found. The description of each argument says how to shrink it."""
    best, arguments = outcome, OPERATIONS[outcome.case.op].arguments

    def fails(name: str, value: Any) -> bool:
        nonlocal best
        smaller = prober.failure(best, {name: value})
        best = smaller or best
        return smaller is not None

    def lower_numbers() -> None:
        nonlocal best
        for name, argument in arguments.items():
            before, value = best, best.case.args.get(name)
            if argument.shrink == "number" and type(value) is int and value > SMALL:
                # A tiny number makes a short case no clearer, and hides the pattern in its answer.
                is_tiny = _least(value, partial(fails, name)) <= SMALL
                best = before if is_tiny and before.case.size < SHORT_CASE else best

    lower_numbers()
    for name, argument in arguments.items():
        if argument.shrink in ("items", "text", "bytes"):
            _shorten(best.case.args.get(name), partial(fails, name), argument.shrink == "bytes")
    for name, plain in prober.plainer(best.case):
        fails(name, plain)
    lower_numbers()
    return best


def _shorten(value: Any, fails: Fails, is_hex: bool) -> Any:
    if is_hex and isinstance(value, str):
        with suppress(ValueError):
            data = bytes.fromhex(value)
            with suppress(UnicodeDecodeError):  # whole characters, where it is text
                return _cut(data.decode(), lambda less: fails(less.encode().hex())).encode().hex()
            return _cut(data, lambda less: fails(less.hex())).hex()
    elif isinstance(value, str | list):
        value = _cut(value, fails)
    if isinstance(value, list) and len(value) <= FEW_ITEMS:
        value = list(value)
        for at, item in enumerate(value):
            value[at] = _shorten(item, partial(_fails_at, fails, value, at), is_hex)
    return value


def _fails_at(fails: Fails, items: list[Any], at: int, item: Any) -> bool:
    return fails([*items[:at], item, *items[at + 1 :]])


def _least(failing: int, fails: Fails) -> int:
    """A number that fails, and is one above a number that does not, by halving the gap."""
    other = 0
    while failing - other > 1:
        middle = (failing + other) // 2
        failing, other = (middle, other) if fails(middle) else (failing, middle)
    return failing


def _cut(items: Any, fails: Fails) -> Any:
    """Trims both ends, and then cuts out ever smaller stretches. Something is always left."""
    head = items[: _least(len(items), lambda count: fails(items[:count]))]
    items = head[len(head) - _least(len(head), lambda count: fails(head[-count:])) :]
    size, tries = len(items) // 2, 0
    while size and tries < MAX_CUTS:
        start, before = 0, len(items)
        while start < len(items) > size and tries < MAX_CUTS:
            tries += 1
            if fails(fewer := items[:start] + items[start + size :]):
                items = fewer
            else:
                start += size
        has_shrunk = len(items) < before
        if not has_shrunk and len(items) > 1000:  # it is the length that matters
            break
        size = size // 2 if size > 1 else int(has_shrunk)
    return items

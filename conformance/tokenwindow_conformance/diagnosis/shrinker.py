"""Making a failing request smaller against the live port, and noting what it cannot do without."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ..check.asking import ask
from ..check.outcome import Outcome, Status
from ..check.plan import Plan
from ..faults import Fault
from ..faults.plant import faulty_reply
from ..ports.connection import Connection
from ..protocol.messages import Json, agrees, as_answer, to_json
from ..protocol.operations import OPERATIONS
from .budget import valid_answer, work

REQUEST_BUDGET = 300  # for each case
WORK_BUDGET = 5_000_000  # for the whole run, of which one case may take half of what is left
SHORT_CASE = 1_000
FEW_ITEMS = 3  # the items of so short a list are shrunk too
SMALL = 24  # a bound below this is more likely the example's than the bug's
Fails = Callable[[Any], bool | None]  # None where it could not be asked


class Shrinker:
    def __init__(self, live: Connection, plan: Plan, causes: list[Fault]) -> None:
        self._causes = causes  # already named, so a failure must not shrink into one of theirs
        self._live, self._plan = live, plan
        self._work = WORK_BUDGET

    def shrink(self, outcome: Outcome, usual: Json) -> tuple[Outcome, list[str]]:
        """The smallest failure found, and each change that was seen to make it pass."""
        self._best, self._requests, self._floor = outcome, REQUEST_BUDGET, self._work // 2
        types = OPERATIONS[outcome.case.op].args
        numbers = [name for name in types if types[name].rstrip("?") in ("size", "integer")]
        numbers = [name for name in numbers if name != "ignore_index"]  # -100 is the clearest
        sequences = [n for n in types if types[n][0] == "[" or n in ("text", "hex", "items")]
        for name in numbers:
            self._lower(name)
        for name in sequences:
            self._shorten(self._args[name], self._with(name), is_hex="hex" in types[name])
        if "<|" in str(self._args.get("text")):  # in another encoding, that would be plain text
            usual = {name: value for name, value in usual.items() if name != "encoding"}
        for name, value in usual.items():
            if self._args[name] != value:
                self._with(name)(value)
        for name in numbers:
            self._lower(name)
        # From here on the best stays as it is, so that each remark is true of the one shown.
        remedies = [
            f"{name} {to_json(value)}"
            for name, value in usual.items()
            if self._args[name] != value and self._passes_with(name, value)
        ]
        bounds = [*map(self._bound, numbers), *map(self._length_bound, sequences)]
        options = [f"this request passes with {', or with '.join(remedies)}"] * bool(remedies)
        return self._best, [*options, *filter(None, bounds)]

    def fails_afresh(self, outcome: Outcome) -> bool:
        self._live.stop()
        return ask(self._live, outcome.case, self._plan).status is not Status.PASSED

    @property
    def _args(self) -> Json:
        return self._best.case.args

    def _with(self, name: str) -> Fails:
        return lambda value: self._fails(self._args | {name: value})

    def _passes_with(self, name: str, value: Any) -> bool:
        shown = self._best
        fails = self._with(name)(value)
        self._best = shown
        return fails is False

    def _fails(self, args: Json) -> bool | None:
        """A request that still fails, and in the same way, becomes the best."""
        case = self._best.case
        if self._requests <= 0 or self._work - (price := work(case.op, args)) < self._floor:
            return None
        self._requests, self._work = self._requests - 1, self._work - price
        if not (expected := valid_answer(case.op, args)):
            return None
        tried = ask(self._live, replace(case, args=args, expected=expected), self._plan)
        if (
            tried.status is Status.FAILED
            and (tried.got or {}).keys() == (self._best.got or {}).keys()
        ):
            replies = (faulty_reply(cause, case.op, args) for cause in self._causes)
            if any(agrees(as_answer(reply), tried.got or {}) for reply in replies):
                return None
            self._best = tried
            return True
        self._requests *= tried.got is not None  # it broke down, and may be slow to start again
        return False if tried.status is Status.PASSED else None

    def _lower(self, name: str) -> None:
        if type(value := self._args[name]) is int and value > SMALL:
            before = self._best
            # A tiny number makes a short case no clearer, and hides the pattern in its answer.
            if _least(value, self._with(name)) <= SMALL and before.case.size < SHORT_CASE:
                self._best = before

    def _bound(self, name: str) -> str | None:
        value = self._args[name]
        if type(value) is int and value < 0 and self._passes_with(name, -value):
            return f"it fails with {name} {value:,}, and passes with {-value:,}"
        # Seeds have no order that matters, except at a width in bits.
        is_telling = (
            type(value) is int and value > SMALL and (name != "seed" or value.bit_count() == 1)
        )
        if is_telling and self._passes_with(name, value - 1):
            power = f" (2^{value.bit_length() - 1})" * (value.bit_count() == 1)
            return f"it fails with {name} {value:,}{power}, and passes with one less"
        return None

    def _length_bound(self, name: str) -> str | None:
        value, unit = self._args[name], 2 if name == "hex" else 1
        # Where rows are cut, any failure needs enough for a few of them.
        least = 10 * SMALL if "max_length" in self._args else SMALL
        if len(value) <= least * unit or not self._passes_with(name, value[:-unit]):
            return None
        size = f"{len(value) // unit:,} {'bytes' if name == 'hex' else 'items'} in {name}"
        if name == "text":
            size = f"a text of {len(value):,} characters ({len(value.encode()):,} bytes)"
        return f"it fails with {size}, and passes without the last"

    def _shorten(self, value: Any, fails: Fails, is_hex: bool) -> Any:
        if is_hex and isinstance(value, str):
            with suppress(UnicodeDecodeError):
                text = _cut(bytes.fromhex(value).decode(), lambda less: fails(less.encode().hex()))
                return text.encode().hex()
        elif isinstance(value, str | list):
            value = _cut(value, fails)
        if isinstance(value, list) and len(value) <= FEW_ITEMS:
            items = list(value)
            for at, item in enumerate(value):
                items[at] = self._shorten(item, partial(_fails_at, fails, items, at), is_hex)
            return items
        return value


def _fails_at(fails: Fails, items: list[Any], at: int, item: Any) -> bool | None:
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
    while size and tries < 4 * SMALL:  # so that a long run leaves some budget to find its bound
        start, before = 0, len(items)
        while start < len(items) > size:
            tries += 1
            if fails(fewer := items[:start] + items[start + size :]):
                items = fewer
            else:
                start += size
        size = size // 2 if size > 1 else int(len(items) < before)
        size *= len(items) < 1000 or len(items) < before
    return items

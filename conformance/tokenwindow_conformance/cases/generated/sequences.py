"""Requests whose point is their order: a port must keep nothing that changes a later answer."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise
from typing import Any

from ...protocol.arguments.argument import Argument, Together
from ...protocol.messages import Json
from ..draft import Cases
from .questions import SMALL, Answered, Questions
from .refusals import change
from .sizes import PAST_THRESHOLDS, Enlarger

TRIES = 12
LARGE_TWIN = 12_000  # its cost
TWIN = "Only {} has changed."
AGAIN = "Asked once more."
Way = tuple[int, bool]  # which way of changing an argument, and whether the twin is valid


def twins(questions: Questions) -> Cases:
    """A request, a twin that a careless cache would take for it, and the first one again."""
    dice = questions.dice("twins")
    rows = sorted(dice.shuffled(questions.combinations), key=lambda r: questions.plainness(r[0]))
    small = [answered for _, answered in rows]
    for name in questions.operation.arguments if questions.plainest else ():
        # A cache may serve only some settings, so there are twins with many options and with none.
        yield from _in_turn(questions, name, dice.shuffled(small[: 3 * TRIES]))
        yield from islice(_in_turn(questions, name, [questions.plainest]), 3)
    yield from _traded(questions, small)

    # A cache may be kept for large requests alone. Here each differs from the one before it.
    enlarger = Enlarger(questions, dice)
    for size in enlarger.by_cost()[:1] if small else ():
        if first := enlarger.request([size], PAST_THRESHOLDS, LARGE_TWIN, enlarger.row(0.7)):
            yield questions.case("twin", AGAIN, latest := first)
            for name in questions.operation.arguments:
                found = twins_of(questions, latest, name, budget=2 * LARGE_TWIN)
                if twin := next((twin for (_, is_valid), twin in found if is_valid), None):
                    yield questions.case("twin", TWIN.format(name), latest := twin)
            yield questions.case("twin", AGAIN, first)


def again(questions: Questions) -> Cases:
    """After everything else: the first requests, which any cache has dropped, and later ones."""
    asked = [answered for _, answered in questions.combinations]
    for answered in (*asked[:1], *asked[:1], *asked[len(asked) // 2 :: 16], *asked[-1:]):
        yield questions.case("again", AGAIN, answered)


def _traded(questions: Questions, small: list[Answered]) -> Cases:
    """Two numbers change, so that a key made of their sum, or of their digits, does not."""
    arguments = questions.operation.arguments
    numbers = [name for name, each in arguments.items() if each.shrink == "number"]
    for one, other in combinations(numbers, 2):
        for trade in (_same_sum, _same_digits):
            for args, _ in small[: 2 * TRIES]:
                if not all(args[name] and 0 < args[name] < 10_000 for name in (one, other)):
                    continue
                pairs = trade(args[one], args[other])
                first, twin = (questions.if_valid(args | {one: a, other: b}) for a, b in pairs)
                if first and twin and first[1] != twin[1]:
                    yield questions.case("twin", "Its twin comes next.", first)
                    yield questions.case("twin", f"{one} and {other} have traded.", twin)
                    break


def _same_sum(a: int, b: int) -> list[tuple[int, int]]:
    return [(a + 1, b), (a, b + 1)]


def _same_digits(a: int, b: int) -> list[tuple[int, int]]:
    return [(int(f"{a}1"), b), (a, int(f"1{b}"))]


def _in_turn(questions: Questions, name: str, firsts: Sequence[Answered | None]) -> Cases:
    """One twin for each way of changing the argument, between two askings of its first."""
    done: set[Way] = set()
    latest = None
    for first in filter(None, firsts):
        for way, twin in twins_of(questions, first, name, done):
            done.add(way)
            if first is not latest:
                yield questions.case("twin", "Its twin comes next.", latest := first)
            yield questions.case("twin", TWIN.format(name), twin)
            yield questions.case("twin", AGAIN, first)


def twins_of(
    questions: Questions, first: Answered, name: str, done: Container[Way] = (), budget: int = SMALL
) -> Iterator[tuple[Way, Answered]]:
    """For each way of changing the argument, the first twin that has another answer."""
    args, expected = first
    argument = questions.operation.arguments[name]
    for number, values in enumerate(_nearby(argument, args[name])):
        for value in islice(values, 0 if (number, True) in done else TRIES):
            twin = args | change(name, value, args)
            if questions.operation.cost(twin) <= budget:
                other = questions.answer(twin)
                way = number, "result" in other
                # Another setting may be refused, but a changed value must still be a sound one.
                if other != expected and way not in done and (way[1] or value in argument.choices):
                    yield way, (twin, other)
                    break


def _nearby(argument: Argument, value: Any) -> list[Iterable[Any]]:
    """Ways to change a value and keep its size. Each way offers values until one will do."""
    if isinstance(value, dict):
        return [_with_changed(value, key) for key in _telling_keys(value)] + [_swapped(value)]
    if isinstance(value, list | str) and not argument.choices:
        return [_changed(value, 0.5), _swapped(value), _changed(value, 1), _regrouped(value)]
    # Some arguments can change only with another, as a rank does with its world's size.
    paired = [edge for edge in argument.boundaries if isinstance(edge, Together)]
    others = [choice for choice in argument.choices if choice != value]
    return [_changed(value, 0) if type(value) is int else (), others, others[:0:-1], paired]


def _telling_keys(fields: Json) -> list[str]:
    return [key for key in fields if key.islower() and key == key.strip()][:12]


def _with_changed(fields: Json, key: str) -> Iterator[Json]:
    return (fields | {key: value} for value in _changed(fields[key], 0.5))


def _changed(value: Any, where: float) -> Iterator[Any]:
    """The value with one number or character changed, at about that fraction of its length."""
    if type(value) is int:
        # Some counts are never 0 in a request, though the reference would let that pass.
        yield from (number for number in (value + 1, value - 1) if 0 < abs(number) < 2**53)
    elif isinstance(value, dict):
        for key in _telling_keys(value)[::-1]:
            yield from islice(_with_changed(value, key), 1)
    elif isinstance(value, list | str) and value:
        start = int(where * (len(value) - 1))
        places = range(max(0, start - 60), min(len(value), start + 60))
        for at in sorted(places, key=lambda place: abs(place - start)):
            if isinstance(value, str):  # hexadecimal stays hexadecimal
                yield value[:at] + ("2" if value[at] == "1" else "1") + value[at + 1 :]
            else:
                for item in islice(_changed(value[at], where), 2):
                    yield [*value[:at], item, *value[at + 1 :]]


def _swapped(value: Any) -> Iterator[Any]:
    """The same items in another order, which a sum or a set would not tell apart."""
    if isinstance(value, dict):
        for items in _swapped(list(value.values())):
            yield dict(zip(value, items, strict=True))
    elif isinstance(value, list):
        for at in range(len(value) // 2, 0, -1):
            yield [*value[: at - 1], value[at], value[at - 1], *value[at + 1 :]]


def _regrouped(value: Any) -> Iterator[Any]:
    """The same IDs end to end, with one of them moved to the next list."""
    for at, (one, other) in enumerate(pairwise(value[:TRIES])):
        if isinstance(one, list) and isinstance(other, list) and type((one or [None])[-1]) is int:
            yield [*value[:at], one[:-1], [one[-1], *other], *value[at + 2 :]]

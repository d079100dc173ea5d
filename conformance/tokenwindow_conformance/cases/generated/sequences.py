"""Requests whose point is their order: a port must keep nothing that changes a later answer."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from ...protocol.arguments.argument import Argument
from ...protocol.messages import Json
from ..draft import Cases
from .questions import SMALL, Answered, Questions
from .sizes import PAST_THRESHOLDS, Enlarger

TRIES = 12
LARGE_TWIN = 12_000  # its cost
TWIN = "Only {} differs from the request before."
AGAIN = "Earlier requests change no answer."


def twins(questions: Questions) -> Cases:
    """A request, a twin that a careless cache would take for it, and the first one again."""
    dice = questions.dice("twins")
    small = dice.shuffled([answered for _, answered in questions.combinations])
    for name in questions.operation.arguments:
        # A cache may serve only some settings, so each argument varies in two requests.
        found = ((first, list(twins_of(questions, first, name))) for first in small[: 3 * TRIES])
        for first, others in islice((pair for pair in found if pair[1]), 2):
            yield from _in_turn(questions, name, first, others)
            small = [*small[1:], *small[:1]]

    # A cache may be kept for large requests alone. Here each differs from the one before it.
    enlarger = Enlarger(questions, dice)
    for size in enlarger.by_cost()[:1] if small else ():
        if first := enlarger.request([size], PAST_THRESHOLDS, LARGE_TWIN, enlarger.row(0.7)):
            yield questions.case("twin", AGAIN, latest := first)
            for name in questions.operation.arguments:
                found = twins_of(questions, latest, name, 2 * LARGE_TWIN)
                if twin := next((twin for twin in found if "result" in twin[1]), None):
                    yield questions.case("twin", TWIN.format(name), latest := twin)
            yield questions.case("twin", AGAIN, first)


def again(questions: Questions) -> Cases:
    """After everything else: the first requests, which any cache has dropped, and later ones."""
    asked = [answered for _, answered in questions.combinations]
    for answered in (*asked[:1], *asked[:1], *asked[len(asked) // 2 :: 16], *asked[-1:]):
        yield questions.case("again", AGAIN, answered)


def _in_turn(questions: Questions, name: str, first: Answered, others: list[Answered]) -> Cases:
    yield questions.case("twin", AGAIN, first)
    for twin in others:
        yield questions.case("twin", TWIN.format(name), twin)
        yield questions.case("twin", AGAIN, first)


def twins_of(
    questions: Questions, first: Answered, name: str, budget: int = SMALL
) -> Iterator[Answered]:
    """For each way of changing the argument, the first twin that has another answer."""
    args, expected = first
    argument = questions.operation.arguments[name]
    for values in _nearby(argument, args[name]):
        for value in islice(values, TRIES):
            twin = args | {name: value}
            if questions.operation.cost(twin) <= budget:
                other = questions.answer(twin)
                # Another setting may be refused, but a changed value must still be a sound one.
                if other != expected and ("result" in other or value in argument.choices):
                    yield twin, other
                    break


def _nearby(argument: Argument, value: Any) -> list[Iterator[Any]]:
    """Ways to change a value and keep its size. Each way offers values until one will do."""
    others = [choice for choice in argument.choices if choice != value]
    if isinstance(value, dict):
        return [_with_changed(value, key) for key in _telling_keys(value)] + [_swapped(value)]
    if isinstance(value, list | str) and not argument.choices:
        return [_changed(value, 0.5), _swapped(value), _changed(value, 1), _regrouped(value)]
    return [iter(others), _changed(value, 0)] if type(value) is int else [iter(others)]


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

"""Shorthand for drafting cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tokenwindow_reference import tables
from tokenwindow_reference.shuffle import mt19937

from ..fixtures.case import Case
from ..fixtures.derived import ANSWER
from ..fixtures.placeholders import repeat

Item = TypeVar("Item")
Cases = Iterator[Case]

# Every encoding under the first of its names, and those of them that edition 1 has.
ALL_ENCODINGS = tuple(
    name
    for name, row in tables.ENCODINGS.items()
    if name == next(first for first, same in tables.ENCODINGS.items() if same == row)
)
ENCODINGS = tuple(name for name in ALL_ENCODINGS if "edition" not in tables.ENCODINGS[name])
END_OF_TEXT = "<|endoftext|>"
MAX_ID = 2**32 - 1
MAX_EXACT = 2**53 - 1
LONGEST = 65_537
SIZES = (11, 257, 1025, LONGEST)  # each is just past a cap that a port might have

NOT_INTEGERS = {"fraction": 1.5, "string": "4", "true": True, "null": None}
NOT_SIZES = {"zero": 0, "negative": -1, **NOT_INTEGERS}
NOT_IDS = {"negative": -1, "past-32-bits": 2**32, "far-past-32-bits": 2**40 + 1, **NOT_INTEGERS}
NOT_FLAGS = {"zero": 0, "one": 1, "string": "false", "null": None}
NOT_LISTS = {"string": "", "number": 7, "null": None}
NOT_STRINGS = {"number": 7, "list": ["a"], "null": None}


def without_null(values: dict[str, Any]) -> dict[str, Any]:
    return {kind: value for kind, value in values.items() if value is not None}


def inside_list(values: dict[str, Any]) -> dict[str, Any]:
    return {f"holds-{kind}": [1, value, 2] for kind, value in values.items()}


def nested(values: dict[str, Any]) -> dict[str, Any]:
    return {f"item-{kind}": [[1], value] for kind, value in values.items()}


class Draft:
    """Makes cases of one operation. The keywords are its arguments, unless a case gives others."""

    def __init__(self, op: str, prefix: str | None = None, /, **args: Any) -> None:
        self._op, self._prefix, self._args = op, prefix or op.replace("_", "-"), args

    def __call__(self, name: str, rule: str, why: str, /, **args: Any) -> Case:
        return Case(f"{self._prefix}/{name}", rule, why, self._op, self._args | args)

    def invalid(self, rule: str, /, **bad_values: dict[str, Any]) -> Cases:
        for argument, values in bad_values.items():
            for kind, value in values.items():
                name = f"invalid/{argument.replace('_', '-')}-{kind}"
                why = "A wrong argument is refused, never coerced or passed over: "
                why += f"{argument}, {kind}."
                yield self(name, rule, why, **{argument: value})


def ids(count: int, period: int = 7) -> Any:
    """So many small IDs. The period is a prime, so a slip by a power of two shows."""
    whole, rest = divmod(count, period)
    return repeat((list(range(period)), whole), (list(range(rest)), 1))


def times(count: int, item: Any, last: Any) -> Any:
    return repeat(([item], count - 1), ([last], 1))


def pinned(case: Case) -> Case:
    """The case, with leave to fold its result, or to store only its digest if it is still long."""
    return replace(case, expected={ANSWER: None})


def prefix_for(op: str, encoding: str) -> str:
    return op if encoding == "gpt2" else f"{op}/{encoding}"


class Dice:
    """Seeded choices that no version of Python can change."""

    def __init__(self, seed: int) -> None:
        self._draws = mt19937(seed)

    def below(self, bound: int) -> int:
        return next(self._draws) % bound

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def text(self, parts: Sequence[str], count: int) -> str:
        return "".join(self.pick(parts) for _ in range(count))

"""Finding the slightly different request to which the port's wrong answers would be right."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..protocol.messages import Json, agrees, to_json
from ..protocol.operations import OPERATIONS
from .budget import cost, reference_answer, replayable, varied
from .changes import leaves
from .finding import Finding, finding

MIN_FITS = 8
NEARLY_ALL = 0.9
LARGER_TRIED = 5
MIN_ITEMS = 4  # a shorter answer could be matched by chance
NEAR = 6
MAX_COST = 3_000
PROOF_BUDGET = 100_000
Change = Callable[[Json], Json]

CHANGES: dict[type, dict[str, Callable[[Any], Any]]] = {
    bool: {"its opposite": lambda flag: not flag},
    int: {
        "1 more": lambda number: number + 1,
        "1 less": lambda number: number - 1,
        "twice as much": lambda number: number * 2,
        "0": lambda _: 0,
        "1": lambda _: 1,
        "without its sign": abs,
        "cut to 16 bits": lambda number: number % 2**16,
        "cut to 31 bits": lambda number: number % 2**31,
        "cut to 32 bits": lambda number: number % 2**32,
    },
    list: {
        "reversed": lambda items: items[::-1],
        "without its first item": lambda items: items[1:],
        "without its last item": lambda items: items[:-1],
        "without its empty items": lambda items: [item for item in items if item not in ([], "")],
        "sorted by length": lambda items: sorted(items, key=len),
        "sorted by length, the longest first": lambda items: sorted(items, key=len, reverse=True),
    },
}


def findings(failures: list[Outcome], passes: list[Outcome]) -> dict[Outcome, Finding]:
    """A change must fit nearly all of many wrong answers, or else most, and every right one.

    In the second way, one of those answers must be too long to fit by chance.
    """
    wrong, right = (
        [o for o in replayable(side) if cost(o) <= MAX_COST] for side in (failures, passes)
    )
    probes = varied(wrong, MAX_COST) or wrong[:1]
    changes = {said: change for probe in probes for said, change in _changes(probe.case)}
    wrong, right = varied(wrong, PROOF_BUDGET), varied(right, PROOF_BUDGET // 4)
    best: dict[Outcome, Finding] = {}
    for said, change in changes.items():
        if any(_fits(change, outcome) for outcome in probes):
            fits = [outcome for outcome in wrong if _fits(change, outcome)]
            if len(fits) <= max(len(best), len(wrong) / 2):
                continue
            if len(fits) >= max(MIN_FITS, NEARLY_ALL * len(wrong)) or (
                any(map(_is_telling, fits)) and all(_fits(change, o) is not False for o in right)
            ):
                best = dict.fromkeys(fits, said)
    return best


def nearby(outcome: Outcome, kin: list[Outcome]) -> list[Finding]:
    """Another seed or position to which one wrong answer would be the right one.

    Among so many tries a short shuffle can fit by chance, so a larger failure must fit too.
    """
    if cost(outcome) > MAX_COST or not _is_telling(outcome):
        return []
    larger = [o for o in replayable(kin) if cost(outcome) < cost(o) <= MAX_COST][-LARGER_TRIED:]
    for name, argument in OPERATIONS[outcome.case.op].arguments.items():
        if argument.is_position and type(asked := outcome.case.args[name]) is int:
            for value in (*range(asked - NEAR, asked + NEAR + 1), 0):
                ways = partial(_with, name, value), _of(name, (value - asked).__add__)
                if _fits(ways[0], outcome) and any(_fits(way, o) for way in ways for o in larger):
                    return [finding("nearby/value", name=name, value=value, asked=asked)]
    return []


def _changes(case: Case) -> Iterator[tuple[Finding, Change]]:
    args = case.args
    for name, argument in OPERATIONS[case.op].arguments.items():
        for value in argument.choices:
            yield (
                finding("as-if/changed", name=name, how=to_json(value)),
                partial(_with, name, value),
            )
        for how, change in CHANGES.get(type(args[name]), {}).items():
            yield finding("as-if/changed", name=name, how=how), _of(name, change)
    for first, second in combinations(args, 2):
        if {type(args[first]), type(args[second])} in ({int}, {int, type(None)}):
            yield finding("as-if/swapped", first=first, second=second), _swap(first, second)


def _with(name: str, value: Any, args: Json) -> Json:
    return args | {name: value}


def _of(name: str, change: Callable[[Any], Any]) -> Change:
    return lambda args: args | {name: change(args[name])}


def _swap(first: str, second: str) -> Change:
    return lambda args: args | {first: args[second], second: args[first]}


def _is_telling(outcome: Outcome) -> bool:
    items = leaves(list((outcome.got or {}).get("result", {}).values()))
    letters = {letter for item in items if isinstance(item, str) for letter in item}
    return len(set(map(repr, items)) | letters) >= MIN_ITEMS


def _fits(change: Change, outcome: Outcome) -> bool | None:
    """None if the change does not apply to this case, or makes it invalid or too costly."""
    try:
        args = change(outcome.case.args)
    except TypeError:
        return None
    if OPERATIONS[outcome.case.op].cost(args) > PROOF_BUDGET:
        return None
    changed = reference_answer(outcome.case.op, args) or {}
    return agrees(changed, outcome.got or {}) if "result" in changed else None

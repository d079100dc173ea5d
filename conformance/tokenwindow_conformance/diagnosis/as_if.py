"""Finding the slightly different request to which the port's wrong answers would be right."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from tokenwindow_reference.tokenizer import SPECIAL_MODES

from ..check.outcome import Outcome
from ..protocol.messages import Json, agrees, to_json
from .budget import cost, replayable, valid_answer, varied, work
from .changes import leaves
from .symptom import Symptom

MIN_FITS = 8
NEARLY_ALL = 0.9
WITNESSES = 5
MIN_ITEMS = 4  # a shorter answer could be matched by chance
POSITIONS, NEAR = ("seed", "epoch", "batch", "rank", "index"), 6
MAX_COST = 3_000
PROBE_BUDGET = 3_000
PROOF_BUDGET = 100_000
Change = Callable[[Json], Json]

NUMBER_CHANGES: dict[str, Callable[[Any], Any]] = {
    "1 more": lambda number: number + 1,
    "1 less": lambda number: number - 1,
    "twice as much": lambda number: number * 2,
    "0": lambda _: 0,
    "1": lambda _: 1,
    "null": lambda _: None,
    "without its sign": abs,
    "cut to 16 bits": lambda number: number % 2**16,
    "cut to 31 bits": lambda number: number % 2**31,
    "cut to 32 bits": lambda number: number % 2**32,
}
LIST_CHANGES: dict[str, Callable[[Any], Any]] = {
    "reversed": lambda items: items[::-1],
    "without its first item": lambda items: items[1:],
    "without its last item": lambda items: items[:-1],
    "without its empty items": lambda items: [item for item in items if item not in ([], "")],
    "sorted by length": lambda items: sorted(items, key=len),
    "sorted by length, the longest first": lambda items: sorted(items, key=len, reverse=True),
}
USUAL = {
    "tail": ["drop", "short", "pad", "back"],
    "overlap": ["every"],
    "last_target": ["next", "ignore"],
    "special": SPECIAL_MODES,
    "encoding": ["gpt2"],
    "separator": ["between", "before", "after"],
    "pad_id": [50256],
    "end_of_text": [50256],
    "ignore_index": [-100, -1],
}


def symptoms(failures: list[Outcome], passes: list[Outcome]) -> dict[Outcome, Symptom]:
    """A change must fit nearly all of many wrong answers, or else most, and every right one.

    In the second way, one of those answers must be too long to fit by chance.
    """
    wrong, right = (
        [o for o in replayable(side) if cost(o) <= MAX_COST] for side in (failures, passes)
    )
    probes = varied(wrong, PROBE_BUDGET) or wrong[:1]
    changes = {text: change for probe in probes for text, change in _changes(probe.case.args)}
    wrong, right = varied(wrong, PROOF_BUDGET), varied(right, PROOF_BUDGET // 4)
    best: dict[Outcome, Symptom] = {}
    for text, change in changes.items():
        if any(_fits(change, outcome) for outcome in probes):
            fits = [outcome for outcome in wrong if _fits(change, outcome)]
            if len(fits) <= max(len(best), len(wrong) / 2):
                continue
            if len(fits) >= max(MIN_FITS, NEARLY_ALL * len(wrong)) or (
                any(map(_is_telling, fits)) and all(_fits(change, o) is not False for o in right)
            ):
                best = dict.fromkeys(fits, Symptom("as if", f"here it answers as if {text}"))
    return best


def nearby(outcome: Outcome, kin: list[Outcome]) -> list[str]:
    """Another seed or position to which one wrong answer would be the right one.

    Among so many tries a short shuffle can fit by chance, so a larger failure must fit too.
    """
    args = outcome.case.args
    if cost(outcome) > MAX_COST or not _is_telling(outcome):
        return []
    witnesses = [o for o in replayable(kin) if cost(outcome) < cost(o) <= MAX_COST][-WITNESSES:]
    for name in (name for name in POSITIONS if type(args.get(name)) is int):
        for value in (*range(args[name] - NEAR, args[name] + NEAR + 1), 0):
            ways = partial(_with, name, value), partial(_moved, name, value - args[name])
            if _fits(ways[0], outcome) and any(_fits(way, o) for way in ways for o in witnesses):
                return [f"its answer here is the right one for {name} {value}, not {args[name]}"]
    return []


def _is_telling(outcome: Outcome) -> bool:
    items = leaves(list((outcome.got or {}).get("result", {}).values()))
    letters = {letter for item in items if isinstance(item, str) for letter in item}
    return len(set(map(repr, items)) | letters) >= MIN_ITEMS


def _with(name: str, value: int, args: Json) -> Json:
    return args | {name: value}


def _moved(name: str, step: int, args: Json) -> Json:
    return args | {name: args[name] + step}


def _changes(args: Json) -> Iterator[tuple[str, Change]]:
    def of(name: str, change: Callable[[Any], Any]) -> Change:
        return lambda args: args | {name: change(args[name])}

    def fixed(name: str, value: Any) -> tuple[str, Change]:
        return f"{name} were {to_json(value)}", of(name, lambda _: value)

    def swap(first: str, second: str) -> Change:
        return lambda args: args | {first: args[second], second: args[first]}

    for name, value in args.items():
        table = {int: NUMBER_CHANGES, list: LIST_CHANGES}.get(type(value), {})
        yield from ((f"{name} were {how}", of(name, change)) for how, change in table.items())
        if isinstance(value, bool):
            yield fixed(name, not value)
            yield f"{name} meant its opposite", of(name, lambda flag: not flag)
        yield from (fixed(name, other) for other in USUAL.get(name, ()))
    for first, second in combinations(args, 2):
        if {type(args[first]), type(args[second])} in ({int}, {int, type(None)}):
            yield f"{first} and {second} were swapped", swap(first, second)


def _fits(change: Change, outcome: Outcome) -> bool | None:
    """None if the change does not apply to this case, or makes it invalid or too costly."""
    try:
        args = change(outcome.case.args)
        if work(outcome.case.op, args) > PROOF_BUDGET:
            return None
    except TypeError:
        return None
    changed = valid_answer(outcome.case.op, args)
    return agrees(changed, outcome.got or {}) if changed else None

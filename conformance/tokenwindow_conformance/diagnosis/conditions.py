"""Finding what the failing requests have that no passing request has."""

from collections.abc import Iterator
from itertools import permutations

from ..check.outcome import Outcome
from ..fixtures.case import Case
from ..protocol.operations import OPERATIONS

MIN_EVIDENCE = 5  # with fewer cases on either side, some trait would part them by chance


def condition(failures: list[Outcome], passes: list[Outcome]) -> str | None:
    if min(len(failures), len(passes)) < MIN_EVIDENCE:
        return None
    shared = list(_traits(failures[0].case))
    for outcomes, wanted in ((failures, True), (passes, False)):
        for outcome in outcomes:
            traits = set(_traits(outcome.case)) if shared else set()
            shared = [trait for trait in shared if (trait in traits) == wanted]
    return f"in each of these, and in no case that passes, {shared[0]}" if shared else None


def _traits(case: Case) -> Iterator[str]:
    sizes = {}
    for name, kind in OPERATIONS[case.op].args.items():
        value = case.args[name]
        if kind == "boolean" or (kind == "string" and name != "text") or value in (0, 1):
            yield f"{name} is {str(value).lower() if kind == 'boolean' else value}"
        if isinstance(value, list):
            yield from [f"one of the {name} is empty"] * ([] in value)
            sizes[f"the length of {name}"] = len(value)
        elif kind.startswith("size") and value:
            sizes[name] = value
    for (name, size), (other_name, other) in permutations(sizes.items(), 2):
        if size >= other:
            yield f"{name} {'equals' if size == other else 'is above'} {other_name}"
        if other > 0:
            yield f"{name} is {'not ' * bool(size % other)}a multiple of {other_name}"

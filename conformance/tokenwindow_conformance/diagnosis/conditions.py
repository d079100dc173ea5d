"""Finding what the failing requests have that no passing request has."""

from collections.abc import Iterator
from itertools import permutations

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..protocol.messages import to_json
from ..protocol.operations import OPERATIONS
from .finding import Finding, finding

MIN_EVIDENCE = 5  # with fewer cases on either side, some trait would part them by chance
ONLY = finding("only/when")


def condition(failures: list[Outcome], passes: list[Outcome]) -> list[Finding]:
    if min(len(failures), len(passes)) < MIN_EVIDENCE:
        return []
    shared = list(_traits(failures[0].case))
    for outcomes, wanted in ((failures, True), (passes, False)):
        for outcome in sorted(outcomes, key=lambda outcome: outcome.case.size):
            traits = set(_traits(outcome.case)) if shared else set()
            shared = [trait for trait in shared if (trait in traits) == wanted]
    return [trait.inside(ONLY) for trait in shared[:1]]


def _traits(case: Case) -> Iterator[Finding]:
    sizes = {}
    for name, argument in OPERATIONS[case.op].arguments.items():
        value = case.args[name]
        if value in (0, 1, *argument.choices):
            yield finding("trait/is", name=name, value=to_json(value))
        if isinstance(value, list):
            sizes[f"the length of {name}"] = len(value)
            if [] in value:
                yield finding("trait/empty-item", name=name)
        elif argument.type.startswith("size") and value:
            sizes[name] = value
    for (name, size), (other, other_size) in permutations(sizes.items(), 2):
        if size >= other_size:
            relation = "trait/equals" if size == other_size else "trait/above"
            yield finding(relation, name=name, other=other)
        if other_size > 0:
            relation = "trait/not-multiple" if size % other_size else "trait/multiple"
            yield finding(relation, name=name, other=other)

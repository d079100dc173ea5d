"""Giving a group its smallest failure, and saying what that failure cannot do without."""

from collections.abc import Iterator
from dataclasses import replace

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..protocol.messages import to_json
from ..protocol.operations import OPERATIONS
from . import as_if, rows
from .budget import cost, replayable
from .characters import unusual
from .conditions import ONLY
from .finding import Finding, finding
from .group import Group
from .measuring import findings_of
from .shrinker import SMALL, Prober, shrink

PLAIN_COST = 500
SLOW_SECONDS = 3  # a port that is this slow on a case would keep the report waiting
MAX_NAMED = 4


def with_smallest(group: Group, passes: list[Outcome], prober: Prober) -> Group:
    first = group.outcomes[0]
    is_plain = first.case.op != "rows" and rows.is_legible(first.case) and cost(first) < PLAIN_COST
    if is_plain or first.seconds > SLOW_SECONDS or not replayable([first]):
        return group
    smallest = shrink(first, prober)
    # What is said must hold of the case that is shown.
    own = findings_of(smallest, passes)
    kept = [each for each in group.findings if each in own or each.subject in ("as-if", ONLY)]
    if not set(kept) & set(own):
        kept += reversed({each.subject: each for each in reversed(own)}.values())
    kept += [*as_if.nearby(smallest, group.outcomes), *needs(smallest.case, prober)]
    return replace(group, findings=kept, shrunk=None if smallest is first else smallest)


def needs(case: Case, prober: Prober) -> Iterator[Finding]:
    """Each small change that was seen to make the request pass, and its unusual characters."""
    for name, plain in prober.plainer(case):
        if prober.passes(case, {name: plain}):
            yield finding("needs/option", name=name, value=to_json(plain))
    for name, argument in OPERATIONS[case.op].arguments.items():
        value = case.args[name]
        if argument.shrink == "number" and type(value) is int:
            yield from _number_bound(case, name, argument.is_position, prober)
        elif argument.shrink and isinstance(value, str | list):
            is_hex = argument.shrink == "bytes" and isinstance(value, str)
            yield from _length_bound(case, name, is_hex, prober)
            text = bytes.fromhex(str(value)).decode(errors="ignore") if is_hex else value
            if isinstance(text, str) and 0 < len(characters := unusual(text)) <= MAX_NAMED:
                yield finding("needs/characters", characters=characters)


def _number_bound(case: Case, name: str, is_position: bool, prober: Prober) -> Iterator[Finding]:
    value = case.args[name]
    if value < 0 and prober.passes(case, {name: -value}):
        yield finding("needs/sign", name=name, value=value)
    elif value > SMALL and prober.passes(case, {name: value - 1}):
        if value.bit_count() == 1:
            yield finding("needs/power", name=name, value=value, power=value.bit_length() - 1)
        elif not is_position:  # one seed or epoch can fail by chance where the one before passes
            yield finding("needs/number", name=name, value=value)


def _length_bound(case: Case, name: str, is_hex: bool, prober: Prober) -> Iterator[Finding]:
    value, width = case.args[name], 2 if is_hex else 1
    unit = "bytes" if is_hex else "characters" if isinstance(value, str) else "items"
    # Where rows are cut, any failure needs enough for a few of them.
    least = 10 * SMALL if "max_length" in case.args else SMALL
    if len(value) > least * width and prober.passes(case, {name: value[:-width]}):
        yield finding("needs/length", name=name, length=len(value) // width, unit=unit)

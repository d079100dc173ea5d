"""How a wrong value stands to the right one: what was added, lost, moved or replaced.

Each function yields true findings, the most exact first. `numbers` are the request's, by name.
"""

from array import array
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..protocol.messages import same, to_json
from .finding import Finding, finding
from .texts import text_changes

ROWS_COMPARED = 20
Numbers = dict[str, int]


def leaves(value: Any) -> list[Any]:
    level = [value]
    while any(type(item) is list for item in level):
        level = [leaf for item in level for leaf in (item if type(item) is list else [item])]
    return level


def depth(value: Any) -> int:
    return 1 + depth(next(filter(None, value), 0)) if isinstance(value, list) else 0


def in_all(accounts: list[list[Any]]) -> list[Any]:
    return [each for each in accounts[0] if all(each in other for other in accounts[1:])]


def changes(right: Any, got: Any, numbers: Numbers) -> Iterator[Finding]:
    if type(right) is not type(got) or same(right, got):
        return
    if isinstance(right, str):
        yield from text_changes(right, got)
    elif isinstance(right, dict):
        for key in right:
            place = finding("in/key", key=key)
            yield from (each.inside(place) for each in changes(right[key], got.get(key), numbers))
    elif isinstance(right, list):
        yield from _list_changes(right, got, numbers)
    elif type(right) is int:
        way, amount = "high" if got > right else "low", abs(got - right)
        yield finding("number/off", amount=amount, way=way)
        yield finding("number/is", got=got)
        for name, number in numbers.items():
            if number == got:
                yield finding("number/equals", name=name)
            if number == amount:
                yield finding("number/off-by-name", name=name, way=way)
        yield finding("number/way", way=way)


def _list_changes(right: list[Any], got: list[Any], numbers: Numbers) -> Iterator[Finding]:
    yield from _end_changes(right, got)
    if len(got) > 2 and got == right[::-1]:
        yield finding("items/reversed")
    if len(got) > 1 and set(map(type, right)) == {list}:
        if got == list(map(list, zip(*right, strict=False))):
            yield finding("items/transposed")
        if got == [right[0]] * len(right):
            yield finding("items/all-alike")
    flat, found = (
        [leaf if type(leaf) is int else to_json(leaf)[:60] for leaf in leaves(side)]
        for side in (right, got)
    )
    lost, gained = Counter(flat) - Counter(found), Counter(found) - Counter(flat)
    if set(map(type, right + got)) == {str} and "".join(right) == "".join(got):
        yield finding("items/regrouped")
    elif not lost and not gained:
        if same(leaves(right), leaves(got)):
            yield finding("items/regrouped")
        elif flat != found:
            yield finding("items/reordered")
    elif len(flat) == len(found) and set(map(type, flat + found)) == {int}:
        yield from _replacements(list(zip(leaves(right), leaves(got), strict=True)), numbers)
    if len(right) == len(got) and isinstance(right[0], list | dict | str):
        yield from _item_changes(right, got, numbers)
    if len(lost) + len(gained) == 1:
        [item] = lost or gained
        yield finding("items/this", item=item, how="missing" if lost else "added")


def _end_changes(right: list[Any], got: list[Any]) -> Iterator[Finding]:
    short, long = sorted((right, got), key=len)
    extra, how = len(long) - len(short), "added" if long is got else "missing"
    for end, at, kept, rest in (
        ("end", -1, long[: len(short)], long[len(short) :]),
        ("start", 0, long[extra:], long[:extra]),
    ):
        # Where the two agree at that end, the change may as well be further in.
        if extra and same(kept, short) and (short[at] != long[at] if short else extra == 1):
            if extra < 3 and len(to_json(rest)) < 30:
                yield finding("items/these-at-end", items=to_json(rest)[1:-1], how=how, end=end)
            yield finding("items/at-end", how=how, end=end)
    if not extra and len(got) > 2 and (got[1:] == right[:-1] or got[:-1] == right[1:]):
        yield finding("items/moved", way="late" if got[1:] == right[:-1] else "early")


def _item_changes(right: list[Any], got: list[Any], numbers: Numbers) -> Iterator[Finding]:
    wrong = [at for at in range(len(right)) if not same(right[at], got[at])]
    shared = in_all([list(changes(right[at], got[at], numbers)) for at in wrong[:ROWS_COMPARED]])
    ends = {"in/last": len(right) - 1, "in/first": 0} if len(right) > 1 else {}
    for place in [*(name for name, at in ends.items() if wrong == [at]), "in/each"]:
        yield from (each.inside(finding(place)) for each in shared)


def _replacements(pairs: list[tuple[int, int]], numbers: Numbers) -> Iterator[Finding]:
    for bits in (8, 16, 24, 31, 32):
        span, half = 2**bits, 2 ** (bits - 1)
        if all(got == right % span for right, got in pairs):
            yield finding("items/cut", bits=bits)
        elif bits % 8 == 0 and all(got == (right + half) % span - half for right, got in pairs):
            yield finding("items/signed", bits=bits)
    if all(abs(right) < 2**64 and got == array("f", [right])[0] for right, got in pairs):
        yield finding("items/rounded")
    wrong = {(right, got) for right, got in pairs if right != got}
    if len(wrong) > 1 and len(steps := {got - right for right, got in wrong}) == 1:
        yield finding(
            "items/offset", amount=abs(min(steps)), way="high" if min(steps) > 0 else "low"
        )
    rights, gots = (_names(set(side), numbers) for side in zip(*wrong, strict=True))
    yield from (finding("items/replaced", got=got, right=right) for got in gots for right in rights)
    yield from (finding("items/replaced-by", got=got) for got in gots)
    yield from (finding("items/replacing", right=right) for right in rights)


def _names(values: set[int], numbers: Numbers) -> list[int | str]:
    """The ways to speak of a lone value: as a number, and as an argument, such as pad_id."""
    if len(values) > 1:
        return []
    return [*values, *(name for name, number in numbers.items() if number in values)]

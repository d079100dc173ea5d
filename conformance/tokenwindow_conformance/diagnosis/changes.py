"""How a wrong value stands to the right one: what was added, lost, moved or replaced.

Each function yields true statements of the difference, the most exact first.
"""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from operator import eq
from typing import Any

from ..protocol.messages import Json, same, to_json
from ..terminal import counted
from .texts import text_changes

ROWS_COMPARED = 20
MAX_ITEMS = 500
OTHER_ITEMS = "the number of items is right, but some are others"


@dataclass(frozen=True)
class Words:
    """What a statement may call things."""

    nouns: tuple[str, ...]  # for a list's items, for their items, and so on
    numbers: dict[str, int]  # those of the request and of its right answer

    def noun(self, value: list[Any]) -> str:
        return self.nouns[0] if self.nouns else "row" if depth(value) == 2 else "item"

    def inner(self) -> "Words":
        return replace(self, nouns=self.nouns[1:])


def leaves(value: Any) -> list[Any]:
    level = [value]
    while any(type(item) is list for item in level):
        level = [leaf for item in level for leaf in (item if type(item) is list else [item])]
    return level


def depth(value: Any) -> int:
    return 1 + depth(next(filter(None, value), 0)) if isinstance(value, list) else 0


def changes(right: Any, got: Any, words: Words) -> Iterator[str]:
    if type(right) is not type(got):
        return
    if isinstance(right, str):
        yield from text_changes(right, got)
    elif isinstance(right, dict):
        for key in right:
            if not same(right[key], got.get(key)):
                yield from (f"at {key}, {c}" for c in changes(right[key], got.get(key), words))
    elif isinstance(right, list):
        yield from _list_changes(right, got, words)
    elif type(right) is int:
        yield from (f"the number {c}" for c in _number_changes(right, got, words.numbers))


def _number_changes(right: int, got: int, numbers: dict[str, int]) -> Iterator[str]:
    way, error = "high" if got > right else "low", abs(got - right)
    yield from (f"is {error:,} too {way}", f"is {got:,}")
    yield from (f"equals {name}" for name in numbers if numbers[name] == got)
    if right and got % right == 0 and got > right:
        yield f"is {got // right:,} times the right one"
    for suffix, step in (("", 0), (" - 1", -1), (" + 1", 1)):
        named = (name for name in numbers if numbers[name] + step == error)
        yield from (f"is too {way} by {name}{suffix}" for name in named)
    yield f"is too {way}"


def _list_changes(right: list[Any], got: list[Any], words: Words) -> Iterator[str]:
    noun = words.noun(right)
    if not got:
        yield "nothing is there"
    if set(map(type, right + got)) == {dict}:
        yield from _record_changes(right, got, noun)
    yield from _end_changes(right, got, noun)
    yield from _order_changes(right, got, noun)
    items, given = (Counter(map(to_json, side[:MAX_ITEMS])) for side in (right, got))
    if len(right) <= MAX_ITEMS and len(got) < len(right) and given == Counter(set(items)):
        yield "an item that occurs more than once is kept only once"
    if len(right) <= MAX_ITEMS and items == given and depth(right) > 1:
        yield f"each {noun} is right, but they come in another order"
        return
    flat, found = (list(map(_hashable, leaves(side))) for side in (right, got))
    yield from _size_changes(right, got, noun)
    if len(flat) == len(found) and not any(isinstance(item, dict) for item in right):
        yield from _replacements(flat, found)
    if len(right) == len(got) and isinstance(right[0], list | dict | str):
        yield from _item_changes(right, got, words)
    yield from _member_changes(flat, found)
    if len(right) != len(got):
        yield f"there are too {'many' if len(got) > len(right) else 'few'} {_plural(noun)}"
    elif len(flat) == len(found):
        if _sound(right, got) and depth(right) > 1:
            yield f"the first {noun} is right, but a later one is not"
        yield OTHER_ITEMS


def _plural(noun: str) -> str:
    return counted(2, noun).removeprefix("2 ")


def _hashable(leaf: Any) -> Any:
    return leaf if type(leaf) is int else to_json(leaf)[:60]


def _sound(right: list[Any], got: list[Any]) -> int:
    """How many items at the start are right."""
    return len(list(takewhile(bool, map(eq, right, got))))


def _record_changes(right: list[Json], got: list[Json], noun: str) -> Iterator[str]:
    lost = [record for record in right[:MAX_ITEMS] if record not in got]
    gained = [record for record in got[:MAX_ITEMS] if record not in right]
    if bool(lost) != bool(gained):
        first, *rest = lost or gained
        for key, value in reversed(first.items()):
            if (
                isinstance(value, str)
                and len(value) < 20
                and all(r.get(key) == value for r in rest)
            ):
                how = "missing" if lost else "added"
                yield f"{_plural(noun)} whose {key} is {to_json(value)} are {how}"


def _end_changes(right: list[Any], got: list[Any], noun: str) -> Iterator[str]:
    short, long = sorted((right, got), key=len)
    extra, how = len(long) - len(short), "added" if long is got else "missing"
    for end, kept, rest in (
        ("end", long[: len(short)], long[len(short) :]),
        ("start", long[extra:], long[:extra]),
    ):
        at = -1 if end == "end" else 0
        # Where the two agree at that end, the change may as well be further in.
        if extra and same(kept, short) and (short[at] != long[at] if short else extra == 1):
            if extra < 3 and len(to_json(rest)) < 30:
                yield f"{to_json(rest)[1:-1]} is {how} at the {end}"
            yield f"{counted(extra, noun)} {'is' if extra == 1 else 'are'} {how} at the {end}"
            if how == "missing" and got:
                which = "first" if end == "end" else "last"
                yield f"nothing is kept but the {which} {counted(len(got), noun)}"
            yield f"{_plural(noun)} are {how} at the {end}"
    if not extra and len(got) > 2 and (got[1:] == right[:-1] or got[:-1] == right[1:]):
        yield f"everything stands one place too {'late' if got[1:] == right[:-1] else 'early'}"


def _order_changes(right: list[Any], got: list[Any], noun: str) -> Iterator[str]:
    sound = _sound(right, got)
    if depth(got) > 1 and 0 < sound < min(len(right), len(got)):
        if got.count(got[0]) == len(got):
            yield f"every {noun} is the same as the first"
        if got[sound] == got[0]:
            yield f"it starts again from the first {noun} too early"
        elif right[sound] == right[0]:
            yield f"it goes wrong where it should start again from the first {noun}"
    if len(got) > 2 and got == right[::-1]:
        yield "the order is reversed"
    is_table = all(isinstance(row, list) for row in right)
    if is_table and len(got) > 1 and got == list(map(list, zip(*right, strict=False))):
        yield "rows and columns are swapped"


def _size_changes(right: list[Any], got: list[Any], noun: str) -> Iterator[str]:
    """For lists or texts that hold the right things, but are cut in other places."""
    if len(right) != len(got) or set(map(type, right + got)) not in ({list}, {str}):
        return
    if right != got and list(chain(*right)) == list(chain(*got)):
        at = _sound(right, got)
        excess = len(got[at]) - len(right[at])
        unit, way = "character" if type(got[0]) is str else "item", "many" if excess > 0 else "few"
        for amount in (f"{counted(abs(excess), unit)} too {way}", f"too {way} {unit}s"):
            yield f"nothing is lost, but {noun} {at + 1} gets {amount}"
        yield f"nothing is lost, but the {_plural(noun)} have other sizes"


def _item_changes(right: list[Any], got: list[Any], words: Words) -> Iterator[str]:
    pairs = [pair for pair in zip(right, got, strict=True) if not same(*pair)]
    first, *rest = (list(changes(*pair, words.inner())) for pair in pairs[:ROWS_COMPARED])
    shared = [c for c in first if c != OTHER_ITEMS and all(c in other for other in rest)]
    noun = words.noun(right)
    for end, at in (("last", -1), ("first", 0)):
        if len(right) > 1 and len(pairs) == 1 and not same(right[at], got[at]):
            yield from (f"in the {end} {noun} only, {change}" for change in shared)
    yield from (f"in each wrong {noun}, {change}" for change in shared)


def _member_changes(flat: list[Any], found: list[Any]) -> Iterator[str]:
    lost, gained = Counter(flat) - Counter(found), Counter(found) - Counter(flat)
    if flat == found:
        yield "the items are right, but are grouped in other sizes"
    elif not lost and not gained:
        filler = len(list(takewhile(lambda item: item == flat[-1], reversed(flat))))
        if found == flat[-filler:] + flat[:-filler]:
            yield "what should fill the end stands at the start"
        if set(map(type, found)) == {int} and found == sorted(found):
            yield "the items are in rising order"
        yield "the items are right, but in another order"
    elif not lost or not gained:
        how = "missing" if lost else "added"
        yield from (f"{item} is {how}" for item in (lost or gained) if len(lost or gained) == 1)
        yield f"some items are {'repeated' if gained and set(gained) <= set(flat) else how}"


def _replacements(flat: list[Any], found: list[Any]) -> Iterator[str]:
    pairs = {(right, got) for right, got in zip(flat, found, strict=True) if right != got}
    rights, gots = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    if pairs and set(map(type, rights | gots)) == {int}:
        for bits in (8, 16, 24, 31, 32):
            if all((r - g) % 2**bits == 0 and abs(g) <= 2**bits < 2 * r + 2 for r, g in pairs):
                signed = f"read as signed, in {bits} bits"
                yield f"numbers are {signed if min(gots) < 0 else f'cut to {bits} bits'}"
        if max(rights) < 2**64 and all(got == int(array("f", [right])[0]) for right, got in pairs):
            yield "numbers are rounded, as by a 32-bit float"
        if len(steps := {got - right for right, got in pairs}) == 1 and len(pairs) > 1:
            yield f"numbers are {abs(min(steps)):,} too {'high' if min(steps) > 0 else 'low'}"
    if len(pairs) == 1:
        yield f"{min(gots)} stands where {min(rights)} should"
    if len(gots) == 1:
        yield f"{min(gots)} stands in place of other values"
    last = max((at for at, item in enumerate(flat) if item != found[at]), default=0)
    if len(pairs) == 1 and last == len(flat) - 1 > 0 and flat[:last] == found[:last]:
        yield "only the very last item is wrong"
    if len(rights) == 1:
        yield f"other values stand where {min(rights)} should"

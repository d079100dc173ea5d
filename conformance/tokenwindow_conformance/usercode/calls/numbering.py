"""Code that numbers characters or words for itself: the text it gets, and the way back to IDs.

The way back never looks at where the rows lie in the text, so it cannot mend a wrong row.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from string import ascii_lowercase
from typing import Any

from ..harness.failures import Unsupported
from .shapes import fields_of

Numbering = Callable[[list[str], Any], dict[str, int]]  # from the text's units and the result


def _character(rank: int) -> str:
    return chr(0x4E00 + rank) if rank < 0x5200 else ""  # Chinese has no case, and no spaces


def _letter(rank: int) -> str:
    return ascii_lowercase[rank : rank + 1]


def _word(rank: int) -> str:
    return "w" + "".join(ascii_lowercase[rank // 26**place % 26] for place in (3, 2, 1, 0))


ALPHABETS = {"characters": _character, "letters": _letter, "words": _word}


def spell(ids: list[int], alphabet: str) -> dict[int, str]:
    """A unit for each ID, in the same order as the IDs."""
    units = {token: ALPHABETS[alphabet](rank) for rank, token in enumerate(sorted(set(ids)))}
    if "" in units.values():
        raise Unsupported(f"there are more different IDs than {alphabet} to write them with")
    return units


def numberings(firsts: range) -> Iterator[Numbering]:
    """The ways in which code may have numbered the units, counting from one of `firsts`."""
    yield _own_table
    orders: list[Callable[[list[str]], Any]] = [
        lambda units: sorted(set(units)),
        dict.fromkeys,
        lambda units: [unit for unit, _ in Counter(units).most_common()],
        lambda units: sorted(sorted(set(units)), key=Counter(units).__getitem__, reverse=True),
        set,
    ]
    for first in firsts:
        for order in orders:
            yield _counting(order, first)


def restorer(table: dict[Any, int]) -> Callable[[list[Any]], list[Any]]:
    """From rows of the code's numbers to rows of IDs. A float stays a float."""
    known = set(table.values())

    def original(number: Any) -> Any:
        if type(number) in (int, float, str) and number in table:
            return float(table[number]) if type(number) is float else table[number]
        return -1 if type(number) is int and number in known else number  # no ID by accident

    return lambda rows: [list(map(original, row)) for row in rows]


def _counting(order: Callable[[list[str]], Any], first: int) -> Numbering:
    return lambda units, _: {unit: number for number, unit in enumerate(order(units), first)}


def _own_table(units: list[str], result: Any) -> dict[str, int]:
    """A mapping from units to numbers that the code kept, such as `self.stoi`."""
    wanted, level = set(units), [result]
    for _ in range(3):
        records = [fields_of(thing) for thing in level]
        for record in records:
            numbers = [record.get(unit) for unit in wanted]
            if all(type(n) is int for n in numbers) and len(set(numbers)) == len(wanted):
                return {unit: record[unit] for unit in wanted}
        level = [value for record in records if len(record) < 50 for value in record.values()]
    return {}

"""Finding where two values first differ, and showing the two sides one above the other.

The values are plain data (nested lists and dictionaries, strings, numbers) or NumPy arrays.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .protocol.messages import same, to_json

Namer = Callable[[Any], str | None]  # a token's name, if it has one
BEFORE, AFTER = 2, 5  # the items shown on each side of a difference
TEXT_BEFORE, TEXT_AFTER = 20, 40
WIDTH = 90
MISSING = object()  # the value of a key that only the other side has


def unnamed(_: Any) -> None:
    return None


@dataclass(frozen=True)
class Difference:
    path: tuple[int | str, ...]  # the keys and indices that lead to it
    left: Any  # the innermost list or string that holds it, or else the differing value itself
    right: Any
    at: int | None  # its index in that list or string, which is also the end of the path

    def place(self, name: str = "") -> str:
        """The path as code would write it, such as `inputs[3][0]`."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return (name + "".join(steps)).removeprefix(".")

    def lines(
        self, labels: Sequence[str], namers: Sequence[Namer] = (unnamed, unnamed)
    ) -> list[str]:
        """Each side on a line of its own, after its label."""
        pair = zip((self.left, self.right), namers, strict=True)
        shown = [brief(v) if self.at is None else around(v, self.at, name) for v, name in pair]
        return sides(labels, shown)


def first_difference(left: Any, right: Any) -> Difference | None:
    if _equal(left, right):
        return None
    path: list[int | str] = []
    while _can_look_inside(left, right):
        if isinstance(left, dict):
            pairs = {k: (left.get(k, MISSING), right.get(k, MISSING)) for k in left | right}
            path.append(key := next(key for key in pairs if not _equal(*pairs[key])))
            left, right = pairs[key]
            continue
        path.append(at := common_start(left, right))
        is_at_end = at == min(len(left), len(right))
        if isinstance(left, str) or is_at_end or not _can_look_inside(left[at], right[at]):
            return Difference(tuple(path), left, right, at)
        left, right = left[at], right[at]
    return Difference(tuple(path), left, right, None)


def common_start(left: Any, right: Any) -> int:
    """How many items at the start of two lists, strings or arrays agree."""
    shared = min(len(left), len(right))
    if shared and _rank(left) == _rank(right) == 1:
        unequal = left[:shared] != right[:shared]
        return int(unequal.argmax()) if unequal.any() else shared
    return next((at for at in range(shared) if not _equal(left[at], right[at])), shared)


def common_ends(left: Any, right: Any) -> tuple[int, int]:
    """How many items agree at the start, and how many of the rest agree at the end."""
    start = common_start(left, right)
    return start, common_start(left[start:][::-1], right[start:][::-1])


def how_much(left: Any, right: Any) -> str:
    """The size of the whole difference between two lists, strings or arrays."""
    if len(left) != len(right):
        return extent(len(left), len(right), *common_ends(left, right))
    apart = sum(not _equal(*pair) for pair in zip(left, right, strict=True))
    return f"{apart:,} of {len(left):,} differ"


def extent(left_length: int, right_length: int, start: int, end: int) -> str:
    ends = [f"the {word} {count:,}" for word, count in (("first", start), ("last", end)) if count]
    lengths = f"{left_length:,} against {right_length:,}"
    return f"{lengths}; {' and '.join(ends)} agree" if ends else lengths


def around(items: Any, at: int, name_of: Namer = unnamed) -> str:
    """A few items on each side of a place, which is marked, with their names if they are IDs."""
    if isinstance(items, str):
        return repr(items[max(0, at - TEXT_BEFORE) : at + TEXT_AFTER])
    if len(items) and _is_list(items[0]) and at >= len(items):
        return "(no such row)"
    if at < len(items) and _is_list(items[at]):
        return "  ".join(_cells(items[at], 0, AFTER, name_of))
    start = max(0, at - BEFORE)
    cells = _cells(items, start, at + AFTER, name_of)
    cells[at - start] = f">>{cells[at - start]}"
    return "  ".join(cells)


def sides(labels: Sequence[str], shown: Iterable[str]) -> list[str]:
    width = max(map(len, labels))
    return [f"  {label:{width}}  {side}" for label, side in zip(labels, shown, strict=True)]


def brief(value: Any, width: int = WIDTH) -> str:
    """A value as JSON, cut short if it is long."""
    if value is MISSING:
        return "(none)"
    is_sequence = isinstance(value, str) or _is_list(value)
    text = json.dumps(value[:width] if is_sequence else value, ensure_ascii=False, default=_plain)
    if len(text) <= width:
        return text
    return f"{text[:width]}... ({len(value):,} long)" if is_sequence else f"{text[:width]}..."


def _cells(items: Any, start: int, stop: int, name_of: Namer) -> list[str]:
    cells = []
    for item in map(_plain, items[start:stop]):
        name = name_of(item)
        cells.append(to_json(item)[:30] if name is None else f"{item} {name!r}")
    return [*cells, "..." if stop < len(items) else "(end)"]


def _equal(left: Any, right: Any) -> bool:
    """As in JSON, 1 is neither 1.0 nor true. An array equals the list of its items."""
    if _is_list(left) and _is_list(right) and not _is_plain_list(left, right):
        return len(left) == len(right) == common_start(left, right)
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_equal(left[key], right[key]) for key in left)
    left, right = _plain(left), _plain(right)
    if isinstance(left, list):
        return same(left, right)
    return type(left) is type(right) and bool(left == right)


def _is_plain_list(*values: Any) -> bool:
    """Lists of numbers or strings, which can be compared at one stroke."""
    return all(type(v) is list and set(map(type, v)) <= {int, float, bool, str} for v in values)


def _can_look_inside(left: Any, right: Any) -> bool:
    return (_is_list(left) and _is_list(right)) or type(left) is type(right) in (str, dict)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or _rank(value) > 0


def _rank(value: Any) -> int:
    """An array's number of dimensions. NumPy is slow to import, and `check` has no other need."""
    return getattr(value, "ndim", 0)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
